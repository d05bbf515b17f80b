"""A report holds a sentence, charts and a table, whether it becomes a file or a page of the web table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from hiptoss.analysis.tactics import BEST
from hiptoss.core.templates import render
from hiptoss.lab.report.charts import Chart, charts_of
from hiptoss.lab.report.findings import ABOUT, finding, in_plain_words
from hiptoss.lab.report.tables import ReportTable, table_of
from hiptoss.lab.results import Figure, ResultData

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
    changes: tuple[str, ...]
    method: ReportMethod
    charts: list[Chart]
    table: ReportTable
    settings: Mapping[str, str]
    notes: tuple[str, ...]


def outline(result: ResultData) -> StudyReport:
    result = in_plain_words(result)
    # Where there is one fight or one fighter, the title names it, and a column would only repeat that.
    is_single = result.study in ("compare", "tune") and len(result.axes[0].values) == 1
    columns = tuple(
        column._replace(heading=column.heading + " (points)" * (column.kind == "points"))
        for column in result.columns[is_single:]
    )
    table, charts = table_of(replace(result, columns=columns), ABOUT), charts_of(result)
    return StudyReport(
        result.title,
        finding(result),
        result.changes,
        _method(result),
        charts,
        table,
        result.settings,
        result.notes,
    )


def _method(result: ResultData) -> ReportMethod:
    tactics, sign = result.settings.get("Tactics"), ABOUT.strip()
    played = " Both play their best." if tactics == BEST else f" Tactics: {tactics}." * bool(tactics)
    if result.exact:
        words = "Every roll of the dice is accounted for, so there is no margin of error."
        return ReportMethod("Exact", words + played)
    is_mixed = any(isinstance(entry := row[result.measure], Figure) and entry.exact for row in result.rows)
    words = f"Numbers marked {sign} come from simulated fights. {_INTERVALS}"
    return ReportMethod("Partly estimated" if is_mixed else "Estimated", words + played)


def html(result: ResultData) -> str:
    """Returns the report as one HTML file, which loads nothing."""
    from hiptoss.lab.report.plots import plot

    report = outline(result)
    plots = [
        (chart, plot(chart, prefix=f"w{at}-"), plot(chart, narrow=True, prefix=f"n{at}-"))
        for at, chart in enumerate(report.charts)
    ]
    return render(__package__, "report.html", report=report, plots=plots)
