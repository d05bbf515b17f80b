"""Finished cells are saved in a file for each `FightSpec`, with a line for each cell. See docs/lab.md."""

import hashlib
import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from hiptoss.analysis.disk_cache import cache_folder
from hiptoss.core import defaults
from hiptoss.lab.cells import CellResult, FightSpec, Lineup
from hiptoss.rulebook import builtin

# Raised only when a correction changes what a cell comes to, so that an upgrade otherwise keeps every study.
EDITION = 1
_WORDING = ("name", "about")
# Release 1 named its files by these digests. Its rule sets have gained rows since, but play its fights alike.
_FIRST_DIGESTS = {
    "d20": "b02aaecf0c49a1033dd57f65d8fb318078509c17610f8769ab3f86548e4f5138",
    "martial-arts": "fff6e51775e81c53e1c490a2297692ccf2be32aaeffa9769cb1982e90f77860e",
    "judo": "fff6e51775e81c53e1c490a2297692ccf2be32aaeffa9769cb1982e90f77860e",
    "group-grapple": "bc058f21c5ff900be37c2280d5a21c5559a3e3e9aa8a0c5272349270df1757e3",
    "martial-arts-starwars": "e061a8d9854eb2e447ebef744a223a773119ebfb876ff8d3075fc58124045148",
    "combined": "757683e07c14061780fdfc4e6aae320301e2f1fb8c8cf3b27a28182edccf4edf",
    "balanced": "2e7b77d7b1da13d5bb287932f7ac672480570c480ef1ea0413687fdfae6ea474",
}


class _SavedLine(BaseModel, defer_build=True):
    format: Literal[1]
    points: Lineup
    outcome: CellResult
    rules: str | None = None  # the digest of the built-in rule set; release 1 wrote none


class SavedCells:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder or cache_folder() / "lab"
        self._writable = True

    def read(self, spec: FightSpec) -> dict[Lineup, CellResult]:
        """A line that is torn, or of a later format, is passed over: its cell is worked out again."""
        return self._read(spec) | {
            key: each for key, each in self._read(_solved(spec)).items() if not each.fights
        }

    def _read(self, spec: FightSpec) -> dict[Lineup, CellResult]:
        found, rules = {}, _digest(spec.rules)
        with suppress(OSError), self._path(spec).open("rb") as file:
            for text in file:
                with suppress(ValidationError):
                    line = _SavedLine.model_validate_json(text)
                    if line.rules in (None, rules):
                        found[line.points] = line.outcome
        return found

    def add(self, spec: FightSpec, results: Mapping[Lineup, CellResult]) -> None:
        if not self._writable:
            return
        rules = _digest(spec.rules)
        spec = spec if any(each.fights for each in results.values()) else _solved(spec)
        lines = (
            _SavedLine(format=1, points=each, outcome=results[each], rules=rules).model_dump_json()
            for each in results
        )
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
        content = json.dumps([EDITION, _FIRST_DIGESTS.get(spec.rules), spec])
        return self.folder / f"{hashlib.sha256(content.encode()).hexdigest()[:32]}.jsonl"


def _solved(spec: FightSpec) -> FightSpec:
    """An exact cell is the same whatever would have been simulated in its place."""
    return spec._replace(fights=defaults.FIGHTS, seed=defaults.SEED)


@cache
def _digest(name: str) -> str:
    """A scenario only names its built-in rule set, whose rows are as much a part of the cell."""
    rows = json.loads(
        builtin(name).model_dump_json(exclude_defaults=True),
        object_hook=lambda row: {key: value for key, value in row.items() if key not in _WORDING},
    )
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()
