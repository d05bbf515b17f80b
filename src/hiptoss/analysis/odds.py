"""Exact odds of one move, from walking every branch of the machine."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from hiptoss.core.events import Settled
from hiptoss.core.machine import (
    NO_REPLY,
    Action,
    Health,
    Log,
    Machine,
    MoveChoice,
    Position,
    ReplyChoice,
    advance,
)
from hiptoss.core.rolls import Damage, Roll

_ZERO, _ONE = Fraction(0), Fraction(1)


class Odds(NamedTuple):
    """`lands`: the move succeeds, and is not blocked or countered. Damage is the mean, uncapped."""

    lands: Fraction = _ZERO
    damage_to_target: Fraction = _ZERO
    damage_to_actor: Fraction = _ZERO


def move_odds(
    machine: Machine, position: Position, healths: Sequence[Health], action: Action
) -> dict[str, Odds]:
    """The odds for each reply that the target could pick, supposing that he does whenever he is hit."""
    plain = _Walk.of_move(machine, position, healths, NO_REPLY)
    found = {NO_REPLY: plain.odds(position, action)}
    for reply in plain.offered:
        if reply != NO_REPLY:
            found[reply] = _Walk.of_move(machine, position, healths, reply).odds(position, action)
    return found


def unanswered_odds(machine: Machine, position: Position, healths: Sequence[Health], action: Action) -> Odds:
    """The odds if the target does not reply."""
    return _Walk.of_move(machine, position, healths, NO_REPLY).odds(position, action)


def reply_odds(machine: Machine, position: Position, healths: Sequence[Health]) -> dict[str, Odds]:
    """The odds of the move that has just hit, for each reply to it."""
    question = position.scene.ask()
    assert isinstance(question, ReplyChoice)
    walk = _Walk(machine, healths, question.attacker, NO_REPLY)
    return {option.reply: walk.odds(position, option.reply) for option in question.options}


class _Sum(NamedTuple):
    """Odds so far, and the chance of having to start again from a roll that is still being walked."""

    odds: Odds
    again: Fraction = _ZERO
    from_roll: Position | None = None


class _Walk:
    def __init__(self, machine: Machine, healths: Sequence[Health], actor: int, reply: str) -> None:
        self.machine = machine
        self.healths = healths
        self.actor = actor
        self.reply = reply
        self.offered: dict[str, None] = {}
        self._known: dict[Position, _Sum] = {}

    @staticmethod
    def of_move(machine: Machine, position: Position, healths: Sequence[Health], reply: str) -> "_Walk":
        question = position.scene.ask()
        assert isinstance(question, MoveChoice)
        return _Walk(machine, healths, question.fighter, reply)

    def odds(self, position: Position, answer: object) -> Odds:
        return self._after(position, answer).odds

    def _after(self, position: Position, answer: object) -> _Sum:
        log: Log = []
        position = advance(self.machine, position, answer, log)
        for event in log:
            if isinstance(event, Settled):
                return _Sum(Odds(Fraction(event.landed)))
        if (known := self._known.get(position)) is None:
            self._known[position] = _Sum(Odds(), _ONE, position)
            known = self._known[position] = self._walk(position)
        return known

    def _walk(self, position: Position) -> _Sum:
        question = position.scene.ask()
        if isinstance(question, Roll):
            ways = question.dice.distribution().ways
            return self._mix(position, [(grade, Fraction(n, ways)) for grade, n in question.grades()])
        if isinstance(question, Damage):
            return self._damage(position, question)
        assert isinstance(question, ReplyChoice)
        self.offered.update(dict.fromkeys(option.reply for option in question.options))
        return self._after(position, self.reply)

    def _damage(self, position: Position, damage: Damage) -> _Sum:
        model, health, amounts = self.machine.health, self.healths[damage.victim], damage.distribution()
        out = amounts.chance(lambda amount: model.is_out(model.harmed(health, amount, damage)))
        lands, to_target, to_actor = self._mix(position, [(True, out), (False, 1 - out)]).odds
        if damage.victim == self.actor:
            return _Sum(Odds(lands, to_target, to_actor + amounts.mean()))
        return _Sum(Odds(lands, to_target + amounts.mean(), to_actor))

    def _mix(self, position: Position, branches: Sequence[tuple[object, Fraction]]) -> _Sum:
        sums, again, from_roll = [_ZERO] * 3, _ZERO, None
        for answer, chance in branches:
            if chance:
                branch = self._after(position, answer)
                sums = [
                    so_far + chance * part if part else so_far
                    for so_far, part in zip(sums, branch.odds, strict=True)
                ]
                if branch.from_roll:
                    again, from_roll = again + chance * branch.again, branch.from_roll
        if from_roll == position:  # a tie is rolled again: the other results share out its chance
            return _Sum(Odds(*(part / (1 - again) for part in sums)))
        return _Sum(Odds(*sums), again, from_roll)
