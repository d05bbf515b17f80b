"""Tables that give several creatures a column each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from hiptoss.importers.d20.labels import Field, field_named
from hiptoss.importers.document import TextLine

_MAX_ROWS_ABOVE = 5  # the initiative: names, sizes, Hit Dice
_MAX_STRAY_LINES = 3  # in a row, where a cell has spilled out of the table


def one_after_another(lines: Sequence[TextLine]) -> list[TextLine]:
    """The lines, with each such table written out as one block after another."""
    keys = [at for at, line in enumerate(lines) if len(line.cells) > 2 and _is_initiative_row(line)]
    tops = [_top(lines, key, above + 1) for above, key in pairwise([-1, *keys])]
    result, done = list[TextLine](), 0
    for key, (top, limit) in zip(keys, pairwise([*tops, len(lines)]), strict=True):
        bottom = _bottom(lines, key, limit)
        result += [*lines[done:top], *_written_out(lines[top:bottom], lines[key])]
        done = bottom
    return [*result, *lines[done:]]


def _is_initiative_row(line: TextLine) -> bool:
    values = [cell for cell in line.cells[1:] if cell]
    is_labelled = field_named(line.cells[0]) is Field.INITIATIVE
    return is_labelled and len(values) > 1 and all(value[0] in "+-0123456789" for value in values)


def _top(lines: Sequence[TextLine], key: int, limit: int) -> int:
    top = key
    while top > max(limit, key - _MAX_ROWS_ABOVE) and _may_head(lines[top - 1]):
        top -= 1
    return top


def _may_head(line: TextLine) -> bool:
    if not line.cells:
        return False
    field = field_named(line.cells[0])
    return field in (Field.HIT_DICE, Field.HIT_POINTS) or (field is None and _is_heading(line))


def _is_heading(row: TextLine) -> bool:
    first = row.cells[0].lower()
    return not first.endswith(":") or first.startswith(("size", "type", "name"))


def _bottom(lines: Sequence[TextLine], key: int, limit: int) -> int:
    bottom = key + 1
    for at in range(bottom, limit):
        cells = lines[at].cells
        if lines[at].heading or at - bottom > _MAX_STRAY_LINES:
            break
        if cells and field_named(cells[0]) in (Field.HIT_DICE, Field.INITIATIVE):
            break
        if cells and (at == bottom or len(cells) == len(lines[key].cells)):
            bottom = at + 1
    return bottom


def _written_out(rows: Sequence[TextLine], key: TextLine) -> Iterator[TextLine]:
    used = [column for column, cell in enumerate(key.cells) if column and cell]
    rows = [row for row in rows if any(row.cells)]
    for nth, column in enumerate(used):
        for row in rows:
            filled = [cell for cell in row.cells if cell]
            is_top = row is rows[0] and not field_named(row.cells[0])
            if len(row.cells) > used[-1]:
                text = row.cells[column] if is_top else f"{row.cells[0]} {row.cells[column]}"
            elif len(filled) == len(used) and not field_named(filled[0]) and _is_heading(row):
                text = filled[nth]  # a paste drops the empty corner
            elif len(filled) <= 2:
                text = row.text  # one cell across all the columns
            else:
                text = f"{row.cells[0]} {row.cells[column] if column < len(row.cells) else ''}"
            yield TextLine(row.number, text.strip(), heading=int(is_top))
        yield TextLine(rows[-1].number, "")
