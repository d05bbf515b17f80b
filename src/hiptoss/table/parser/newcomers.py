"""Finds the sheet that `add NAME` means: a copy, a stat block, a kept or ready fighter, or a new one."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from hiptoss.core.errors import IllegalAnswerError, ScenarioError, UnknownAnswerError
from hiptoss.core.text import folded, nearest, quoted
from hiptoss.sheets import Fighter
from hiptoss.sheets.includes import FROM, sheet_from
from hiptoss.sheets.ready import ready_foe, ready_foes
from hiptoss.table.loading import sheet_importer
from hiptoss.table.overrides import SheetRefusedError, kind_of
from hiptoss.table.state import State

# This takes a stat block's warnings. The web table gives none, and so cannot make the server read a file.
Warn = Callable[[str], object]


def newcomer(state: State, name: str, keys: dict[str, Any], warn: Warn | None) -> dict[str, Any]:
    try:
        if FROM in keys:
            return _from_file(name, keys, warn)
        kind = folded(kind_of(name))
        if kin := [at for at, each in enumerate(state.rules.names) if folded(kind_of(each)) == kind]:
            numbered = kind_of(state.rules.names[kin[-1]]) + name.removeprefix(kind_of(name))
            return copy_of(state, kin[-1], {"name": numbered} | keys)
        if model := _kept_fighter(name, keys):
            return model.edited(keys).to_dict()
        if keys.keys() <= {"side", "count"}:
            raise _nobody_called(state, name)
        return {"name": name, **keys}
    except ScenarioError as error:
        raise SheetRefusedError(error) from None


def _nobody_called(state: State, name: str) -> UnknownAnswerError:
    close = nearest(name, [*map(kind_of, state.rules.names), *ready_foes()])
    fix = f"did you mean {close}?" if close else "give the numbers too, as in hp=20 ac=14"
    return UnknownAnswerError(f"there is no {quoted(name)} in the fight, the roster or the ready foes: {fix}")


def _from_file(name: str, keys: dict[str, Any], warn: Warn | None) -> dict[str, Any]:
    if warn is None and not ready_foe(keys[FROM]):
        raise IllegalAnswerError("no file is read from here: paste the stat block under Add a fighter")
    own = {"name": name} | {key: value for key, value in keys.items() if key != FROM}
    if warn is None:
        return sheet_from(keys[FROM], own, None, None)[0]
    sheet, warnings = sheet_from(keys[FROM], own, Path(), sheet_importer())
    for warning in warnings:
        warn(warning)
    return sheet


def copy_of(state: State, fighter: int, changes: dict[str, Any] | None = None) -> dict[str, Any]:
    """Returns the sheet of one more like this very fighter: unhurt, on his side, and yet to be numbered."""
    model = state.rules.all_stats[fighter].sheet
    whole = {
        "name": kind_of(model.name),
        "hp": model.max_hp or model.hp,
        "max_hp": None,
        "vitality": model.max_vitality or model.vitality,
        "nonlethal": 0,
        "modifiers": (),
    }
    try:
        return model.model_copy(update=whole).edited(changes or {}).to_dict()
    except ScenarioError as error:
        raise SheetRefusedError(error) from None


def _kept_fighter(name: str, keys: dict[str, Any]) -> Fighter | None:
    """Looks in the roster and the ready foes, unless the keys make a whole sheet by themselves."""
    mistakes = Fighter.read({"name": name, **keys}).mistakes
    if not any(mistake.cause == "it is missing" for mistake in mistakes):
        return None
    from hiptoss.table.roster import Roster  # its lock is slow to import

    kept = next((sheet for sheet in Roster().sheets(name) if folded(sheet["name"]) == folded(name)), None)
    return Fighter.from_dict(kept) if kept else ready_foe(name)
