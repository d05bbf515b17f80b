// Turns each form into what is posted. Whether the rules allow it is for the server to say.

import { Refusal } from "./server.js";

const control = (form, name) => form.elements.namedItem(name);
const text = (form, name) => control(form, name).value.trim();
const shown = (form, name) => control(form, name) && !control(form, name).closest("[hidden]");
const picked = (form, name) => (shown(form, name) && text(form, name) !== "" ? Number(text(form, name)) : null);
const ticked = (form, name) => [...form.querySelectorAll(`[name=${name}]:checked`)];
const numbers = (controls) => controls.map((each) => Number(each.value));
const adjusted = () => Number(document.getElementById("adjust-fighter").value);

function refuse(name, message) {
  throw new Refusal(message, { [name]: message });
}

function whole(form, name) {
  const typed = text(form, name).replace(/^[−–]/, "-");
  return /^[-+]?\d{1,9}$/.test(typed) ? Number(typed) : refuse(name, "Give a whole number, like 3.");
}

export const sheetFields = (form) => [...form.querySelectorAll(".sheet [name]")];
const sheetOf = (fields) => Object.fromEntries(fields.map((field) => [field.name, field.value.trim()]));

function effectOf(form) {
  const [kind, fighter] = [text(form, "effect"), picked(form, "fighter")];
  if (kind === "damage" || kind === "heal") return { kind, fighter, amount: whole(form, "amount") };
  if (kind === "remove") return { kind, fighter };
  return { kind: "set", fighter, condition: kind, number: kind === "asleep" ? whole(form, "number") : null };
}

export const ANSWERS = {
  move(form, button) {
    const [target, ...also] = numbers(button.value ? [button] : ticked(form, "targets"));
    if (target === undefined) throw new Refusal("Tick at least one target.");
    const { move, using = null } = form.dataset;
    return { kind: "move", move, using, target, also, arm: button.dataset.arm ?? null, allies: numbers(ticked(form, "allies")) };
  },
  dice(form) {
    const faces = text(form, "shown").split(/[\s,+]+/);
    if (!faces.every((face) => /^\d{1,9}$/.test(face))) refuse("shown", "Type what the dice show, like 7, or 3 4.");
    return { kind: "dice", shown: faces.map(Number) };
  },
  points: (form, button) => ({
    kind: button.value,
    fighter: adjusted(),
    amount: whole(form, "amount"),
    ...(button.value === "damage" && { lethal: !control(form, "nonlethal").checked }),
  }),
  clear: (form, button) => ({ kind: "clear", fighter: adjusted(), condition: button.value }),
  set: (form) => ({
    kind: "set",
    fighter: adjusted(),
    condition: text(form, "condition"),
    others: picked(form, "others") === null ? [] : [picked(form, "others")],
    number: shown(form, "number") ? whole(form, "number") : null,
    move: shown(form, "move") ? text(form, "move") : null,
  }),
  modifier(form, button) {
    if (button.value === "clear") return { kind: "clear", fighter: adjusted(), condition: "modifiers" };
    const amount = whole(form, "amount");
    return { kind: "modifier", fighter: adjusted(), amount, to: text(form, "to"), note: text(form, "note") };
  },
  edit(form, button) {
    if (button.value === "remove") return { kind: "remove", fighter: adjusted() };
    const changed = sheetFields(form).filter((field) => field.value.trim() !== field.saved);
    if (!changed.length) throw new Refusal("Nothing on the sheet has been changed.");
    return { kind: "edit", fighter: adjusted(), changes: sheetOf(changed) };
  },
  add: (form) => ({
    kind: "add",
    sheet: sheetOf(sheetFields(form).filter((field) => field.value.trim())),
    after: picked(form, "after"),
  }),
  order: (form) => ({
    kind: "order",
    first: inPickedOrder(form).map((box) => Number(box.value)),
  }),
  reroll: (form) => ({ kind: "reroll", fighter: picked(form, "fighter"), purpose: text(form, "purpose") || null }),
  finish: (form) => ({ kind: "finish", winner: control(form, "winner").value || null }),
  other: (form) => ({ kind: "other", note: text(form, "note"), effects: text(form, "effect") ? [effectOf(form)] : [] }),
};

export const inPickedOrder = (form) => ticked(form, "first").sort((a, b) => a.pickedAt - b.pickedAt);

export function bodyOf(form, button) {
  const kind = form.dataset.form;
  if (kind === "line") return { line: text(form, "line") };
  if (kind === "copy") return { line: `add ${control(form, "kind").selectedOptions[0].text.replace(/ \d+$/, "")}` };
  return { answer: ANSWERS[kind](form, button) };
}
