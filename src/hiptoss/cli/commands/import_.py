from typing import Annotated

import typer

from hiptoss.cli import streams
from hiptoss.cli.commands.options import Armor, Json, Keep, Replace, Size
from hiptoss.cli.streams import BAD_INPUT


def import_(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Stat blocks or a roster, or - to paste or pipe them.")
    ],
    size: Size = None,
    ac: Armor = None,
    keep: Keep = False,
    replace: Replace = False,
    json: Json = False,
) -> None:
    """Turn stat blocks or a spreadsheet into fighters.

    It reads D&D 3.5, Pathfinder, Star Wars d20 and old-school blocks, Foundry VTT actors, and rosters in
    CSV, TSV or xlsx. The fighters are printed ready for a scenario; what was worked out, assumed,
    missing or left out goes to standard error.
    """
    from hiptoss.cli import imports
    from hiptoss.importers import files, reports

    creatures = imports.read_creatures(file, files.parse_options(size, ac))
    ready = reports.usable(creatures)
    if not ready:
        imports.report(creatures, file)
        raise typer.Exit(BAD_INPUT)
    try:
        if json:
            streams.say_json(reports.as_json(creatures))
        else:
            imports.print_tables(found.keys for found in ready)
    finally:  # a closed pipe, as with `| head`, must not lose the fighters
        imports.report(creatures, file)
        if keep or replace:
            imports.keep(reports.fighters(ready), replace=replace)
