"""This module turns one block into the keys of a sheet, and remarks on each that was not simply read."""

import re
from collections.abc import Sequence

from hiptoss.core.text import quoted
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.old_school.armor import read_armor
from hiptoss.importers.old_school.attacks import read_attacks
from hiptoss.importers.old_school.blocks import OldSchoolBlock
from hiptoss.importers.old_school.checks import THAC0_PLUS_BONUS, check_figures
from hiptoss.importers.old_school.defenses import read_traits
from hiptoss.importers.old_school.editions import ADVANCED, BASIC_EXPERT, Edition, edition_of
from hiptoss.importers.old_school.hit_dice import (
    HitDice,
    printed_bonus,
    printed_hit_points,
    read_hit_dice,
    set_level,
    set_mean_hit_points,
)
from hiptoss.importers.old_school.labels import ARMOR
from hiptoss.importers.old_school.morale import read_morale
from hiptoss.importers.old_school.names import CreatureTitle
from hiptoss.importers.old_school.saves import read_saves
from hiptoss.importers.old_school.traits import Trait, listed_traits
from hiptoss.importers.vocabulary import number
from hiptoss.rulebook.vocabulary import SIZES

_OLD_SCHOOL_ONLY = {"thac0", "morale", "challenge", "aac", "dac"}
_SIZES = {size: size for size in SIZES} | {size[0]: size for size in SIZES[2:-1]} | {"man": "medium"}

_D20_ARMOR = re.compile(r"\btouch\b|flat-? ?footed", re.IGNORECASE)
_THAC0 = re.compile(r"(-?\d{1,2})(?!\d) ?(?:[\[(]([-+]? ?\d{1,2})[\])])?")
_DICE_THEN_POINTS = re.compile(r"^\d+d\d+(?: ?[-+] ?\d+)? \((\d+)\)")  # as in "4d8 (22)"
_SIGNED = re.compile(r"[-+]?\d{1,2}(?!\d)")
_CLASS_AND_LEVEL = re.compile(r"(?!hp)[a-z/-]{1,12} ?(\d{1,2})\b|(\d{1,2})\b", re.IGNORECASE)
_SO_MANY = re.compile(r"(\d{1,5})(?: ?\(?[x×] ?([1-9]\d?)\)?)?")  # "7x2" or "7 (x2)" is two who have 7
_POINTS = rf"{_SO_MANY.pattern}(?![\d-]|d\d)"
_EACH_ONES_POINTS = re.compile(
    rf"{_POINTS}(?:(?:, ?|,? and | ?[☐□❑○][ ☐□❑○]*+){_POINTS}(?! (?!ea|and)[a-z]))*"
)
_FURTHER_FIGURE = re.compile(r" ?(?:/|or |\([^()\d]*)[-+]?\d")  # as in "16 (14 with his sword)" or "10/8"
_UNLABELED_CLASS = re.compile(
    r"(?<=\S)[,;]? ((?:[FCT]|MU|Fighter|Cleric|Thief|Magic-[Uu]ser|Dwarf|Elf|Halfling) ?\d\d?)$"
)
_UNLABELED_ATTACKS = re.compile(
    r"(?<=[\d\])*])[,;]? (?:(?P<dice>\d+d\d+(?! ?hp|\d))|(?:\d ?[x×]? ?)?[a-z ]{3,20}\(\d*d\d).*"
)


def is_creature(block: OldSchoolBlock) -> bool:
    """Tells whether a block is a creature. One that lacks a figure counts, so that it is reported."""
    values = block.values
    if "d20" in values or _D20_ARMOR.search(values.get("ac", "")):
        return False
    has_armor = bool(values.keys() & ARMOR)
    if has_armor and "hd" in values:
        return True
    if has_armor and "hp" in values and not values["hp"].endswith(")"):
        return bool(values.keys() & {"attacks", "damage", *_OLD_SCHOOL_ONLY})
    return (has_armor or "hd" in values) and "attacks" in values and bool(values.keys() & _OLD_SCHOOL_ONLY)


def read_creature(
    block: OldSchoolBlock, named: CreatureTitle, described: Sequence[Trait], options: ImportOptions
) -> FoundCreature:
    _find_unlabeled(block.values)
    values, edition, traits = block.values, edition_of(block), [*listed_traits(block), *described]
    found = FoundCreature("old-school" if edition is BASIC_EXPERT else edition.name, "old-school", named.line)
    _read_name(found, named)
    found.set_size(_SIZES.get(re.split(r"[^a-z]", values.get("size", "").lower())[0]), options)
    hit_dice = read_hit_dice(values.get("hd", ""))
    _read_level(found, block, named, hit_dice)
    _read_hit_points(found, block, named, hit_dice)
    read_armor(found, block, edition, options)
    attack_bonus = _read_attack_bonus(found, block, edition, hit_dice)
    read_attacks(found, values.get("attacks", ""), values.get("damage", ""), attack_bonus, traits)
    is_second_edition = "save" not in values and (edition is ADVANCED or values.keys() >= {"thac0", "size"})
    table = ADVANCED if is_second_edition else edition
    read_saves(found, values.get("save", ""), table, is_save_as="saveas" in block.spellings)
    read_morale(found, values.get("morale", ""), is_2d10=is_second_edition)
    read_traits(found, traits)
    check_figures(found, hit_dice, values.get("hd", ""))
    return found


