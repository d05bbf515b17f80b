"""The options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class DiceMode(StrEnum):
    ROLLED = "rolled"
    TYPED = "typed"


Dice = Annotated[
    DiceMode | None,
    typer.Option(
        case_sensitive=False, help="The program rolls (the default), or you type what your dice show."
    ),
]
Auto = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SIDE[=TACTIC]",
        help="Let the program play a side, or all. The tactic is basic or grappler. May be repeated.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, for other programs.")]
