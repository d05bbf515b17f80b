"""The order of an exchange: attack, reply, confirmation, damage."""

from enum import IntEnum, auto
from typing import Any, NamedTuple

from hiptoss.core.events import Replied
from hiptoss.core.machine import NO_REPLY, Log, Outcome, Question, ReplyChoice, ReplyOption
from hiptoss.core.rolls import Damage, Grade, Roll, TargetNumber, Verdict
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
    roll: Roll  # with no mark, it has the attack's total to reach
    blow: Blow
    counters: bool  # its own die threatens, where a block leaves the attack's threat standing


class Plan(NamedTuple):
    """Every number of one exchange, worked out before the first die."""

    intent: Intent
    roll: Roll | None  # None where the blow is certain
    blow: Blow
    missed: Aftermath = Aftermath()
    replies: tuple[Reply, ...] = ()
    reply_first: bool = False  # the reply is picked before the attack is rolled
    reply_costs: tuple[Change, ...] = ()  # what rolling any reply leaves behind


class Stage(IntEnum):
    ATTACK = auto()
    CHOOSE_REPLY = auto()
    ROLL_REPLY = auto()
    CONFIRM = auto()
    DAMAGE = auto()


class Exchange(NamedTuple):
    plan: Plan
    stage: Stage = Stage.ATTACK
    reply: str = NO_REPLY  # the one picked; from the confirmation on, the one that succeeded
    hit: Verdict = Verdict.NONE  # how good the blow is, once there is one
    total: int = 0  # of the attack, for as long as it matters
    costs: tuple[Change, ...] = ()

    @staticmethod
    def of(plan: Plan) -> "Exchange | Outcome":
        if not plan.roll:
            return Exchange(plan)._strike(NO_REPLY, Verdict.HIT)
        return Exchange(plan, Stage.CHOOSE_REPLY if plan.reply_first and plan.replies else Stage.ATTACK)

    def ask(self) -> Question:
        plan = self.plan
        match self.stage:
            case Stage.ATTACK:
                assert plan.roll
                return plan.roll
            case Stage.CHOOSE_REPLY:
                options = [ReplyOption(NO_REPLY, "No reply", None, plan.blow.damage)]
                options += [ReplyOption(r.id, r.name, r.roll, r.blow.damage) for r in plan.replies]
                (actor, action, _), first = plan.intent, plan.replies[0].roll
                to_beat = self.total if self.hit and not first.against else None
                return ReplyChoice(first.fighter, tuple(options), actor, action.move, bool(self.hit), to_beat)
            case Stage.ROLL_REPLY:
                roll = self._reply(self.reply).roll
                return (
                    roll
                    if roll.against
                    else roll._replace(against=TargetNumber(plan.intent.actor, "", self.total))
                )
            case Stage.CONFIRM:
                confirm = self._blow(self.reply).confirm
                assert confirm
                return confirm
            case Stage.DAMAGE:
                _, damage, _, multiplier = self._blow(self.reply)
                assert damage
                return damage.multiplied(multiplier) if self.hit is Verdict.CRITICAL else damage

    def answer(self, answer: Any, log: Log, /) -> "Exchange | Outcome":
        match self.stage:
            case Stage.ATTACK:
                return self._attacked(answer)
            case Stage.CHOOSE_REPLY:
                return self._chosen(answer, log)
            case Stage.ROLL_REPLY:
                return self._replied(answer)
            case Stage.CONFIRM:
                return self._strike(self.reply, Verdict.CRITICAL if answer.verdict.succeeded else Verdict.HIT)
            case Stage.DAMAGE:
                aftermath, damage, *_ = self._blow(self.reply)
                assert damage
                harm = Change("out" if answer else "hurt", damage.dealer, damage.victim)
                return Outcome(aftermath.after(harm, *self.costs))

    def replanned(self, plan: Plan) -> "Exchange | Outcome":
        """With new numbers for the rolls to come. A hit lands in full if its reply has become impossible."""
        going_on, offered = self._replace(plan=plan), [reply.id for reply in plan.replies]
        if self.reply in (NO_REPLY, *offered) and (offered or self.stage is not Stage.CHOOSE_REPLY):
            return going_on
        if not self.hit:
            return Exchange(plan)
        return going_on._strike(NO_REPLY, self.hit if self.stage < Stage.CONFIRM else Verdict.HIT)

    def _attacked(self, grade: Grade) -> "Exchange | Outcome":
        if not grade.verdict.succeeded:
            return Outcome(self.plan.missed)
        if self.reply != NO_REPLY:
            return Exchange(self.plan, Stage.ROLL_REPLY, self.reply, *grade)
        if self.plan.replies and not self.plan.reply_first:
            return Exchange(self.plan, Stage.CHOOSE_REPLY, NO_REPLY, *grade)
        return self._strike(NO_REPLY, grade.verdict)

    def _chosen(self, choice: str, log: Log) -> "Exchange | Outcome":
        if choice != NO_REPLY:
            reply = self._reply(choice)
            log.append(Replied(reply.roll.fighter, reply.id, reply.name))
        if not self.hit:
            return Exchange(self.plan, Stage.ATTACK, choice)
        if choice == NO_REPLY:
            return self._strike(NO_REPLY, self.hit)
        return Exchange(self.plan, Stage.ROLL_REPLY, choice, self.hit, self.total)

    def _replied(self, grade: Grade) -> "Exchange | Outcome":
        costs = self.plan.reply_costs
        if not grade.verdict.succeeded:
            return self._strike(NO_REPLY, self.hit, costs)
        return self._strike(
            self.reply, grade.verdict if self._reply(self.reply).counters else self.hit, costs
        )

    def _strike(self, reply: str, hit: Verdict, costs: tuple[Change, ...] = ()) -> "Exchange | Outcome":
        blow, costs = self._blow(reply), costs or self.costs
        if not blow.damage:
            return Outcome(blow.aftermath.after(*costs))
        return Exchange(
            self.plan, Stage.CONFIRM if hit is Verdict.THREAT else Stage.DAMAGE, reply, hit, 0, costs
        )

    def _reply(self, choice: str) -> Reply:
        for reply in self.plan.replies:
            if reply.id == choice:
                return reply
        raise AssertionError(choice)

    def _blow(self, reply: str) -> Blow:
        return self.plan.blow if reply == NO_REPLY else self._reply(reply).blow
