"""Rounds and turns: who is next, what happens as his turn starts, and when the fight is over."""

from hiptoss.core.events import Became, Ceased, RoundBegan, TurnBegan, TurnMissed
from hiptoss.core.machine import Over
from hiptoss.rulebook import Rulebook
from hiptoss.rules.board import CALM_TURNS, Board
from hiptoss.rules.board_builder import Draft
from hiptoss.rules.stats import Stats


def verdict(cast: tuple[Stats, ...], board: Board) -> Over | None:
    """How the fight ended, if it has."""
    if board.called:
        return board.called
    sides = {stats.side for stats, status in zip(cast, board.fighters, strict=True) if status.awake}
    if len(sides) > 1:
        return None
    asleep = {stats.side for stats, status in zip(cast, board.fighters, strict=True) if status.asleep}
    return Over(min(sides, default=None), "sleep" if asleep - sides else "knockout")


def find_actor(book: Rulebook, cast: tuple[Stats, ...], draft: Draft) -> int | None:
    """Runs on until someone has a move to pick; or returns None, if initiative has to be rolled first."""
    while not draft.board.turn.rolling:
        turn = draft.board.turn
        if turn.active is not None and draft[turn.active].awake and turn.spent < len(cast[turn.active].bases):
            if draft[turn.active].rises or book.rulings.prone_ends == "next-action":
                _stand_if_free(draft, turn.active)
            return turn.active
        if turn.waiting:
            fighter = turn.waiting[0]
            draft.set_turn(active=fighter, spent=0, waiting=turn.waiting[1:])
            if not _start_turn(book, draft, fighter):
                draft.end_turn()
            elif book.has_piles and book.host == "d20" and _has_allies(cast, fighter):
                draft.set(fighter, acted=True)  # too late now to join a pile
        else:
            start_round(draft)
    return None


def start_round(draft: Draft, *, first: bool = False) -> None:
    draft.log.append(RoundBegan())
    for fighter, status in enumerate(() if first else draft.board.fighters):
        if (
            status.acted
            or status.newly_held
            or status.was_let_go
            or status.grapple_damaged
            or status.may_wait
        ):
            draft.set(
                fighter,
                acted=False,
                newly_held=False,
                was_let_go=False,
                grapple_damaged=False,
                may_wait=False,
            )
    turn = draft.board.turn
    order = turn.order if turn.fixed else ()
    draft.set_turn(order=order, rolling=not turn.fixed, active=None, spent=0, waiting=order)


def _has_allies(cast: tuple[Stats, ...], fighter: int) -> bool:
    return sum(stats.side == cast[fighter].side for stats in cast) > 1


def _start_turn(book: Rulebook, draft: Draft, fighter: int) -> bool:
    """Whether he gets to act. His timers tick even if he does not."""
    status = draft[fighter]
    if status.out:
        return False
    passed_over = status.newly_held and book.rulings.first_escape == "next-round"
    missed = "held" if passed_over else "asleep" if status.sleep_turns else None
    if not status.acted:
        draft.log.append(TurnMissed(fighter, missed) if missed else TurnBegan(fighter))
    if status.flat_footed or status.opportunity_spent or status.replies_made:
        draft.set(fighter, flat_footed=False, opportunity_spent=False, replies_made=0)
    if status.grappling is not None:
        draft.unpin(status.grappling)
    if status.calm:
        draft.set(fighter, calm=status.calm - 1)
        if status.calm > CALM_TURNS:
            draft.log.append(Became(fighter, "calm"))
        elif status.calm == 1:
            draft.log.append(Ceased(fighter, "calm"))
    if status.sleep_turns:
        draft.set(fighter, sleep_turns=status.sleep_turns - 1)
    if missed or status.acted:
        return False
    draft.wake(fighter)
    _stand_if_free(draft, fighter)
    return True


def _stand_if_free(draft: Draft, fighter: int) -> None:
    if draft[fighter].prone and not draft[fighter].pinned and not draft.board.is_piled_on(fighter):
        draft.stand_up(fighter)
