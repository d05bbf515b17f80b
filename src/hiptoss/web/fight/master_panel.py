"""The game master's panel has the seats, the sides, and what the override forms offer."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import get_args

from hiptoss.analysis import tactics
from hiptoss.core.errors import ScenarioError
from hiptoss.core.machine import FightOver
from hiptoss.core.rolls import Purpose
from hiptoss.rulebook.effects import ModifierTarget
from hiptoss.rulebook.model import SIZES
from hiptoss.rules.game_master import conditions_of
from hiptoss.sheets import Fighter, Weapon
from hiptoss.sheets.labels import field_label
from hiptoss.table.advice.jobs import is_duel
from hiptoss.table.display import narration, views
from hiptoss.table.overrides import present_sheet
from hiptoss.table.parser import commands
from hiptoss.table.state import State
from hiptoss.web.fight.cards import who
from hiptoss.web.fight.model import DialogOptions, MasterPanel, SeatRow, SelectOptions, SheetField, SideRow
from hiptoss.web.fight.session import FightSession
from hiptoss.web.fight.viewers import ServerContext, Viewer, fight_url
from hiptoss.web.keys import FightId
from hiptoss.web.pages import encodable

SHARED_SCREEN = "Shared screen"

_REOPENED_BY = {
    "knockout": ", or healing someone,",
    "sleep": ", or waking the sleeper,",
    "capture": ', or clearing "bound",',
    "surrender": ', or clearing "surrendered",',
    "flight": ', or clearing "fled",',
    "deadlock": ", or clearing a condition,",
}
_PURPOSES = tuple((purpose.value, narration.purpose_name(purpose).capitalize()) for purpose in Purpose)
_COMMANDS = tuple((command.usage, command.summary) for command in commands.COMMANDS.values())
_SHEET_KEYS = "name side hp max_hp ac base_attack attack_bonus level size str dex reflex weapon feats"


def panel(
    session: FightSession, fight: FightId, context: ServerContext, watching: Collection[Viewer], error: str
) -> MasterPanel:
    state, referee = session.state, session.referee
    book, auto, present = state.rules.book, dict(referee.settings.auto), state.present
    sides = enumerate(dict.fromkeys(state.rules.sides))
    here = {state.rules.sides[fighter] for fighter in present}
    forms = DialogOptions(
        everyone=tuple(who(state, fighter) for fighter in views.in_turn_order(state)),
        sides=tuple(SideRow(side, number, auto.get(side)) for number, side in sides if side in here),
        tactics=tuple(tactics.TACTICS if is_duel(state) or tactics.BEST in auto.values() else tactics.FIXED),
        seats=tuple(_seats(session, fight, context, watching)),
        lan=context.lan,
        conditions=_named(conditions_of(book)),
        holds=tuple((name, move.name) for name, move in book.moves.items() if "hold" in move.effects),
        modified=(("next", "Next roll"), *_named(get_args(ModifierTarget))),
        purposes=_PURPOSES,
        blank_sheet=_fields({}),
        commands=_COMMANDS,
        saved_as=fight.name,
    )
    return MasterPanel(
        can_undo=bool(referee.history.to_undo()),
        can_redo=bool(referee.history.to_redo()),
        forms=forms,
        sheets={fighter: _sheet(present_sheet(state, fighter)) for fighter in present},
        notes={fighter: state.rules.all_stats[fighter].sheet.notes for fighter in present},
        notices=tuple(encodable(each) for each in (error, *referee.notices) if each),
        reopening=_reopening(state),
        scenario=_scenario(session) if isinstance(state.question, FightOver) else "",
    )


def _reopening(state: State) -> str:
    if not isinstance(over := state.question, FightOver):
        return ""
    return f"Undo{_REOPENED_BY.get(over.how, '')} opens the fight again."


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


@lru_cache(maxsize=256)
def _sheet(sheet: Fighter) -> tuple[SheetField, ...]:
    shown = {
        "max_hp": sheet.max_hp or sheet.hp,
        "ac": sheet.armor_class,
        "base_attack": sheet.attack_base,
        "weapon": sheet.weapon and _weapon(sheet.weapon),
        "feats": ", ".join(sheet.feats),
    }
    return _fields(dict(sheet) | shown)


def _fields(values: Mapping[str, object]) -> tuple[SheetField, ...]:
    texts = {key: "" if values.get(key) is None else str(values[key]) for key in _SHEET_KEYS.split()}
    return tuple(SheetField(key, field_label(key), texts[key], SIZES * (key == "size")) for key in texts)


def _weapon(weapon: Weapon) -> str:
    """Writes a weapon as `edit` reads one."""
    words = [f"{weapon.name} {weapon.damage}"]
    words += [f"{weapon.threat}-20"] * (weapon.threat < 20) + [f"x{weapon.multiplier}"]
    words += [f"bonus {weapon.bonus:+}"] * bool(weapon.bonus) + ["light"] * weapon.light
    return " ".join(words)
