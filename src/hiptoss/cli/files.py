"""The files that a user asks for by name."""

import re
from contextlib import suppress
from pathlib import Path

from hiptoss.core.errors import HiptossError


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
    """The path as it has to be typed. Double quotes are the ones that every shell knows."""
    return str(path) if re.fullmatch(r"[\w./\\:=-]+", str(path)) else f'"{path}"'
