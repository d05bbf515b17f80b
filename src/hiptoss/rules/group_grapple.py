"""A move in an old-school game: a plain attack, a pile on one victim, or his bid to break free."""

from collections.abc import Iterable

from hiptoss.core.dice import Dice
from hiptoss.core.events import Moved
from hiptoss.core.machine import Action, Outcome, Scene
from hiptoss.core.rolls import Damage, Mark, Modifiers, Purpose, Roll, itemised, total
from hiptoss.rules import d20
from hiptoss.rules.board_builder import Draft
from hiptoss.rules.effects import Aftermath, Change, Intent
from hiptoss.rules.exchange import Blow, Exchange, Plan
from hiptoss.rules.legality import Ring, fellow_holders, free_allies, needs_allies

PER_SIZE_STEP = 2
PER_ALLY = 1
PER_HOLDER = -1
PRONE_ESCAPE = -4


def declare(ring: Ring, draft: Draft, actor: int, action: Action) -> Intent:
    label = ring.cast[actor].label(ring.book.moves[action.move], ring.board.turn.spent)
    action = action._replace(allies=_allies(ring, actor, action))
    others = tuple(member for member in _group(ring, actor, action) if member != actor)
    draft.log.append(Moved(actor, action.move, label, action.target, allies=others))
    return Intent(actor, action)


def stage(ring: Ring, intent: Intent) -> Scene | Outcome:
    actor, action, _ = intent
    move = ring.book.moves[action.move]
    group = _group(ring, actor, action)
    target = actor if action.target is None else action.target
    changes = tuple(Change(effect, actor, target, group) for effect in move.effects)
    if move.free:
        return Outcome(Aftermath(changes, landed=True, spends=False))

    acted = [Change("mark", member, member, "acted") for member in group]
    if move.procedure != "attack" or move.deals != "weapon":  # only an attack routine goes on
        acted.append(Change("end-turn", actor, actor))
    missed, landed = Aftermath(tuple(acted)), Aftermath((*acted, *changes), landed=True)
    damage = _damage(ring, actor, action.move, target)
    match move.procedure:
        case "attack":
            weapons = ring.cast[actor].weapons[ring.board.turn.spent :]
            wielded = [(each.name, each.bonus) for each in weapons[:1] if move.deals == "weapon"]
            roll = _roll(
                ring, actor, action.move, target, itemised(*wielded, ("held", d20.held_bonus(ring, target)))
            )
        case "pile":
            main = _main(ring, group)
            own = itemised(_size(ring, main, target), ("allies", PER_ALLY * (len(group) - 1)))
            roll = _roll(ring, main, action.move, target, _penalised(ring, own))
            if ring.board.fighters[target].grapple_damaged:
                damage = None
            elif damage:
                landed = landed.before(Change("mark", actor, target, "grapple_damaged"))
        case "break-free":
            holders = ring.board.holders_of(actor)
            main = _main(ring, holders)
            prone = ("prone", PRONE_ESCAPE * ring.board.fighters[actor].prone)
            own = itemised(_size(ring, actor, main), ("holders", PER_HOLDER * len(holders)), prone)
            roll = _roll(ring, actor, action.move, main, _penalised(ring, own))
        case _:
            return Outcome(landed)
    return Exchange.of(Plan(intent, roll, Blow(landed, damage), missed))


def _group(ring: Ring, actor: int, action: Action) -> tuple[int, ...]:
    if action.target is None or ring.book.moves[action.move].procedure != "pile":
        return (actor,)
    return tuple(sorted({actor, *_allies(ring, actor, action), *fellow_holders(ring, actor, action.target)}))


def _allies(ring: Ring, actor: int, action: Action) -> tuple[int, ...]:
    if action.allies or not needs_allies(ring, actor, action):
        return action.allies
    return free_allies(ring, actor, ring.book.moves[action.move])


def _main(ring: Ring, group: Iterable[int]) -> int:
    return min(group, key=lambda who: (-ring.cast[who].sheet.level, -total(_melee(ring, who)), who))


def _melee(ring: Ring, fighter: int) -> Modifiers:
    stats = ring.cast[fighter]
    # Size counts through the pile's own table, and so not through a d20 game's too.
    own = itemised(("base", stats.bases[0]), ("Str", stats.strength), ("bonus", stats.sheet.attack_bonus))
    return own + stats.standing("attack")


def _size(ring: Ring, roller: int, other: int) -> tuple[str, int]:
    steps = ring.cast[roller].size.step - ring.cast[other].size.step
    return "size", PER_SIZE_STEP * steps * (ring.book.rulings.size == "on")


def _penalised(ring: Ring, modifiers: Modifiers) -> Modifiers:
    if ring.book.rulings.penalties == "once-per-source":
        return modifiers
    worst = min(modifiers, key=lambda modifier: modifier.amount, default=None)
    return tuple(modifier for modifier in modifiers if modifier.amount > 0 or modifier is worst)


def _roll(ring: Ring, roller: int, name: str, against: int, own: Modifiers) -> Roll:
    move = ring.book.moves[name]
    modifiers = _melee(ring, roller) + own + itemised((move.name, move.attack))
    modifiers += ring.cast[roller].from_feats("attack", ring.book.feat_subject(name))
    if move.procedure != "attack":
        modifiers += ring.cast[roller].from_feats("grapple") + ring.cast[roller].standing("grapple")
    other = ring.cast[against]
    mark = Mark(against, "AC", other.ac, other.from_feats("ac") + other.standing("ac"))
    return Roll(roller, Purpose.ATTACK, modifiers, mark)


def _damage(ring: Ring, actor: int, name: str, target: int) -> Damage | None:
    stats, move = ring.cast[actor], ring.book.moves[name]
    own = itemised((move.name, move.damage)) + stats.from_feats("damage", ring.book.feat_subject(name))
    if move.deals == "nothing":
        return None
    if move.deals == "flat":
        return Damage(actor, target, Dice(), own, lethal=stats.sheet.lethal)
    # Old-school sheets print bare dice, so Strength is added to a weapon's too.
    modifiers = itemised(("Str", stats.strength)) + own + stats.standing("damage")
    if move.deals == "weapon" and stats.weapons:
        return Damage(actor, target, stats.weapons[ring.board.turn.spent].damage, modifiers)
    return Damage(actor, target, stats.unarmed, modifiers, lethal=stats.sheet.lethal)
