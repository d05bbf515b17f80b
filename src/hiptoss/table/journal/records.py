"""Reads and writes the lines of a journal, in the JSON Lines format that `docs/journal.md` describes."""

import dataclasses
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, get_args

from hiptoss.analysis import tactics
from hiptoss.core.errors import HiptossError, JournalError
from hiptoss.core.events import FIGHTER_LISTS, Event, Rolled, Ruled
from hiptoss.rulebook import Rulebook
from hiptoss.rules.machine import Rules
from hiptoss.sheets import Scenario
from hiptoss.table import answers
from hiptoss.table.history import History, HistoryEntry
from hiptoss.table.journal import checkpoints, checksums
from hiptoss.table.journal.checkpoints import validator
from hiptoss.table.journal.migrations import migrated_rulebook
from hiptoss.table.settings import Settings
from hiptoss.table.state import Checkpoint

FORMAT = 2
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

    def __init__(self, last: Checkpoint | None = None, check: int = 0) -> None:
        self.last = last
        self.check = check  # that of the line before

    def line(self, record: dict[str, Any]) -> bytes:
        text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
        line, self.check = checksums.with_check(text.encode(errors="backslashreplace"), self.check)
        return line

    def settings(self, settings: Settings) -> bytes:
        return self.line({"settings": {"dice": settings.dice, "auto": settings.auto}})

    def whole_journal(self, header: JournalHeader, history: History) -> bytes:
        scenario = header.scenario
        first = {
            MARK: FORMAT,
            "began": header.began,
            "seed": header.seed,
            "scenario": scenario.to_dict(),
            "rulebook": scenario.rulebook.model_dump(mode="json", exclude_defaults=True),
        }
        opening, *answered = [*history.entries, *reversed(history.undone)]
        text = self.line(first | self._outcome(opening, Settings()))
        text += self.entries(answered, opening.settings)
        return text + self.line({"undo": len(history.undone)}) if history.undone else text

    def entries(self, entries: Iterable[HistoryEntry], settings: Settings) -> bytes:
        """Returns the lines of entries that follow one with these settings."""
        lines = []
        for entry in entries:
            answer = {"answer": _answer_record(entry), "by": "person" if entry.by_person else "program"}
            lines.append(self.line(answer | self._outcome(entry, settings)))
            settings = entry.settings
        return b"".join(lines)

    def _outcome(self, entry: HistoryEntry, before: Settings) -> dict[str, Any]:
        found: dict[str, Any] = {
            "events": [{"event": _EVENT_NAMES[type(e)]} | checkpoints.given_fields(e) for e in entry.events]
        }
        if entry.checkpoint:
            found["state"], self.last = checkpoints.difference(self.last, entry.checkpoint), entry.checkpoint
        return found if entry.settings == before else found | entry.settings._asdict()


def _answer_record(entry: HistoryEntry) -> dict[str, Any]:
    assert entry.answer
    defaults = {field.name: field.default for field in dataclasses.fields(entry.answer)}
    given = {key: value for key, value in dataclasses.asdict(entry.answer).items() if value != defaults[key]}
    return {"kind": entry.answer.kind} | given


def is_journal(start: bytes) -> bool:
    """Tells whether a file that begins with these bytes means to be a journal."""
    return re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"' + MARK.encode(), start) is not None


def check_is_journal(start: bytes, source: str) -> None:
    if not is_journal(start):
        raise JournalError(f"{source} is not a hiptoss journal: name a file that `hiptoss play` saved")


