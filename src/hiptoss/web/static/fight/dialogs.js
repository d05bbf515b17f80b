// Opens dialogs, and keeps their parts in step with what has been chosen in them.

import { beginAdjusting, refreshAdjust } from "./adjust.js";
import { clearErrors } from "./errors.js";
import { ANSWERS, inPickedOrder } from "./forms.js";
import { post } from "./server.js";

const MAX_TARGETS_FIGURED = 8;

// A dialog opens empty: what was typed and then cancelled was meant for somebody else.
export function openDialog(id, fighter) {
  const dialog = document.getElementById(id);
  for (const other of document.querySelectorAll("dialog[open]")) other.close();
  clearErrors(dialog);
  for (const form of dialog.querySelectorAll("form")) form.reset();
  for (const fold of dialog.querySelectorAll("details")) fold.open = false;
  for (const stale of dialog.querySelectorAll(".aimed")) stale.replaceChildren();
  if (id === "adjust") beginAdjusting(fighter);
  dialog.showModal();
  refreshDialog();
  [...dialog.querySelectorAll("[data-first]")].find((each) => !each.closest("[hidden]"))?.focus();
}

export function refreshDialog() {
  const dialog = document.querySelector("dialog[open]");
  if (!dialog) return;
  for (const part of dialog.querySelectorAll("[data-when]")) {
    const [name, ...values] = part.dataset.when.split(" ");
    const scope = part.parentElement.closest("form") ?? dialog;
    part.hidden = !values.includes(scope.querySelector(`select[name=${name}], [name=${name}]:checked`).value);
  }
  for (const select of dialog.querySelectorAll("select[data-value]")) select.value = select.dataset.value;
  for (const box of dialog.querySelectorAll("[data-most] input")) box.disabled = !box.checked && isFull(box.closest("fieldset"));
  if (dialog.id === "adjust") refreshAdjust();
  if (dialog.id === "order") numberPicks(dialog.querySelector("form"));
  if (dialog.id.startsWith("aim-")) figure(dialog.querySelector("form"));
}

// Returns a check for after an update. It closes the open dialog if its turn, or a fighter chosen in it, has gone.
export function watchDialog() {
  const dialog = document.querySelector("dialog[open]");
  const parts = dialog ? [dialog, ...dialog.querySelectorAll("select[name] :checked")] : [];
  return () => {
    const overtaken = parts.some((part) => !part.isConnected);
    if (overtaken) dialog.close();
    return overtaken && dialog.querySelector("form") && !dialog.sending;
  };
}

export function noteChange({ target }) {
  target.pickedAt = performance.now();
  refreshDialog();
}

// The button ticks all boxes of its fieldset, none of them, or as many of those that it lists as there is room for.
export function tick(button) {
  const [group, wanted] = [button.closest("fieldset"), button.dataset.tick.split(" ")];
  for (const box of group.querySelectorAll("input")) {
    if (wanted[0] === "none") box.checked = false;
    else if ((wanted[0] === "all" || wanted.includes(box.value)) && !isFull(group)) box.checked = true;
  }
  refreshDialog();
}

const isFull = (group) => group.querySelectorAll(":checked").length >= Number(group.dataset.most ?? Infinity);

function numberPicks(form) {
  const order = inPickedOrder(form);
  for (const box of form.querySelectorAll("[name=first]")) {
    box.parentElement.querySelector(".place").textContent = order.indexOf(box) + 1 || "";
  }
}

// The odds depend on the target and on who joins. Figures that cannot be brought up to date go, rather than be wrong.
function figure(form) {
  [...form.querySelectorAll(".option")].slice(0, MAX_TARGETS_FIGURED).forEach(async (button) => {
    const request = post("figures", { answer: ANSWERS.move(form, button) }).catch(() => ({ html: "" }));
    button.latest = request;
    const { html } = await request;
    if (button.latest === request) button.querySelector(".aimed").innerHTML = html;
  });
}
