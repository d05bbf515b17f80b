import sys
from pathlib import Path
from typing import Annotated

import typer

from hiptoss.cli import files, streams
from hiptoss.cli.commands.options import Overwrite, Rules


def handout(
    source: Annotated[
        str, typer.Argument(metavar="RULES", help="A rule set, a house-rule file, a scenario or an example.")
    ],
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME", help="Whose move cards: a fighter of the scenario, else of the roster."
        ),
    ] = None,
    rules: Rules = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Write Markdown, not HTML.")] = False,
    out: Annotated[
        Path | None,
        typer.Option("--out", "--html", metavar="FILE", help="A new file. One that ends in .md is Markdown."),
    ] = None,
    replace: Overwrite = False,
) -> None:
    """Make a one-page reference, or a fighter's move cards.

    \b
      hiptoss handout judo --out judo.html
      hiptoss handout duel Mei --out mei.html
    """
    from hiptoss import handouts
    from hiptoss.table.loading import load_scenario

    if out:
        files.check_output(out, replace=replace)
    subject = load_scenario(source).under(rules) if rules else source
    markdown = markdown or (out is not None and out.suffix.lower() == ".md")
    text = handouts.handout(
        subject, name and streams.as_typed(name), format="markdown" if markdown else "html"
    )
    if out:
        files.write_output(out, text, replace=replace)
        streams.say(f"Wrote {out}." + ("" if markdown else " Open it in a browser to print it."))
    else:
        streams.say(*text.splitlines())
        if not markdown and streams.is_terminal(sys.stdout):
            streams.warn("That is a web page. Add --out handout.html to save it for printing.")
