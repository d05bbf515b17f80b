"""The exact odds of one move come from walking every branch of the machine."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar, cast

from hiptoss.analysis.chance_trees import Budget, ChanceTree, Leaf, TooManyPositionsError, chance_tree
from hiptoss.core.errors import TooLargeError
from hiptoss.core.events import Settled
from hiptoss.core.machine import (
    NO_REPLY,
    Action,
    Health,
    Log,
    Machine,
    MoveChoice,
    Outcome,
    Position,
    ReplyChoice,
    Scene,
)
from hiptoss.core.rolls import Purpose, Roll

# Where one roll of damage follows another, the ways in which their dice can fall multiply.
MAX_WAYS = 50_000
MAX_WAYS_FOR_A_MENU = 2_000

T = TypeVar("T")
Healths = tuple[Health, ...]

_AMOUNTS = (Purpose.DAMAGE, Purpose.HEALING, Purpose.DURATION)
_ZERO = Fraction(0)


class Odds(NamedTuple):
    """A move `lands` if it succeeds, and is not blocked or countered. Damage is the mean, uncapped."""

    lands: Fraction = _ZERO
    damage_to_target: Fraction = _ZERO
    damage_to_actor: Fraction = _ZERO


def move_odds(
    machine: Machine, position: Position, healths: Sequence[Health], action: Action
) -> dict[str, Odds]:
    """Returns the odds for each of the target's replies, supposing that he picks it whenever he is hit."""
    search = _OddsSearch(machine, position, Budget(MAX_WAYS))
    try:
        found = {NO_REPLY: search.of_action(action, tuple(healths), NO_REPLY)}
        return found | {each: search.of_action(action, tuple(healths), each) for each in list(search.offered)}
    except TooManyPositionsError:
        raise TooLargeError(
            f"the dice of this move can fall in more than {MAX_WAYS:,} ways, too many for exact odds. "
            "Give it fewer dice, or simulate the fight"
        ) from None


def unanswered_odds(machine: Machine, position: Position, healths: Sequence[Health], action: Action) -> Odds:
    """Returns a menu's odds for a move, if the target does not reply."""
    return _for_a_menu(
        machine, position, NO_REPLY, lambda search: search.of_action(action, tuple(healths), NO_REPLY)
    )


def reply_odds(machine: Machine, position: Position, healths: Sequence[Health]) -> dict[str, Odds]:
    """Returns a menu's odds for the move that has just hit, for each reply to it."""
    question = position.scene.ask()
    assert isinstance(question, ReplyChoice)

    def of_each(search: _OddsSearch) -> dict[str, Odds]:
        return {
            each.reply: search.of_scene(position, tuple(healths), each.reply) for each in question.options
        }

    return _for_a_menu(machine, position, None, of_each)


def _for_a_menu(
    machine: Machine, position: Position, only: str | None, ask: Callable[["_OddsSearch"], T]
) -> T:
    """A menu cannot keep the table waiting, so where the dice are too many it takes their averages."""
    try:
        return ask(_OddsSearch(machine, position, Budget(MAX_WAYS_FOR_A_MENU), only))
    except TooManyPositionsError:
        return ask(_OddsSearch(machine, position, Budget(), only, averages=True))


class _OddsSearch:
    """This walks one move to its end. Health is followed because whoever goes out cuts the move short."""

    def __init__(
        self,
        machine: Machine,
        position: Position,
        budget: Budget,
        only: str | None = None,
        *,
        averages: bool = False,
    ) -> None:
        question = position.scene.ask()
        assert isinstance(question, MoveChoice | ReplyChoice)
        self.actor = question.fighter if isinstance(question, MoveChoice) else question.attacker
        self.machine = machine
        self.position = position
        self.budget = budget
        self.only = only
        self.averages = averages
        self.offered: dict[str, None] = {}
        self.of_scene = cache(self._of_scene)
        self._after = cache(self._apply)

    def of_action(self, action: Action, healths: Healths, reply: str) -> Odds:
        """The targets of one action fare apart, so each is walked alone and their damage added up."""
        board, scene = self.position
        singles = [action._replace(target=target, also=()) for target in action.targets] or [action]
        outcomes = (cast(Outcome, scene.answer(single, [])) for single in singles)
        parts = [self._of(self._after(board, outcome), healths, reply) for outcome in outcomes]
        return _mixed([(Fraction(1), part) for part in parts])._replace(lands=parts[0].lands)

    def _apply(self, board: Hashable, outcome: Outcome) -> Position | Odds:
        log: Log = []
        applied = self.machine.apply(board, outcome, log)
        landed = [event.landed for event in log if isinstance(event, Settled)]
        return applied if isinstance(applied, Position) and not landed else Odds(Fraction(any(landed)))

    def _of(self, after: Position | Odds, healths: Healths, reply: str) -> Odds:
        return after if isinstance(after, Odds) else self.of_scene(after, healths, reply)

    def _of_scene(self, position: Position, healths: Healths, reply: str) -> Odds:
        board, scene = position
        if self.averages and isinstance(roll := scene.ask(), Roll) and roll.purpose in _AMOUNTS:
            outcome = cast(Outcome, scene.answer(roll.grade(round(roll.dice.mean)), []))
            return self._of(self._after(board, outcome), healths, reply)
        tree, chances = _tree(scene, self.only), dict[int, Fraction]()
        self.budget.spend(len(tree.leaves))
        for branch in tree.branches:
            if branch.choice:
                self.offered |= dict.fromkeys(branch.options)
            for number, chance in branch.options[reply if branch.choice else ""].items():
                chances[number] = chances.get(number, _ZERO) + branch.chance * chance
        leaves = ((chance, tree.leaves[at]) for at, chance in chances.items())
        return _mixed([(chance, self._of_leaf(board, leaf, healths, reply)) for chance, leaf in leaves])

    def _of_leaf(self, board: Hashable, leaf: Leaf, healths: Healths, reply: str) -> Odds:
        damage, model = leaf.damage, self.machine.health
        if not (damage and leaf.if_out):
            return self._of(self._after(board, leaf.outcome), healths, reply)
        victim, later = damage.victim, Counter[Odds]()
        hurt, out = self._after(board, leaf.outcome), self._after(board, leaf.if_out)
        mean, amounts = leaf.amounts.mean(), list(leaf.amounts.items())
        if self.averages or (hurt == out and isinstance(hurt, Odds)):
            amounts = [(round(mean), 1)]
        self.budget.spend(len(amounts))
        for amount, weight in amounts:
            health = model.harmed(healths[victim], amount, damage)
            left = (*healths[:victim], health, *healths[victim + 1 :])
            later[self._of(out if model.is_out(health) else hurt, left, reply)] += weight
        dealt = Odds(_ZERO, _ZERO, mean) if victim == self.actor else Odds(_ZERO, mean)
        return _mixed(
            [
                *((Fraction(weight, later.total()), odds) for odds, weight in later.items()),
                (Fraction(1), dealt),
            ]
        )


@lru_cache(maxsize=1024)
def _tree(scene: Scene, only: str | None) -> ChanceTree[Fraction]:
    """Trees are cached, as the same moves come up turn after turn."""
    return chance_tree(scene, Fraction, only=only)


def _mixed(parts: Sequence[tuple[Fraction, Odds]]) -> Odds:
    return Odds(*(sum((chance * odds[at] for chance, odds in parts if odds[at]), _ZERO) for at in range(3)))
