"""Finds saved fights, and the folder that they are kept in when nobody says where."""

import os
import re
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from hiptoss.core.errors import JournalError
from hiptoss.core.machine import FightOver
from hiptoss.core.text import nearest, slug
from hiptoss.table.journal import records
from hiptoss.table.referee import Referee

_SUFFIX = ".jsonl"


def data_folder() -> Path:
    """Returns the user's own data folder, or the one that `HIPTOSS_HOME` names."""
    home = os.environ.get("HIPTOSS_HOME")
    return Path(home) if home else user_data_path("hiptoss", appauthor=False)


def fights_folder() -> Path:
    return data_folder() / "fights"


def new_journal_path(title: str) -> Path:
    name = re.sub(r"[^a-z0-9]+", "-", slug(title))[:40].strip("-") or "fight"
    stem = f"{datetime.now():%Y-%m-%d}-{name}"
    paths = (fights_folder() / f"{stem}{f'-{n}' if n > 1 else ''}{_SUFFIX}" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def journals() -> list[Path]:
    """Lists the journals in the data folder, the last played first."""
    found = [path for path in fights_folder().glob(f"*{_SUFFIX}") if path.is_file()]
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def find(typed: str) -> Path | None:
    """Returns the journal at that path or, if there is no such file, the saved fight of that name."""
    path = Path(typed)
    if os.path.isfile(path):  # noqa: PTH113 (unlike Path's method, it never raises)
        return path if path.suffix == _SUFFIX or is_journal(path) else None
    return next((each for each in journals() if typed in (each.stem, each.name)), None)


def journal_named(typed: str) -> Path:
    if found := find(typed):
        return found
    if os.path.isfile(typed):  # noqa: PTH113
        raise JournalError(f"{typed} is not a saved fight. If it is a scenario, begin it with `hiptoss play`")
    names = [path.stem for path in journals()]
    close = next((name for name in names if slug(typed) in name), None) or nearest(typed, names)
    fix = f"did you mean {close}?" if close else "`hiptoss fights` lists them"
    raise JournalError(f"there is no saved fight {typed}: {fix}")


def last_unfinished() -> Path:
    for path in journals():
        with suppress(JournalError):
            if not isinstance(Referee.read(path).state.question, FightOver):
                return path
    raise JournalError("there is no unfinished fight to go on with: begin one with `hiptoss play duel`")


def is_journal(path: Path) -> bool:
    try:
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            return records.is_journal(file.read(100))
    except OSError:
        return False
