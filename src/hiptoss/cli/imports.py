"""The commands `import` and `sheet` share these steps: reading, reporting, printing and keeping."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hiptoss.cli import streams
from hiptoss.core.errors import HiptossError, listed
from hiptoss.importers import MAX_BYTES, FoundCreature, ImportOptions, files, read_fighters, reports
from hiptoss.sheets import Fighter
from hiptoss.sheets.toml_writer import as_toml

STANDARD_INPUT = "-"
_MAX_NAMED = 5


def read_creatures(file: str, options: ImportOptions) -> list[FoundCreature]:
    if file != STANDARD_INPUT:
        return files.read_file(file, options)
    if streams.is_terminal(sys.stdin):
        end = "Ctrl+Z and Enter" if os.name == "nt" else "Ctrl+D"
        streams.warn(f"Paste the stat block, then press Enter and {end}.")
    return read_fighters(sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b"", "the paste", options)


def report(creatures: Sequence[FoundCreature], file: str) -> None:
    """Prints the remarks and then the refusals, which come last so that they are seen."""
    ready = reports.usable(creatures)
    lines = list(reports.remarks(ready))
    where = "" if file == STANDARD_INPUT else f"{file}: "
    lines += (where + line for line in reports.refusals(creatures))
    if 0 < len(ready) < len(creatures):
        lines.append(f"Imported {len(ready):,} of {len(creatures):,}.")
    if lines:
        streams.warn("\n".join(lines))


def print_tables(sheets: Iterable[Mapping[str, Any]]) -> None:
    streams.say(*as_toml({"fighters": list(sheets)}).strip("\n").split("\n"))


def keep(fighters: Sequence[Fighter], *, replace: bool) -> None:
    from hiptoss.table.roster import NameTakenError, Roster

    try:
        Roster().add_many(fighters, replace=replace)
    except NameTakenError as error:
        raise HiptossError(f"nobody was kept: {error}, or add --replace") from None
    who = (
        listed([each.name for each in fighters])
        if len(fighters) <= _MAX_NAMED
        else f"{len(fighters):,} fighters"
    )
    streams.warn(f"Kept {who} in the roster.")
