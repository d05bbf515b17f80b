"""These overrides change who is at the table and who is up, spend a turn, or end the fight."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from hiptoss.core.errors import IllegalAnswerError, listed
from hiptoss.core.events import Ruled
from hiptoss.core.machine import FightOver, MoveChoice
from hiptoss.core.text import quoted
from hiptoss.rules import game_master
from hiptoss.rules.morale import morale_checks
from hiptoss.rules.steps import EndTurn
from hiptoss.table.overrides.draft import FightDraft


def remove(draft: FightDraft, fighters: Iterable[int]) -> None:
    for fighter in fighters:
        draft.log.append(Ruled("remove", fighter))
        game_master.leave(draft.builder, fighter)


def reorder(draft: FightDraft, first: tuple[int, ...]) -> None:
    draft.check_present(*first)
    if not first or len(set(first)) < len(first):
        raise IllegalAnswerError("name the fighters in their new order, each once")
    game_master.reorder(draft.builder, first)


def finish(draft: FightDraft, winner: str | None) -> None:
    state = draft.state
    sides = list(dict.fromkeys(state.rules.sides[fighter] for fighter in state.present))
    if isinstance(state.question, FightOver):
        raise IllegalAnswerError("the fight is over already")
    if winner is not None and winner not in sides:
        raise IllegalAnswerError(f"there is no side {quoted(winner)}: name {listed(sides, 'or')}, or none")
    draft.builder.set_board(called=FightOver(winner, "called"))


def delay(draft: FightDraft) -> None:
    fighter = _whoever_is_up(draft, "a delay")
    draft.log.append(Ruled("delay", fighter))
    game_master.delay(draft.builder, fighter)


def act(draft: FightDraft, fighter: int) -> None:
    draft.check_present(fighter)
    if isinstance(draft.state.question, FightOver):
        raise draft.state.not_asked("a turn")
    draft.log.append(Ruled("act", fighter))
    game_master.act(draft.builder, fighter)


@contextmanager
def spending_the_turn(draft: FightDraft) -> Iterator[None]:
    """Counts what is done within as a move: its timers are the actor's, and a morale check may follow."""
    fighter = _whoever_is_up(draft, "another action")
    morale = morale_checks(draft.builder)
    game_master.spend_turn(draft.builder, fighter)
    yield
    draft.steps += [EndTurn(fighter), *morale]


def _whoever_is_up(draft: FightDraft, what: str) -> int:
    if not isinstance(question := draft.state.question, MoveChoice):
        raise draft.state.not_asked(what)
    return question.fighter
