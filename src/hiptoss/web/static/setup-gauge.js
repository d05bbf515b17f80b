// The builder's gauge. The server works on a rating only while it is asked for one, so a hidden or closed page costs nothing.
"use strict";

function followGauge(gauge) {
  const rating = document.getElementById("rating");
  let [timer, asks] = [null, 0];

  async function ask() {
    clearTimeout(timer);
    if (document.hidden) return;
    const asked = ++asks;
    const fresh = (await fetchPage(gauge.dataset.url).catch(() => null))?.querySelector("[data-rating]");
    if (asked !== asks || !fresh) return;
    // Each part is replaced by itself, so that a button is not taken from under a finger.
    for (const part of fresh.querySelectorAll("[data-part]")) {
      const ours = rating.querySelector(`[data-part="${part.dataset.part}"]`);
      if (ours.dataset.html === part.innerHTML) continue;
      ours.dataset.html = ours.innerHTML = part.innerHTML;
    }
    rating.firstElementChild.dataset.rating = fresh.dataset.rating;
    if (fresh.dataset.rating === "running") timer = setTimeout(ask, 400);
  }

  gauge.hidden = false;
  gauge.closest("form").addEventListener("saved", ask);
  document.addEventListener("visibilitychange", ask);
  timer = setTimeout(ask, 300);
}

followGauge(document.getElementById("gauge"));
