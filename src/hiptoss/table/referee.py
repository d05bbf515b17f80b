"""The referee takes answers, rolls and plays for the program, and journals it all before it reports it."""

import operator
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from datetime import datetime
from pathlib import Path
from random import Random
from typing import Self, TypeVar

from hiptoss.analysis import tactics
from hiptoss.core.errors import IllegalAnswerError, JournalError, UnknownAnswerError
from hiptoss.core.events import Event
from hiptoss.core.machine import Action, FightOver, Log, MoveChoice, ReplyChoice
from hiptoss.core.rolls import Purpose, Roll
from hiptoss.core.text import quoted
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.table import answers
from hiptoss.table.advice.advisor import Advisor
from hiptoss.table.advice.jobs import check_tactic
from hiptoss.table.history import History, HistoryEntry
from hiptoss.table.journal import records, storage
from hiptoss.table.journal.records import JournalHeader
from hiptoss.table.journal.storage import JournalFile
from hiptoss.table.parser import name_lookup
from hiptoss.table.settings import DiceMode, Settings
from hiptoss.table.state import State

# The program calls off a fight that has run this long with no person's answer.
MAX_ROUNDS_ALONE = 1000

Closable = TypeVar("Closable", JournalFile, "Referee")


class Referee:
    """Runs one fight. A call that raises has changed nothing, in memory or on disk."""

    def __init__(self, header: JournalHeader, history: History, waits_for_solver: bool = True) -> None:
        self.header = header
        self.history = history
        self.notices: list[str] = []  # what was found wrong, and mended, when the journal was opened
        # Fewer entries are playable if today's rules would play the unfinished move differently.
        self.state, self._playable = history.state_after(len(history.entries))
        self._file: JournalFile | None = None
        self._writer = records.JournalWriter()
        self._closed = False
        self.advisor = Advisor(header.seed)
        # If False, a side that plays its best is left to think; `run_on` picks up its answer later.
        self.waits_for_solver = waits_for_solver
        self._alone_since = self.state.round  # the round in which a person last answered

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
        seed = secrets.randbits(32) if seed is None else operator.index(seed)
        opening = HistoryEntry(
            None, False, tuple(log), state.checkpoint(), Settings().with_sides(state.rules.sides)
        )
        referee = cls(JournalHeader(scenario, seed, began), History(opening), waits_for_solver)
        with _closed_on_error(referee):
            referee.configure(dice=dice, auto=auto)
            if save:
                referee.save_as(save)
        return referee

    @classmethod
    def read(cls, path: Path) -> Self:
        """Returns the fight as its journal has it. The file is neither locked nor changed."""
        reader = records.JournalReader(storage.read(path), str(path))
        referee = cls(reader.header, reader.history)
        referee.notices += reader.notices
        return referee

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
            reader = records.JournalReader(text, str(path))
            referee = cls(reader.header, reader.history, waits_for_solver)
            referee.notices += reader.notices
            referee._file = file
            referee._take_over(file, reader, text)
            undoing = bool(referee.history.undone)
            if stale := len(referee.history.entries) - referee._playable:
                referee.notices.append(
                    "The unfinished move comes out differently under today's rules. It has been taken back, "
                    "with any override that interrupted it: make it again."
                )
                referee._rewind(stale)
            # After an undo the program waits, as it did then: running on would throw the redo away.
            if stale or not undoing or referee._settings(dice, auto) != referee.settings:
                with _closed_on_error(referee):
                    referee.configure(dice=dice, auto=auto)
            return referee

    def _take_over(self, file: JournalFile, reader: records.JournalReader, text: bytes) -> None:
        """Makes the journal fit to be added to. The original is kept before anything in it is rewritten."""
        if reader.left_out and not reader.torn:
            self.notices.append(f"The file as it was is kept as {file.keep_copy(text, 'damaged')}.")
        elif reader.format < records.FORMAT:
            file.keep_copy(text, f"format-{reader.format}")
        if reader.format < records.FORMAT:
            file.replace(self._writer.whole_journal(self.header, self.history))
            return
        if reader.left_out or not text.endswith(b"\n"):
            file.replace(b"".join(reader.intact).rstrip(b"\r\n") + b"\n")
        self._writer = records.JournalWriter(reader.last, reader.check)

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def settings(self) -> Settings:
        return self.history.entries[-1].settings.with_sides(self.state.rules.sides)

    def events(self, since: int = 0) -> Iterator[Event]:
        """Yields what has happened, from that entry of the history on."""
        return (event for entry in self.history.entries[since:] for event in entry.events)

    def save_as(self, path: Path) -> None:
        """Writes the whole fight to a new journal, and goes on in that one."""
        storage.check_unused(path)
        writer = records.JournalWriter()
        with _closed_on_error(JournalFile(path)) as file:
            storage.check_unused(path)  # again, now that nobody else can write it
            file.replace(writer.whole_journal(self.header, self.history))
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
        """Sets who rolls, and the tactic of each side (or "all") that the program plays, and runs on.

        This holds for the whole fight, whatever is undone. A change during play is an `answers.Configure`.
        """
        return self._commit(self.state, [], self._settings(dice, auto))

    @property
    def thinking(self) -> bool:
        """It is true while a side that plays its best has yet to answer the pending question."""
        question = self.state.question
        asked = isinstance(question, MoveChoice | ReplyChoice) and self.state.rules.sides[question.fighter]
        return self.settings.auto.get(asked or "") == tactics.BEST

    @property
    def paused(self) -> str | None:
        """Explains why the program leaves its own question open, if an undo has led back to one."""
        question = self.state.question
        if isinstance(question, FightOver) or not self.history.undone:
            return None
        if self.state.rules.sides[question.fighter] not in self.settings.auto:
            return None
        return f"The program plays {self.state.rules.names[question.fighter]}, but waits after an undo."

    def run_on(self) -> list[Event]:
        """Lets the program go on, once a side that plays its best has finished thinking."""
        return self._commit(self.state, [], self.settings, since=self._alone_since)

    def answer(self, answer: answers.Answer) -> list[Event]:
        """Takes a person's answer, runs on to the next question for a person, and returns what happened."""
        if isinstance(answer, answers.Reroll):
            answer = self.history.find_roll(answer)
        elif isinstance(answer, answers.Configure) and self._configured(answer) == self.settings:
            return self.configure()  # there is nothing to take back later
        state, entry = self._play(self.state, self.settings, answer, by_person=True)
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
                raise IllegalAnswerError("that move comes out differently under today's rules: make it again")
            self._write(lambda writer: writer.line({"redo": count}))
        except BaseException:
            self.history.undo(count)
            raise
        self.state = state
        return list(self.events(length))

    def _rewind(self, count: int) -> list[Event]:
        """Takes back that many entries, or more if the move that they stop in cannot be played again."""
        state, length = self.history.state_after(len(self.history.entries) - count)
        count, undone = len(self.history.entries) - length, list(self.events(length))
        self._write(lambda writer: writer.line({"undo": count}))
        self.history.undo(count)
        self.state = state
        return undone

    def _settings(self, dice: DiceMode | None, auto: Mapping[str, str] | None) -> Settings:
        if dice not in (None, "rolled", "typed"):
            raise UnknownAnswerError(f'dice are "rolled" or "typed", not {quoted(str(dice))}')
        settings = self.settings._replace(dice=dice or self.settings.dice)
        return settings if auto is None else settings.with_auto(self.sides_played(auto))

    def _configured(self, change: answers.Configure) -> Settings:
        wanted = self.settings.auto | name_lookup.by_side(self.state, change.auto)
        return self._settings(change.dice, {side: tactic for side, tactic in wanted.items() if tactic})

    def sides_played(self, auto: Mapping[str, str]) -> dict[str, str]:
        """Checks the tactics, and returns them by each side's full name."""
        played = name_lookup.by_side(self.state, auto)
        for side, tactic in played.items():
            if tactic != self.settings.auto.get(side):  # best may stay in a duel that others have joined
                check_tactic(self.state, tactic)
        return played

    def _play(
        self, state: State, settings: Settings, answer: answers.Answer, *, by_person: bool
    ) -> tuple[State, HistoryEntry]:
        """Works out what one answer leads to, and changes nothing."""
        question = state.question
        if answer == answers.DiceAnswer() and isinstance(question, Roll):
            answer = answers.DiceAnswer(question.dice.roll(Random(f"{self.header.seed}/{state.rolls}")))
        elif isinstance(answer, answers.MoveAnswer):
            answer = answers.MoveAnswer.of(state.legal(answer.action))
        elif isinstance(answer, answers.Configure):
            settings = self._configured(answer)
        after, log = self.history.answered(state, answer, len(self.history.entries))
        if after.rules.sides != state.rules.sides:
            settings = settings.with_sides(after.rules.sides, state.rules.sides)
        return after, HistoryEntry(answer, by_person, tuple(log), after.checkpoint(), settings)

    def _commit(
        self, state: State, entries: list[HistoryEntry], settings: Settings, since: int | None = None
    ) -> list[Event]:
        """Adds the program's answers to the entries, journals them, and only then changes the fight."""
        since = state.round if since is None else since
        now = entries[-1].settings if entries else settings
        while answer := self._programs_answer(state, now, len(entries)):
            too_long = state.round >= since + MAX_ROUNDS_ALONE
            state, entry = self._play(state, now, answers.Finish() if too_long else answer, by_person=False)
            entries.append(entry)
        changed = settings != self.settings
        if changed or entries:
            self._write(
                lambda writer: (
                    (writer.settings(settings) if changed else b"") + writer.entries(entries, settings)
                )
            )
        if changed:
            self.history.configure(settings)
        if entries:
            self.history.add(entries)
        self.state, self._alone_since = state, since
        return [event for entry in entries for event in entry.events]

    def _programs_answer(self, state: State, settings: Settings, pending: int) -> answers.Answer | None:
        """Returns None if a person has to answer. `pending` counts the entries not yet in the history."""
        question = state.question
        if isinstance(question, FightOver):
            return None
        tactic = settings.auto.get(state.rules.sides[question.fighter])
        if isinstance(question, Roll):
            tactic = None if question.purpose is Purpose.PLAIN else tactic  # those are the game master's dice
            return answers.DiceAnswer() if tactic or settings.dice == "rolled" else None
        if not tactic:
            return None
        random = Random(f"{self.header.seed}/pick/{len(self.history.entries) + pending}")
        if (pick := self.advisor.pick(state, tactic, random, waits=self.waits_for_solver)) is None:
            return None
        return answers.MoveAnswer.of(pick) if isinstance(pick, Action) else answers.ReplyAnswer(pick)

    def _write(self, lines: Callable[[records.JournalWriter], bytes]) -> None:
        if self._closed:
            raise JournalError(f"{self.path} has been closed: open it again to go on")
        if self._file:
            writer = copy(self._writer)  # a write that fails leaves the old one as it was
            self._file.append(lines(writer))
            self._writer = writer


@contextmanager
def _closed_on_error(opened: Closable) -> Iterator[Closable]:
    try:
        yield opened
    except BaseException:
        opened.close()
        raise
