from typing import Annotated

import typer

from hiptoss.cli import streams
from hiptoss.cli.commands.options import FightFile, Json, Rules, Workers


def rate(
    file: FightFile,
    party: Annotated[
        str | None, typer.Option(metavar="SIDE", help="Whom to rate it for; by default the first side.")
    ] = None,
    even: Annotated[
        str | None, typer.Option(metavar="NAME", help="Also find how many of these make the fight even.")
    ] = None,
    fights: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many to play; by default enough for 3 points either way."),
    ] = None,
    rules: Rules = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")] = 0,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Say how hard a fight is for the party.

    It gives the chance that they win, that one of them drops and that one dies, with everyone played well.
    A saved fight is rated from where it stands, and is not changed.
    """
    from hiptoss.cli import forecasts, inputs
    from hiptoss.cli.progress import ProgressDisplay
    from hiptoss.forecast.rating import even_count, rate_from, rating_sections
    from hiptoss.forecast.report import Section

    scenario = inputs.read_scenario(file, rules) if even else None
    state, wait = (
        forecasts.started(scenario) if scenario else forecasts.opened(file, rules),
        ProgressDisplay("Rating"),
    )
    side = party and streams.as_typed(party)

    def work() -> list[Section] | dict[str, object]:
        count = (
            even_count(scenario, streams.as_typed(even), side, seed=seed, workers=workers)
            if scenario and even
            else None
        )
        rating = rate_from(state, side, fights, seed, workers, wait.progress)
        if json:
            return rating.to_dict() | ({} if count is None else {"even_count": count})
        nearest = [Section(f"It is nearest to even with {count} of {even}", (), ())] if count else []
        return rating_sections(rating) + nearest

    forecasts.show(wait.run(work))
