"""This module picks a study's charts, and says what each shows. `plots` draws them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from hiptoss.lab.report.findings import Row, figure, finding, said
from hiptoss.lab.results import Axis, ResultData


class DataPoint(NamedTuple):
    """The value is in percent or in points. An estimate has an interval."""

    value: float
    words: str
    interval: tuple[float, float] | None = None


class Bars(NamedTuple):
    title: str
    description: str  # for someone who cannot see it
    axis: str
    bars: list[tuple[str, DataPoint]]
    of_a_hundred: bool = False


class Lines(NamedTuple):
    """Each line holds a chance to win for each step across."""

    title: str
    description: str
    across: str
    up: str
    steps: Sequence[Any]
    lines: dict[str, list[DataPoint]]


class HeatMap(Lines):
    """Each line is drawn as a row of shades."""


Chart = Bars | Lines
_MAX_LINES = 4  # each has dashes of its own
_MAX_BARS = 40  # fit on a printed page
_POINTS = "Points of the chance to win (50% to 53% is 3 points)"
_IN_FULL = "The table below has every number."


def charts_of(result: ResultData) -> list[Chart]:
    charts = {
        "compare": _compare,
        "sweep": _sweep,
        "feats": _feats,
        "build": _build,
        "balance": _balance,
        "tune": _tune,
    }
    return [chart for chart in charts[result.study](result) if not isinstance(chart, Bars) or chart.bars]


def _point(result: ResultData, row: Row, key: str) -> DataPoint:
    found = figure(row, key)
    interval = found.interval and (100 * found.interval[0], 100 * found.interval[1])
    return DataPoint(100 * found.value, said(result, row, key), interval)


def _bars(
    result: ResultData,
    title: str,
    axis: str,
    key: str,
    rows: Iterable[tuple[object, Row]],
    *,
    ranked: bool = True,
) -> Bars:
    bars = [(str(label), _point(result, row, key)) for label, row in rows if row[key] is not None]
    if len(bars) > _MAX_BARS:
        title += f" (the largest {_MAX_BARS} of {len(bars)})"
        kept = sorted(range(len(bars)), key=lambda at: -abs(bars[at][1].value))[:_MAX_BARS]
        bars = [bars[at] for at in sorted(kept)]
    if ranked:
        bars.sort(key=lambda bar: -round(bar[1].value, 7))
    first = "; ".join(f"{label}, {point.words}" for label, point in bars[:5])
    description = f"Bar chart. {title}. From the top: {first}. {_IN_FULL}"
    return Bars(title, description, axis, bars, result.column(key).kind == "chance")


def _compare(result: ResultData) -> list[Chart]:
    fights, rules = result.axes
    several = len(fights.values) > 1
    rows = [(f"{row['fight']}: {row['rules']}" if several else row["rules"], row) for row in result.rows]
    chance = result.column(result.measure).heading
    if result.measure == "win":
        chance = "The first side wins" if several else f"Victory for {result.rows[0]['side']}"
    axis = f"{chance}, in points (50% to 53% is 3 points)"
    changes = _bars(result, f"The change from “{rules.values[0]}”", axis, "change", rows)
    chances = _bars(result, "The chance under each", chance, result.measure, rows, ranked=False)
    return [changes, chances] if any(point.value for _, point in changes.bars) else [chances]


def _feats(result: ResultData) -> list[Chart]:
    untaken = [
        (row["feat"] if row["status"] == "open" else f"{row['feat']} ({row['status']})", row)
        for row in result.rows
        if row["status"] != "taken"
    ]
    taken = [(row["feat"], row) for row in result.rows if row["status"] == "taken"]
    return [
        _bars(result, "What each new feat would add", _POINTS, "worth", untaken),
        _bars(result, "What the feats on the sheet are worth", _POINTS, "worth", taken),
    ]


def _build(result: ResultData) -> list[Chart]:
    rows = [(row["build"], row) for row in result.rows]
    return [_bars(result, "What the best builds would add", _POINTS, "gain", rows)]


def _balance(result: ResultData) -> list[Chart]:
    """A long tail of empty bars would say less than the sentence and the table do."""
    used = [(row["name"], row) for row in result.rows if row["share"] and figure(row, "share").value > 1e-12]
    missed = [(row["name"], row) for row in result.rows if figure(row, "cost").value]
    rest = " (the rest: never)" * any(str(row["use"]).startswith("never") for row in result.rows)
    free = " (the rest: nothing)" * (len(missed) < len(result.rows))
    return [
        _bars(result, f"How often best play uses each{rest}", "Of the times that it could", "share", used),
        _bars(result, f"What it costs to go without{free}", _POINTS, "cost", missed),
    ]


def _tune(result: ResultData) -> list[Chart]:
    several = len(result.axes[0].values) > 1
    rows = [(f"{row['fighter']}: {row['family']}" if several else row["family"], row) for row in result.rows]
    titles = {"after": "Under the tuned rules", "before": "Before"}
    return [
        _bars(result, title, "Share of the moves", key, rows, ranked=False) for key, title in titles.items()
    ]


def _sweep(result: ResultData) -> list[Chart]:
    key, chance = result.measure, result.column(result.measure).heading
    cells = {tuple(row[axis.key] for axis in result.axes): row for row in result.rows}
    description = f"{finding(result)} {_IN_FULL}"

    def heading(axis: Axis) -> str:
        return result.column(axis.key).heading

    def points(across: Axis, steps: Sequence[str | int], other: str | int = "") -> list[DataPoint]:
        places = (tuple(step if axis is across else other for axis in result.axes) for step in steps)
        return [_point(result, cells[each], key) for each in places]

    *others, across = sorted(result.axes, key=lambda axis: (bool(_numbers(axis)), len(axis.values)))
    steps = _numbers(across)
    if not others and not steps:
        rows = [(row[across.key], row) for row in result.rows]
        return [_bars(result, f"{chance}, by {heading(across)}", chance, key, rows, ranked=False)]
    if steps and all(len(axis.values) <= _MAX_LINES for axis in others):
        lines = {
            f"{heading(axis)}: {value}": points(across, steps, value)
            for axis in others
            for value in axis.values
        } or {chance: points(across, steps)}
        return [Lines(chance, f"Line chart. {description}", heading(across), "Chance", steps, lines)]
    up, across = result.axes
    columns, levels = _numbers(across) or across.values, _numbers(up) or up.values
    grid = {str(level): points(across, columns, level) for level in levels}
    return [HeatMap(chance, f"Heat map. {description}", heading(across), heading(up), columns, grid)]


def _numbers(axis: Axis) -> list[int]:
    """Returns the axis's values in order, or none if any is a word."""
    numbers = sorted(value for value in axis.values if isinstance(value, int))
    return numbers if len(numbers) == len(axis.values) else []
