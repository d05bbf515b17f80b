"""A move in an old-school game: a plain attack, a pile on one victim, or his bid to break free."""

from collections.abc import Iterable

from hiptoss.core.dice import Dice
from hiptoss.core.events import Moved
from hiptoss.core.machine import Action, Outcome, Scene
from hiptoss.core.rolls import Damage, Modifiers, Purpose, Roll, TargetNumber, itemized, total
from hiptoss.rules import d20
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.effects import Aftermath, Change, Intent
from hiptoss.rules.exchange import Blow, Exchange, Plan
from hiptoss.rules.legality import Context, fellow_holders, free_allies, needs_allies

PER_SIZE_STEP = 2
PER_ALLY = 1
PER_HOLDER = -1
PRONE_ESCAPE = -4


def declare(context: Context, builder: BoardBuilder, actor: int, action: Action) -> Intent:
    label = context.all_stats[actor].label(context.book.moves[action.move], context.board.turn.spent)
    action = action._replace(allies=_allies(context, actor, action))
    others = tuple(member for member in _group(context, actor, action) if member != actor)
    builder.log.append(Moved(actor, action.move, label, action.target, allies=others))
    return Intent(actor, action)


def stage(context: Context, intent: Intent) -> Scene | Outcome:
    actor, action, _ = intent
    move = context.book.moves[action.move]
    group = _group(context, actor, action)
    target = actor if action.target is None else action.target
    changes = tuple(Change(effect, actor, target, group) for effect in move.effects)
    if move.free:
        return Outcome(Aftermath(changes, landed=True, spends=False))

    acted = [Change("mark", member, member, "acted") for member in group]
    if move.procedure != "attack" or move.deals != "weapon":  # only an attack routine goes on
        acted.append(Change("end-turn", actor, actor))
    missed, landed = Aftermath(tuple(acted)), Aftermath((*acted, *changes), landed=True)
    damage = _damage(context, actor, action.move, target)
    match move.procedure:
        case "attack":
            weapons = context.all_stats[actor].weapons[context.board.turn.spent :]
            wielded = [(each.name, each.bonus) for each in weapons[:1] if move.deals == "weapon"]
            roll = _roll(
                context,
                actor,
                action.move,
                target,
                itemized(*wielded, ("held", d20.held_bonus(context, target))),
            )
        case "pile":
            main = _main(context, group)
            own = itemized(_size(context, main, target), ("allies", PER_ALLY * (len(group) - 1)))
            roll = _roll(context, main, action.move, target, _penalised(context, own))
            if context.board.fighters[target].grapple_damaged:
                damage = None
            elif damage:
                landed = landed.before(Change("mark", actor, target, "grapple_damaged"))
        case "break-free":
            holders = context.board.holders_of(actor)
            main = _main(context, holders)
            prone = ("prone", PRONE_ESCAPE * context.board.fighters[actor].prone)
            own = itemized(_size(context, actor, main), ("holders", PER_HOLDER * len(holders)), prone)
            roll = _roll(context, actor, action.move, main, _penalised(context, own))
        case _:
            return Outcome(landed)
    return Exchange.of(Plan(intent, roll, Blow(landed, damage), missed))


def _group(context: Context, actor: int, action: Action) -> tuple[int, ...]:
    if action.target is None or context.book.moves[action.move].procedure != "pile":
        return (actor,)
    return tuple(
        sorted({actor, *_allies(context, actor, action), *fellow_holders(context, actor, action.target)})
    )


def _allies(context: Context, actor: int, action: Action) -> tuple[int, ...]:
    if action.allies or not needs_allies(context, actor, action):
        return action.allies
    return free_allies(context, actor, context.book.moves[action.move])


def _main(context: Context, group: Iterable[int]) -> int:
    return min(
        group, key=lambda who: (-context.all_stats[who].sheet.level, -total(_melee(context, who)), who)
    )


def _melee(context: Context, fighter: int) -> Modifiers:
    stats = context.all_stats[fighter]
    # Size counts through the pile's own table, and so not through a d20 game's too.
    own = itemized(("base", stats.bases[0]), ("Str", stats.strength), ("bonus", stats.sheet.attack_bonus))
    return own + stats.standing("attack")


def _size(context: Context, roller: int, other: int) -> tuple[str, int]:
    steps = context.all_stats[roller].size.step - context.all_stats[other].size.step
    return "size", PER_SIZE_STEP * steps * (context.book.rulings.size == "on")


def _penalised(context: Context, modifiers: Modifiers) -> Modifiers:
    if context.book.rulings.penalties == "once-per-source":
        return modifiers
    worst = min(modifiers, key=lambda modifier: modifier.amount, default=None)
    return tuple(modifier for modifier in modifiers if modifier.amount > 0 or modifier is worst)


def _roll(context: Context, roller: int, name: str, against: int, own: Modifiers) -> Roll:
    move = context.book.moves[name]
    modifiers = _melee(context, roller) + own + itemized((move.name, move.attack))
    modifiers += context.all_stats[roller].from_feats("attack", context.book.feat_subject(name))
    if move.procedure != "attack":
        modifiers += context.all_stats[roller].from_feats("grapple") + context.all_stats[roller].standing(
            "grapple"
        )
    other = context.all_stats[against]
    mark = TargetNumber(against, "AC", other.ac, other.from_feats("ac") + other.standing("ac"))
    return Roll(roller, Purpose.ATTACK, modifiers, mark)


def _damage(context: Context, actor: int, name: str, target: int) -> Damage | None:
    stats, move = context.all_stats[actor], context.book.moves[name]
    own = itemized((move.name, move.damage)) + stats.from_feats("damage", context.book.feat_subject(name))
    if move.deals == "nothing":
        return None
    if move.deals == "flat":
        return Damage(actor, target, Dice(), own, lethal=stats.sheet.lethal)
    # Old-school sheets print bare dice, so Strength is added to a weapon's too.
    modifiers = itemized(("Str", stats.strength)) + own + stats.standing("damage")
    if move.deals == "weapon" and stats.weapons:
        return Damage(actor, target, stats.weapons[context.board.turn.spent].damage, modifiers)
    return Damage(actor, target, stats.unarmed, modifiers, lethal=stats.sheet.lethal)
