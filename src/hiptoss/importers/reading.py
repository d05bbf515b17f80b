"""Recognising what a file holds, and checking every creature that is read from it."""

from importlib import import_module
from importlib.util import find_spec

from hiptoss.core.errors import ScenarioError
from hiptoss.importers.document import Document, refusal
from hiptoss.importers.found import Found, Obstacle, Settled
from hiptoss.sheets import Fighter

_LOOKED_FOR = (
    "Looked for a D&D 3.5, Pathfinder, Star Wars d20 or old-school block (an armor class with hit points or "
    "Hit Dice), a Foundry VTT actor, and a roster with headings like Name, HP and AC"
)
_NOTHING_SETTLED = Settled()


def read_fighters(data: bytes | str, source: str = "", settled: Settled = _NOTHING_SETTLED) -> list[Found]:
    """Every creature in a file or a paste, in order. One that cannot fight as it stands has `obstacles`.

    `source` is only a name for messages. It is a `ScenarioError` if there is no creature at all.
    """
    document = Document.of(data, source)
    creatures = (
        _read("foundry", document, settled)
        or _read("rosters", document, settled)
        or _read("old_school", document, settled)
    )
    if not creatures:
        raise refusal(source, "no stat block was found", _LOOKED_FOR)
    for found in creatures:
        _check(found)
    return creatures


def _read(family: str, document: Document, settled: Settled) -> list[Found]:
    name = f"hiptoss.importers.{family}"
    reader = getattr(import_module(name), "read", None) if find_spec(name) else None
    return reader(document, settled) if reader else []


def _check(found: Found) -> None:
    """What the sheet refuses becomes an obstacle, unless the reader has said it better."""
    if found.game == "star-wars" and "defense" not in Fighter.model_fields:
        return
    try:
        Fighter.from_dict(found.keys)
    except ScenarioError as error:
        said = {obstacle.key for obstacle in found.obstacles}
        found.obstacles += [Obstacle(m.key, m.cause, m.fix) for m in error.mistakes if m.key not in said]
