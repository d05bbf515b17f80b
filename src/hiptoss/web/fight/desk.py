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
from hiptoss.web.fight.match import Match
from hiptoss.web.fight.model import Desk, Forms, Named, Seat, SheetField, Side
from hiptoss.web.fight.viewers import Venue, Viewer, fight_url
from hiptoss.web.keys import Saved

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


def desk(match: Match, saved: Saved, venue: Venue, watching: Collection[Viewer], trouble: str) -> Desk:
    state, referee = match.state, match.referee
    book, auto, present = state.rules.book, dict(referee.settings.auto), state.present
    sides = enumerate(dict.fromkeys(state.rules.sides))
    here = {state.rules.sides[fighter] for fighter in present}
    forms = Forms(
        everyone=tuple(who(state, fighter) for fighter in views.in_turn_order(state)),
        sides=tuple(Side(side, number, auto.get(side)) for number, side in sides if side in here),
        tactics=tuple(tactics.TACTICS if is_duel(state) or tactics.BEST in auto.values() else tactics.FIXED),
        seats=tuple(_seats(match, saved, venue, watching)),
        lan=venue.lan,
        lan_note="" if venue.lan else _NO_LAN,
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
        scenario=_scenario(match) if isinstance(state.question, FightOver) else "",
    )


def _scenario(match: Match) -> str:
    try:
        return views.as_scenario(match.state, match.referee.header.scenario).to_toml()
    except ScenarioError:  # edits can leave everyone on one side
        return ""


def _named(ids: Iterable[str]) -> tuple[Named, ...]:
    return tuple(Named(each, each.replace("-", " ").capitalize()) for each in ids)


def _seats(match: Match, saved: Saved, venue: Venue, watching: Collection[Viewer]) -> Iterator[Seat]:
    tickets, state = venue.keys.tickets(saved), match.state
    # Whoever has left keeps his place in the list while he has a link, so that it can be revoked.
    present = set(state.present)
    fighters = [each for each in range(len(state.healths)) if each in present or each in tickets]
    for fighter in (*fighters, None):
        name = SHARED_SCREEN if fighter is None else state.rules.names[fighter]
        if (ticket := tickets.get(fighter)) and match.honours(ticket):
            qr = f"{fight_url(saved.name)}/qr/{ticket.token}"
            yield Seat(fighter, name, venue.link(ticket), qr, ticket in watching)
        else:
            yield Seat(fighter, name, None, None, False)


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
