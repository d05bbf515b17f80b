"""A martial artist's hold has a count, and may be on one arm."""

from hiptoss.core.machine import Action
from hiptoss.rules.board import LEFT, RIGHT, Board, Hold
from hiptoss.rules.context import Context


def usual_arm(board: Board, holder: int, name: str, victim: int) -> str:
    """Returns the arm that a lock takes when none is named."""
    hold = board.hold_by(holder)
    if hold and hold.move == name and hold.arm:
        return hold.arm
    return LEFT if board.fighters[victim].hurt_arms == (RIGHT,) else RIGHT


def arm_taken(context: Context, actor: int, action: Action) -> str | None:
    if action.target is None or not context.book.moves[action.move].takes_arm:
        return None
    return action.arm or usual_arm(context.board, actor, action.move, action.target)


def hold_attempted(context: Context, holder: int, action: Action) -> Hold | None:
    """Returns the hold that he will have if this action is a hold, and lands."""
    if action.target is None or "hold" not in context.book.moves[action.move].effects:
        return None
    hold, arm = context.board.hold_by(holder), arm_taken(context, holder, action)
    so_far = hold.held_for if hold and (hold.move, hold.arm) == (action.move, arm) else 0
    return Hold(holder, action.target, action.move, so_far + 1, arm)
