"""Sheets, cards and handouts get a fighter's figures from the rules, by having him face his own double."""

from typing import NamedTuple

from msgspec.structs import replace

from hiptoss.core.dice import Dice
from hiptoss.core.machine import Action
from hiptoss.core.rolls import Damage, Modifiers, Purpose, Roll, itemized, total
from hiptoss.rulebook import Rulebook
from hiptoss.rules import attacks, piles
from hiptoss.rules.board import FLAT_FOOTED, Board, Condition, Hold, Status
from hiptoss.rules.effects import save_roll
from hiptoss.rules.exchange import Blow, Plan, Reply
from hiptoss.rules.legality import is_old_school_move
from hiptoss.rules.machine import Rules
from hiptoss.rules.replies import with_replies
from hiptoss.rules.steps import FinishMove
from hiptoss.sheets import Fighter, Weapon

_HE, _DOUBLE = 0, 1


class MoveFigures(NamedTuple):
    roll: int | None = None
    check: int | None = None
    damage: Damage | None = None
    critical: str = ""  # such as 19-20/x2


class Baseline:
    """Nothing is in play but the fighter's sheet, and any conditions that are given."""

    def __init__(self, sheet: Fighter, book: Rulebook, conditions: tuple[Condition, ...] = ()) -> None:
        self.book = book
        self._rules = Rules(book, (sheet, Fighter.model_construct(name="", hp=1, ac=10)))
        self._board = Board((Status(conditions=conditions), Status()))
        self._context = self._rules.context(self._board)
        self.stats = self._rules.all_stats[_HE]
        self.health = self._rules.health.of(sheet)

    def armor_class(self, *, touch: bool = False, flat_footed: bool = False) -> int:
        conditions = (*self._board.fighters[_HE].conditions, *[FLAT_FOOTED] * flat_footed)
        context = self._rules.context(Board((Status(conditions=conditions), Status())))
        return attacks.armor_class(context, _HE, _DOUBLE, touch=touch, in_pile=self.book.host != "d20").value

    def melee(self) -> Modifiers:
        return attacks.attack_bonus(self._context, _HE, self.stats.bases[0], in_pile=self.book.host != "d20")

    def grapple(self) -> Modifiers:
        return attacks.check_modifiers(self._context, _HE)

    def reflex(self) -> Modifiers:
        return itemized(("Reflex", self.stats.reflex)) + self._context.modifiers(_HE, "reflex")

    def weapons(self) -> dict[Weapon, list[int]]:
        """Returns each of his weapons, with the attacks of a turn (from 0) that he makes with it."""
        found: dict[Weapon, list[int]] = {}
        for attack, weapon in enumerate(self.stats.weapons[: len(self.stats.bases)]):
            found.setdefault(weapon, []).append(attack)
        for weapon in self.stats.carried.values():  # beside a routine, a weapon makes one attack a turn
            found.setdefault(weapon, [0] if self.stats.routine else list(range(len(self.stats.bases))))
        return found

    def save(self, name: str) -> Roll:
        return save_roll(self._context, _HE, name, _DOUBLE, 0)

    def attempt(
        self, name: str, attack: int = 0, count: int = 1, weapon: Weapon | None = None
    ) -> MoveFigures:
        """Returns a move's figures with that attack of his turn (from 0), and for a hold at that count."""
        move, context = self.book.moves[name], self._context
        if move.procedure in ("none", "action") or (move.procedure == "bind" and not self.book.has_piles):
            return MoveFigures()
        damage = attacks.move_damage(context, _HE, name, _DOUBLE, weapon, count)
        if is_old_school_move(self.book, name) or move.procedure == "bind":
            held = move.procedure == "break-free"
            board = replace(self._board, holds=(Hold(_DOUBLE, _HE),) * held)
            roll = piles.old_school_roll(self._rules.context(board), _HE, Action(name, _DOUBLE), weapon)
            return MoveFigures(total(roll.modifiers), damage=damage)
        roll = attacks.attack_roll(context, _HE, name, _DOUBLE, attack, weapon, count)
        does = " to wounds" if self.book.has_vitality else f"/x{attacks.critical_multiplier(context, weapon)}"
        return MoveFigures(
            None if move.procedure == "check" else total(roll.modifiers),
            None if move.procedure == "attack" else total(attacks.check_modifiers(context, _HE, attack)),
            damage,
            f"{roll.threat}{'-20' * (roll.threat < attacks.NATURAL_THREAT)}{does}" if roll.threat else "",
        )

    def replies(self, name: str) -> tuple[Reply, ...]:
        """Returns what he may answer that move with."""
        if self.book.moves[name].procedure != "attack":
            return ()
        plan = Plan(
            FinishMove(_DOUBLE), Roll(_DOUBLE, Purpose.ATTACK), Blow((), Damage(_DOUBLE, _HE, Dice()))
        )
        return with_replies(self._context, plan, name, _HE, all_known=True).replies
