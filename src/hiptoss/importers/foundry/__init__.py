"""This package reads actors exported from Foundry VTT: one, a list, or a compendium with one a line."""

from hiptoss.core.text import quoted
from hiptoss.importers.document import Document
from hiptoss.importers.foundry import d35e, ose
from hiptoss.importers.foundry.records import BrokenRecord, Record, records
from hiptoss.importers.model import FoundCreature, ImportOptions, Obstacle

_SOURCE = "Foundry VTT"


def read(document: Document, options: ImportOptions) -> list[FoundCreature]:
    if not document.text.lstrip().startswith(("{", "[")):
        return []
    creatures, is_export = [], False
    for line, record in records(document.text):
        if isinstance(record, BrokenRecord):
            is_export |= record.is_actor
            cause = f"the JSON is broken at line {record.line}: {record.why}"
            creatures.append(
                FoundCreature(_SOURCE, "d20", line, obstacles=[Obstacle("", cause, "Export it again")])
            )
        elif record.is_document:
            is_export = True
            creatures.append(_creature(record, line, options))
    return creatures if is_export else []


def _creature(actor: Record, line: int, options: ImportOptions) -> FoundCreature:
    system = actor.text("_stats.systemId") or actor.text("flags.exportSource.system")
    if system.lower() in ("", "d35e") and d35e.is_actor(actor):
        return d35e.creature(actor, line, options)
    if ose.is_actor(actor):  # its forks keep the layout
        return ose.creature(actor, line, options)
    if system.lower() in ("d35e", "ose"):
        cause = f"this is a record of type {quoted(actor.text('type'))}, with no armor class or hit points"
    else:
        cause = f"this actor is of {f'the system {quoted(system)}' if system else 'another game system'}"
    fix = "Export a character or a monster of the D35E or OSE system, or paste its stat block"
    return FoundCreature(
        _SOURCE, "d20", line, {"name": actor.text("name")}, obstacles=[Obstacle("", cause, fix)]
    )
