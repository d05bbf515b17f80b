"""This module recognises what a file holds, and checks every creature that is read from it."""

from hiptoss.core.errors import ScenarioError
from hiptoss.core.files import file_error
from hiptoss.importers import d20, foundry, old_school, rosters
from hiptoss.importers.document import Document
from hiptoss.importers.model import FoundCreature, ImportOptions, Obstacle
from hiptoss.sheets import Fighter

_LOOKED_FOR = (
    "Looked for a D&D 3.5, Pathfinder, Star Wars d20 or old-school block (an armor class with hit points or "
    "Hit Dice), a Foundry VTT actor, and a roster with headings like Name, HP and AC"
)
_NO_OPTIONS = ImportOptions()


def read_fighters(
    data: bytes | str, source: str = "", options: ImportOptions = _NO_OPTIONS
) -> list[FoundCreature]:
    """Returns every creature in a file or a paste, in order. One that cannot fight has `obstacles`.

    `source` is only a name for messages. It is a `ScenarioError` if there is no creature at all.
    """
    document = Document.of(data, source)
    creatures = (
        foundry.read(document, options) or rosters.read(document, options) or _blocks(document, options)
    )
    if not creatures:
        raise file_error(source, "no stat block was found", _LOOKED_FOR)
    for found in creatures:
        _check(found)
    return creatures


def _blocks(document: Document, options: ImportOptions) -> list[FoundCreature]:
    """Reads a page that may mix games. The d20 reader, which has more to go by, goes first."""
    creatures, rest = d20.read(document, options)
    return sorted([*creatures, *old_school.read(rest, options)], key=lambda found: found.line)


def _check(found: FoundCreature) -> None:
    """Turns what the sheet refuses into obstacles, unless the reader has said it better."""
    try:
        Fighter.from_dict(found.keys)
    except ScenarioError as error:
        said = {obstacle.key for obstacle in found.obstacles}
        found.obstacles += [Obstacle(m.key, m.cause, m.fix) for m in error.mistakes if m.key not in said]
