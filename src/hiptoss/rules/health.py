"""A health model says what damage does: to one pool of hit points, or to vitality in front of wounds."""

from dataclasses import dataclass
from typing import ClassVar

from hiptoss.core.machine import Health
from hiptoss.core.rolls import Damage
from hiptoss.rulebook import Rulebook
from hiptoss.rules.board import Absence
from hiptoss.sheets import Fighter


@dataclass(frozen=True)
class HitPoints:
    """Lethal and nonlethal damage both come off one pool."""

    dead_at: int
    pools: ClassVar[int] = 1

    def of(self, sheet: Fighter) -> Health:
        """A sheet with vitality and wounds has them as one pool."""
        vitality, most = _vitality(sheet)
        hp, max_hp = sheet.hp + vitality * (sheet.hp > 0), (sheet.max_hp or sheet.hp) + most
        return Health(hp, max_hp, sheet.nonlethal, dead_at=sheet.dead_at)

    def harmed(self, health: Health, amount: int, damage: Damage) -> Health:
        """Takes the damage off temporary hit points first."""
        if absorbed := min(amount, health.temp):
            health = health._replace(temp=health.temp - absorbed)
        return self._wounded(health, amount - absorbed, damage)

    def _wounded(self, health: Health, amount: int, damage: Damage) -> Health:
        nonlethal = health.nonlethal + (0 if damage.lethal else amount)
        return Health(health.hp - amount, health.max_hp, nonlethal, *health[3:])

    def healed(self, health: Health, amount: int, how: str = "healing") -> Health:
        """Mends nonlethal damage. Healing mends as much lethal damage too, and fast healing what is left."""
        nonlethal = min(amount, health.nonlethal)
        lethal = {"healing": amount, "regeneration": 0, "fast healing": amount - nonlethal}[how]
        hp = health.hp + nonlethal + min(lethal, health.max_hp - health.hp - health.nonlethal)
        return health._replace(hp=hp, nonlethal=health.nonlethal - nonlethal)

    def whole(self, health: Health) -> Health:
        return health._replace(hp=health.max_hp, nonlethal=0, vitality=health.max_vitality)

    def is_out(self, health: Health) -> bool:
        return health.hp <= 0

    def endurance(self, health: Health) -> int:
        return health.hp + health.vitality + health.temp if health.hp > 0 else 0

    def absence(self, health: Health) -> Absence:
        """Returns what the board says of one whose hit points were set, and not brought there by a move."""
        return "dead" if self.fate(health) == "dead" else "out" if self.is_out(health) else ""

    def fate(self, health: Health) -> str | None:
        """Says, of one who is out, what the lethal part of his damage has left him."""
        if not self.is_out(health):
            return None
        wounded_to = health.hp + health.nonlethal
        if wounded_to <= (self.dead_at if health.dead_at is None else health.dead_at):
            return "dead"
        return "dying" if wounded_to < 0 else "knocked out"


class VitalityAndWounds(HitPoints):
    """`hp` is wounds. Vitality takes damage first, but a critical hit passes it by, in place of doubling."""

    pools = 2

    def of(self, sheet: Fighter) -> Health:
        return Health(
            sheet.hp, sheet.max_hp or sheet.hp, sheet.nonlethal, *_vitality(sheet), dead_at=sheet.dead_at
        )

    def _wounded(self, health: Health, amount: int, damage: Damage) -> Health:
        absorbed = 0 if damage.critical else min(amount, health.vitality)
        return super()._wounded(
            health._replace(vitality=health.vitality - absorbed), amount - absorbed, damage
        )

    def healed(self, health: Health, amount: int, how: str = "healing") -> Health:
        """Heals wounds first, and then vitality."""
        mended = super().healed(health, amount, how)
        left_over = max(0, amount - (mended.hp - health.hp))
        return mended._replace(vitality=min(health.max_vitality, health.vitality + left_over))


def health_model(book: Rulebook) -> HitPoints:
    return (VitalityAndWounds if book.has_vitality else HitPoints)(book.dead_at)


def _vitality(sheet: Fighter) -> tuple[int, int]:
    return sheet.vitality or 0, sheet.max_vitality or sheet.vitality or 0
