"""Rounds and turns: who is next, what happens as his turn starts, and when the fight is over."""

from hiptoss.core.events import Became, Ceased, RoundBegan, TurnBegan, TurnMissed
from hiptoss.core.machine import FightOver
from hiptoss.rulebook import Rulebook
from hiptoss.rules.board import CALM_TURNS, Board
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.stats import Stats


def verdict(all_stats: tuple[Stats, ...], board: Board) -> FightOver | None:
    """How the fight ended, if it has."""
    if board.called:
        return board.called
    sides = {stats.side for stats, status in zip(all_stats, board.fighters, strict=True) if status.awake}
    if len(sides) > 1:
        return None
    asleep = {stats.side for stats, status in zip(all_stats, board.fighters, strict=True) if status.asleep}
    return FightOver(min(sides, default=None), "sleep" if asleep - sides else "knockout")


def find_actor(book: Rulebook, all_stats: tuple[Stats, ...], builder: BoardBuilder) -> int | None:
    """Runs on until someone has a move to pick; or returns None, if initiative has to be rolled first."""
    while not builder.board.turn.rolling:
        turn = builder.board.turn
        if (
            turn.active is not None
            and builder[turn.active].awake
            and turn.spent < len(all_stats[turn.active].bases)
        ):
            if builder[turn.active].rises or book.rulings.prone_ends == "next-action":
                _stand_if_free(builder, turn.active)
            return turn.active
        if turn.waiting:
            fighter = turn.waiting[0]
            builder.set_turn(active=fighter, spent=0, waiting=turn.waiting[1:])
            if not _start_turn(book, builder, fighter):
                builder.end_turn()
            elif book.has_piles and book.host == "d20" and _has_allies(all_stats, fighter):
                builder.set(fighter, acted=True)  # too late now to join a pile
        else:
            start_round(builder)
    return None


def start_round(builder: BoardBuilder, *, first: bool = False) -> None:
    builder.log.append(RoundBegan())
    for fighter, status in enumerate(() if first else builder.board.fighters):
        if (
            status.acted
            or status.newly_held
            or status.was_let_go
            or status.grapple_damaged
            or status.may_wait
        ):
            builder.set(
                fighter,
                acted=False,
                newly_held=False,
                was_let_go=False,
                grapple_damaged=False,
                may_wait=False,
            )
    turn = builder.board.turn
    order = turn.order if turn.fixed else ()
    builder.set_turn(order=order, rolling=not turn.fixed, active=None, spent=0, waiting=order)


def _has_allies(all_stats: tuple[Stats, ...], fighter: int) -> bool:
    return sum(stats.side == all_stats[fighter].side for stats in all_stats) > 1


def _start_turn(book: Rulebook, builder: BoardBuilder, fighter: int) -> bool:
    """Whether he gets to act. His timers tick even if he does not."""
    status = builder[fighter]
    if status.out:
        return False
    passed_over = status.newly_held and book.rulings.first_escape == "next-round"
    missed = "held" if passed_over else "asleep" if status.sleep_turns else None
    if not status.acted:
        builder.log.append(TurnMissed(fighter, missed) if missed else TurnBegan(fighter))
    if status.flat_footed or status.opportunity_spent or status.replies_made:
        builder.set(fighter, flat_footed=False, opportunity_spent=False, replies_made=0)
    if status.grappling is not None:
        builder.unpin(status.grappling)
    if status.calm:
        builder.set(fighter, calm=status.calm - 1)
        if status.calm > CALM_TURNS:
            builder.log.append(Became(fighter, "calm"))
        elif status.calm == 1:
            builder.log.append(Ceased(fighter, "calm"))
    if status.sleep_turns:
        builder.set(fighter, sleep_turns=status.sleep_turns - 1)
    if missed or status.acted:
        return False
    builder.wake(fighter)
    _stand_if_free(builder, fighter)
    return True


def _stand_if_free(builder: BoardBuilder, fighter: int) -> None:
    if builder[fighter].prone and not builder[fighter].pinned and not builder.board.is_piled_on(fighter):
        builder.stand_up(fighter)
