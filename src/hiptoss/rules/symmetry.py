"""Boards that play exactly alike, so that a search need only look at one of them."""

from hiptoss.rules.board import LEFT, RIGHT, Board
from hiptoss.rules.legality import Context

_OTHER_ARM = {LEFT: RIGHT, RIGHT: LEFT}


def representative(context: Context, watched: str | None) -> Board:
    """Where no move of a fighter's tells his arms apart, the hurt or locked one is called the right."""
    book, all_stats, board = context
    if watched in ("hurt-left-arm", "hurt-right-arm"):
        return board
    for fighter, status in enumerate(board.fighters):
        locks = [hold for hold in board.holds if hold.victim == fighter and hold.arm]
        singled_out = status.hurt_arms if len(status.hurt_arms) == 1 else tuple(hold.arm for hold in locks)
        if singled_out != (LEFT,):
            continue
        families = (book.families[book.moves[move].family] for move in all_stats[fighter].moves)
        if any(
            f.hurt_arm == RIGHT and (all_stats[fighter].weapons or "weapon" not in f.needs) for f in families
        ):
            continue
        mirrored = status._replace(hurt_arms=tuple(sorted(_OTHER_ARM[arm] for arm in status.hurt_arms)))
        board = board._replace(
            fighters=(*board.fighters[:fighter], mirrored, *board.fighters[fighter + 1 :]),
            holds=tuple(
                h._replace(arm=_OTHER_ARM[h.arm]) if h.arm and h in locks else h for h in board.holds
            ),
        )
    return board
