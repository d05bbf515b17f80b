from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from hiptoss.cli import files, streams
from hiptoss.core.errors import HiptossError
from hiptoss.sheets.fighter import all_attacks


def roster(
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Take a fighter out.")] = None,
    restore: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put back one that was removed.")
    ] = None,
    new_name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="With --restore, a new name for him.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write everyone to a new CSV file, for a spreadsheet.")
    ] = None,
) -> None:
    """List the fighters that are kept between fights."""
    from hiptoss.table.roster import NameTakenError, Roster

    kept, new_name = Roster(), new_name and streams.as_typed(new_name)
    if new_name is not None and restore is None:
        raise HiptossError("--as names a fighter who is put back: give --restore NAME with it")
    if remove is not None:
        name = streams.as_typed(remove)
        kept.remove(name)
        streams.say(f"Removed {name}. Put him back with: hiptoss roster --restore {files.as_argument(name)}")
    if restore is not None:
        try:
            kept.restore(streams.as_typed(restore), new_name=new_name)
        except NameTakenError as error:
            raise HiptossError(f"{error}: add --as NAME") from None
        streams.say(f"{new_name or streams.as_typed(restore)} is back in the roster.")
    if export is not None:
        from hiptoss.importers.rosters.export import as_csv

        files.write_new(export, as_csv(kept.sheets()), newline="")
        streams.say(f"Wrote {export}.")
    if (remove, restore, export) == (None, None, None):
        _list(kept.sheets())


def _list(sheets: list[dict[str, Any]]) -> None:
    from hiptoss.cli.show.screen import Screen
    from hiptoss.cli.show.tables import TextTable

    screen = Screen()
    if not sheets:
        screen.say("The roster is empty. Fill it with: hiptoss import FILE --keep")
        return
    screen.show(
        TextTable(("Name", "Size", "HP", "AC", "Fights with"), map(_row, sheets), figures=(2, 3), whole=2)
    )
    screen.say("\nSee one: hiptoss sheet NAME\nIn a fight, bring one in: add NAME", "dim")


def _row(sheet: Mapping[str, Any]) -> tuple[str, ...]:
    from hiptoss.sheets import Fighter

    reading = Fighter.read(sheet)
    if reading.mistakes:
        return sheet["name"], "", "", "", "(this sheet has a mistake)"
    fighter = Fighter.partial(reading)
    weapons = dict.fromkeys(all_attacks(fighter))
    actions = (action.name for action in fighter.actions)
    arms = [*(f"{weapon.name} {weapon.damage}" for weapon in weapons), *actions, *fighter.feats]
    descending = "" if fighter.descending_ac is None else f"{fighter.descending_ac} "
    armor = f"{descending}[{fighter.armor_class}]" if descending else str(fighter.armor_class)
    points = str(fighter.hp) if fighter.vitality is None else f"{fighter.vitality}/{fighter.hp}"
    return fighter.name, fighter.size, points, armor, ", ".join(arms)
