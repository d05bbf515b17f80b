"""The game master changes who is in the fight, and whose turn it is."""

from hiptoss.core.events import OrderSet
from hiptoss.rules.board import Status
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.machine import Rules


def join(rules: Rules, builder: BoardBuilder, after: int | None, *, out: bool) -> None:
    """Adds the next fighter of the cast, last in the order unless `after` is given. No timer ticks."""
    board, newcomer = builder.board, len(builder.board.fighters)
    status = Status(out=out, flat_footed=rules.book.host == "d20" and not out)
    builder.board = board._replace(fighters=(*board.fighters, status))
    turn = board.turn
    if turn.rolling:
        return
    if after not in turn.order:
        after = None
    at = len(turn.order) if after is None else turn.order.index(after) + 1
    this_round = after is None or after == turn.active or after in turn.waiting
    _set_order(
        builder, (*turn.order[:at], newcomer, *turn.order[at:]), {*turn.waiting, *[newcomer] * this_round}
    )


def leave(builder: BoardBuilder, fighter: int) -> None:
    builder.withdraw(fighter, removed=True)
    board = builder.board
    builder.board = board._replace(nudges=tuple(nudge for nudge in board.nudges if nudge.fighter != fighter))
    _set_order(
        builder, tuple(other for other in board.turn.order if other != fighter), set(board.turn.waiting)
    )


def reorder(rules: Rules, builder: BoardBuilder, first: tuple[int, ...]) -> None:
    """These come first, and the rest as they were. Nobody gains or loses a turn this round."""
    turn = builder.board.turn
    present = [fighter for fighter, status in enumerate(builder.board.fighters) if not status.removed]
    order = tuple(dict.fromkeys((*first, *turn.order, *present)))
    _set_order(builder, order, set(order if turn.rolling else turn.waiting))
    builder.set_turn(rolling=False, fixed=turn.fixed or rules.book.host == "d20")
    builder.log.append(OrderSet(order))


def spend_turn(rules: Rules, builder: BoardBuilder, fighter: int) -> None:
    """It costs what `end` would: a martial artist's hold, but no place in a pile."""
    builder.lose_hold(fighter)
    if rules.book.host != "d20":
        builder.set(fighter, acted=True)
    builder.set(fighter, may_wait=False)
    builder.end_turn()


def refit(before: Rules, after: Rules, builder: BoardBuilder, fighter: int) -> None:
    """Ends the ties that a fighter's edited sheet does not allow."""
    hold = builder.board.hold_by(fighter)
    if before.sides[fighter] != after.sides[fighter]:
        builder.untie(fighter)
    elif hold and hold.move and hold.move not in after.all_stats[fighter].moves:
        builder.let_go(fighter)


def _set_order(builder: BoardBuilder, order: tuple[int, ...], waiting: set[int]) -> None:
    builder.set_turn(order=order, waiting=tuple(fighter for fighter in order if fighter in waiting))
