"""The exact odds of one move come from walking every branch of the machine."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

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
    walk = _OddsSearch(machine, position, healths)
    after = position.scene.answer(action, [])
    found = {NO_REPLY: walk.odds(position.board, after, NO_REPLY)}
    return found | {reply: walk.odds(position.board, after, reply) for reply in list(walk.offered)}


def unanswered_odds(machine: Machine, position: Position, healths: Sequence[Health], action: Action) -> Odds:
    """Returns the odds if the target does not reply."""
    walk = _OddsSearch(machine, position, healths, only=NO_REPLY)
    return walk.odds(position.board, position.scene.answer(action, []), NO_REPLY)


def reply_odds(machine: Machine, position: Position, healths: Sequence[Health]) -> dict[str, Odds]:
    """Returns the odds of the move that has just hit, for each reply to it."""
    question, walk = position.scene.ask(), _OddsSearch(machine, position, healths)
    assert isinstance(question, ReplyChoice)
    return {option.reply: walk.odds(*position, option.reply) for option in question.options}


class _OddsSearch:
    def __init__(
        self, machine: Machine, position: Position, healths: Sequence[Health], only: str | None = None
    ) -> None:
        question = position.scene.ask()
        assert isinstance(question, MoveChoice | ReplyChoice)
        self.actor = question.fighter if isinstance(question, MoveChoice) else question.attacker
        self.machine = machine
        self.healths = healths
        self.only = only
        self.offered: dict[str, None] = {}

    def odds(self, board: object, scene: Scene | Outcome, reply: str) -> Odds:
        if isinstance(scene, Outcome):
            log: Log = []
            applied = self.machine.apply(board, scene, log)
            if isinstance(applied, Position):
                return self.odds(*applied, reply)
            return Odds(Fraction(any(event.landed for event in log if isinstance(event, Settled))))
        tree, chances = _tree(scene, self.only), dict[int, Fraction]()
        for branch in tree.branches:
            if branch.choice:
                self.offered |= dict.fromkeys(branch.options)
            for number, chance in branch.options[reply if branch.choice else ""].items():
                chances[number] = chances.get(number, _ZERO) + branch.chance * chance
        return _mixed([(chance, self._leaf(board, tree.leaves[at], reply)) for at, chance in chances.items()])

    def _leaf(self, board: object, end: Leaf, reply: str) -> Odds:
        outcome, damage, if_out, _ = end
        if not (damage and if_out):
            return self.odds(board, outcome, reply)
        model, health, amounts = self.machine.health, self.healths[damage.victim], end.amounts
        out = amounts.chance(lambda amount: model.is_out(model.harmed(health, amount, damage)))
        ways = [
            (chance, self.odds(board, way, reply))
            for chance, way in ((out, if_out), (1 - out, outcome))
            if chance
        ]
        dealt = (
            Odds(_ZERO, _ZERO, amounts.mean()) if damage.victim == self.actor else Odds(_ZERO, amounts.mean())
        )
        return _mixed([*ways, (Fraction(1), dealt)])


@lru_cache(maxsize=1024)
def _tree(scene: Scene, only: str | None) -> ChanceTree[Fraction]:
    """Trees are cached, as the same moves come up turn after turn."""
    return chance_tree(scene, Fraction, only=only)


def _mixed(parts: Sequence[tuple[Fraction, Odds]]) -> Odds:
    return Odds(*(sum((chance * odds[at] for chance, odds in parts if odds[at]), _ZERO) for at in range(3)))
