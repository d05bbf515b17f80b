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

    def add(self, other: "Sample") -> None:
        for each in fields(self):
            getattr(self, each.name).update(getattr(other, each.name))
