// What taps and forms do.

import { noteChange, openDialog, tick } from "./dialogs.js";
import { clearErrors, showError } from "./errors.js";
import { bodyOf } from "./forms.js";
import { Refusal, asked, post } from "./server.js";

// The next question can arrive between the halves of a double tap, with another button under the finger.
const DOUBLE_TAP = 350;
const CATCH_UP = 2_000;

// The question that a request is under way for. The next one can be on the screen before the reply is back.
let busy;
let reconnect;

// True if it was taken.
async function send(route, makeBody, place) {
  const before = asked();
  if (busy === before) return false;
  busy = before;
  clearErrors(place);
  try {
    const { question } = await post(route, makeBody());
    // An answer that is taken and never shown means that the stream has died quietly.
    if (question && question !== before) setTimeout(() => asked() === before && reconnect(), CATCH_UP);
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showError(error, place);
    return false;
  } finally {
    if (busy === before) busy = undefined;
  }
}

function ignoreDoubleTap() {
  document.body.classList.add("settling");
  setTimeout(() => document.body.classList.remove("settling"), DOUBLE_TAP);
}

async function onClick(event) {
  const button = event.target.closest("button");
  if (!button) return;
  const { answer, line, open, fighter, close, post: route, body, then } = button.dataset;
  const dialog = button.closest("dialog");
  const answers = answer || line || (button.form && button.type === "submit");
  if (event.detail && (answers || open || route === "seat" || route === "revoke")) ignoreDoubleTap();

  if (answer) await send("answer", () => ({ answer: JSON.parse(answer) }));
  else if (line) await send("answer", () => ({ line }));
  else if (open) openDialog(open, fighter);
  else if (close !== undefined) dialog.close();
  else if (button.dataset.tick) tick(button);
  else if (route && (await send(route, () => JSON.parse(body ?? "{}"), dialog)) && then) location.assign(then);
}

async function onSubmit(event) {
  event.preventDefault();
  const form = event.target;
  const button = event.submitter ?? form.querySelector("button:not([type=button])");
  const dialog = form.closest("dialog");
  if (dialog) dialog.sending = true;
  const taken = await send("answer", () => bodyOf(form, button), form);
  if (dialog) dialog.sending = false;
  if (taken) dialog?.close();
}

async function onChange(event) {
  const { side, value } = event.target.dataset;
  if (side === undefined) return noteChange(event);
  const body = { auto: { [side]: event.target.value || null } };
  if (!(await send("settings", () => body, event.target.closest("dialog")))) event.target.value = value;
}

export function listenForActions(connect) {
  reconnect = connect;
  document.addEventListener("click", onClick);
  document.addEventListener("submit", onSubmit);
  document.addEventListener("change", onChange);
}
