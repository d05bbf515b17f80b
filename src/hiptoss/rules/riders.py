"""A rider is what follows a hit: extra damage, an effect, a grab, a trip or constriction."""

from hiptoss.core.machine import Scene
from hiptoss.core.rolls import Damage, Modifiers, Purpose, itemized
from hiptoss.rules import attacks
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.defenses import defended
from hiptoss.rules.effects import ApplyEffect, DealDamage, OnHit
from hiptoss.rules.exchange import Plan, blow
from hiptoss.rules.scenes import OpposedCheck
from hiptoss.rules.stats import Stats
from hiptoss.rules.steps import KnockProne, StartGrapple, Step, Steps
from hiptoss.sheets import Weapon


def riders(stats: Stats, actor: int, target: int, weapon: Weapon | None, *, checks: bool) -> Steps:
    """Returns what follows a hit that was not blocked. A grab and a trip are left out unless `checks`."""
    if not weapon:
        return ()
    steps: list[Step] = [DealDamage(actor, target, weapon.extra)] if weapon.extra else []
    if weapon.on_hit:
        steps.append(OnHit(ApplyEffect(actor, weapon.on_hit, (target,), weapon.name)))
    if checks and weapon.grab:
        steps.append(GrabCheck(actor, target, stats.largest_grabbed(weapon)))
    elif checks and weapon.trip:
        steps.append(TripCheck(actor, target))
    return tuple(steps)


def constriction(stats: Stats, actor: int, target: int) -> Steps:
    return (Constrict(actor, target),) if stats.sheet.constrict else ()


class GrabCheck(Step, frozen=True):
    actor: int
    target: int
    largest: int  # the rank of the largest size that can be grabbed

    def run(self, builder: BoardBuilder) -> Scene | None:
        actor, target = self.actor, self.target
        if not (builder.is_free(actor) and builder.is_free(target) and builder.can_act(actor)):
            return None
        if not builder[target].awake or builder.totals(target).helpless:
            return None
        if builder.all_stats[target].size_rank > self.largest:
            return None
        won = StartGrapple(target, actor), *constriction(builder.all_stats[actor], actor, target)
        his, theirs = (attacks.check_modifiers(builder, each) for each in (actor, target))
        return OpposedCheck(self, actor, his, target, theirs, won)


class TripCheck(Step, frozen=True):
    actor: int
    target: int

    def run(self, builder: BoardBuilder) -> Scene | None:
        actor, target, status = self.actor, self.target, builder[self.target]
        one, other = builder.all_stats[actor], builder.all_stats[target]
        if status.out or status.has("prone") or other.size_rank - one.size_rank > 1:
            return None
        his = _with_size(one, ("Str", one.strength))
        better = ("Dex", other.dexterity) if other.dexterity > other.strength else ("Str", other.strength)
        theirs = _with_size(other, better)
        return OpposedCheck(self, actor, his, target, theirs, (KnockProne(target),), purpose=Purpose.TRIP)


def _with_size(stats: Stats, ability: tuple[str, int]) -> Modifiers:
    return itemized(ability, ("size", stats.size.grapple))


class Constrict(Step, frozen=True):
    actor: int
    target: int

    def run(self, builder: BoardBuilder) -> Scene | Steps | None:
        dice = builder.all_stats[self.actor].sheet.constrict
        if not dice or builder[self.target].out:
            return None
        damage = Damage(self.actor, self.target, dice, kind="constriction")
        return Plan(self, None, blow(builder, (), defended(builder, damage, attacks.BLUNT))).begin()
