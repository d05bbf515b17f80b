"""This package reads the stat blocks of the d20 games: D&D 3.0 and 3.5, Pathfinder 1e and Star Wars d20.

They print much the same labels, in several orders. So the text is searched for labels wherever they stand
(`labels`), cut where a new creature's labels begin (`blocks`), and read by label (`creature`).
"""

from hiptoss.importers.d20.blocks import find_blocks
from hiptoss.importers.d20.columns import split_merged_columns, unfold_columns
from hiptoss.importers.d20.creature import read_block
from hiptoss.importers.document import Document, TextLine
from hiptoss.importers.model import FoundCreature, ImportOptions

__all__ = ["read"]


def read(document: Document, options: ImportOptions) -> tuple[list[FoundCreature], Document]:
    """Returns the d20 creatures, and the document with their lines blanked for the next reader."""
    lines = unfold_columns(document.lines)
    rest, creatures = list(lines), list[FoundCreature]()
    for block in find_blocks(lines):
        creatures += [read_block(each, options) for each in split_merged_columns(block)]
        for index in block.extent:
            # As a heading, it keeps what stood above this block, such as its XP, from joining the next.
            rest[index] = TextLine(lines[index].number, "", heading=index == block.extent[0])
    return creatures, document.keeping(rest) if creatures else document
