"""This module holds what a number of simulated fights came to."""

from collections import Counter
from dataclasses import dataclass, field, fields

from hiptoss.analysis.job import Use
from hiptoss.core.machine import FightOver

MAX_ROUNDS = 1000  # a fight still open after this many is a stalemate
STALEMATE, REACHED = "stalemate", "reached"


@dataclass
class Sample:
    """A sample holds only counts, so that parts add up to the same whole in any order."""

    endings: Counter[FightOver | str] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)  # in rounds
    lost: Counter[int] = field(default_factory=Counter)  # hit points, by fighter
    outs: Counter[int] = field(default_factory=Counter)
    uses: Counter[Use] = field(default_factory=Counter)
    # These count fights, by side. Only the stepper keeps them.
    anyone_out: Counter[str] = field(default_factory=Counter)
    anyone_dead: Counter[str] = field(default_factory=Counter)

    @property
    def fights(self) -> int:
        return self.endings.total()

    def wins(self, side: str) -> int:
        return sum(
            n for over, n in self.endings.items() if isinstance(over, FightOver) and over.winner == side
        )

    def add(self, other: "Sample") -> None:
        for each in fields(self):
            getattr(self, each.name).update(getattr(other, each.name))
