from pathlib import Path
from typing import Annotated

import typer

from hiptoss.cli import streams
from hiptoss.cli.commands.options import Armor, Keep, Replace, Size


def sheet(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A scenario, an example, a stat block, or a name in the roster."),
    ],
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Who, if there are several.")] = None,
    feats: Annotated[
        list[str] | None,
        typer.Option(
            "--feat", metavar="FEAT", help='Give him a feat, like "Martial Artist". May be repeated.'
        ),
    ] = None,
    waive: Annotated[
        bool, typer.Option("--waive", help="Give the feats without their prerequisites.")
    ] = False,
    rules: Annotated[
        str | None, typer.Option(metavar="RULES", help="Show him under a rule set or a house-rule file.")
    ] = None,
    size: Size = None,
    ac: Armor = None,
    toml: Annotated[bool, typer.Option("--toml", help="Print the sheet ready for a scenario.")] = False,
    keep: Keep = False,
    replace: Replace = False,
) -> None:
    """Show a fighter's numbers, moves and feats, or give him a feat.

    \b
      hiptoss sheet duel Mei
      hiptoss sheet ogre.txt --feat "Martial Artist" --keep
    """
    from hiptoss.cli import imports
    from hiptoss.cli.show import profiles
    from hiptoss.importers import files
    from hiptoss.sheets.house_rules import load_rules
    from hiptoss.table.display import profile

    fighter, book, kept = imports.find_fighter(
        file, name and streams.as_typed(name), files.parse_options(size, ac)
    )
    if rules:
        book = load_rules(rules, Path()).book
    if feats or waive:
        # With a feat he is likeliest to fight under rules that have them.
        likely = book or profile.likely_rules(fighter.edited({"feats": feats}))
        fighter = profile.trained(fighter, feats or (), likely, waive=waive)
    figures = None if toml else profile.profile(fighter, book or profile.likely_rules(fighter))
    try:
        if figures is None:
            imports.print_tables([fighter.to_dict()])
        else:
            profiles.show(figures)
    finally:  # a closed pipe, as with `| head`, must not lose him
        if keep or replace:
            imports.keep([fighter], replace=replace or kept)
    if feats and not (toml or keep or replace):
        streams.warn("Nothing is saved: --keep puts him in the roster, and --toml prints him for a scenario.")
