"""Fits the fighters and the menu to the screen, so that the latest rolls stay in view above them."""

from rich.rule import Rule
from rich.text import Text

from hiptoss.cli.show import fighters
from hiptoss.cli.show.screen import Screen, literal
from hiptoss.cli.terminal.questions import TerminalQuestion
from hiptoss.table.display import views

_LOG_ROWS = 8  # one exchange
_MIN_ROWS = 4  # for the fighters, however long the menu
_FRAME_ROWS = 2  # the heading and the prompt


def panel(screen: Screen, question: TerminalQuestion) -> list[Text]:
    state, (width, height) = question.state, screen.console.size
    room = height - _LOG_ROWS - _FRAME_ROWS
    parts = question.menu(width, room - min(len(state.present), _MIN_ROWS))
    menu = [line for part in parts for line in screen.lines(part)]
    heading = Rule(literal(views.heading(state), "bold"), align="left", style="dim")
    return [*screen.lines(heading), *_fighters(screen, question, max(room - len(menu), _MIN_ROWS)), *menu]


def _fighters(screen: Screen, question: TerminalQuestion, rows: int) -> list[Text]:
    state = question.state
    everyone = views.in_turn_order(state)
    # The log gives up half its room before a fighter drops out of view.
    if len(everyone) <= rows + _LOG_ROWS // 2:
        return screen.lines(fighters.status_table(state, everyone, screen.console))
    concerned = views.by_relevance(state, question.target)[: rows - 1]
    shown = [fighter for fighter in everyone if fighter in concerned]
    rest = literal(f"  and {len(everyone) - len(shown)} more: status shows them all", "dim")
    return [*screen.lines(fighters.status_table(state, shown, screen.console)), *screen.lines(rest)]
