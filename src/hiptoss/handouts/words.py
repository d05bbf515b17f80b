"""These functions put the rows of a rule set in a player's words, under the rulings in force."""

from hiptoss.core.errors import listed
from hiptoss.rulebook import Counter, Move, Rulebook
from hiptoss.rulebook.words import effects_in_full, hit_and_miss, need_in_words, own_effects
from hiptoss.rules.attacks import HURT_ARM, NATURAL_THREAT

CREDIT = (
    "The martial-arts and group-grappling rules are community house rules; the grappling ones are based on "
    'Michael "Chicagowiz" Shorten\'s. Printed with hiptoss.'
)
_ONLY_WITH: dict[str | None, list[str]] = {"actions": ["an action on your sheet"], "rope": ["rope"]}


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
    found = dict.fromkeys(book.needs_of(move))
    if "piled-on" in found:  # which says it already
        found.pop("held", None)
    return ", ".join([*_ONLY_WITH.get(move.only_with, ()), *(need_in_words(book, need) for need in found)])


def move_result(book: Rulebook, move: Move) -> str:
    parts = [effects_in_full(book, move, move.effects)]
    finish = (effects_in_full(book, move, move.finish), own_effects(book, move, move.on_finish))
    if any(finish):
        parts.append(f"at count {book.rulings.hold_rounds}, {', '.join(filter(None, finish))}")
    parts += _own_words(book, move)
    if move.free:
        parts.append("costs nothing")
    return "; ".join(filter(None, parts))


def counter_result(book: Rulebook, counter: Counter) -> str:
    parts = [effects_in_full(book, counter, book.counter_effects(counter)), *_own_words(book, counter)]
    if counter.needs:
        parts.append(f"needs {', '.join(need_in_words(book, need) for need in counter.needs)}")
    return "; ".join(filter(None, parts))


def _own_words(book: Rulebook, row: Move | Counter) -> list[str]:
    threat = f"threatens on {row.threat}-20" if row.threat and row.threat < NATURAL_THREAT else ""
    uses = {None: "", 1: "once a fight"}.get(row.uses, f"{row.uses} times a fight")
    return [hit_and_miss(book, row), threat, uses]


def blocked_by(book: Rulebook, block: str) -> str:
    return listed([name for name, family in book.families.items() if family.block == block])


def condition_result(book: Rulebook, name: str) -> str:
    row, is_d20 = book.conditions[name], book.host == "d20"
    amounts = {
        "attack": row.attack,
        "to attacks that need it": HURT_ARM * (is_d20 and name in ("hurt-left-arm", "hurt-right-arm")),
        "damage": row.damage,
        armor(book): row.ac,
        f"{armor(book)} against outsiders": row.ac_to_outsiders * is_d20,
        f"{armor(book)} against missiles instead": row.ac_against_missiles if is_d20 else 0,
        "saves": row.saves,
        "grapple": row.grapple * is_d20,
        "to get out of a pile": row.escape * book.has_piles,
    }
    if not (is_d20 or row.in_piles):
        amounts |= {"attack": 0, armor(book): 0}
    flags = {
        "cannot act": row.cannot_act,
        "off guard": row.off_guard and is_d20,
        "helpless and prone": row.helpless,
        "takes sneak dice": row.takes_sneak_dice and is_d20,
        "damage ends it": row.ends_on_damage,
    }
    parts = [f"{amount:+} {what}" for what, amount in amounts.items() if amount]
    parts += [what for what, holds in flags.items() if holds] + [f"no {each}" for each in row.forbids]
    return ", ".join(parts) or "no effect of its own"
