"""Each viewer gets a view of the fight, into which a secret is put only if he may see it."""

from typing import NamedTuple

from hiptoss.table.display import narration, views, visibility
from hiptoss.table.display.narration import LogLine
from hiptoss.table.display.visibility import Visibility
from hiptoss.table.history import HistoryEntry
from hiptoss.table.state import State
from hiptoss.web.fight import cards, chat, master_panel, mat, model, questions
from hiptoss.web.fight.session import FightSession
from hiptoss.web.fight.solver_task import SolverResults
from hiptoss.web.fight.viewers import ServerContext, Viewer, fight_url, seat_url
from hiptoss.web.keys import FightId

LOG_LINES = 60  # a page shows at least this many
LOG_PART = 10  # lines that are rendered together, and then kept


class RoomStatus(NamedTuple):
    """This is what a view shows beside the fight itself."""

    watching: frozenset[Viewer]
    write_error: str
    results: SolverResults


class ViewBuilder:
    """The builder keeps what is costly to work out again: the cards, the question's odds, and the log."""

    def __init__(self, session: FightSession, fight: FightId, context: ServerContext) -> None:
        self._session = session
        self._fight = fight
        self._context = context
        self._moment: object = None
        self._exchanges: dict[bool, str] = {}  # by whether all is revealed
        self._questions: dict[Visibility, model.QuestionPanel] = {}
        self._cards: dict[Visibility, tuple[model.FighterCard, ...]] = {}
        self._cast: object = None
        self._logs: dict[Visibility, list[tuple[HistoryEntry, list[LogLine]]]] = {}

    def visible(self, viewer: Viewer) -> Visibility:
        if viewer is None:
            return visibility.EVERYTHING
        revealed = self._context.keys.is_revealed(self._fight)
        return visibility.for_seat(self._session.state, self._session.fighter_of(viewer), revealed=revealed)

    def view(self, viewer: Viewer, status: RoomStatus) -> model.FightView:
        session, results, visible = self._session, status.results, self.visible(viewer)
        state = visibility.state_seen(session.state, visible)
        referee, me, log = session.referee, session.fighter_of(viewer), self.log(visible)
        tactics = session.tactics_in_use()
        if self._moment != (moment := (session.asked, session.target, tactics)):
            self._moment, self._questions, self._cards, self._exchanges = moment, {}, {}, {}
        if visible not in self._cards:
            self._cards[visible] = cards.cards(state, visible, tactics)
        log_start = max(0, len(log) - LOG_LINES) // LOG_PART * LOG_PART
        own_turn = state.active is not None and visible.covers(state.rules.sides[state.active])
        sees_chances = visible.everything and not visible.unseen
        panel, revealed = None, self._context.keys.is_revealed(self._fight)
        if viewer is None:
            panel = master_panel.panel(
                session, self._fight, self._context, status.watching, status.write_error
            )
        return model.FightView(
            role="master" if viewer is None else "screen" if viewer.fighter is None else "seat",
            base=seat_url(viewer) if viewer else fight_url(self._fight.name),
            asked=session.asked,
            title=referee.header.scenario.title or views.matchup(state),
            heading=views.heading(state, numbers=own_turn),
            dice=referee.settings.dice,
            revealed=revealed,
            absence=_absence(viewer, me, state),
            me=None if me is None else cards.who(state, me),
            cards=self._cards[visible],
            mat=mat.mat(state, self._cards[visible]),
            question=None if state.result or state.withheld else self._question(viewer, state, visible),
            delaying=tuple(cards.who(state, each) for each in state.delaying if viewer is None or each == me),
            ending=narration.ending(*state.result) if state.result else None,
            log={at: tuple(log[at : at + LOG_PART]) for at in range(log_start, len(log), LOG_PART)},
            latest=next((line.text for line in reversed(log) if line.kind not in ("round", "turn")), ""),
            exchange=self._exchange(revealed),
            chances=results.chances.shown(state, results.note) if sees_chances else None,
            advice=results.advice if viewer is None and results.hinted == session.asked else None,
            panel=panel,
        )

    def log(self, visible: Visibility) -> list[LogLine]:
        state, entries = self._session.state, self._session.referee.history.entries
        if self._cast != (cast := (state.rules.names, state.rules.sides, state.hidden)):
            self._cast, self._logs = cast, {}
        told = self._logs.setdefault(visible, [])
        while told and (len(told) > len(entries) or told[-1][0] is not entries[len(told) - 1]):
            told.pop()
        for entry in entries[len(told) :]:
            seen = visibility.events_seen(entry.events, visible, state.rules.sides)
            told.append((entry, list(narration.narrate(seen, state.rules))))
        return [line for _, lines in told for line in lines]

    def _exchange(self, revealed: bool) -> str:
        if revealed not in self._exchanges:
            state, entries = self._session.state, self._session.referee.history.entries
            self._exchanges[revealed] = chat.last_exchange(state, entries, revealed=revealed)
        return self._exchanges[revealed]

    def _question(self, viewer: Viewer, state: State, visible: Visibility) -> model.QuestionPanel:
        session = self._session
        if not session.may_answer(viewer):
            return questions.awaited(state)._replace(thinking=bool(session.thinking))
        if visible not in self._questions:
            self._questions[visible] = questions.question(state, visible, session.target)
        return self._questions[visible]._replace(thinking=bool(session.thinking))


def _absence(viewer: Viewer, me: int | None, state: State) -> str:
    if viewer is None or viewer.fighter is None or me in state.present:
        return ""
    name = viewer.name if me is None else state.rules.names[me]
    return f"The game master has taken {name} out of this fight. You can still watch."
