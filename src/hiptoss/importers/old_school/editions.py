"""This module tells by its labels which game a block is for, and how its monsters attack."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from hiptoss.importers.old_school.blocks import OldSchoolBlock
from hiptoss.importers.old_school.hit_dice import HitDice

_BASIC_FANTASY_STEPS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32)  # each is a further +1
_ADVANCED_BONUSES = (3, 4, 6, 7, 9, 10, 11, 12)  # for 2-3 Hit Dice, 4-5, and so on


class Edition(NamedTuple):
    name: str
    attack_bonus: Callable[[HitDice], int]
    descends: bool = False  # whether an AC that is printed alone is descending


def _basic_expert(hit_dice: HitDice) -> int:
    rank = hit_dice.level + (hit_dice.plus > 0 and hit_dice.whole > 0)
    return rank - 1 if rank <= 8 else min(14, 3 + rank // 2)


def _advanced(hit_dice: HitDice) -> int:
    if hit_dice.whole > 1:
        return _ADVANCED_BONUSES[min(hit_dice.whole, 16) // 2 - 1]
    return max(-1, min(hit_dice.plus, 1)) if hit_dice.whole else -1


BASIC_EXPERT = Edition("B/X", _basic_expert)
LABYRINTH_LORD = Edition("Labyrinth Lord", _basic_expert, descends=True)
ADVANCED = Edition("AD&D", _advanced, descends=True)
SWORDS_AND_WIZARDRY = Edition("Swords & Wizardry", lambda hit_dice: min(hit_dice.whole, 15), descends=True)
BASIC_FANTASY = Edition("Basic Fantasy", lambda hit_dice: bisect_right(_BASIC_FANTASY_STEPS, hit_dice.whole))

_ADVANCED_LABELS = {"frequency", "damage/attack", "damage/attacks", "dmg/attack", "level/xp", "level/xpvalue"}
_NINE_ALIGNMENTS = re.compile(r"(?:[LNC][GE]|[LC]N)\b")
_ONE_SAVE = re.compile(r"[1-9]\d?(?![\d/a-z]|,? \d| ?[A-Za-z]\d)")


def edition_of(block: OldSchoolBlock) -> Edition:
    """Returns B/X, the common ancestor, unless the labels are another game's own."""
    values, spellings = block.values, block.spellings
    if spellings & {"hoardclass", "noenc", "dg", "hc"} and "frequency" not in values:
        return LABYRINTH_LORD
    if "challenge" in values or (
        "thac0" not in values and "saveas" not in spellings and _ONE_SAVE.match(values.get("save", ""))
    ):
        return SWORDS_AND_WIZARDRY
    is_of_nine = _NINE_ALIGNMENTS.match(values.get("alignment", ""))
    if spellings & _ADVANCED_LABELS or (is_of_nine and "save" not in values):
        return ADVANCED
    if "alignment" not in values and (spellings >= {"noofattacks", "saveas"} or spellings >= {"dam", "sv"}):
        return BASIC_FANTASY
    return BASIC_EXPERT
