"""This package reads notes that were written for Obsidian's Fantasy Statblocks plugin.

The keys of each note (`notes`) are turned into a block of its game, which that game's reader then reads.
"""

from collections.abc import Sequence

from hiptoss.importers import d20, old_school
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.obsidian import d20_note, old_school_note
from hiptoss.importers.obsidian.notes import find_notes, is_d20
from hiptoss.importers.old_school import traits
from hiptoss.importers.text_lines import TextLine


def read(
    text: str, lines: Sequence[TextLine], options: ImportOptions
) -> tuple[list[FoundCreature], Sequence[TextLine]]:
    """Returns the creatures in the text's notes, and its lines with those notes blanked."""
    creatures, taken = list[FoundCreature](), set[int]()
    for first, last, note in find_notes(text):
        if is_d20(note):
            creatures.append(d20.read_block(d20_note.block_of(note, first), options))
        else:
            block, listed = old_school_note.block_of(note, first)
            if not old_school.is_creature(block):
                continue
            described = listed or traits.traits_below(lines[last : last + traits.MAX_LINES])
            creatures.append(
                old_school.read_creature(block, old_school.read_title(block), described, options)
            )
        taken.update(range(first, last + 1))
    return creatures, [
        TextLine(line.number, "", heading=1) if line.number in taken else line for line in lines
    ]
