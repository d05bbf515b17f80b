"""A local search finds small whole-number shifts under which every one of some shares reaches a target.

Measuring a point takes an exact solve, so neighbors are ranked by a guess and only the best are measured.
The guess is what the same step did when it was last tried. Shares are compared as logarithms, where a move
that is all but unused still shows whether a step helps it. At a local minimum the shares that stay short gain
weight, as in the breakout method. Nothing is random, so a search that is resumed takes the same path.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from math import log
from operator import add, sub
from typing import NamedTuple

MAX_SHIFT = 10  # of one number, either way
BATCH = 8  # points measured side by side; it is fixed, so that the number of workers changes no result
_PAIRS = 3  # of a batch, at most so many take two steps at once
_BEAM = 3  # the points whose neighbors are ranked
_PRICE = 0.05  # of a shift by 1, against a shortfall
_FLOOR = 0.1  # of the target: it is added to each share, so that 0 has a logarithm
_HOPE = 0.3  # the least that raising a number is guessed to do for its own share
_BREAKOUT = 0.25
_PATIENCE = 20  # batches that come no nearer to the target
_POLISH = 3  # batches that find nothing smaller, once it is reached

Shifts = tuple[int, ...]  # for each number
Logs = tuple[float, ...]  # for each share


class SearchStep(NamedTuple):
    number: int
    by: int

    def taken_from(self, point: Shifts) -> Shifts:
        return (*point[: self.number], point[self.number] + self.by, *point[self.number + 1 :])


class _Guess(NamedTuple):
    cost: float
    point: Shifts
    parent: Shifts
    step: SearchStep


class LocalSearch:
    """Measure the origin and `record` it. Then do so for each `next_batch`, until that is empty."""

    def __init__(self, target: float, shares: int, feeds: Sequence[Collection[int]]) -> None:
        """`feeds` gives, for each number, the shares that should grow when it is raised."""
        self.origin: Shifts = (0,) * len(feeds)
        self.shares: dict[Shifts, Sequence[float]] = {}
        self._target, self._feeds = target, feeds
        self._goal = self._log(target)
        self._weights = [1.0] * shares
        self._logs: dict[Shifts, Logs] = {}
        self._in_use: dict[Shifts, Collection[int]] = {}
        self._effects: dict[SearchStep, Logs] = {}
        self._asked: dict[Shifts, _Guess] = {}
        self._leader: Shifts | None = None
        self._best, self._stalled = self.origin, 0

    def record(self, point: Shifts, shares: Sequence[float], in_use: Collection[int]) -> None:
        """`in_use` holds the numbers that came into play: to lower any other would change nothing."""
        self.shares[point], self._in_use[point] = shares, in_use
        self._logs[point] = tuple(map(self._log, shares))
        if guess := self._asked.pop(point, None):
            self._effects[guess.step] = self._effect(guess.parent, point)

    def reaches(self, point: Shifts) -> bool:
        return min(self.shares[point]) >= self._target

    @property
    def best(self) -> Shifts:
        """This is the smallest point that reaches the target, or else the nearest that is worth its size."""

        def rank(point: Shifts) -> tuple[bool, float, float]:
            shortfall = sum(max(0.0, self._goal - each) for each in self._logs[point])
            return not self.reaches(point), shortfall + _PRICE / 5 * _size(point), -min(self.shares[point])

        return min(self.shares, key=rank)

    def next_batch(self) -> list[Shifts]:
        best = self.best
        self._best, self._stalled = best, self._stalled + 1 if best == self._best else 0
        if self.reaches(best):
            guesses = self._smaller_than(best)
        else:
            guesses = self._guesses(self._leaders()) if self._stalled < _PATIENCE else []
        self._asked = {guess.point: guess for guess in guesses[:BATCH]}
        return list(self._asked)

    def _smaller_than(self, best: Shifts) -> list[_Guess]:
        """Each step back is always tried, so that no shift in the answer is larger than it has to be."""
        back = [SearchStep(number, -1 if by > 0 else 1) for number, by in enumerate(best) if by]
        guesses = [_Guess(0.0, step.taken_from(best), best, step) for step in back]
        if untried := [guess for guess in guesses if guess.point not in self.shares]:
            return untried
        smaller = [point for point in self.shares if _size(point) < _size(best) and self._stalled <= _POLISH]
        found = self._guesses(sorted(smaller, key=self._cost)[: 2 * _BEAM])
        return [guess for guess in found if _size(guess.point) < _size(best)]

    def _leaders(self) -> list[Shifts]:
        leaders = sorted(self.shares, key=self._cost)[:_BEAM]
        if leaders[0] == self._leader:
            for at, share in enumerate(self.shares[leaders[0]]):
                self._weights[at] += _BREAKOUT * (share < self._target)
        self._leader = leaders[0]
        return leaders

    def _guesses(self, parents: Sequence[Shifts]) -> list[_Guess]:
        """Lists the neighbors that are still to be measured, the most promising first."""
        singles, pairs = [], []
        for parent in parents:
            known = {}
            for step in self._steps(parent):
                if (point := step.taken_from(parent)) in self.shares:
                    known[step] = self._effect(parent, point)
                else:
                    singles.append(self._guess(parent, step, self._likely_effect(step)))
            for first, second in combinations(known, 2):
                point = second.taken_from(halfway := first.taken_from(parent))
                if first.number != second.number and point not in self.shares:
                    pairs.append(self._guess(halfway, second, known[second]))
        return _ranked(singles + _ranked(pairs)[:_PAIRS])

    def _steps(self, point: Shifts) -> Iterator[SearchStep]:
        for number, shift in enumerate(point):
            sizes = [1]
            if shift > 0 or number in self._in_use[point]:
                sizes.append(-1)
            if any(self.shares[point][at] < self._target for at in self._feeds[number]):
                sizes.append(2)  # a move that is far behind shows nothing for one point more
            yield from (SearchStep(number, by) for by in sizes if abs(shift + by) <= MAX_SHIFT)

    def _likely_effect(self, step: SearchStep) -> Logs:
        own, shares = self._feeds[step.number], range(len(self._weights))
        if step in self._effects:
            effect = self._effects[step]
        elif step.by == 2:
            effect = tuple(
                2 * each for each in self._effects.get(SearchStep(step.number, 1), [0.0] * len(shares))
            )
        else:
            effect = tuple(step.by * (1.0 if at in own else -_HOPE) for at in shares)
        return tuple(
            max(effect[at], _HOPE * step.by) if at in own and step.by > 0 else effect[at] for at in shares
        )

    def _guess(self, parent: Shifts, step: SearchStep, effect: Logs) -> _Guess:
        point = step.taken_from(parent)
        return _Guess(self._cost(point, tuple(map(add, self._logs[parent], effect))), point, parent, step)

    def _cost(self, point: Shifts, logs: Logs = ()) -> float:
        weighed = zip(self._weights, logs or self._logs[point], strict=True)
        return sum(weight * max(0.0, self._goal - each) for weight, each in weighed) + _PRICE * _size(point)

    def _effect(self, parent: Shifts, point: Shifts) -> Logs:
        return tuple(map(sub, self._logs[point], self._logs[parent]))

    def _log(self, share: float) -> float:
        return log(round(share, 9) + _FLOOR * self._target)  # the last digits may differ between computers


def _size(point: Shifts) -> float:
    """One number changed by 2 is a smaller change than two changed by 1."""
    return sum(abs(by) + 0.5 for by in point if by)


def _ranked(guesses: Sequence[_Guess]) -> list[_Guess]:
    found: dict[Shifts, _Guess] = {}
    for guess in sorted(guesses, key=lambda each: each.cost):
        found.setdefault(guess.point, guess)
    return list(found.values())
