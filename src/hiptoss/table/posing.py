"""Odds asked by name: of a scenario's `[start]` position, or of a fight as it stands."""

from collections.abc import Iterable

from hiptoss.analysis.odds import Odds, move_odds
from hiptoss.core.errors import UnknownAnswerError, listed
from hiptoss.core.machine import Action, MoveChoice
from hiptoss.core.text import folded, quoted
from hiptoss.rules.board import ARMS
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.table import naming, reading
from hiptoss.table.state import State


def posed(scenario: Scenario, actor: str, attack: int = 1) -> State:
    """The `[start]` position with `actor` up: nobody is flat-footed, and nobody has stood up."""
    opening = Opening.of(scenario)
    fighter = naming.pick(actor, {at: (name,) for at, name in enumerate(opening.rules.names)}, "fighter")
    return State(opening.rules, opening.pose(fighter, attack), opening.healths, round=1)


def action_named(
    state: State, move: str, target: str | None = None, allies: Iterable[str] = (), arm: str | None = None
) -> Action:
    """The legal action that these names stand for."""
    question = state.question
    if not isinstance(question, MoveChoice):
        raise state.not_asked("a move")
    if arm is not None and folded(arm) not in ARMS:
        raise UnknownAnswerError(f"there is no arm {quoted(arm)}: pick {listed(ARMS, 'or')}")
    typed = reading.read_move(state, question, move)
    option = next((option for option in question.options if option.move == typed.move), None)
    aimed = (
        typed.target
        if target is None
        else naming.fighter_named(state, target, option.targets if option else ())
    )
    joining = typed.allies + tuple(naming.fighter_named(state, ally) for ally in allies)
    return state.legal(Action(typed.move, aimed, folded(arm) if arm else typed.arm, joining))


def odds_of(state: State, action: Action) -> dict[str, Odds]:
    return move_odds(state.rules, state.position, state.healths, action)
