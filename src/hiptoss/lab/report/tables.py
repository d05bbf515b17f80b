"""A result's table is laid out here, for a terminal, a notebook and a report alike."""

from itertools import takewhile
from math import ceil
from typing import NamedTuple

from hiptoss.core.templates import render
from hiptoss.forecast.report import Section
from hiptoss.lab.results import ESTIMATED, Column, Figure, ResultData, RowValue

_MAX_ACROSS = 14  # on a printed page; half as many with intervals


class TableEntry(NamedTuple):
    words: str
    interval: str = ""


class ReportTable(NamedTuple):
    """Its first column names the rows."""

    headings: list[str]
    numeric: list[bool]
    rows: list[list[TableEntry]]
    caption: str = ""  # only a grid has one

    def as_html(self) -> str:
        return render(__package__, "table.html", table=self)

    def in_parts(self, most: int = 0) -> list["ReportTable"]:
        """Splits a grid into several of at most so many columns: by default, as many as fit on paper."""
        if not self.caption:
            return [self]
        across = len(self.headings) - 1
        most = most or _MAX_ACROSS // (1 + any(each.interval for row in self.rows for each in row))
        width = ceil(across / ceil(across / most))
        spans = [slice(at, at + width) for at in range(1, len(self.headings), width)]
        return [
            self._replace(
                headings=self.headings[:1] + self.headings[span],
                rows=[row[:1] + row[span] for row in self.rows],
            )
            for span in spans
        ]


def table_of(result: ResultData, estimated: str = ESTIMATED) -> ReportTable:
    """A sweep of two numbers becomes a grid of its measure. `estimated` marks each estimate."""

    def shown(column: Column, entry: RowValue) -> TableEntry:
        words = column.shown(entry, interval=False)
        interval = column.shown(entry).removeprefix(words).strip(" ()")
        return TableEntry(
            words.replace(ESTIMATED, estimated) if isinstance(entry, Figure) else words, interval
        )

    if result.study != "sweep" or len(result.axes) == 1:
        rows = [[shown(column, row[column.key]) for column in result.columns] for row in result.rows]
        return ReportTable(
            [each.heading for each in result.columns], [each.has_figures for each in result.columns], rows
        )
    down, across = result.axes
    measure, width = result.column(result.measure), len(across.values)
    entries = [shown(measure, row[measure.key]) for row in result.rows]
    left, top = (result.column(axis.key).heading for axis in result.axes)
    return ReportTable(
        [left, *map(str, across.values)],
        [False, *[True] * width],
        [[TableEntry(str(value)), *entries[at * width :][:width]] for at, value in enumerate(down.values)],
        f"{measure.heading}, with {left} down the side and {top} across the top.",
    )


def as_section(result: ResultData, table: ReportTable, *, stacked: bool = False) -> Section:
    """A `stacked` table has each interval under its estimate, to fit a window. A grid shows none."""
    rows: list[tuple[str, ...]] = []
    for row in table.rows:
        words = [each.words for each in row]
        intervals = [f"({each.interval})" * bool(each.interval and not table.caption) for each in row]
        if stacked:
            rows += [tuple(line) for line in (words, intervals) if any(line)]
        else:
            rows.append(tuple(f"{a} {b}" if b else a for a, b in zip(words, intervals, strict=True)))
    settings = " ".join(f"{name}: {value}." for name, value in result.settings.items())
    texts = len([*takewhile(lambda column: column.kind == "text", result.columns)]) * (not table.caption)
    title = "\n".join([result.title, *result.changes, table.caption]).strip()
    return Section(title, tuple(table.headings), rows, texts, "\n".join([settings, *result.notes]))
