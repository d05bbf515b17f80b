"""An exchange is one attack, in its order: the attack roll, the reply, the confirmation and the damage."""

from enum import IntEnum, auto
from typing import Any

from msgspec.structs import replace

from hiptoss.core.events import CannotReply, Replied
from hiptoss.core.machine import NO_REPLY, Harm, Log, Outcome, Prompt, ReplyChoice, ReplyOption
from hiptoss.core.rolls import Damage, Grade, Roll, TargetNumber, Verdict
from hiptoss.rules.board import Value
from hiptoss.rules.context import Context
from hiptoss.rules.steps import GoOut, MoveStep, Step, Steps, Wake


class Blow(Value, frozen=True):
    """What follows when an attack, or a reply to it, succeeds."""

    steps: Steps
    damage: Damage | None = None
    confirm: Roll | None = None
    multiplier: int = 2


def blow(
    context: Context, steps: Steps, damage: Damage | None, confirm: Roll | None = None, multiplier: int = 2
) -> Blow:
    """Returns a blow that also wakes its victim, if he sleeps and it hurts him."""
    if damage and context.totals(damage.victim).ended_by_damage:
        steps = (Wake(damage.victim), *steps)
    return Blow(steps, damage, confirm, multiplier)


class Reply(Value, frozen=True):
    id: str
    name: str
    roll: Roll  # with no target number, it has the attack's total to reach
    blow: Blow
    counters: bool  # its own die threatens, where a block leaves the attack's threat standing
    failed: Steps = ()  # what follows if its roll fails


class Plan(Value, frozen=True):
    """Every number of one exchange, worked out before the first die."""

    step: Step
    roll: Roll | None  # None where the blow is certain
    blow: Blow
    missed: Steps = ()
    replies: tuple[Reply, ...] = ()
    reply_first: bool = False  # the reply is picked before the attack is rolled
    reply_costs: Steps = ()  # what rolling any reply leaves behind
    no_reply_because: str = ""  # what keeps a martial artist from replying

    def begin(self) -> "Exchange | Steps":
        if self.roll:
            return Exchange(self, Phase.CHOOSE_REPLY if self.reply_first and self.replies else Phase.ATTACK)
        return Exchange(self, Phase.DAMAGE, hit=Verdict.HIT) if self.blow.damage else self.blow.steps


class Phase(IntEnum):
    ATTACK = auto()
    CHOOSE_REPLY = auto()
    ROLL_REPLY = auto()
    CONFIRM = auto()
    DAMAGE = auto()


