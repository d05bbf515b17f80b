"""Whatever the study, its result is one table of typed entries."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import hypot
from typing import Any, Literal, NamedTuple

from hiptoss.core.formulas import escape_formula
from hiptoss.forecast.report import percent

ESTIMATED = "~"
_NOISE = 1e-9  # a difference of exact chances that is smaller than this is rounding


@dataclass(frozen=True)
class Figure:
    """A figure is a number that was worked out. An estimate has its 95% interval; an exact one has none."""

    value: float
    interval: tuple[float, float] | None = None

    @property
    def exact(self) -> bool:
        return self.interval is None

    def __sub__(self, other: "Figure") -> "Figure":
        """The interval of a difference of independent estimates follows Newcombe's method."""
        value = self.value - other.value
        if self.exact and other.exact:
            return Figure(value if abs(value) > _NOISE else 0.0)
        low, high = self.interval or (self.value, self.value)
        other_low, other_high = other.interval or (other.value, other.value)
        below = hypot(self.value - low, other_high - other.value)
        above = hypot(high - self.value, other.value - other_low)
        return Figure(value, (value - below, value + above))


RowValue = str | int | Figure | None  # None where the column does not apply


class Column(NamedTuple):
    key: str
    heading: str
    # The last three hold figures: a chance from 0 to 1, a difference of two chances, and a mean.
    kind: Literal["text", "number", "chance", "points", "mean"]

    @property
    def has_figures(self) -> bool:
        return self.kind not in ("text", "number")

    def shown(self, entry: RowValue, *, interval: bool = True) -> str:
        """Shows an entry as people read it: `54.2%`, `+1.3`, or for an estimate `~54.2% (53.2% to 55.2%)`."""
        if not isinstance(entry, Figure):
            return "" if entry is None else str(entry)
        if entry.interval is None:
            return self._number(entry.value)
        bounds = f" ({' to '.join(map(self._number, entry.interval))})" if interval else ""
        return f"{ESTIMATED}{self._number(entry.value)}{bounds}"

    def _number(self, value: float) -> str:
        if self.kind == "chance":
            return percent(value)
        if not value:
            return "0"
        if self.kind == "points":
            return f"{100 * value:+.2f}" if abs(100 * value) >= 0.005 else "<0.01"
        return f"{value:.2f}" if value >= 0.005 else "<0.01"


CHANCE = Column("win", "Wins", "chance")


class Axis(NamedTuple):
    key: str  # of its column
    values: tuple[str | int, ...]


@dataclass(frozen=True, repr=False)
class ResultData:
    """The table has a row for each combination of the axes, the last axis changing fastest."""

    study: Literal["compare", "sweep", "feats", "build", "balance", "tune"]
    title: str
    settings: Mapping[str, str]  # how the fights were played, in words
    axes: tuple[Axis, ...]
    columns: tuple[Column, ...]
    measure: str  # the key of the column that answers the question, and is plotted
    rows: tuple[Mapping[str, RowValue], ...]  # by column key
    notes: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()  # to the rules, in words
    house_rules: str | None = None  # the text of a file with the rules that were found or tried

    @property
    def exact(self) -> bool:
        """A result is exact if no figure in it is an estimate."""
        return all(entry.exact for row in self.rows for entry in row.values() if isinstance(entry, Figure))

    def column(self, key: str) -> Column:
        return {column.key: column for column in self.columns}[key]

    def to_dict(self) -> dict[str, Any]:
        """Returns what `--json` prints."""
        return {
            "study": self.study,
            "title": self.title,
            "exact": self.exact,
            "settings": dict(self.settings),
            "axes": [{"key": axis.key, "values": list(axis.values)} for axis in self.axes],
            "columns": [column._asdict() for column in self.columns],
            "measure": self.measure,
            "rows": [{key: _as_data(entry) for key, entry in row.items()} for row in self.rows],
            "notes": list(self.notes),
            "changes": list(self.changes),
            "house_rules": self.house_rules,
        }

    def to_csv(self) -> str:
        """It begins with a byte-order mark, without which Excel misreads accents."""
        text = io.StringIO()
        writer = csv.writer(text)
        ends = {column: ("", " low", " high") if column.has_figures else ("",) for column in self.columns}
        writer.writerow(
            [*(escape_formula(column.key + end) for column in self.columns for end in ends[column]), "method"]
        )
        for row in self.rows:
            estimated = any(isinstance(entry, Figure) and not entry.exact for entry in row.values())
            fields = (field for column in self.columns for field in _fields(column, row[column.key]))
            writer.writerow([*fields, "simulated" if estimated else "exact"])
        return f"\ufeff{text.getvalue()}"


def _as_data(entry: RowValue) -> object:
    if isinstance(entry, Figure):
        return {"value": entry.value, "interval": entry.interval and list(entry.interval)}
    return entry


def _fields(column: Column, entry: RowValue) -> Iterator[object]:
    if isinstance(entry, Figure):
        yield from (entry.value, *(entry.interval or (None, None)))
    elif column.has_figures:
        yield from (None, None, None)
    else:
        yield escape_formula(entry) if isinstance(entry, str) else entry
