"""The rules give a fighter's baseline figures when he faces his double with nothing else in play."""

from typing import NamedTuple

from hiptoss.core.dice import Dice
from hiptoss.core.machine import Action
from hiptoss.core.rolls import Damage, Purpose, Roll, total
from hiptoss.rulebook import Rulebook
from hiptoss.rules import d20, group_grapple, martial_arts
from hiptoss.rules.board import Board, Hold, Status, Turn
from hiptoss.rules.effects import Aftermath, Intent
from hiptoss.rules.exchange import Blow, Exchange, Plan, Reply
from hiptoss.rules.legality import Context, is_mob_move
from hiptoss.rules.stats import Stats
from hiptoss.sheets import Fighter

HE, DOUBLE = 0, 1


class MoveFigures(NamedTuple):
    roll: int | None = None
    check: int | None = None
    damage: Damage | None = None


class Baseline:
    def __init__(self, sheet: Fighter, book: Rulebook) -> None:
        self.book = book
        self.stats = Stats(sheet, book)
        double = Stats(sheet.model_copy(update={"side": f"against {self.stats.side}"}), book)
        self.context = Context(book, (self.stats, double), Board((Status(), Status())))

    def armor_class(self, *, touch: bool = False, flat_footed: bool = False) -> int:
        context = self.context._replace(board=Board((Status(flat_footed=flat_footed), Status())))
        return d20.armor_class(context, HE, DOUBLE, touch=touch).value

    def attempt(self, name: str, attack: int = 0, count: int = 1) -> MoveFigures:
        """Return a move's figures with that attack of his turn (from 0), and for a hold at that count."""
        procedure = self.book.moves[name].procedure
        if procedure == "none":
            return MoveFigures()
        if is_mob_move(self.book, name):
            return self._old_school(name, attack)
        roll = d20.attack_roll(self.context, HE, name, DOUBLE, attack, count)
        return MoveFigures(
            None if procedure == "check" else total(roll.modifiers),
            None if procedure == "attack" else total(d20.check_modifiers(self.context, HE, attack)),
            d20.move_damage(self.context, HE, name, DOUBLE, attack, count),
        )

    def replies(self, name: str) -> tuple[Reply, ...]:
        """Return what he may answer that move with."""
        if self.book.moves[name].procedure != "attack":
            return ()
        blow = Blow(Aftermath(), Damage(DOUBLE, HE, Dice()))
        plan = Plan(Intent(DOUBLE, Action(name, HE)), Roll(DOUBLE, Purpose.ATTACK), blow)
        return martial_arts.with_replies(self.context, plan, HE).replies

    def _old_school(self, name: str, attack: int) -> MoveFigures:
        held = self.book.moves[name].procedure == "break-free"
        board = self.context.board._replace(
            holds=(Hold(DOUBLE, HE),) if held else (), turn=Turn(spent=attack)
        )
        intent = Intent(HE, Action(name, None if held else DOUBLE))
        scene = group_grapple.stage(self.context._replace(board=board), intent)
        assert isinstance(scene, Exchange)
        assert scene.plan.roll
        return MoveFigures(total(scene.plan.roll.modifiers), damage=scene.plan.blow.damage)
