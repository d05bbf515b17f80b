"""The rulebook's closed vocabulary in a player's words, under the rulings in force."""

from collections.abc import Iterable

from hiptoss.core.errors import listed
from hiptoss.rulebook import Counter, Move, Rulebook
from hiptoss.rules import d20
from hiptoss.rules.board import CALM_TURNS

CREDIT = (
    "The martial-arts and group-grappling rules are community house rules; the grappling ones are based on "
    'Michael "Chicagowiz" Shorten\'s. Printed with hiptoss.'
)
NEEDS = {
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
}
EFFECTS = {
    "prone": "foe falls prone",
    "hold": "hold",
    "sleep": "sleep for {sleep} rounds",
    "hurt-arm": "a hurt arm",
    "grapple": "a grapple begins",
    "end-grapple": "the grapple ends",
    "pin": "foe is pinned until your turn",
    "escape": "you get free",
    "step": "a 5-foot step",
    "calm": f"{d20.CALM:+} to attacks and replies for {CALM_TURNS} turns",
    "pile-on": "all who join hold him",
    "let-go": "you release him",
    "end-turn": "your turn ends",
}


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}." if text else ""


def armor(book: Rulebook) -> str:
    return "Defense" if has_vitality(book) else "AC"


def has_vitality(book: Rulebook) -> bool:
    return book.health == "vitality-and-wounds"


def is_hold(move: Move) -> bool:
    return "hold" in move.effects


def kind(row: Move | Counter) -> str:
    """`high throw`."""
    return f"{row.height or ''} {row.family}".strip().replace("-", " ")


def needs(book: Rulebook, move: Move) -> str:
    found = dict.fromkeys((*book.families[move.family].needs, *move.needs))
    if "piled-on" in found:  # which says it already
        found.pop("held", None)
    return ", ".join(NEEDS[need] for need in found)


def move_result(book: Rulebook, move: Move) -> str:
    parts = [_effects(book, move, move.effects)]
    if move.finish:
        parts.append(f"at count {book.rulings.hold_rounds}, {_effects(book, move, move.finish)}")
    if move.free:
        parts.append("costs nothing")
    return "; ".join(filter(None, parts))


def counter_result(book: Rulebook, counter: Counter) -> str:
    return _effects(book, counter, book.counter_effects(counter))


def blocked_by(book: Rulebook, block: str) -> str:
    return listed([name for name, family in book.families.items() if family.block == block])


def _effects(book: Rulebook, row: Move | Counter, effects: Iterable[str]) -> str:
    words = EFFECTS | {"sleep": EFFECTS["sleep"].format(sleep=row.sleep)}
    if book.rulings.prone_ends == "as-written" and row.prone_until == "next-action":
        words["prone"] += " until his next move"
    if isinstance(row, Counter) and row.hold in book.moves:
        words["hold"] = f"your {book.moves[row.hold].name} is on"
    return ", ".join(words[effect] for effect in effects)
