"""Shows a rule set's contents, its rulings, and what house rules have changed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hiptoss.cli.show.screen import GREEN, ORANGE, TEAL, Screen, literal
from hiptoss.cli.show.tables import Row, TextTable
from hiptoss.handouts.lookup import RulesSource
from hiptoss.handouts.reference import RulingSummary, row_keys, rulings, tables
from hiptoss.rulebook import BUILTIN, Rulebook, builtin
from hiptoss.rulebook.diff import changes_between
from hiptoss.rulebook.merge import as_data
from hiptoss.rulebook.warnings import rule_warnings


def show_rule_sets() -> None:
    screen = Screen()
    screen.show(TextTable(("Rule set", ""), [(name, builtin(name).about) for name in BUILTIN], whole=1))
    screen.say("\nSee one: hiptoss rules NAME\nMake your own: hiptoss rules judo --copy mine.toml\n", "dim")


def show(subject: RulesSource) -> None:
    """The changes come last, where they stay in sight."""
    screen, book = Screen(), subject.book
    screen.say(f"The {book.name} rules", "bold")
    if book.about:
        screen.say(book.about)
    for section, table in tables(book).items():
        screen.say(f"\n{table.heading}", "bold")
        screen.show(
            _compact(
                table.columns, table.figures, dict(zip(row_keys(book, section), table.rows, strict=True))
            )
        )
    _show_rulings(screen, book)
    if book is not builtin(subject.base):
        changes = changes_between(builtin(subject.base), book)
        screen.say(f"\nNo mistakes. Changes to {subject.base}: {len(changes) or 'none'}", "bold")
        screen.show(TextTable(("", ""), [(change.place, change.description) for change in changes], whole=1))
    for warning in rule_warnings(book):
        screen.say(f"\nWarning: {warning}", ORANGE)


def as_json(subject: RulesSource) -> dict[str, Any]:
    data = as_data(subject.book)
    return {
        **{
            key: data[key]
            for key in ("name", "about", "host", "health", "moves", "counters", "blocks", "feats")
        },
        "rulings": {
            each.id: {key: value for key, value in each._asdict().items() if key != "id"}
            for each in rulings(subject.book)
        },
        "base": subject.base,
        "changes": [change._asdict() for change in changes_between(builtin(subject.base), subject.book)],
        "warnings": [str(warning) for warning in rule_warnings(subject.book)],
        "rule_sets": {name: builtin(name).about for name in BUILTIN},
    }


def _compact(columns: Sequence[str], figures: Sequence[int], rows: Mapping[str, Sequence[str]]) -> TextTable:
    """Puts each row under the key that a file uses. All the words after the name share one column."""

    def cells(key: str, row: Sequence[str]) -> Row:
        name, *rest = (
            f"needs {cell}" if columns[at] == "Needs" else cell
            for at, cell in enumerate(row)
            if cell and at not in figures
        )
        return [key, *(row[at] for at in figures), literal(name, TEAL) + literal(f": {'; '.join(rest)}")]

    headings = ["Key", *(columns[at] for at in figures), ""]
    numbers = range(1, len(figures) + 1)
    return TextTable(headings, [cells(key, row) for key, row in rows.items()], figures=numbers, whole=1)


def _show_rulings(screen: Screen, book: Rulebook) -> None:
    applies = book.subjects
    for about, does in applies.items():
        screen.say(f"\nRulings on {about}" + ("" if does else " (these rules have none of that)"), "bold")
        rows = [row for each in rulings(book) if each.about == about for row in _ruling(each)]
        screen.show(TextTable(("", ""), rows, whole=1))


def _ruling(ruling: RulingSummary) -> Iterator[Row]:
    switched = "" if ruling.value == ruling.default else " (switched)"
    yield ruling.id, ruling.gap
    yield "", literal(f"now {ruling.value}{switched}: {ruling.means}", GREEN)
    for value, means in ruling.others.items():
        yield "", literal(f"or {value}: {means}", "dim")
