"""This module reads saving throws. "Save as F3" is looked up in the table of the block's game."""

import re

from hiptoss.importers.model import FoundCreature
from hiptoss.importers.old_school.editions import (
    ADVANCED,
    BASIC_EXPERT,
    BASIC_FANTASY,
    LABYRINTH_LORD,
    Edition,
)
from hiptoss.rulebook.effects import OLD_SCHOOL_SAVES

# Each row is the least level that it holds for, and then the five numbers in the order of OLD_SCHOOL_SAVES.
_TABLES = {
    BASIC_EXPERT: {
        "fighter": "0: 14 15 16 17 18, 1: 12 13 14 15 16, 4: 10 11 12 13 14, 7: 8 9 10 10 12, "
        "10: 6 7 8 8 10, 13: 4 5 6 5 8, 16: 2 3 4 3 6, 19: 2 2 2 2 4, 22: 2 2 2 2 2",
        "cleric": "0: 11 12 14 16 15, 5: 9 10 12 14 12, 9: 6 7 9 11 9, 13: 3 5 7 8 7",
        "magic-user": "0: 13 14 13 16 15, 6: 11 12 11 14 12, 11: 8 9 8 11 8",
        "thief": "0: 13 14 13 16 15, 5: 12 13 11 14 13, 9: 10 11 9 12 10, 13: 8 9 7 10 8",
        "dwarf": "0: 8 9 10 13 12, 4: 6 7 8 10 10, 7: 4 5 6 7 8, 10: 2 3 4 4 6",
        "halfling": "0: 8 9 10 13 12, 4: 6 7 8 10 10, 7: 4 5 6 7 8",
        "elf": "0: 12 13 13 15 15, 4: 10 11 11 13 12, 7: 8 9 9 10 10, 10: 6 7 8 8 8",
    },
    LABYRINTH_LORD: {
        "fighter": "0: 14 15 16 17 18, 1: 12 13 14 15 16, 4: 10 11 12 13 14, 7: 8 9 10 9 12, 10: 6 7 8 7 10, "
        "13: 4 5 6 5 8, 16: 4 4 5 4 7, 19: 3 3 4 4 6",
    },
    BASIC_FANTASY: {
        "fighter": "0: 13 14 15 16 18, 1: 12 13 14 15 17, 2: 11 12 14 15 16, 4: 11 11 13 14 15, "
        "6: 10 11 12 14 15, 8: 9 10 12 13 14, 10: 9 9 11 12 13, 12: 8 9 10 12 13, 14: 7 8 10 11 12, "
        "16: 7 7 9 10 11, 18: 6 7 8 10 11, 20: 5 6 8 9 10",
        "cleric": "0: 11 12 14 16 15, 2: 10 11 13 15 14, 4: 9 10 13 15 14, 6: 9 10 12 14 13, "
        "8: 8 9 12 14 13, 10: 8 9 11 13 12, 12: 7 8 11 13 12, 14: 7 8 10 12 11, 16: 6 7 10 12 11, "
        "18: 6 7 9 11 10, 20: 5 6 9 11 10",
        "magic-user": "0: 13 14 13 16 15, 2: 13 14 13 15 14, 4: 12 13 12 15 13, 6: 12 12 11 14 13, "
        "8: 11 11 10 14 12, 10: 11 10 9 13 11, 12: 10 10 9 13 11, 14: 10 9 8 12 10, 16: 9 8 7 12 9, "
        "18: 9 7 6 11 9, 20: 8 6 5 11 8",
        "thief": "0: 13 14 13 16 15, 2: 12 14 12 15 14, 4: 11 13 12 14 13, 6: 11 13 11 13 13, "
        "8: 10 12 11 12 12, 10: 9 12 10 11 11, 12: 9 10 10 10 11, 14: 8 10 9 9 10, 16: 7 9 9 8 9, "
        "18: 7 9 8 7 9, 20: 6 8 8 6 8",
    },
    ADVANCED: {
        "fighter": "0: 16 18 17 20 19, 1: 14 16 15 17 17, 3: 13 15 14 16 16, 5: 11 13 12 13 14, "
        "7: 10 12 11 12 13, 9: 8 10 9 9 11, 11: 7 9 8 8 10, 13: 5 7 6 5 8, 15: 4 6 5 4 7, 17: 3 5 4 4 6",
    },
}
# Basic Fantasy adds these to the roll.
_RACE_BONUSES = {"dwarf": (4, 4, 4, 3, 4), "halfling": (4, 4, 4, 3, 4), "elf": (0, 2, 1, 0, 2)}
_CLASSES = {
    "fighter": "fighter|ftr|f|level|lvl|l|hd|monster",
    "cleric": "cleric|clr|cl|c",
    "magic-user": "magic[- ]?user|m-?u|mage|wizard|m",
    "thief": "thief|thf|th|t",
    "dwarf": "dwarf|dw|d",
    "halfling": "halfling|h",
    "elf": "elf|e",
}
_CLASS = "|".join(_CLASSES.values())
_CLASS_AND_LEVEL = re.compile(
    rf"(?P<class>{_CLASS})[ :.-]*(?:level )?(?P<level>\d\d?)(?!\d)"
    rf"|(?P<level_first>\d\d?)(?:st|nd|rd|th)?[ -](?:level )?(?P<class_last>(?:{_CLASS})(?<=\w\w))\b"
)
_NORMAL_HUMAN = re.compile(r"n[mh]\b|normal|0(?!\d)|(?:level|lvl) 0|commoner|human")
_NAMED_SAVES = {
    "death": r"death|poison|ppdm?|doom",
    "wands": r"wands?|rods?|rsw|ray",
    "paralysis": r"paraly\w+|petri\w+|stone|pp|hold",
    "breath": r"breath|bw|blast",
    "spells": r"spells?|sp",
}
_FIVE_NUMBERS = re.compile(r"[\[(]?" + r"[ ,;/|]{1,3}".join([r"(?:[a-z]:? ?)?(\d\d?)"] * 5) + r"(?!\d)")
_ONE_NUMBER = re.compile(r"(\d\d?)\+?(?![\d%/])")


