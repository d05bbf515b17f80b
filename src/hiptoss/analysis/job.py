"""A question about a whole fight: from where, played how, and until when."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

from hiptoss.analysis.tactics import BEST, Pick
from hiptoss.core.events import MoraleChecked, Settled
from hiptoss.core.machine import Health, Log, Machine, Position

# A tactic of the user's own: it sees the position, everyone's health and the round, and has the fight's dice.
OwnTactic = Callable[[Position, Sequence[Health], int, Random], Pick]
Progress = Callable[[float], None]  # told the share that is done

_ABSENT = frozenset(("out", "bound", "fled", "surrendered"))


class Until(NamedTuple):
    condition: str
    fighter: int

    def met(self, machine: Machine, board: object, log: Log) -> bool:
        """Whether a move has just left him so."""
        moved = any(isinstance(event, Settled | MoraleChecked) for event in log)
        return moved and self.condition in machine.conditions(board, self.fighter)


class Job(NamedTuple):
    machine: Machine
    position: Position
    healths: tuple[Health, ...]
    tactics: tuple[str | OwnTactic, ...]  # each fighter's
    round: int = 1
    until: Until | None = None
    last_round: int | None = None

    @property
    def endurances(self) -> tuple[int, ...]:
        """The damage that each can still take; 0 for whoever is not in the fight."""
        machine, board = self.machine, self.position.board
        return tuple(
            0
            if _ABSENT.intersection(machine.conditions(board, fighter))
            else machine.health.endurance(health)
            for fighter, health in enumerate(self.healths)
        )

    @property
    def standing(self) -> tuple[int, ...]:
        return tuple(fighter for fighter, left in enumerate(self.endurances) if left)

    @property
    def is_duel(self) -> bool:
        return len(self.standing) == len({self.machine.sides[fighter] for fighter in self.standing}) == 2

    @property
    def plays_best(self) -> bool:
        return any(self.tactics[fighter] == BEST for fighter in self.standing)

    def alike(self, board: Any) -> Any:
        """The board that stands for this one, unless the question asked could tell the two apart."""
        return self.machine.representative(board, self.until.condition if self.until else None)

    @property
    def rounds_left(self) -> int | None:
        """The present one included."""
        return None if self.last_round is None else self.last_round - self.round + 1


class NotInTableError(LookupError):
    """The fight has been moved to a position or hit points that the solved table does not reach."""
