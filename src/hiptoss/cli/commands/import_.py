from typing import Annotated

import typer

from hiptoss.cli import streams
from hiptoss.cli.commands.options import Armor, Json, Keep, Replace, Size
from hiptoss.cli.streams import BAD_INPUT


def import_(
    file: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="Stat blocks, rosters or folders, or - to paste or pipe."),
    ],
    size: Size = None,
    ac: Armor = None,
    keep: Keep = False,
    replace: Replace = False,
    json: Json = False,
) -> None:
    """Turn stat blocks or a spreadsheet into fighters.

    It reads D&D 3.5, Pathfinder, d20 Modern, Star Wars d20 and old-school blocks, Obsidian notes, Foundry
    VTT actors, and rosters in CSV, TSV or xlsx. The fighters are printed ready for a scenario; what was
    doubtful, worked out, assumed, missing or left out goes to standard error.

    \b
      hiptoss import ogre.txt
      hiptoss import bestiary/ party.xlsx --keep
    """
    from hiptoss.cli import imports
    from hiptoss.core.errors import ScenarioError
    from hiptoss.importers import batches, files, reports

    options = files.parse_options(size, ac)
    try:
        creatures = imports.read_all(file, options)
    except ScenarioError as error:
        if json:
            streams.say_json(reports.as_json([batches.refused_file(error)]))
        raise
    ready = reports.usable(creatures)
    is_batch = any(found.file for found in creatures)
    try:
        if json:
            streams.say_json(reports.as_json(creatures))
        elif ready and not (is_batch and (keep or replace)):  # a folder's sheets would flood the screen
            imports.print_tables(found.keys for found in ready)
    finally:  # a closed pipe, as with `| head`, must not lose the fighters
        imports.report(creatures, file[0])
        if ready and (keep or replace):
            imports.keep(reports.fighters(ready), replace=replace)
    if not ready:
        raise typer.Exit(BAD_INPUT)
