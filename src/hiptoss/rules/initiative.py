"""Rolling for the order: once by fighter in a d20 game, every round by side in an old-school one."""

from typing import NamedTuple

from hiptoss.core.dice import D6
from hiptoss.core.machine import Log, Outcome
from hiptoss.core.rolls import Grade, Purpose, Roll, itemized
from hiptoss.rules.legality import Context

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
        return Roll(fighter, Purpose.INITIATIVE, itemized(("initiative", modifier)))

    def answer(self, grade: Grade, log: Log, /) -> "ByFighter | Outcome":
        return ByFighter(self.rollers, self.fallen, (*self.totals, grade.total))._ranked()

    def kept_for(self, fresh: "ByFighter | BySide") -> "ByFighter | Outcome":
        """The totals so far stand, for those who are still in the fight."""
        assert isinstance(fresh, ByFighter)
        rolled = {fighter: total for (fighter, _), total in zip(self.rollers, self.totals, strict=False)}
        rollers = tuple(sorted(fresh.rollers, key=lambda roller: roller[0] not in rolled))
        totals = tuple(rolled[fighter] for fighter, _ in rollers if fighter in rolled)
        return ByFighter(rollers, fresh.fallen, totals)._ranked()

    def _ranked(self) -> "ByFighter | Outcome":
        if len(self.totals) < len(self.rollers):
            return self
        rolled = zip(self.totals, self.rollers, strict=True)
        ranked = sorted((-total, -modifier, fighter) for total, (fighter, modifier) in rolled)
        return Outcome(Order((*(fighter for _, _, fighter in ranked), *self.fallen), fixed=True))


class BySide(NamedTuple):
    ranks: tuple[tuple[Team, ...], ...]  # best first; sides that share a rank have yet to be told apart
    totals: tuple[int, ...] = ()

    def ask(self) -> Roll:
        return Roll(self.ranks[self._tie()][len(self.totals)][0], Purpose.SIDE_INITIATIVE, dice=D6)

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

    def kept_for(self, fresh: "ByFighter | BySide") -> "BySide":
        """The rolls so far stand, unless a whole side has come or gone."""
        assert isinstance(fresh, BySide)
        (teams,) = fresh.ranks
        ranks = tuple(
            tuple(next((team for team in teams if set(team) & set(old)), ()) for old in rank)
            for rank in self.ranks
        )
        return BySide(ranks, self.totals) if sorted(sum(ranks, ())) == sorted(teams) else fresh

    def _tie(self) -> int:
        return next(at for at, rank in enumerate(self.ranks) if len(rank) > 1)


def initiative(context: Context) -> ByFighter | BySide:
    book, all_stats, board = context
    standing = [who for who, status in enumerate(board.fighters) if not status.out]
    if book.host == "d20":
        fallen = tuple(who for who, status in enumerate(board.fighters) if status.out and not status.removed)
        return ByFighter(tuple((who, all_stats[who].initiative) for who in standing), fallen)
    teams: dict[str, list[int]] = {stats.side: [] for stats in all_stats}
    for who in standing:
        teams[all_stats[who].side].append(who)
    return BySide((tuple(tuple(team) for team in teams.values() if team),))
