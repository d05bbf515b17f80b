"""This package reads actors exported from Foundry VTT: one, a list, or a compendium with one a line."""

from hiptoss.core.text import quoted
from hiptoss.importers.document import Document
from hiptoss.importers.foundry import d35e, ose
from hiptoss.importers.foundry.records import BrokenRecord, Record, records
from hiptoss.importers.model import FoundCreature, ImportOptions, Obstacle

_SOURCE = "Foundry VTT"
_SYSTEMS = {
    "pf1": 'Pathfinder 1e (the system "pf1")',
    "pf2e": 'Pathfinder 2e (the system "pf2e")',
    "dnd5e": 'D&D 5e (the system "dnd5e")',
    "swse": 'Star Wars Saga Edition (the system "swse")',
}
# An older export does not name its system, but only that system has these keys.
_OWN_KEYS = {"pf1": "attributes.cmbAbility", "dnd5e": "abilities.str.proficient", "pf2e": "saves.fortitude"}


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
    system = system or _system_by_layout(actor.system)
    if system.lower() in ("", "d35e") and d35e.is_actor(actor):
        return d35e.creature(actor, line, options)
    if ose.is_actor(actor):  # its forks keep the layout
        return ose.creature(actor, line, options)
    if system.lower() in ("d35e", "ose"):
        cause = f"this is a record of type {quoted(actor.text('type'))}, with no armor class or hit points"
    else:
        named = _SYSTEMS.get(system.lower())
        named = named or (f"the system {quoted(system)}" if system else "another game system")
        cause = f"this is a Foundry actor of {named}, which hiptoss does not read"
    fix = "Export a character or a monster of the D35E or OSE system, or paste its stat block"
    return FoundCreature(
        _SOURCE, "d20", line, {"name": actor.text("name")}, obstacles=[Obstacle("", cause, fix)]
    )


def _system_by_layout(sheet: Record) -> str:
    return next((system for system, path in _OWN_KEYS.items() if sheet.at(path) is not None), "")
