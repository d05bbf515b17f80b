"""The exact odds of one move come from walking every branch of the machine."""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple, cast

from hiptoss.analysis.chance_trees import ChanceTree, Leaf, chance_tree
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

Healths = tuple[Health, ...]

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
    search = _OddsSearch(machine, position)
    found = {NO_REPLY: search.of_action(action, tuple(healths), NO_REPLY)}
    return found | {reply: search.of_action(action, tuple(healths), reply) for reply in list(search.offered)}


def unanswered_odds(machine: Machine, position: Position, healths: Sequence[Health], action: Action) -> Odds:
    """Returns the odds if the target does not reply."""
    return _OddsSearch(machine, position, only=NO_REPLY).of_action(action, tuple(healths), NO_REPLY)


def reply_odds(machine: Machine, position: Position, healths: Sequence[Health]) -> dict[str, Odds]:
    """Returns the odds of the move that has just hit, for each reply to it."""
    question, search = position.scene.ask(), _OddsSearch(machine, position)
    assert isinstance(question, ReplyChoice)
    return {
        option.reply: search.of_scene(position, tuple(healths), option.reply) for option in question.options
    }


class _OddsSearch:
    """This walks one move to its end. Health is followed because whoever goes out cuts the move short."""

    def __init__(self, machine: Machine, position: Position, only: str | None = None) -> None:
        question = position.scene.ask()
        assert isinstance(question, MoveChoice | ReplyChoice)
        self.actor = question.fighter if isinstance(question, MoveChoice) else question.attacker
        self.machine = machine
        self.position = position
        self.only = only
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
        tree, chances = _tree(position.scene, self.only), dict[int, Fraction]()
        for branch in tree.branches:
            if branch.choice:
                self.offered |= dict.fromkeys(branch.options)
            for number, chance in branch.options[reply if branch.choice else ""].items():
                chances[number] = chances.get(number, _ZERO) + branch.chance * chance
        leaves = ((chance, tree.leaves[at]) for at, chance in chances.items())
        return _mixed(
            [(chance, self._of_leaf(position.board, leaf, healths, reply)) for chance, leaf in leaves]
        )

    def _of_leaf(self, board: Hashable, leaf: Leaf, healths: Healths, reply: str) -> Odds:
        damage, model = leaf.damage, self.machine.health
        if not (damage and leaf.if_out):
            return self._of(self._after(board, leaf.outcome), healths, reply)
        victim, later = damage.victim, Counter[Odds]()
        hurt, out = self._after(board, leaf.outcome), self._after(board, leaf.if_out)
        for amount, weight in leaf.amounts.items() if hurt != out or isinstance(hurt, Position) else [(0, 1)]:
            health = model.harmed(healths[victim], amount, damage)
            left = (*healths[:victim], health, *healths[victim + 1 :])
            later[self._of(out if model.is_out(health) else hurt, left, reply)] += weight
        mean = leaf.amounts.mean()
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
