"""What a handout says, before it is HTML or Markdown. Every string is plain text."""

from collections.abc import Sequence
from typing import NamedTuple


class LabelledText(NamedTuple):
    label: str
    text: str


class PrintedTable(NamedTuple):
    heading: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[int] = ()  # the columns that hold numbers
    wide: bool = False  # it takes the whole width of the paper


class MoveCard(NamedTuple):
    name: str
    kind: str
    figures: Sequence[LabelledText]
    text: str


class Page(NamedTuple):
    title: str
    subtitle: str
    tables: Sequence[PrintedTable]
    notes: Sequence[LabelledText]
    figures: Sequence[LabelledText] = ()
    cards: Sequence[MoveCard] = ()
