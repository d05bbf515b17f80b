"""Variants of a fight that differ only in bonuses share what the machine does with each board.

Only their scenes differ, and each of those is planned once, however many boards it is met on.
"""

from collections.abc import Hashable
from typing import Any, cast

from hiptoss.core.machine import BetweenMoves, Log, Machine, Outcome, Position, Scene

MAX_RECORDED = 50_000  # outcomes

Call = tuple[Hashable, Outcome]


class Recording:
    """This holds the machine's answers, with a scene given as the first call that led to it."""

    def __init__(self) -> None:
        self.applied: dict[Call, tuple[Hashable, Call | None, Log]] = {}
        self.resumed: dict[Hashable, tuple[Position, Log]] = {}
        self.representatives: dict[tuple[Hashable, str | None], Hashable] = {}


class MemoizedMachine:
    """This answers as its machine would. All who share a recording must agree on `without_bonuses`."""

    def __init__(self, machine: Machine, recording: Recording) -> None:
        self._machine = machine
        self._recording = recording
        self._scenes: dict[Call, Scene] = {}
        self._first_calls: dict[Scene, Call] = {}

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = getattr(self._machine, name)
        return value

    def apply(self, board: Hashable, outcome: Outcome, log: Log) -> Position | BetweenMoves:
        if (known := self._recording.applied.get((board, outcome))) is None:
            if len(self._recording.applied) >= MAX_RECORDED:
                return self._machine.apply(board, outcome, log)
            events, first = Log(), None
            applied = self._machine.apply(board, outcome, events)
            if isinstance(applied, Position):
                first = self._first_calls.setdefault(applied.scene, (board, outcome))
            known = self._recording.applied[board, outcome] = applied.board, first, events
        after, first, events = known
        log += events
        if first is None:
            return BetweenMoves(after)
        if (scene := self._scenes.get(first)) is None:
            scene = self._scenes[first] = cast(Position, self._machine.apply(*first, [])).scene
        return Position(after, scene)

    def resume(self, board: Hashable, log: Log) -> Position:
        if (known := self._recording.resumed.get(board)) is None:
            events = Log()
            known = self._recording.resumed[board] = self._machine.resume(board, events), events
        log += known[1]
        return known[0]

    def representative(self, board: Hashable, watched: str | None) -> Hashable:
        known = self._recording.representatives
        if (found := known.get((board, watched))) is None:
            found = known[board, watched] = self._machine.representative(board, watched)
        return found
