"""Reads one line, with the panel above it. Both are wiped afterwards, so only the log is left behind."""

import io
import sys
from functools import cache

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.output import create_output
from prompt_toolkit.shortcuts import CompleteStyle
from rich.console import Console
from rich.text import Text

from hiptoss.cli.show.screen import Screen, literal
from hiptoss.cli.terminal.completion import Completion
from hiptoss.cli.terminal.panel import panel
from hiptoss.cli.terminal.questions import TerminalQuestion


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
            lines = [] if bare else panel(self.screen, question)
            for line in error_message.splitlines():
                lines += self.screen.lines(literal(line, "bold red"))
            lines.append(prompt)
            return _as_ansi(Text("\n").join(lines[-height:]))

        return self.session.prompt(
            lambda: message(*self.screen.console.size),
            completer=Completion(question),
            placeholder=_as_ansi(hint) if fits else "",
        )


def _as_ansi(text: Text) -> ANSI:
    file = io.StringIO()
    console = Console(file=file, force_terminal=True, color_system="standard", legacy_windows=False)
    console.print(text, end="", soft_wrap=True)
    return ANSI(file.getvalue())
