// Shows a new state of the fight, without losing the reader's place.

import { refreshDialog, watchDialog } from "./dialogs.js";
import { clearErrors, showError } from "./errors.js";
import { fitMat } from "./mat.js";
import { morph } from "./morph.js";
import { asked, live } from "./server.js";

const MAX_LINES_SPOKEN = 8;
const byId = (id) => document.getElementById(id);
const logLines = () => [...byId("lines").children].map((line) => `${line.id} ${line.textContent}`);
const upCard = () => document.querySelector("#cards [aria-current]");
const mustAnswer = () => byId("question").matches(".yours");

export function update(html) {
  const lines = byId("lines");
  const before = {
    asked: asked(),
    lines: new Set(logLines()),
    up: upCard(),
    focus: document.activeElement,
    mustAnswer: mustAnswer(),
    atEnd: lines.scrollHeight - lines.scrollTop - lines.clientHeight < 40,
  };
  const closeIfOvertaken = watchDialog();
  morph(live, html);
  const overtaken = closeIfOvertaken();
  fitMat();
  refreshDialog();
  enableTools();
  if (before.atEnd) showLatest();
  if (upCard() !== before.up) showWhoIsUp();
  keepFocus(before.focus);
  if (asked() !== before.asked) clearErrors(byId("question"));
  if (overtaken) showError(new Error("The fight has moved on, so that form was closed."));
  if (asked() === before.asked) return;
  byId("dice-shown")?.form.reset();
  byId("question").scrollTop = 0;
  speak(before.lines);
  if (mustAnswer() && !before.mustAnswer && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(80);
}

export function initialize() {
  enableTools();
  showWhoIsUp();
  showLatest();
  new ResizeObserver(fitMat).observe(byId("mat"));
  new ResizeObserver(showLatest).observe(byId("lines"));
}

function enableTools() {
  for (const tool of ["undo", "redo"]) {
    if (byId(tool)) byId(tool).disabled = !(tool in byId("table").dataset);
  }
}

function showLatest() {
  byId("lines").scrollTop = byId("lines").scrollHeight;
}

// Only the list scrolls: on a phone, the page must not jump.
function showWhoIsUp() {
  const [list, card] = [byId("cards"), upCard()];
  if (!card) return;
  const top = card.offsetTop - list.scrollTop;
  if (top < 0 || top + card.offsetHeight > list.clientHeight) list.scrollTop = card.offsetTop - 80;
}

function keepFocus(focused) {
  if (focused === document.body || document.activeElement === focused) return;
  (focused.isConnected ? focused : byId("prompt"))?.focus({ preventScroll: true });
}

function speak(known) {
  const news = [...byId("lines").children].filter((line) => !known.has(`${line.id} ${line.textContent}`));
  const said = [...news.slice(-MAX_LINES_SPOKEN), byId("prompt")].map((each) => each?.textContent.trim());
  byId("spoken").textContent = said.join(". ");
}
