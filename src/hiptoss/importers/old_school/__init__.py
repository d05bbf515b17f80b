"""This package reads the stat blocks of B/X and its heirs, Swords & Wizardry, Basic Fantasy and AD&D.

The text is searched for labels (`labels`) and cut into blocks (`blocks`). The figures go on the sheet
(`creature`), and the words around them (`traits`) become defenses, effects and notes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from hiptoss.core.limits import MAX_NAME_LENGTH
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.old_school import traits
from hiptoss.importers.old_school.blocks import find_blocks
from hiptoss.importers.old_school.creature import is_creature, read_creature
from hiptoss.importers.old_school.defenses import hit_only_by
from hiptoss.importers.old_school.names import read_title
from hiptoss.importers.old_school.tables import tables_as_blocks
from hiptoss.importers.text_lines import TextLine, normalize_text

__all__ = ["is_creature", "read", "read_creature", "read_title"]

_DAGGER = re.compile(r"(?:AC|Class)(?:</?\w+>|\W){1,8}\d\d?(?: \(\d\d?\))? ?([†‡])")


def read(text: str, lines: Sequence[TextLine], options: ImportOptions) -> list[FoundCreature]:
    """Returns the creatures in the lines. `text` is the whole file, with its markup."""
    creatures = [*_read_blocks([*tables_as_blocks(lines)], options)]
    if any(mark in text for mark in ("*,", "†", "‡")):
        _restore_marks(creatures, text.split("\n"))
    return creatures


def _read_blocks(lines: Sequence[TextLine], options: ImportOptions) -> Iterator[FoundCreature]:
    titled = [(block, read_title(block)) for block in find_blocks(lines) if is_creature(block)]
    starts = [block.row - title.rows_above for block, title in titled] + [len(lines)]
    earlier: dict[str, str] = {}
    # The creatures in a table's columns share the description under the last.
    last_in_table = {title.line: at for at, (_, title) in enumerate(titled) if lines[starts[at]].cells}
    for at, (block, title) in enumerate(titled):
        # A main entry has a heading of its own, and no figures.
        between = lines[titled[at - 1][0].row if at else 0 : starts[at]]
        earlier |= traits.named_texts(dropwhile(lambda line: not line.heading, between))
        last = last_in_table.get(title.line, at) if lines[starts[at]].cells else at
        described = traits.described_traits(*titled[last], lines, starts[last + 1])
        yield read_creature(block, title, [*traits.with_main_entries(described, earlier)], options)


def _restore_marks(creatures: list[FoundCreature], raw_lines: list[str]) -> None:
    """Reads marks that were taken for markup: the asterisk of `Golem*, Lesser`, and a dagger by the AC."""
    for found, following in zip(creatures, [*creatures[1:], None], strict=False):
        printed = normalize_text(raw_lines[found.line - 1][:MAX_NAME_LENGTH])
        if printed.replace("*,", ",", 1) == found.keys["name"]:
            found.keys["name"] = printed
        end = min(following.line - 1 if following else len(raw_lines), found.line + 3)
        if dagger := _DAGGER.search(" ".join(raw_lines[found.line - 1 : end])):
            hit_only_by(found, ["magic", "silver"] if dagger[1] == "†" else ["magic"])
