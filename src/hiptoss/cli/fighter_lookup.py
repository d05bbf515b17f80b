"""This module finds the fighter that `hiptoss sheet` is asked for."""

import os
import re
from typing import NamedTuple

from hiptoss.cli import imports, inputs, streams
from hiptoss.cli.streams import BAD_INPUT
from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.core.limits import MAX_FILE_BYTES
from hiptoss.core.text import folded, quoted, slug
from hiptoss.core.values import suggestion
from hiptoss.importers import ImportOptions, files
from hiptoss.rulebook import Rulebook
from hiptoss.sheets import Fighter, examples, read_text
from hiptoss.table.parser import name_lookup
from hiptoss.table.roster import Roster

_FIGHTERS = re.compile(
    r'^[ \t]*(?:\[\[ *fighters? *\]\]|fighters *=)|"fighters" *:', re.MULTILINE | re.IGNORECASE
)


class LocatedFighter(NamedTuple):
    fighter: Fighter
    rulebook: Rulebook | None = None  # his scenario's
    in_roster: bool = False


def find_fighter(file: str, name: str | None, options: ImportOptions) -> LocatedFighter:
    if file == imports.STANDARD_INPUT or os.path.exists(file):  # noqa: PTH110 (it never raises)
        return _in_scenario(file, name) if _is_scenario(file) else _in_stat_blocks(file, name, options)
    typed, kept = streams.as_typed(file), {folded(sheet["name"]): sheet for sheet in Roster().sheets()}
    # A name of two words may come without quotes.
    if sheet := kept.get(folded(f"{typed} {name or ''}")):
        return LocatedFighter(Fighter.from_dict(sheet), in_roster=True)
    if slug(file) in examples():
        return _in_scenario(file, name)
    known = [*(sheet["name"] for sheet in kept.values()), *examples()]
    fix = suggestion(typed, known, "`hiptoss roster` and `hiptoss examples` list them")
    raise HiptossError(f"{quoted(typed)} is not a file, an example or a name in the roster. {fix}")


def _is_scenario(file: str) -> bool:
    try:
        # A pipe can be read only once.
        return os.path.isfile(file) and bool(_FIGHTERS.search(read_text(file, MAX_FILE_BYTES)))  # noqa: PTH113
    except ScenarioError:
        return False


def _in_scenario(file: str, name: str | None) -> LocatedFighter:
    scenario = inputs.read_scenario(file)
    labels = {at: (fighter.name,) for at, fighter in enumerate(scenario.fighters)}
    typed = name or ""
    # Guard 2 has the sheet of every Guard.
    found = name_lookup.exact_matches(typed, labels) or name_lookup.exact_matches(
        typed.rstrip("0123456789 "), labels
    )
    at = found[0] if found else name_lookup.pick(typed, labels, "fighter")
    return LocatedFighter(scenario.fighters[at], scenario.rulebook)


def _in_stat_blocks(file: str, name: str | None, options: ImportOptions) -> LocatedFighter:
    found = files.pick_creature(imports.read_creatures(file, options), name, file)
    imports.report([found], file)
    if found.obstacles:
        raise SystemExit(BAD_INPUT)
    return LocatedFighter(Fighter.from_dict(found.keys))
