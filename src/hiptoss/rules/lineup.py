"""The game master changes who is in the fight, and whose turn it is."""

from hiptoss.core.events import OrderSet
from hiptoss.rules.board import Status
from hiptoss.rules.board_builder import Draft
from hiptoss.rules.machine import Rules


def join(rules: Rules, draft: Draft, after: int | None, *, out: bool) -> None:
    """Adds the next fighter of the cast, last in the order unless `after` is given. No timer ticks."""
    board, newcomer = draft.board, len(draft.board.fighters)
    status = Status(out=out, flat_footed=rules.book.host == "d20" and not out)
    draft.board = board._replace(fighters=(*board.fighters, status))
    turn = board.turn
    if turn.rolling:
        return
    if after not in turn.order:
        after = None
    at = len(turn.order) if after is None else turn.order.index(after) + 1
    this_round = after is None or after == turn.active or after in turn.waiting
    _set_order(
        draft, (*turn.order[:at], newcomer, *turn.order[at:]), {*turn.waiting, *[newcomer] * this_round}
    )


def leave(draft: Draft, fighter: int) -> None:
    draft.withdraw(fighter, removed=True)
    board = draft.board
    draft.board = board._replace(nudges=tuple(nudge for nudge in board.nudges if nudge.fighter != fighter))
    _set_order(draft, tuple(other for other in board.turn.order if other != fighter), set(board.turn.waiting))


def reorder(rules: Rules, draft: Draft, first: tuple[int, ...]) -> None:
    """These come first, and the rest as they were. Nobody gains or loses a turn this round."""
    turn = draft.board.turn
    present = [fighter for fighter, status in enumerate(draft.board.fighters) if not status.removed]
    order = tuple(dict.fromkeys((*first, *turn.order, *present)))
    _set_order(draft, order, set(order if turn.rolling else turn.waiting))
    draft.set_turn(rolling=False, fixed=turn.fixed or rules.book.host == "d20")
    draft.log.append(OrderSet(order))


def spend_turn(rules: Rules, draft: Draft, fighter: int) -> None:
    """It costs what `end` would: a martial artist's hold, but no place in a pile."""
    draft.lose_hold(fighter)
    if rules.book.host != "d20":
        draft.set(fighter, acted=True)
    draft.set(fighter, may_wait=False)
    draft.end_turn()


def refit(before: Rules, after: Rules, draft: Draft, fighter: int) -> None:
    """Ends the ties that a fighter's edited sheet does not allow."""
    hold = draft.board.hold_by(fighter)
    if before.sides[fighter] != after.sides[fighter]:
        draft.untie(fighter)
    elif hold and hold.move and hold.move not in after.cast[fighter].moves:
        draft.let_go(fighter)


def _set_order(draft: Draft, order: tuple[int, ...], waiting: set[int]) -> None:
    draft.set_turn(order=order, waiting=tuple(fighter for fighter in order if fighter in waiting))
