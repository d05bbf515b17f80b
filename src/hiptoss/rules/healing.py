"""These steps heal a fighter, by an effect or as his place in the order comes round."""

from hiptoss.core.machine import Healing, Log, Outcome, Recovery, Scene
from hiptoss.rules.board import Value
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Context
from hiptoss.rules.steps import Step, Steps


class RestoreHealth(Step, frozen=True):
    healing: Healing

    def run(self, builder: BoardBuilder) -> Scene | None:
        status = builder[self.healing.fighter]
        if status.past_healing or (status.out and self.healing.how == "fast healing"):
            return None
        return HealingScene(self.healing)


class HealingScene(Value, frozen=True):
    healing: Healing

    def ask(self) -> Healing:
        return self.healing

    def answer(self, recovery: Recovery, log: Log, /) -> Outcome:
        return Outcome((Recover(self.healing.fighter, recovery, self.healing.how == "regeneration"),))


class Recover(Step, frozen=True):
    """The board learns what some healing came to."""

    fighter: int
    recovery: Recovery
    regenerating: bool

    def run(self, builder: BoardBuilder) -> None:
        if not builder[self.fighter].out:
            return
        if self.recovery is Recovery.ABOVE_ZERO:
            builder.revive(self.fighter)
        elif self.recovery is Recovery.SOME:
            builder.unflag(self.fighter, "past-regenerating")
        elif self.regenerating:  # only lethal damage is left, and it keeps him down
            builder.flag(self.fighter, "past-regenerating")


def natural_healing(context: Context, fighter: int) -> Steps:
    """Returns the steps for his regeneration and fast healing."""
    sheet = context.all_stats[fighter].sheet
    regained = [Healing(fighter, sheet.regeneration.amount, "regeneration")] if sheet.regeneration else []
    regained += [Healing(fighter, sheet.fast_healing, "fast healing")] * bool(sheet.fast_healing)
    return tuple(map(RestoreHealth, regained))
