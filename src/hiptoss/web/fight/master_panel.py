"""The game master's controls: seats, sides, and what the override forms offer."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache

from hiptoss.analysis import tactics
from hiptoss.core.errors import ScenarioError
from hiptoss.core.machine import FightOver, MoveChoice, ReplyChoice
from hiptoss.core.rolls import Purpose
from hiptoss.rulebook.model import SIZES
from hiptoss.rules.conditions import conditions_of
from hiptoss.sheets import Fighter, Weapon
from hiptoss.table.advice.jobs import is_duel
from hiptoss.table.display import narration, views
from hiptoss.table.overrides import present_sheet
from hiptoss.table.parser import commands
from hiptoss.web.fight.cards import who
from hiptoss.web.fight.model import Desk, Forms, Named, SeatRow, SheetField, Side
from hiptoss.web.fight.session import FightSession
from hiptoss.web.fight.viewers import ServerContext, Viewer, fight_url
from hiptoss.web.keys import FightId

SHARED_SCREEN = "Shared screen"

_NO_LAN = (
    "These links work only on this computer. To let phones in, stop the server with Ctrl-C, "
    "and start it again with: hiptoss serve --lan"
)
_MODIFIED = (
    Named("next", "Next roll"),
    Named("attack", "Attack"),
    Named("damage", "Damage"),
    Named("ac", "AC"),
    Named("grapple", "Grapple"),
    Named("reflex", "Reflex"),
)
_PURPOSES = tuple(Named(purpose.value, narration.purpose_name(purpose).capitalize()) for purpose in Purpose)
_COMMANDS = tuple(Named(command.usage, command.summary) for command in commands.COMMANDS.values())
_LABELS = {
    "name": "Name",
    "side": "Side",
    "hp": "Hit points",
    "max_hp": "Full hit points",
    "ac": "AC",
    "base_attack": "Base attack",
    "attack_bonus": "Other attack bonus",
    "level": "Level",
    "size": "Size",
    "str": "Strength",
    "dex": "Dexterity",
    "reflex": "Reflex",
    "weapon": "Weapon",
    "feats": "Feats",
}


def desk(
    session: FightSession, saved: FightId, context: ServerContext, watching: Collection[Viewer], trouble: str
) -> Desk:
    state, referee = session.state, session.referee
    book, auto, present = state.rules.book, dict(referee.settings.auto), state.present
    sides = enumerate(dict.fromkeys(state.rules.sides))
    here = {state.rules.sides[fighter] for fighter in present}
    forms = Forms(
        everyone=tuple(who(state, fighter) for fighter in views.in_turn_order(state)),
        sides=tuple(Side(side, number, auto.get(side)) for number, side in sides if side in here),
        tactics=tuple(tactics.TACTICS if is_duel(state) or tactics.BEST in auto.values() else tactics.FIXED),
        seats=tuple(_seats(session, saved, context, watching)),
        lan=context.lan,
        lan_note="" if context.lan else _NO_LAN,
        conditions=_named(conditions_of(book)),
        holds=tuple(Named(name, move.name) for name, move in book.moves.items() if "hold" in move.effects),
        modified=_MODIFIED,
        purposes=_PURPOSES,
        blank_sheet=_fields({}),
        commands=_COMMANDS,
        saved_as=saved.name,
    )
    return Desk(
        can_undo=bool(referee.history.to_undo()),
        can_redo=bool(referee.history.to_redo()),
        can_hint=isinstance(state.question, MoveChoice | ReplyChoice),
        forms=forms,
        sheets={fighter: _sheet(present_sheet(state, fighter)) for fighter in present},
        notices=tuple(filter(None, (trouble, *referee.notices))),
        scenario=_scenario(session) if isinstance(state.question, FightOver) else "",
    )


def _scenario(session: FightSession) -> str:
    try:
        return views.as_scenario(session.state, session.referee.header.scenario).to_toml()
    except ScenarioError:  # edits can leave everyone on one side
        return ""


def _named(ids: Iterable[str]) -> tuple[Named, ...]:
    return tuple(Named(each, each.replace("-", " ").capitalize()) for each in ids)


def _seats(
    session: FightSession, saved: FightId, context: ServerContext, watching: Collection[Viewer]
) -> Iterator[SeatRow]:
    tickets, state = context.keys.tickets(saved), session.state
    # Whoever has left keeps his place in the list while he has a link, so that it can be revoked.
    present = set(state.present)
    fighters = [each for each in range(len(state.healths)) if each in present or each in tickets]
    for fighter in (*fighters, None):
        name = SHARED_SCREEN if fighter is None else state.rules.names[fighter]
        if (ticket := tickets.get(fighter)) and session.honours(ticket):
            qr = f"{fight_url(saved.name)}/qr/{ticket.token}"
            yield SeatRow(fighter, name, context.link(ticket), qr, ticket in watching)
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
    return tuple(
        SheetField(key, label, "" if values.get(key) is None else str(values[key]), SIZES * (key == "size"))
        for key, label in _LABELS.items()
    )


def _weapon(weapon: Weapon) -> str:
    """As `edit` reads one."""
    words = [f"{weapon.name} {weapon.damage}"]
    words += [f"{weapon.threat}-20"] * (weapon.threat < 20) + [f"x{weapon.multiplier}"]
    words += [f"bonus {weapon.bonus:+}"] * bool(weapon.bonus) + ["light"] * weapon.light
    return " ".join(words)
