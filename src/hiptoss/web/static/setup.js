// The set-up pages work as plain forms. This keeps them up to date while someone types.
"use strict";

const PAUSE = 200; // milliseconds without a key

// The server draws the whole page again; only the parts marked data-live are taken from it.
function takeLiveParts(fresh) {
  for (const part of document.querySelectorAll("[data-live]")) {
    const twin = fresh.getElementById(part.id);
    if (!twin) continue;
    part.className = twin.className;
    if (part.dataset.live === "class" || part.innerHTML === twin.innerHTML) continue;
    const focused = part.contains(document.activeElement) && document.activeElement.id;
    part.replaceChildren(...twin.cloneNode(true).childNodes);
    if (focused) document.getElementById(focused)?.focus();
  }
}

function takeFaults(fresh) {
  for (const fault of document.querySelectorAll("[data-fault-of]")) {
    fault.textContent = fresh.getElementById(fault.id)?.textContent ?? "";
    document.getElementById(fault.dataset.faultOf).ariaInvalid = fault.textContent ? "true" : null;
  }
}

async function fetchPage(url, options) {
  const response = await fetch(url, options);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function keepFresh(form) {
  // The builder saves itself, and the server takes only the fields that differ from `shown`. The fighter form only asks.
  const shown = form.elements.shown;
  let timer = null;
  let edits = 0;
  let queue = Promise.resolve(); // one at a time, so that an older save never lands on a newer
  const body = () => new URLSearchParams(new FormData(form));

  function noteShown() {
    const values = body();
    values.delete("shown");
    shown.value = values;
  }

  async function refresh() {
    const [asked, sent] = [edits, body()];
    if (shown) noteShown();
    const fresh = await fetchPage(form.action, { method: "POST", body: sent }).catch(() => null);
    const answered = Boolean(fresh?.querySelector("form[data-refresh]"));
    const saved = answered && !fresh.querySelector("#problem *");
    if (shown && !saved) shown.value = sent.get("shown");
    document.getElementById("offline").hidden = answered;
    if (asked !== edits) return;
    if (answered) takeLiveParts(fresh);
    if (answered && shown) takeFaults(fresh);
    if (saved && shown) noteShown();
    form.ariaBusy = null;
    form.dispatchEvent(new Event("saved"));
  }

  // Another tab may have changed the draft meanwhile.
  async function catchUp() {
    if (document.hidden || form.ariaBusy) return;
    const asked = edits;
    const fresh = await fetchPage(form.action).catch(() => null);
    const theirs = new URLSearchParams(fresh?.querySelector("[name=shown]")?.value);
    const ours = new URLSearchParams(shown.value);
    const differs = [...theirs].some(([name, value]) => ours.get(name) !== value);
    const listed = (page) => page.querySelector("[data-listed]")?.dataset.listed;
    if (theirs.size && asked === edits && (differs || listed(fresh) !== listed(document))) location.replace(form.action);
  }

  function stopWaiting() {
    clearTimeout(timer);
    timer = null;
  }

  form.addEventListener("input", () => {
    edits += 1;
    form.ariaBusy = "true";
    stopWaiting();
    timer = setTimeout(() => {
      timer = null;
      queue = queue.then(refresh);
    }, PAUSE);
  });
  form.addEventListener("submit", () => {
    edits += 1;
    stopWaiting();
    form.ariaBusy = null;
  });
  if (!shown) return;
  document.addEventListener("visibilitychange", catchUp);
  addEventListener("pagehide", () => {
    if (timer) navigator.sendBeacon(form.action, body());
  });
}

// A half-filled form is on no server, so the tab keeps it over a reload.
function remember(form) {
  const key = `form:${location.pathname}${location.search}`;
  const fields = [...form.querySelectorAll("input:not([type=hidden]), select, textarea, [name=original]")];
  const ticks = (field) => ["checkbox", "radio"].includes(field.type);
  const kept = sessionStorage.getItem(key);
  form.addEventListener("input", () => {
    sessionStorage.setItem(key, new URLSearchParams(new FormData(form)));
  });
  if (kept && performance.getEntriesByType("navigation")[0]?.type === "reload") {
    const values = new URLSearchParams(kept);
    for (const field of fields) {
      if (ticks(field)) field.checked = values.getAll(field.name).includes(field.value);
      else field.value = values.get(field.name) ?? field.value;
    }
    form.dispatchEvent(new Event("input"));
  } else {
    sessionStorage.removeItem(key);
  }
}

// A body past the server's limit is not sent, so that nothing on the page is lost.
function isTooLarge(form) {
  const notice = document.getElementById("too-large");
  if (!notice) return false;
  notice.hidden = new Blob([...new FormData(form).values()]).size <= Number(notice.dataset.limit);
  notice.focus();
  return !notice.hidden;
}

// A double tap would begin two fights, or add two fighters. A download leaves the page where it is.
let lastSubmit = -Infinity;
addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - lastSubmit < 1000 || isTooLarge(event.target)) event.preventDefault();
  else if (event.submitter?.value !== "download") lastSubmit = event.timeStamp;
});

addEventListener("click", ({ target }) => {
  if (!target.dataset?.fill) return;
  const field = document.getElementById(target.dataset.fill);
  field.value = target.value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

document.querySelectorAll("form[data-refresh]").forEach(keepFresh);
document.querySelectorAll("form[data-remember]").forEach(remember);
document.querySelector("[data-first]")?.focus();
document.querySelector("[data-send-at-once]")?.addEventListener("change", (event) => {
  if (event.target.files.length) event.target.form.requestSubmit();
});
