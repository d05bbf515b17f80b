"""Charts are drawn as SVG with matplotlib, which is slow to load: import this only to draw."""

import io
import textwrap
import warnings
from itertools import cycle
from threading import Lock
from xml.etree import ElementTree

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from hiptoss.lab.report.charts import Bars, Chart, HeatMap, Lines

INK, MUTED, GRID, PAPER = "#17202e", "#545b68", "#e0d8c6", "#fffcf5"
SERIES = ("#1c54a8", "#b82d1e", "#1d6a43", "#7a3b9c", "#805200", "#0d6672")

_IN_THE_DARK = {INK: "#f1ece1", MUTED: "#a7b0c0", GRID: "#2d384b", PAPER: "#19212f"} | dict(
    zip(SERIES, ("#7fb1ff", "#ff8573", "#76d3a0", "#d0a2f2", "#e9bd63", "#68cfdb"), strict=True)
)
_FONTS = "-apple-system, 'Segoe UI', Roboto, 'Noto Sans', 'Liberation Sans', sans-serif"
_WIDE, _NARROW = 7.6, 3.3  # inches
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "os^Dv"
# From light to dark, so that the order survives gray print and color blindness.
_SHADES = "#fdf6dd #fae9b0 #ecdc96 #c5d29b #96c2a5 #62a8ad #3f86ab #2a6399 #1d4376 #142848".split()  # noqa: SIM905
_DARK_FROM = 60  # percent, where black lettering stops being legible
_SETTINGS = {
    "svg.fonttype": "none",  # names stay text, in any script that the browser has
    "svg.hashsalt": "hiptoss",
    "text.parse_math": False,
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.facecolor": "none",
    "figure.facecolor": "none",
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}
_DRAWING = Lock()  # matplotlib's settings are the whole process's


def plot(chart: Chart, *, narrow: bool = False, dark: bool = False, prefix: str = "") -> str:
    """Draws a chart. A `narrow` one is legible on a phone, and `prefix` keeps its ids apart from others'."""
    with _DRAWING, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # a user's own style might ask for LaTeX
        matplotlib.rcParams.update(_SETTINGS)  # type: ignore[arg-type,unused-ignore]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure = Figure((_NARROW if narrow else _WIDE, 3.4 if narrow else 4), layout="constrained")
        axes = figure.add_subplot()
        match chart:
            case Bars():
                _bars(figure, axes, chart, narrow)
            case _:
                (_heat_map if isinstance(chart, HeatMap) else _lines)(figure, axes, chart, narrow)
                axes.set(xlabel=_wrapped(chart.across, narrow), ylabel=textwrap.fill(chart.up, 36))
        out = io.StringIO()
        figure.savefig(out, format="svg")
    return _without_styles(out.getvalue(), chart.description, prefix, dark)


def _wrapped(words: str, narrow: bool) -> str:
    return textwrap.fill(words, 36 if narrow else 90)


def _folded(label: str, width: int) -> str:
    """A list that is too long for a line breaks between its items."""
    items = [label] if len(label) <= width else label.replace(", ", ",\n").splitlines()
    return "\n".join(textwrap.fill(item, width) for item in items)


def _bars(figure: Figure, axes: Axes, chart: Bars, narrow: bool) -> None:
    labels = [_folded(label, 21 if narrow else 44) for label, _ in chart.bars]
    heights = np.array([label.count("\n") * 0.6 + 1 for label in labels])
    places = np.cumsum(heights) - heights / 2
    points = [point for _, point in chart.bars]
    figure.set_figheight(0.8 + 0.27 * heights.sum())
    colors = [SERIES[point.value < 0] for point in points]
    axes.barh(places, [point.value for point in points], 0.66, color=colors)
    for place, point in zip(places, points, strict=True):
        if point.interval:
            axes.plot(point.interval, [place] * 2, color=PAPER, linewidth=3)
            axes.plot(point.interval, [place] * 2, color=INK, linewidth=1.2, marker="|")
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.set_ylim(heights.sum(), 0)
    axes.set_yticks(places, labels, color=INK)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    axes.xaxis.set_major_locator(MaxNLocator(2 if narrow else 7, steps=[1, 2, 5, 10]))
    if chart.of_a_hundred:
        axes.set_xlim(0, 100)
        axes.xaxis.set_major_formatter(PercentFormatter(decimals=0))
    else:
        least, most = axes.get_xlim()
        if most - least < 1:  # or rounding noise would look like a finding
            axes.set_xlim(-1 if any(point.value < 0 for point in points) else 0, 1)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    numbers = axes.secondary_yaxis("right")
    numbers.set_yticks(places, [point.words for point in points], color=INK, weight="bold")
    numbers.tick_params(length=0, pad=6)
    numbers.spines["right"].set_visible(False)
    figure.supxlabel(_wrapped(chart.axis, narrow), color=MUTED, fontsize=9)


