"""The legal answers to a choice, each with its modifiers and its odds."""

from typing import NamedTuple

from hiptoss.analysis.odds import Odds, reply_odds, unanswered_odds
from hiptoss.core.machine import Action, MoveChoice, MoveOption, ReplyChoice
from hiptoss.core.rolls import Roll
from hiptoss.rules.legality import refusal
from hiptoss.rules.martial_arts import LAST_COUNT, hold_attempted, usual_arm
from hiptoss.table.state import State

_EFFECTS = {
    "prone": "prone",
    "hold": "hold",
    "sleep": "sleep",
    "hurt-arm": "hurt arm",
    "grapple": "grapple",
    "end-grapple": "ends the grapple",
    "pin": "pin",
    "escape": "get free",
    "calm": "calm from next turn",
    "pile-on": "hold",
    "let-go": "then another move",
}


class MoveItem(NamedTuple):
    option: MoveOption
    action: Action  # the one that the figures are for
    name: str
    family: str
    roll: Roll | None  # the first that the move itself calls for
    odds: Odds  # if the target does not reply
    effect: str  # what it does beside damage
    provokes: bool


class ReplyItem(NamedTuple):
    reply: str
    name: str
    roll: Roll | None
    odds: Odds  # of the move that is being answered
    effect: str


def move_menu(state: State) -> list[MoveItem]:
    """In the order of the menu's numbers. The figures are for the first legal target, and no allies."""
    question = state.question
    assert isinstance(question, MoveChoice)
    return [
        move_item(state, option, Action(option.move, next(iter(option.targets), None)))
        for option in question.options
    ]


def move_item(state: State, option: MoveOption, action: Action) -> MoveItem:
    """The figures for one legal action, such as the same move against another target."""
    rules, question = state.rules, state.question
    assert isinstance(question, MoveChoice)
    move, actor = rules.book.moves[action.move], question.fighter
    weapons = rules.cast[actor].weapons
    name = (
        f"{move.name} ({weapons[question.attack].name})" if move.deals == "weapon" and weapons else move.name
    )
    roll, provokes = rules.first_roll(state.board, action)
    effects = [_EFFECTS[effect] for effect in move.effects if effect in _EFFECTS]
    if "hold" in move.effects and action.target is not None:
        arm = action.arm or (
            usual_arm(state.board, actor, action.move, action.target) if option.arms else None
        )
        count = hold_attempted(state.board, actor, action.move, action.target, arm).held_for
        finish = ", ".join(_EFFECTS[effect] for effect in move.finish) or "ends"
        effects = [finish if count == LAST_COUNT else f"hold {count}, {finish} at {LAST_COUNT}"]
    odds = unanswered_odds(rules, state.position, state.healths, action)
    return MoveItem(option, action, name, move.family, roll, odds, ", ".join(effects), provokes)


def reply_menu(state: State) -> list[ReplyItem]:
    question = state.question
    assert isinstance(question, ReplyChoice)
    odds, counters = reply_odds(state.rules, state.position, state.healths), state.rules.book.counters
    items = []
    for reply, name, roll, _ in question.options:
        effects = counters[reply].effects if reply in counters else ()
        items.append(
            ReplyItem(
                reply, name, roll, odds[reply], ", ".join(_EFFECTS[e] for e in effects if e in _EFFECTS)
            )
        )
    return items


def closed_moves(state: State) -> dict[str, str]:
    """The moves that whoever is up knows but cannot make now, each with the reason."""
    question = state.question
    assert isinstance(question, MoveChoice)
    ring, actor = state.rules.ring(state.board), question.fighter
    reasons = {move: refusal(ring, actor, Action(move)) for move in state.rules.cast[actor].moves}
    return {move: reason for move, reason in reasons.items() if reason}
