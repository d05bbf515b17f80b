"""Rounds and turns are run here: who is next, what happens as his turn starts, and when the fight is over."""

from msgspec.structs import replace

from hiptoss.core.events import RoundBegan, TurnBegan, TurnMissed
from hiptoss.core.machine import FightOver
from hiptoss.rulebook.vocabulary import CALM_TURNS
from hiptoss.rules.board import NEXT_PLACE, OWN_TURNS, ROUNDS, Condition, Flag
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Context
from hiptoss.rules.healing import natural_healing
from hiptoss.rules.steps import Step, Steps

_FLAGS_OF_A_ROUND: tuple[Flag, ...] = ("acted", "newly-held", "was-let-go", "grapple-damaged", "may-wait")
_FLAGS_OF_A_TURN: tuple[Flag, ...] = ("opportunity-spent", "waited", "used-free-action", "delaying")
# The first of these that describes one of the losers says how the fight was won.
_ENDINGS = {"asleep": "sleep", "bound": "capture", "surrendered": "surrender", "fled": "flight"}


def result(context: Context) -> FightOver | None:
    """Says how the fight ended, if it has."""
    board = context.board
    if board.called:
        return board.called
    everyone = list(zip(context.all_stats, board.fighters, strict=True))
    sides = {stats.side for stats, status in everyone if status.awake}
    if len(sides) > 1:
        return FightOver(None, "deadlock") if _is_deadlock(context, sides) else None
    losers = [fighter for fighter, stats in enumerate(context.all_stats) if stats.side not in sides]
    states = {name for fighter in losers for name in board.conditions(fighter)}
    how = next((how for state, how in _ENDINGS.items() if state in states), "knockout")
    endings = (board.fighters[fighter].ending for fighter in losers)
    return FightOver(min(sides, default=None), next(filter(None, endings), how))


def _is_deadlock(context: Context, sides: set[str]) -> bool:
    """Says whether nobody can ever act again."""
    for fighter, status in enumerate(context.board.fighters):
        if not status.absence:
            if not (status.conditions and context.totals(fighter).can_never_act):
                return False
        elif status.absence == "out" and "past-regenerating" not in status.flags:
            stats = context.all_stats[fighter]
            if stats.sheet.regeneration and (context.book.host == "d20" or stats.side in sides):
                return False
    return True


def find_actor(builder: BoardBuilder) -> int | Steps | None:
    """Runs on until someone has a move to pick, and returns him.

    It returns None if initiative has to be rolled first, and steps if someone has to be healed first.
    """
    while not (turn := builder.board.turn).rolling:
        actor = turn.active
        if actor is not None and builder.can_act(actor) and turn.spent < len(builder.all_stats[actor].bases):
            if "rises" in builder[actor].flags or builder.book.rulings.prone_ends == "next-action":
                _stand_if_free(builder, actor)
            return actor
        if not turn.waiting:
            start_round(builder)
            continue
        fighter = turn.waiting[0]
        builder.set_turn(active=fighter, spent=0, waiting=turn.waiting[1:])
        if "resuming" in builder[fighter].flags:  # his turn started before he delayed
            builder.unflag(fighter, "resuming")
            builder.log += [TurnBegan(fighter)] * builder.can_act(fighter)
        elif healing := _place_comes_round(builder, fighter):
            return *healing, StartTurn(fighter)
        else:
            start_turn(builder, fighter)
    return None


def start_round(builder: BoardBuilder, *, first: bool = False) -> None:
    by_rounds = builder.book.host != "d20"
    flags: tuple[Flag, ...] = (*_FLAGS_OF_A_ROUND, "delaying") if by_rounds else _FLAGS_OF_A_ROUND
    for fighter, status in enumerate(() if first else builder.board.fighters):
        if status.flags:
            builder.unflag(fighter, *flags)
        if status.conditions and by_rounds:
            builder.log_ended(fighter, _count_down(builder, fighter, ROUNDS))
    builder.log.append(RoundBegan())
    turn = builder.board.turn
    order = turn.order if turn.fixed else ()
    builder.set_turn(order=order, rolling=not turn.fixed, active=None, spent=0, waiting=order)


