"""The order is rolled once by fighter in a d20 game, and every round by side in an old-school one."""

from msgspec.structs import replace

from hiptoss.core.dice import D6
from hiptoss.core.events import OrderSet
from hiptoss.core.machine import Log, Outcome
from hiptoss.core.rolls import Grade, Purpose, Roll, itemized
from hiptoss.rules.board import Value
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Context
from hiptoss.rules.steps import Step

Team = tuple[int, ...]


class SetOrder(Step, frozen=True):
    order: tuple[int, ...]
    fixed: bool

    def run(self, builder: BoardBuilder) -> None:
        order = self.order
        if not self.fixed:  # those who are out keep a place with their side, to regenerate or be healed in
            sides = [stats.side for stats in builder.all_stats]
            ranked = dict.fromkeys(sides[fighter] for fighter in order)
            order = tuple([who for side in ranked for who in range(len(sides)) if sides[who] == side])
        builder.set_turn(order=order, fixed=self.fixed, rolling=False, waiting=order, groups=())
        builder.log.append(OrderSet(self.order))


class FighterInitiative(Value, frozen=True):
    rollers: tuple[tuple[int, int], ...]  # each with his modifier
    fallen: tuple[int, ...]  # they go last, should they be healed
    totals: tuple[int, ...] = ()
    followers: tuple[tuple[int, int], ...] = ()  # each with the one whose roll he shares

    def ask(self) -> Roll:
        fighter, modifier = self.rollers[len(self.totals)]
        return Roll(fighter, Purpose.INITIATIVE, itemized(("initiative", modifier)))

    def answer(self, grade: Grade, log: Log, /) -> "FighterInitiative | Outcome":
        return replace(self, totals=(*self.totals, grade.total))._ranked()

    def kept_for(self, fresh: "FighterInitiative | SideInitiative") -> "FighterInitiative | Outcome":
        """The totals so far stand, for those who are still in the fight."""
        assert isinstance(fresh, FighterInitiative)
        rolled = {fighter: total for (fighter, _), total in zip(self.rollers, self.totals, strict=False)}
        rollers = tuple(sorted(fresh.rollers, key=lambda roller: roller[0] not in rolled))
        totals = tuple(rolled[fighter] for fighter, _ in rollers if fighter in rolled)
        return replace(fresh, rollers=rollers, totals=totals)._ranked()

    def _ranked(self) -> "FighterInitiative | Outcome":
        if len(self.totals) < len(self.rollers):
            return self
        rolled = zip(self.totals, self.rollers, strict=True)
        scores = {fighter: (-total, -modifier) for total, (fighter, modifier) in rolled}
        scores |= {fighter: scores[leader] for fighter, leader in self.followers}
        ranked = sorted(scores, key=lambda fighter: (scores[fighter], fighter))
        return Outcome((SetOrder((*ranked, *self.fallen), fixed=True),))


class SideInitiative(Value, frozen=True):
    ranks: tuple[tuple[Team, ...], ...]  # best first; sides that share a rank have yet to be told apart
    totals: tuple[int, ...] = ()

    def ask(self) -> Roll:
        return Roll(self.ranks[self._tie()][len(self.totals)][0], Purpose.SIDE_INITIATIVE, dice=D6)

    def answer(self, grade: Grade, log: Log, /) -> "SideInitiative | Outcome":
        at, totals = self._tie(), (*self.totals, grade.total)
        if len(totals) < len(self.ranks[at]):
            return SideInitiative(self.ranks, totals)
        rolled = list(zip(self.ranks[at], totals, strict=True))
        split = [tuple(team for team, t in rolled if t == best) for best in sorted(set(totals), reverse=True)]
        ranks = (*self.ranks[:at], *split, *self.ranks[at + 1 :])
        if any(len(rank) > 1 for rank in ranks):
            return SideInitiative(ranks)
        return Outcome((SetOrder(tuple(fighter for (team,) in ranks for fighter in team), fixed=False),))

    def kept_for(self, fresh: "FighterInitiative | SideInitiative") -> "SideInitiative":
        """The rolls so far stand, unless a whole side has come or gone."""
        assert isinstance(fresh, SideInitiative)
        (teams,) = fresh.ranks
        ranks = tuple(
            tuple(next((team for team in teams if set(team) & set(old)), ()) for old in rank)
            for rank in self.ranks
        )
        return SideInitiative(ranks, self.totals) if sorted(sum(ranks, ())) == sorted(teams) else fresh

    def _tie(self) -> int:
        return next(at for at, rank in enumerate(self.ranks) if len(rank) > 1)


def initiative(context: Context) -> FighterInitiative | SideInitiative:
    book, all_stats, board = context.book, context.all_stats, context.board
    standing = [who for who, status in enumerate(board.fighters) if not status.out]
    if book.host == "d20":
        fallen = tuple(who for who, status in enumerate(board.fighters) if status.out and not status.removed)
        groups = ([who for who in group if who in standing] for group in board.turn.groups)
        leaders = {who: group[0] for group in groups for who in group[1:]}
        rollers = tuple((who, all_stats[who].initiative) for who in standing if who not in leaders)
        return FighterInitiative(rollers, fallen, followers=tuple(leaders.items()))
    teams: dict[str, list[int]] = {stats.side: [] for stats in all_stats}
    for who in standing:
        teams[all_stats[who].side].append(who)
    return SideInitiative((tuple(tuple(team) for team in teams.values() if team),))
