"""These functions put the rows of a rule set in a player's words, under the rulings in force."""

from hiptoss.core.errors import listed
from hiptoss.rulebook import Counter, Move, Rulebook
from hiptoss.rulebook.words import NEEDS, effects_in_full

CREDIT = (
    "The martial-arts and group-grappling rules are community house rules; the grappling ones are based on "
    'Michael "Chicagowiz" Shorten\'s. Printed with hiptoss.'
)


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}." if text else ""


def armor(book: Rulebook) -> str:
    return "Defense" if book.has_vitality else "AC"


def is_hold(move: Move) -> bool:
    return "hold" in move.effects


def kind(row: Move | Counter) -> str:
    """Returns words like `high throw`."""
    return f"{row.height or ''} {row.family}".strip().replace("-", " ")


def needs(book: Rulebook, move: Move) -> str:
    found = dict.fromkeys((*book.families[move.family].needs, *move.needs))
    if "piled-on" in found:  # which says it already
        found.pop("held", None)
    return ", ".join(NEEDS[need] for need in found)


def move_result(book: Rulebook, move: Move) -> str:
    parts = [effects_in_full(book, move, move.effects)]
    if move.finish:
        parts.append(f"at count {book.rulings.hold_rounds}, {effects_in_full(book, move, move.finish)}")
    if move.free:
        parts.append("costs nothing")
    return "; ".join(filter(None, parts))


def counter_result(book: Rulebook, counter: Counter) -> str:
    return effects_in_full(book, counter, book.counter_effects(counter))


def blocked_by(book: Rulebook, block: str) -> str:
    return listed([name for name, family in book.families.items() if family.block == block])
