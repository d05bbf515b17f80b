"""Rolling for the order: once by fighter in a d20 game, every round by side in an old-school one."""

from typing import NamedTuple

from hiptoss.core.dice import D6
from hiptoss.core.machine import Log, Outcome
from hiptoss.core.rolls import Grade, Purpose, Roll, itemised
from hiptoss.rules.legality import Ring

Team = tuple[int, ...]


class Order(NamedTuple):
    fighters: tuple[int, ...]
    fixed: bool


class ByFighter(NamedTuple):
    rollers: tuple[tuple[int, int], ...]  # each with his modifier
    fallen: tuple[int, ...]  # they go last, should they be healed
    totals: tuple[int, ...] = ()

    def ask(self) -> Roll:
        fighter, modifier = self.rollers[len(self.totals)]
        return Roll(fighter, Purpose.INITIATIVE, itemised(("initiative", modifier)))

    def answer(self, grade: Grade, log: Log, /) -> "ByFighter | Outcome":
        totals = (*self.totals, grade.total)
        if len(totals) < len(self.rollers):
            return ByFighter(self.rollers, self.fallen, totals)
        ranked = sorted((-t, -modifier, who) for t, (who, modifier) in zip(totals, self.rollers, strict=True))
        return Outcome(Order((*(who for _, _, who in ranked), *self.fallen), fixed=True))

    def kept_for(self, fresh: "ByFighter | BySide") -> "ByFighter | BySide":
        """The rolls so far, if those who made them are still the first to roll."""
        done = len(self.totals)
        if (
            isinstance(fresh, ByFighter)
            and fresh.rollers[:done] == self.rollers[:done]
            and fresh.rollers[done:]
        ):
            return fresh._replace(totals=self.totals)
        return fresh


class BySide(NamedTuple):
    ranks: tuple[tuple[Team, ...], ...]  # best first; sides that share a rank have yet to be told apart
    totals: tuple[int, ...] = ()

    def ask(self) -> Roll:
        return Roll(self.ranks[self._tie()][len(self.totals)][0], Purpose.INITIATIVE, dice=D6)

    def answer(self, grade: Grade, log: Log, /) -> "BySide | Outcome":
        at, totals = self._tie(), (*self.totals, grade.total)
        if len(totals) < len(self.ranks[at]):
            return BySide(self.ranks, totals)
        rolled = list(zip(self.ranks[at], totals, strict=True))
        split = [tuple(team for team, t in rolled if t == best) for best in sorted(set(totals), reverse=True)]
        ranks = (*self.ranks[:at], *split, *self.ranks[at + 1 :])
        if any(len(rank) > 1 for rank in ranks):
            return BySide(ranks)
        return Outcome(Order(tuple(fighter for (team,) in ranks for fighter in team), fixed=False))

    def kept_for(self, fresh: "ByFighter | BySide") -> "ByFighter | BySide":
        """The rolls so far, if the sides are as they were."""
        mine = sorted(team for rank in self.ranks for team in rank)
        return self if isinstance(fresh, BySide) and sorted(fresh.ranks[0]) == mine else fresh

    def _tie(self) -> int:
        return next(at for at, rank in enumerate(self.ranks) if len(rank) > 1)


def initiative(ring: Ring) -> ByFighter | BySide:
    book, cast, board = ring
    standing = [who for who, status in enumerate(board.fighters) if not status.out]
    if book.host == "d20":
        fallen = tuple(who for who, status in enumerate(board.fighters) if status.out and not status.removed)
        return ByFighter(tuple((who, cast[who].initiative) for who in standing), fallen)
    teams: dict[str, list[int]] = {stats.side: [] for stats in cast}
    for who in standing:
        teams[cast[who].side].append(who)
    return BySide((tuple(tuple(team) for team in teams.values() if team),))
