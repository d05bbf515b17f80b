"""Each viewer gets a view of the fight, into which a secret is put only if he may see it."""

from collections.abc import Iterator
from typing import NamedTuple

from hiptoss.core.machine import FightOver
from hiptoss.table.display import narration, views, visibility
from hiptoss.table.display.narration import LogLine
from hiptoss.table.display.visibility import Visibility
from hiptoss.table.history import HistoryEntry
from hiptoss.table.state import State
from hiptoss.web.fight import cards, master_panel, mat, model, questions
from hiptoss.web.fight.session import FightSession
from hiptoss.web.fight.solver_task import SolverResults
from hiptoss.web.fight.viewers import ServerContext, Viewer, fight_url, seat_url
from hiptoss.web.keys import FightId

LOG_LINES = 60  # at least
LOG_PART = 10  # lines that are rendered together, and then kept


class RoomStatus(NamedTuple):
    """This is what a view shows beside the fight itself."""

    watching: frozenset[Viewer]
    write_error: str
    results: SolverResults


class ViewBuilder:
    """The builder keeps what is costly to work out again: the pending question's odds, and the log."""

    def __init__(self, session: FightSession, fight: FightId, context: ServerContext) -> None:
        self._session = session
        self._fight = fight
        self._context = context
        self._asked: object = None
        self._questions: dict[Visibility, model.QuestionPanel] = {}
        self._cards: dict[Visibility, tuple[object, tuple[model.FighterCard, ...]]] = {}
        self._rules = session.state.rules
        self._logs: dict[Visibility, list[tuple[HistoryEntry, list[LogLine]]]] = {}

    def visible(self, viewer: Viewer) -> Visibility:
        if viewer is None or self._context.keys.is_revealed(self._fight):
            return visibility.EVERYTHING
        fighter = self._session.fighter_of(viewer)
        return Visibility() if fighter is None else Visibility(side=self._session.state.rules.sides[fighter])

    def view(self, viewer: Viewer, status: RoomStatus) -> model.FightView:
        session, results, visible = self._session, status.results, self.visible(viewer)
        state, referee, me = session.state, session.referee, session.fighter_of(viewer)
        over, log, shown = state.question, self.log(visible), self._cards_for(visible)
        log_start = max(0, len(log) - LOG_LINES) // LOG_PART * LOG_PART
        own_turn = state.active is not None and visible.covers(state.rules.sides[state.active])
        return model.FightView(
            role="master" if viewer is None else "screen" if viewer.fighter is None else "seat",
            base=seat_url(viewer) if viewer else fight_url(self._fight.name),
            asked=session.asked,
            title=referee.header.scenario.title or views.matchup(state),
            heading=views.heading(state, numbers=own_turn),
            dice=referee.settings.dice,
            revealed=self._context.keys.is_revealed(self._fight),
            absence=_absence(viewer, me, state),
            me=None if me is None else cards.who(state, me),
            cards=shown,
            mat=mat.mat(state, shown),
            question=None if isinstance(over, FightOver) else self._question(viewer, visible),
            ending=narration.ending(*over) if isinstance(over, FightOver) else None,
            log={at: tuple(log[at : at + LOG_PART]) for at in range(log_start, len(log), LOG_PART)},
            latest=next((line.text for line in reversed(log) if line.kind not in ("round", "turn")), ""),
            duel=results.chances.duel(state, results.note) if visible.everything else None,
            advice=results.advice if viewer is None and results.hinted == session.asked else None,
            panel=None
            if viewer
            else master_panel.panel(session, self._fight, self._context, status.watching, status.write_error),
        )

    def _cards_for(self, visible: Visibility) -> tuple[model.FighterCard, ...]:
        session = self._session
        moment = session.asked, session.referee.settings.auto
        if visible not in self._cards or self._cards[visible][0] != moment:
            self._cards[visible] = moment, cards.cards(session.state, visible, dict(moment[1]))
        return self._cards[visible][1]

    def log(self, visible: Visibility) -> list[LogLine]:
        rules, entries = self._session.state.rules, self._session.referee.history.entries
        if (rules.names, rules.sides) != (self._rules.names, self._rules.sides):
            self._rules, self._logs = rules, {}
        told = self._logs.setdefault(visible, [])
        while told and (len(told) > len(entries) or told[-1][0] is not entries[len(told) - 1]):
            told.pop()
        told += [(entry, list(self._lines(entry, visible))) for entry in entries[len(told) :]]
        return [line for _, lines in told for line in lines]

    def _lines(self, entry: HistoryEntry, visible: Visibility) -> Iterator[LogLine]:
        rules = self._session.state.rules
        return narration.narrate(visibility.events_seen(entry.events, visible, rules.sides), rules)

    def _question(self, viewer: Viewer, visible: Visibility) -> model.QuestionPanel:
        session = self._session
        if not session.may_answer(viewer):
            return questions.awaited(session.state)._replace(thinking=session.thinking)
        if self._asked != (session.asked, session.target):
            self._asked, self._questions = (session.asked, session.target), {}
        if visible not in self._questions:
            self._questions[visible] = questions.question(session.state, visible, session.target)
        return self._questions[visible]._replace(thinking=session.thinking)


def _absence(viewer: Viewer, me: int | None, state: State) -> str:
    if viewer is None or viewer.fighter is None or me in state.present:
        return ""
    name = viewer.name if me is None else state.rules.names[me]
    return f"The game master has taken {name} out of this fight. You can still watch."
