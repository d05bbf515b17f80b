"""Shows everyone's hit points and conditions."""

from collections.abc import Sequence
from math import ceil

from rich.console import Console
from rich.text import Text

from hiptoss.cli.show.screen import GREEN, MAGENTA, ORANGE, RED, literal
from hiptoss.cli.show.tables import TextTable
from hiptoss.table.display import views
from hiptoss.table.state import State

_WIDE_SCREEN = 60  # columns


def status_table(state: State, fighters: Sequence[int], console: Console) -> TextTable:
    rows = []
    for fighter in fighters:
        how, up = views.standing(state, fighter), fighter == state.active
        away = not state.in_fight(fighter)
        rows.append(
            (
                Text("> " if up else "  ") + literal(how.name, "dim" if away else "bold" if up else ""),
                _bar(how, 10 if console.width >= _WIDE_SCREEN else 4, ascii_only=console.options.ascii_only),
                f"{how.hp}/{how.max_hp}",
                literal("; ".join(views.remarks(state, fighter)), "dim" if away else ORANGE),
            )
        )
    return TextTable(("",) * 4, rows, figures=(1, 2), gap=1)


def notes(state: State, fighter: int) -> list[Text]:
    """Returns the game master's notes on him as one paragraph, or nothing if there are none."""
    lines = views.notes(state, fighter)
    return [literal(f"Notes on {state.rules.names[fighter]}: {'; '.join(lines)}", MAGENTA)] if lines else []


def _bar(how: views.Standing, length: int, *, ascii_only: bool) -> Text:
    share = min(1, how.hp / max(1, how.max_hp))
    # Any wound shows, and so does the last hit point.
    filled = length if share == 1 else min(length - 1, ceil(share * length))
    full, empty = "#." if ascii_only else "█░"
    color = GREEN if share > 1 / 2 else ORANGE if share > 1 / 4 else RED
    return Text.assemble((full * filled, color), (empty * (length - filled), "dim"))
