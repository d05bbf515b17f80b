"""A result's keys and numbers, in the words of someone who has never typed a command."""

from collections.abc import Mapping
from dataclasses import replace

from hiptoss.lab.results import Entry, Figure, Result

SHEET_WORDS = {
    "hp": "hit points",
    "vitality": "vitality",
    "ac": "armor class",
    "descending_ac": "descending AC",
    "base_attack": "base attack",
    "thac0": "THAC0",
    "level": "level",
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "reflex": "Reflex save",
    "count": "how many",
}

Row = Mapping[str, Entry]


def in_plain_words(result: Result) -> Result:
    """`Mei.hp` becomes `Mei (hit points)`."""
    title, columns = result.title, list(result.columns)
    for at, column in enumerate(columns):
        name, _, key = column.heading.rpartition(".")
        if name and key in SHEET_WORDS and any(axis.key == column.key for axis in result.axes):
            columns[at] = column._replace(heading=f"{name} ({SHEET_WORDS[key]})")
            title = title.replace(column.heading, columns[at].heading)
    return replace(result, title=title, columns=tuple(columns))


def figure(row: Row, key: str) -> Figure:
    entry = row[key]
    assert isinstance(entry, Figure)
    return entry


def said(result: Result, row: Row, key: str) -> str:
    return result.column(key).shown(row[key], interval=False)


def place(result: Result, row: Row) -> str:
    """Where in a sweep a row is."""
    return " and ".join(f"{result.column(axis.key).heading} at {row[axis.key]}" for axis in result.axes)
