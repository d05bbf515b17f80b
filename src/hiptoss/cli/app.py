"""Gathers the commands into one program."""

from typing import Annotated, Any

import typer

from hiptoss import __version__
from hiptoss.cli import streams
from hiptoss.cli.commands import (
    examples,
    fights,
    handout,
    import_,
    lab,
    odds,
    rate,
    roster,
    rules,
    serve,
    sheet,
    simulate,
    solve,
)
from hiptoss.core.program import PROGRAM

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    serve.serve,
    fights.play,
    fights.resume,
    rate.rate,
    odds.odds,
    solve.solve,
    simulate.simulate,
    import_.import_,
    sheet.sheet,
    roster.roster,
    rules.rules,
    handout.handout,
    examples.examples,
    fights.fights,
    fights.log,
):
    app.command(command.__name__.rstrip("_"))(command)
app.add_typer(lab.app, name="lab")


def _print_version(wanted: bool) -> None:
    if wanted:
        streams.say(f"hiptoss {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def hiptoss(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A referee for unarmed fights in tabletop role-playing games.

    \b
    Try one of these:
      hiptoss play duel --auto Rook      spar against the program
      hiptoss play goblins --dice typed  run a fight with your own dice
      hiptoss rate beasts                how hard a fight is for the party
      hiptoss odds duel Mei              compare Mei's moves
      hiptoss solve duel                 who wins, and with which moves
      hiptoss simulate goblins           play a fight 10,000 times
      hiptoss examples duel mine.toml    start a fight of your own
      hiptoss import - --keep            paste a stat block into the roster
    """
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def run() -> None:
    group: Any = typer.main.get_command(app)
    PROGRAM.detect(group.commands)
    _name_program_in_help(group)
    group(prog_name=PROGRAM.name)


def _name_program_in_help(command: Any) -> None:
    for each in (command, *command.params):
        each.help = each.help and PROGRAM.named_in(each.help)
    for subcommand in getattr(command, "commands", {}).values():
        _name_program_in_help(subcommand)
