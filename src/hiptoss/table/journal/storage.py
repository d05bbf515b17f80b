"""Keeps a journal on disk. It has one writer, who only appends, and syncs each line before it counts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from hiptoss.core.errors import JournalError
from hiptoss.core.files import sync, write_atomically

MAX_BYTES = 200_000_000


def read(path: Path, most: int = -1) -> bytes:
    with _explained(path, "read"):
        if not path.is_file():
            raise JournalError(f"{path}: there is no such journal. `hiptoss fights` lists the saved ones")
        if path.stat().st_size > MAX_BYTES:
            raise JournalError(f"{path} is too large for a journal: the limit is {MAX_BYTES // 10**6} MB")
        with path.open("rb") as file:
            return file.read(most)


def check_unused(path: Path) -> None:
    """Refuses a file that holds anything. An empty one is what a program gets as a temporary file."""
    with _explained(path, "write"):
        if path.is_file() and path.stat().st_size:
            raise JournalError(
                f"{path} exists already, and is never overwritten: "
                f"pick another name, or go on with that fight with `hiptoss play {path}`"
            )


class JournalFile:
    """Holds the lock from when it is made until it is closed or collected, or the process ends."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with _explained(path, "write"):
            self._real = path.resolve()
            if self._real.exists() and not self._real.is_file():
                raise JournalError(f"{path} is not a file: name a file for the journal, like fight.jsonl")
            self._real.parent.mkdir(parents=True, exist_ok=True)
            # Beside the journal, not on it: on Windows a locked file cannot be read by `hiptoss log`.
            # It is never deleted: a writer that had just opened it would lock a file that others cannot see.
            self._lock = FileLock(self._real.with_name(f".{self._real.name}.lock"), thread_local=False)
            try:
                self._lock.acquire(timeout=0)
            except Timeout:
                raise JournalError(
                    f"{path} is open in another hiptoss: close that one first. "
                    "In the browser, that is Referee, then Put away"
                ) from None
            self._size = (
                self._real.stat().st_size if self._real.exists() else 0
            )  # of the writes that succeeded
        self._unfinished = False  # a failed write may have left bytes past that

    def append(self, text: bytes) -> None:
        if self._size + len(text) > MAX_BYTES:
            raise JournalError(
                f"{self.path} is full: the limit is {MAX_BYTES // 10**6} MB. Go on from a new scenario"
            )
        with _explained(self.path, "write"), self._real.open("r+b", buffering=0) as file:
            if self._unfinished and file.seek(0, os.SEEK_END) > self._size:
                file.truncate(self._size)
            if file.seek(0, os.SEEK_END) != self._size:
                raise JournalError(
                    f"{self.path} has been changed by another program: open it again, or save elsewhere"
                )
            self._unfinished = True
            try:
                rest = memoryview(text)
                while rest:
                    rest = rest[file.write(rest) :]
                sync(file.fileno())
            except BaseException:  # Ctrl-C too: the answer is not acknowledged, so it must not stay
                with suppress(OSError):
                    file.truncate(self._size)
                raise
        self._size, self._unfinished = self._size + len(text), False

    def replace(self, text: bytes) -> None:
        """Makes this text the journal. Either all of it appears, or the file is as it was."""
        with _explained(self.path, "write"):
            write_atomically(self._real, text)
        self._size = len(text)

    def keep_copy(self, text: bytes, suffix: str) -> Path:
        """Writes the text beside the journal, unless an earlier attempt that was cut short has done so."""
        names = (f"{self._real.name}.{suffix}{f'-{n}' if n > 1 else ''}" for n in count(1))
        paths = map(self._real.with_name, names)
        with _explained(self.path, "write"):
            copy = next(path for path in paths if not path.exists() or _holds(path, text))
            if not copy.exists():
                write_atomically(copy, text, like=self._real)
        return copy

    def close(self) -> None:
        self._lock.release()


def _holds(path: Path, text: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(text) and path.read_bytes() == text


@contextmanager
def _explained(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = (
            "Nothing was changed. Make room, or save elsewhere"
            if verb == "write"
            else "Check its permissions"
        )
        raise JournalError(f"cannot {verb} {path}: {error.strerror or error}. {fix}") from None
