"""A job is a question about a whole fight: from where, played how, and until when."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

from hiptoss.analysis.tactics import BEST, Pick
from hiptoss.core.events import MoraleChecked, Settled
from hiptoss.core.machine import Health, Log, Machine, Outcome, Position, Scene
from hiptoss.core.rolls import Purpose, Roll

# A tactic of the user's own: it sees the position, everyone's health and the round, and has the fight's dice.
OwnTactic = Callable[[Position, Sequence[Health], int, Random], Pick]
Progress = Callable[[float], None]  # told the share that is done

_ABSENT = frozenset(("out", "bound", "fled", "surrendered", "beaten"))


class Use(NamedTuple):
    """This is a move or a reply that a fighter picks."""

    fighter: int
    kind: str  # "move" or "reply"
    id: str
    using: str = ""  # the weapon or special action

    @staticmethod
    def of(fighter: int, pick: Pick) -> "Use":
        if isinstance(pick, str):
            return Use(fighter, "reply", pick)
        return Use(fighter, "move", pick.move, pick.using or "")


class Until(NamedTuple):
    """This asks for a fight to be stopped when a move leaves somebody in a condition."""

    condition: str
    who: int | str  # a fighter; or a side, for all of it who are not out

    def met(self, machine: Machine, board: object, log: Log) -> bool:
        if not any(isinstance(event, Settled | MoraleChecked) for event in log):
            return False
        if isinstance(self.who, int):
            return self.condition in machine.conditions(board, self.who)
        members = [
            machine.conditions(board, each) for each, side in enumerate(machine.sides) if side == self.who
        ]
        left = [conditions for conditions in members if "out" not in conditions] or members
        return all(self.condition in conditions for conditions in left)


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
        """Returns the damage that each can still take; 0 for whoever is not in the fight."""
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
    def sides(self) -> tuple[str, ...]:
        """Returns the sides that have somebody in the fight, in listed order."""
        return tuple(dict.fromkeys(self.machine.sides[fighter] for fighter in self.standing))

    @property
    def is_duel(self) -> bool:
        return len(self.standing) == len(self.sides) == 2

    @property
    def plays_best(self) -> bool:
        return any(self.tactics[fighter] == BEST for fighter in self.standing)

    @property
    def effort(self) -> int:
        """Says how long one fight takes to play, against others: each fighter weighs each of the rest."""
        return max(1, len(self.standing)) ** 2

    @property
    def initiative_results(self) -> int:
        """Counts the ways in which the initiative dice of single fighters can still fall."""
        ways = 1
        scene: Scene | Outcome = self.position.scene
        while not isinstance(scene, Outcome):
            roll = scene.ask()
            if not (isinstance(roll, Roll) and roll.purpose is Purpose.INITIATIVE):
                break
            grades = roll.grades()
            ways, scene = ways * len(grades), scene.answer(grades[0][0], [])
        return ways

    def alike(self, board: Any) -> Any:
        """Returns the board that stands for this one, unless the question could tell the two apart."""
        return self.machine.representative(board, self.until.condition if self.until else None)

    @property
    def rounds_left(self) -> int | None:
        """Counts the rounds that may still be played, the present one included."""
        return None if self.last_round is None else self.last_round - self.round + 1


class NotInTableError(LookupError):
    """The fight has been moved to a position or hit points that the solved table does not reach."""
