"""This module decides whether a roster's plain `AC` column is ascending or descending."""

import re
from collections.abc import Collection, Iterable

from hiptoss.importers.model import FoundCreature, ImportOptions

_UNARMORED = 10  # no descending AC is higher, and few ascending ones are lower
_ONLY_IN_D20 = {"touch_ac", "flat_footed_ac", "reflex", "grapple_bonus", "base_attack"}
_BOTH_WAYS = re.compile(r"(-?\d{1,3}) ?[\[(] ?(-?\d{1,3}) ?[\])]")


def has_ascending_ac(cells: Iterable[str]) -> bool:
    """Tells whether any AC in the column is too high to be a descending one."""
    return any(cell.isdecimal() and len(cell) < 4 and int(cell) > _UNARMORED for cell in cells)


def read_armor(
    found: FoundCreature, headed: Collection[str | None], options: ImportOptions, *, upward: bool
) -> None:
    """Moves `ac` to `descending_ac` where that is what it is. `headed` has the meaning of each column."""
    keys = found.keys
    if "ac" not in keys or "descending_ac" in headed:
        keys |= {"ac": keys.pop("ascending_ac")} if "ascending_ac" in keys else {}
        return
    ac = keys["ac"]
    if "ascending_ac" in keys:
        keys["descending_ac"], keys["ac"] = ac, keys.pop("ascending_ac")
    elif isinstance(ac, str):
        if both := _BOTH_WAYS.fullmatch(ac):
            keys["descending_ac"], keys["ac"] = int(both[1]), int(both[2])
    elif (options.ac or _direction(found, ac, upward=upward)) == "descending":
        keys["descending_ac"] = keys.pop("ac")


def _direction(found: FoundCreature, ac: int, *, upward: bool) -> str:
    if ac > _UNARMORED or not _ONLY_IN_D20.isdisjoint(found.keys):
        return "ascending"
    if "thac0" in found.keys:
        found.remark("worked out", "descending_ac", "AC is descending, as there is a THAC0")
        return "descending"
    if not upward:
        cause = f"AC {ac} could be ascending or descending"
        found.refuse("ac", cause, "Say which with --ac ascending|descending")
    elif ac < _UNARMORED:
        found.remark("assumed", "ac", f"AC {ac} is ascending, like the others in its column")
    return "ascending"
