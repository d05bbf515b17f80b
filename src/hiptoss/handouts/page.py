"""A handout is made of plain text, and written as HTML or Markdown. In both, a name stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hiptoss.core.templates import render
from hiptoss.handouts.words import CREDIT

# Type is set as large as will fit one sheet: each size, with the most lines that it has room for.
_SIZES = {"large": 30, "medium": 45, "small": 53, "smaller": 62, "smallest": 0}
_LETTERS_IN_A_LINE = 125
_LINES_FOR_A_CARD = 1.3
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~$!]|^[-+=](?=[ =-]|$)")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)]( |$))")


LabeledText = tuple[str, str]


class PrintedTable(NamedTuple):
    heading: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[int] = ()  # the columns that hold numbers
    wide: bool = False  # it takes the whole width of the paper


class MoveCard(NamedTuple):
    name: str
    kind: str
    figures: Sequence[LabeledText]
    text: str


class Handout(NamedTuple):
    title: str
    subtitle: str
    tables: Sequence[PrintedTable]
    notes: Sequence[LabeledText]
    figures: Sequence[LabeledText] = ()
    cards: Sequence[MoveCard] = ()


def as_html(page: Handout, stylesheet: str | None = None) -> str:
    """The page holds its own styles, unless a server that forbids that gives the address of `style()`."""
    size = next((size for size, most in _SIZES.items() if _lines(page) <= most), "smallest")
    return render(__package__, "page.html", page=page, size=size, credit=CREDIT, stylesheet=stylesheet)


def style() -> str:
    return render(__package__, "page.css")


def as_markdown(page: Handout) -> str:
    return "\n\n".join(filter(None, _blocks(page))) + "\n"


def _lines(page: Handout) -> float:
    """Estimates how many lines a handout takes, at the paper's whole width."""
    rows = sum((len(table.rows) + 2) * (1 if table.wide else 0.5) for table in page.tables)
    prose = sum(len(text) for _, text in page.notes) / _LETTERS_IN_A_LINE
    return rows + prose + _LINES_FOR_A_CARD * len(page.cards)


def _blocks(page: Handout) -> Iterator[str]:
    yield f"# {_escaped(page.title)}"
    yield _escaped(page.subtitle)
    yield _entries(page.figures)
    if page.cards:
        yield "## Your moves"
    for card in page.cards:
        yield f"### {_escaped(card.name)}" + (f" ({_escaped(card.kind)})" if card.kind else "")
        yield _entries(card.figures)
        yield _escaped(card.text)
    for table in page.tables:
        yield f"## {table.heading}"
        yield _table(table)
    yield "## In play"
    yield _entries(page.notes)
    yield CREDIT


def _entries(entries: Iterable[LabeledText]) -> str:
    return "\n".join(f"- **{label}:** {_escaped(text)}" for label, text in entries)


def _table(table: PrintedTable) -> str:
    rules = [":-:" if at in table.figures else "---" for at in range(len(table.columns))]
    rows = [table.columns, rules, *([_escaped(cell) for cell in row] for row in table.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", text.strip()))
