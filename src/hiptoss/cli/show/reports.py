"""Shows forecasts as tables, and answers `hint` during a fight."""

from collections.abc import Sequence

from rich.padding import Padding

from hiptoss.cli.progress import ProgressDisplay
from hiptoss.cli.show.screen import ORANGE, Screen, literal
from hiptoss.cli.show.tables import TextTable
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import MoveChoice, ReplyChoice
from hiptoss.forecast.report import Section, percent
from hiptoss.table.advice.hints import Hint, doubt, hints
from hiptoss.table.advice.jobs import is_duel
from hiptoss.table.referee import Referee

_MAX_ESTIMATES_SHOWN = 8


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
    state, advisor = referee.state, referee.advisor
    if not isinstance(question := state.question, MoveChoice | ReplyChoice):
        raise state.not_asked("a hint")
    if is_duel(state):
        try:
            ProgressDisplay("Solving the duel (Ctrl-C stops waiting)").result(advisor.solved(state))
        except TooLargeError as error:
            screen.say(f"This duel cannot be solved: {error}.", ORANGE)
    ranked = ProgressDisplay("Weighing each answer (Ctrl-C stops waiting)").result(advisor.ask(state))
    show(screen, [_section(state.rules.sides[question.fighter], hints(state, ranked))])


def _section(side: str, ranked: Sequence[Hint]) -> Section:
    if ranked[0].exact:
        rows = [(hint.name, hint.why, percent(hint.chance)) for hint in ranked]
        title = f"Exact chance to win for {side}, with best play from then on"
    else:
        rows = [(hint.name, hint.why, f"about {hint.chance:.0%}") for hint in ranked[:_MAX_ESTIMATES_SHOWN]]
        title = f"Estimated chance to win for {side}"
    return Section(title, (), rows, words=2, note=f"A stalemate counts half. {doubt(ranked)}".rstrip())
