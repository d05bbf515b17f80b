"""What martial arts add to an exchange: holds with a count, blocks and counters."""

from typing import get_args

from hiptoss.core.rolls import Purpose, Roll, itemised
from hiptoss.rulebook import Counter, Move
from hiptoss.rulebook.model import Height
from hiptoss.rules import d20
from hiptoss.rules.board import LEFT, RIGHT, Board, Hold
from hiptoss.rules.effects import Aftermath, Change
from hiptoss.rules.exchange import Blow, Reply
from hiptoss.rules.legality import Ring, takes_arm

BLOCK = "block"
LAST_COUNT = 3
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


def replies(
    ring: Ring, attacker: int, move: Move, defender: int, blow: Blow, failed: Aftermath
) -> tuple[Reply, ...]:
    """What the defender may answer a hit with. `failed` is what follows for an attacker who is stopped."""
    stats = ring.cast[defender]
    if not stats.replies or ring.board.fighters[defender].pinned or d20.off_guard(ring, defender, attacker):
        return ()
    kind = ring.book.families[move.family].block
    blocks = [_block(ring, defender, kind, blow, failed)] if kind and kind in stats.blocks else []
    counters = [
        _counter(ring, attacker, move, defender, name, failed)
        for name, counter in ring.book.counters.items()
        if counter.family == move.family
    ]
    return (*blocks, *counters)


def _block(ring: Ring, defender: int, kind: str, blow: Blow, failed: Aftermath) -> Reply:
    stats, block = ring.cast[defender], ring.book.blocks[kind]
    own = itemised((block.name, block.roll)) + stats.from_feats("block", kind)
    roll = Roll(defender, Purpose.REPLY, d20.melee(ring, defender, stats.bases[0]) + own)
    penalty = block.specialized if kind in stats.specialized else None
    reflex = itemised(
        ("Reflex", stats.reflex),
        (block.name, block.reflex if penalty is None else penalty),
        *stats.from_feats("reflex", kind),
        *stats.standing("reflex"),
    )
    softened = blow.damage and blow.damage._replace(reflex=reflex)
    return Reply(BLOCK, "Block", roll, Blow(failed, softened, blow.confirm, blow.multiplier), counters=False)


def _counter(ring: Ring, attacker: int, move: Move, defender: int, name: str, failed: Aftermath) -> Reply:
    stats, counter = ring.cast[defender], ring.book.counters[name]
    modifiers = d20.melee(ring, defender, stats.bases[-1]) + itemised(
        (counter.name, counter.roll),
        ("height", PER_HEIGHT_STEP * _steps_apart(counter, move)),
        *stats.from_feats("counter", counter.family),
    )
    changes = [_counter_change(ring, effect, counter, defender, attacker) for effect in counter.effects]
    blow = Blow(failed.before(*changes))
    if counter.damage is not None:
        damage = d20.unarmed_damage(ring, defender, attacker, itemised((counter.name, counter.damage)))
        confirm = Roll(defender, Purpose.CONFIRM, modifiers, d20.armor_class(ring, attacker, defender))
        blow = Blow(blow.aftermath, damage, confirm)
    roll = Roll(defender, Purpose.REPLY, modifiers, threat=d20.NATURAL_THREAT if blow.damage else 0)
    return Reply(name, counter.name, roll, blow, counters=True)


def _counter_change(ring: Ring, effect: str, counter: Counter, defender: int, attacker: int) -> Change:
    if effect != "hold":
        return Change(effect, defender, attacker)
    assert counter.hold
    move = ring.book.moves[counter.hold]
    arm = usual_arm(ring.board, defender, counter.hold, attacker) if takes_arm(move) else None
    return Change(effect, defender, attacker, (Hold(defender, attacker, counter.hold, 1, arm), move.name))


def _steps_apart(counter: Counter, move: Move) -> int:
    if counter.height is None or move.height is None:
        return 0
    return abs(_HEIGHTS.index(counter.height) - _HEIGHTS.index(move.height))
