"""How the chance to win a duel has gone, move by move."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hiptoss.core.machine import FightOver
from hiptoss.table.advice.jobs import is_duel, job_of
from hiptoss.table.display import menu
from hiptoss.table.history import History, HistoryEntry
from hiptoss.table.state import State
from hiptoss.web.fight import model

MAX_ENTRIES = 600  # the graph goes back no further


class Moment(NamedTuple):
    at: int  # in the history
    entry: HistoryEntry
    state: State


class _Reading(NamedTuple):
    entry: HistoryEntry  # after an undo, another takes its place in the history
    round: int
    chances: Mapping[str, float]  # the two sides', in listed order


class WinChanceHistory:
    def __init__(self, history: History) -> None:
        self._history = history
        self._readings: dict[int, _Reading] = {}

    def missing(self, state: State) -> list[Moment]:
        """The present, and the end of each move since these two began their duel with these sheets."""
        *earlier, (now, last) = self._recent()
        moments = [] if self._reading(now) else [Moment(now, last, state)]
        for at, entry in reversed(earlier):
            if entry.checkpoint and not self._reading(at):
                then = entry.checkpoint.resume()
                if _duel_of(then) != _duel_of(state):
                    break
                moments.append(Moment(at, entry, then))
        return [moment for moment in reversed(moments) if not isinstance(moment.state.question, FightOver)]

    def record(self, moment: Moment, chances: Mapping[str, float]) -> None:
        sides = [moment.state.rules.sides[fighter] for fighter in job_of(moment.state).standing]
        both = {side: chances[side] for side in sides}
        self._readings[moment.at] = _Reading(moment.entry, moment.state.round, both)

    def duel(self, state: State, note: str) -> model.Duel | None:
        over, last = state.question, self._history.entries[-1]
        readings = [reading for at, _ in self._recent() if (reading := self._reading(at))]
        if isinstance(over, FightOver):
            if not readings:
                return None
            result = {
                side: float(side == over.winner) if over.winner else 0.5 for side in readings[-1].chances
            }
            readings.append(_Reading(last, state.round, result))
        elif not is_duel(state):
            return None
        if note or not readings:
            return model.Duel((), (), not note, note)
        latest, sides = readings[-1], list(dict.fromkeys(state.rules.sides))
        chances = tuple(
            model.Chance(side, sides.index(side), share, menu.percent(share))
            for side, share in latest.chances.items()
            if side in sides
        )
        history = tuple(
            model.Moment(each.round, next(iter(each.chances.values())))
            for each in readings
            if each.chances.keys() == latest.chances.keys() and (each.entry.checkpoint or each is latest)
        )
        return model.Duel(chances, history, latest.entry is not last, "")

    def _recent(self) -> Iterator[tuple[int, HistoryEntry]]:
        start = max(0, len(self._history.entries) - MAX_ENTRIES)
        return enumerate(self._history.entries[start:], start)

    def _reading(self, at: int) -> _Reading | None:
        reading = self._readings.get(at)
        return reading if reading and reading.entry is self._history.entries[at] else None


def _duel_of(state: State) -> object:
    return [stats.sheet for stats in state.rules.all_stats], job_of(state).standing
