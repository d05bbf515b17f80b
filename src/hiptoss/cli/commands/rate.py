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
        typer.Option(
            metavar="N",
            help="How many to play; by default, enough for about 3 points either way.",
        ),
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
    from hiptoss import forecast
    from hiptoss.cli import forecasts, inputs
    from hiptoss.cli.progress import ProgressDisplay
    from hiptoss.core.errors import JobError
    from hiptoss.forecast.rating import even_counts, rating_sections
    from hiptoss.forecast.report import Section
    from hiptoss.table.journal import saved_fights

    if even and saved_fights.find(file):
        raise JobError("--even changes who is in the fight, so it needs a scenario, not a saved fight")
    scenario = inputs.read_scenario(file, rules) if even else None
    fight, side = scenario or forecasts.opened(file, rules), party and streams.as_typed(party)
    wait = ProgressDisplay("Rating")

    def work() -> list[Section] | dict[str, object]:
        more_keys, more_sections = {}, []
        if scenario and even:  # this comes first, so that a wrong name is refused at once
            *_, (count, win) = even_counts(scenario, streams.as_typed(even), side, seed=seed, workers=workers)
            title = f"It is nearest to even with a count of {count}, when they win about {win:.0%} of fights"
            more_keys, more_sections = {"even_count": count}, [Section(title, (), ())]
        rating = forecast.rate(fight, side, fights=fights, seed=seed, workers=workers, progress=wait.progress)
        return rating.to_dict() | more_keys if json else rating_sections(rating) + more_sections

    forecasts.show(wait.run(work))
