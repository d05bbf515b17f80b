"""What follows from a move is a queue of steps. This module has those that need no dice."""

from typing import ClassVar

from hiptoss.core.events import Settled, Stepped
from hiptoss.core.machine import Action, Scene
from hiptoss.rules.board import HURT_ARM, Condition, Flag, Hold, Value
from hiptoss.rules.board_builder import BoardBuilder


class Step(Value, frozen=True):
    """One thing for the machine to do.

    It changes the board, or returns further steps to take at once, or returns a scene. One that returns a
    scene must change nothing, because it is run again when the game master changes the fight meanwhile.
    """

    needs_damage: ClassVar[bool] = False  # it is left out after a blow that dealt none

    def run(self, builder: BoardBuilder) -> "Scene | Steps | None":
        raise NotImplementedError


Steps = tuple[Step, ...]


class MoveStep(Step, frozen=True):
    """A step of a move that has not landed yet. The move is cancelled if it becomes illegal meanwhile."""

    actor: int
    action: Action


class FinishMove(Step, frozen=True):
    actor: int
    landed: bool = False
    spends: bool = True
    may_still_wait: bool = False

    def run(self, builder: BoardBuilder) -> None:
        builder.log.append(Settled(self.actor, self.landed))
        if not self.may_still_wait:
            builder.unflag(self.actor, "may-wait")
        if self.spends and builder.board.turn.active == self.actor:
            builder.set_turn(spent=builder.board.turn.spent + 1)


class Change(Step, frozen=True):
    """A change to one fighter, which is left out if he is out by then."""

    fighter: int

    def run(self, builder: BoardBuilder) -> None:
        if not builder.board.fighters[self.fighter].absence:
            self.apply(builder)

    def apply(self, builder: BoardBuilder) -> None:
        raise NotImplementedError


class EndTurn(Change, frozen=True):
    def apply(self, builder: BoardBuilder) -> None:
        if builder.board.turn.active == self.fighter:
            builder.end_turn()


class SetFlag(Change, frozen=True):
    flag: Flag

    def apply(self, builder: BoardBuilder) -> None:
        builder.flag(self.fighter, self.flag)


class CountReply(Change, frozen=True):
    def apply(self, builder: BoardBuilder) -> None:
        builder.set(self.fighter, replies_made=builder[self.fighter].replies_made + 1)


class GoOut(Step, frozen=True):
    fighter: int
    dead: bool = False

    def run(self, builder: BoardBuilder) -> None:
        builder.go_out(self.fighter, dead=self.dead)


class Bind(Change, frozen=True):
    def apply(self, builder: BoardBuilder) -> None:
        builder.leave_fight(self.fighter, "bound")


class Beat(Change, frozen=True):
    ending: str

    def apply(self, builder: BoardBuilder) -> None:
        builder.leave_fight(self.fighter, "beaten", self.ending)


class EndCondition(Change, frozen=True):
    name: str

    def apply(self, builder: BoardBuilder) -> None:
        builder.end(self.fighter, self.name)


class Wake(Change, frozen=True):
    needs_damage: ClassVar[bool] = True

    def apply(self, builder: BoardBuilder) -> None:
        builder.take_damage(self.fighter)


class KnockProne(Change, frozen=True):
    rises: bool = False

    def apply(self, builder: BoardBuilder) -> None:
        builder.knock_prone(self.fighter, rises=self.rises)


class FallAsleep(Change, frozen=True):
    turns: int

    def apply(self, builder: BoardBuilder) -> None:
        builder.fall_asleep(self.fighter, self.turns)


class HurtArm(Change, frozen=True):
    arm: str

    def apply(self, builder: BoardBuilder) -> None:
        builder.give(self.fighter, Condition(HURT_ARM[self.arm]))


class StartGrapple(Change, frozen=True):
    by: int

    def apply(self, builder: BoardBuilder) -> None:
        builder.start_grapple(self.by, self.fighter)


class EndGrapple(Change, frozen=True):
    def apply(self, builder: BoardBuilder) -> None:
        builder.end_grapple(self.fighter)


class Pin(Change, frozen=True):
    by: int

    def apply(self, builder: BoardBuilder) -> None:
        builder.pin(self.fighter, self.by)


class Escape(Change, frozen=True):
    def apply(self, builder: BoardBuilder) -> None:
        if builder[self.fighter].has("pinned"):
            builder.end(self.fighter, "pinned")
        else:
            builder.end_grapple(self.fighter)
            builder.free(self.fighter)


class TakeHold(Change, frozen=True):
    hold: Hold

    def apply(self, builder: BoardBuilder) -> None:
        holder = self.hold.holder
        # An effect of the move may have ended the grapple, or stopped him.
        if builder[holder].grappling == self.fighter and builder.can_act(holder):
            builder.take_hold((self.hold,), builder.book.moves[self.hold.move].name)


class LoseHold(Change, frozen=True):
    def apply(self, builder: BoardBuilder) -> None:
        builder.let_go(self.fighter)


class PileOn(Change, frozen=True):
    holders: tuple[int, ...]

    def apply(self, builder: BoardBuilder) -> None:
        builder.pile_on(self.holders, self.fighter)


class LetGo(Change, frozen=True):
    def apply(self, builder: BoardBuilder) -> None:
        if hold := builder.board.hold_by(self.fighter):
            builder.flag(hold.victim, "was-let-go")
            builder.let_go(self.fighter)


class StepAside(Change, frozen=True):
    def apply(self, builder: BoardBuilder) -> None:
        builder.log.append(Stepped(self.fighter))


def steps_for(
    effects: tuple[str, ...],
    by: int,
    on: int,
    *,
    arm: str = "",
    rises: bool = False,
    group: tuple[int, ...] = (),
) -> Steps:
    """Returns the steps for a row's effects, but for sleep, a hold and the turn's end, which come later."""
    steps: list[Step] = []
    for effect in effects:
        match effect:
            case "prone":
                steps.append(KnockProne(on, rises))
            case "hurt-arm":
                steps.append(HurtArm(on, arm))
            case "grapple" | "pin":
                steps.append((StartGrapple if effect == "grapple" else Pin)(on, by))
            case "end-grapple" | "bind":
                steps.append((Bind if effect == "bind" else EndGrapple)(on))
            case "escape" | "step" | "let-go":
                steps.append({"escape": Escape, "step": StepAside, "let-go": LetGo}[effect](by))
            case "calm":
                steps += EndCondition(by, "calm"), SetFlag(by, "waited")  # he begins anew
            case "pile-on":
                steps.append(PileOn(on, group))
    return tuple(steps)
