"""The order of an exchange: attack, reply, confirmation, damage."""

from enum import IntEnum, auto
from typing import Any, NamedTuple

from hiptoss.core.events import Replied
from hiptoss.core.machine import NO_REPLY, Log, Outcome, Question, ReplyChoice, ReplyOption
from hiptoss.core.rolls import Damage, Grade, Mark, Roll, Verdict
from hiptoss.rules.effects import Aftermath, Change, Intent


class Blow(NamedTuple):
    """What follows when an attack, or a reply to it, succeeds."""

    aftermath: Aftermath
    damage: Damage | None = None
    confirm: Roll | None = None
    multiplier: int = 2


class Reply(NamedTuple):
    id: str
    name: str
    roll: Roll
    blow: Blow
    counters: bool  # its own die threatens, where a block leaves the attack's threat standing


class Plan(NamedTuple):
    """Every number of one exchange, worked out before the first die."""

    intent: Intent
    roll: Roll | None  # None where the blow is certain
    blow: Blow
    missed: Aftermath = Aftermath()
    replies: tuple[Reply, ...] = ()


class Stage(IntEnum):
    ATTACK = auto()
    CHOOSE_REPLY = auto()
    ROLL_REPLY = auto()
    CONFIRM = auto()
    DAMAGE = auto()


class Exchange(NamedTuple):
    plan: Plan
    stage: Stage = Stage.ATTACK
    reply: str = NO_REPLY  # the one being rolled, or the one that succeeded
    threat: bool = False  # by the damage stage: confirmed
    total: int = 0  # of the attack, for as long as it matters

    @staticmethod
    def of(plan: Plan) -> "Exchange | Outcome":
        return Exchange(plan) if plan.roll else Exchange(plan)._strike(NO_REPLY, threat=False)

    def ask(self) -> Question:
        plan, blow = self.plan, self._blow(self.reply)
        match self.stage:
            case Stage.ATTACK:
                assert plan.roll
                return plan.roll
            case Stage.CHOOSE_REPLY:
                options = [ReplyOption(NO_REPLY, "No reply", None, plan.blow.damage)]
                options += [ReplyOption(r.id, r.name, r.roll, r.blow.damage) for r in plan.replies]
                actor, action, _ = plan.intent
                return ReplyChoice(
                    plan.replies[0].roll.fighter, tuple(options), actor, action.move, self.total
                )
            case Stage.ROLL_REPLY:
                return self._reply(self.reply).roll._replace(against=Mark(plan.intent.actor, "", self.total))
            case Stage.CONFIRM:
                assert blow.confirm
                return blow.confirm
            case Stage.DAMAGE:
                assert blow.damage
                return blow.damage.multiplied(blow.multiplier) if self.threat else blow.damage

    def answer(self, answer: Any, log: Log, /) -> "Exchange | Outcome":
        match self.stage:
            case Stage.ATTACK:
                return self._attacked(answer)
            case Stage.CHOOSE_REPLY:
                return self._chosen(answer, log)
            case Stage.ROLL_REPLY:
                return self._replied(answer)
            case Stage.CONFIRM:
                return Exchange(self.plan, Stage.DAMAGE, self.reply, answer.verdict.succeeded)
            case Stage.DAMAGE:
                aftermath, damage, *_ = self._blow(self.reply)
                assert damage
                return Outcome(
                    aftermath.after(Change("out" if answer else "hurt", damage.dealer, damage.victim))
                )

    def replanned(self, plan: Plan) -> "Exchange | Outcome":
        """With new numbers for the rolls to come. A hit lands in full if its reply has become impossible."""
        going_on, offered = self._replace(plan=plan), [reply.id for reply in plan.replies]
        if self.reply not in (NO_REPLY, *offered) or (self.stage is Stage.CHOOSE_REPLY and not offered):
            return going_on._strike(NO_REPLY, self.threat and self.stage is not Stage.DAMAGE)
        return going_on

    def _attacked(self, grade: Grade) -> "Exchange | Outcome":
        if not grade.verdict.succeeded:
            return Outcome(self.plan.missed)
        threat = grade.verdict is Verdict.THREAT
        if self.plan.replies:
            return Exchange(self.plan, Stage.CHOOSE_REPLY, NO_REPLY, threat, grade.total)
        return self._strike(NO_REPLY, threat)

    def _chosen(self, choice: str, log: Log) -> "Exchange | Outcome":
        if choice == NO_REPLY:
            return self._strike(NO_REPLY, self.threat)
        reply = self._reply(choice)
        log.append(Replied(reply.roll.fighter, reply.id, reply.name))
        return Exchange(self.plan, Stage.ROLL_REPLY, choice, self.threat, self.total)

    def _replied(self, grade: Grade) -> "Exchange | Outcome":
        if not grade.verdict.succeeded:
            return self._strike(NO_REPLY, self.threat)
        counters = self._reply(self.reply).counters
        return self._strike(self.reply, grade.verdict is Verdict.THREAT if counters else self.threat)

    def _strike(self, reply: str, threat: bool) -> "Exchange | Outcome":
        blow = self._blow(reply)
        if not blow.damage:
            return Outcome(blow.aftermath)
        return Exchange(self.plan, Stage.CONFIRM if threat else Stage.DAMAGE, reply)

    def _reply(self, choice: str) -> Reply:
        return next(reply for reply in self.plan.replies if reply.id == choice)

    def _blow(self, reply: str) -> Blow:
        return self.plan.blow if reply == NO_REPLY else self._reply(reply).blow
