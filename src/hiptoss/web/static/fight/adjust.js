// Keeps the Adjust dialog in step with the cards of the fighters whom it is about.

import { adjusted } from "./forms.js";
import { base } from "./server.js";

const byId = (id) => document.getElementById(id);

export function beginAdjusting(fighter) {
  const select = byId("adjust-fighter");
  select.value = fighter ?? document.querySelector("[aria-current] [data-fighter]")?.dataset.fighter ?? "";
  if (!select.value) select.selectedIndex = 0;
}

export function refreshAdjust() {
  const { fighter, also } = adjusted();
  const cards = new Map([fighter, ...also].map((each) => [each, byId(`card-${each}`)]));
  const hidden = [...cards.values()].map((card) => "unseen" in card.dataset);
  byId("adjusted").querySelector("[value=hide]").hidden = hidden.every(Boolean);
  byId("adjusted").querySelector("[value=reveal]").hidden = !hidden.some(Boolean);
  byId("edit-sheet").href = `${base}/fighter?number=${fighter}`;
  byId("particulars").innerHTML = cards.get(fighter).querySelector(".traits")?.outerHTML ?? "";
  byId("also-count")?.replaceChildren(also.length ? `(${also.length} more)` : "");
  offerToClear(cards);
}

// There is one button for each thing that any of them has, and it clears it from those who have it.
function offerToClear(cards) {
  const having = new Map();
  for (const [fighter, card] of cards) {
    for (const each of JSON.parse(card.dataset.clearable)) having.set(each, [...(having.get(each) ?? []), fighter]);
  }
  const buttons = [...having].map(([value, fighters]) => {
    const button = Object.assign(document.createElement("button"), { className: "button", value });
    button.textContent = `Clear ${value.replaceAll("-", " ")}`;
    button.dataset.fighters = JSON.stringify(fighters);
    return button;
  });
  const html = buttons.map((button) => button.outerHTML).join("");
  if (byId("clearable").innerHTML !== html) byId("clearable").replaceChildren(...buttons);
}
