"""Resolves `from = "ogre.txt"`, by which a scenario takes a fighter from another file or a ready foe."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hiptoss.core.errors import Mistake, ScenarioError, listed
from hiptoss.core.input_model import table_items
from hiptoss.core.limits import MAX_DESCRIPTION_LENGTH, MAX_FIGHTERS
from hiptoss.core.text import quoted, slug
from hiptoss.core.values import input_error, suggestion, text
from hiptoss.sheets.fighter import Fighter
from hiptoss.sheets.fighter_checks import place_on_sheet
from hiptoss.sheets.ready import ready_foe, ready_foes
from hiptoss.sheets.scenario import Scenario
from hiptoss.sheets.syntax import BROKEN_LINE, parse

FROM = "from"


class ImportedSheet(NamedTuple):
    sheet: dict[str, Any]
    warnings: list[str]


# Given a file and the keys that stand beside `from`. The stat-block readers are a layer above this one.
SheetImporter = Callable[[Path, Mapping[str, object]], ImportedSheet]


def scenario_from_text(text: str, source: str, folder: Path | None, fetch: SheetImporter | None) -> Scenario:
    """Reads a scenario, with each `from` replaced by its keys. With no folder, no file is read.

    A fighter with a broken line or a failed `from` is set aside, so that the others are still checked.
    """
    mistakes: list[Mistake] = []
    try:
        written = parse(text, mistakes)
    except ScenarioError as error:
        raise ScenarioError(error.mistakes, source) from None
    tables = _fighters(written)
    broken_lines = [
        sum(key.startswith(BROKEN_LINE) for key in t) if isinstance(t, dict) else 0 for t in tables
    ]
    if sum(broken_lines) < len(mistakes):  # one may be the line that names the rules
        raise ScenarioError(mistakes, source)
    set_aside = {index for index, count in enumerate(broken_lines) if count}
    warnings: list[str] = []
    for index, table in enumerate(tables[:MAX_FIGHTERS]):
        if isinstance(table, dict) and index not in set_aside and any(slug(key) == FROM for key in table):
            try:
                tables[index], its = _included(table, folder, fetch)
                warnings += its
            except ScenarioError as error:
                name = table.get("name")
                mistakes += place_on_sheet(_placed(error), name if isinstance(name, str) else None, index)
                set_aside.add(index)
    for index in set_aside:
        tables[index] = None
    try:
        scenario = Scenario.from_dict(written, source, folder=folder)
    except ScenarioError as error:
        raise ScenarioError(
            [*mistakes, *(m for m in error.mistakes if m.fighter not in set_aside)], source
        ) from None
    vars(scenario)["_import_warnings"] = tuple(warnings)  # where the cached property looks first
    return scenario


def sheet_from(
    typed: str, own: Mapping[str, object], folder: Path | None, fetch: SheetImporter | None
) -> ImportedSheet:
    """Returns the sheet that `from` names, with the keys beside it. A file wins over a ready foe."""
    path = path_from(typed, folder) if folder and fetch else None
    if not (path and os.path.isfile(path)) and re.fullmatch(r"[\w -]+", typed):  # noqa: PTH113 (it never raises)
        if foe := ready_foe(typed):
            return ImportedSheet(foe.edited(own).to_dict(), [])
        fix = f"Name a file, or one of the ready foes: {listed(list(ready_foes()), 'or')}"
        raise input_error(
            f"there is no file or ready foe called {quoted(typed)}", suggestion(typed, ready_foes(), fix)
        )
    if path is None or fetch is None:
        raise input_error(
            "no other file is read for this scenario",
            "Import the stat block by itself, or put what `hiptoss import` prints in its place",
        )
    return fetch(path, own)


def path_from(typed: str, folder: Path) -> Path:
    """Resolves a path. Backslashes part folders everywhere, so that a scenario from Windows travels."""
    return folder / os.path.expanduser(typed.replace("\\", "/"))  # noqa: PTH111 (Path's own may raise)


def _fighters(written: object) -> list[object]:
    pairs = written.items() if isinstance(written, dict) else ()
    lists = (value for key, value in pairs if Scenario.key_for(key) == "fighters" and isinstance(value, list))
    return next(lists, [])


def _included(table: Mapping[str, object], folder: Path | None, fetch: SheetImporter | None) -> ImportedSheet:
    pairs = table_items(table, Fighter.SAMPLE)
    own = {key: value for key, value in pairs if slug(key) != FROM}
    if len(own) + 1 < len(pairs):
        raise input_error("a key is given twice", "Keep one")
    typed = next(value for key, value in pairs if slug(key) == FROM)
    return sheet_from(text(MAX_DESCRIPTION_LENGTH)(typed), own, folder, fetch)


def _placed(error: ScenarioError) -> list[Mistake]:
    """What is wrong in the other file is a mistake under `from`; what is wrong beside it keeps its key."""
    if not error.source:
        return [mistake._replace(key=mistake.key or FROM) for mistake in error.mistakes]
    return [
        Mistake("", ": ".join(filter(None, (error.source, place, cause))), fix, key=FROM)
        for place, cause, fix, *_ in error.mistakes
    ]
