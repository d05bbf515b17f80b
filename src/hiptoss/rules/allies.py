"""These tests say who can join a fighter in a pile."""

from hiptoss.core.machine import Action
from hiptoss.rules.context import Context


def free_allies(context: Context, actor: int) -> tuple[int, ...]:
    side, everyone = context.all_stats[actor].side, enumerate(context.all_stats)
    return tuple(
        [ally for ally, stats in everyone if stats.side == side and not cannot_join(context, actor, ally)]
    )


def fellow_holders(context: Context, actor: int, target: int) -> tuple[int, ...]:
    """Returns the others who are piled on the target, and so count without being named."""
    holders = context.board.holders_of(target) if context.board.is_piled_on(target) else ()
    return tuple(holder for holder in holders if holder != actor)


def needs_allies(context: Context, actor: int, action: Action) -> bool:
    """Says whether he would be alone in a move that takes a mob. All who can then join, unless named."""
    if action.target is None or "mob" not in context.book.needs_of(context.book.moves[action.move]):
        return False
    return not fellow_holders(context, actor, action.target)


def cannot_join(context: Context, actor: int, ally: int) -> str | None:
    """Says why the ally cannot join him, in words that follow the ally's name."""
    all_stats, board = context.all_stats, context.board
    status = board.fighters[ally]
    if ally == actor:
        return "leads this attempt: name only the others"
    if all_stats[ally].side != all_stats[actor].side:
        return "is on another side"
    if not context.can_act(ally):
        return status.why_absent if status.out else f"is {context.totals(ally).cannot_act}"
    if board.hold_by(ally):
        return "has a hold already (whoever holds the target counts without being named)"
    if board.holders_of(ally) or status.grappling is not None:
        return "is held" if board.holders_of(ally) else "is in a grapple"
    return "has acted this round" if "acted" in status.flags else None
