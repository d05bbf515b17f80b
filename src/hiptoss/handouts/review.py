"""What a game master wants to know of his rules: how each ruling stands, and what he has changed."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.amending import as_data
from hiptoss.rulebook.rulings import RULINGS, Rulings


class Standing(NamedTuple):
    """Of one ruling."""

    id: str
    about: str
    gap: str
    value: str | int
    default: str | int
    means: str
    others: dict[str, str]  # each other value, or range of numbers, and what it means


class Change(NamedTuple):
    place: str
    was: Any  # None for what is added
    now: Any  # None for what is removed


def rulings(book: Rulebook) -> Iterator[Standing]:
    defaults = Rulings.model_construct().written()
    for name, value in book.rulings.written().items():
        ruling = RULINGS[name]
        others = {word: means for word, means in ruling.words.items() if word != value}
        if ruling.number:
            others[f"{ruling.numbers[0]} to {ruling.numbers[-1]}"] = ruling.number
        means = ruling.words.get(value, ruling.number)
        yield Standing(name, ruling.about, ruling.gap, value, defaults[name], means, others)


def changes(base: Rulebook, book: Rulebook) -> list[Change]:
    found = _differences(as_data(base), as_data(book), "")
    return [change for change in found if change.place not in ("name", "about")]


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], place: str) -> Iterator[Change]:
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if isinstance(was, dict) and isinstance(now, dict):
            yield from _differences(was, now, f"{place}{key}.")
        elif was != now:
            yield Change(place + key, was, now)
