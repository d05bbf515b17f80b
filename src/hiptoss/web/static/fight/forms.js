// Turns each form into what is posted. Whether the rules allow it is for the server to say.

import { Refusal } from "./server.js";

const control = (form, name) => form.elements.namedItem(name);
const shown = (form, name) => control(form, name) && !control(form, name).closest("[hidden]");
const text = (form, name) => (shown(form, name) ? control(form, name).value.trim() : "");
const picked = (form, name) => (text(form, name) === "" ? null : Number(text(form, name)));
const ticked = (form, name) => [...form.querySelectorAll(`[name=${name}]:checked`)];
const numbers = (controls) => controls.map((each) => Number(each.value));

function refuse(name, message) {
  throw new Refusal(message, { [name]: message });
}

function whole(form, name) {
  const typed = text(form, name).replace(/^[−–]/, "-");
  return /^[-+]?\d{1,9}$/.test(typed) ? Number(typed) : refuse(name, "Give a whole number, like 3.");
}

function numberOrDice(form, name) {
  const typed = text(form, name) || refuse(name, "Give a number or dice, like 7 or 2d6.");
  return /^\d{1,9}$/.test(typed) ? Number(typed) : typed;
}

const roundsOf = (form) => (text(form, "rounds") ? numberOrDice(form, "rounds") : null);
const saveOf = (form) => ({ save: text(form, "save") || null, dc: shown(form, "dc") ? whole(form, "dc") : null });

// These are the fighters whom the Adjust dialog is about.
export function adjusted() {
  const form = document.getElementById("adjusted");
  const fighter = picked(form, "fighter");
  return { fighter, also: numbers(ticked(form, "also")).filter((each) => each !== fighter) };
}

function effectOf(form) {
  const [kind, fighter] = [text(form, "effect"), picked(form, "fighter")];
  if (kind === "damage" || kind === "heal") return { kind, fighter, amount: numberOrDice(form, "amount") };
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
  fighter: (form, button) => ({ kind: button.value, ...adjusted() }),
  points: (form, button) => ({
    kind: button.value,
    ...adjusted(),
    amount: numberOrDice(form, "amount"),
    ...(button.value === "damage" && {
      lethal: !control(form, "nonlethal").checked,
      damage_kind: text(form, "damage_kind"),
      ...saveOf(form),
      half: shown(form, "half") && control(form, "half").checked,
    }),
  }),
  clear(form, button) {
    const [fighter, ...also] = JSON.parse(button.dataset.fighters);
    return { kind: "clear", fighter, also, condition: button.value };
  },
  set: (form) => ({
    kind: "set",
    ...adjusted(),
    condition: text(form, shown(form, "label") ? "label" : "condition"),
    label: shown(form, "label"),
    rounds: roundsOf(form),
    ...saveOf(form),
    others: picked(form, "others") === null ? [] : [picked(form, "others")],
    number: shown(form, "number") ? whole(form, "number") : null,
    move: text(form, "move") || null,
  }),
  modifier: (form) => ({
    kind: "modifier",
    ...adjusted(),
    amount: whole(form, "amount"),
    to: text(form, "to"),
    note: text(form, "note"),
    rounds: roundsOf(form),
  }),
  order: (form) => ({ kind: "order", first: numbers(inPickedOrder(form)) }),
  roll: (form) => ({ kind: "roll", dice: text(form, "dice"), note: text(form, "note") }),
  reroll: (form) => ({ kind: "reroll", fighter: picked(form, "fighter"), purpose: text(form, "purpose") || null }),
  finish: (form) => ({ kind: "finish", winner: control(form, "winner").value || null }),
  other: (form) => ({ kind: "other", note: text(form, "note"), effects: text(form, "effect") ? [effectOf(form)] : [] }),
};

export const inPickedOrder = (form) => ticked(form, "first").sort((a, b) => a.pickedAt - b.pickedAt);

export function bodyOf(form, button) {
  const kind = form.dataset.form;
  if (kind === "line") return { line: text(form, "line") };
  if (kind === "copy") return { like: picked(form, "like") };
  return { answer: ANSWERS[kind](form, button) };
}
