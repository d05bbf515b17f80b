"""Works out exact probability distributions over whole numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import accumulate
from operator import sub
from typing import NamedTuple


class Distribution(NamedTuple):
    """`weights[i]` is the number of ways to get `lowest + i`."""

    lowest: int
    weights: tuple[int, ...] = (1,)

    @property
    def ways(self) -> int:
        return sum(self.weights)

    def items(self) -> Iterator[tuple[int, int]]:
        """Yield each possible value with its weight."""
        return ((value, weight) for value, weight in enumerate(self.weights, self.lowest) if weight)

    def mean(self) -> Fraction:
        return Fraction(sum(value * weight for value, weight in self.items()), self.ways)

    def chance(self, wanted: Callable[[int], bool]) -> Fraction:
        return Fraction(sum(weight for value, weight in self.items() if wanted(value)), self.ways)

    def plus_die(self, sides: int) -> "Distribution":
        # A sliding window: the cost does not grow with the number of sides.
        running = list(accumulate(self.weights + (0,) * (sides - 1)))
        return Distribution(self.lowest + 1, tuple(map(sub, running, [0] * sides + running)))

    def combined(self, other: "Distribution", rule: Callable[[int, int], int]) -> "Distribution":
        """Return the distribution of `rule(mine, other's)`, the two being independent."""
        found: dict[int, int] = defaultdict(int)
        theirs = list(other.items())
        for mine, weight in self.items():
            for value, ways in theirs:
                found[rule(mine, value)] += weight * ways
        lowest = min(found)
        return Distribution(lowest, tuple(found[value] for value in range(lowest, max(found) + 1)))
