"""The chance to win is recorded move by move, for the bar and the graph."""

from collections.abc import Iterator
from typing import NamedTuple

from hiptoss.analysis.ranking import Outlook
from hiptoss.table.advice.jobs import is_duel, job_of
from hiptoss.table.display import menu, views
from hiptoss.table.history import History, HistoryEntry
from hiptoss.table.state import State
from hiptoss.web.fight import model

MAX_ENTRIES = 600  # the graph goes back no further
MAX_FIGHTERS = 40  # with more in the fight, an estimate would come long after its move


class HistoryPoint(NamedTuple):
    at: int  # in the history
    entry: HistoryEntry
    state: State


class _Known(NamedTuple):
    entry: HistoryEntry  # after an undo, another takes its place in the history
    round: int
    outlook: Outlook


def is_charted(state: State) -> bool:
    """A duel has a chance at every question, and a group between moves."""
    if state.result:
        return False
    return is_duel(state) or (_is_small(state) and not state.board.turn.rolling and bool(state.checkpoint()))


class WinChanceHistory:
    def __init__(self, history: History) -> None:
        self._history = history
        self._known: dict[int, _Known] = {}

    def missing(self, state: State) -> list[HistoryPoint]:
        """Lists what is still to be worked out: the present and, where they are cheap, earlier moves."""
        *earlier, (now, last) = self._recent()
        moments = [] if self._known_at(now) else [HistoryPoint(now, last, state)]
        estimates = any(known.outlook.trials for known in list(self._known.values())[-1:])
        for at, entry in reversed(earlier) if is_duel(state) and not estimates else ():
            if entry.checkpoint and not self._known_at(at):
                then = entry.checkpoint.resume()
                if _duel_of(then) != _duel_of(state):
                    break
                moments.append(HistoryPoint(at, entry, then))
        return [moment for moment in reversed(moments) if not moment.state.result]

    def record(self, moment: HistoryPoint, outlook: Outlook) -> None:
        sides = [moment.state.rules.sides[fighter] for fighter in job_of(moment.state).standing]
        in_order = outlook._replace(chances={side: outlook.chances[side] for side in sides})
        self._known.pop(moment.at, None)  # so that the latest comes last
        self._known[moment.at] = _Known(moment.entry, moment.state.round, in_order)

    def shown(self, state: State, note: str) -> model.WinChances | None:
        last, sides = self._history.entries[-1], views.sides(state)
        points = [point for at, _ in self._recent() if (point := self._known_at(at))]
        if over := state.result:
            if not points:
                return None
            left = points[-1].outlook.chances
            result = {side: float(side == over.winner) if over.winner else 1 / len(left) for side in left}
            points.append(_Known(last, state.round, Outlook(result)))
        elif not _is_small(state) or (state.board.turn.rolling and not (points or is_duel(state))):
            return None
        if note or not points or not (listed := [s for s in points[-1].outlook.chances if s in sides]):
            return model.WinChances((), (), "", not note, note)
        (shares, trials), chances, start = points[-1].outlook, [], 0.0
        for side in listed:
            percent = f"~{round(shares[side] * 20) * 5}%" if trials else menu.percent(shares[side])
            chances.append(model.SideChance(side, sides.index(side), start, shares[side], percent))
            start += shares[side]
        history = tuple(
            (each.round, each.outlook.chances[listed[0]])
            for each in points
            if listed[0] in each.outlook.chances and (each.entry.checkpoint or each is points[-1])
        )
        basis = "" if over else f"from {trials} simulated fights" if trials else "with best play"
        return model.WinChances(tuple(chances), history, basis, points[-1].entry is not last, "")

    def _recent(self) -> Iterator[tuple[int, HistoryEntry]]:
        start = max(0, len(self._history.entries) - MAX_ENTRIES)
        return enumerate(self._history.entries[start:], start)

    def _known_at(self, at: int) -> _Known | None:
        point = self._known.get(at)
        return point if point and point.entry is self._history.entries[at] else None


def _is_small(state: State) -> bool:
    return sum(not status.out for status in state.board.fighters) <= MAX_FIGHTERS


def _duel_of(state: State) -> object:
    return [stats.sheet for stats in state.rules.all_stats], job_of(state).standing
