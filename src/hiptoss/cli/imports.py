"""These are the steps of `import` and `sheet`: finding fighters, reporting, printing and keeping them."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from hiptoss.cli import inputs, streams
from hiptoss.cli.streams import BAD_INPUT
from hiptoss.core.errors import HiptossError, ScenarioError, listed
from hiptoss.core.files import file_error
from hiptoss.core.limits import MAX_FILE_BYTES
from hiptoss.core.text import folded, quoted, slug
from hiptoss.core.values import suggestion
from hiptoss.importers import (
    MAX_BYTES,
    FoundCreature,
    ImportOptions,
    batches,
    files,
    read_fighters,
    reports,
    wrong_files,
)
from hiptoss.rulebook import Rulebook
from hiptoss.sheets import Fighter, examples, read_text
from hiptoss.sheets.toml_writer import as_toml
from hiptoss.table.parser import name_lookup
from hiptoss.table.roster import NameTakenError, Roster

STANDARD_INPUT = "-"
_MAX_NAMED = 5


def read_creatures(file: str, options: ImportOptions) -> list[FoundCreature]:
    if file != STANDARD_INPUT:
        return files.read_file(file, options)
    if streams.is_terminal(sys.stdin):
        end = "Ctrl+Z and Enter" if os.name == "nt" else "Ctrl+D"
        streams.warn(f"Paste the stat block, then press Enter and {end}.")
    return read_fighters(sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b"", "the paste", options)


def read_all(paths: Sequence[str], options: ImportOptions) -> list[FoundCreature]:
    """Reads one file or paste, or else several files and folders with a progress bar."""
    if len(paths) == 1 and not os.path.isdir(paths[0]):  # noqa: PTH112 (it never raises)
        return read_creatures(paths[0], options)
    if STANDARD_INPUT in paths:
        raise HiptossError("a paste cannot be read together with files. Import it by itself")
    from hiptoss.cli.progress import ProgressDisplay

    found = batches.files_in(paths)
    display = ProgressDisplay(f"Reading {len(found):,} files")
    creatures, empty = display.run(lambda: batches.read_many(found, options, display.progress))
    if not creatures:
        raise file_error(", ".join(paths), "no stat block was found", "Import one file to see what is read")
    if empty:
        streams.warn(f"No stat block was found in {reports.some_of(empty, joint='or')}.")
    return creatures


def report(creatures: Sequence[FoundCreature], file: str) -> None:
    """Prints the remarks and then the refusals, which come last so that they are seen."""
    ready = reports.usable(creatures)
    lines = list(reports.remarks(ready))
    where = "" if file == STANDARD_INPUT or any(found.file for found in creatures) else f"{file}: "
    lines += (where + line for line in reports.refusals(creatures))
    if 0 < len(ready) < len(creatures):
        lines.append(f"Imported {len(ready):,} of {len(creatures):,}.")
    if lines:
        streams.warn("\n".join(lines))


def print_tables(sheets: Iterable[Mapping[str, Any]]) -> None:
    streams.say(*as_toml({"fighters": list(sheets)}).strip("\n").split("\n"))


def keep(fighters: Sequence[Fighter], *, replace: bool) -> None:
    try:
        Roster().add_many(fighters, replace=replace)
    except NameTakenError as error:
        raise HiptossError(f"nobody was kept: {error}, or add --replace") from None
    names = [each.name for each in fighters]
    who = listed(names if len(fighters) <= _MAX_NAMED else [f"{len(fighters):,} fighters"])
    streams.warn(f"Kept {who} in the roster.")


class LocatedFighter(NamedTuple):
    fighter: Fighter
    rulebook: Rulebook | None = None  # his scenario's
    in_roster: bool = False


def find_fighter(file: str, name: str | None, options: ImportOptions) -> LocatedFighter:
    if file == STANDARD_INPUT or os.path.exists(file):  # noqa: PTH110 (it never raises)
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
        return os.path.isfile(file) and wrong_files.is_scenario(read_text(file, MAX_FILE_BYTES))  # noqa: PTH113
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
    found = files.pick_creature(read_creatures(file, options), name, file)
    report([found], file)
    if found.obstacles:
        raise SystemExit(BAD_INPUT)
    return LocatedFighter(Fighter.from_dict(found.keys))
