"""Handouts put any rules in print: as a one-page reference, or as a fighter's own move cards."""

from os import PathLike
from typing import Literal

from hiptoss.core.errors import HiptossError
from hiptoss.core.text import quoted
from hiptoss.handouts.cards import cards
from hiptoss.handouts.lookup import find_rules
from hiptoss.handouts.page import as_html, as_markdown
from hiptoss.handouts.reference import reference
from hiptoss.sheets import Fighter, Scenario


def handout(
    rules: Scenario | str | PathLike[str],
    fighter: Fighter | str | None = None,
    *,
    format: Literal["html", "markdown"] = "html",
) -> str:
    """Returns the reference for a rule set, a house-rule file or a scenario, or a fighter's move cards.

    A name is looked for in the scenario or, where there is none, in the roster.
    """
    if format not in ("html", "markdown"):
        raise HiptossError(f"{quoted(str(format))} is not a format: pick html or markdown")
    subject = find_rules(rules)
    sheets = subject.scenario.fighters if subject.scenario else ()
    page = (
        reference(subject.book, sheets) if fighter is None else cards(subject.fighter(fighter), subject.book)
    )
    return as_html(page) if format == "html" else as_markdown(page)
