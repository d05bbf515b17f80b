"""Reads and writes the lines of a journal, in the JSON Lines format that `docs/journal.md` describes."""

import dataclasses
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, get_args

from hiptoss.analysis import tactics
from hiptoss.core.errors import HiptossError, JournalError
from hiptoss.core.events import Event, Rolled, Ruled
from hiptoss.rulebook import Rulebook
from hiptoss.rules.machine import Rules
from hiptoss.sheets import Scenario
from hiptoss.table import answers
from hiptoss.table.history import History, HistoryEntry
from hiptoss.table.journal import checkpoints
from hiptoss.table.journal.checkpoints import reader
from hiptoss.table.settings import Settings
from hiptoss.table.state import Checkpoint

FORMAT = 1
MARK = "hiptoss-journal"

_EVENTS: dict[str, type] = {
    re.sub(r"(?<=.)(?=[A-Z])", "-", cls.__name__).lower(): cls for cls in get_args(Event)
}
_EVENT_NAMES = {cls: name for name, cls in _EVENTS.items()}
_BY_PERSON = {"person": True, "program": False}
_DAMAGED_LINE_ERRORS = (
    ValueError,
    ArithmeticError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    HiptossError,
)


class JournalHeader(NamedTuple):
    scenario: Scenario
    seed: int
    began: str  # ISO 8601


class JournalWriter:
    """Makes lines. A checkpoint is written as its difference from the one before it in the file."""

    def __init__(self, last: Checkpoint | None = None) -> None:
        self.last = last

    def whole(self, header: JournalHeader, history: History) -> bytes:
        scenario = header.scenario
        first = {
            MARK: FORMAT,
            "began": header.began,
            "seed": header.seed,
            "scenario": scenario.to_dict(),
            "rulebook": scenario.rulebook.model_dump(mode="json", exclude_defaults=True),
        }
        opening, *answered = [*history.entries, *reversed(history.undone)]
        text = line(first | self._outcome(opening, Settings())) + self.entries(answered, opening.settings)
        return text + line({"undo": len(history.undone)}) if history.undone else text

    def entries(self, entries: Iterable[HistoryEntry], settings: Settings) -> bytes:
        """Returns the lines of entries that follow one with these settings."""
        lines = []
        for entry in entries:
            answer = {"answer": _answer(entry), "by": "person" if entry.by_person else "program"}
            lines.append(line(answer | self._outcome(entry, settings)))
            settings = entry.settings
        return b"".join(lines)

    def _outcome(self, entry: HistoryEntry, before: Settings) -> dict[str, Any]:
        found: dict[str, Any] = {
            "events": [{"event": _EVENT_NAMES[type(e)]} | checkpoints.fields(e) for e in entry.events]
        }
        if entry.checkpoint:
            found["state"], self.last = checkpoints.difference(self.last, entry.checkpoint), entry.checkpoint
        return found if entry.settings == before else found | entry.settings._asdict()


def line(record: dict[str, Any]) -> bytes:
    return (
        json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
        + b"\n"
    )


def settings_line(settings: Settings) -> bytes:
    return line({"settings": {"dice": settings.dice, "auto": settings.auto}})


def _answer(entry: HistoryEntry) -> dict[str, Any]:
    assert entry.answer
    fields = dataclasses.asdict(entry.answer)
    return {"kind": fields.pop("kind")} | {
        key: value for key, value in fields.items() if value not in (None, ())
    }


def is_journal(start: bytes) -> bool:
    """Tells whether a file that begins with these bytes means to be a journal."""
    return re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"' + MARK.encode(), start) is not None


def check_is_journal(start: bytes, source: str) -> None:
    if not is_journal(start):
        raise JournalError(f"{source} is not a hiptoss journal: name a file that `hiptoss play` saved")


