"""This module reads armor class, and decides whether it is ascending or descending."""

import re

from hiptoss.core.text import quoted
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.old_school.blocks import OldSchoolBlock
from hiptoss.importers.old_school.checks import TWO_FORMS_ADD_UP_TO, UNARMORED
from hiptoss.importers.old_school.defenses import hit_only_by
from hiptoss.importers.old_school.editions import BASIC_FANTASY, Edition

_TOO_LOW_TO_ASCEND = 2

_FIGURE = r"([-+]? ?\d{1,3})(?![\d%]|d\d)"
_ARMOR = re.compile(rf"{_FIGURE}\*? ?(?:([\[(/]) ?(?:aac:? ?)?{_FIGURE} ?(?:[\])]|$))?", re.IGNORECASE)
_SIDE_BY_SIDE = re.compile(r"(?:-?\d{1,2}(?: ?[\[(][^\])]{1,4}[\])])?(?: |$)){2,}+")
_UNARMORED_AC = re.compile(r" ?\(\d+\)")
# Basic Fantasy marks the armor class of a creature that only some weapons can harm.
_MARKS = {"s": ("silver", "magic"), "m": ("magic",), "c": ("cold iron", "magic")}
_WEAPON_MARK = re.compile(r"\(([smc])\)", re.IGNORECASE)
_DAMAGE_RANGE = re.compile(r"\d+-\d")
_SIGNED_MORALE = re.compile(r"[-+][0-4](?![\d%])")
_MOVE_AND_ENCOUNTER_MOVE = re.compile(r"\d'? ?\(\d{1,3}'?\)|\d\"")


def read_armor(found: FoundCreature, block: OldSchoolBlock, edition: Edition, options: ImportOptions) -> None:
    values = block.values
    for label, key in (("aac", "ac"), ("dac", "descending_ac")):
        if figure := _ARMOR.match(values.get(label, "")):
            found.keys[key] = _number(figure[1])
    printed = values.get("ac", "")
    armor = _ARMOR.match(printed)
    if not armor:
        if not found.keys.keys() & {"ac", "descending_ac"}:
            cause = f"{quoted(printed)} is not an armor class" if printed else "the block has no armor class"
            found.refuse("ac", cause, "Add one to the block, like AC 7 [12]")
        return
    whole_hit_dice = re.sub(r"\*|[-+/]\d", "", values.get("hd", ""))
    if _SIDE_BY_SIDE.fullmatch(printed) and _SIDE_BY_SIDE.fullmatch(whole_hit_dice):
        cause = f"{quoted(printed)} is several creatures side by side, and their columns are lost"
        found.refuse("ac", cause, "Keep one column, or put tabs or | between them")
        return

    first, rest = _number(armor[1]), printed[armor.end() :]
    if armor[3] and _are_both_forms(first, _number(armor[3]), armor[2]):
        _read_both_forms(found, first, _number(armor[3]))
    elif "ac" in found.keys or "descending_ac" in found.keys:
        found.keys.setdefault("descending_ac" if "ac" in found.keys else "ac", first)
    else:
        rest = printed[armor.end(1) :]
        _read_alone(found, first, block, edition, options)
    if mark := _WEAPON_MARK.search(rest):
        hit_only_by(found, _MARKS[mark[1].lower()])
    if any(map(str.isdigit, rest)) and not (edition is BASIC_FANTASY and _UNARMORED_AC.fullmatch(rest)):
        found.note(f"AC: {printed}")
    elif any(map(str.isdigit, rest)):
        found.remark("left out", "ac", f"the second armor class of {quoted(printed)}, which is without armor")


def _number(text: str) -> int:
    return int(text.replace(" ", ""))


def _are_both_forms(first: int, second: int, bracket: str) -> bool:
    """Tells `7 (12)` from Basic Fantasy's `15 (13)`, whose second figure is the AC without armor."""
    if bracket == "[" and min(first, second) <= UNARMORED < max(first, second):
        return True
    return first + second in (TWO_FORMS_ADD_UP_TO if bracket == "[" or first != second else ())


def _read_both_forms(found: FoundCreature, first: int, second: int) -> None:
    descending, ascending = (second, first) if first > UNARMORED else (first, second)
    found.keys |= {"ac": ascending, "descending_ac": descending}


def _read_alone(
    found: FoundCreature, armor: int, block: OldSchoolBlock, edition: Edition, options: ImportOptions
) -> None:
    if options.ac:
        found.keys["ac" if options.ac == "ascending" else "descending_ac"] = armor
    elif armor > UNARMORED or (armor == UNARMORED and edition is BASIC_FANTASY):
        found.keys["ac"] = armor
    elif 0 <= armor < UNARMORED and _SIGNED_MORALE.match(block.values.get("morale", "")):
        cause = f"with morale as a modifier this may be ACKS, whose AC {armor} counts up from 0"
        fix = f"If so, write AC {armor + UNARMORED}. If lower is better, add --ac descending"
        found.refuse("ac", cause, fix)
    elif clue := _sign_of_descending(armor, block, edition):
        found.keys["descending_ac"] = armor
        text = f"AC {armor} is descending, since {clue} (if it is not, use --ac ascending)"
        found.remark("worked out", "descending_ac", text)
    else:
        cause = f"nothing in the block says whether AC {armor} is ascending or descending"
        found.refuse("ac", cause, "Say which with --ac ascending|descending")


def _sign_of_descending(armor: int, block: OldSchoolBlock, edition: Edition) -> str | None:
    """Returns the reason to take a lone AC as descending, if there is one."""
    values = block.values
    if "thac0" in values:
        return "the block has a THAC0"
    if edition.descends:
        return f"the labels are those of {edition.name}"
    if armor <= _TOO_LOW_TO_ASCEND:
        return "no ascending one is so low"
    # An unarmored 10 is at home in games of both kinds.
    if armor == UNARMORED or edition is BASIC_FANTASY or "bonus" in values:
        return None
    if _DAMAGE_RANGE.match(values.get("damage", "")):
        return "its damage is a range, as in the oldest books"
    if values.keys() & {"save", "morale"} or _MOVE_AND_ENCOUNTER_MOVE.search(values.get("move", "")):
        return "the block is laid out as in B/X"
    return None
