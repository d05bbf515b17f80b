"""The history holds the answers so far with what followed from each, and those that were undone."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from hiptoss.core import events
from hiptoss.core.errors import AnswerError, IllegalAnswerError
from hiptoss.core.machine import Log
from hiptoss.table import answers, overrides
from hiptoss.table.overrides.hiding import with_actors_revealed
from hiptoss.table.settings import Settings
from hiptoss.table.state import Checkpoint, State


class HistoryEntry(NamedTuple):
    answer: answers.Answer | None  # None for the opening
    by_person: bool
    events: tuple[events.Event, ...]
    checkpoint: Checkpoint | None  # None in the middle of a move
    settings: Settings  # in force after this answer


class History:
    """Finished moves are never played again: only the one under way is, from its checkpoint."""

    def __init__(self, opening: HistoryEntry) -> None:
        self.entries = [opening]
        self.undone: list[HistoryEntry] = []  # the next to be redone comes last

    def add(self, entries: list[HistoryEntry]) -> None:
        self.entries += entries
        self.undone.clear()

    def configure(self, settings: Settings) -> None:
        """Changes the settings of every moment of the fight, so that undo leaves them as they are."""
        changed = cache(lambda old: old.with_choices_of(settings))
        for entries in (self.entries, self.undone):
            entries[:] = [entry._replace(settings=changed(entry.settings)) for entry in entries]

    def undo(self, count: int) -> None:
        if not 0 < count < len(self.entries):
            raise ValueError("more is undone than was answered")
        self.undone += [self.entries.pop() for _ in range(count)]

    def redo(self, count: int) -> None:
        if not 0 < count <= len(self.undone):
            raise ValueError("more is redone than was undone")
        self.entries += [self.undone.pop() for _ in range(count)]

    def to_undo(self) -> int:
        """Counts the entries that go with the last answer that a person gave, if there is one."""
        return next((n for n, entry in enumerate(reversed(self.entries), 1) if entry.by_person), 0)

    def to_redo(self) -> int:
        """Counts the entries that go with the last answer that was taken back."""
        later = (n for n, entry in enumerate(reversed(self.undone)) if n and entry.by_person)
        return next(later, len(self.undone))

    def state_after(self, length: int) -> tuple[State, int]:
        """Returns the state after the first `length` entries, and the length that it really stands for.

        That is shorter if a move was under way which today's rules would have played otherwise: it
        is then to be made again, from its start.
        """
        start = next(at for at in range(length - 1, -1, -1) if self.entries[at].checkpoint)
        checkpoint = self.entries[start].checkpoint
        assert checkpoint
        if not (state := self._replayed(length)):
            return checkpoint.resume(), start + 1
        # Dice that a reroll set aside count too, so that they do not come up again.
        rolls = sum(
            isinstance(entry.answer, answers.DiceAnswer) for entry in self.entries[start + 1 : length]
        )
        return replace(state, rolls=checkpoint.rolls + rolls), length

    def _replayed(self, length: int) -> State | None:
        """Plays the answers that still stand since a checkpoint; None if they now go otherwise."""
        standing, at = [], length - 1
        while not (checkpoint := self.entries[at].checkpoint):
            if isinstance(answer := self.entries[at].answer, answers.Reroll):
                at -= answer.back
            else:
                standing.append(at)
            at -= 1
        state = checkpoint.resume()
        for at in reversed(standing):
            entry = self.entries[at]
            assert entry.answer
            try:
                state, log = self.answered(state, entry.answer, at)
            except AnswerError:
                return None
            if _results(log) != _results(entry.events):
                return None
        return state

    def answered(self, state: State, answer: answers.Answer, length: int) -> tuple[State, Log]:
        """Returns the state after one more answer, and what happened. `state` follows `length` entries."""
        log: Log = []
        return with_actors_revealed(self._answered(state, answer, length, log), answer, log), log

    def _answered(self, state: State, answer: answers.Answer, length: int, log: Log) -> State:
        match answer:
            case answers.MoveAnswer():
                return state.moved(answer.action, log)
            case answers.ReplyAnswer(reply):
                return state.replied(reply, log)
            case answers.DiceAnswer(shown):
                return overrides.rolled(state, shown, log) if state.pending else state.rolled(shown, log)
            case answers.Configure():
                return state
            case answers.Reroll(back=back):
                earlier, reached = self.state_after(length - back)
                if reached != length - back:
                    raise IllegalAnswerError(
                        "that roll was made under older rules, and cannot be rolled again"
                    )
                roll = _roll_of(self.entries[reached])
                log.append(events.Ruled("reroll", roll.fighter, roll.purpose.value))
                return replace(earlier, rolls=state.rolls)
        return overrides.overridden(state, answer, log)

    def find_roll(self, wanted: answers.Reroll) -> answers.Reroll:
        """Finds the roll to make again, looking back no further than a person's last move or override."""
        at = len(self.entries) - 1
        while (answer := self.entries[at].answer) and not isinstance(answer, answers.Override):
            if isinstance(answer, answers.MoveAnswer) and self.entries[at].by_person:
                break
            if isinstance(answer, answers.DiceAnswer):
                roll = _roll_of(self.entries[at])
                purposes = None, roll.purpose, roll.purpose.removeprefix("side-")
                if wanted.purpose in purposes and wanted.fighter in (None, roll.fighter):
                    return answers.Reroll(wanted.purpose, wanted.fighter, len(self.entries) - at)
            at -= 1 + (answer.back if isinstance(answer, answers.Reroll) else 0)
        what = "such roll" if wanted.purpose or wanted.fighter is not None else "roll"
        raise IllegalAnswerError(f"there is no {what} since the last move or override: undo back to it first")


def _roll_of(entry: HistoryEntry) -> events.Rolled:
    return next(event for event in entry.events if isinstance(event, events.Rolled))


def _results(log: Sequence[events.Event]) -> list[object]:
    """Returns what has to come out the same when an answer is played again. The wording may differ."""
    numbers = [
        (event.total, event.verdict) if isinstance(event, events.Rolled) else event.amount
        for event in log
        if isinstance(event, events.Rolled | events.Damaged | events.Healed)
    ]
    return [numbers, {(event.fighter, event.condition) for event in log if isinstance(event, events.Became)}]
