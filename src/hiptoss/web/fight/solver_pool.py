"""All fights share a few solver processes, as each can take hundreds of megabytes."""

from enum import IntEnum
from typing import Protocol

MAX_SOLVERS = 3


class SolverNeed(IntEnum):
    NONE = 0
    CHANCES = 1  # a screen shows them
    ANSWER = 2  # somebody is waiting for a hint or for the program's move


class SolverClient(Protocol):
    def wake(self) -> None: ...

    def dismiss(self) -> None:
        """Tells the client that its solver has gone to another fight."""


class SolverPool:
    """A fight keeps its solver, and so its solved table, until one with a greater need comes."""

    def __init__(self) -> None:
        self._holders: dict[SolverClient, SolverNeed] = {}
        self._waiting: set[SolverClient] = set()

    def claim(self, client: SolverClient, need: SolverNeed) -> bool:
        """Returns whether the client has a solver. If not, it is woken when it may try again."""
        if client in self._holders:
            if need < self._holders.pop(client):
                self._wake_waiting()
        elif not need:
            return False
        elif len(self._holders) >= MAX_SOLVERS:
            least = min(self._holders, key=self._holders.__getitem__)
            if self._holders[least] >= need:
                self._waiting.add(client)
                return False
            del self._holders[least]
            least.dismiss()
        self._holders[client] = need
        return True

    def release(self, client: SolverClient) -> None:
        self._waiting.discard(client)
        if self._holders.pop(client, None) is not None:
            self._wake_waiting()

    def _wake_waiting(self) -> None:
        while self._waiting:
            self._waiting.pop().wake()
