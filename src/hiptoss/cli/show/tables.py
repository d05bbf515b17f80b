"""Lays rows out under headings, in a window of any width."""

from collections.abc import Collection, Iterable, Sequence
from textwrap import fill

from rich import table
from rich.console import Console, ConsoleOptions, JustifyMethod, RenderResult
from rich.padding import Padding
from rich.text import Text

from hiptoss.cli.show.screen import literal

Row = Sequence[str | Text]

_NARROWEST = 10  # a column of words is not worth wrapping to less


class TextTable:
    def __init__(
        self,
        headings: Sequence[str],
        rows: Iterable[Row],
        *,
        figures: Collection[int] = (),
        whole: int = 0,
        gap: int = 2,
    ) -> None:
        """`figures` are the columns to align right. They, and the first `whole`, are never wrapped."""
        self.headings = headings
        self.rows = [[literal(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        self.figures = figures
        self.unwrapped = {*figures, *range(whole)}
        self.gap = gap

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        wrapped = [fill(heading, _NARROWEST, break_long_words=False) for heading in self.headings]
        # Left to itself, Rich would drop whole columns to make the table fit.
        for headings in (self.headings, wrapped):
            lines = [Text("\n").join(map(literal, heading.split("\n"))) for heading in headings]
            if self._least_width(lines) <= options.max_width:
                yield self._as_grid(lines)
                return
        for row in self.rows:
            yield from self._as_entry(row)

    def _least_width(self, headings: Sequence[Text]) -> int:
        columns = [[*heading.split(), *cells] for heading, *cells in zip(headings, *self.rows, strict=True)]
        widths = [max((cell.cell_len for cell in column), default=0) for column in columns]
        least = [width if at in self.unwrapped else min(width, _NARROWEST) for at, width in enumerate(widths)]
        return sum(least) + self.gap * (len(least) - 1)

    def _as_entry(self, row: Sequence[Text]) -> RenderResult:
        """Yields the words that name a row, and under them the rest, each after its heading."""
        first = min(self.figures, default=len(row))
        if named := [cell for cell in row[:first] if cell]:
            yield Text(" ").join(named)
        rest = zip(self.headings[first:], row[first:], strict=True)
        if labeled := [literal(f"{heading} ".lstrip(), "dim") + cell for heading, cell in rest if cell]:
            yield Padding.indent(Text(", ").join(labeled), 2)

    def _as_grid(self, headings: Sequence[Text]) -> table.Table:
        grid = table.Table(
            box=None,
            padding=(0, self.gap, 0, 0),
            pad_edge=False,
            header_style="dim",
            show_header=any(self.headings),
        )
        for at, heading in enumerate(headings):
            justify: JustifyMethod = "right" if at in self.figures else "left"
            grid.add_column(heading, justify=justify, overflow="fold", no_wrap=at in self.unwrapped)
        for row in self.rows:
            grid.add_row(*row)
        return grid
