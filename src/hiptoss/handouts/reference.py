"""A reference puts a rule set on one page, and says how each of its rulings stands."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hiptoss.core.dice import Dice
from hiptoss.handouts import words
from hiptoss.handouts.encounter_notes import encounter_notes
from hiptoss.handouts.notes import notes
from hiptoss.handouts.page import Handout, PrintedTable
from hiptoss.rulebook import Move, Rulebook
from hiptoss.rulebook.rulings import RULINGS, Rulings
from hiptoss.sheets import Fighter
from hiptoss.sheets.feat_tree import what_it_does
from hiptoss.sheets.feats import prerequisites


def reference(book: Rulebook, sheets: Sequence[Fighter] = ()) -> Handout:
    """The `sheets` decide which rules of a whole encounter are explained. With none, it is a plain fight."""
    in_play = {
        None: True,
        "actions": any(sheet.actions for sheet in sheets),
        "rope": any(sheet.rope for sheet in sheets),
        "rescue": book.rulings.rescue == "on",
    }
    moves = [key for key in row_keys(book, "moves") if in_play[book.moves[key].only_with]]
    found = tables(book) | {"moves": _moves(book, moves)}
    found["conditions"] = conditions_table(book, book.given_conditions)  # the notes tell of the others
    told = [*notes(book), *encounter_notes(book, sheets)]
    return Handout(f"The {book.name} rules", book.about, [each for each in found.values() if each.rows], told)


def row_keys(book: Rulebook, section: str) -> list[str]:
    """Returns a section's keys in the order of its table. Moves that seldom matter come last."""
    if section != "moves":
        return list(getattr(book, section))
    return sorted(book.moves, key=lambda name: (book.moves[name].idle, bool(book.moves[name].only_with)))


def tables(book: Rulebook) -> dict[str, PrintedTable]:
    """Returns a table for each section of the rulebook that has rows, in the order of `row_keys`."""
    found = {
        "moves": _moves(book, row_keys(book, "moves")),
        "counters": _counters(book),
        "blocks": _blocks(book),
        "feats": _feats(book),
        "conditions": conditions_table(book, book.conditions),
    }
    return {section: table for section, table in found.items() if table.rows}


def _moves(book: Rulebook, keys: Iterable[str]) -> PrintedTable:
    rows = [
        (
            move.name,
            words.kind(move),
            _roll(book, move),
            _damage(book, move),
            words.needs(book, move),
            words.move_result(book, move),
        )
        for move in (book.moves[name] for name in keys)
    ]
    return PrintedTable(
        "Moves", ("Move", "Kind", "Roll", "Damage", "Needs", "Result"), rows, (2, 3), wide=True
    )


def _roll(book: Rulebook, move: Move) -> str:
    if move.procedure in ("none", "check", "action") or (move.procedure == "bind" and not book.has_piles):
        return "check" if move.procedure == "check" else ""
    counts = range(1, book.rulings.hold_rounds + 1) if words.is_hold(move) else (1,)
    bonuses = "/".join(dict.fromkeys(f"{book.bonuses_at(move, count)[0]:+}" for count in counts))
    return f"touch {bonuses}, check" if move.procedure == "grab" else bonuses


def _damage(book: Rulebook, move: Move) -> str:
    bonus = book.bonuses_at(move, 1)[1]
    each = " a count" if bonus and words.is_hold(move) else ""
    match move.deals:
        case "unarmed":
            return _with_dice(move.dice, bonus) + each
        case "weapon":
            return f"weapon {bonus:+}{each}" if bonus else "weapon"
        case "flat":
            return f"just {_with_dice(move.dice, bonus) if move.dice else max(1, bonus)}{each}"
        case "nothing":
            return ""


def _with_dice(dice: Dice | None, bonus: int | None) -> str:
    return str(dice._replace(bonus=dice.bonus + (bonus or 0))) if dice else _signed(bonus)


def _counters(book: Rulebook) -> PrintedTable:
    rows = [
        (
            row.name,
            words.kind(row),
            f"{row.roll:+}",
            _with_dice(row.dice, row.damage),
            words.counter_result(book, row),
        )
        for row in book.counters.values()
    ]
    return PrintedTable("Counters", ("Counter", "Against", "Roll", "Damage", "Result"), rows, (2, 3))


def _blocks(book: Rulebook) -> PrintedTable:
    rows = [
        (row.name, words.blocked_by(book, name), f"{row.roll:+}", f"{row.reflex:+}", _signed(row.specialized))
        for name, row in book.blocks.items()
    ]
    return PrintedTable("Blocks", ("Block", "Against", "Roll", "Reflex", "Specialized"), rows, (2, 3, 4))


def _feats(book: Rulebook) -> PrintedTable:
    rows = []
    for feat in book.feats.values():
        needs = ", ".join(prerequisites(feat, book))
        single = feat.per == "family" and book.rulings.feat_types == "move"
        does = what_it_does(feat, book) + (" A kind is one move or counter." if single else "")
        rows.append((feat.name, f"{does} Needs {needs}." if needs else does))
    return PrintedTable("Feats", ("Feat", "What it does"), rows)


def conditions_table(book: Rulebook, names: Iterable[str]) -> PrintedTable:
    rows = [
        (
            book.condition_name(name).capitalize(),
            words.sentence(words.condition_result(book, name)),
        )
        for name in names
    ]
    return PrintedTable("Conditions", ("Condition", "What it does"), rows)


def _signed(number: int | None) -> str:
    return "" if number is None else f"{number:+}"


class RulingSummary(NamedTuple):
    """This says how one ruling stands, and how else it could."""

    id: str
    about: str
    gap: str
    value: str | int
    default: str | int
    means: str
    others: dict[str, str]  # each other value, or range of numbers, and what it means


def rulings(book: Rulebook) -> Iterator[RulingSummary]:
    defaults = Rulings.model_construct().written()
    for name, value in book.rulings.written().items():
        ruling = RULINGS[name]
        others = {word: means for word, means in ruling.words.items() if word != value}
        if ruling.number:
            others[f"{ruling.numbers[0]} to {ruling.numbers[-1]}"] = ruling.number
        means = ruling.words.get(value, ruling.number)
        yield RulingSummary(name, ruling.about, ruling.gap, value, defaults[name], means, others)
