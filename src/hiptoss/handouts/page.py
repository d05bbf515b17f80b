"""What a handout says, before it is HTML or Markdown. Every string is plain text."""

from collections.abc import Sequence
from typing import NamedTuple


class Entry(NamedTuple):
    label: str
    text: str


class Table(NamedTuple):
    heading: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Sequence[int] = ()  # the columns that hold numbers
    wide: bool = False  # it takes the whole width of the paper


class Card(NamedTuple):
    name: str
    kind: str
    figures: Sequence[Entry]
    text: str


class Page(NamedTuple):
    title: str
    subtitle: str
    tables: Sequence[Table]
    notes: Sequence[Entry]
    figures: Sequence[Entry] = ()
    cards: Sequence[Card] = ()
