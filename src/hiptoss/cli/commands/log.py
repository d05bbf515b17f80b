import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from hiptoss.cli import streams

if TYPE_CHECKING:
    from hiptoss.table.display.narration import Line


def log(
    journal: Annotated[
        str, typer.Argument(metavar="JOURNAL", help="A name from `hiptoss fights`, or a journal.")
    ],
    markdown: Annotated[bool, typer.Option("--markdown", help="Print it as Markdown.")] = False,
) -> None:
    """Print all that happened in a saved fight."""
    from hiptoss.cli.inputs import read_journal
    from hiptoss.cli.show.screen import Screen
    from hiptoss.table.display import narration
    from hiptoss.table.journal import saved_fights

    referee = read_journal(saved_fights.journal_named(journal))
    title = referee.header.scenario.title
    lines = narration.narrate(referee.events(), referee.state.rules.names)
    if markdown:
        streams.say(*_as_markdown(title or "A fight", lines))
        return
    screen = Screen()
    if title:
        screen.say(title, "bold")
    screen.narrate(lines)


def _as_markdown(title: str, lines: Iterable["Line"]) -> Iterator[str]:
    yield f"# {_escaped(title)}"
    in_list = False
    for kind, text in lines:
        block = {"round": "## {}", "turn": "**{}**", "end": "**{}**"}.get(kind)
        if block or not in_list:
            yield ""
        yield (block or "- {}").format(_escaped(text))
        in_list = not block


def _escaped(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>&#|~$]", r"\\\g<0>", text)
    # At the start of a line, these would begin a list.
    return re.sub(r"^(\d+(?=[.)])|(?=[-+]))", r"\1\\", text)
