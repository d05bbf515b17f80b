"""The game master's panel has the seats, the sides, and what the override forms offer."""

from collections.abc import Collection, Iterable, Iterator
from typing import get_args

from hiptoss.analysis.tactics import BEST, FIXED, SMART
from hiptoss.core.errors import ScenarioError
from hiptoss.core.machine import FightOver
from hiptoss.core.rolls import Purpose
from hiptoss.rulebook.effects import D20_SAVES, OLD_SCHOOL_SAVES, ModifierTarget
from hiptoss.rules.game_master import conditions_of
from hiptoss.table.display import narration, views
from hiptoss.table.overrides.conditions import NO_NOTE, clearable
from hiptoss.table.parser import commands
from hiptoss.table.state import State
from hiptoss.web.fight.cards import who
from hiptoss.web.fight.model import DialogOptions, MasterCard, MasterPanel, SeatRow, SelectOptions, SideRow
from hiptoss.web.fight.session import FightSession
from hiptoss.web.fight.viewers import ServerContext, Viewer, fight_url
from hiptoss.web.keys import FightId
from hiptoss.web.pages import encodable

SHARED_SCREEN = "Shared screen"

# What takes back each kind of ending, besides an undo. Other kinds, like a submission, come from a move.
_REOPENED_BY = {
    "called": "",
    "knockout": "healing someone",
    "sleep": "waking the sleeper",
    "capture": 'clearing "bound"',
    "surrender": 'clearing "surrendered"',
    "flight": 'clearing "fled"',
    "deadlock": "clearing a condition",
}
_PURPOSES = tuple((purpose.value, narration.purpose_name(purpose).capitalize()) for purpose in Purpose)
_COMMANDS = tuple((command.usage, command.summary) for command in commands.COMMANDS.values())


def panel(
    session: FightSession, fight: FightId, context: ServerContext, watching: Collection[Viewer], error: str
) -> MasterPanel:
    state, referee = session.state, session.referee
    book, auto, present = state.rules.book, dict(referee.settings.auto), state.present
    everyone = tuple(who(state, fighter) for fighter in present)
    members = {
        side: tuple(e for e in everyone if state.rules.sides[e.fighter] == side)
        for side in views.sides(state)
    }
    fighting = {state.rules.sides[fighter] for fighter in present if state.in_fight(fighter)}
    forms = DialogOptions(
        everyone=everyone,
        sides=tuple(
            SideRow(side, at, auto.get(side), members[side])
            for at, side in enumerate(members)
            if members[side]
        ),
        tactics=(SMART, *[BEST] * (len(fighting) <= 2 or BEST in auto.values()), *FIXED),
        seats=tuple(_seats(session, fight, context, watching)),
        lan=context.lan or context.public is not None,
        conditions=_named(dict.fromkeys((*book.given_conditions, *conditions_of(book)))),
        timed=book.given_conditions,
        saves=_named(D20_SAVES if book.host == "d20" else OLD_SCHOOL_SAVES),
        has_dc=book.host == "d20",
        holds=tuple((name, move.name) for name, move in book.moves.items() if "hold" in move.effects),
        modified=(("next", "Next roll"), *_named(get_args(ModifierTarget))),
        purposes=_PURPOSES,
        commands=_COMMANDS,
        saved_as=fight.name,
    )
    return MasterPanel(
        can_undo=bool(referee.history.to_undo()),
        can_redo=bool(referee.history.to_redo()),
        forms=forms,
        cards={fighter: _card(state, fighter) for fighter in present},
        paused=session.paused,
        notices=tuple(encodable(each) for each in (error, *referee.notices) if each),
        reopening=_reopening(state),
        scenario=_scenario(session) if isinstance(state.question, FightOver) else "",
    )


def _card(state: State, fighter: int) -> MasterCard:
    sheet, board = state.rules.all_stats[fighter].sheet, state.board
    modified = sheet.modifiers or any(each.modifiers for each in board.fighters[fighter].conditions)
    names = [name for name in clearable(state, fighter) if name not in ("out", NO_NOTE)]
    return MasterCard(sheet.notes, (*names, *["modifiers"] * bool(modified)), fighter in state.hidden)


def _reopening(state: State) -> str:
    if not isinstance(over := state.question, FightOver):
        return ""
    way = _REOPENED_BY.get(over.how, 'clearing "beaten"')
    return f"Undo, or {way}, opens the fight again." if way else "Undo opens the fight again."


def _scenario(session: FightSession) -> str:
    try:
        return views.as_scenario(session.state, session.referee.header.scenario).to_toml()
    except ScenarioError:  # edits can leave everyone on one side
        return ""


def _named(ids: Iterable[str]) -> SelectOptions:
    return tuple((id, "AC" if id == "ac" else id.replace("-", " ").capitalize()) for id in ids)


def _seats(
    session: FightSession, fight: FightId, context: ServerContext, watching: Collection[Viewer]
) -> Iterator[SeatRow]:
    seats, state = context.keys.seats(fight), session.state
    # Whoever has left keeps his place in the list while he has a link, so that it can be revoked.
    fighters = sorted({*state.present, *(each for each in seats if each is not None)})
    for fighter in (*fighters, None):
        seat = seats.get(fighter)
        if seat and not session.is_valid(seat):  # his joining has been undone
            name, seat = (state.rules.names[fighter], None) if fighter in state.present else (seat.name, seat)
        else:
            name = SHARED_SCREEN if fighter is None else state.rules.names[fighter]
        if seat:
            qr = f"{fight_url(fight.name)}/qr/{seat.token}"
            yield SeatRow(fighter, name, context.link(seat), qr, seat in watching)
        else:
            yield SeatRow(fighter, name, None, None, False)
