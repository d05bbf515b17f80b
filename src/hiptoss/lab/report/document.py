"""A report holds a sentence, charts and a table, whether it becomes a file or a page of the web table."""

from collections.abc import Mapping
from importlib.resources import files
from math import ceil
from typing import NamedTuple

from hiptoss.analysis.tactics import BEST
from hiptoss.lab.report.charts import Chart, charts_of
from hiptoss.lab.report.findings import ABOUT, brief, finding, in_plain_words
from hiptoss.lab.results import Column, Figure, ResultData, RowValue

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

    def in_parts(self) -> list["ReportTable"]:
        """Split a grid that is too wide for paper into several."""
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


def table_of(result: ResultData) -> ReportTable:
    if result.study == "sweep" and len(result.axes) == 2:
        return _grid(result)
    one_fight = result.study == "compare" and len(result.axes[0].values) == 1
    columns = [column for column in result.columns if not (one_fight and column.key == "fight")]
    return ReportTable(
        [column.heading + " (points)" * (column.kind == "points") for column in columns],
        [column.has_figures for column in columns],
        [[_shown(column, row[column.key]) for column in columns] for row in result.rows],
    )


def _grid(result: ResultData) -> ReportTable:
    down, across = result.axes
    measure, width = result.column(result.measure), len(across.values)
    entries = [_shown(measure, row[measure.key]) for row in result.rows]
    left, top = (result.column(axis.key).heading for axis in result.axes)
    return ReportTable(
        [left, *map(str, across.values)],
        [False, *[True] * width],
        [[TableEntry(str(value)), *entries[at * width :][:width]] for at, value in enumerate(down.values)],
        f"{measure.heading}, with {left} down the side and {top} across the top.",
    )


def _shown(column: Column, entry: RowValue) -> TableEntry:
    words = column.shown(entry, interval=False)
    return TableEntry(brief(column, entry), column.shown(entry).removeprefix(words).strip(" ()"))


_INTERVALS = (
    "The range beside each, drawn as a whisker or a band, holds the true number 19 times in 20. "
    "More fights make it narrower."
)


class ReportMethod(NamedTuple):
    name: str
    words: str


class StudyReport(NamedTuple):
    title: str
    finding: str
    method: ReportMethod
    charts: list[Chart]
    table: ReportTable
    settings: Mapping[str, str]
    notes: tuple[str, ...]


def outline(result: ResultData) -> StudyReport:
    result = in_plain_words(result)
    method, tactics = _method(result), result.settings.get("Tactics")
    played = " Both play their best." if tactics == BEST else f" Tactics: {tactics}." * bool(tactics)
    return StudyReport(
        result.title,
        finding(result),
        method._replace(words=method.words + played),
        charts_of(result),
        table_of(result),
        dict(result.settings),
        result.notes,
    )


def _method(result: ResultData) -> ReportMethod:
    if result.exact:
        return ReportMethod(
            "Exact", "Every roll of the dice is accounted for, so there is no margin of error."
        )
    if any(isinstance(entry := row[result.measure], Figure) and entry.exact for row in result.rows):
        return ReportMethod(
            "Partly estimated", f"Numbers marked {ABOUT.strip()} come from simulated fights. {_INTERVALS}"
        )
    return ReportMethod(
        "Estimated", f"The numbers come from simulated fights, and are marked {ABOUT.strip()}. {_INTERVALS}"
    )


def html(result: ResultData) -> str:
    """Return the report as one HTML file, which loads nothing."""
    from jinja2 import Environment, StrictUndefined

    from hiptoss.lab.report.plots import plot

    report = outline(result)
    plots = [
        (chart, plot(chart, prefix=f"w{at}-"), plot(chart, narrow=True, prefix=f"n{at}-"))
        for at, chart in enumerate(report.charts)
    ]
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return templates.from_string(source).render(report=report, plots=plots)
