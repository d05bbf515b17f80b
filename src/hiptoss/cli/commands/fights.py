"""These commands play a fight, and go on with, list or print the saved ones."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hiptoss.cli import streams
from hiptoss.cli.commands.options import Auto, Dice, FightFile, Json, Rules
from hiptoss.core.errors import JournalError

if TYPE_CHECKING:
    from hiptoss.table.display.narration import LogLine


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
    lines = narration.narrate(referee.events(), referee.state.rules)
    if markdown:
        streams.say(*_as_markdown(title or "A fight", lines))
        return
    screen = Screen()
    if title:
        screen.say(title, "bold")
    screen.narrate(lines)


def _as_markdown(title: str, lines: Iterable["LogLine"]) -> Iterator[str]:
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


def fights() -> None:
    """List the saved fights, the last played first."""
    from hiptoss.cli.show.screen import Screen
    from hiptoss.cli.show.tables import TextTable
    from hiptoss.table.journal import saved_fights

    screen, journals = Screen(), saved_fights.journals()
    if not journals:
        screen.say("No fight is saved yet. Start one with: hiptoss play duel")
        return
    screen.show(TextTable(("Name", "Played", "Who", "How it stands"), map(_row, journals), whole=2))
    screen.say(f"\nThey are kept in {saved_fights.fights_folder()}", "dim", wrap=False)
    screen.say("Go on with one: hiptoss resume NAME", "dim")


def _row(journal: Path) -> tuple[str, str, str, str]:
    from hiptoss.table.display import views
    from hiptoss.table.referee import Referee

    played = f"{datetime.fromtimestamp(journal.stat().st_mtime):%b %d %H:%M}"
    try:
        referee = Referee.read(journal)
    except JournalError:
        return journal.stem, played, "", "cannot be opened"
    damage = " (damaged)" if referee.notices else ""
    return journal.stem, played, views.matchup(referee.state), views.progress(referee.state) + damage


def play(
    file: FightFile,
    dice: Dice = None,
    auto: Auto = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed rolls the same dice.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="JOURNAL", help="Save the fight here, in a new file.")
    ] = None,
    rules: Rules = None,
    json: Json = False,
) -> None:
    """Run a fight.

    At a terminal, every answer is saved as you give it; type help there to see what you can say.
    From a pipe, it reads one answer a line, and saves only with --save.
    """
    from hiptoss.cli.play_session import PlaySession

    PlaySession(dice, auto, json=json).play(file, seed, save, rules)


def resume(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A name from `hiptoss fights`, or a journal.")
    ] = None,
    dice: Dice = None,
    auto: Auto = None,
    json: Json = False,
) -> None:
    """Go on with a saved fight.

    With no NAME, it is the unfinished fight that was played last.
    """
    from hiptoss.cli.play_session import PlaySession
    from hiptoss.table.journal import saved_fights

    journal = saved_fights.last_unfinished() if name is None else saved_fights.journal_named(name)
    PlaySession(dice, auto, json=json).resume(journal)
