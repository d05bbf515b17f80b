"""Parses and rolls dice expressions, and gives their exact distributions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from operator import sub
from random import Random
from typing import NamedTuple

from hiptoss.core.errors import DiceError
from hiptoss.core.text import folded, quoted

MAX_DICE = 50
MAX_SIDES = 100
MAX_BONUS = 1000
MAX_TEXT_LENGTH = 200

_TERM = re.compile(r" ?([+-]?) ?(?:([0-9]*) ?d ?([0-9]+|%)|([0-9]+))")
_SIGNED = re.compile(r"\+ ?(?:\( ?([+-] ?[0-9]+) ?\)|([+-] ?[0-9]+))")  # `1d6+-1`, as programs write a sum


class Distribution(NamedTuple):
    """`weights[i]` is the number of ways to get `lowest + i`."""

    lowest: int
    weights: tuple[int, ...] = (1,)

    @property
    def ways(self) -> int:
        return sum(self.weights)

    def items(self) -> Iterator[tuple[int, int]]:
        """Yields each possible value with its weight."""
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
        """Returns the distribution of `rule(mine, other's)`, the two being independent."""
        found: dict[int, int] = defaultdict(int)
        theirs = list(other.items())
        for mine, weight in self.items():
            for value, ways in theirs:
                found[rule(mine, value)] += weight * ways
        lowest = min(found)
        return Distribution(lowest, tuple(found[value] for value in range(lowest, max(found) + 1)))


class Dice(NamedTuple):
    """A dice expression has groups of (count, sides) and a flat bonus. With no groups it is a number."""

    groups: tuple[tuple[int, int], ...] = ()
    bonus: int = 0

    @staticmethod
    def parse(text: str) -> "Dice":
        """Reads `1d6+3`, `D6 + 3`, `2d6+1d4-1` or `4`. Anything else is a `DiceError`."""
        if len(text) > MAX_TEXT_LENGTH:
            raise DiceError(f"{quoted(text)} is too long: dice take {MAX_TEXT_LENGTH} characters at most")
        rest, counts, bonus = _SIGNED.sub(r"\1\2", folded(text)), dict[int, int](), 0
        if any(c.isnumeric() and not c.isdecimal() for c in text):  # folding would make 1d62 of 1d6²
            raise DiceError(f"{quoted(text)} has a footnote mark in it: take the small digit out")
        at = 0
        while at < len(rest) or not at:
            term = _TERM.match(rest, at)
            if not term or (at and not term[1]):
                raise DiceError(f"{quoted(text)} is not dice: write them like 1d6, 2d4+1 or 1d8+1d6-1")
            sign, count, sides, number = term.groups()
            if number:
                bonus += int(sign + number)
            elif sign == "-":
                raise DiceError(f"{quoted(text)} takes dice away: subtract a number instead, like 1d8-2")
            else:
                faces = 100 if sides == "%" else int(sides)
                counts[faces] = counts.get(faces, 0) + int(count or 1)
            at = term.end()
        if not counts and not _TERM.fullmatch(rest):  # an old book's "1-6" is not one minus six
            raise DiceError(f"{quoted(text)} is not dice: write a range as its dice, like 2d4 for 2-8")
        return _within_limits(Dice(tuple((count, sides) for sides, count in counts.items()), bonus), text)

    def __str__(self) -> str:
        dice = "+".join(f"{count}d{sides}" for count, sides in self.groups)
        return f"{dice}{self.bonus:+}" if dice and self.bonus else dice or str(self.bonus)

    @property
    def bare(self) -> "Dice":
        """Returns the dice without their bonus: what a person picks up and rolls."""
        return Dice(self.groups)

    @property
    def sides(self) -> tuple[int, ...]:
        """Returns the sides of each single die."""
        return tuple(sides for count, sides in self.groups for _ in range(count))

    @property
    def mean(self) -> float:
        return sum(count * (sides + 1) for count, sides in self.groups) / 2 + self.bonus

    def times(self, multiplier: int) -> "Dice":
        groups = tuple((count * multiplier, sides) for count, sides in self.groups)
        return Dice(groups, self.bonus * multiplier)

    def roll(self, random: Random) -> tuple[int, ...]:
        """Rolls each die. Only `random()` is promised to give the same numbers in every Python."""
        return tuple(int(random.random() * sides) + 1 for sides in self.sides)

    def check(self, shown: Sequence[int]) -> None:
        """Refuses what these dice cannot show. `shown` is their sum, or each face."""
        sides = self.sides
        if len(shown) == 1:
            if not len(sides) <= shown[0] <= sum(sides):
                raise DiceError(
                    f"{self.bare} cannot show {shown[0]}: "
                    f"give {len(sides)} to {sum(sides)}, as the dice show it, without modifiers"
                )
        elif len(shown) != len(sides):
            each = f", or all {len(sides)} faces" if len(sides) > 1 else ""
            raise DiceError(f"{len(shown)} numbers for {self.bare}: give one number{each}")
        # Unlike dice may be called out in any order.
        elif any(not 1 <= face <= most for face, most in zip(sorted(shown), sorted(sides), strict=True)):
            raise DiceError(f"{self.bare} cannot show {' '.join(map(str, shown))}: check each face")

    def distribution(self) -> Distribution:
        return _distribution(self)


D20 = Dice(((1, 20),))
D6 = Dice(((1, 6),))


@lru_cache(maxsize=256)
def _distribution(dice: Dice) -> Distribution:
    found = Distribution(dice.bonus)
    for sides in dice.sides:
        found = found.plus_die(sides)
    return found


def _within_limits(dice: Dice, text: str) -> Dice:
    if any(count < 1 or sides < 1 for count, sides in dice.groups):
        raise DiceError(f"{quoted(text)} has nothing to roll: count and sides start at 1, like 1d6")
    if sum(count for count, _ in dice.groups) > MAX_DICE:
        raise DiceError(f"{quoted(text)} is too many dice: the limit is {MAX_DICE}")
    if any(sides > MAX_SIDES for _, sides in dice.groups):
        raise DiceError(f"{quoted(text)} has too many sides: the limit is {MAX_SIDES}")
    if abs(dice.bonus) > MAX_BONUS:
        raise DiceError(f"{quoted(text)} adds too much: the limit is {MAX_BONUS} either way")
    return dice
