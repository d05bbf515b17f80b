"""Rounds and turns are run here: who is next, what happens as his turn starts, and when the fight is over."""

from msgspec.structs import replace

from hiptoss.core.events import Ceased, RoundBegan, TurnBegan, TurnMissed
from hiptoss.core.machine import FightOver
from hiptoss.rulebook.model import CALM_TURNS
from hiptoss.rules.board import OWN_TURNS, Condition, Flag
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Context

_FLAGS_OF_A_ROUND: tuple[Flag, ...] = ("acted", "newly-held", "was-let-go", "grapple-damaged", "may-wait")


def result(context: Context) -> FightOver | None:
    """Says how the fight ended, if it has."""
    board = context.board
    if board.called:
        return board.called
    everyone = list(zip(context.all_stats, board.fighters, strict=True))
    sides = {stats.side for stats, status in everyone if status.awake}
    if len(sides) > 1:
        return None
    asleep = {stats.side for stats, status in everyone if status.has("asleep")}
    return FightOver(min(sides, default=None), "sleep" if asleep - sides else "knockout")


def find_actor(builder: BoardBuilder) -> int | None:
    """Runs on until someone has a move to pick, or returns None if initiative has to be rolled first."""
    book = builder.book
    while not (turn := builder.board.turn).rolling:
        actor = turn.active
        if actor is not None and builder.can_act(actor) and turn.spent < len(builder.all_stats[actor].bases):
            if "rises" in builder[actor].flags or book.rulings.prone_ends == "next-action":
                _stand_if_free(builder, actor)
            return actor
        if turn.waiting:
            fighter = turn.waiting[0]
            builder.set_turn(active=fighter, spent=0, waiting=turn.waiting[1:])
            if not _start_turn(builder, fighter):
                builder.end_turn()
            elif book.has_piles and book.host == "d20" and _has_allies(builder, fighter):
                builder.flag(fighter, "acted")  # it is too late now to join a pile
        else:
            start_round(builder)
    return None


def start_round(builder: BoardBuilder, *, first: bool = False) -> None:
    builder.log.append(RoundBegan())
    for fighter, status in enumerate(() if first else builder.board.fighters):
        if status.flags:
            builder.unflag(fighter, *_FLAGS_OF_A_ROUND)
    turn = builder.board.turn
    order = turn.order if turn.fixed else ()
    builder.set_turn(order=order, rolling=not turn.fixed, active=None, spent=0, waiting=order)


def count_down(builder: BoardBuilder, fighter: int, clock: int) -> list[str]:
    """Counts down those of his timers that go by this clock, and returns the conditions that have ended."""
    conditions = builder[fighter].conditions
    due = [each for each in conditions if each.rounds and each.clock == clock]
    if due:
        going_on = [replace(each, rounds=each.rounds - 1) for each in due if each.rounds > 1]
        builder.set_conditions(fighter, [each for each in conditions if each not in due] + going_on)
    return [each.name for each in due if each.rounds == 1]


def _has_allies(context: Context, fighter: int) -> bool:
    return sum(stats.side == context.all_stats[fighter].side for stats in context.all_stats) > 1


def _start_turn(builder: BoardBuilder, fighter: int) -> bool:
    """Returns whether he gets to act. His timers tick even if he does not."""
    status = builder[fighter]
    if status.absence:
        return False
    ended = count_down(builder, fighter, OWN_TURNS) if status.conditions else []
    passed_over = "newly-held" in status.flags and builder.book.rulings.first_escape == "next-round"
    missed, acted = "held" if passed_over else builder.totals(fighter).cannot_act, "acted" in status.flags
    if not acted:
        builder.log.append(TurnMissed(fighter, missed) if missed else TurnBegan(fighter))
    if status.replies_made:
        builder.set(fighter, replies_made=0)
    if status.grappling is not None:
        builder.end(status.grappling, "pinned")
    builder.log += [
        Ceased(fighter, name) for name in ended if name != "flat-footed"
    ]  # it goes without saying
    if "waited" in status.flags:
        builder.give(fighter, Condition("calm", CALM_TURNS))
    builder.unflag(fighter, "opportunity-spent", "waited")
    if missed or acted:
        return False
    _stand_if_free(builder, fighter)
    return True


def _stand_if_free(builder: BoardBuilder, fighter: int) -> None:
    status = builder[fighter]
    if status.has("prone") and not status.has("pinned") and not builder.board.is_piled_on(fighter):
        builder.stand_up(fighter)
