"""This module imports several files, or whole folders, in one go. A bad file loses no other."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePath

from hiptoss.core.errors import ScenarioError
from hiptoss.core.files import file_error
from hiptoss.core.text import printable
from hiptoss.importers.files import read_file
from hiptoss.importers.model import NO_NAME, FoundCreature, ImportOptions, Obstacle
from hiptoss.importers.reader import NoStatBlockError, read_fighters

MAX_FILES = 20_000
# The last few are there to be refused by name, so that nobody thinks that they were read.
SUFFIXES = {".txt", ".text", ".md", ".markdown", ".htm", ".html", ".json", ".jsonl", ".db", ".yaml", ".yml"}
SUFFIXES |= {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".pdf", ".doc", ".docx", ".odt", ".rtf"}

Upload = tuple[str, bytes]  # a file's name, and what it holds


def read_many(
    files: Sequence[Path | Upload], options: ImportOptions, progress: Callable[[float], None] | None = None
) -> tuple[list[FoundCreature], list[str]]:
    """Returns the creatures of all the files, and the names of the files that hold no stat block.

    Each creature has its `file`. A file that cannot be read is one refused creature, whose `line` is 0.
    `progress` is told the share of the files that is done.
    """
    creatures: list[FoundCreature] = []
    empty: list[str] = []
    for done, file in enumerate(files, 1):
        name = printable(str(file) if isinstance(file, Path) else file[0])
        try:
            its = (
                read_file(file, options) if isinstance(file, Path) else read_fighters(file[1], name, options)
            )
        except NoStatBlockError:
            its = []
            empty.append(name)
        except ScenarioError as error:
            its = [refused_file(error)]
        for found in its:
            found.file = name
        if len(its) == 1 and its[0].keys.get("name") == NO_NAME:
            its[0].keys["name"] = PurePath(name).stem[:80].strip() or NO_NAME
        creatures += its
        if progress:
            progress(done / len(files))
    return creatures, empty


def refused_file(error: ScenarioError) -> FoundCreature:
    """Returns the refusal of a whole file in the shape of a creature's, so that both are listed alike."""
    obstacles = [Obstacle("", mistake.cause, mistake.fix) for mistake in error.mistakes]
    return FoundCreature("file", "d20", 0, obstacles=obstacles, file=error.source)


def files_in(paths: Sequence[str]) -> list[Path]:
    """Returns each file that is named, and the files that may hold stat blocks in each folder, once each."""
    files = [*islice((file for path in paths for file in _walk(path)), MAX_FILES + 1)]
    if len(files) > MAX_FILES:
        raise file_error("", "there are too many files", f"The limit is {MAX_FILES:,}: name fewer folders")
    return list(dict.fromkeys(files))


def _walk(path: str) -> Iterator[Path]:
    if not os.path.isdir(path):  # noqa: PTH112 (it never raises)
        yield Path(path)
    for folder, inner, names in os.walk(path):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$"))):
            if file.suffix.lower() in SUFFIXES and os.path.isfile(file):  # noqa: PTH113
                yield file
