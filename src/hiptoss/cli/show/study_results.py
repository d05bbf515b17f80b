"""This module prints a study's result as a table."""

from itertools import zip_longest

from hiptoss.cli.show import reports
from hiptoss.cli.show.screen import Screen
from hiptoss.forecast.report import Section
from hiptoss.lab.report.findings import finding
from hiptoss.lab.results import ESTIMATED, sections_of
from hiptoss.lab.study import Result


def show(screen: Screen, result: Result) -> None:
    for section in sections_of(result):
        title, *subtitles = section.title.split("\n")
        screen.say(title, "bold")
        for subtitle in subtitles:
            screen.say(subtitle)
        for part in _strips(section, screen.console.width) if subtitles else [_stacked(section)]:
            reports.show(screen, [part._replace(title="", note="")])
        screen.say(f"\n{section.note}")
    screen.say(f"\n{finding(result)}", "bold")


def _stacked(table: Section) -> Section:
    """Each interval goes under its estimate. Side by side, few tables would fit a window."""
    rows: list[tuple[str, ...]] = []
    for row in table.rows:
        parts = [
            entry.split(" ", 1) if at >= table.words and entry.startswith(ESTIMATED) else (entry, "")
            for at, entry in enumerate(row)
        ]
        rows += (line for line in zip_longest(*parts, fillvalue="") if any(line))
    return table._replace(rows=rows)


def _strips(grid: Section, width: int) -> list[Section]:
    """A grid that is wider than the window is cut into strips, each with the first column."""
    first, *others = (2 + max(map(len, column)) for column in zip(grid.headings, *grid.rows, strict=True))
    across = max(1, (width - first) // max(others))
    return [
        grid._replace(
            headings=("", *grid.headings[at:][:across]),
            rows=[(row[0], *row[at:][:across]) for row in grid.rows],
        )
        for at in range(1, len(grid.headings), across)
    ]
