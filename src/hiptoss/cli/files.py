"""Writes the files that a user asks for by name."""

import os
import re
from contextlib import suppress
from pathlib import Path

from hiptoss.core.errors import HiptossError
from hiptoss.core.files import write_atomically

_REPLACEABLE = (".html", ".htm", ".md", ".csv")  # so that a slip costs no scenario or saved fight


def check_output(path: Path, *, replace: bool) -> None:
    """Refuses a place where a page or a table cannot be written, before any long work begins."""
    if path.suffix.lower() == ".pdf":
        raise HiptossError(f"hiptoss writes no PDF: ask for {path.stem}.html, and print that from a browser")
    if not os.path.lexists(path):
        write_new(path, "")
        path.unlink()
    elif not replace:
        raise HiptossError(f"{path} exists already: pick another name, or add --replace")
    elif not (path.is_file() and (path.suffix.lower() in _REPLACEABLE or _is_tuned(path))):
        raise HiptossError(f"{path} is not a page or a table, and is never overwritten: pick another name")


def _is_tuned(path: Path) -> bool:
    """Says whether `lab tune` wrote the file, as opposed to a person."""
    with suppress(OSError), path.open("rb") as file:
        return re.match(rb'extends = .*\nname = ".*, tuned"\n', file.read(500)) is not None
    return False


def write_output(path: Path, text: str, *, replace: bool) -> None:
    if not replace:
        return write_new(path, text, newline="")
    try:
        write_atomically(path, text.encode())
    except OSError as error:
        raise _refusal(path, error) from None


def write_new(path: Path, text: str, newline: str | None = None) -> None:
    try:
        file = path.open("x", encoding="utf-8", newline=newline)
    except FileExistsError:
        raise HiptossError(f"{path} exists already, and is never overwritten: pick another name") from None
    except (OSError, ValueError) as error:
        raise _refusal(path, error) from None
    try:
        with file:
            file.write(text)
    except OSError as error:
        with suppress(OSError):
            path.unlink()
        raise _refusal(path, error) from None


def _refusal(path: Path, error: Exception) -> HiptossError:
    return HiptossError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}. Save elsewhere")


def as_argument(path: Path | str) -> str:
    """Quotes a path as it has to be typed. Double quotes are the ones that every shell knows."""
    return str(path) if re.fullmatch(r"[\w./\\:=-]+", str(path)) else f'"{path}"'
