"""What martial arts add to an exchange: holds with a count, blocks and counters."""

from collections.abc import Iterable
from typing import get_args

from hiptoss.core.dice import Dice
from hiptoss.core.rolls import Modifiers, Purpose, Roll, TargetNumber, itemized
from hiptoss.rulebook import Counter, Move
from hiptoss.rulebook.model import BLOCK, Height
from hiptoss.rules import d20
from hiptoss.rules.board import LEFT, RIGHT, Board, Hold
from hiptoss.rules.effects import Change, Intent
from hiptoss.rules.exchange import Blow, Plan, Reply
from hiptoss.rules.legality import Context, takes_arm

COUNTERED = "countered:"  # and the counter's id: the phase in which it puts the attacker to sleep
PER_HEIGHT_STEP = -1
_HEIGHTS = get_args(Height)


def usual_arm(board: Board, holder: int, name: str, victim: int) -> str:
    """The arm that a lock takes when none is named."""
    hold = board.hold_by(holder)
    if hold and hold.move == name and hold.arm:
        return hold.arm
    return LEFT if board.fighters[victim].hurt_arms == (RIGHT,) else RIGHT


def hold_attempted(board: Board, holder: int, name: str, victim: int, arm: str | None) -> Hold:
    """The hold that he will have if this attempt lands."""
    hold = board.hold_by(holder)
    so_far = hold.held_for if hold and (hold.move, hold.arm) == (name, arm) else 0
    return Hold(holder, victim, name, so_far + 1, arm)


def changes_of(
    context: Context, effects: Iterable[str], row: Move | Counter, by: int, on: int, arm: str | None
) -> tuple[Change, ...]:
    """For the effects that need no die and no count, and leave the turn going."""
    rises = context.book.rulings.prone_ends == "as-written" and row.prone_until == "next-action"
    details = {"prone": rises, "hurt-arm": arm}
    return tuple(
        [
            Change(each, by, on, details.get(each))
            for each in effects
            if each not in ("sleep", "hold", "end-turn")
        ]
    )


def with_replies(context: Context, plan: Plan, defender: int) -> Plan:
    """The plan of an attack, with all that the defender may answer it with."""
    book, all_stats, board = context
    attacker, move, status = plan.intent.actor, book.moves[plan.intent.action.move], board.fighters[defender]
    limit = book.rulings.replies_per_round
    if not all_stats[defender].replies or status.pinned or d20.off_guard(context, defender, attacker):
        return plan
    if limit != "unlimited" and status.replies_made >= limit:
        return plan
    their_ac = d20.armor_class(context, attacker, defender)
    mark = their_ac if book.rulings.reply_target == "attacker-ac" else None
    kind, lowest = (
        book.families[move.family].block,
        d20.melee(context, defender, all_stats[defender].bases[-1]),
    )
    replies = (
        [_block(context, plan, defender, kind, mark)] if kind and kind in all_stats[defender].blocks else []
    )
    replies += [
        _counter(context, plan, defender, name, lowest, their_ac, mark) for name in book.counters_to(move)
    ]
    assert plan.roll
    return Plan(
        plan.intent,
        plan.roll._replace(keeps_total=bool(replies) and not mark),
        plan.blow,
        plan.missed,
        tuple(replies),
        book.rulings.reply_timing == "before-roll",
        () if limit == "unlimited" else (Change("replied", defender, defender),),
    )


def _block(context: Context, plan: Plan, defender: int, kind: str, mark: TargetNumber | None) -> Reply:
    stats, block = context.all_stats[defender], context.book.blocks[kind]
    own = itemized((block.name, block.roll)) + stats.from_feats("block", kind)
    roll = Roll(defender, Purpose.REPLY, d20.melee(context, defender, stats.bases[0]) + own, mark)
    penalty = block.specialized if kind in stats.specialized else None
    reflex = itemized(
        ("Reflex", stats.reflex),
        (block.name, block.reflex if penalty is None else penalty),
        *stats.from_feats("reflex", kind),
        *stats.standing("reflex"),
    )
    _, damage, confirm, multiplier = plan.blow
    softened = Blow(plan.missed, damage and damage._replace(reflex=reflex), confirm, multiplier)
    return Reply(BLOCK, "Block", roll, softened, counters=False)


def _counter(
    context: Context,
    plan: Plan,
    defender: int,
    name: str,
    lowest: Modifiers,
    their_ac: TargetNumber,
    mark: TargetNumber | None,
) -> Reply:
    attacker, action, _ = plan.intent
    stats, counter, move = (
        context.all_stats[defender],
        context.book.counters[name],
        context.book.moves[action.move],
    )
    subject = move.family if context.book.rulings.feat_types == "family" else name
    modifiers = lowest + itemized(
        (counter.name, counter.roll),
        ("height", PER_HEIGHT_STEP * _steps_apart(counter, move)),
        *stats.from_feats("counter", subject),
    )
    aftermath = plan.missed.before(*_counter_changes(context, counter, defender, attacker))
    if sleep_from(context, counter):
        aftermath = aftermath._replace(then=Intent(attacker, action, COUNTERED + name))
    if counter.damage is None:
        return Reply(
            name, counter.name, Roll(defender, Purpose.REPLY, modifiers, mark), Blow(aftermath), True
        )
    damage = d20.unarmed_damage(context, defender, attacker, itemized((counter.name, counter.damage)))
    blow = Blow(
        aftermath, damage, Roll(defender, Purpose.CONFIRM, modifiers, their_ac), d20.multiplier(context)
    )
    roll = Roll(
        defender, Purpose.REPLY, modifiers, mark, threat=d20.NATURAL_THREAT, sure_critical=stats.sure_critical
    )
    return Reply(name, counter.name, roll, blow, counters=True)


def sleep_from(context: Context, counter: Counter) -> Dice | None:
    """The rounds that a counter puts the attacker to sleep for: by itself, or by a hold that ends at once."""
    if counter.hold and "hold" in counter.effects and context.book.rulings.hold_rounds == 1:
        move = context.book.moves[counter.hold]
        return move.sleep if "sleep" in move.finish else None
    return counter.sleep if "sleep" in counter.effects else None


def _counter_changes(context: Context, counter: Counter, defender: int, attacker: int) -> tuple[Change, ...]:
    arm = usual_arm(context.board, defender, counter.hold or "", attacker)
    changes = changes_of(context, context.book.counter_effects(counter), counter, defender, attacker, arm)
    if not (counter.hold and "hold" in counter.effects):
        return changes
    move = context.book.moves[counter.hold]
    if context.book.rulings.hold_rounds == 1:  # its first count is its last
        return changes + changes_of(context, move.finish, move, defender, attacker, arm)
    hold = Hold(defender, attacker, counter.hold, 1, arm if takes_arm(move) else None)
    return (*changes, Change("hold", defender, attacker, (hold, move.name)))


def _steps_apart(counter: Counter, move: Move) -> int:
    if counter.height is None or move.height is None:
        return 0
    return abs(_HEIGHTS.index(counter.height) - _HEIGHTS.index(move.height))
