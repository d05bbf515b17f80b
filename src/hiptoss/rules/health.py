"""Hit points: one pool, from which lethal and nonlethal damage both come."""

from typing import NamedTuple

from hiptoss.core.machine import Health
from hiptoss.core.rolls import Damage
from hiptoss.sheets import Fighter


class HitPoints(NamedTuple):
    dead_at: int

    def of(self, sheet: Fighter) -> Health:
        return Health(sheet.hp, sheet.max_hp or sheet.hp, sheet.nonlethal)

    def harmed(self, health: Health, amount: int, damage: Damage) -> Health:
        return Health(health.hp - amount, health.max_hp, health.nonlethal + (0 if damage.lethal else amount))

    def healed(self, health: Health, amount: int) -> Health:
        hp = min(health.max_hp, health.hp + amount)
        return Health(hp, health.max_hp, max(0, health.nonlethal - amount))

    def is_out(self, health: Health) -> bool:
        return health.hp <= 0

    def endurance(self, health: Health) -> int:
        return max(0, health.hp)

    def fate(self, health: Health) -> str | None:
        """For whoever is out, what the lethal part of his damage has left him."""
        if not self.is_out(health):
            return None
        wounded_to = health.hp + health.nonlethal
        if wounded_to <= self.dead_at:
            return "dead"
        return "dying" if wounded_to < 0 else "knocked out"
