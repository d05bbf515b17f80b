"""The few solver processes that all fights share. Each can take hundreds of megabytes."""

from enum import IntEnum
from typing import Protocol

MAX_SOLVERS = 3


class Need(IntEnum):
    NONE = 0
    CHANCES = 1  # a screen shows them
    ANSWER = 2  # somebody is waiting for a hint or for the program's move


class Client(Protocol):
    def wake(self) -> None: ...

    def dismiss(self) -> None:
        """Its solver has gone to another fight."""


class SolverPool:
    """A fight keeps its solver, and so its solved table, until one with a greater need comes."""

    def __init__(self) -> None:
        self._holders: dict[Client, Need] = {}
        self._waiting: set[Client] = set()

    def claim(self, client: Client, need: Need) -> bool:
        """Whether it has a solver. If not, it is woken when it may try again."""
        if client in self._holders:
            if need < self._holders.pop(client):
                self._call_waiting()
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

    def release(self, client: Client) -> None:
        self._waiting.discard(client)
        if self._holders.pop(client, None) is not None:
            self._call_waiting()

    def _call_waiting(self) -> None:
        while self._waiting:
            self._waiting.pop().wake()
