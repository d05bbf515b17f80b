"""The fight as one viewer may see it. A secret is put in only for a sight that covers it."""

from collections.abc import Iterator
from typing import NamedTuple

from hiptoss.core.machine import FightOver
from hiptoss.table.display import narration, views, visibility
from hiptoss.table.display.narration import Line
from hiptoss.table.display.visibility import Visibility
from hiptoss.table.history import Entry
from hiptoss.web.fight import asking, cards, desk, mat, model
from hiptoss.web.fight.counsel import Known
from hiptoss.web.fight.match import Match
from hiptoss.web.fight.viewers import Venue, Viewer, fight_url, role_of, seat_url
from hiptoss.web.keys import Saved

LOG_LINES = 60  # at least
LOG_PART = 10  # lines that are rendered together, and then kept


class Around(NamedTuple):
    """What a view shows beside the fight itself."""

    watching: frozenset[Viewer]
    trouble: str
    known: Known


class Stage:
    """Keeps what is costly to work out again: the pending question's odds, and the log."""

    def __init__(self, match: Match, saved: Saved, venue: Venue) -> None:
        self._match = match
        self._saved = saved
        self._venue = venue
        self._asked = ""
        self._questions: dict[Visibility, model.Question] = {}
        self._cards: dict[Visibility, tuple[object, tuple[model.Card, ...]]] = {}
        self._rules = match.state.rules
        self._logs: dict[Visibility, list[tuple[Entry, list[Line]]]] = {}

    def visible(self, viewer: Viewer) -> Visibility:
        if viewer is None or self._venue.keys.is_revealed(self._saved):
            return visibility.EVERYTHING
        fighter = self._match.fighter_of(viewer)
        return Visibility() if fighter is None else Visibility(side=self._match.state.rules.sides[fighter])

    def view(self, viewer: Viewer, around: Around) -> model.View:
        match, known, visible = self._match, around.known, self.visible(viewer)
        state, referee, me = match.state, match.referee, match.fighter_of(viewer)
        over, log, shown = state.question, self.log(visible), self._cards_for(visible)
        log_start = max(0, len(log) - LOG_LINES) // LOG_PART * LOG_PART
        own_turn = state.active is not None and visible.covers(state.rules.sides[state.active])
        return model.View(
            role=role_of(viewer),
            base=seat_url(viewer) if viewer else fight_url(self._saved.name),
            asked=match.asked,
            title=referee.header.scenario.title or views.line_up(state),
            rules=state.rules.book.name,
            round=state.round,
            heading=views.heading(state, numbers=own_turn),
            dice=referee.settings.dice,
            revealed=self._venue.keys.is_revealed(self._saved),
            me=None if me is None else cards.who(state, me),
            cards=shown,
            mat=mat.mat(state, shown, me),
            question=None if isinstance(over, FightOver) else self._question(viewer, visible),
            ending=model.Ending(over.winner, narration.ending(*over))
            if isinstance(over, FightOver)
            else None,
            log={at: tuple(log[at : at + LOG_PART]) for at in range(log_start, len(log), LOG_PART)},
            duel=known.fortunes.duel(state, known.note) if visible.everything else None,
            advice=known.advice if viewer is None and known.hinted == match.asked else None,
            desk=None
            if viewer
            else desk.desk(match, self._saved, self._venue, around.watching, around.trouble),
        )

    def _cards_for(self, visible: Visibility) -> tuple[model.Card, ...]:
        match = self._match
        moment = match.asked, match.referee.settings.auto
        if visible not in self._cards or self._cards[visible][0] != moment:
            self._cards[visible] = moment, cards.cards(match.state, visible, dict(moment[1]))
        return self._cards[visible][1]

    def log(self, visible: Visibility) -> list[Line]:
        rules, entries = self._match.state.rules, self._match.referee.history.entries
        if (rules.names, rules.sides) != (self._rules.names, self._rules.sides):
            self._rules, self._logs = rules, {}
        told = self._logs.setdefault(visible, [])
        while told and (len(told) > len(entries) or told[-1][0] is not entries[len(told) - 1]):
            told.pop()
        told += [(entry, list(self._lines(entry, visible))) for entry in entries[len(told) :]]
        return [line for _, lines in told for line in lines]

    def _lines(self, entry: Entry, visible: Visibility) -> Iterator[Line]:
        rules = self._match.state.rules
        return narration.narrate(visibility.events_seen(entry.events, visible, rules.sides), rules.names)

    def _question(self, viewer: Viewer, visible: Visibility) -> model.Question:
        match = self._match
        if not match.may_answer(viewer):
            return asking.awaited(match.state)._replace(thinking=match.thinking)
        if self._asked != match.asked:
            self._asked, self._questions = match.asked, {}
        if visible not in self._questions:
            self._questions[visible] = asking.question(match.state, visible)
        return self._questions[visible]._replace(thinking=match.thinking)
