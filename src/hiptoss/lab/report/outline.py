"""What a report holds, whether it becomes a file or a page of the web table."""

from collections.abc import Mapping
from typing import NamedTuple

from hiptoss.analysis.tactics import BEST
from hiptoss.lab.report.charts import Chart
from hiptoss.lab.report.findings import finding
from hiptoss.lab.report.plotting import charts_of
from hiptoss.lab.report.tables import Table, table_of
from hiptoss.lab.report.wording import ABOUT, in_plain_words
from hiptoss.lab.results import Figure, Result

_INTERVALS = (
    "The range beside each, drawn as a whisker or a band, holds the true number 19 times in 20. "
    "More fights make it narrower."
)


class Method(NamedTuple):
    name: str
    words: str


class Report(NamedTuple):
    title: str
    finding: str
    method: Method
    charts: list[Chart]
    table: Table
    settings: Mapping[str, str]
    notes: tuple[str, ...]


def outline(result: Result) -> Report:
    result = in_plain_words(result)
    method, tactics = _method(result), result.settings.get("Tactics")
    played = " Both play their best." if tactics == BEST else f" Tactics: {tactics}." * bool(tactics)
    return Report(
        result.title,
        finding(result),
        method._replace(words=method.words + played),
        charts_of(result),
        table_of(result),
        dict(result.settings),
        result.notes,
    )


def _method(result: Result) -> Method:
    if result.exact:
        return Method("Exact", "Every roll of the dice is accounted for, so there is no margin of error.")
    if any(isinstance(entry := row[result.measure], Figure) and entry.exact for row in result.rows):
        return Method(
            "Partly estimated", f"Numbers marked {ABOUT.strip()} come from simulated fights. {_INTERVALS}"
        )
    return Method(
        "Estimated", f"The numbers come from simulated fights, and are marked {ABOUT.strip()}. {_INTERVALS}"
    )
