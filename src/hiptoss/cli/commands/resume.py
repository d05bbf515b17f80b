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
    from hiptoss.cli.sitting import Sitting
    from hiptoss.table import saved

    journal = saved.last_unfinished() if name is None else saved.journal_named(name)
    Sitting(dice, auto, json=json).resume(journal)
