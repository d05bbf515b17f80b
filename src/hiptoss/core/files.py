"""Reads a text file however it was saved, and writes a file so that a crash cannot leave half of it."""

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.text import printable

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A short file says little, so more candidates mean more wrong guesses. Turkish helps Western names win.
_ENCODINGS = (*UNICODE, "cp1252", "cp1254", "cp1251", "cp932")


def encoding_of(data: bytes, candidates: Sequence[str] = _ENCODINGS) -> str | None:
    """Returns the likeliest encoding of the bytes, or None if they are not text."""
    import chardet  # slow to import, and the bundled files do not need it

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=candidates, no_match_encoding="utf-8"
    )
    return found["encoding"]


def read_bytes(path: str | os.PathLike[str], most_bytes: int) -> bytes:
    """Returns what a file holds, or one byte more than the limit."""
    try:
        with Path(path).open("rb") as file:
            return file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise file_error(
            path, f"it cannot be read ({reason})", "Check the path and its permissions"
        ) from None


def read_text(path: str | os.PathLike[str], most_bytes: int) -> str:
    """Returns the text of a file, with plain line ends."""
    return text_from_bytes(read_bytes(path, most_bytes), most_bytes, os.fspath(path))


def text_from_bytes(data: bytes, most_bytes: int, source: str = "") -> str:
    """Returns the text of a file that has been read already, with plain line ends."""
    if len(data) > most_bytes:
        raise file_error(source, "the file is too large", f"The limit is {most_bytes:,} bytes")
    try:
        text = data.decode(encoding) if (encoding := encoding_of(data)) else None
    except UnicodeDecodeError:  # the file is cut short, or is not what its byte order mark says
        text = None
    return plain_text(text, source)


def plain_text(text: str | None, source: str = "") -> str:
    """Returns the text with plain line ends, and refuses a word processor's format or no text at all."""
    if text is None or "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        fix = "Save it from a text editor, as plain text in UTF-8"
        raise file_error(source, "the file is not plain text", fix)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def file_error(path: str | os.PathLike[str], cause: str, fix: str) -> ScenarioError:
    """Returns the error for a fault of a whole file."""
    return ScenarioError([Mistake("", cause, fix)], printable(os.fspath(path)))


def sync(handle: int) -> None:
    """Returns only when what was written to an open file is on the disk."""
    os.fsync(handle)
    if sys.platform == "darwin":  # there, fsync stops at the drive's own cache
        import fcntl

        with suppress(OSError):  # a network drive may not offer it
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)


def write_atomically(path: Path, data: bytes, *, like: Path | None = None, private: bool = False) -> None:
    """Puts all of the data on the disk, or leaves the file as it was. Only one writer may call at a time.

    The file keeps its permissions, or gets those of `like`. A `private` one is only ever its owner's.
    """
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.unlink(missing_ok=True)  # one that a crash left has permissions of its own
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        if not private:
            with suppress(OSError):
                shutil.copymode(like or path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder, and has no need to
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)
