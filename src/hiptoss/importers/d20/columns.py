"""This module separates creatures that stand in columns, even if a paste has run their cells together."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hiptoss.importers.d20.blocks import D20Block
from hiptoss.importers.d20.header import SIZE_AND_TYPE
from hiptoss.importers.d20.labels import Stat, stat_named
from hiptoss.importers.text_lines import TextLine

_MAX_ROWS_ABOVE = 5  # the row of initiatives, for the names, sizes and Hit Dice
_MAX_STRAY_LINES = 3  # in a row, where a cell has spilled out of the table
UNKNOWN_CELL = "?"  # in place of a value that could not be shared out
_HIT_POINTS = re.compile(r"\dhp\)|\d\shp\)", re.IGNORECASE)
_NEXT_ATTACK = r"(?<=\))\s(?=[A-Z\d+])"
_BETWEEN_CELLS = {
    Stat.HIT_DICE: r"(?<=hp\))\s(?=\d)",
    Stat.INITIATIVE: r"(?<=[\d)])\s(?=[-+]\d)",
    Stat.ARMOR_CLASS: r"(?<=[\d)])\s(?=\d+\s?[(,])",
    Stat.BASE_AND_GRAPPLE: r"\s(?=[-+]\d+/)",
    Stat.ATTACK: _NEXT_ATTACK,
    Stat.FULL_ATTACK: _NEXT_ATTACK,
}
# These have their label in every cell.
_IN_EACH_CELL = {
    Stat.FORTITUDE: re.compile(r"\bFort:?\s([-+]\d*)"),
    Stat.REFLEX: re.compile(r"\bRef:?\s([-+]\d*)"),
    Stat.WILL: re.compile(r"\bWill:?\s([-+]\d*)"),
    Stat.ABILITIES: re.compile(r"\bStr\s[-\d]+,\sDex\s[-\d]+,\sCon\s[-\d]+"),
}


def unfold_columns(lines: Sequence[TextLine]) -> tuple[list[TextLine], dict[int, int]]:
    """Returns the lines, with each table of creatures written out as one block after another.

    It also returns the number of the table that each of those new lines is from, by the line's index.
    """
    keys = [at for at, line in enumerate(lines) if len(line.cells) > 2 and _is_initiative_row(line)]
    tops = [_top(lines, key, above + 1) for above, key in pairwise([-1, *keys])]
    result, tables, done = list[TextLine](), dict[int, int](), 0
    for key, (top, limit) in zip(keys, pairwise([*tops, len(lines)]), strict=True):
        bottom = _bottom(lines, key, limit)
        result += lines[done:top]
        start = len(result)
        result += _column_lines(lines[top:bottom], lines[key])
        tables |= dict.fromkeys(range(start, len(result)), key)
        done = bottom
    return [*result, *lines[done:]], tables


def _is_initiative_row(line: TextLine) -> bool:
    values = [cell for cell in line.cells[1:] if cell]
    is_labeled = stat_named(line.cells[0]) is Stat.INITIATIVE
    return is_labeled and len(values) > 1 and all(value[0] in "+-0123456789" for value in values)


def _top(lines: Sequence[TextLine], key: int, limit: int) -> int:
    top = key
    while top > max(limit, key - _MAX_ROWS_ABOVE) and _may_be_header_row(lines[top - 1]):
        top -= 1
    return top


def _may_be_header_row(line: TextLine) -> bool:
    if not line.cells:
        return False
    field = stat_named(line.cells[0])
    return field in (Stat.HIT_DICE, Stat.HIT_POINTS) or (field is None and _is_heading(line))


def _is_heading(row: TextLine) -> bool:
    first = row.cells[0].lower()
    return not first.endswith(":") or first.startswith(("size", "type", "name"))


def _bottom(lines: Sequence[TextLine], key: int, limit: int) -> int:
    bottom = key + 1
    for at in range(bottom, limit):
        cells = lines[at].cells
        if lines[at].heading or at - bottom > _MAX_STRAY_LINES:
            break
        if cells and stat_named(cells[0]) in (Stat.HIT_DICE, Stat.INITIATIVE):
            break
        if cells and (at == bottom or len(cells) == len(lines[key].cells)):
            bottom = at + 1
    return bottom


def _column_lines(rows: Sequence[TextLine], key: TextLine) -> Iterator[TextLine]:
    """Yields each column as a block. `key` is the row of initiatives, which shows the columns in use."""
    used = [column for column, cell in enumerate(key.cells) if column and cell]
    rows = [row for row in rows if any(row.cells)]
    for nth, column in enumerate(used):
        for row in rows:
            filled = [cell for cell in row.cells if cell]
            is_top = row is rows[0] and not stat_named(row.cells[0])
            if len(row.cells) > used[-1]:
                text = row.cells[column] if is_top else f"{row.cells[0]} {row.cells[column]}"
            elif len(filled) == len(used) and not stat_named(filled[0]) and _is_heading(row):
                text = filled[nth]  # a paste drops the empty corner
            elif len(filled) <= 2:
                text = row.text  # one cell across all the columns
            else:
                text = f"{row.cells[0]} {row.cells[column] if column < len(row.cells) else ''}"
            yield TextLine(row.number, text.strip(), heading=int(is_top))
        yield TextLine(rows[-1].number, "")


def split_merged_columns(block: D20Block) -> list[D20Block]:
    """Returns a block for each creature whose hit points stand on the Hit Dice line."""
    creatures = len(_HIT_POINTS.findall(block.fields.get(Stat.HIT_DICE, "")))
    if creatures < 2:
        return [block]
    cells = {field: _cells(block, field, creatures) for field in block.fields}
    doubt = f"{creatures} creatures stood in columns that the paste has run together"
    block = block._replace(shares_prose=True)
    return [
        block._replace(head=head, fields={field: cells[field][nth] for field in cells}, text="", doubt=doubt)
        for nth, head in enumerate(_heads(block, creatures))
    ]


def _cells(block: D20Block, field: Stat, creatures: int) -> list[str]:
    value = block.fields[field].strip()
    lines = re.split("[\n\f]", value)
    if field in _IN_EACH_CELL:
        cells = _IN_EACH_CELL[field].findall(block.text)
    elif field in _BETWEEN_CELLS:
        # A paste interleaves the lines of cells that wrap, and they cannot be told apart again.
        cells = re.split(_BETWEEN_CELLS[field], value)
        cells = cells if len(lines) == 1 or cells == lines else []
    else:
        cells = []
    return cells if len(cells) == creatures else [UNKNOWN_CELL] * creatures


def _heads(block: D20Block, creatures: int) -> list[list[TextLine]]:
    """Returns a name and a size for each of the creatures whose columns have run together."""
    sized = [at for at, line in enumerate(block.head) if SIZE_AND_TYPE.search(line.text)]
    sizes = [size[0] for at in sized for size in SIZE_AND_TYPE.finditer(block.head[at].text)]
    on_one_line = bool(sized) and len(SIZE_AND_TYPE.findall(block.head[sized[-1]].text)) >= creatures
    if not on_one_line and len(sized) < creatures:
        return [[]] * creatures
    above = [line.text for line in block.head[: sized[-1 if on_one_line else -creatures]]]
    names = above[-creatures:]
    if on_one_line or len(names) < creatures:
        names = [f"{' '.join(above[-1:])[:80]} (column {nth + 1})" for nth in range(creatures)]
    return [
        [TextLine(block.line, name, heading=1), TextLine(block.line, size)]
        for name, size in zip(names, sizes[-creatures:], strict=True)
    ]
