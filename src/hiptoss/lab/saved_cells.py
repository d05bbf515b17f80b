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

from hiptoss.analysis.disk_cache import cache_folder, key_of
from hiptoss.analysis.tactics import SMART
from hiptoss.core import defaults
from hiptoss.lab.cells import CellResult, FightSpec, Lineup
from hiptoss.rulebook import builtin

# Raised only when a correction changes what a cell comes to, so that an upgrade otherwise keeps every study.
EDITION = 1
_CHECK = b',"check":'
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


class SavedCells:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder or cache_folder() / "lab"
        self._writable = True

    def read(self, spec: FightSpec) -> dict[Lineup, CellResult]:
        """A line that is damaged, outdated or of a later format is passed over, to be worked out again."""
        exact = {lineup: each for lineup, each in self._read(_solved(spec)).items() if not each.fights}
        return self._read(spec) | exact

    def _read(self, spec: FightSpec) -> dict[Lineup, CellResult]:
        found, source = {}, _source(spec)
        with suppress(OSError), self._path(spec).open("rb") as file:
            for text in map(bytes.strip, file):
                content, has_check, _ = text.partition(_CHECK)  # release 1 wrote none
                if not has_check or text == _with_check(content, source):
                    with suppress(ValidationError):
                        line = _SavedLine.model_validate_json(text)
                        found[line.points] = line.outcome
        return found

    def add(self, spec: FightSpec, results: Mapping[Lineup, CellResult]) -> None:
        if not self._writable:
            return
        spec = spec if any(each.fights for each in results.values()) else _solved(spec)
        source, text = _source(spec), bytearray()
        for lineup, result in results.items():
            line = _SavedLine(format=1, points=lineup, outcome=result).model_dump_json().encode()
            text += _with_check(line.removesuffix(b"}"), source) + b"\n"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._path(spec).open("ab") as file:
                file.write(b"\n" + text if file.tell() else text)  # a crash may have cut the last line short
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


def _with_check(content: bytes, source: bytes) -> bytes:
    """Closes a line with a hash of all that it says, and of what that was worked out from."""
    return b'%s%s"%s"}' % (content, _CHECK, hashlib.sha256(source + content).hexdigest()[:16].encode())


def _solved(spec: FightSpec) -> FightSpec:
    """An exact cell is the same whatever would have been simulated in its place."""
    return spec._replace(fights=defaults.FIGHTS, seed=defaults.SEED)


def _source(spec: FightSpec) -> bytes:
    """Returns what a cell depends on beside its `spec`. Only smart may play better with each new version."""
    return _rows(spec.rules) + (key_of() if SMART in spec.tactics else b"")


@cache
def _rows(rule_set: str) -> bytes:
    """A scenario only names its built-in rule set, whose rows are as much a part of the cell."""
    rows = json.loads(
        builtin(rule_set).model_dump_json(exclude_defaults=True),
        object_hook=lambda row: {key: value for key, value in row.items() if key not in _WORDING},
    )
    return hashlib.sha256(json.dumps(rows).encode()).digest()
