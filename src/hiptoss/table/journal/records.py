"""The journal's format: JSON Lines, as `docs/journal.md` describes."""

import dataclasses
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple, get_args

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
from hiptoss.table.state import Checkpoint

FORMAT = 1
MARK = "hiptoss-journal"

_EVENTS: dict[str, type] = {
    re.sub(r"(?<=.)(?=[A-Z])", "-", cls.__name__).lower(): cls for cls in get_args(Event)
}
_EVENT_NAMES = {cls: name for name, cls in _EVENTS.items()}
_BY_PERSON = {"person": True, "program": False}
_DAMAGE = (ValueError, ArithmeticError, LookupError, TypeError, AttributeError, RecursionError, HiptossError)


class Settings(NamedTuple):
    dice: Literal["rolled", "typed"] = "rolled"
    auto: tuple[tuple[str, str], ...] = ()  # each side that the program plays, with its tactic


class Header(NamedTuple):
    scenario: Scenario
    seed: int
    began: str  # ISO 8601


class Writer:
    """Makes lines. A checkpoint is written as its difference from the one before it in the file."""

    def __init__(self, last: Checkpoint | None = None) -> None:
        self.last = last

    def whole(self, header: Header, settings: Settings, history: History) -> bytes:
        scenario = header.scenario
        first = {
            MARK: FORMAT,
            "began": header.began,
            "seed": header.seed,
            "scenario": scenario.to_dict(),
            "rulebook": scenario.rulebook.model_dump(mode="json", exclude_defaults=True),
        }
        opening, *answered = [*history.entries, *reversed(history.undone)]
        text = line(first | self._outcome(opening)) + settings_line(settings) + self.entries(answered)
        return text + line({"undo": len(history.undone)}) if history.undone else text

    def entries(self, entries: Iterable[HistoryEntry]) -> bytes:
        return b"".join(
            line(
                {"answer": _answer(entry), "by": "person" if entry.by_person else "program"}
                | self._outcome(entry)
            )
            for entry in entries
        )

    def _outcome(self, entry: HistoryEntry) -> dict[str, Any]:
        found: dict[str, Any] = {
            "events": [{"event": _EVENT_NAMES[type(e)]} | checkpoints.fields(e) for e in entry.events]
        }
        if entry.checkpoint:
            found["state"], self.last = checkpoints.difference(self.last, entry.checkpoint), entry.checkpoint
        return found


def line(record: dict[str, Any]) -> bytes:
    return (
        json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
        + b"\n"
    )


def settings_line(settings: Settings) -> bytes:
    return line({"settings": {"dice": settings.dice, "auto": dict(settings.auto)}})


def _answer(entry: HistoryEntry) -> dict[str, Any]:
    assert entry.answer
    fields = dataclasses.asdict(entry.answer)
    return {"kind": fields.pop("kind")} | {
        key: value for key, value in fields.items() if value not in (None, ())
    }


def is_journal(start: bytes) -> bool:
    """Whether a file that begins with these bytes means to be a journal."""
    return re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"' + MARK.encode(), start) is not None


def check_is_journal(start: bytes, source: str) -> None:
    if not is_journal(start):
        raise JournalError(f"{source} is not a hiptoss journal: name a file that `hiptoss play` saved")


class Reader:
    """Reads as far as the lines are whole."""

    def __init__(self, text: bytes, source: str) -> None:
        lines = text.splitlines(keepends=True)
        self.settings = Settings()
        self.last: Checkpoint | None = None
        self._begin(lines[0] if lines else b"", source)
        self.whole_lines = len(lines)
        for at in range(1, len(lines)):
            try:
                if lines[at].strip():
                    self._take(json.loads(lines[at]))
            except _DAMAGE:
                self.whole_lines = at
                break
        self.whole = b"".join(lines[: self.whole_lines])
        self.lost_lines = len(lines) - self.whole_lines
        # A write that was cut short never got its line end.
        self.torn = self.lost_lines == 1 and not text.endswith(b"\n")

    def _begin(self, first: bytes, source: str) -> None:
        check_is_journal(first, source)
        try:
            record = json.loads(first)
            if record[MARK] <= FORMAT:
                self._book = Rulebook.model_validate(record["rulebook"])
                scenario = Scenario.from_dict(record["scenario"], source, rulebook=self._book)
                self.header = Header(scenario, int(record["seed"]), str(record["began"]))
                self._cast = Rules(self._book, scenario.cast)
                self._most = len(self._cast.names)
                self.history = History(
                    self._entry(None, False, {"events": record["events"], "state": record["state"]})
                )
                return
        except _DAMAGE:
            raise JournalError(
                f"{source}, line 1: the line that holds the scenario is damaged, so it cannot be opened. "
                "Restore the file from a backup"
            ) from None
        raise JournalError(
            f"{source} is in journal format {record[MARK]}, and this hiptoss reads up to {FORMAT}: "
            "update hiptoss to open it"
        )

    def _take(self, record: dict[str, Any]) -> None:
        if "undo" in record:
            self.history.undo(record["undo"])
        elif "redo" in record:
            self.history.redo(record["redo"])
        elif "settings" in record:
            found = record["settings"]
            if not set(found["auto"].values()) <= set(tactics.TACTICS):
                raise ValueError("an unknown tactic")
            self.settings = reader(Settings)((found["dice"], tuple(found["auto"].items())))
        else:
            answer = reader(answers.Tagged)(record["answer"])
            if isinstance(answer, answers.Reroll) and not (
                answer.back > 0 and isinstance(self.history.entries[-answer.back].answer, answers.DiceAnswer)
            ):
                raise ValueError("a reroll of what is not a roll")
            self.history.add([self._entry(answer, _BY_PERSON[record["by"]], record)])

    def _entry(self, answer: answers.Answer | None, by_person: bool, record: dict[str, Any]) -> HistoryEntry:
        events = tuple(reader(_EVENTS[fields.pop("event")])(fields) for fields in record["events"])
        if isinstance(answer, answers.DiceAnswer) and not any(isinstance(event, Rolled) for event in events):
            raise ValueError("dice that were not rolled")
        checkpoint = (
            checkpoints.patched(self.last, record["state"], self._cast) if "state" in record else None
        )
        # Fighters can join in the middle of a move, where no checkpoint counts them.
        self._most += sum(isinstance(event, Ruled) and event.what == "add" for event in events)
        if not all(0 <= fighter < self._most for event in events for fighter in _fighters_in(event)):
            raise ValueError("a fighter who is not in the fight")
        self.last = checkpoint or self.last
        return HistoryEntry(answer, by_person, events, checkpoint)


def _fighters_in(event: Event) -> Iterator[int]:
    for key, value in zip(event._fields, event, strict=True):
        if key in ("fighter", "target") and isinstance(value, int):
            yield value
        elif key in ("order", "allies", "by"):
            yield from getattr(event, key)
