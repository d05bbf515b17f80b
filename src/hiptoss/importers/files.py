"""This module reads a file and picks one fighter from it, as a scenario's `from` does."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.files import file_error, read_bytes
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
# What a scenario has in place of each flag that a remark may name.
_KEYS = {
    "--size": "a size key",
    "--ac ascending|descending": "an ac key, or a descending_ac key if lower is better",
    "--ac ascending": "an ac key",
    "--ac descending": "a descending_ac key",
}
_MAX_NAMED = 12


def read_file(path: str | os.PathLike[str], options: ImportOptions) -> list[FoundCreature]:
    if not os.path.exists(path):  # noqa: PTH110 (it never raises)
        raise file_error(path, "there is no such file", "Check its name and its folder")
    return read_fighters(read_bytes(path, MAX_BYTES), os.fspath(path), options)


def parse_options(size: str | None, ac: str | None = None) -> ImportOptions:
    """Returns the options for a size and a direction of AC, as they were typed."""
    parsed = Fighter.read({"size": size})
    if "size" in parsed.unread:
        raise ScenarioError(mistake for mistake in parsed.mistakes if mistake.key == "size")
    for direction in (None, "ascending", "descending"):
        if folded(ac or "") == (direction or ""):
            return ImportOptions(parsed.values.get("size"), direction)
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
            lines = reports.some_of([str(found.line) for found in matches], _MAX_NAMED)
            raise file_error(
                source, f"lines {lines} are each called {quoted(name or '')}", "Rename all but one"
            )
    fix = f"Pick one by name: {reports.some_of([*map(quoted, names)], _MAX_NAMED, 'or')}"
    if not name:
        raise file_error(source, f"it holds {len(names):,} creatures", fix)
    raise file_error(source, f"nobody in it is called {quoted(name)}", suggestion(name, names, fix))


def load_fighter(
    path: Path, own: Mapping[str, object], known: dict[object, list[FoundCreature]]
) -> ImportedSheet:
    """Loads the fighter that `from` names, with his own keys. `known` has the files read before."""
    given = {Fighter.key_for(key.partition(".")[0]): value for key, value in own.items()}
    size, name = given.get("size"), given.get("name")
    # The reader is told of the size, so that the attack roll still comes to the printed one.
    options = parse_options(size if isinstance(size, str) else None)
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 (these never raise)
        raise file_error(str(path), "it is not a file", "Name a stat block or a roster")
    if (path, options) not in known:
        known[path, options] = read_file(path, options)
    found = pick_creature(known[path, options], None if name is None else str(name), str(path))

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
