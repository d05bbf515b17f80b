"""Several commands share these options."""

from typing import Annotated

import typer

from hiptoss.table.settings import DiceMode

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
        help="Let the program play a side, or all: basic (the default), smart, grappler, greedy, "
        "random, or in a small fight best. May be repeated.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, for other programs.")]
FightFile = Annotated[
    str, typer.Argument(metavar="FILE", help="A scenario, an example's name, or a saved fight.")
]
Until = Annotated[
    str | None,
    typer.Option(
        metavar="CONDITION:NAME", help="Stop when a move leaves that fighter or side so, as in prone:Edda."
    ),
]
Rounds = Annotated[int | None, typer.Option(metavar="N", help="Stop after round N.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="How many cores to use. The default is all.")]
Size = Annotated[
    str | None, typer.Option("--size", metavar="SIZE", help="For stat blocks that give none: small, large...")
]
Armor = Annotated[
    str | None,
    typer.Option("--ac", metavar="ascending|descending", help="Which way AC runs, where that is left open."),
]
Keep = Annotated[bool, typer.Option("--keep", help="Keep in the roster.")]
Replace = Annotated[bool, typer.Option("--replace", help="Keep in the roster, in place of any namesake.")]
Overwrite = Annotated[
    bool, typer.Option("--replace", help="Write over an earlier page or table of that name.")
]
Rules = Annotated[
    str | None,
    typer.Option(
        "--rules", metavar="RULES", help="A rule set or a house-rule file, in place of the scenario's."
    ),
]