def _lines(figure: Figure, axes: Axes, chart: Lines, narrow: bool) -> None:
    handles = []
    for points, color, dashes, marker in zip(
        chart.lines.values(), cycle(SERIES), cycle(_DASHES), cycle(_MARKERS)
    ):
        values = [point.value for point in points]
        every = 1 + len(points) // (14 if narrow else 30)
        handles += axes.plot(
            chart.steps, values, color=color, linestyle=dashes, marker=marker, markevery=every, clip_on=False
        )
        if any(point.interval for point in points):
            low, high = zip(*(point.interval or (point.value,) * 2 for point in points), strict=True)
            axes.fill_between(chart.steps, low, high, color=color, alpha=0.2, linewidth=0)
    axes.axhline(50, color=MUTED, linewidth=0.8, linestyle=(0, (4, 4)), zorder=1)
    axes.set(ylim=(0, 100), yticks=range(0, 101, 25))
    axes.yaxis.set_major_formatter(PercentFormatter(decimals=0))
    axes.xaxis.set_major_locator(MaxNLocator(6 if narrow else 14, integer=True, min_n_ticks=1))
    axes.grid(axis="y")
    if len(handles) > 1:
        columns = 1 if narrow else 3
        figure.set_figheight(figure.get_figheight() + 0.2 * len(handles) / columns)
        legend = figure.legend(
            handles,
            ["."] * len(handles),
            loc="outside upper center",
            ncols=columns,
            frameon=False,
            handlelength=3.5,
        )
        for text, name in zip(legend.get_texts(), chart.lines, strict=True):
            text.set_text(textwrap.fill(name, 28))  # a legend would drop a name that starts with _


def _heat_map(figure: Figure, axes: Axes, chart: Lines, narrow: bool) -> None:
    figure.set_figheight(4 if narrow else 5.2)
    values = np.array([[point.value for point in row] for row in chart.lines.values()])
    columns, rows = range(len(chart.steps)), range(len(chart.lines))
    bands = BoundaryNorm(range(0, 101, 10), len(_SHADES), clip=True)
    mesh = axes.pcolormesh(columns, rows, values, cmap=ListedColormap(_SHADES), norm=bands, edgecolors="face")
    if len(columns) <= (10 if narrow else 22) and len(rows) <= (14 if narrow else 22):
        for (row, column), value in np.ndenumerate(values):
            color = "#ffffff" if value >= _DARK_FROM else "#000000"
            axes.text(column, row, f"{value:.0f}", ha="center", va="center", color=color, fontsize=8)
    elif min(values.shape) > 1 and values.min() < 50 < values.max():
        even = axes.contour(columns, rows, values, [50], colors="#000000", linewidths=1.2)
        axes.clabel(even, fmt="even")
    for axis, steps, most in (
        (axes.xaxis, chart.steps, 7 if narrow else 20),
        (axes.yaxis, [*chart.lines], 14),
    ):
        every = 1 + (len(steps) - 1) // most
        axis.set_ticks(range(0, len(steps), every), map(str, steps[::every]))
    scale = figure.colorbar(
        mesh, location="top" if narrow else "right", format=PercentFormatter(decimals=0), ticks=[0, 50, 100]
    )
    scale.set_label("Chance")


def _without_styles(drawing: str, description: str, prefix: str, dark: bool) -> str:
    """Turns styles into attributes, since a page with a strict content security policy refuses them."""
    root = ElementTree.fromstring(drawing)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    for element in list(root.iter()):
        element[:] = [child for child in element if child.tag not in ("metadata", "style")]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        element.attrib |= _attributes(element.attrib.pop("style", ""))
        for key, value in element.items():
            if key in ("id", "href", "clip-path"):
                element.set(key, prefix + value if key == "id" else value.replace("#", f"#{prefix}"))
            elif dark and key in ("fill", "stroke"):
                element.set(key, _IN_THE_DARK.get(value, value))
    root.attrib |= {
        "xmlns": "http://www.w3.org/2000/svg",
        "role": "img",
        "aria-label": description,
        "font-family": _FONTS,
        "stroke-linejoin": "round",
    }
    return ElementTree.tostring(root, encoding="unicode")


def _attributes(style: str) -> dict[str, str]:
    pairs = (rule.partition(":") for rule in style.split(";") if rule.strip())
    return {key.strip(): value.strip() for key, _, value in pairs if key.strip() != "font-family"}
