"""A result's table, as it is shown."""

from math import ceil
from typing import NamedTuple

from hiptoss.lab.report.wording import brief
from hiptoss.lab.results import Column, Entry, Result

_MAX_ACROSS = 14  # on a printed page; half as many with intervals


class Shown(NamedTuple):
    words: str
    interval: str = ""


class Table(NamedTuple):
    """Its first column names the rows."""

    headings: list[str]
    numeric: list[bool]
    rows: list[list[Shown]]
    caption: str = ""  # only a grid has one

    def in_parts(self) -> list["Table"]:
        """A grid that is too wide for paper, as several."""
        if not self.caption:
            return [self]
        across = len(self.headings) - 1
        most = _MAX_ACROSS // (1 + any(each.interval for row in self.rows for each in row))
        width = ceil(across / ceil(across / most))
        spans = [slice(at, at + width) for at in range(1, len(self.headings), width)]
        return [
            self._replace(
                headings=self.headings[:1] + self.headings[span],
                rows=[row[:1] + row[span] for row in self.rows],
            )
            for span in spans
        ]


def table_of(result: Result) -> Table:
    if result.study == "sweep" and len(result.axes) == 2:
        return _grid(result)
    one_fight = result.study == "compare" and len(result.axes[0].values) == 1
    columns = [column for column in result.columns if not (one_fight and column.key == "fight")]
    return Table(
        [column.heading + " (points)" * (column.kind == "points") for column in columns],
        [column.has_figures for column in columns],
        [[_shown(column, row[column.key]) for column in columns] for row in result.rows],
    )


def _grid(result: Result) -> Table:
    down, across = result.axes
    measure, width = result.column(result.measure), len(across.values)
    entries = [_shown(measure, row[measure.key]) for row in result.rows]
    left, top = (result.column(axis.key).heading for axis in result.axes)
    return Table(
        [left, *map(str, across.values)],
        [False, *[True] * width],
        [[Shown(str(value)), *entries[at * width :][:width]] for at, value in enumerate(down.values)],
        f"{measure.heading}, with {left} down the side and {top} across the top.",
    )


def _shown(column: Column, entry: Entry) -> Shown:
    words = column.shown(entry, interval=False)
    return Shown(brief(column, entry), column.shown(entry).removeprefix(words).strip(" ()"))
