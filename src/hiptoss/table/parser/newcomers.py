"""Finds the sheet that `add NAME` means: one more of a kind, a stat block's, the roster's, or a new one."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from hiptoss.core.errors import IllegalAnswerError, ScenarioError
from hiptoss.core.text import folded
from hiptoss.sheets import Fighter
from hiptoss.sheets.includes import FROM, path_from
from hiptoss.table.loading import fetcher
from hiptoss.table.overrides import SheetRefusedError, kind_of
from hiptoss.table.state import State

# Takes a stat block's warnings. Only a caller at this computer gives one, so only he can name a file.
Warn = Callable[[str], object]


def newcomer(state: State, name: str, keys: dict[str, Any], warn: Warn | None) -> dict[str, Any]:
    try:
        if FROM in keys:
            return _from_file(name, keys, warn)
        model = _of_a_kind(state, name) or _from_roster(name, keys)
        return model.edited(keys).to_dict() if model else {"name": name, **keys}
    except ScenarioError as error:
        raise SheetRefusedError(error) from None


def _from_file(name: str, keys: dict[str, Any], warn: Warn | None) -> dict[str, Any]:
    if warn is None:
        raise IllegalAnswerError("no file is read from here: paste the stat block under Add a fighter")
    own = {key: value for key, value in keys.items() if key != FROM}
    sheet, warnings = fetcher()(path_from(keys[FROM], Path()), {"name": name, **own})
    for warning in warnings:
        warn(warning)
    return sheet


def _of_a_kind(state: State, name: str) -> Fighter | None:
    kin = [
        stats.sheet for stats in state.rules.all_stats if folded(kind_of(stats.name)) == folded(kind_of(name))
    ]
    if not kin:
        return None
    model = kin[-1]
    whole = {
        "name": kind_of(model.name) + name.removeprefix(kind_of(name)),
        "hp": model.max_hp or model.hp,
        "max_hp": None,
        "vitality": model.max_vitality or model.vitality,
        "nonlethal": 0,
        "modifiers": (),
    }
    return model.model_copy(update=whole)


def _from_roster(name: str, keys: dict[str, Any]) -> Fighter | None:
    """Keys that make a whole sheet mean the same on every computer, whoever is in its roster."""
    mistakes = Fighter.read({"name": name, **keys}).mistakes
    if not any(mistake.cause == "it is missing" for mistake in mistakes):
        return None
    from hiptoss.table.roster import Roster  # its lock is slow to import

    kept = next((sheet for sheet in Roster().sheets(name) if folded(sheet["name"]) == folded(name)), None)
    return Fighter.from_dict(kept) if kept else None
