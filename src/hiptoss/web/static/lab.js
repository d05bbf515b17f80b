// Follows a running study. Asking is also how the server knows that somebody still waits for it.
"use strict";

// The server paces the replies: a hidden tab's timers are slowed so much that it would seem to have gone.
async function follow(panel) {
  const offline = document.getElementById("offline");
  let leaving = false;
  panel.addEventListener("submit", () => {
    leaving = true;
  });
  while (!leaving) {
    try {
      const response = await fetch(panel.dataset.progress);
      const { stage, percent, best } = await response.json();
      if (leaving) return;
      if (stage !== "running") return location.reload();
      panel.querySelector("progress").value = percent;
      document.getElementById("percent").textContent = percent;
      document.getElementById("best").textContent = best;
      offline.hidden = true;
    } catch {
      offline.hidden = false;
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
}

document.querySelectorAll("[data-progress]").forEach(follow);

// A number that differs from the rules' own stands out in its table.
for (const input of document.querySelectorAll("[data-was]")) {
  const mark = () => input.classList.toggle("changed", Number(input.value) !== Number(input.dataset.was));
  input.addEventListener("input", mark);
  mark();
}
