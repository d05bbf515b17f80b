"""A preview is all that can be known of one move against one target without knowing anyone's hit points."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property, partial, reduce
from operator import add
from statistics import fmean
from typing import NamedTuple

from hiptoss.analysis.smart.lookahead import Lookahead, MoveId, Prospects, Stakes, Successor
from hiptoss.analysis.smart.move_results import MoveResult, move_results
from hiptoss.core.machine import Action, Machine, MoveChoice, MoveOption, Position, SkirmishKey

# How many rounds are looked ahead. Martial arts have so many moves that each round costs much more.
_ROUNDS_AHEAD, _ROUNDS_AHEAD_WITH_MANY_MOVES = 4, 1
_MAX_KEPT = 20_000


class Amounts:
    """This is the chance of each total of damage, or of healing, that a move does to one fighter."""

    def __init__(self, chances: dict[int, float]) -> None:
        self._chances = {amount: chance for amount, chance in chances.items() if amount}
        self.mean = sum(amount * chance for amount, chance in self._chances.items())
        self._known: dict[int, tuple[float, float]] = {}

    def against(self, points: int) -> tuple[float, float]:
        """Returns the chance that the total is `points` or more, and the mean of the smaller totals."""
        if (found := self._known.get(points)) is None:
            enough = sum([chance for amount, chance in self._chances.items() if amount >= points])
            short = sum([amount * chance for amount, chance in self._chances.items() if amount < points])
            found = self._known[points] = enough, short
        return found


class Aftereffects(NamedTuple):
    """This is what a move changes for later, against a move that comes to nothing."""

    prospects: Prospects
    target_exposed: float  # how much more damage others can deal to the target, as a share
    actor_exposed: float


class Preview:
    def __init__(self, skirmish: "Skirmish", results: list[MoveResult], *, free: bool) -> None:
        self._skirmish, self._free = skirmish, free
        self.to_target, self.to_actor = (_damage_to(each, results) for each in (skirmish.target, 0))
        healing, boards = defaultdict[int, float](float), defaultdict[Hashable, float](float)
        for result in results:
            healing[result.healing] += result.chance
            boards[result.board] += result.chance
        self.healing, self._boards = Amounts(healing), boards
        self._aftereffects: dict[float, Aftereffects] = {}

    @cached_property
    def changes(self) -> list[tuple[float, Hashable, Successor, Successor]]:
        """Lists the results that differ from those of a wasted move.

        Each has its chance, its board, its successor, and the successor of the wasted move.
        """
        skirmish, found = self._skirmish, []
        for board, chance in self._boards.items():
            after = skirmish.successor(board)
            wasted = skirmish.unchanged if self._free else skirmish.wasted[not skirmish.goes_on(after)]
            if after != wasted:
                found.append((chance, board, after, wasted))
        return found

    @cached_property
    def forgone(self) -> float:
        """Returns the damage that he gives up, where the move ends his turn with attacks left."""
        skirmish = self._skirmish
        if self._free or not skirmish.goes_on(skirmish.wasted[False]):
            return 0.0
        ends = sum(p for board, p in self._boards.items() if not skirmish.goes_on(skirmish.successor(board)))
        return ends and ends * skirmish.later_damage

    def aftereffects(self, discount: float) -> Aftereffects:
        if (found := self._aftereffects.get(discount)) is None:
            skirmish, totals = self._skirmish, [0.0] * len(Prospects._fields)
            for chance, _, after, wasted in self.changes:
                pairs = zip(
                    *(skirmish.lookahead.prospects(each, discount) for each in (after, wasted)), strict=True
                )
                totals = [
                    total + chance * (now - was) for total, (now, was) in zip(totals, pairs, strict=True)
                ]
            found = self._aftereffects[discount] = Aftereffects(Prospects(*totals), *self._exposure)
        return found

    @cached_property
    def _exposure(self) -> tuple[float, float]:
        skirmish = self._skirmish
        target, actor = (
            sum(
                p * (skirmish.exposure(board, who) - skirmish.exposure(skirmish.board, who))
                for p, board, *_ in self.changes
            )
            for who in (skirmish.target, 0)
        )
        return target, actor


def _damage_to(fighter: int, results: list[MoveResult]) -> Amounts:
    chances = defaultdict[int, float](float)
    for result in results:
        rolls = [amounts for victim, amounts, _ in result.damage if victim == fighter]
        if rolls:
            total = reduce(lambda one, other: one.combined(other, add), rolls)
            share = result.chance / total.ways
            for amount, weight in total.items():
                chances[amount] += share * weight
    return Amounts(chances)


class Skirmish:
    """The first fighter of this skirmish is up, and his moves are aimed at `target`."""

    def __init__(self, previews: "Previews", key: SkirmishKey, target: int) -> None:
        self._previews, self._key, self.target = previews, key, target
        self._skirmishes = previews.skirmishes
        self.machine, self.board = self._skirmishes.set_up(key)
        self._moves: dict[MoveId, Preview | None] = {}

    @cached_property
    def position(self) -> Position:
        return self._skirmishes.choice(self.machine, self.board)

    @cached_property
    def options(self) -> dict[MoveId, MoveOption]:
        """Returns his moves at the target, and those that have no target."""
        question = self.position.scene.ask()
        assert isinstance(question, MoveChoice)
        return {(o.move, o.using): o for o in question.options if self.target in o.targets or not o.targets}

    @cached_property
    def lookahead(self) -> Lookahead:
        return self._previews.lookahead(self._key.kinds, self.machine)

    @cached_property
    def unchanged(self) -> Successor:
        return self.successor(self.board)

    @cached_property
    def wasted(self) -> tuple[Successor, Successor]:
        """Returns what follows if he wastes this attack, and if he wastes his whole turn."""
        attack, turn = (self._skirmishes.wasted(self.board, whole_turn=each) for each in (False, True))
        return self.successor(attack), self.successor(turn)

    def successor(self, board: Hashable) -> Successor:
        """Looks ahead without the mild conditions of the moment, so that fewer positions need a search."""
        return self.lookahead.successor(self._skirmishes.without_background(board, self.board))

    def goes_on(self, successor: Successor) -> bool:
        """Says whether it is still his turn there."""
        question = successor.node.question
        return not successor.new_rounds and isinstance(question, MoveChoice) and question.fighter == 0

    def preview(self, move: MoveId) -> Preview | None:
        if move not in self._moves:
            self._moves[move] = self._preview(option) if (option := self.options.get(move)) else None
        return self._moves[move]

    def _preview(self, option: MoveOption) -> Preview:
        allies = tuple(ally for ally in option.allies if ally <= self._key.joining)
        action = Action(option.move, self.target if option.targets else None, None, allies, option.using)
        results = move_results(self.machine, self.board, self.position.scene.answer(action, []))
        return Preview(self, results, free=option.free)

    def mean_damage(self, move: MoveId) -> float:
        preview = self.preview(move)
        return preview.to_target.mean if preview else 0.0

    @cached_property
    def _usual_moves(self) -> list[MoveId]:
        """Returns the moves at the target that are not free and do not run out."""
        return [move for move, o in self.options.items() if o.targets and o.uses_left is None and not o.free]

    @cached_property
    def best_damage(self) -> float:
        """Returns the most mean damage that this one attack can deal with a usual move."""
        return max(map(self.mean_damage, self._usual_moves), default=0.0)

    @cached_property
    def lesser_moves(self) -> set[MoveId]:
        """Returns the usual moves, but for the one that deals most."""
        return set(self._usual_moves) - {max(self._usual_moves, key=self.mean_damage, default=None)}

    @cached_property
    def later_damage(self) -> float:
        """Returns the most mean damage of all the later attacks of his turn together."""
        if not self.goes_on(self.wasted[False]):
            return 0.0
        later = self._previews.skirmish(self._key._replace(spent=(self._key.spent or 0) + 1), self.target)
        return later.best_damage + later.later_damage

    def exposure(self, board: Hashable, fighter: int) -> float:
        """Returns how much an enemy from outside deals to this fighter, as a multiple of the usual."""
        kinds, previews = self._key.kinds, self._previews
        outsider = ~previews.champion_against[kinds[fighter]]
        key = self._skirmishes.key(kinds, board, (outsider, *self._skirmishes.tied_to(board, fighter)))
        usual = previews.meeting(~outsider, kinds[fighter]).best_damage
        return previews.skirmish(key, 1).best_damage / usual if usual else 1.0


class Previews:
    """This keeps the skirmishes of one fight. Each depends on its key alone, so none depends on the seed."""

    def __init__(
        self, machine: Machine, board: Hashable, hit_points: Sequence[int], *, in_depth: bool
    ) -> None:
        self.skirmishes = machine.skirmishes()
        # `strength.threats` fills in these two, from the first previews.
        self.champion_against: dict[int, int] = {}  # for each kind, the enemy kind that hurts him most
        self.worth_of_point: dict[int, float] = {}  # for each kind, while everyone is unhurt
        self._board, self._hit_points, self._in_depth = board, hit_points, in_depth
        self._skirmishes: dict[tuple[SkirmishKey, int], Skirmish] = {}
        self._lookaheads: dict[tuple[int, ...], Lookahead] = {}

    def skirmish(self, key: SkirmishKey, target: int) -> Skirmish:
        if (found := self._skirmishes.get((key, target))) is None:
            if len(self._skirmishes) > _MAX_KEPT:
                self._skirmishes, self._lookaheads = {}, {}
            found = self._skirmishes[key, target] = Skirmish(self, key, target)
        return found

    def meeting(self, kind: int, other: int) -> Skirmish:
        """Returns the skirmish of two kinds of fighter with nothing in play."""
        return self.skirmish(self.skirmishes.key((), self._board, (~kind, ~other)), 1)

    def _stakes(self, kinds: tuple[int, ...], sides: Sequence[str]) -> Stakes:
        teams = [
            [kind for kind, side in zip(kinds, sides, strict=True) if (side == sides[0]) == own]
            for own in (False, True)
        ]
        points = [fmean(self.worth_of_point[kind] for kind in team) for team in teams]
        whole = [sum(self.worth_of_point[kind] * self._hit_points[kind] for kind in team) for team in teams]
        return Stakes(points[0], points[1], whole[0], whole[1])

    def _lesser_moves(self, kinds: tuple[int, ...], fighter: int, target: int) -> set[MoveId]:
        return self.meeting(kinds[fighter], kinds[target]).lesser_moves

    def lookahead(self, kinds: tuple[int, ...], machine: Machine) -> Lookahead:
        if kinds not in self._lookaheads:
            many_moves = any(map(self.skirmishes.has_many_moves, kinds))
            rounds = _ROUNDS_AHEAD_WITH_MANY_MOVES + self._in_depth if many_moves else _ROUNDS_AHEAD
            stakes = partial(self._stakes, kinds, machine.sides)
            self._lookaheads[kinds] = Lookahead(
                machine, self.skirmishes, stakes, rounds, partial(self._lesser_moves, kinds)
            )
        return self._lookaheads[kinds]