class JournalReader:
    """Reads the lines that are intact, each of which has to follow from the one before."""

    def __init__(self, text: bytes, source: str) -> None:
        first, *rest = text.splitlines(keepends=True) or [b""]
        self.last: Checkpoint | None = None
        self.check, self._last_intact = 0, 1
        self._read_header(first, source)
        self.intact = [first]
        self.left_out: dict[int, bytes] = {}  # by line number
        for number, line in enumerate(rest, 2):
            # With no checks, nothing shows that a later line belongs where it stands.
            if line.strip() and ((self.left_out and self.format == 1) or not self._accepts(line)):
                self.left_out[number] = line
            else:
                self.intact.append(line)
                self._last_intact = number if line.strip() else self._last_intact
        # A write that was cut short never got its line end.
        self.torn = list(self.left_out) == [len(rest) + 1] and not text.endswith(b"\n")
        self.notices = [f"{source}, {self._describe_damage()}"] if self.left_out else []

    def _accepts(self, line: bytes) -> bool:
        """Applies a line to the history, unless it is damaged."""
        try:
            check = checksums.verified_check(line, self.check) if self.format > 1 else 0
            self._apply(json.loads(line))
        except _DAMAGED_LINE_ERRORS:
            return False
        self.check = check
        return True

    def _describe_damage(self) -> str:
        """Says where the damage is, and what it has cost."""
        first = min(self.left_out)
        if self.torn:
            return f"line {first}: the last line is torn, and was left out. All before it is recovered."
        copies = {line.strip() for line in self.intact}
        lost = {
            n: line
            for n, line in self.left_out.items()
            if n > self._last_intact and line.strip() not in copies
        }
        if not lost:
            return f"line {first} does not belong there, and was left out. The fight is recovered in full."
        text = b"".join(lost.values())
        reached = max(map(int, re.findall(rb'"round":([0-9]{1,6})\b', text)), default=0)
        now = next(entry.checkpoint.round for entry in reversed(self.history.entries) if entry.checkpoint)
        given = text.count(b'"by":"person"')
        extent = f", up to round {reached}" if reached > now else ""
        return (
            f"line {min(lost)} is damaged, or a line before it is missing. The fight is recovered as it "
            f"stood before that line, in round {now}. Lost: {len(lost)} line{'s' * (len(lost) != 1)}, with "
            f"{given} answer{'s' * (given != 1)} that people gave{extent}."
        )

    def _read_header(self, first: bytes, source: str) -> None:
        check_is_journal(first, source)
        try:
            record = json.loads(first)
            self.format: int = record[MARK]
            if self.format <= FORMAT:
                if self.format != 1 or "check" in record:
                    self.check = checksums.verified_check(first, 0)
                self._book = Rulebook.model_validate(record["rulebook"])
                if self.format == 1:
                    self._book = migrated_rulebook(self._book)
                scenario = Scenario.from_dict(record["scenario"], source, rulebook=self._book)
                self.header = JournalHeader(scenario, int(record["seed"]), str(record["began"]))
                self._first_rules = Rules(self._book, scenario.cast)
                self._fighter_count = len(self._first_rules.names)
                opening = self._entry(None, False, record, Settings().with_sides(self._first_rules.sides))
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

    def _apply(self, record: dict[str, Any]) -> None:
        settings = self.history.entries[-1].settings
        if "undo" in record:
            self.history.undo(record["undo"])
        elif "redo" in record:
            self.history.redo(record["redo"])
        elif "settings" in record:
            found = record["settings"]
            self.history.configure(_checked_settings(found["dice"], settings.with_auto(found["auto"]).sides))
        else:
            answer = validator(answers.TaggedAnswer)(record["answer"])
            if isinstance(answer, answers.Reroll) and not (
                answer.back > 0 and isinstance(self.history.entries[-answer.back].answer, answers.DiceAnswer)
            ):
                raise ValueError("a reroll of what is not a roll")
            self.history.add([self._entry(answer, _BY_PERSON[record["by"]], record, settings)])

    def _entry(
        self, answer: answers.Answer | None, by_person: bool, record: dict[str, Any], settings: Settings
    ) -> HistoryEntry:
        events = tuple(validator(_EVENTS[fields.pop("event")])(fields) for fields in record["events"])
        if isinstance(answer, answers.DiceAnswer) and not any(isinstance(event, Rolled) for event in events):
            raise ValueError("dice that were not rolled")
        checkpoint = None
        if "state" in record or answer is None:
            checkpoint = checkpoints.patched(self.last, record["state"], self._first_rules)
        if "sides" in record:
            settings = _checked_settings(record["dice"], record["sides"])
        # Fighters can join in the middle of a move, where no checkpoint counts them.
        self._fighter_count += sum(isinstance(event, Ruled) and event.what == "add" for event in events)
        if not all(0 <= fighter < self._fighter_count for event in events for fighter in _fighters_in(event)):
            raise ValueError("a fighter who is not in the fight")
        self.last = checkpoint or self.last
        return HistoryEntry(answer, by_person, events, checkpoint, settings)


def _checked_settings(dice: object, sides: object) -> Settings:
    settings: Settings = validator(Settings)((dice, sides))
    if not set(settings.auto.values()) <= set(tactics.TACTICS):
        raise ValueError("an unknown tactic")
    return settings


def _fighters_in(event: Event) -> Iterator[int]:
    for key, value in zip(event._fields, event, strict=True):
        if key in ("fighter", "target") and isinstance(value, int):
            yield value
        elif key in FIGHTER_LISTS:
            yield from getattr(event, key)
