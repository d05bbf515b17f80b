"""The roster keeps fighters between fights, in one file that the terminal and the web table share."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hiptoss.core.errors import HiptossError
from hiptoss.core.files import write_atomically
from hiptoss.core.text import folded, quoted, unaccented
from hiptoss.sheets import Fighter
from hiptoss.table.journal.saved_fights import data_folder

FORMAT = "hiptoss-roster"
VERSION = 1
MAX_KEPT = 50_000
MAX_REMOVED = 20
MAX_BYTES = 50_000_000
_LOCK_TIMEOUT = 10  # seconds to wait for another program's write

# A fighter's keys as they are stored. They are checked only when he is used, so that a long roster
# opens quickly and one bad sheet loses no other.
Sheet = dict[str, Any]


class RosterError(HiptossError):
    """The roster cannot do what was asked. The file is as it was."""


class RosterFileError(RosterError):
    """The file is damaged, newer or busy, or the disk refused."""


class NameTakenError(RosterError):
    """The roster has another fighter of that name."""


@dataclass
class _Contents:
    fighters: dict[str, Sheet] = field(default_factory=dict)  # by folded name
    removed: list[Sheet] = field(default_factory=list)  # the oldest first. Two may share a name

    def put(self, sheet: Sheet) -> None:
        if twin := self.fighters.get(folded(sheet["name"])):
            raise NameTakenError(
                f"the roster already has a fighter called {quoted(twin['name'])}. Give one another name"
            )
        self.fighters[folded(sheet["name"])] = sheet

    def take(self, name: str) -> Sheet:
        if folded(name) not in self.fighters:
            raise RosterError(f"the roster has nobody called {quoted(name)}. He may have been removed")
        return self.fighters.pop(folded(name))


class Roster:
    """Holds nothing itself: each call reads the file, so another program's changes are never lost."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "roster.json"

    def sheets(self, search: str = "") -> list[Sheet]:
        """Returns everyone in order of name, or those whose names hold each word of `search`."""
        words, fighters = unaccented(search).split(), self._read().fighters
        names = sorted((unaccented(name), name) for name in fighters)
        return [fighters[name] for bare, name in names if all(word in bare for word in words)]

    def sheet(self, name: str) -> Sheet:
        return self._read().take(name)

    def fighter(self, name: str) -> Fighter:
        return Fighter.from_dict(self.sheet(name))

    def removed(self) -> list[Sheet]:
        """Returns those whom `restore` can bring back, the last removed first."""
        return list(reversed(self._read().removed))

    def add(self, fighter: Fighter, *, replace: bool = False) -> None:
        self.add_many([fighter], replace=replace)

    def add_many(self, fighters: Iterable[Fighter], *, replace: bool = False) -> None:
        """Adds all of them in one write, or none. With `replace`, each takes the place of his namesake."""
        sheets = [fighter.to_dict() for fighter in fighters]
        with self._changing() as contents:
            for sheet in sheets if replace else ():
                contents.fighters.pop(folded(sheet["name"]), None)
            for sheet in sheets:
                contents.put(sheet)

    def replace(self, name: str, fighter: Fighter) -> None:
        """The new sheet may have a new name."""
        with self._changing() as contents:
            contents.take(name)
            contents.put(fighter.to_dict())

    def remove(self, name: str) -> None:
        with self._changing() as contents:
            contents.removed.append(contents.take(name))

    def restore(self, name: str, *, older: int = 0, new_name: str | None = None) -> None:
        """Puts back the last of that name to be removed or, with `older`, one that many before him."""
        with self._changing() as contents:
            places = [
                at for at, sheet in enumerate(contents.removed) if folded(sheet["name"]) == folded(name)
            ]
            if not 0 <= older < len(places):
                raise RosterError(f"{quoted(name)} is not among the last {MAX_REMOVED} that were removed")
            sheet = contents.removed.pop(places[-1 - older])
            contents.put(
                sheet if new_name is None else Fighter.from_dict(sheet | {"name": new_name}).to_dict()
            )

    def _read(self) -> _Contents:
        """Reads under the lock, because Windows cannot replace a file that a reader has open."""
        if not os.path.exists(self.path):  # noqa: PTH110 (unlike Path's method, it never raises)
            return self._read_unlocked()
        try:
            with self._lock():
                return self._read_unlocked()
        except OSError:  # where no lock can be made, this program writes nothing either
            return self._read_unlocked()

    @contextmanager
    def _lock(self) -> Iterator[None]:
        real = self.path.resolve()
        try:
            with FileLock(real.with_name(f".{real.name}.lock"), timeout=_LOCK_TIMEOUT):
                yield
        except Timeout:
            raise RosterFileError(f"{self.path} is being written by another hiptoss. Try again") from None

    def _read_unlocked(self) -> _Contents:
        try:
            with self.path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return _Contents()
        except OSError as error:
            raise RosterFileError(
                f"cannot read {self.path}: {error.strerror or error}. Check its permissions"
            ) from None
        try:
            return self._parsed(data)
        except (ValueError, RecursionError) as error:
            raise RosterFileError(
                f"{self.path} is damaged, and is left as it is: {error}. "
                "Mend it, or move it away to begin a new roster"
            ) from None

    def _parsed(self, data: bytes) -> _Contents:
        if len(data) > MAX_BYTES:
            raise ValueError(f"it is past the limit of {MAX_BYTES // 10**6} MB")
        # JSON can hold half of a character, which no page or file can. It is read as a question mark.
        whole = json.loads(json.dumps(json.loads(data), ensure_ascii=False).encode(errors="replace"))
        if not isinstance(whole, dict) or whole.get("format") != FORMAT:
            raise ValueError("it is not a roster")
        version = whole.get("version")
        if type(version) is not int or version < 1:
            raise ValueError("it has no version")
        if version > VERSION:
            raise RosterFileError(
                f"{self.path} is from a newer hiptoss, and is left as it is. Update hiptoss"
            )
        if unknown := whole.keys() - {"format", "version", "fighters", "removed"}:
            raise ValueError(f"there is no such key as {quoted(min(unknown))}")
        return _Contents(_by_name(whole.get("fighters")), _named(whole.get("removed", [])))

    @contextmanager
    def _changing(self) -> Iterator[_Contents]:
        try:
            real = self.path.resolve()
            real.parent.mkdir(parents=True, exist_ok=True)
            with self._lock():
                contents = self._read_unlocked()
                yield contents
                write_atomically(real, _text(contents))
        except OSError as error:
            raise RosterFileError(
                f"cannot write {self.path}: {error.strerror or error}. "
                "Nothing was changed. Make room, or check its permissions"
            ) from None


