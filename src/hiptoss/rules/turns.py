"""Rounds and turns: who is next, what happens as his turn starts, and when the fight is over."""

from hiptoss.core.events import Became, Ceased, RoundBegan, TurnBegan, TurnMissed
from hiptoss.core.machine import Over
from hiptoss.rules.board import CALM_TURNS, Board
from hiptoss.rules.draft import Draft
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


def find_actor(cast: tuple[Stats, ...], draft: Draft) -> int | None:
    """Runs on until someone has a move to pick; or returns None, if initiative has to be rolled first."""
    while not draft.board.turn.rolling:
        turn = draft.board.turn
        if turn.active is not None and draft[turn.active].awake and turn.spent < len(cast[turn.active].bases):
            return turn.active
        if turn.waiting:
            fighter = turn.waiting[0]
            draft.set_turn(active=fighter, spent=0, waiting=turn.waiting[1:])
            if not _start_turn(draft, fighter):
                draft.end_turn()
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


def _start_turn(draft: Draft, fighter: int) -> bool:
    """Whether he gets to act."""
    status = draft[fighter]
    if status.out or status.acted:
        return False
    if status.newly_held:
        draft.log.append(TurnMissed(fighter, "held"))
        return False
    draft.log.append(TurnMissed(fighter, "asleep") if status.sleep_turns else TurnBegan(fighter))
    if status.flat_footed or status.opportunity_spent:
        draft.set(fighter, flat_footed=False, opportunity_spent=False)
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
        return False
    draft.wake(fighter)
    if status.prone and not status.pinned and not draft.board.is_piled_on(fighter):
        draft.stand_up(fighter)
    return True
