"""The scenes beside an exchange: a choice of move, an opposed check, the sleep die, the end."""

from typing import Any, NamedTuple

from hiptoss.core.dice import Dice
from hiptoss.core.machine import Action, FightOver, Log, MoveChoice, Outcome, Question, Scene
from hiptoss.core.rolls import Grade, Modifiers, Purpose, Roll, TargetNumber, Verdict, itemized, total
from hiptoss.rules.board import NextRollModifier
from hiptoss.rules.effects import Aftermath, Change, Intent


class Choosing(NamedTuple):
    choice: MoveChoice

    def ask(self) -> MoveChoice:
        return self.choice

    def answer(self, action: Action, log: Log, /) -> Outcome:
        return Outcome(Intent(self.choice.fighter, action))


class Finished(NamedTuple):
    over: FightOver

    def ask(self) -> FightOver:
        return self.over

    def answer(self, answer: Any, log: Log, /) -> Outcome:
        raise AssertionError("the fight is over")


class Contest(NamedTuple):
    """An opposed check."""

    intent: Intent
    other: int
    actors: Modifiers
    others: Modifiers
    won: Aftermath
    lost: Aftermath
    first: int | None = None  # the actor's total

    def ask(self) -> Roll:
        if self.first is None:
            return Roll(self.intent.actor, Purpose.CHECK, self.actors)
        edge = total(self.others) - total(self.actors)
        tie = Verdict.TIE if edge == 0 else Verdict.HIT if edge > 0 else Verdict.MISS
        mark = TargetNumber(self.intent.actor, "", self.first)
        return Roll(self.other, Purpose.CHECK, self.others, mark, naturals=False, tie=tie)

    def answer(self, grade: Grade, log: Log, /) -> "Contest | Outcome":
        if self.first is None:
            return self._replace(first=grade.total)
        if grade.verdict is Verdict.TIE:
            return self._replace(first=None)
        return Outcome(self.lost if grade.verdict.succeeded else self.won)


class Dozing(NamedTuple):
    """The roll for how long the victim sleeps."""

    intent: Intent
    roller: int
    victim: int
    dice: Dice
    aftermath: Aftermath

    def begun(self) -> "Dozing | Outcome":
        """A fixed number of rounds needs no roll."""
        return self if self.dice.groups else self._slept(self.dice.bonus)

    def ask(self) -> Roll:
        return Roll(self.roller, Purpose.SLEEP, itemized(("", self.dice.bonus)), dice=self.dice.bare)

    def answer(self, grade: Grade, log: Log, /) -> Outcome:
        return self._slept(grade.total)

    def _slept(self, turns: int) -> Outcome:
        return Outcome(self.aftermath.after(Change("sleep", self.roller, self.victim, turns)))


class Nudged(NamedTuple):
    """Any scene, with the game master's next-roll modifiers added to it as they fall due."""

    inner: Any  # a scene; in the outcome, its outcome
    nudges: tuple[NextRollModifier, ...]

    def ask(self) -> Question:
        question: Question = self.inner.ask()
        if due := self._due(question):
            assert isinstance(question, Roll)
            return question._replace(modifiers=question.modifiers + tuple(n.modifier for n in due))
        return question

    def answer(self, answer: Any, log: Log, /) -> Scene | Outcome:
        due = self._due(self.inner.ask())
        after = Nudged(self.inner.answer(answer, log), tuple(n for n in self.nudges if n not in due))
        return Outcome(after) if isinstance(after.inner, Outcome) else after

    def _due(self, question: Question) -> list[NextRollModifier]:
        if isinstance(question, Roll) and question.purpose in _NUDGEABLE:
            return [nudge for nudge in self.nudges if nudge.fighter == question.fighter]
        return []


_NUDGEABLE = (Purpose.ATTACK, Purpose.REPLY, Purpose.CONFIRM, Purpose.CHECK)
