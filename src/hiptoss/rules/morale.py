"""A side checks its morale when it takes its first loss, and again when it has lost half."""

from hiptoss.core.dice import Dice
from hiptoss.core.events import MoraleChecked
from hiptoss.core.machine import Scene
from hiptoss.core.rolls import Grade, Purpose
from hiptoss.rules import turns
from hiptoss.rules.board import Flag
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Context
from hiptoss.rules.scenes import RollStep
from hiptoss.rules.steps import Step, Steps

MORALE_DICE = Dice(((2, 6),))
_LOST = ("out", "dead", "bound", "beaten")


def morale_checks(context: Context) -> Steps:
    """Returns the steps that follow a move which is about to be made."""
    sides = {stats.side for stats in context.all_stats if stats.sheet.morale}
    in_order = dict.fromkeys(stats.side for stats in context.all_stats) if sides else ()
    return tuple([CountLosses(side, _losses(context, side)) for side in in_order if side in sides])


def _members(context: Context, side: str) -> list[int]:
    everyone = enumerate(zip(context.all_stats, context.board.fighters, strict=True))
    return [fighter for fighter, (stats, status) in everyone if stats.side == side and not status.removed]


def _losses(context: Context, side: str) -> int:
    everyone = zip(context.all_stats, context.board.fighters, strict=True)
    return sum([status.absence in _LOST for stats, status in everyone if stats.side == side])


class CountLosses(Step, frozen=True):
    side: str
    before: int  # the side's losses before the move

    def run(self, builder: BoardBuilder) -> Steps | None:
        if (now := _losses(builder, self.side)) <= self.before:
            return None
        members = _members(builder, self.side)
        passed: dict[Flag, bool] = {
            "checked-first-loss": not self.before,
            "checked-half-lost": 2 * self.before < len(members) <= 2 * now,
        }
        marks = [
            mark for mark in passed if passed[mark] and not any(mark in builder[m].flags for m in members)
        ]
        for mark in marks:
            for member in members:
                builder.flag(member, mark)
        return (RollMorale(self.side),) if marks else None


class RollMorale(RollStep, frozen=True):
    side: str

    def run(self, builder: BoardBuilder) -> Scene | Steps | None:
        wavering = _may_lose_heart(builder, self.side)
        if not wavering or turns.result(builder):
            return None
        return self.roll_dice(min(wavering), Purpose.MORALE, MORALE_DICE)

    def rolled(self, grade: Grade) -> Steps:
        return (LoseHeart(self.side, grade.total),)


class LoseHeart(Step, frozen=True):
    side: str
    total: int

    def run(self, builder: BoardBuilder) -> None:
        wavering = _may_lose_heart(builder, self.side)
        broken = [who for who, morale in wavering.items() if morale < self.total and builder.can_act(who)]
        builder.log.append(MoraleChecked(min(wavering), held=not broken))
        for fighter in broken:
            caught = builder[fighter].grappling is not None or builder.board.holders_of(fighter)
            builder.leave_fight(fighter, "surrendered" if caught else "fled")


def _may_lose_heart(context: Context, side: str) -> dict[int, int]:
    """Returns those of the side who are in the fight and have a morale score, with that score."""
    in_fight = (member for member in _members(context, side) if not context.board.fighters[member].out)
    return {member: morale for member in in_fight if (morale := context.all_stats[member].sheet.morale)}
