"""These steps play a move the old-school way: a plain attack, a pile on one victim, or his bid to escape."""

from collections.abc import Iterable

from hiptoss.core.events import Moved
from hiptoss.core.machine import Action, Scene
from hiptoss.core.rolls import Modifiers, Purpose, Roll, itemized, total
from hiptoss.rules import attacks
from hiptoss.rules.allies import fellow_holders, free_allies, needs_allies
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Context
from hiptoss.rules.exchange import Plan, blow
from hiptoss.rules.riders import riders
from hiptoss.rules.row_effects import effect_steps
from hiptoss.rules.steps import EndTurn, FinishMove, MoveStep, SetFlag, Steps, steps_for
from hiptoss.sheets import Weapon

PER_SIZE_STEP = 2
PER_ALLY = 1
PER_HOLDER = -1


def declare(builder: BoardBuilder, actor: int, action: Action) -> Steps:
    """Logs a move, and returns its first step."""
    stats, move = builder.all_stats[actor], builder.book.moves[action.move]
    if move.takes_allies and not action.allies and needs_allies(builder, actor, action):
        action = action._replace(allies=free_allies(builder, actor))
    others = tuple(member for member in _group(builder, actor, action) if member != actor)
    label = stats.label(move, stats.weapon_for(move, builder.board.turn.spent, action.using))
    builder.log.append(Moved(actor, action.move, label, action.target, allies=others))
    return (OldSchoolAttempt(actor, action),)


class OldSchoolAttempt(MoveStep, frozen=True):
    """The move's one roll is made."""

    def run(self, builder: BoardBuilder) -> Scene | Steps:
        actor, action, board = self.actor, self.action, builder.board
        move, group = builder.book.moves[action.move], _group(builder, actor, action)
        target = actor if action.target is None else action.target
        effects = steps_for(move.effects, actor, target, group=group)
        own = effect_steps(move, move.on_hit, actor, target)
        if move.free:
            return (*effects, *own, FinishMove(actor, landed=True, spends=False))

        acted: Steps = tuple([SetFlag(member, "acted") for member in group])
        weapon = builder.all_stats[actor].weapon_for(move, board.turn.spent, action.using)
        damage = attacks.move_damage(builder, actor, action.move, target, weapon)
        goes_on = move.procedure == "attack" and move.deals == "weapon"  # only an attack routine does
        missed = (*acted, *effect_steps(move, move.on_miss, actor, target), *[EndTurn(actor)] * (not goes_on))
        if move.procedure == "pile" and "grapple-damaged" in board.fighters[target].flags:
            damage = None
        elif move.procedure == "pile" and damage:
            effects += (SetFlag(target, "grapple-damaged"),)
        effects += riders(builder.all_stats[actor], actor, target, weapon, checks=False) + own
        last = [EndTurn(actor)] * (not goes_on or "end-turn" in move.effects)
        landed = blow(builder, (*acted, *effects, *last, FinishMove(actor, landed=True)), damage)
        roll = None if move.procedure == "none" else old_school_roll(builder, actor, action, weapon)
        return Plan(self, roll, landed, (*missed, FinishMove(actor))).begin()


def old_school_roll(context: Context, actor: int, action: Action, weapon: Weapon | None) -> Roll:
    move, roller, against = context.book.moves[action.move], actor, action.target
    if move.procedure == "break-free":
        holders = context.board.holders_of(actor)
        against = _main_grappler(context, holders)
        own = itemized(_size(context, actor, against), ("holders", PER_HOLDER * len(holders)))
        own = _penalized(context, own + context.modifiers(actor, "escape"))
    assert against is not None
    if move.procedure == "attack":
        wielded = [(weapon.name, weapon.bonus)] if weapon else []
        own = itemized(*wielded, ("held", attacks.held_bonus(context, against)))
    elif move.procedure != "break-free":
        group = _group(context, actor, action)
        roller = _main_grappler(context, group)
        own = itemized(_size(context, roller, against), ("allies", PER_ALLY * (len(group) - 1)))
        own = _penalized(context, own)
    stats = context.all_stats[roller]
    ranged = bool(weapon and weapon.ranged)
    modifiers = attacks.attack_bonus(context, roller, stats.bases[0], in_pile=True, ranged=ranged)
    modifiers += own + itemized((move.name, move.attack))
    modifiers += stats.from_feats("attack", context.book.feat_subject(action.move))
    if move.procedure != "attack":
        modifiers += stats.from_feats("grapple") + context.modifiers(roller, "grapple", in_pile=True)
    needed = attacks.armor_class(context, against, roller, in_pile=True)
    is_attack = move.procedure == "attack" or move.takes_allies
    return Roll(roller, Purpose.ATTACK, modifiers, needed, name="" if is_attack else move.name)


def _group(context: Context, actor: int, action: Action) -> tuple[int, ...]:
    if action.target is None or context.book.moves[action.move].procedure not in ("pile", "bind"):
        return (actor,)
    return tuple(sorted({actor, *action.allies, *fellow_holders(context, actor, action.target)}))


def _main_grappler(context: Context, group: Iterable[int]) -> int:
    return min(
        group, key=lambda who: (-context.all_stats[who].sheet.level, -total(_melee(context, who)), who)
    )


def _melee(context: Context, fighter: int) -> Modifiers:
    return attacks.attack_bonus(context, fighter, context.all_stats[fighter].bases[0], in_pile=True)


def _size(context: Context, roller: int, other: int) -> tuple[str, int]:
    steps = context.all_stats[roller].size.step - context.all_stats[other].size.step
    return "size", PER_SIZE_STEP * steps * (context.book.rulings.size == "on")


def _penalized(context: Context, modifiers: Modifiers) -> Modifiers:
    if context.book.rulings.penalties == "once-per-source":
        return modifiers
    worst = min(modifiers, key=lambda modifier: modifier.amount, default=None)
    return tuple(modifier for modifier in modifiers if modifier.amount > 0 or modifier is worst)
