"""A player's words for the needs and effects that moves are built from."""

from collections.abc import Iterable
from typing import NamedTuple

from hiptoss.rulebook.model import CALM_TURNS, Counter, Move, MoveEffect, Need, Rulebook


class EffectWords(NamedTuple):
    """An effect is put at three lengths. Where one is empty, the effect is not worth that space."""

    handout: str
    menu: str = ""
    button: str = ""


EFFECTS: dict[MoveEffect, EffectWords] = {
    "prone": EffectWords("foe falls prone", "prone", "prone"),
    "hold": EffectWords("hold", "hold"),
    "sleep": EffectWords("sleep for {sleep} rounds", "sleep"),
    "hurt-arm": EffectWords("a hurt arm", "hurt arm"),
    "grapple": EffectWords("a grapple begins", "grapple", "grab"),
    "end-grapple": EffectWords("the grapple ends", "ends the grapple"),
    "pin": EffectWords("foe is pinned until your turn", "pin", "pin"),
    "escape": EffectWords("you get free", "get free"),
    "step": EffectWords("a 5-foot step"),
    "calm": EffectWords(f"{{calm:+}} to attacks and replies for {CALM_TURNS} turns", "calm from next turn"),
    "pile-on": EffectWords("all who join hold him", "hold", "hold"),
    "let-go": EffectWords("you release him", "then another move"),
    "bind": EffectWords("foe is bound, and out of the fight", "bound", "bind"),
    "end-turn": EffectWords("your turn ends"),
}
NEEDS: dict[Need, str] = {
    "weapon": "a weapon",
    "grapple": "a grapple",
    "no-grapple": "both ungrappled",
    "standing": "both standing",
    "same-hold": "this hold already on",
    "first-move": "your first move",
    "holding": "a place in a pile",
    "not-holding": "free hands",
    "held": "being held",
    "old-hold": "a round's wait",
    "piled-on": "a pile on you",
    "mob": "an ally",
    "whole-turn": "a whole turn",
    "target-awake": "foe awake",
    "target-size": "foe at most one size up",
    "target-unpinned": "foe not pinned",
    "target-standing": "foe standing",
    "target-unclaimed": "no rival pile",
    "free": "no grapple or pile of your own",
    "target-grappling-ally": "foe grappling your ally",
    "target-bindable": "foe helpless, or prone under your pile for a round",
}


def effects_in_brief(effects: Iterable[MoveEffect]) -> list[str]:
    """Returns the words that a menu has for these effects."""
    return [EFFECTS[effect].menu for effect in effects if EFFECTS[effect].menu]


def effects_in_full(book: Rulebook, row: Move | Counter, effects: Iterable[MoveEffect]) -> str:
    """Returns what a handout says of these effects of a move or a counter, under the rulings in force."""
    calm = book.conditions["calm"].attack
    words = {effect: EFFECTS[effect].handout.format(sleep=row.sleep, calm=calm) for effect in effects}
    if "prone" in words and book.rises_early(row):
        words["prone"] += " until his next move"
    if "hold" in words and isinstance(row, Counter) and row.hold in book.moves:
        words["hold"] = f"your {book.moves[row.hold].name} is on"
    return ", ".join(words.values())
