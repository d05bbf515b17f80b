"""Resolves `from = "ogre.txt"`, by which a scenario takes a fighter from another file."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.input_model import table_items
from hiptoss.core.limits import MAX_DESCRIPTION_LENGTH, MAX_FIGHTERS
from hiptoss.core.text import slug
from hiptoss.core.values import input_error, text
from hiptoss.sheets.fighter import Fighter, place_on_sheet
from hiptoss.sheets.scenario import Scenario

FROM = "from"


class ImportedSheet(NamedTuple):
    sheet: dict[str, Any]
    warnings: list[str]


# Given a file and the keys that stand beside `from`. The stat-block readers are a layer above this one.
SheetImporter = Callable[[Path, Mapping[str, object]], ImportedSheet]


def resolved(written: object, source: str, folder: Path | None, fetch: SheetImporter | None) -> Scenario:
    """Read a scenario, with each `from` replaced by its keys. With no folder, no file is read."""
    tables = _fighters(written)
    warnings: list[str] = []
    mistakes: list[Mistake] = []
    for index, table in enumerate(tables[:MAX_FIGHTERS]):
        if isinstance(table, dict) and any(slug(key) == FROM for key in table):
            try:
                tables[index], its = _fetched(table, folder, fetch)
                warnings += its
            except ScenarioError as error:
                name = table.get("name")
                mistakes += place_on_sheet(_placed(error), name if isinstance(name, str) else None, index)
    if mistakes:
        raise ScenarioError(mistakes, source)
    scenario = Scenario.from_dict(written, source, folder=folder)
    vars(scenario)["_import_warnings"] = tuple(warnings)  # where the cached property looks first
    return scenario


def path_from(typed: str, folder: Path) -> Path:
    """Resolve a path. Backslashes part folders everywhere, so that a scenario from Windows travels."""
    return folder / os.path.expanduser(typed.replace("\\", "/"))  # noqa: PTH111 (Path's own may raise)


def _fighters(written: object) -> list[object]:
    pairs = written.items() if isinstance(written, dict) else ()
    lists = (value for key, value in pairs if Scenario.key_for(key) == "fighters" and isinstance(value, list))
    return next(lists, [])


def _fetched(table: Mapping[str, object], folder: Path | None, fetch: SheetImporter | None) -> ImportedSheet:
    pairs = table_items(table, Fighter.SAMPLE)
    own = {key: value for key, value in pairs if slug(key) != FROM}
    if len(own) + 1 < len(pairs):
        raise input_error("a key is given twice", "Keep one")
    if fetch is None or folder is None:
        raise input_error(
            "no other file is read for this scenario",
            "Import the stat block by itself, or put what `hiptoss import` prints in its place",
        )
    typed = next(value for key, value in pairs if slug(key) == FROM)
    return fetch(path_from(text(MAX_DESCRIPTION_LENGTH)(typed), folder), own)


def _placed(error: ScenarioError) -> list[Mistake]:
    """What is wrong in the other file is a mistake under `from`; what is wrong beside it keeps its key."""
    if not error.source:
        return [mistake._replace(key=mistake.key or FROM) for mistake in error.mistakes]
    return [
        Mistake("", ": ".join(filter(None, (error.source, place, cause))), fix, key=FROM)
        for place, cause, fix, *_ in error.mistakes
    ]
