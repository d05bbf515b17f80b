"""This module loads scenarios and fighters. It imports the stat-block readers only when they are needed."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hiptoss import sheets
from hiptoss.core.errors import ScenarioError
from hiptoss.core.limits import MAX_FILE_BYTES
from hiptoss.sheets import Fighter, Scenario
from hiptoss.sheets.includes import ImportedSheet, SheetImporter


class Imported(NamedTuple):
    """This is what `import_fighters` made of a file."""

    fighters: tuple[Fighter, ...]
    remarks: tuple[str, ...]  # what was doubtful, worked out, assumed, missing or left out
    refusals: tuple[str, ...]  # each creature that is not among the fighters: its line, the cause and the fix


def load_scenario(path_or_example_name: str | os.PathLike[str]) -> Scenario:
    """Reads a TOML or JSON file or, if there is no such file, the bundled scenario of that name."""
    try:
        return sheets.load_scenario(path_or_example_name, sheet_importer())
    except ScenarioError:
        from hiptoss.importers import refuse_as_scenario

        with suppress(OSError, ValueError):
            if (path := Path(path_or_example_name)).is_file() and path.stat().st_size <= MAX_FILE_BYTES:
                refuse_as_scenario(path.read_bytes(), str(path))
        raise


def import_fighters(
    source: str | os.PathLike[str] | bytes,
    *,
    size: str | None = None,
    ac: Literal["ascending", "descending"] | None = None,
) -> Imported:
    """Reads stat blocks or a roster from a file, or from its bytes.

    `size` and `ac` settle what a block leaves open. It is a `ScenarioError` if there is no creature at all.
    """
    from hiptoss.importers import files, read_fighters, reports

    options = files.parse_options(size, ac)
    found = (
        read_fighters(source, "", options) if isinstance(source, bytes) else files.read_file(source, options)
    )
    remarks = (
        f"{reports.name_of(each)}: {line}"
        for each in reports.usable(found)
        for line in reports.by_basis(each.remarks)
    )
    return Imported(tuple(reports.fighters(found)), tuple(remarks), tuple(reports.refusals(found)))


def sheet_importer() -> SheetImporter:
    """Returns the function that reads the files that `from` names."""
    known: dict[object, Any] = {}

    def fetch(path: Path, own: Mapping[str, object]) -> ImportedSheet:
        from hiptoss.importers.files import load_fighter

        return load_fighter(path, own, known)

    return fetch
