"""How each ruling of a game master's rules stands."""

from collections.abc import Iterator
from typing import NamedTuple

from hiptoss.rulebook import Rulebook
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


def rulings(book: Rulebook) -> Iterator[Standing]:
    defaults = Rulings.model_construct().written()
    for name, value in book.rulings.written().items():
        ruling = RULINGS[name]
        others = {word: means for word, means in ruling.words.items() if word != value}
        if ruling.number:
            others[f"{ruling.numbers[0]} to {ruling.numbers[-1]}"] = ruling.number
        means = ruling.words.get(value, ruling.number)
        yield Standing(name, ruling.about, ruling.gap, value, defaults[name], means, others)
