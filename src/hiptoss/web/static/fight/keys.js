// A key presses the button that has it as `data-key`.

const wanted = document.getElementById("shortcuts");

function onKey(event) {
  if (!wanted.checked || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // A field can keep the focus for a moment after its dialog has closed.
  const typing = event.target.matches("input, select, textarea") && !event.target.closest("dialog");
  if (typing || document.querySelector("dialog[open]")) return;
  const dice = document.getElementById("dice-shown");
  if (dice && /^\d$/.test(event.key)) return dice.focus();
  const button = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!button || button.closest("[inert]")) return;
  event.preventDefault();
  button.click();
}

export function listenForKeys() {
  if (!wanted) return;
  document.addEventListener("keydown", onKey);
  try {
    wanted.checked = localStorage.getItem("shortcuts") !== "false";
    wanted.addEventListener("change", () => localStorage.setItem("shortcuts", wanted.checked));
  } catch {
    // Without storage, the choice lasts as long as the page.
  }
}
