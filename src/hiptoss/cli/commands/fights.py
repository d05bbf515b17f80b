from datetime import datetime
from pathlib import Path

from hiptoss.core.errors import JournalError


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
