"""Shows forecasts as tables, and answers `hint` during a fight."""

from collections.abc import Sequence

from rich.padding import Padding

from hiptoss.cli.progress import ProgressDisplay
from hiptoss.cli.show.screen import Screen, literal
from hiptoss.cli.show.tables import TextTable
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import MoveChoice, ReplyChoice
from hiptoss.forecast.report import Section, percent
from hiptoss.table.advice.hints import Hint, doubt, hints
from hiptoss.table.advice.jobs import is_duel
from hiptoss.table.referee import Referee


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


def show_hints(referee: Referee, screen: Screen) -> None:
    state, advisor, ranked = referee.state, referee.advisor, None
    if not isinstance(question := state.question, MoveChoice | ReplyChoice):
        raise state.not_asked("a hint")
    if is_duel(state):
        try:
            ranked = ProgressDisplay("Solving the duel (Ctrl-C stops waiting)").result(advisor.solved(state))
        except TooLargeError as error:
            screen.say(f"This duel is too large to solve: {error}.", "yellow")
    if ranked is None:
        try:
            ranked = ProgressDisplay("Trying each answer (Ctrl-C stops)").result(advisor.estimated(state))
        except KeyboardInterrupt:
            advisor.close()  # unlike a solved duel, these trials are of no later use
            raise
    show(screen, [_section(state.rules.sides[question.fighter], hints(state, ranked))])


def _section(side: str, ranked: Sequence[Hint]) -> Section:
    if ranked[0].exact:
        rows = [(hint.name, percent(hint.chance)) for hint in ranked]
        return Section(f"Exact chance to win for {side}, with best play from then on", (), rows)
    return Section(
        f"Estimated chance to win for {side}",
        ("", "About", "95% interval"),
        [(hint.name, f"{hint.chance:.0%}", "{:.0%} to {:.0%}".format(*hint.interval)) for hint in ranked],
        note=doubt(ranked[0]),
    )
