"""A result's keys and numbers, in the words of someone who has never typed a command."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from hiptoss.lab.results import ESTIMATED, Column, Entry, Figure, Result
from hiptoss.rulebook.rulings import RULINGS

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

ABOUT = "≈\u202f"  # in small print, a tilde passes for a minus

Row = Mapping[str, Entry]


def in_plain_words(result: Result) -> Result:
    """`Mei.hp` becomes `Mei's hit points`."""
    title, columns = result.title, list(result.columns)
    for at, column in enumerate(columns):
        name, _, key = column.heading.rpartition(".")
        if name and key in SHEET_WORDS and any(axis.key == column.key for axis in result.axes):
            words = f"{name} count" if key == "count" else f"{name}'s {SHEET_WORDS[key]}"
            columns[at] = column._replace(heading=words)
            title = title.replace(column.heading, words)
    settings = {
        name: words.replace(f"marked {ESTIMATED} ", f"marked {ABOUT}")
        for name, words in result.settings.items()
    }
    notes = (
        *dict.fromkeys(_readings(result)),
        *(note.replace(f"wins {ESTIMATED}", f"wins {ABOUT}") for note in result.notes),
    )
    return replace(result, title=title, columns=tuple(columns), settings=settings, notes=notes)


def _readings(result: Result) -> Iterator[str]:
    """The gap that each compared ruling fills, and what its readings mean."""
    for label in result.axes[1].values if result.study == "compare" else ():
        key, _, value = str(label).partition("=")
        if (ruling := RULINGS.get(key)) and (value in ruling.words or value.lstrip("-").isdigit()):
            yield ruling.gap
            yield f"{label}: {ruling.words.get(value, ruling.number)}."


def figure(row: Row, key: str) -> Figure:
    entry = row[key]
    assert isinstance(entry, Figure)
    return entry


def said(result: Result, row: Row, key: str) -> str:
    return brief(result.column(key), row[key])


def brief(column: Column, entry: Entry) -> str:
    """Without its interval."""
    words = column.shown(entry, interval=False)
    return words.replace(ESTIMATED, ABOUT) if isinstance(entry, Figure) else words


def place(result: Result, row: Row) -> str:
    """Where in a sweep a row is."""
    return " and ".join(f"{result.column(axis.key).heading} at {row[axis.key]}" for axis in result.axes)
