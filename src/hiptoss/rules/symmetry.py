"""Some boards play exactly alike, so a search need look at only one of them."""

from msgspec.structs import replace

from hiptoss.rules.board import HURT_ARM, LEFT, RIGHT, Board, Condition, Flag, Status
from hiptoss.rules.context import Context

_OF_HIS_SIDE = frozenset[Flag](("checked-first-loss", "checked-half-lost"))
_OTHER_ARM = {LEFT: RIGHT, RIGHT: LEFT}


def without_past_of_absent(board: Board) -> Board:
    """Where nobody can come back, nothing matters of those who have left the fight but how they left."""
    if not any(status.absence for status in board.fighters):
        return board
    return replace(board, fighters=tuple([_plain(each) if each.absence else each for each in board.fighters]))


def _plain(status: Status) -> Status:
    absence = "out" if status.absence == "dead" else status.absence
    return Status(absence, flags=status.flags & _OF_HIS_SIDE, ending=status.ending)


def with_right_arms(context: Context, watched: str | None) -> Board:
    """Where no move of a fighter's tells his arms apart, the hurt or locked one is called the right."""
    book, board = context.book, context.board
    if watched in HURT_ARM.values() or not book.arms_are_alike:
        return board
    for fighter, status in enumerate(board.fighters):
        locks = [hold for hold in board.holds if hold.victim == fighter and hold.arm]
        hurt, stats = status.hurt_arms, context.all_stats[fighter]
        if (hurt if len(hurt) == 1 else tuple(hold.arm for hold in locks)) != (LEFT,):
            continue
        families = (book.families[book.moves[move].family] for move in stats.moves)
        if any(f.hurt_arm == RIGHT and (stats.weapons or "weapon" not in f.needs) for f in families):
            continue
        others = [each for each in status.conditions if each.name not in HURT_ARM.values()]
        mirrored = sorted(others + [Condition(HURT_ARM[_OTHER_ARM[arm]]) for arm in hurt])
        everyone = list(board.fighters)
        everyone[fighter] = replace(status, conditions=tuple(mirrored))
        holds = (h._replace(arm=_OTHER_ARM[h.arm]) if h.arm and h in locks else h for h in board.holds)
        board = replace(board, fighters=tuple(everyone), holds=tuple(holds))
    return board
