"""This module recognizes what a file holds, and checks every creature that is read from it."""

import re

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.text import printable, quoted
from hiptoss.importers import d20, foundry, obsidian, old_school, rosters, vocabulary, wrong_files
from hiptoss.importers.document import Document
from hiptoss.importers.model import FoundCreature, ImportOptions, Obstacle
from hiptoss.sheets import Fighter

_LOOKED_FOR = (
    "Looked for a D&D 3.5, Pathfinder, Star Wars d20 or old-school block (an armor class with hit points or "
    "Hit Dice), a Foundry VTT actor, and a roster with headings like Name, HP and AC"
)
_NO_OPTIONS = ImportOptions()
_OTHER_NAME = re.compile(r" \([^\W\d][^\d():=]*\)$")  # as in "Efreeti (Lesser)"
_NOT_OF_A_NAME = re.compile(
    r"[:;=|()\[\]{}]|\b(?:AC|HD|hp|HP|CR|XP|THAC0|Init)\b|\b(?:Hit Dice|Armou?r Class|Senses)\b|\dd\d"
)


class NoStatBlockError(ScenarioError):
    """The file could be read, and holds no creature."""


def read_fighters(
    data: bytes | str, source: str = "", options: ImportOptions = _NO_OPTIONS
) -> list[FoundCreature]:
    """Returns every creature in a file or a paste, in order. One that cannot fight has `obstacles`.

    `source` is only a name for messages. It is a `ScenarioError` if there is no creature at all: a
    `WrongFileError` if the file is known to be something else, such as a scenario or a PDF.
    """
    if isinstance(data, bytes):
        wrong_files.refuse_binary(data, source)
    document = Document.of(data, source)
    wrong_files.refuse_fight(document)
    creatures = (
        _without_punches(foundry.read(document, options))
        or rosters.read(document, options)
        or _without_punches(_blocks(document, options))
    )
    if not creatures:
        raise NoStatBlockError([Mistake("", "no stat block was found", _LOOKED_FOR)], printable(source))
    for found in creatures:
        if "notes" in found.keys:  # they are printed last, under the figures
            found.keys["notes"] = found.keys.pop("notes")
        _check(found)
    return creatures


def refuse_as_scenario(data: bytes, source: str = "") -> None:
    """Raises a `WrongFileError` if what failed to open as a scenario is a stat block, a PDF or the like."""
    try:
        read_fighters(data, source)
    except wrong_files.WrongFileError as error:
        if error.kind not in ("scenario", "saved fight"):
            raise error from None
    except ScenarioError:
        return
    else:
        raise wrong_files.WrongFileError("stat block", source) from None


def _blocks(document: Document, options: ImportOptions) -> list[FoundCreature]:
    """Reads a page that may mix games. Each reader leaves the lines that it has not taken to a looser one."""
    lines, other_games = wrong_files.without_other_games(document.lines)
    in_notes, rest = obsidian.read(document.text, lines, options)
    of_d20, rest = d20.read(rest, options)
    of_old_school = old_school.read(document.text, rest, options)
    creatures = sorted([*in_notes, *of_d20, *of_old_school], key=lambda found: found.line)
    for found in creatures:
        if _NOT_OF_A_NAME.search(_OTHER_NAME.sub("", name := found.keys.get("name", ""))):
            found.doubt("name", f"the name {quoted(name)} may hold a part of the block")
    return wrong_files.refuse_other_games(creatures, other_games, document.source)


def _without_punches(creatures: list[FoundCreature]) -> list[FoundCreature]:
    """Takes the punch away from each creature whose attacks are all claws, teeth and the like."""
    for found in creatures:
        names = [weapon.get("name", "") for weapon in found.weapons if not weapon.get("ranged")]
        if names and all(map(vocabulary.is_natural, names)):
            found.keys.setdefault("unarmed", False)
    return creatures


def _check(found: FoundCreature) -> None:
    """Turns what the sheet refuses into obstacles, unless the reader has said it better."""
    if found.obstacles and found.keys.keys() <= {"name"}:  # it was refused whole, and nothing was read
        return
    try:
        Fighter.from_dict(found.keys)
    except ScenarioError as error:
        said = {obstacle.key for obstacle in found.obstacles}
        found.obstacles += [Obstacle(m.key, m.cause, m.fix) for m in error.mistakes if m.key not in said]