def _named(sheets: object) -> list[Sheet]:
    if not isinstance(sheets, list):
        raise ValueError("its fighters are not a list")
    for number, sheet in enumerate(sheets, 1):
        name = sheet.get("name") if isinstance(sheet, dict) else None
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"fighter {number} has no name")
    return sheets


def _by_name(sheets: object) -> dict[str, Sheet]:
    found: dict[str, Sheet] = {}
    for sheet in _named(sheets):
        if found.setdefault(folded(sheet["name"]), sheet) is not sheet:
            raise ValueError(f"two fighters are called {quoted(sheet['name'])}")
    return found


def _text(contents: _Contents) -> bytes:
    """Writes a line for each fighter, so that a person can mend the file."""

    def lines(sheets: Iterable[Sheet]) -> str:
        return ",".join(f"\n{json.dumps(sheet, ensure_ascii=False)}" for sheet in sheets)

    removed = contents.removed[-MAX_REMOVED:]
    data = (
        f'{{"format": "{FORMAT}", "version": {VERSION},\n'
        f'"fighters": [{lines(contents.fighters.values())}\n],\n"removed": [{lines(removed)}\n]}}\n'
    ).encode()
    if len(contents.fighters) > MAX_KEPT or len(data) > MAX_BYTES:
        raise RosterError(
            f"the roster is full: the limits are {MAX_KEPT:,} fighters and {MAX_BYTES // 10**6} MB. "
            "Remove some first"
        )
    return data