def _place_comes_round(builder: BoardBuilder, owner: int) -> Steps:
    """Counts his timers down, on whomever they are, and returns the steps that heal him."""
    for fighter, status in enumerate(builder.board.fighters):
        for condition in status.conditions:
            if condition.clock in (owner, NEXT_PLACE):
                builder.log_ended(fighter, _count_down(builder, fighter, owner))
                _adopt_timers(builder, fighter, owner)
                break
    stats = builder.all_stats[owner]
    if not stats.heals_himself or builder[owner].past_healing:
        return ()
    everyone = zip(builder.all_stats, builder.board.fighters, strict=True)
    has_places = builder.book.host == "d20" or any(s.side == stats.side and not at.out for s, at in everyone)
    can_heal = stats.sheet.regeneration or not builder[owner].out
    return natural_healing(builder, owner) if has_places and can_heal else ()


def _adopt_timers(builder: BoardBuilder, fighter: int, owner: int) -> None:
    """Gives `owner` those of the fighter's timers that were set while nobody was up."""
    conditions = builder[fighter].conditions
    if any(each.clock == NEXT_PLACE for each in conditions):
        adopted = (replace(each, clock=owner) if each.clock == NEXT_PLACE else each for each in conditions)
        builder.set_conditions(fighter, adopted)


def _count_down(builder: BoardBuilder, fighter: int, clock: int) -> list[Condition]:
    """Counts down those of his timers that go by this clock, and returns the conditions that have ended."""
    conditions = builder[fighter].conditions
    due = [each for each in conditions if each.rounds and each.clock == clock]
    if due:
        going_on = [replace(each, rounds=each.rounds - 1) for each in due if each.rounds > 1]
        builder.set_conditions(fighter, [each for each in conditions if each not in due] + going_on)
    return [each for each in due if each.rounds == 1]


class StartTurn(Step, frozen=True):
    fighter: int

    def run(self, builder: BoardBuilder) -> None:
        start_turn(builder, self.fighter)


def start_turn(builder: BoardBuilder, fighter: int) -> None:
    """Starts his turn, and ends it again if he does not get to act. His own timers tick either way."""
    status, book = builder[fighter], builder.book
    if status.absence:
        builder.end_turn()
        return
    ended = _count_down(builder, fighter, OWN_TURNS) if status.conditions else []
    passed_over = "newly-held" in status.flags and book.rulings.first_escape == "next-round"
    missed, acted = "held" if passed_over else builder.totals(fighter).cannot_act, "acted" in status.flags
    if not acted:
        builder.log.append(TurnMissed(fighter, missed) if missed else TurnBegan(fighter))
    if status.replies_made:
        builder.set(fighter, replies_made=0)
    if status.grappling is not None:
        builder.end(status.grappling, "pinned")
    builder.log_ended(fighter, [each for each in ended if each.name != "flat-footed"])  # that goes unsaid
    if "waited" in status.flags:
        builder.give(fighter, Condition("calm", CALM_TURNS))
    builder.unflag(fighter, *_FLAGS_OF_A_TURN)
    if missed or acted:
        builder.end_turn()
        return
    _stand_if_free(builder, fighter)
    if book.has_piles and book.host == "d20" and _has_allies(builder, fighter):
        builder.flag(fighter, "acted")  # it is too late now to join a pile


def _has_allies(context: Context, fighter: int) -> bool:
    return sum(stats.side == context.all_stats[fighter].side for stats in context.all_stats) > 1


def _stand_if_free(builder: BoardBuilder, fighter: int) -> None:
    status = builder[fighter]
    if not status.has("prone") or status.has("pinned") or builder.totals(fighter).helpless:
        return
    if not builder.board.is_piled_on(fighter):
        builder.stand_up(fighter)
