"""Prints with Rich. Everything goes in through `literal`, so that no name is taken for markup."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.text import Text

from hiptoss.core.program import PROGRAM
from hiptoss.core.text import printable

if TYPE_CHECKING:
    from hiptoss.table.display.narration import LogLine

# A terminal's own yellow, cyan and green are often too pale for a light background. Each of these has a
# contrast of about 4 to 1, or more, against both black and white.
RED, ORANGE, GREEN, TEAL, MAGENTA = (f"color({number})" for number in (160, 130, 28, 30, 164))

# Each kind of line in the log has an indent and a style.
_LINE_STYLES = {
    "round": (0, "bold underline"),
    "turn": (0, "bold"),
    "move": (2, TEAL),
    "roll": (4, ""),
    "damage": (4, RED),
    "condition": (4, ORANGE),
    "ruling": (2, MAGENTA),
    "end": (0, f"bold {GREEN}"),
}
_HANGING_INDENT = 2  # how much further a wrapped line goes on


class Screen:
    """Prints to standard output or, when that is kept for JSON, to standard error."""

    def __init__(self, *, stderr: bool = False) -> None:
        self.console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)

    def show(self, *parts: RenderableType) -> None:
        for part in parts:
            for line in self.lines(part):
                self.console.print(line, soft_wrap=True)

    def say(self, text: str, style: str = "", *, wrap: bool = True) -> None:
        """Without `wrap`, a long path or command stays in one piece, to be copied."""
        for line in PROGRAM.named_in(text).split("\n"):
            self._print(literal(line, style), wrap=wrap)

    def narrate(self, lines: Iterable["LogLine"]) -> None:
        with self.console:  # one write
            for kind, text in lines:
                indent, style = _LINE_STYLES[kind]
                self._print(literal(text, style), indent)

    def lines(self, part: RenderableType, width: int | None = None) -> list[Text]:
        """Returns the lines as they would be printed, without the spaces that Rich pads them with."""
        options = self.console.options.update(width=width or self.console.width)
        rendered = self.console.render_lines(part, options, pad=False)
        lines = [Text.assemble(*((text, style or "") for text, style, _ in line)) for line in rendered]
        for line in lines:
            line.rstrip()
        return lines

    def _print(self, line: Text, indent: int = 0, *, wrap: bool = True) -> None:
        room = self.console.width - indent
        too_long = wrap and self.console.is_terminal and line.cell_len > room
        for at, piece in enumerate(self.lines(line, max(room - _HANGING_INDENT, 1)) if too_long else [line]):
            self.console.print(Text(" " * (indent + _HANGING_INDENT * bool(at))) + piece, soft_wrap=True)


def literal(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))


def mean(damage: Fraction) -> str:
    return f"{float(damage):.1f}" if damage else "-"
