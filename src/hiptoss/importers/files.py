"""This module reads a file and picks one fighter from it, as a scenario's `from` does."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from hiptoss.core.errors import Mistake, ScenarioError, listed
from hiptoss.core.files import file_error
from hiptoss.core.text import folded, printable, quoted
from hiptoss.core.values import suggestion
from hiptoss.importers import reports
from hiptoss.importers.document import MAX_BYTES
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.reader import read_fighters
from hiptoss.sheets import Fighter
from hiptoss.sheets.includes import ImportedSheet

# A key that the user gives also settles what stood in the way of its twin.
_TWINS = {"descending_ac": "ac", "ac": "descending_ac", "thac0": "base_attack", "routine": "weapon"}
_KEYS = {
    "--size": "a size key",
    "--ac ascending|descending": "an ac key, or a descending_ac key if lower is better",
    "--ac ascending": "an ac key",
    "--ac descending": "a descending_ac key",
}
_MAX_NAMED = 12


def read_file(path: str | os.PathLike[str], options: ImportOptions) -> list[FoundCreature]:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise file_error(os.fspath(path), "there is no such file", "Check its name and its folder") from None
    except (OSError, ValueError) as error:
        cause = f"it cannot be read ({getattr(error, 'strerror', None) or error})"
        raise file_error(os.fspath(path), cause, "Check the path and its permissions") from None
    return read_fighters(data, os.fspath(path), options)


def parse_options(size: str | None, ac: str | None = None) -> ImportOptions:
    """Returns the options for a size and a direction of AC, as they were typed."""
    reading = Fighter.read({"size": size})
    if "size" in reading.unread:
        raise ScenarioError(mistake for mistake in reading.mistakes if mistake.key == "size")
    match folded(ac or ""):
        case "":
            return ImportOptions(reading.values.get("size"))
        case "ascending":
            return ImportOptions(reading.values.get("size"), "ascending")
        case "descending":
            return ImportOptions(reading.values.get("size"), "descending")
    raise ScenarioError([Mistake("ac", f"{quoted(ac or '')} is neither ascending nor descending", key="ac")])


def pick_creature(creatures: Sequence[FoundCreature], name: str | None, source: str) -> FoundCreature:
    """Returns the only creature, whatever he is to be called, or else the one of that name."""
    if len(creatures) == 1:
        return creatures[0]
    names = [str(found.keys.get("name", "")) for found in creatures]
    # "Orc 2" is one more Orc, unless the file has an Orc 2.
    for wanted in filter(None, (folded(name or ""), folded(name or "").rstrip("0123456789 "))):
        matches = [found for found, its in zip(creatures, names, strict=True) if folded(its) == wanted]
        if len(matches) == 1:
            return matches[0]
        if matches:
            lines = listed([str(found.line) for found in matches[:_MAX_NAMED]])
            raise file_error(
                source, f"lines {lines} are each called {quoted(name or '')}", "Rename all but one"
            )
    more = [f"{len(names) - _MAX_NAMED} others"] * (len(names) > _MAX_NAMED)
    fix = f"Pick one by name: {listed([*map(quoted, names[:_MAX_NAMED]), *more], 'or')}"
    if not name:
        raise file_error(source, f"it holds {len(names):,} creatures", fix)
    raise file_error(source, f"nobody in it is called {quoted(name)}", suggestion(name, names, fix))


class FighterLoader:
    """Loads the fighters that `from` names, reading each file only once."""

    def __init__(self) -> None:
        self._read: dict[tuple[Path, ImportOptions], list[FoundCreature]] = {}

    def __call__(self, path: Path, own: Mapping[str, object]) -> ImportedSheet:
        given = {Fighter.key_for(key.partition(".")[0]): value for key, value in own.items()}
        size, name = given.get("size"), given.get("name")
        # The reader is told of the size, so that the attack roll still comes to the printed one.
        options = parse_options(size if isinstance(size, str) else None)
        if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 (these never raise)
            raise file_error(str(path), "it is not a file", "Name a stat block or a roster")
        if (path, options) not in self._read:
            self._read[path, options] = read_file(path, options)
        found = pick_creature(self._read[path, options], None if name is None else str(name), str(path))

        answered = {key for key in given if key} | {_TWINS[key] for key in given if key in _TWINS}
        if standing := [each for each in found.obstacles if each.key.partition(".")[0] not in answered]:
            mistakes = [
                Mistake(f"line {found.line}", reports.cause(each), reports.without_flags(each.fix, _KEYS))
                for each in standing
            ]
            raise ScenarioError(mistakes, printable(str(path)))
        fighter = Fighter.partial(Fighter.read(found.keys)).edited(own)
        doubts = [each for each in found.remarks if each.basis != "worked out" and each.key not in answered]
        where = f"{fighter.name}, from {printable(path.name)}"
        warnings = [f"{where}: {reports.without_flags(line, _KEYS)}" for line in reports.by_basis(doubts)]
        return ImportedSheet(fighter.to_dict(), warnings)
