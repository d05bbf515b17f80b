"""Reads one line, with the panel above it. Both are wiped afterwards, so only the log is left behind."""

import io
import sys
from functools import cache

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.output import create_output
from prompt_toolkit.shortcuts import CompleteStyle
from rich.console import Console
from rich.rule import Rule
from rich.text import Text

from hiptoss.cli.show import fighters
from hiptoss.cli.show.screen import RED, Screen, literal
from hiptoss.cli.terminal.completion import Completion
from hiptoss.cli.terminal.questions import TerminalQuestion
from hiptoss.table.display import views

_LOG_ROWS = 8  # one exchange
_MIN_ROWS = 4  # for the fighters, however long the menu
_NOTE_ROWS = 3
_FRAME_ROWS = 2  # the heading and the prompt


class Prompt:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.session: PromptSession[str] = PromptSession(
            output=create_output(sys.stderr if screen.console.stderr else sys.stdout),
            erase_when_done=True,
            complete_while_typing=False,
            complete_style=CompleteStyle.MULTI_COLUMN,
            reserve_space_for_menu=4,
        )

    def ask(self, question: TerminalQuestion, error_message: str, *, bare: bool) -> str:
        """Returns the line that is typed. With `bare`, the panel is left out."""
        prompt = literal(f"{question.prompt}> ", "bold")
        hint = literal("Enter goes back to the fight" if bare else question.hint, "dim")
        fits = prompt.cell_len + hint.cell_len < self.screen.console.width

        @cache  # it is asked for at every key, and changes only with the size of the window
        def message(width: int, height: int) -> ANSI:
            lines = [] if bare else _panel(self.screen, question)
            for line in error_message.splitlines():
                lines += self.screen.lines(literal(line, f"bold {RED}"))
            lines += [prompt] if fits else [*self.screen.lines(hint), prompt]
            return _as_ansi(Text("\n").join(lines[-height:]))

        return self.session.prompt(
            lambda: message(*self.screen.console.size),
            completer=Completion(question),
            placeholder=_as_ansi(hint) if fits else "",
        )


def _as_ansi(text: Text) -> ANSI:
    file = io.StringIO()
    console = Console(file=file, force_terminal=True, color_system="256", legacy_windows=False)
    console.print(text, end="", soft_wrap=True)
    return ANSI(file.getvalue())


def _panel(screen: Screen, question: TerminalQuestion) -> list[Text]:
    """Fits the fighters and the menu to the screen, so that the latest rolls stay in view above them."""
    state, (width, height) = question.state, screen.console.size
    room = height - _LOG_ROWS - _FRAME_ROWS
    parts = question.menu(width, room - min(len(state.present), _MIN_ROWS))
    notes = [] if state.active is None else fighters.notes(state, state.active)
    menu = _cut([line for part in notes for line in screen.lines(part)], width)
    menu += [line for part in parts for line in screen.lines(part)]
    heading = Rule(literal(views.heading(state), "bold"), align="left", style="dim")
    return [*screen.lines(heading), *_fighters(screen, question, max(room - len(menu), _MIN_ROWS)), *menu]


def _cut(notes: list[Text], width: int) -> list[Text]:
    more = literal("... status NAME shows the rest"[:width], "dim")
    return notes if len(notes) <= _NOTE_ROWS else [*notes[: _NOTE_ROWS - 1], more]


def _fighters(screen: Screen, question: TerminalQuestion, rows: int) -> list[Text]:
    state = question.state
    everyone = views.in_turn_order(state)
    # The log gives up half its room before a fighter drops out of view.
    most = rows + _LOG_ROWS // 2
    if len(everyone) <= most:
        lines = screen.lines(fighters.status_table(state, everyone, screen.console))
        if len(lines) <= most or len(everyone) <= rows:
            return lines
    concerned = views.by_relevance(state, question.target)[: rows - 1]
    shown = [fighter for fighter in everyone if fighter in concerned]
    rest = literal(f"  and {len(everyone) - len(shown)} more: status shows them all", "dim")
    return [*screen.lines(fighters.status_table(state, shown, screen.console)), *screen.lines(rest)]
