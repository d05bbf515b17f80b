"""Looks up odds by name, for a scenario's `[start]` position or for a fight as it stands."""

from collections.abc import Iterable, Sequence

from hiptoss.analysis.odds import Odds, move_odds
from hiptoss.core.errors import IllegalAnswerError, UnknownAnswerError, listed
from hiptoss.core.machine import Action, MoveOption
from hiptoss.core.text import folded, quoted
from hiptoss.rules.board import ARMS
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.table.display import menu
from hiptoss.table.parser import answer_parser, name_lookup
from hiptoss.table.state import State


def start_state(scenario: Scenario, actor: str, attack: int = 1) -> State:
    """Returns the `[start]` position with `actor` up. Nobody is flat-footed, and nobody has stood up."""
    opening = Opening.of(scenario)
    fighter = name_lookup.pick(actor, {at: (name,) for at, name in enumerate(opening.rules.names)}, "fighter")
    return State(opening.rules, opening.with_actor_up(fighter, attack), opening.healths, round=1)


def action_named(
    state: State,
    move: str,
    target: str | None = None,
    allies: Iterable[str] = (),
    arm: str | None = None,
    *,
    using: str | None = None,
) -> Action:
    """Returns the legal action that these names stand for."""
    question = menu.move_choice(state)
    if arm is not None and folded(arm) not in ARMS:
        raise UnknownAnswerError(f"there is no arm {quoted(arm)}: pick {listed(ARMS, 'or')}")
    typed = answer_parser.read_move(state, question, move)
    if menu.is_special(state, typed):
        words = [move, using, target and f"on {target}"]
        return state.legal(answer_parser.read_move(state, question, " ".join(filter(None, words))))
    if using is not None:
        typed = answer_parser.read_move(state, question, f"{move} using {using}")
    option = next((each for each in question.options if each.move == typed.move), MoveOption(typed.move))
    aimed = typed.target if target is None else name_lookup.fighter_named(state, target, option.targets)
    joining = typed.allies + _joining(state, option, allies)
    return state.legal(typed._replace(target=aimed, arm=folded(arm) if arm else typed.arm, allies=joining))


def every_action(state: State, target: str | None = None, allies: Sequence[str] = ()) -> list[Action]:
    """Lists the legal moves that try something, against `target` or else each one's first."""
    question = menu.move_choice(state)
    options = [option for option in question.options if not option.idle]
    aimed = None
    if target is not None:
        aimed = name_lookup.fighter_named(
            state, target, {each for option in options for each in option.targets}
        )
        options = [option for option in options if aimed in option.targets]
    actor = state.rules.names[question.fighter]
    if not options:
        against = "" if aimed is None else f" against {state.rules.names[aimed]}"
        raise IllegalAnswerError(f"{actor} has no move{against} from this position")
    if allies and not any(option.allies for option in options):
        raise IllegalAnswerError(f"nobody can join any of {actor}'s moves: leave the allies out")
    return [
        state.legal(
            Action(
                option.move,
                next(iter(option.targets), None) if aimed is None else aimed,
                allies=_joining(state, option, allies) if option.allies else (),
                using=option.using,
            )
        )
        for option in options
    ]


def means_a_fighter(state: State, typed: str) -> bool:
    """Tells whether words name a fighter rather than a move. A full name beats a prefix."""
    moves = answer_parser.move_labels(state, menu.move_choice(state))
    fighters = name_lookup.fighter_labels(state)
    for match in (name_lookup.exact_matches, name_lookup.prefix_matches):
        if match(typed, moves):
            return False
        if match(typed, fighters):
            return True
    return False


def _joining(state: State, option: MoveOption, allies: Iterable[str]) -> tuple[int, ...]:
    return tuple(ally for typed in allies for ally in answer_parser.read_allies(state, option, typed))


def odds_of(state: State, action: Action) -> dict[str, Odds]:
    return move_odds(state.rules, state.position, state.healths, action)
