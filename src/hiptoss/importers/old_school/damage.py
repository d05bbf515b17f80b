"""This module reads damage as the old books print it: `1d6+1`, `2-8`, `1d6 or by weapon`, `1 point`."""

import re
from typing import NamedTuple

from hiptoss.core.dice import Dice

_USUAL_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 100)
_ANY_WEAPON = ((1, 6),)

# "+ 2d8 hug" and "+ 1 level" are other effects, not a bonus.
_BONUS = r"(?: ?(?P<bonus>[-+] ?\d{1,3})(?![\d%]|d\d|-\d| ?(?:levels?|rounds?|turns?|per|to hit)\b|/r))?"
_ROLLED = re.compile(
    r"(?<![\w+])(?:(?P<count>\d{0,3})d(?P<sides>\d{1,3})|(?P<low>\d{1,3}) ?(?:-|to) ?(?P<high>\d{1,3}))"
    rf"(?![\d']|d\d){_BONUS}"
)
_FLAT = re.compile(r"(\d{1,3})(?: ?(?:hp|hit points?|points?|pts?|damage|each)\b|$| ?(?=\+)| (?=[a-z]+$))")
_BY_WEAPON = re.compile(rf"\bweapons?(?: type)?{_BONUS}")


class OldSchoolDamage(NamedTuple):
    dice: Dice
    rest: str  # the words around it
    is_assumed: bool = False
    effects: str = ""  # listed beside it, with no dice of their own


def has_dice(text: str) -> bool:
    return bool(_ROLLED.search(text))


def read_damage(text: str) -> OldSchoolDamage | None:
    """Returns the first damage in some text, which is in lower case."""
    if found := _ROLLED.search(text):
        if found["sides"]:
            dice: Dice | None = Dice(((int(found["count"] or 1), int(found["sides"])),))
        else:
            dice = dice_for_range(int(found["low"]), int(found["high"]))
        return dice and OldSchoolDamage(dice._replace(bonus=dice.bonus + _bonus(found)), _around(found))
    if (found := _FLAT.match(text)) and int(found[1]):
        return OldSchoolDamage(Dice(bonus=int(found[1])), _around(found))
    if found := _BY_WEAPON.search(text):
        return OldSchoolDamage(Dice(_ANY_WEAPON, _bonus(found)), "weapon", is_assumed=True)
    return None


def dice_for_range(low: int, high: int) -> Dice | None:
    """Returns 2d4 for 2-8, and 1d6+1 for 2-7. Whichever dice fit a range, their mean is the same."""
    if high <= low:
        return None
    counts = [count for count in (low, *range(1, low + 2)) if count and (high - low) % count == 0]
    count = next((count for count in counts if (high - low) // count + 1 in _USUAL_SIDES), 1)
    return Dice(((count, (high - low) // count + 1),), low - count)


def _bonus(found: re.Match[str]) -> int:
    return int((found["bonus"] or "0").replace(" ", ""))


def _around(found: re.Match[str]) -> str:
    return f"{found.string[: found.start()]} {found.string[found.end() :]}".strip()
