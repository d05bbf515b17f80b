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

function keepFresh(form) {
  const saves = !("remember" in form.dataset); // the builder does; the fighter form only asks
  let timer = null;
  let edits = 0;
  let queue = Promise.resolve(); // one at a time, so that an older save never lands on a newer
  const body = () => new URLSearchParams(new FormData(form));

  async function refresh() {
    const asked = edits;
    let fresh = null;
    try {
      const response = await fetch(form.action, { method: "POST", body: body() });
      fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      // shown below
    }
    const answered = Boolean(fresh?.querySelector("form[data-refresh]"));
    document.getElementById("offline").hidden = answered;
    if (asked !== edits) return;
    if (answered) takeLiveParts(fresh);
    if (answered && saves) takeFaults(fresh);
    form.ariaBusy = null;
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
    stopWaiting();
    form.ariaBusy = null;
  });
  addEventListener("pagehide", () => {
    if (timer && saves) navigator.sendBeacon(form.action, body());
  });
}

// A half-filled form is on no server, so the tab keeps it over a reload.
function remember(form) {
  const key = `form:${location.pathname}${location.search}`;
  const fields = [...form.querySelectorAll("input:not([type=hidden]), select")];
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

// A double tap would begin two fights, or add two fighters. A download leaves the page where it is.
let lastSubmit = -Infinity;
addEventListener("submit", (event) => {
  if (event.timeStamp - lastSubmit < 1000) event.preventDefault();
  else if (event.submitter?.value !== "download") lastSubmit = event.timeStamp;
});

document.querySelectorAll("form[data-refresh]").forEach(keepFresh);
document.querySelectorAll("form[data-remember]").forEach(remember);
document.querySelector("[data-first]")?.focus();
document.querySelector("[data-send-at-once]")?.addEventListener("change", (event) => {
  if (event.target.files.length) event.target.form.requestSubmit();
});
