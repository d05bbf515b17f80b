"""The chance to win a duel is recorded move by move, for the bar and the graph."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hiptoss.core.machine import FightOver
from hiptoss.table.advice.jobs import is_duel, job_of
from hiptoss.table.display import menu
from hiptoss.table.history import History, HistoryEntry
from hiptoss.table.state import State
from hiptoss.web.fight import model

MAX_ENTRIES = 600  # the graph goes back no further


class HistoryPoint(NamedTuple):
    at: int  # in the history
    entry: HistoryEntry
    state: State


class _Solved(NamedTuple):
    entry: HistoryEntry  # after an undo, another takes its place in the history
    round: int
    chances: Mapping[str, float]  # the two sides', in listed order


class WinChanceHistory:
    def __init__(self, history: History) -> None:
        self._history = history
        self._solved: dict[int, _Solved] = {}

    def missing(self, state: State) -> list[HistoryPoint]:
        """Lists what is still to be solved: the present, and each earlier move of this same duel."""
        *earlier, (now, last) = self._recent()
        moments = [] if self._solved_at(now) else [HistoryPoint(now, last, state)]
        for at, entry in reversed(earlier):
            if entry.checkpoint and not self._solved_at(at):
                then = entry.checkpoint.resume()
                if _duel_of(then) != _duel_of(state):
                    break
                moments.append(HistoryPoint(at, entry, then))
        return [moment for moment in reversed(moments) if not isinstance(moment.state.question, FightOver)]

    def record(self, moment: HistoryPoint, chances: Mapping[str, float]) -> None:
        sides = [moment.state.rules.sides[fighter] for fighter in job_of(moment.state).standing]
        both = {side: chances[side] for side in sides}
        self._solved[moment.at] = _Solved(moment.entry, moment.state.round, both)

    def duel(self, state: State, note: str) -> model.WinChances | None:
        over, last = state.question, self._history.entries[-1]
        points = [point for at, _ in self._recent() if (point := self._solved_at(at))]
        if isinstance(over, FightOver):
            if not points:
                return None
            result = {side: float(side == over.winner) if over.winner else 0.5 for side in points[-1].chances}
            points.append(_Solved(last, state.round, result))
        elif not is_duel(state):
            return None
        if note or not points:
            return model.WinChances((), (), not note, note)
        latest, sides = points[-1], list(dict.fromkeys(state.rules.sides))
        chances = tuple(
            model.SideChance(side, sides.index(side), share, menu.percent(share))
            for side, share in latest.chances.items()
            if side in sides
        )
        history = tuple(
            (each.round, next(iter(each.chances.values())))
            for each in points
            if each.chances.keys() == latest.chances.keys() and (each.entry.checkpoint or each is latest)
        )
        return model.WinChances(chances, history, latest.entry is not last, "")

    def _recent(self) -> Iterator[tuple[int, HistoryEntry]]:
        start = max(0, len(self._history.entries) - MAX_ENTRIES)
        return enumerate(self._history.entries[start:], start)

    def _solved_at(self, at: int) -> _Solved | None:
        point = self._solved.get(at)
        return point if point and point.entry is self._history.entries[at] else None


def _duel_of(state: State) -> object:
    return [stats.sheet for stats in state.rules.all_stats], job_of(state).standing
