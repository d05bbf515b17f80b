// Opens dialogs, and keeps their parts in step with what has been chosen in them.

import { clearErrors } from "./errors.js";
import { ANSWERS, inPickedOrder, sheetFields } from "./forms.js";
import { post } from "./server.js";

const MAX_TARGETS_FIGURED = 8;
const byId = (id) => document.getElementById(id);

export function openDialog(id, fighter) {
  const dialog = byId(id);
  for (const other of document.querySelectorAll("dialog[open]")) other.close();
  clearErrors(dialog);
  if (id.startsWith("aim-")) dialog.querySelector("form").reset();
  for (const stale of dialog.querySelectorAll(".aimed")) stale.replaceChildren();
  if (id === "adjust") {
    byId("adjust-fighter").value = fighter ?? document.querySelector("[aria-current] [data-fighter]")?.dataset.fighter ?? "";
    if (!byId("adjust-fighter").value) byId("adjust-fighter").selectedIndex = 0;
    fillSheet(true);
  }
  dialog.showModal();
  refreshDialog();
  [...dialog.querySelectorAll("[data-first]")].find((each) => !each.closest("[hidden]"))?.focus();
}

export function refreshDialog() {
  const dialog = document.querySelector("dialog[open]");
  if (!dialog) return;
  for (const part of dialog.querySelectorAll("[data-when]")) {
    const [name, ...values] = part.dataset.when.split(" ");
    part.hidden = !values.includes(dialog.querySelector(`select[name=${name}], [name=${name}]:checked`).value);
  }
  for (const select of dialog.querySelectorAll("select[data-value]")) select.value = select.dataset.value;
  for (const box of dialog.querySelectorAll("[data-most] input")) box.disabled = !box.checked && isFull(box.closest("fieldset"));
  if (dialog.id === "adjust") {
    const conditions = adjustedCard()?.dataset.conditions.split(" ") ?? [];
    for (const button of dialog.querySelectorAll("[data-has]")) button.hidden = !conditions.includes(button.dataset.has);
    fillSheet(false);
  }
  if (dialog.id === "order") numberPicks(dialog.querySelector("form"));
  if (dialog.id.startsWith("aim-")) figure(dialog.querySelector("form"));
}

export function noteChange({ target }) {
  target.pickedAt = performance.now();
  if (target.id === "adjust-fighter") fillSheet(true);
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

const adjustedCard = () => byId(`card-${byId("adjust-fighter").value}`);

// Unless `afresh`, a field that has been typed in is left alone.
function fillSheet(afresh) {
  const values = JSON.parse(adjustedCard()?.dataset.sheet ?? "[]");
  sheetFields(document.querySelector("[data-form=edit]")).forEach((field, at) => {
    if (afresh || field.value === field.saved) field.value = field.saved = values[at] ?? "";
  });
}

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