class Exchange(Value, frozen=True):
    plan: Plan
    phase: Phase = Phase.ATTACK
    reply: str = NO_REPLY  # the one picked; from the confirmation on, the one that succeeded
    hit: Verdict = Verdict.NONE  # how good the blow is, once there is one
    total: int = 0  # of the attack, for as long as it matters
    costs: Steps = ()

    @property
    def step(self) -> Step:
        return self.plan.step

    def ask(self) -> Prompt:
        plan = self.plan
        match self.phase:
            case Phase.ATTACK:
                assert plan.roll
                return plan.roll
            case Phase.CHOOSE_REPLY:
                assert isinstance(plan.step, MoveStep)
                options = [ReplyOption(NO_REPLY, "No reply", None, plan.blow.damage)]
                options += [ReplyOption(r.id, r.name, r.roll, r.blow.damage) for r in plan.replies]
                first, move = plan.replies[0].roll, plan.step.action.move
                to_beat = self.total if self.hit and not first.against else None
                return ReplyChoice(
                    first.fighter, tuple(options), plan.step.actor, move, bool(self.hit), to_beat
                )
            case Phase.ROLL_REPLY:
                assert plan.roll
                roll = self._reply(self.reply).roll
                return roll._replace(against=roll.against or TargetNumber(plan.roll.fighter, "", self.total))
            case Phase.CONFIRM:
                confirm = self._blow(self.reply).confirm
                assert confirm
                return confirm
            case Phase.DAMAGE:
                struck = self._blow(self.reply)
                assert struck.damage
                critical = self.hit is Verdict.CRITICAL
                return struck.damage.multiplied(struck.multiplier) if critical else struck.damage

    def answer(self, answer: Any, log: Log, /) -> "Exchange | Outcome":
        match self.phase:
            case Phase.ATTACK:
                return self._attacked(answer, log)
            case Phase.CHOOSE_REPLY:
                return self._chosen(answer, log)
            case Phase.ROLL_REPLY:
                return self._replied(answer)
            case Phase.CONFIRM:
                return self._strike(self.reply, Verdict.CRITICAL if answer.verdict.succeeded else Verdict.HIT)
            case Phase.DAMAGE:
                return self._dealt(answer)

    def replanned(self, plan: Plan) -> "Exchange | Outcome":
        """Takes new numbers for the rolls to come. A hit lands in full if its reply has become impossible."""
        going_on, offered = replace(self, plan=plan), [reply.id for reply in plan.replies]
        if self.reply in (NO_REPLY, *offered) and (offered or self.phase is not Phase.CHOOSE_REPLY):
            return going_on
        if not self.hit:
            return Exchange(plan)
        return going_on._strike(NO_REPLY, self.hit if self.phase < Phase.CONFIRM else Verdict.HIT)

    def _attacked(self, grade: Grade, log: Log) -> "Exchange | Outcome":
        if not grade.verdict.succeeded:
            return Outcome(self.plan.missed)
        if self.plan.no_reply_because and self.plan.blow.damage:
            log.append(CannotReply(self.plan.blow.damage.victim, self.plan.no_reply_because))
        if self.reply != NO_REPLY:
            return Exchange(self.plan, Phase.ROLL_REPLY, self.reply, *grade)
        if self.plan.replies and not self.plan.reply_first:
            return Exchange(self.plan, Phase.CHOOSE_REPLY, NO_REPLY, *grade)
        return self._strike(NO_REPLY, grade.verdict)

    def _chosen(self, choice: str, log: Log) -> "Exchange | Outcome":
        if choice != NO_REPLY:
            reply = self._reply(choice)
            log.append(Replied(reply.roll.fighter, reply.id, reply.name))
        if not self.hit:
            return Exchange(self.plan, Phase.ATTACK, choice)
        if choice == NO_REPLY:
            return self._strike(NO_REPLY, self.hit)
        return Exchange(self.plan, Phase.ROLL_REPLY, choice, self.hit, self.total)

    def _replied(self, grade: Grade) -> "Exchange | Outcome":
        costs = self.plan.reply_costs
        if not grade.verdict.succeeded:
            return self._strike(NO_REPLY, self.hit, costs + self._reply(self.reply).failed)
        hit = grade.verdict if self._reply(self.reply).counters else self.hit
        return self._strike(self.reply, hit, costs)

    def _strike(self, reply: str, hit: Verdict, costs: Steps = ()) -> "Exchange | Outcome":
        struck, costs = self._blow(reply), costs or self.costs
        if not struck.damage:
            return Outcome(costs + struck.steps)
        phase = Phase.CONFIRM if hit is Verdict.THREAT else Phase.DAMAGE
        return Exchange(self.plan, phase, reply, hit, 0, costs)

    def _dealt(self, harm: Harm) -> Outcome:
        struck = self._blow(self.reply)
        assert struck.damage
        steps = self.costs + struck.steps
        if harm is Harm.NONE:
            return Outcome(tuple([step for step in steps if not step.needs_damage]))
        return Outcome(
            steps if harm is Harm.HURT else (GoOut(struck.damage.victim, harm is Harm.DEAD), *steps)
        )

    def _reply(self, choice: str) -> Reply:
        for reply in self.plan.replies:
            if reply.id == choice:
                return reply
        raise AssertionError(choice)

    def _blow(self, reply: str) -> Blow:
        return self.plan.blow if reply == NO_REPLY else self._reply(reply).blow
