"""The roster keeps fighters between fights, in one file that the terminal and the web table share."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hiptoss.core.errors import HiptossError
from hiptoss.core.files import write_atomically
from hiptoss.core.text import folded, quoted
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
    removed: dict[str, Sheet] = field(default_factory=dict)  # the oldest first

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
        words = folded(search).split()
        fighters = self._read().fighters
        return [fighters[name] for name in sorted(fighters) if all(word in name for word in words)]

    def sheet(self, name: str) -> Sheet:
        return self._read().take(name)

    def fighter(self, name: str) -> Fighter:
        return Fighter.from_dict(self.sheet(name))

    def removed(self) -> list[Sheet]:
        """Returns those whom `restore` can bring back, the last removed first."""
        return list(reversed(self._read().removed.values()))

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
            contents.removed.pop(folded(name), None)
            contents.removed[folded(name)] = contents.take(name)

    def restore(self, name: str) -> None:
        with self._changing() as contents:
            if folded(name) not in contents.removed:
                raise RosterError(f"{quoted(name)} is not among the last {MAX_REMOVED} that were removed")
            contents.put(contents.removed.pop(folded(name)))

    def _read(self) -> _Contents:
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
        whole = json.loads(data)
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
        return _Contents(_by_name(whole.get("fighters")), _by_name(whole.get("removed", [])))

    @contextmanager
    def _changing(self) -> Iterator[_Contents]:
        try:
            real = self.path.resolve()
            real.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(real.with_name(f".{real.name}.lock"), timeout=_LOCK_TIMEOUT):
                contents = self._read()
                yield contents
                write_atomically(real, _text(contents))
        except Timeout:
            raise RosterFileError(f"{self.path} is being written by another hiptoss. Try again") from None
        except OSError as error:
            raise RosterFileError(
                f"cannot write {self.path}: {error.strerror or error}. "
                "Nothing was changed. Make room, or check its permissions"
            ) from None


def _by_name(sheets: object) -> dict[str, Sheet]:
    if not isinstance(sheets, list):
        raise ValueError("its fighters are not a list")
    found: dict[str, Sheet] = {}
    for number, sheet in enumerate(sheets, 1):
        name = sheet.get("name") if isinstance(sheet, dict) else None
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"fighter {number} has no name")
        if found.setdefault(folded(name), sheet) is not sheet:
            raise ValueError(f"two fighters are called {quoted(name)}")
    return found


def _text(contents: _Contents) -> bytes:
    """Writes a line for each fighter, so that a person can mend the file."""

    def lines(sheets: Iterable[Sheet]) -> str:
        return ",".join(f"\n{json.dumps(sheet, ensure_ascii=False)}" for sheet in sheets)

    removed = list(contents.removed.values())[-MAX_REMOVED:]
    data = (
        f'{{"format": "{FORMAT}", "version": {VERSION},\n'
        f'"fighters": [{lines(contents.fighters.values())}\n],\n"removed": [{lines(removed)}\n]}}\n'
    ).encode(errors="backslashreplace")
    if len(contents.fighters) > MAX_KEPT or len(data) > MAX_BYTES:
        raise RosterError(
            f"the roster is full: the limits are {MAX_KEPT:,} fighters and {MAX_BYTES // 10**6} MB. "
            "Remove some first"
        )
    return data
