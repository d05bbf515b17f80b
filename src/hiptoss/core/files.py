"""Writing a file so that a crash cannot leave half of it."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def write_whole(path: Path, data: bytes, *, like: Path | None = None, private: bool = False) -> None:
    """All of it is on the disk, or the file is as it was. One writer at a time."""
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # a private file stays private
            shutil.copymode(like or path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder, and has no need to
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
