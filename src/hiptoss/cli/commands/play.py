from pathlib import Path
from typing import Annotated

import typer

from hiptoss.cli.commands.options import Auto, Dice, FightFile, Json


def play(
    file: FightFile,
    dice: Dice = None,
    auto: Auto = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed rolls the same dice.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="JOURNAL", help="Save the fight here, in a new file.")
    ] = None,
    json: Json = False,
) -> None:
    """Run a fight.

    At a terminal, every answer is saved as you give it; type help there to see what you can say.
    From a pipe, it reads one answer a line, and saves only with --save.
    """
    from hiptoss.cli.play_session import PlaySession

    PlaySession(dice, auto, json=json).play(file, seed, save)


def resume(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="A name from `hiptoss fights`, or a journal.")
    ] = None,
    dice: Dice = None,
    auto: Auto = None,
    json: Json = False,
) -> None:
    """Go on with a saved fight.

    With no NAME, it is the unfinished fight that was played last.
    """
    from hiptoss.cli.play_session import PlaySession
    from hiptoss.table.journal import saved_fights

    journal = saved_fights.last_unfinished() if name is None else saved_fights.journal_named(name)
    PlaySession(dice, auto, json=json).resume(journal)
