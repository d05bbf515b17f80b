"""These overrides deal damage, heal, and grant temporary hit points."""

from hiptoss.core.dice import Dice
from hiptoss.core.errors import IllegalAnswerError
from hiptoss.core.events import Ruled
from hiptoss.core.limits import MAX_HIT_POINTS
from hiptoss.core.machine import Healing
from hiptoss.core.rolls import Damage
from hiptoss.rulebook.effects import DamageDice
from hiptoss.rulebook.kinds import damage_kind
from hiptoss.rules.defenses import defended
from hiptoss.table import answers
from hiptoss.table.overrides.draft import FightDraft


def hurt(draft: FightDraft, override: answers.Hurt) -> None:
    dice = Dice((), _amount(draft, override))
    kind = damage_kind(override.damage_kind) if override.damage_kind else ""
    if override.save:
        if not override.lethal:
            raise IllegalAnswerError("damage that allows a save is lethal: leave nonlethal or the save out")
        draft.allow_save(override, damage=DamageDice(dice, kind), half=override.half)
        return
    if override.half or override.dc is not None:
        raise IllegalAnswerError("name the save as well, as in: reflex 15 half")
    for fighter in override.fighters:
        damage = Damage(fighter, fighter, dice, lethal=override.lethal, kind=kind)
        if kind or isinstance(override.amount, str):
            damage = defended(draft.builder, damage, (kind,) if kind else (), physical=False)
        deal(draft, damage)


def deal(draft: FightDraft, damage: Damage) -> None:
    amount = damage.amount(())
    draft.state, _ = draft.state.damaged(damage, amount, draft.log)
    draft.set_health(damage.victim, draft.state.healths[damage.victim])
    if amount:
        draft.builder.take_damage(damage.victim)


def heal(draft: FightDraft, override: answers.Heal) -> None:
    """Healing by dice does nothing for the dead, but a plain number raises them."""
    amount = _amount(draft, override)
    for fighter in override.fighters:
        was_dead = draft.builder[fighter].absence == "dead"
        if was_dead and isinstance(override.amount, str):
            draft.log.append(Ruled("stays-dead", fighter))
            continue
        draft.state, _ = draft.state.healed(Healing(fighter, amount), draft.log)
        health = draft.state.healths[fighter]
        if was_dead and draft.state.rules.health.absence(health) != "dead":
            draft.log.append(Ruled("raise", fighter))
        draft.set_health(fighter, health)


def grant_temporary(draft: FightDraft, override: answers.TempHitPoints) -> None:
    amount = _amount(draft, override)
    for fighter in override.fighters:
        health = draft.state.healths[fighter]
        draft.check_in_fight(fighter)
        temp = max(amount, health.temp)
        draft.log.append(Ruled("temp" if temp > health.temp else "temp-kept", fighter, detail=str(temp)))
        draft.set_health(fighter, health._replace(temp=temp))


def _amount(draft: FightDraft, override: answers.Hurt | answers.Heal | answers.TempHitPoints) -> int:
    for fighter in override.fighters:
        if (status := draft.builder[fighter]).gone:
            name = draft.name(fighter)
            raise IllegalAnswerError(
                f"{name} is gone, so his hit points do not change: first clear {name} {status.absence}"
            )
    return draft.total(override.amount, MAX_HIT_POINTS, "hit points")
