from pathlib import Path
from typing import Annotated

import typer

from hiptoss.cli import streams
from hiptoss.cli.commands.options import Json, Overwrite, Rounds, Until, Workers

app = typer.Typer(rich_markup_mode=None)

File = Annotated[str, typer.Argument(metavar="FILE", help="A scenario, or an example's name.")]
Who = Annotated[str | None, typer.Argument(metavar="[FIGHTER]", help="The default is the first listed.")]
Tactics = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[SIDE=]NAME",
        help="How all play, or one side: best (the default in duels), basic (the default otherwise), "
        "grappler, greedy or random. May be repeated.",
    ),
]
Fights = Annotated[int, typer.Option(metavar="N", help="How many to play for a cell that is simulated.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
Simulate = Annotated[
    bool, typer.Option("--simulate", help="Simulate every cell, without trying to solve it.")
]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the table to a new CSV file.")]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report with plots to a new file.")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")]
SaveIn = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Keep finished cells here, in place of the cache.")
]


@app.callback(invoke_without_command=True)
def lab(context: typer.Context) -> None:
    """Study many fights: compare rules, sweep numbers, weigh feats.

    \b
    Try one of these:
      hiptoss lab compare duel --rules firemans-bonus=attack
      hiptoss lab sweep goblins Goblin.count=1..6
      hiptoss lab feats duel Mei --html feats.html
      hiptoss lab build duel Mei --feats 2
      hiptoss lab balance duel Mei

    A study that is stopped carries on when the same command is given again.
    """
    if context.invoked_subcommand is None:
        streams.say(*context.get_help().splitlines())


@app.command()
def compare(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Scenarios, or examples' names.")],
    rules: Annotated[
        list[str],
        typer.Option(
            "--rules",
            metavar="RULES",
            help="A rule set, a house-rule file, a ruling such as hold-rounds=2, several of those with "
            "commas between, or as-written. May be repeated.",
        ),
    ],
    tactics: Tactics = None,
    until: Until = None,
    rounds: Rounds = None,
    fights: Fights = 10_000,
    seed: Seed = 1,
    simulate: Simulate = False,
    json: Json = False,
    csv: Csv = None,
    html: Html = None,
    replace: Overwrite = False,
    workers: Workers = None,
    cluster: Cluster = None,
    save_in: SaveIn = None,
) -> None:
    """Play the same fights under different rules.

    Each --rules is compared with the first. One alone is compared with the scenario's own rules.
    """
    from hiptoss import lab
    from hiptoss.cli import studies

    study = lab.compare(
        [*map(studies.opened, files)],
        rules,
        until=until and streams.as_typed(until),
        rounds=rounds,
        **studies.options(tactics, fights, seed, simulate),
    )
    studies.run(study, json, csv, html, replace, workers, cluster, save_in)


@app.command()
def sweep(
    file: File,
    over: Annotated[list[str], typer.Argument(metavar="KEY=VALUES...", help="One or two of them.")],
    tactics: Tactics = None,
    until: Until = None,
    rounds: Rounds = None,
    fights: Fights = 10_000,
    seed: Seed = 1,
    simulate: Simulate = False,
    json: Json = False,
    csv: Csv = None,
    html: Html = None,
    replace: Overwrite = False,
    workers: Workers = None,
    cluster: Cluster = None,
    save_in: SaveIn = None,
) -> None:
    """See how a fight turns on one or two numbers.

    \b
      Mei.ac=12..18              a key of a fighter's sheet
      Mei.hp=10..50:5            every fifth value
      Mei.level=1,4,8            base attack and hit points follow the level
      Goblin.count=1..6          the size of a mob
      moves.kick.attack=-2..2    a number in the rules
      hold-rounds=1..5           a ruling
    """
    from hiptoss import lab
    from hiptoss.cli import studies

    study = lab.sweep(
        studies.opened(file),
        studies.values_by_key(over),
        until=until and streams.as_typed(until),
        rounds=rounds,
        **studies.options(tactics, fights, seed, simulate),
    )
    studies.run(study, json, csv, html, replace, workers, cluster, save_in)


@app.command()
def feats(
    file: File,
    fighter: Who = None,
    tactics: Tactics = None,
    fights: Fights = 10_000,
    seed: Seed = 1,
    simulate: Simulate = False,
    json: Json = False,
    csv: Csv = None,
    html: Html = None,
    replace: Overwrite = False,
    workers: Workers = None,
    cluster: Cluster = None,
    save_in: SaveIn = None,
) -> None:
    """See what each feat is worth to a fighter.

    It weighs those that he could take next, and those that he has, in points of his chance to win.
    """
    from hiptoss import lab
    from hiptoss.cli import studies

    options = studies.options(tactics, fights, seed, simulate)
    study = lab.feats(studies.opened(file), fighter and streams.as_typed(fighter), **options)
    studies.run(study, json, csv, html, replace, workers, cluster, save_in)


@app.command()
def build(
    file: File,
    fighter: Who = None,
    feats: Annotated[int, typer.Option(metavar="N", help="How many to add to his sheet.")] = 2,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Try every build, even where there are many.")
    ] = False,
    tactics: Tactics = None,
    fights: Fights = 10_000,
    seed: Seed = 1,
    simulate: Simulate = False,
    json: Json = False,
    csv: Csv = None,
    html: Html = None,
    replace: Overwrite = False,
    workers: Workers = None,
    cluster: Cluster = None,
    save_in: SaveIn = None,
) -> None:
    """Find the best feats for a fighter to add."""
    from hiptoss import lab
    from hiptoss.cli import studies

    study = lab.build(
        studies.opened(file),
        fighter and streams.as_typed(fighter),
        feats=feats,
        exhaustive=exhaustive,
        **studies.options(tactics, fights, seed, simulate),
    )
    studies.run(study, json, csv, html, replace, workers, cluster, save_in)


@app.command()
def balance(
    file: File,
    fighter: Who = None,
    json: Json = False,
    csv: Csv = None,
    html: Html = None,
    replace: Overwrite = False,
    workers: Workers = None,
    cluster: Cluster = None,
    save_in: SaveIn = None,
) -> None:
    """See which moves and counters earn their place.

    For one of two duellists: how often best play uses each, and what he would lose without it.
    """
    from hiptoss import lab
    from hiptoss.cli import studies

    study = lab.balance(studies.opened(file), fighter and streams.as_typed(fighter))
    studies.run(study, json, csv, html, replace, workers, cluster, save_in)
