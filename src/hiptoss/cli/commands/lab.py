"""These are the lab's commands. Each plans a study, which `cli/studies.py` then runs and shows."""

from collections.abc import Callable
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

import hiptoss
from hiptoss.cli import streams
from hiptoss.cli.commands.options import Json, Overwrite, Rounds, Until, Workers
from hiptoss.core import defaults

if TYPE_CHECKING:
    from hiptoss.lab import Study

app = typer.Typer(rich_markup_mode=None)

File = Annotated[str, typer.Argument(metavar="FILE", help="A scenario, or an example's name.")]
Who = Annotated[str | None, typer.Argument(metavar="FIGHTER", help="The default is the first listed.")]


class _PlayFlags(NamedTuple):
    tactics: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[SIDE=]NAME",
            help="How all play, or one side: best (the default in duels), basic (the default otherwise), "
            "smart, grappler, greedy or random. May be repeated.",
        ),
    ] = None
    fights: Annotated[
        int, typer.Option(metavar="N", help="How many to play for a cell that is simulated.")
    ] = defaults.FIGHTS
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")] = (
        defaults.SEED
    )
    simulate: Annotated[
        bool, typer.Option("--simulate", help="Simulate every cell, without trying to solve it.")
    ] = False


class _StopFlags(NamedTuple):
    until: Until = None
    rounds: Rounds = None


class _RunFlags(NamedTuple):
    json: Json = False
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the table to a new CSV file.")] = (
        None
    )
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a report with plots to a new file.")
    ] = None
    replace: Overwrite = False
    workers: Workers = None
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None
    save_in: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep finished cells here, in place of the cache.")
    ] = None


def _percent(typed: object) -> float:
    try:
        return float(str(typed).removesuffix("%"))
    except ValueError:
        raise typer.BadParameter("give a percentage, such as 5 or 7.5") from None


def _study_command(*shared: Callable[..., object]) -> Callable[[Callable[..., "Study"]], None]:
    """Makes a command of a function that plans a study. It gets the `shared` flags as further keywords."""

    def register(plan: Callable[..., "Study"]) -> None:
        def command(**given: Any) -> None:
            from hiptoss.cli import studies

            how = {name: given.pop(name) for name in _RunFlags._fields}
            studies.run(plan(**studies.read_arguments(given)), out=given.get("out"), **how)

        # Typer reads a command's flags from its signature, so the shared ones are added to that.
        sources: list[Callable[..., object]] = [plan, *shared, _RunFlags]
        groups = (signature(source).parameters.values() for source in sources)
        flags = [flag for group in groups for flag in group if flag.kind is not flag.VAR_KEYWORD]
        vars(command)["__signature__"], command.__annotations__ = Signature(flags), {}
        app.command(plan.__name__, help=plan.__doc__)(command)

    return register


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
      hiptoss lab tune duel Mei --at-least 5 --out tuned.toml

    A study that is stopped carries on when the same command is given again.
    """
    if context.invoked_subcommand is None:
        streams.say(*context.get_help().splitlines())


@_study_command(_PlayFlags, _StopFlags)
def compare(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Scenarios, or examples' names.")],
    rules: Annotated[
        list[str],
        typer.Option(
            "--rules",
            metavar="RULES",
            help="A rule set, a house-rule file, a ruling such as hold-rounds=2, several of those with "
            "commas between, or as-written. May be repeated.",
        ),
    ],
    **options: Any,
) -> "Study":
    """Play the same fights under different rules.

    Each --rules is compared with the first. One alone is compared with the scenario's own rules.
    """
    return hiptoss.lab.compare(files, rules, **options)


@_study_command(_PlayFlags, _StopFlags)
def sweep(
    file: File,
    over: Annotated[list[str], typer.Argument(metavar="KEY=VALUES", help="One or two of them.")],
    **options: Any,
) -> "Study":
    """See how a fight turns on one or two numbers.

    \b
      Mei.ac=12..18              a key of a fighter's sheet
      Mei.hp=10..50:5            every fifth value
      Mei.level=1,4,8            base attack and hit points follow the level
      Goblin.count=1..6          the size of a mob
      Orrin.Firestorm.dc=12..18  a key of a weapon or an action
      moves.kick.attack=-2..2    a number in the rules
      hold-rounds=1..5           a ruling
    """
    from hiptoss.cli.studies import values_by_key

    return hiptoss.lab.sweep(file, values_by_key(over), **options)


@_study_command(_PlayFlags)
def feats(file: File, fighter: Who = None, **options: Any) -> "Study":
    """See what each feat is worth to a fighter.

    It weighs those that he could take next, and those that he has, in points of his chance to win.
    """
    return hiptoss.lab.feats(file, fighter, **options)


@_study_command(_PlayFlags)
def build(
    file: File,
    fighter: Who = None,
    feats: Annotated[
        int, typer.Option(metavar="N", help="How many to add to his sheet.")
    ] = defaults.FEATS_TO_ADD,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Try every build, even where there are many.")
    ] = False,
    **options: Any,
) -> "Study":
    """Find the best feats for a fighter to add."""
    return hiptoss.lab.build(file, fighter, feats=feats, exhaustive=exhaustive, **options)


@_study_command()
def balance(file: File, fighter: Who = None) -> "Study":
    """See which moves and counters earn their place.

    For one of two duelists: how often best play uses each, and what he would lose without it.
    """
    return hiptoss.lab.balance(file, fighter)


@_study_command()
def tune(
    duels: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE [FIGHTER]", help="A duel and one of its fighters, or several such pairs."
        ),
    ],
    at_least: Annotated[
        float,
        typer.Option(
            metavar="PERCENT",
            parser=_percent,
            help="The least share of his moves for each family of attacks.",
        ),
    ] = defaults.LEAST_SHARE,
    out: Annotated[
        Path | None, typer.Option(metavar="RULES", help="Write the house rules to a new file.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NUMBERS",
            help="Leave these alone: a move, a family, kick.damage, or just damage. May be repeated.",
        ),
    ] = None,
    tries: Annotated[
        int, typer.Option(metavar="N", help="The most versions of the rules to solve.")
    ] = defaults.TRIES,
) -> "Study":
    """Find house rules under which every family of attacks is used.

    It looks for few and small changes to the moves' attack rolls and damage, under which best play gives each
    family of the fighter's attacks its share of his moves.
    """
    from hiptoss.cli.studies import duels_and_fighters

    first, *also = duels_and_fighters(duels)
    kept = [part for flag in keep or () for part in streams.as_typed(flag).split(",")]
    return hiptoss.lab.tune(*first, at_least=at_least, keep=kept, also=also, tries=tries)
