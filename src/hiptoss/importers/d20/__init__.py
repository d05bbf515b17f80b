"""This package reads the stat blocks of D&D 3.0 and 3.5, Pathfinder 1e, d20 Modern and Star Wars d20.

They print much the same labels, in several orders. So the text is searched for labels wherever they stand
(`labels`), cut where a new creature's labels begin (`blocks`), and read by label (`creature`).
"""

from collections.abc import Sequence

from hiptoss.importers.d20.blocks import find_blocks
from hiptoss.importers.d20.columns import split_merged_columns, unfold_columns
from hiptoss.importers.d20.creature import read_block
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.text_lines import TextLine

__all__ = ["read", "read_block"]


def read(page: Sequence[TextLine], options: ImportOptions) -> tuple[list[FoundCreature], Sequence[TextLine]]:
    """Returns the d20 creatures, and the page with their lines blanked for the next reader."""
    creatures: list[FoundCreature] = []
    lines, tables = unfold_columns(page)
    rest, blocks = list(lines), list(find_blocks(lines))
    # What follows a table of creatures describes them all.
    prose = {tables.get(block.extent[0]): block.prose for block in blocks}
    for block in blocks:
        if (table := tables.get(block.extent[0])) is not None:
            block = block._replace(prose=prose[table], shares_prose=True)
        creatures += [read_block(each, options) for each in split_merged_columns(block)]
        for index in block.extent:
            # As a heading, it keeps what stood above this block, such as its XP, from joining the next.
            rest[index] = TextLine(lines[index].number, "", heading=index == block.extent[0])
    return creatures, rest if creatures else page
