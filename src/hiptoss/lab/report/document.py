"""The report as one HTML file, which loads nothing."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from hiptoss.lab.report import svg
from hiptoss.lab.report.charts import Chart
from hiptoss.lab.report.outline import outline
from hiptoss.lab.results import Result


def html(result: Result) -> str:
    report = outline(result)
    plots = [
        (chart, plot(chart, prefix=f"w{at}-"), plot(chart, narrow=True, prefix=f"n{at}-"))
        for at, chart in enumerate(report.charts)
    ]
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return templates.from_string(source).render(report=report, plots=plots)


def plot(chart: Chart, *, narrow: bool = False, dark: bool = False, prefix: str = "") -> str:
    """As SVG. A `narrow` one is legible on a phone."""
    from hiptoss.lab.report.drawing import drawn

    return svg.plain(drawn(chart, narrow), chart.description, prefix, dark=dark)
