from typing import Annotated

import typer

from hiptoss.cli import BAD_INPUT, streams
from hiptoss.cli.commands.options import Armor, Json, Keep, Replace, Size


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
    from hiptoss.cli import importing
    from hiptoss.importers import picking, reports

    creatures = importing.creatures_in(file, picking.settled_by(size, ac))
    ready = reports.usable(creatures)
    if not ready:
        importing.report(creatures, file)
        raise typer.Exit(BAD_INPUT)
    try:
        if json:
            streams.say_json(reports.as_json(creatures))
        else:
            importing.print_tables(found.keys for found in ready)
    finally:  # a closed pipe, as with `| head`, must not lose the fighters
        importing.report(creatures, file)
        if keep or replace:
            importing.keep(reports.fighters(ready), replace=replace)