class JournalReader:
    """Reads as far as the lines are whole."""

    def __init__(self, text: bytes, source: str) -> None:
        lines = text.splitlines(keepends=True)
        self.last: Checkpoint | None = None
        self._begin(lines[0] if lines else b"", source)
        self.whole_lines = len(lines)
        for at in range(1, len(lines)):
            try:
                if lines[at].strip():
                    self._take(json.loads(lines[at]))
            except _DAMAGED_LINE_ERRORS:
                self.whole_lines = at
                break
        self.whole = b"".join(lines[: self.whole_lines])
        self.lost_lines = len(lines) - self.whole_lines
        # A write that was cut short never got its line end.
        self.torn = self.lost_lines == 1 and not text.endswith(b"\n")
        where, self.notices = f"{source}, line {self.whole_lines + 1}", list[str]()
        if self.torn:
            self.notices.append(
                f"{where}: the last line is torn, and was left out. All before it is recovered."
            )
        elif self.lost_lines:
            self.notices.append(
                f"{where} is damaged. The fight is recovered as it stood before that line; "
                f"{self.lost_lines} line{'s' * (self.lost_lines > 1)} from there on could not be used."
            )

    def _begin(self, first: bytes, source: str) -> None:
        check_is_journal(first, source)
        try:
            record = json.loads(first)
            if record[MARK] <= FORMAT:
                self._book = Rulebook.model_validate(record["rulebook"])
                scenario = Scenario.from_dict(record["scenario"], source, rulebook=self._book)
                self.header = JournalHeader(scenario, int(record["seed"]), str(record["began"]))
                self._cast = Rules(self._book, scenario.cast)
                self._most = len(self._cast.names)
                opening = self._entry(None, False, record, Settings().with_sides(self._cast.sides))
                self.history = History(opening)
                return
        except _DAMAGED_LINE_ERRORS:
            raise JournalError(
                f"{source}, line 1: the line that holds the scenario is damaged, so it cannot be opened. "
                "Restore the file from a backup"
            ) from None
        raise JournalError(
            f"{source} is in journal format {record[MARK]}, and this hiptoss reads up to {FORMAT}: "
            "update hiptoss to open it"
        )

    def _take(self, record: dict[str, Any]) -> None:
        settings = self.history.entries[-1].settings
        if "undo" in record:
            self.history.undo(record["undo"])
        elif "redo" in record:
            self.history.redo(record["redo"])
        elif "settings" in record:
            found = record["settings"]
            self.history.configure(_checked(found["dice"], settings.with_auto(found["auto"]).sides))
        else:
            answer = reader(answers.TaggedAnswer)(record["answer"])
            if isinstance(answer, answers.Reroll) and not (
                answer.back > 0 and isinstance(self.history.entries[-answer.back].answer, answers.DiceAnswer)
            ):
                raise ValueError("a reroll of what is not a roll")
            self.history.add([self._entry(answer, _BY_PERSON[record["by"]], record, settings)])

    def _entry(
        self, answer: answers.Answer | None, by_person: bool, record: dict[str, Any], settings: Settings
    ) -> HistoryEntry:
        events = tuple(reader(_EVENTS[fields.pop("event")])(fields) for fields in record["events"])
        if isinstance(answer, answers.DiceAnswer) and not any(isinstance(event, Rolled) for event in events):
            raise ValueError("dice that were not rolled")
        checkpoint = None
        if "state" in record or answer is None:
            checkpoint = checkpoints.patched(self.last, record["state"], self._cast)
        if "sides" in record:
            settings = _checked(record["dice"], record["sides"])
        # Fighters can join in the middle of a move, where no checkpoint counts them.
        self._most += sum(isinstance(event, Ruled) and event.what == "add" for event in events)
        if not all(0 <= fighter < self._most for event in events for fighter in _fighters_in(event)):
            raise ValueError("a fighter who is not in the fight")
        self.last = checkpoint or self.last
        return HistoryEntry(answer, by_person, events, checkpoint, settings)


def _checked(dice: object, sides: object) -> Settings:
    settings: Settings = reader(Settings)((dice, sides))
    if not set(settings.auto.values()) <= set(tactics.TACTICS):
        raise ValueError("an unknown tactic")
    return settings


def _fighters_in(event: Event) -> Iterator[int]:
    for key, value in zip(event._fields, event, strict=True):
        if key in ("fighter", "target") and isinstance(value, int):
            yield value
        elif key in ("order", "allies", "by"):
            yield from getattr(event, key)
