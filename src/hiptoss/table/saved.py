"""Where fights are kept when nobody says where."""

import os
import re
from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from hiptoss.core.text import slug
from hiptoss.table import journal


def data_folder() -> Path:
    """The user's own, or the one that `HIPTOSS_HOME` names."""
    home = os.environ.get("HIPTOSS_HOME")
    return Path(home) if home else user_data_path("hiptoss", appauthor=False)


def new_journal_path(title: str) -> Path:
    name = re.sub(r"[^a-z0-9]+", "-", slug(title))[:40].strip("-") or "fight"
    stem = f"{datetime.now():%Y-%m-%d}-{name}"
    paths = (data_folder() / "fights" / f"{stem}{f'-{n}' if n > 1 else ''}.jsonl" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def journals() -> list[Path]:
    """Those in the data folder, the last played first."""
    found = [path for path in (data_folder() / "fights").glob("*.jsonl") if path.is_file()]
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def is_journal(path: Path) -> bool:
    try:
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            return journal.is_journal(file.read(100))
    except OSError:
        return False
