"""Finished cells on disk: a file for each bout, and in it a line for each cell. See docs/lab.md."""

import hashlib
import json
import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path
from pydantic import BaseModel, ValidationError

from hiptoss.lab.cells import FightSpec, HitPoints, Outcome
from hiptoss.rulebook import builtin

# Raised only when a correction changes what a cell comes to, so that an upgrade otherwise keeps every study.
EDITION = 1
_WORDING = ("name", "about")


class _Line(BaseModel, defer_build=True):
    format: Literal[1]
    points: tuple[HitPoints, ...]
    outcome: Outcome


class SavedCells:
    def __init__(self, folder: Path | None) -> None:
        home = os.environ.get("HIPTOSS_CACHE") or user_cache_path("hiptoss", appauthor=False)
        self.folder = folder or Path(home, "lab")
        self._writable = True

    def read(self, spec: FightSpec) -> dict[tuple[HitPoints, ...], Outcome]:
        """A line that is torn, or of a later format, is passed over: its cell is worked out again."""
        found = {}
        with suppress(OSError), self._path(spec).open("rb") as file:
            for text in file:
                with suppress(ValidationError):
                    line = _Line.model_validate_json(text)
                    found[line.points] = line.outcome
        return found

    def add(self, spec: FightSpec, outcomes: Mapping[tuple[HitPoints, ...], Outcome]) -> None:
        if not self._writable:
            return
        lines = (_Line(format=1, points=each, outcome=outcomes[each]).model_dump_json() for each in outcomes)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._path(spec).open("ab") as file:
                torn = b"\n" if file.tell() else b""  # ends a line that a crash may have cut short
                file.write(torn + "".join(f"{line}\n" for line in lines).encode())
        except OSError as error:
            self._writable = False
            logging.getLogger("hiptoss").warning(
                "Cells cannot be saved in %s (%s), so this study cannot be resumed.",
                self.folder,
                error.strerror,
            )

    def _path(self, spec: FightSpec) -> Path:
        content = json.dumps([EDITION, _rule_set(json.loads(spec.fight)["rules"]), spec])
        return self.folder / f"{hashlib.sha256(content.encode()).hexdigest()[:32]}.jsonl"


@cache
def _rule_set(name: str) -> str:
    """A scenario only names its built-in rule set, whose rows are as much a part of the cell."""
    rows = json.loads(
        builtin(name).model_dump_json(exclude_defaults=True),
        object_hook=lambda row: {key: value for key, value in row.items() if key not in _WORDING},
    )
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()
