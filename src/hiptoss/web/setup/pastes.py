"""What was lately pasted or uploaded is held in memory while the game master looks it over."""

import secrets
from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

from hiptoss.core.errors import HiptossError
from hiptoss.importers import MAX_BYTES, FoundCreature, ImportOptions, read_fighters
from hiptoss.importers.batches import MAX_FILES, Upload, read_many

_MAX_HELD = 8


class Paste(NamedTuple):
    """A paste is some text, or any number of files, and what was read from them."""

    files: Sequence[Upload]
    options: ImportOptions
    creatures: Sequence[FoundCreature] = ()
    empty_files: Sequence[str] = ()  # which hold no stat block

    def extended(self, files: Sequence[Upload]) -> "Paste":
        """Returns the paste with more files read into it. One that is refused loses no other."""
        everything = [*self.files, *files]
        if len(everything) > MAX_FILES or sum(len(data) for _, data in everything) > MAX_BYTES:
            limits = f"{MAX_FILES:,} files and {MAX_BYTES // 10**6} MB in one go"
            raise HiptossError(f"there are too many files. The limits are {limits}")
        creatures, empty = read_many(files, self.options)
        return Paste(everything, self.options, [*self.creatures, *creatures], [*self.empty_files, *empty])


_held: dict[str, Paste] = {}  # by token, the oldest first
_lock = Lock()


def read(files: Sequence[Upload], options: ImportOptions) -> Paste:
    """Reads the files. A lone one with no creature in it is a `ScenarioError`."""
    if len(files) > 1:
        return Paste((), options).extended(files)
    [(name, data)] = files
    return Paste(files, options, read_fighters(data, name, options))


def hold(paste: Paste, token: str = "") -> str:
    """Keeps a paste, and returns the token that finds it. With `token`, it takes that one's place."""
    with _lock:
        token = token or next((key for key, held in _held.items() if held is paste), secrets.token_hex(6))
        _held[token] = paste
        if len(_held) > _MAX_HELD:
            del _held[next(iter(_held))]
    return token


def find(token: str) -> Paste | None:
    return _held.get(token)
