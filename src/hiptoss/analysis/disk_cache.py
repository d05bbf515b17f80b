"""This module keeps the results of slow work in the user's cache folder, each under a hash of its inputs."""

import hashlib
import io
import os
import pickle
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_cache_path

T = TypeVar("T")

MAX_BYTES = 100_000_000  # of each kind of entry
_WORTH_KEEPING_SECONDS = 0.1


def cache_folder() -> Path:
    return Path(os.environ.get("HIPTOSS_CACHE") or user_cache_path("hiptoss", appauthor=False))


def key_of(*values: object) -> bytes:
    """Returns a key for what this program works out from these values. It is the same in every process."""
    file = io.BytesIO()
    pickler = _RepeatablePickler(file)
    pickler.fast = True  # otherwise the bytes depend on which equal objects are one object
    pickler.dump((_program(), values))
    return file.getvalue()


class _RepeatablePickler(pickle.Pickler):
    def persistent_id(self, value: object) -> list[str] | None:
        """Puts a set in order, as its own order differs from one process to the next."""
        return sorted(map(repr, value)) if isinstance(value, set | frozenset) else None


@cache
def _program() -> bytes:
    """Returns a hash of the source, which can change while the version stays."""
    folders = os.walk(Path(__file__).parents[1])  # several times quicker than `rglob`
    paths = sorted(
        f"{folder}/{name}" for folder, _, names in folders for name in names if name.endswith(".py")
    )
    return hashlib.sha256(b"\0".join(Path(path).read_bytes() for path in paths)).digest()


class CacheEntry:
    """An entry is one file that begins with a checksum, so that a damaged one counts as missing."""

    def __init__(self, kind: str, key: bytes) -> None:
        """The key must hold all that the content depends on."""
        self.path = cache_folder() / kind / hashlib.sha256(key).hexdigest()[:32]

    def read(self) -> bytes | None:
        try:
            stored = self.path.read_bytes()
        except OSError:
            return None
        checksum, content = stored[:32], stored[32:]
        if checksum != self._checksum(content):
            return None
        with suppress(OSError):
            os.utime(self.path)
        return content

    def write(self, content: bytes) -> None:
        """Stores the content, or raises OSError. Any number of processes may do so at once."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(f".{secrets.token_hex(4)}")
        try:
            draft.write_bytes(self._checksum(content) + content)
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)
        with suppress(OSError):  # another process may be evicting too
            self._evict_least_recently_used()

    def _checksum(self, content: bytes) -> bytes:
        return hashlib.sha256(self.path.name.encode() + content).digest()

    def _evict_least_recently_used(self) -> None:
        files = {path: path.stat() for path in self.path.parent.iterdir() if path.is_file()}
        total = 0
        for path in sorted(files, key=lambda path: -files[path].st_mtime):
            total += files[path].st_size
            if total > MAX_BYTES:
                path.unlink()


def remembered(kind: str, key: bytes, work: Callable[[], T]) -> T:
    """Returns what the work returned before for this key, or does it. Only slow work is kept."""
    entry, start = CacheEntry(kind, key), time.monotonic()
    if stored := entry.read():
        return cast(T, pickle.loads(stored))
    result = work()
    if time.monotonic() - start > _WORTH_KEEPING_SECONDS:
        with suppress(OSError):
            entry.write(pickle.dumps(result))
    return result
