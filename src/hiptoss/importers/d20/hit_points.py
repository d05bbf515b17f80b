"""This module reads hit points and level, or a Star Wars character's vitality and wounds."""

import re
from math import ceil

from hiptoss.importers.d20.labels import Stat
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.text_lines import TextLine

_POINTS = r"(\d{1,3}(?:,\d{3})+|\d{1,6})(?![\dd])"
_PRINTED = re.compile(rf"{_POINTS}((?:(?:,? and |, ?)\d{{1,4}}\b(?! ?hd|/))*)")
_CURRENTLY = re.compile(r"\b(?:currently|now)(?: at)? (\d{1,4})\b[;,]? ?")
_AFTER_DICE = re.compile(rf"(?<![\d,+d-]){_POINTS} ?(?:hp|hit points?)\b|\({_POINTS}\)")
_HIT_DICE = re.compile(r"(?<![\d/])(?:(\d/\d) ?|(\d{1,3}) ?)?d(\d{1,3})((?: ?[-+] ?\d{1,4}(?![\dd]))*)")
_CLASS_NAME = re.compile(r" ?\([a-z][a-z ]*\d{0,2}\)")  # "4d8+8 (giant) plus 2d12+4 (bbn2)"
_COUNTED = re.compile(r"\b(\d{1,3}|\d/\d) ?hd\b|^(\d{1,3})(?:[;,]| \(|$)")
_DICE_END = re.compile(r"\b(?!plus|each|and)[a-z]{3}|\)(?! ?(?:plus|\+))")
_VITALITY = re.compile(r"(\d{1,4}|-) ?/ ?(\d{1,4})\b")
_CLASS_LEVEL = re.compile(r"[a-z)] ?(\d{1,2})(?=[/;,]|$)", re.IGNORECASE)


def read(found: FoundCreature, fields: dict[Stat, str], head: list[TextLine]) -> None:
    """Sets the hit points and the level from `fields`, whose values are in lower case."""
    if Stat.VITALITY in fields:
        _vitality(found, fields[Stat.VITALITY])
        _class_levels(found, head)
        return
    points = fields.get(Stat.HIT_POINTS, "")
    now, points = _CURRENTLY.search(points[:100]), _CURRENTLY.sub("", points)
    dice = fields.get(Stat.HIT_DICE) or (points if _HIT_DICE.match(points) else points.partition("(")[2])
    only_dice = _DICE_END.split(_CLASS_NAME.sub("", dice[:300]), maxsplit=1)[0].replace(" plus ", "+")
    _level(found, only_dice)
    if printed := _PRINTED.match(points):
        found.keys["hp"] = int(printed[1].replace(",", ""))
        if printed[2]:
            found.set_hp_each([found.keys["hp"], *map(int, re.findall(r"\d+", printed[2]))])
    elif printed := _AFTER_DICE.search(dice[:150]):
        found.keys["hp"] = int((printed[1] or printed[2]).replace(",", ""))
    elif limits := _least_and_most(only_dice):
        found.keys["hp"] = mean = max(1, int(sum(limits) / 2))
        found.remark("worked out", "hp", f"{mean} hit points, the mean of his Hit Dice")
    else:
        found.refuse("hp", "no hit points could be read", 'Add them, like "hp 20"')
    _check(found, only_dice)
    if now and "hp_each" not in found.keys and int(now[1]) < found.keys.get("hp", 0):
        found.keys |= {"hp": int(now[1]), "max_hp": found.keys["hp"]}


def _check(found: FoundCreature, dice: str) -> None:
    """Doubts hit points that his Hit Dice cannot roll."""
    if limits := _least_and_most(dice):
        least, most = int(limits[0]), max(ceil(limits[1]), found.keys.get("level", 1))
        for points in found.keys.get("hp_each") or [found.keys["hp"]]:
            if not least <= points <= most:
                found.doubt("hp", f"{points} hit points are printed, but his Hit Dice give {least} to {most}")


def _level(found: FoundCreature, dice: str) -> None:
    if counted := _COUNTED.search(dice):
        count = counted[1] or counted[2]
        found.keys["level"] = int(count) if count.isdecimal() else 1
    elif groups := _HIT_DICE.findall(dice):
        found.keys["level"] = sum(int(count or 1) for _, count, _, _ in groups)
    else:
        found.remark("missing", "level", "no Hit Dice could be read, so he counts as level 1")


def _least_and_most(dice: str) -> tuple[float, float] | None:
    groups = _HIT_DICE.findall(dice)
    least = most = 0.0
    for fraction, count, sides, bonuses in groups:
        many = int(fraction[0]) / max(1, int(fraction[2])) if fraction else int(count or 1)
        bonus = sum(map(int, re.findall(r"[-+]\d+", bonuses.replace(" ", ""))))
        least, most = least + many + bonus, most + many * int(sides) + bonus
    return (least, most) if groups else None


def _vitality(found: FoundCreature, value: str) -> None:
    printed = _VITALITY.match(value)
    if not printed:
        found.refuse("wounds", "VP/WP could not be read", 'Write both, like "VP/WP 20/12"')
        return
    found.keys |= {"vitality": 0 if printed[1] == "-" else int(printed[1]), "wounds": int(printed[2])}
    if printed[1] == "-":
        found.remark("missing", "vitality", "he has no vitality (a dash), so all damage goes to his wounds")


def _class_levels(found: FoundCreature, head: list[TextLine]) -> None:
    """Adds up the levels in `Name: Human Soldier 3/Scout 2;`."""
    classes = " ".join(line.text for line in head[-2:]).rpartition(":")[2]
    if levels := _CLASS_LEVEL.findall(classes):
        found.keys["level"] = sum(map(int, levels))
    else:
        found.remark("missing", "level", "no class levels could be read, so he counts as level 1")
