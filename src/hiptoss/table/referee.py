"""The referee: takes answers, rolls and plays for the program, and has it all on disk before it says so."""

import operator
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from random import Random
from typing import Literal, Self, TypeVar

from hiptoss.analysis import tactics
from hiptoss.core.errors import IllegalAnswerError, JournalError, UnknownAnswerError
from hiptoss.core.events import Event
from hiptoss.core.machine import Action, FightOver, Log, MoveChoice, ReplyChoice
from hiptoss.core.rolls import Roll
from hiptoss.core.text import quoted
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.table import answers
from hiptoss.table.advice.advisor import Advisor
from hiptoss.table.advice.jobs import check_tactic
from hiptoss.table.history import History, HistoryEntry
from hiptoss.table.journal import records, storage
from hiptoss.table.journal.records import Header, Settings
from hiptoss.table.journal.storage import JournalFile
from hiptoss.table.parser import name_lookup
from hiptoss.table.state import State

# The program calls off a fight that has run this long with no person's answer.
MAX_ROUNDS_ALONE = 1000
EVERY_SIDE = "all"

DiceMode = Literal["rolled", "typed"]
Closable = TypeVar("Closable", JournalFile, "Referee")


class Referee:
    """One fight. A call that raises has changed nothing, in memory or on disk."""

    def __init__(self, header: Header, settings: Settings, history: History) -> None:
        self.header = header
        self.settings = settings
        self.history = history
        self.notices: list[str] = []  # what was found wrong, and mended, when the journal was opened
        self.state, self._playable = history.state_after(len(history.entries))
        self._file: JournalFile | None = None
        self._writer = records.Writer()
        self._closed = False
        self.advisor = Advisor(header.seed)
        # If False, a side that plays its best is left to think; `run_on` picks up its answer later.
        self.waits_for_solver = True
        self._alone_since = self.state.round

    @classmethod
    def begin(
        cls,
        scenario: Scenario,
        *,
        seed: int | None = None,
        dice: DiceMode = "rolled",
        auto: Mapping[str, str] | None = None,
        save: Path | None = None,
        waits_for_solver: bool = True,
    ) -> Self:
        log: Log = []
        state = State.first(Opening.of(scenario), log)
        began = datetime.now().astimezone().isoformat(timespec="seconds")
        header = Header(scenario, secrets.randbits(32) if seed is None else operator.index(seed), began)
        referee = cls(header, Settings(), History(HistoryEntry(None, False, tuple(log), state.checkpoint())))
        referee.waits_for_solver = waits_for_solver
        with _closed_on_error(referee):
            referee.configure(dice=dice, auto=auto)
            if save:
                referee.save_as(save)
        return referee

    @classmethod
    def read(cls, path: Path) -> Self:
        """The fight as its journal has it. The file is neither locked nor changed."""
        return cls._of(records.Reader(storage.read(path), str(path)), path)

    @classmethod
    def resume(
        cls,
        path: Path,
        *,
        dice: DiceMode | None = None,
        auto: Mapping[str, str] | None = None,
        waits_for_solver: bool = True,
    ) -> Self:
        """Goes on with a saved fight. Settings that are not given stay as they were."""
        # Asked first, so that no lock is left beside what is not a journal.
        records.check_is_journal(storage.read(path, most=100), str(path))
        with _closed_on_error(JournalFile(path)) as file:
            text = storage.read(path)
            reader = records.Reader(text, str(path))
            referee = cls._of(reader, path)
            referee.waits_for_solver = waits_for_solver
            if reader.lost_lines and not reader.torn:
                referee.notices.append(f"The file as it was is kept as {file.keep_copy(text)}.")
            if reader.lost_lines or not text.endswith(b"\n"):
                file.mend(reader.whole.rstrip(b"\r\n") + b"\n")
            referee._file, referee._writer = file, records.Writer(reader.last)
            undoing = bool(referee.history.undone)
            if stale := len(referee.history.entries) - referee._playable:
                referee.notices.append(
                    "The move under way goes otherwise under today's rules: make it again."
                )
                referee._rewind(stale)
            # After an undo the program waits, as it did then: running on would throw the redo away.
            if stale or not undoing or referee._settings(dice, auto) != referee.settings:
                with _closed_on_error(referee):
                    referee.configure(dice=dice, auto=auto)
            return referee

    @classmethod
    def _of(cls, reader: records.Reader, path: Path) -> Self:
        referee = cls(reader.header, reader.settings, reader.history)
        where = f"{path}, line {reader.whole_lines + 1}"
        if reader.torn:
            referee.notices.append(
                f"{where}: the last line is torn, and was left out. All before it is recovered."
            )
        elif reader.lost_lines:
            referee.notices.append(
                f"{where} is damaged. The fight is recovered as it stood before that line; "
                f"{reader.lost_lines} line{'s' * (reader.lost_lines > 1)} from there on could not be used."
            )
        return referee

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    def events(self, since: int = 0) -> Iterator[Event]:
        """What has happened, from that entry of the history on."""
        return (event for entry in self.history.entries[since:] for event in entry.events)

    def save_as(self, path: Path) -> None:
        """Writes the whole fight to a new journal, and goes on in that one."""
        storage.check_unused(path)
        writer = records.Writer()
        with _closed_on_error(JournalFile(path)) as file:
            file.create(writer.whole(self.header, self.settings, self.history))
        if self._file:
            self._file.close()
        self._file, self._writer, self._closed = file, writer, False

    def close(self) -> None:
        self.advisor.close()
        if self._file:
            self._file.close()
            self._closed = True

    def configure(
        self, *, dice: DiceMode | None = None, auto: Mapping[str, str] | None = None
    ) -> list[Event]:
        """Changes who rolls, or which sides the program plays (side or "all": tactic), and runs on."""
        settings = self._settings(dice, auto)
        changed = records.settings_line(settings) if settings != self.settings else b""
        return self._commit(self.state, [], settings, changed)

    @property
    def thinking(self) -> bool:
        """Whether the pending question is the program's to answer."""
        question = self.state.question
        asked = isinstance(question, MoveChoice | ReplyChoice) and self.state.rules.sides[question.fighter]
        return dict(self.settings.auto).get(asked or "") == tactics.BEST

    def run_on(self) -> list[Event]:
        return self._commit(self.state, [], self.settings, since=self._alone_since)

    def answer(self, answer: answers.Answer) -> list[Event]:
        """Takes a person's answer, runs on to the next question for a person, and returns what happened."""
        if isinstance(answer, answers.Reroll):
            answer = self.history.find_roll(answer)
        state, entry = self._play(self.state, answer, by_person=True)
        return self._commit(state, [entry], self.settings)

    def undo(self) -> list[Event]:
        """Takes back a person's last answer and all that followed. Returns what has now not happened."""
        if not (count := self.history.to_undo()):
            raise IllegalAnswerError("there is nothing to undo")
        return self._rewind(count)

    def redo(self) -> list[Event]:
        if not (count := self.history.to_redo()):
            raise IllegalAnswerError("there is nothing to redo")
        length = len(self.history.entries)
        self.history.redo(count)
        try:
            state, playable = self.history.state_after(length + count)
            if playable != length + count:
                raise IllegalAnswerError("that move goes otherwise under today's rules: make it again")
            self._write(records.line({"redo": count}))
        except BaseException:
            self.history.undo(count)
            raise
        self.state = state
        return list(self.events(length))

    def _rewind(self, count: int) -> list[Event]:
        state, length = self.history.state_after(len(self.history.entries) - count)
        count, undone = len(self.history.entries) - length, list(self.events(length))
        self._write(records.line({"undo": count}))
        self.history.undo(count)
        self.state = state
        return undone

    def _settings(self, dice: DiceMode | None, auto: Mapping[str, str] | None) -> Settings:
        if dice not in (None, "rolled", "typed"):
            raise UnknownAnswerError(f'dice are "rolled" or "typed", not {quoted(str(dice))}')
        return Settings(
            dice or self.settings.dice, self.settings.auto if auto is None else self.sides_played(auto)
        )

    def sides_played(self, auto: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
        sides = list(dict.fromkeys(self.state.rules.sides))
        played: dict[str, str] = {}
        for typed, tactic in auto.items():
            if typed.casefold() == EVERY_SIDE and typed not in sides:
                played = dict.fromkeys(sides, tactic) | played
            else:
                played[name_lookup.side_named(self.state, typed)] = tactic
        for side, tactic in played.items():
            if (side, tactic) not in self.settings.auto:  # best may stay in a duel that others have joined
                check_tactic(self.state, tactic)
        return tuple(played.items())

    def _play(self, state: State, answer: answers.Answer, *, by_person: bool) -> tuple[State, HistoryEntry]:
        question = state.question
        if answer == answers.DiceAnswer() and isinstance(question, Roll):
            answer = answers.DiceAnswer(question.dice.roll(Random(f"{self.header.seed}/{state.rolls}")))
        elif isinstance(answer, answers.MoveAnswer):
            answer = answers.MoveAnswer.of(state.legal(answer.action))
        log: Log = []
        state = self.history.answered(state, answer, len(self.history.entries), log)
        return state, HistoryEntry(answer, by_person, tuple(log), state.checkpoint())

    def _commit(
        self,
        state: State,
        entries: list[HistoryEntry],
        settings: Settings,
        first: bytes = b"",
        since: int | None = None,
    ) -> list[Event]:
        since = state.round if since is None else since
        last_round = since + MAX_ROUNDS_ALONE
        while answer := self._programs_answer(state, settings, len(entries)):
            state, entry = self._play(
                state, answer if state.round < last_round else answers.Finish(), by_person=False
            )
            entries.append(entry)
        if self._file and (first or entries):
            writer = records.Writer(self._writer.last)
            self._write(first + writer.entries(entries))
            self._writer = writer
        if entries:
            self.history.add(entries)
        self.state, self.settings, self._alone_since = state, settings, since
        return [event for entry in entries for event in entry.events]

    def _programs_answer(self, state: State, settings: Settings, pending: int) -> answers.Answer | None:
        question = state.question
        if isinstance(question, FightOver):
            return None
        tactic = dict(settings.auto).get(state.rules.sides[question.fighter])
        if isinstance(question, Roll):
            return answers.DiceAnswer() if tactic or settings.dice == "rolled" else None
        if not tactic:
            return None
        random = Random(f"{self.header.seed}/pick/{len(self.history.entries) + pending}")
        if (pick := self.advisor.pick(state, tactic, random, waits=self.waits_for_solver)) is None:
            return None
        return answers.MoveAnswer.of(pick) if isinstance(pick, Action) else answers.ReplyAnswer(pick)

    def _write(self, text: bytes) -> None:
        if self._closed:
            raise JournalError(f"{self.path} has been closed: open it again to go on")
        if self._file:
            self._file.append(text)


@contextmanager
def _closed_on_error(opened: Closable) -> Iterator[Closable]:
    try:
        yield opened
    except BaseException:
        opened.close()
        raise
