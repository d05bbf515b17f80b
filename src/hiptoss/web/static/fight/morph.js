// Makes the page match new HTML, touching only what differs, so that focus, scrolling and typing survive.

// The reader or the script sets these, and the server knows nothing of them.
const OURS = new Set(["open", "aria-invalid", "hidden", "style"]);

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  matchChildren(element, template.content);
}

// An option is known by its value, so that a choice stays with its fighter when the order changes.
const keyOf = (node) => node.id || (node.nodeName === "OPTION" ? `=${node.value}` : "");

function matchChildren(parent, wanted) {
  const keyed = new Map();
  const loose = [];
  for (const child of parent.childNodes) {
    if (keyOf(child)) keyed.set(keyOf(child), child);
    else loose.push(child);
  }
  const pairs = [...wanted.childNodes].map((fresh) => {
    if (keyOf(fresh)) {
      const old = keyed.get(keyOf(fresh));
      return [old?.nodeName === fresh.nodeName ? old : null, fresh];
    }
    const at = loose.findIndex((old) => old.nodeName === fresh.nodeName);
    return [at < 0 ? null : loose.splice(at, 1)[0], fresh];
  });

  const kept = new Set(pairs.map(([old]) => old));
  for (const child of [...parent.childNodes]) if (!kept.has(child)) child.remove();

  // Moving an element would blur it or close it, so white space makes way instead.
  let next = parent.firstChild;
  for (const [old, fresh] of pairs) {
    if (old?.nodeType === Node.ELEMENT_NODE) {
      while (next && next.nodeType !== Node.ELEMENT_NODE) {
        const text = next;
        next = next.nextSibling;
        text.remove();
      }
    }
    if (old && old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? fresh, next);
    if (old) match(old, fresh);
  }
}

function match(old, fresh) {
  if (old.isEqualNode(fresh) || fresh.hasAttribute?.("data-same")) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep") && fresh.hasAttribute("data-keep")) return;
  for (const name of old.getAttributeNames()) {
    if (!OURS.has(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (!OURS.has(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const chosen = old.nodeName === "SELECT" ? old.selectedOptions[0] : null;
  matchChildren(old, fresh);
  if (chosen?.isConnected) chosen.selected = true;
}
