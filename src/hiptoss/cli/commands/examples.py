from pathlib import Path
from typing import Annotated

import typer

from hiptoss.cli import files, streams


def examples(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The one to copy.")] = None,
    destination: Annotated[
        Path, typer.Argument(metavar="DEST", show_default=False, help="A new file, or a folder.")
    ] = Path(),
) -> None:
    """List the example fights, or copy one out to edit."""
    if name is None:
        _list()
    else:
        _copy(name, destination)


def _list() -> None:
    from hiptoss import sheets
    from hiptoss.cli.show.screen import Screen
    from hiptoss.cli.show.tables import TextTable

    scenarios = {name: sheets.load_scenario(path) for name, path in sheets.examples().items()}
    rows = [(name, each.rules, each.description) for name, each in scenarios.items()]
    screen = Screen()
    screen.show(TextTable(("Name", "Rules", "The fight"), rows, whole=2))
    screen.say("\nPlay one: hiptoss play NAME\nCopy one to edit: hiptoss examples NAME mine.toml", "dim")


def _copy(name: str, destination: Path) -> None:
    from hiptoss import sheets
    from hiptoss.table.parser import name_lookup

    source = name_lookup.pick(name, {path: (known,) for known, path in sheets.examples().items()}, "example")
    copy = destination / source.name if destination.is_dir() else destination
    files.write_new(copy, source.read_text(encoding="utf-8"))
    streams.say(f"Wrote {copy}. Edit it, then: hiptoss play {files.as_argument(copy)}")
