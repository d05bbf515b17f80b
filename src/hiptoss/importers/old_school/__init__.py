"""This package reads the stat blocks of B/X and its heirs, Swords & Wizardry, Basic Fantasy and AD&D."""

from hiptoss.core.limits import MAX_NAME_LENGTH
from hiptoss.importers.document import Document
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.old_school.blocks import blocks
from hiptoss.importers.old_school.creature import is_creature, read_creature
from hiptoss.importers.old_school.tables import tables_as_blocks
from hiptoss.importers.text_lines import normalize_text


def read(document: Document, options: ImportOptions) -> list[FoundCreature]:
    lines = list(tables_as_blocks(document.lines))
    creatures = [read_creature(block, options) for block in blocks(lines) if is_creature(block)]
    if "*," in document.text:
        _restore_asterisks(creatures, document.text.split("\n"))
    return creatures


def _restore_asterisks(creatures: list[FoundCreature], raw_lines: list[str]) -> None:
    """Puts back an asterisk within a name, as in `Golem*, Lesser`, which was taken for Markdown."""
    for found in creatures:
        printed = normalize_text(raw_lines[found.line - 1][:MAX_NAME_LENGTH])
        if printed.replace("*,", ",", 1) == found.keys["name"]:
            found.keys["name"] = printed
