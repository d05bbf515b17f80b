from typing import Annotated

import typer

from hiptoss.cli.commands.options import Auto, Dice, Json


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
