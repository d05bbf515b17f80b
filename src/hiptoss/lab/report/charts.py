"""What a plot shows, apart from how it is drawn."""

from collections.abc import Sequence
from typing import NamedTuple


class Mark(NamedTuple):
    """A number in percent or in points. An estimate has an interval."""

    value: float
    words: str
    interval: tuple[float, float] | None = None


class Bars(NamedTuple):
    title: str
    description: str  # for someone who cannot see it
    axis: str
    bars: list[tuple[str, Mark]]
    of_a_hundred: bool = False


class Lines(NamedTuple):
    """Chances to win."""

    title: str
    description: str
    across: str
    up: str
    steps: list[int]
    lines: dict[str, list[Mark]]


class HeatMap(NamedTuple):
    """Chances to win."""

    title: str
    description: str
    across: str
    up: str
    scale: str
    columns: Sequence[str | int]
    rows: Sequence[str | int]
    marks: list[list[Mark]]  # by row


Chart = Bars | Lines | HeatMap
