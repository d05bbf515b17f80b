"""Creatures that stood in columns until a paste ran their cells together."""

import re

from hiptoss.importers.d20.blocks import Block
from hiptoss.importers.d20.identity import SIZE_AND_TYPE
from hiptoss.importers.d20.labels import Field
from hiptoss.importers.document import TextLine

UNPARTED = "?"  # in place of a value that could not be shared out

_HIT_POINTS = re.compile(r"\dhp\)|\d\shp\)", re.IGNORECASE)
_NEXT_ATTACK = r"(?<=\))\s(?=[A-Z\d+])"
_BETWEEN_CELLS = {
    Field.HIT_DICE: r"(?<=hp\))\s(?=\d)",
    Field.INITIATIVE: r"(?<=[\d)])\s(?=[-+]\d)",
    Field.ARMOR_CLASS: r"(?<=[\d)])\s(?=\d+\s?[(,])",
    Field.BASE_AND_GRAPPLE: r"\s(?=[-+]\d+/)",
    Field.ATTACK: _NEXT_ATTACK,
    Field.FULL_ATTACK: _NEXT_ATTACK,
}
# These have their label in every cell.
_IN_EACH_CELL = {
    Field.REFLEX: re.compile(r"\bRef\s([-+]\d*)"),
    Field.ABILITIES: re.compile(r"\bStr\s[-\d]+,\sDex\s[-\d]+,\sCon\s[-\d]+"),
}


def parted(block: Block) -> list[Block]:
    """A block for each creature whose hit points stand on the Hit Dice line."""
    creatures = len(_HIT_POINTS.findall(block.fields.get(Field.HIT_DICE, "")))
    if creatures < 2:
        return [block]
    cells = {field: _cells(block, field, creatures) for field in block.fields}
    doubt = f"{creatures} creatures stood in columns that the paste has run together"
    return [
        block._replace(head=head, fields={field: cells[field][nth] for field in cells}, text="", doubt=doubt)
        for nth, head in enumerate(_heads(block, creatures))
    ]


def _cells(block: Block, field: Field, creatures: int) -> list[str]:
    value = block.fields[field].strip()
    lines = re.split("[\n\f]", value)
    if field in _IN_EACH_CELL:
        cells = _IN_EACH_CELL[field].findall(block.text)
    elif field in _BETWEEN_CELLS:
        # Cells that wrap are dealt out line by line, and no rule can sort them again.
        cells = re.split(_BETWEEN_CELLS[field], value)
        cells = cells if len(lines) == 1 or cells == lines else []
    else:
        cells = []
    return cells if len(cells) == creatures else [UNPARTED] * creatures


def _heads(block: Block, creatures: int) -> list[list[TextLine]]:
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