def _find_unlabeled(values: dict[str, str]) -> None:
    """Finds the attacks and the class that a terse block prints with no label: `HD 5 AC 3 1d6 F5`."""
    for key in ("ac", "hd", "hp", "thac0", "move"):
        if rank := _UNLABELED_CLASS.search(values.get(key, "")):
            values[key] = values[key][: rank.start()]
            values.setdefault("save", rank[1])
            values.setdefault("level", rank[1])
        if values.keys().isdisjoint(("attacks", "damage")) and (
            attacks := _UNLABELED_ATTACKS.search(values.get(key, ""))
        ):
            values[key] = values[key][: attacks.start()]
            values["damage" if attacks["dice"] else "attacks"] = attacks[0].strip(" ,;")


def _read_name(found: FoundCreature, named: CreatureTitle) -> None:
    count = number(named.how_many)
    found.set_name(named.name, count)
    if named.how_many and count is None:
        found.remark(
            "assumed", "count", f"one of them, though {named.how_many} appear: roll it, and set count"
        )


def _read_level(
    found: FoundCreature, block: OldSchoolBlock, named: CreatureTitle, hit_dice: HitDice | None
) -> None:
    if not hit_dice and (level := _CLASS_AND_LEVEL.match(block.values.get("level", named.note))):
        found.keys["level"] = int(level[1] or level[2])
    set_level(found, hit_dice, block.values.get("hd", ""))


def _read_hit_points(
    found: FoundCreature, block: OldSchoolBlock, named: CreatureTitle, hit_dice: HitDice | None
) -> None:
    values = block.values
    printed = values.get("hp") or printed_hit_points(values.get("hd", "")) or printed_hit_points(named.note)
    printed = _DICE_THEN_POINTS.sub(r"\1", printed)
    is_a_choice = hit_dice and hit_dice.is_least and "hp" not in values  # a figure may be the last one's
    if not is_a_choice and (listed := _EACH_ONES_POINTS.match(printed)):
        each = [int(points) for points, times in _SO_MANY.findall(listed[0]) for _ in range(int(times or 1))]
        _set_each_ones_points(found, each, named)
        if _FURTHER_FIGURE.match(printed, listed.end()):
            found.note(f"Hit points: {printed}")
    elif rolled := hit_dice or read_hit_dice(f"{printed} hp"):
        set_mean_hit_points(found, rolled)
    else:
        hd = values.get("hd")
        cause = f"{quoted(hd)} is not Hit Dice" if hd else "the block has neither hit points nor Hit Dice"
        found.refuse("hp", cause, "Add the hit points to the block, like hp 9")


def _set_each_ones_points(found: FoundCreature, each: list[int], named: CreatureTitle) -> None:
    """Sets `hp` to the mean, for programs that expect one number, and keeps each member's too."""
    found.keys["hp"] = mean = sum(each) // len(each)
    if len(each) == 1:
        return
    if not named.how_many:
        found.remark("worked out", "count", f"a count of {len(each)}, one for each figure of hit points")
    if not named.how_many or number(named.how_many):
        found.set_hp_each(each)
    elif len(set(each)) > 1:  # their number is still to be rolled
        printed = ", ".join(map(str, each))
        found.remark("worked out", "hp", f"{mean} hit points, the mean of {printed}")
        found.note(f"Hit points: {printed}")


def _read_attack_bonus(
    found: FoundCreature, block: OldSchoolBlock, edition: Edition, hit_dice: HitDice | None
) -> int:
    """Returns the bonus, whichever way it was printed."""
    keys, values = found.keys, block.values
    if (bonus := printed_bonus(values.get("hd", ""))) is not None:
        keys["base_attack"] = bonus
    if signed := _SIGNED.match(values.get("bonus", "")):
        is_throw = int(signed[0]) > 9 and signed[0].isdigit() and "tohit" in block.spellings
        keys["thac0" if is_throw else "base_attack"] = int(signed[0])
    if thac0 := _THAC0.match(values.get("thac0", "")):
        keys["thac0"] = int(thac0[1])
        if _FURTHER_FIGURE.match(values["thac0"], thac0.end()):
            found.note(f"THAC0: {values['thac0']}")
        if thac0[2] and (thac0[2][0] in "+-" or int(thac0[2]) + keys["thac0"] <= THAC0_PLUS_BONUS + 1):
            keys["base_attack"] = int(thac0[2].replace(" ", ""))
    if "base_attack" not in keys and "thac0" not in keys:
        if dice := hit_dice or read_hit_dice(str(keys.get("level", ""))):
            keys["base_attack"] = edition.attack_bonus(dice)
            basis = f"Hit Dice {quoted(values['hd'])}" if hit_dice else f"a monster of {dice.level} Hit Dice"
            text = f"{keys['base_attack']:+} to hit, as for {basis} in {edition.name}"
            found.remark("worked out" if hit_dice else "assumed", "base_attack", text)
        else:
            found.remark("missing", "base_attack", "no THAC0 and no Hit Dice were found, so he attacks at +0")
    return int(keys.get("base_attack", THAC0_PLUS_BONUS - keys.get("thac0", THAC0_PLUS_BONUS)))
