"""Shows forecasts and hints as tables."""

from collections.abc import Sequence

from rich.padding import Padding

from hiptoss.cli.show.screen import Screen, literal
from hiptoss.cli.show.tables import TextTable
from hiptoss.forecast.report import Section


def show(screen: Screen, sections: Sequence[Section]) -> None:
    for at, section in enumerate(sections):
        if at:
            screen.say("")
        screen.show(literal(section.title, "bold"))
        if section.rows:
            columns = len(section.rows[0])
            table = TextTable(
                section.headings or ("",) * columns,
                section.rows,
                figures=range(section.words, columns),
                whole=section.words - 1 if section.words == columns else 0,
            )
            screen.show(Padding.indent(table, 2))
        if section.note:
            screen.show(literal(section.note))
