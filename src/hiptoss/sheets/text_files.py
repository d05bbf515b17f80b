"""The text of a file, however it was saved."""

import codecs
import os
from pathlib import Path

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.text import printable

# UTF-32 comes first, as one of its marks begins with one of UTF-16's.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}


def read_text(path: str | os.PathLike[str], most_bytes: int) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with plain line ends."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise file_refusal(
            path, f"it cannot be read ({reason})", "Check the path and its permissions"
        ) from None
    return text_from_bytes(data, most_bytes, os.fspath(path))


def text_from_bytes(data: bytes, most_bytes: int, source: str = "") -> str:
    """The same for a file that has been read already."""
    if len(data) > most_bytes:
        raise file_refusal(source, "the file is too large", f"The limit is {most_bytes:,} bytes")
    text = _decoded(data)
    if text is None or "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise file_refusal(
            source, "the file is not plain text", "Save it from a text editor, as plain text in UTF-8"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes) -> str | None:
    encodings = [encoding for marks, encoding in _MARKS.items() if data.startswith(marks)][:1]
    if not encodings and 0 in data[:2]:  # UTF-16 with no mark: half of a Latin letter is zero
        encodings = ["utf-16-le" if data[0] else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def file_refusal(path: str | os.PathLike[str], cause: str, fix: str) -> ScenarioError:
    return ScenarioError([Mistake("", cause, fix)], printable(os.fspath(path)))
