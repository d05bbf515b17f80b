from typing import TYPE_CHECKING, Annotated

import typer

from hiptoss.cli import streams
from hiptoss.cli.commands.options import FightFile, Json, Rounds, Rules, Until, Workers

if TYPE_CHECKING:
    from hiptoss.forecast.report import Section


def simulate(
    file: FightFile,
    fights: Annotated[int, typer.Option(metavar="N", help="How many to play.")] = 10_000,
    tactics: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[SIDE=]NAME",
            help="How all play, or one side: basic (the default), grappler, greedy, random, smart, "
            "best (two sides only), or your own as my.py:function. May be repeated.",
        ),
    ] = None,
    rules: Rules = None,
    until: Until = None,
    rounds: Rounds = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same result.")
    ] = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Estimate the chances by playing a fight many times.

    It takes a fight of any size. A saved fight is played on from where it stands, and is not changed.
    """
    from hiptoss import forecast
    from hiptoss.cli import forecasts
    from hiptoss.cli.progress import ProgressDisplay
    from hiptoss.cli.tactic_files import FileTactic, names_a_file
    from hiptoss.forecast.own_tactics import Tactic
    from hiptoss.forecast.report import sections_of

    state, wait = forecasts.opened(file, rules), ProgressDisplay("Simulating")
    named = forecasts.tactics_by_side(state, tactics or ())

    def work() -> "list[Section] | dict[str, object]":
        played: dict[str, str | Tactic] = {
            side: FileTactic(name) if names_a_file(name) else name.lower() for side, name in named.items()
        }
        goal = until and streams.as_typed(until)
        simulation = forecast.simulate(
            state,
            fights,
            tactics=played,
            until=goal,
            rounds=rounds,
            seed=seed,
            workers=workers,
            progress=wait.progress,
        )
        return simulation.to_dict() if json else sections_of(simulation)

    forecasts.show(wait.run(work))