def read_saves(found: FoundCreature, printed: str, edition: Edition, *, is_save_as: bool = False) -> None:
    """Reads five numbers, one number, or a class and a level. With none, it saves as a fighter."""
    text, level = re.sub(r"^as:? (?:an? )?", "", printed.lower()), found.keys.get("level", 1)
    if five := _five_numbers(text):
        found.keys["saves"] = dict(zip(OLD_SCHOOL_SAVES, five, strict=True))
    elif _NORMAL_HUMAN.match(text):
        _look_up(found, "fighter", 0, edition, text)
    elif rank := _CLASS_AND_LEVEL.match(text):
        word = rank["class"] or rank["class_last"]
        name = next(name for name, spellings in _CLASSES.items() if re.fullmatch(spellings, word))
        _look_up(found, name, int(rank["level"] or rank["level_first"]), edition, text)
        _note_rest(
            found, "Saves as", printed, re.sub(r"\(.*(?:dwarf|elf|halfling).*", "", text[rank.end() :])
        )
    elif (one := _ONE_NUMBER.match(text)) and is_save_as:
        _look_up(found, "fighter", int(one[1]), edition, text)
    elif one and int(one[1]) <= 20:
        found.keys["saves"] = int(one[1])
        _note_rest(found, "Saves", printed, text[one.end() :])
        if int(one[1]) + level < 10:
            found.doubt("saves", f"a save of {one[1]} is very good for level {level}, and may be a level")
    else:
        _note_rest(found, "Saves", printed, text.replace("n/a", ""))
        _look_up(found, "fighter", level, edition, None)


def is_class_and_level(printed: str) -> bool:
    """Tells `F3` or `Normal Man` from a list of numbers."""
    return bool(_CLASS_AND_LEVEL.fullmatch(printed.lower()) or _NORMAL_HUMAN.match(printed.lower()))


def _five_numbers(text: str) -> list[int]:
    named = [re.search(rf"\b(?:{words})\b[^\d,;]{{0,25}}(\d\d?)\b", text) for words in _NAMED_SAVES.values()]
    if all(named):
        return [int(save[1]) for save in named if save]
    in_order = _FIVE_NUMBERS.match(text)
    by_letter = dict(re.findall(r"\b([dwpbs]):? ?(\d\d?)", in_order[0] if in_order else ""))
    if len(by_letter) == len(OLD_SCHOOL_SAVES):
        return [int(by_letter[save[0]]) for save in OLD_SCHOOL_SAVES]
    return [*map(int, in_order.groups())] if in_order else []


def _look_up(found: FoundCreature, name: str, level: int, edition: Edition, printed: str | None) -> None:
    game = edition if name in _TABLES.get(edition, ()) else BASIC_EXPERT
    rows = (row.split(": ") for row in _TABLES[game][name].split(", "))
    numbers = [*map(int, [row for least, row in rows if int(least) <= level][-1].split())]
    who = f"a level {level} {name}" if level else "a normal human"
    if game is BASIC_FANTASY and (race := re.search("dwarf|halfling|elf", printed or "")):
        numbers = [number - bonus for number, bonus in zip(numbers, _RACE_BONUSES[race[0]], strict=True)]
        who += f" with {race[0]} bonuses"
    found.keys["saves"] = dict(zip(OLD_SCHOOL_SAVES, numbers, strict=True))
    if printed is None:
        found.remark("assumed", "saves", f"the saves of {who} in {game.name}, as none are given")
    else:
        found.remark("worked out", "saves", f"the saves of {who} in {game.name}")


def _note_rest(found: FoundCreature, label: str, printed: str, rest: str) -> None:
    if any(map(str.isalnum, rest)):
        found.note(f"{label}: {printed}")
