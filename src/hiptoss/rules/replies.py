"""A martial artist who is hit may reply with a block or a counter. Their rolls are worked out here."""

from typing import get_args

from msgspec.structs import replace

from hiptoss.core.rolls import Modifiers, Purpose, Roll, TargetNumber, itemized
from hiptoss.rulebook import Counter, Move
from hiptoss.rulebook.vocabulary import BLOCK, Height
from hiptoss.rules import attacks
from hiptoss.rules.board import Hold
from hiptoss.rules.context import Context
from hiptoss.rules.exchange import Blow, Plan, Reply, blow
from hiptoss.rules.holds import usual_arm
from hiptoss.rules.needs import may_counter
from hiptoss.rules.row_effects import effect_steps, use_steps
from hiptoss.rules.scenes import RollSleep
from hiptoss.rules.steps import CountReply, Steps, TakeHold, steps_for

PER_HEIGHT_STEP = -1
_HEIGHTS = get_args(Height)


def with_replies(context: Context, plan: Plan, name: str, defender: int, *, all_known: bool = False) -> Plan:
    """Returns the plan of an attack with that move, with all that the defender may answer it with.

    With `all_known` it also has the counters whose needs he does not meet now.
    """
    assert plan.roll
    book, stats, attacker = context.book, context.all_stats[defender], plan.roll.fighter
    move, limit = book.moves[name], book.rulings.replies_per_round
    if not stats.replies:
        return plan
    if because := _why_no_reply(context, defender, attacker):
        answerable = book.families[move.family].block in stats.blocks or book.counters_to(move)
        return replace(plan, no_reply_because=because) if answerable else plan
    their_ac = attacks.armor_class(context, attacker, defender)
    needed = their_ac if book.rulings.reply_target == "attacker-ac" else None
    kind, lowest = book.families[move.family].block, attacks.attack_bonus(context, defender, stats.bases[-1])
    replies = [_block(context, plan, defender, kind, needed)] if kind and kind in stats.blocks else []
    # The board bears on a counter only through these, so many positions share them.
    arms = context.board.hold_by(defender), context.board.fighters[attacker].hurt_arms
    harm = context.modifiers(defender, "damage"), *context.totals(attacker).ended_by_damage
    key = name, defender, plan.missed, lowest, their_ac, arms, harm
    if (counters := context.cache.get(key)) is None:
        known = (counter for counter in book.counters_to(move) if counter in stats.counters)
        found = [
            _counter(context, plan.missed, move, defender, each, lowest, their_ac, needed) for each in known
        ]
        counters = context.cache.store(key, found)
    replies += [each for each in counters if all_known or may_counter(context, defender, each.id, attacker)]
    return replace(
        plan,
        roll=plan.roll._replace(keeps_total=bool(replies) and not needed),
        replies=tuple(replies),
        reply_first=book.rulings.reply_timing == "before-roll",
        reply_costs=() if limit == "unlimited" else (CountReply(defender),),
    )


def _why_no_reply(context: Context, defender: int, attacker: int) -> str | None:
    limit = context.book.rulings.replies_per_round
    if cause := context.totals(defender).forbidden.get("replies"):
        return context.book.condition_name(cause)
    if attacks.is_tied_up(context, defender, attacker):
        return "in a pile" if context.board.is_in_pile(defender) else "grappling someone else"
    if limit != "unlimited" and context.board.fighters[defender].replies_made >= limit:
        return "out of replies for this round"
    return None


def _block(context: Context, plan: Plan, defender: int, kind: str, needed: TargetNumber | None) -> Reply:
    stats, block = context.all_stats[defender], context.book.blocks[kind]
    own = itemized((block.name, block.roll)) + stats.from_feats("block", kind)
    roll = Roll(
        defender, Purpose.REPLY, attacks.attack_bonus(context, defender, stats.bases[0]) + own, needed
    )
    penalty = block.specialized if kind in stats.specialized else None
    reflex = itemized(
        ("Reflex", stats.reflex),
        (block.name, block.reflex if penalty is None else penalty),
        *stats.from_feats("reflex", kind),
        *context.modifiers(defender, "reflex"),
    )
    damage = plan.blow.damage and plan.blow.damage._replace(reflex=reflex)
    softened = blow(context, plan.missed, damage, plan.blow.confirm, plan.blow.multiplier)
    return Reply(BLOCK, "Block", roll, softened, counters=False)


def _counter(
    context: Context,
    missed: Steps,
    move: Move,
    defender: int,
    name: str,
    lowest: Modifiers,
    their_ac: TargetNumber,
    needed: TargetNumber | None,
) -> Reply:
    stats, counter, attacker = context.all_stats[defender], context.book.counters[name], their_ac.owner
    subject = move.family if context.book.rulings.feat_types == "family" else name
    modifiers = lowest + itemized(
        (counter.name, counter.roll),
        ("height", PER_HEIGHT_STEP * _steps_apart(counter, move)),
        *stats.from_feats("counter", subject),
    )
    used = use_steps(defender, name, counter)
    steps = used + missed[:-1] + _counter_steps(context, counter, defender, attacker) + missed[-1:]
    failed = used + effect_steps(counter, counter.on_miss, defender, attacker)
    roll = Roll(defender, Purpose.REPLY, modifiers, needed)
    if counter.damage is None and not counter.dice:
        return Reply(name, counter.name, roll, Blow(steps), counters=True, failed=failed)
    bonuses = itemized((counter.name, counter.damage or 0))
    damage = attacks.unarmed_damage(context, defender, attacker, bonuses, counter.dice)
    confirm = Roll(defender, Purpose.CONFIRM, modifiers, their_ac)
    threat = attacks.threat_against(context, attacker, counter.threat)
    roll = roll._replace(threat=threat, sure_critical=stats.sure_critical)
    struck = blow(context, steps, damage, confirm, attacks.critical_multiplier(context))
    return Reply(name, counter.name, roll, struck, counters=True, failed=failed)


def _counter_steps(context: Context, counter: Counter, defender: int, attacker: int) -> Steps:
    book, arm = context.book, usual_arm(context.board, defender, counter.hold or "", attacker)
    steps = steps_for(
        book.counter_effects(counter), defender, attacker, arm=arm, rises=book.rises_early(counter)
    )
    sleep = counter.sleep if "sleep" in counter.effects else None
    effects = effect_steps(counter, counter.on_hit, defender, attacker)
    if counter.hold and "hold" in counter.effects:
        move = book.moves[counter.hold]
        if book.rulings.hold_rounds == 1:  # its first count is its last
            steps += steps_for(move.finish, defender, attacker, arm=arm, rises=book.rises_early(move))
            sleep = move.sleep if "sleep" in move.finish else None
            effects += effect_steps(move, move.on_finish, defender, attacker)
        else:
            hold = Hold(defender, attacker, counter.hold, 1, arm if move.takes_arm else None)
            steps += (TakeHold(attacker, hold),)
    return (*steps, RollSleep(defender, attacker, sleep), *effects) if sleep else steps + effects


def _steps_apart(counter: Counter, move: Move) -> int:
    if counter.height is None or move.height is None:
        return 0
    return abs(_HEIGHTS.index(counter.height) - _HEIGHTS.index(move.height))
