"""These are the scenes beside an exchange: a choice of move, an opposed check, a single roll, and the end."""

from typing import Any

from msgspec.structs import replace

from hiptoss.core.dice import Dice
from hiptoss.core.machine import FightOver, Log, Outcome, Prompt, Scene
from hiptoss.core.rolls import Grade, Modifiers, Purpose, Roll, TargetNumber, Verdict, itemized, total
from hiptoss.rules.board import NextRollModifier, Value
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.steps import FallAsleep, Step, Steps


class GameOver(Value, frozen=True):
    over: FightOver

    def ask(self) -> FightOver:
        return self.over

    def answer(self, answer: Any, log: Log, /) -> Outcome:
        raise AssertionError("the fight is over")


class OpposedCheck(Value, frozen=True):
    step: Step
    actor: int
    actors: Modifiers
    other: int
    others: Modifiers
    won: Steps
    lost: Steps = ()
    first: int | None = None  # the actor's total
    purpose: Purpose = Purpose.CHECK

    def ask(self) -> Roll:
        if self.first is None:
            return Roll(self.actor, self.purpose, self.actors)
        edge = total(self.others) - total(self.actors)
        tie = Verdict.TIE if edge == 0 else Verdict.HIT if edge > 0 else Verdict.MISS
        needed = TargetNumber(self.actor, "", self.first)
        return Roll(self.other, self.purpose, self.others, needed, naturals=False, tie=tie)

    def answer(self, grade: Grade, log: Log, /) -> "OpposedCheck | Outcome":
        if self.first is None:
            return replace(self, first=grade.total)
        if grade.verdict is Verdict.TIE:
            return replace(self, first=None)
        return Outcome(self.lost if grade.verdict.succeeded else self.won)


class RollStep(Step, frozen=True):
    """A step that makes one roll, and goes on according to its result."""

    def rolled(self, grade: Grade) -> Steps:
        raise NotImplementedError

    def roll_dice(self, roller: int, purpose: Purpose, dice: Dice) -> "SingleRoll | Steps":
        """Asks for a total. A plain number needs no roll."""
        if not dice.groups:
            return self.rolled(Grade(Verdict.NONE, dice.bonus))
        return SingleRoll(self, Roll(roller, purpose, itemized(("", dice.bonus)), dice=dice.bare))


class SingleRoll(Value, frozen=True):
    step: RollStep
    roll: Roll

    def ask(self) -> Roll:
        return self.roll

    def answer(self, grade: Grade, log: Log, /) -> Outcome:
        return Outcome(self.step.rolled(grade))


class RollSleep(RollStep, frozen=True):
    roller: int
    victim: int
    dice: Dice

    def run(self, builder: BoardBuilder) -> Scene | Steps | None:
        immune = "sleep" in builder.all_stats[self.victim].sheet.immune
        if immune or builder[self.victim].out or builder[self.roller].out:
            return None
        return self.roll_dice(self.roller, Purpose.SLEEP, self.dice)

    def rolled(self, grade: Grade) -> Steps:
        return (FallAsleep(self.victim, grade.total),)


class WithNextRollModifiers(Value, frozen=True):
    """This wraps a scene, and adds the game master's next-roll modifiers to it as they fall due."""

    inner: Scene
    unused: tuple[NextRollModifier, ...]

    def ask(self) -> Prompt:
        question = self.inner.ask()
        if isinstance(question, Roll) and (due := self._due(question)):
            return question._replace(modifiers=question.modifiers + tuple(each.modifier for each in due))
        return question

    def answer(self, answer: Any, log: Log, /) -> Scene | Outcome:
        due, after = self._due(self.inner.ask()), self.inner.answer(answer, log)
        unused = tuple(each for each in self.unused if each not in due)
        if isinstance(after, Outcome):
            return Outcome((_KeepUnused(unused), *after.steps))
        return WithNextRollModifiers(after, unused)

    def _due(self, question: Prompt) -> list[NextRollModifier]:
        if isinstance(question, Roll) and question.purpose in _TAKE_NEXT_ROLL_MODIFIERS:
            return [each for each in self.unused if each.fighter == question.fighter]
        return []


class _KeepUnused(Step, frozen=True):
    unused: tuple[NextRollModifier, ...]

    def run(self, builder: BoardBuilder) -> None:
        builder.set_board(next_roll=self.unused)


_TAKE_NEXT_ROLL_MODIFIERS = (
    Purpose.ATTACK,
    Purpose.REPLY,
    Purpose.CONFIRM,
    Purpose.CHECK,
    Purpose.TRIP,
    Purpose.SAVE,
)
