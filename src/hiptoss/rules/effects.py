"""These steps carry out an effect: its dice are rolled once, and then each target saves and suffers it."""

from typing import ClassVar

from msgspec.structs import replace

from hiptoss.core.dice import Dice
from hiptoss.core.events import Moved, Noted, Unaffected
from hiptoss.core.machine import Action, Healing, Scene
from hiptoss.core.rolls import Damage, Grade, Purpose, Roll, TargetNumber, itemized
from hiptoss.rulebook.effects import DamageDice, Effect, RowEffect, d20_save, old_school_save
from hiptoss.rules.board import Condition
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Context
from hiptoss.rules.defenses import defended
from hiptoss.rules.exchange import Plan, blow
from hiptoss.rules.healing import RestoreHealth
from hiptoss.rules.scenes import RollStep, SingleRoll
from hiptoss.rules.steps import Beat, Change, EndCondition, EndTurn, FinishMove, SetFlag, Step, Steps
from hiptoss.sheets.fighter import save_number

_PURPOSES = (Purpose.DAMAGE, Purpose.HEALING, Purpose.DURATION)


def declare(builder: BoardBuilder, actor: int, action: Action) -> Steps:
    """Logs the use of one of his special actions, counts it, and returns its steps."""
    special, status = builder.all_stats[actor].actions[action.using or ""], builder[actor]
    builder.log.append(Moved(actor, action.move, special.name, action.target, also=action.also))
    if special.uses:
        builder.set(actor, used=tuple(sorted((*status.used, special.name))))
    effect = ApplyEffect(actor, special, action.targets, special.name)
    if special.free:
        builder.flag(actor, "used-free-action")
        return effect, FinishMove(actor, landed=True, spends=False, may_still_wait=True)
    acted = [SetFlag(actor, "acted")] * (builder.book.host != "d20")
    return effect, *acted, EndTurn(actor), FinishMove(actor, landed=True)


class ApplyEffect(RollStep, frozen=True):
    """The user rolls damage, healing and rounds, once for all targets."""

    user: int
    effect: Effect
    targets: tuple[int, ...]
    name: str = ""  # for modifiers that have no note of their own
    totals: tuple[int, ...] = ()  # of the rolls so far

    def run(self, builder: BoardBuilder) -> Scene | Steps:
        effect, done = self.effect, len(self.totals)
        if done == len(_PURPOSES):
            return tuple(Save(replace(self, targets=(target,))) for target in sorted(self.targets))
        dice = (effect.damage and effect.damage.dice, effect.heal, effect.rounds)[done]
        return self.roll_dice(self.user, _PURPOSES[done], dice or Dice())

    def rolled(self, grade: Grade) -> Steps:
        return (replace(self, totals=(*self.totals, grade.total)),)


class OnHit(Step, frozen=True):
    """A weapon's effect follows its own damage, if that got past the target's defenses."""

    needs_damage: ClassVar[bool] = True
    effect: ApplyEffect

    def run(self, builder: BoardBuilder) -> Steps | None:
        return None if builder[self.effect.targets[0]].out else (self.effect,)


class Save(RollStep, frozen=True):
    """One target saves against an effect whose dice have been rolled."""

    applied: ApplyEffect

    def run(self, builder: BoardBuilder) -> Scene | Steps | None:
        effect, (target,) = self.applied.effect, self.applied.targets
        if builder[target].past_healing:
            return None
        if effect.kind in builder.all_stats[target].sheet.immune:
            builder.log.append(Unaffected(target, effect.kind))
            return None
        if not effect.save:
            return self._suffered()
        return SingleRoll(self, save_roll(builder, target, effect.save, self.applied.user, effect.dc or 0))

    def rolled(self, grade: Grade) -> Steps:
        if not grade.verdict.succeeded:
            return self._suffered()
        return self._damage(halved=True) if self.applied.effect.half else ()

    def _damage(self, *, halved: bool = False) -> Steps:
        applied = self.applied
        if not (damage := applied.effect.damage):
            return ()
        rolled = damage._replace(dice=Dice((), applied.totals[0]))
        return (DealDamage(applied.user, applied.targets[0], rolled, halved, even_if_out=True),)

    def _suffered(self) -> Steps:
        effect, (target,) = self.applied.effect, self.applied.targets
        _, healing, rounds = self.applied.totals
        steps = [*self._damage(), *[RestoreHealth(Healing(target, max(0, healing)))] * bool(effect.heal)]
        lasting = [Condition(effect.condition)] if effect.condition else []
        for note in dict.fromkeys(each.note for each in effect.modifiers):
            amounts = tuple((each.to, each.amount) for each in effect.modifiers if each.note == note)
            lasting.append(Condition(note or self.applied.name, kind="modifier", modifiers=amounts))
        clears, ending = (effect.clears, effect.ending) if isinstance(effect, RowEffect) else ((), None)
        steps += [EndCondition(target, name) for name in clears]
        steps += [GiveCondition(target, each, rounds if effect.rounds else None) for each in lasting]
        steps += [Note(target, effect.note)] * bool(effect.note)
        return (*steps, Beat(target, ending)) if ending else tuple(steps)


def save_roll(context: Context, fighter: int, save: str, user: int, dc: int) -> Roll:
    stats, name = context.all_stats[fighter], d20_save(save)
    modifiers = context.modifiers(fighter, "saves") + context.modifiers(fighter, name)
    if context.book.host != "d20":
        needed = TargetNumber(fighter, old_school_save(save), save_number(stats.sheet, save))
        return Roll(fighter, Purpose.SAVE, modifiers, needed)
    own = itemized((name.title(), stats.saves[name]))
    return Roll(fighter, Purpose.SAVE, own + modifiers, TargetNumber(user, f"{name.title()} DC", dc))


class DealDamage(Step, frozen=True):
    """Damage that is not physical is rolled, unless it is a plain number, and dealt."""

    dealer: int
    victim: int
    damage: DamageDice
    halved: bool = False
    even_if_out: bool = False

    def run(self, builder: BoardBuilder) -> Scene | Steps | None:
        if builder[self.victim].out and not self.even_if_out:
            return None
        dice, kind = self.damage
        damage = Damage(self.dealer, self.victim, dice, kind=kind, halved=self.halved)
        damage = defended(builder, damage, (kind,) if kind else (), physical=False)
        return Plan(self, None, blow(builder, (), damage)).begin()


class GiveCondition(Change, frozen=True):
    condition: Condition
    rounds: int | None = None  # None for the rest of the fight

    def apply(self, builder: BoardBuilder) -> None:
        name = self.condition.name
        if name == "prone" and not self.condition.kind:
            builder.knock_prone(self.fighter)
        elif not self.condition.kind and name in builder.all_stats[self.fighter].sheet.immune:
            builder.log.append(Unaffected(self.fighter, name))
        else:
            builder.give_for(self.fighter, self.condition, self.rounds)


class Note(Step, frozen=True):
    fighter: int
    text: str

    def run(self, builder: BoardBuilder) -> None:
        builder.log.append(Noted(self.fighter, self.text))
