import gc
from typing import TYPE_CHECKING, Annotated

import typer

from hiptoss.cli import streams
from hiptoss.cli.commands.options import FightFile, Json, Rounds, Rules, Until, Workers
from hiptoss.core.errors import JobError

if TYPE_CHECKING:
    from hiptoss.forecast.report import Section


def solve(
    file: FightFile,
    tactics: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[SIDE=]NAME",
            help="How all play, or one side: best (the default), basic, grappler, greedy "
            "or random. May be repeated.",
        ),
    ] = None,
    rules: Rules = None,
    until: Until = None,
    rounds: Rounds = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Work out the exact chances to win a fight.

    A duel or a small fight of two sides is solved for best play.
    A saved fight is solved from where it stands.
    """
    from msgspec.structs import replace

    from hiptoss import forecast
    from hiptoss.analysis.disk_cache import key_of, remembered
    from hiptoss.cli import forecasts, tactic_files
    from hiptoss.cli.progress import ProgressDisplay
    from hiptoss.forecast.report import sections_of

    gc.disable()  # solving leaves no cycles, and one collection would take a tenth of the time
    state, wait = forecasts.opened(file, rules), ProgressDisplay("Solving")
    played = forecasts.tactics_by_side(state, tactics or ())
    if any(map(tactic_files.names_a_file, played.values())):
        raise JobError("a tactic written in Python can be simulated, but not solved: use hiptoss simulate")

    named, goal = {side: tactic.lower() for side, tactic in played.items()}, until and streams.as_typed(until)

    def work() -> "list[Section] | dict[str, object]":
        solution = forecast.solve(
            state, tactics=named, until=goal, rounds=rounds, workers=workers, progress=wait.progress
        )
        return solution.to_dict() if json else sections_of(solution)

    key = key_of(replace(state, rules=state.rules.without_health()), named, goal, rounds, workers, json)
    forecasts.show(wait.run(lambda: remembered("solutions", key, work)))
