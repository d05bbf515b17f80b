"""This module reads Hit Dice as the old books print them: `3+1*`, `1/2`, `1d4 hp`, `9 (+8)`, `5 to 12`."""

import re
from typing import NamedTuple

from hiptoss.core.dice import Dice
from hiptoss.core.text import quoted
from hiptoss.importers.model import FoundCreature

_SIDES = 8
_UNIT = r" ?(?:hp|hit ?points?)\b"
_ONLY_POINTS = re.compile(rf"(\d{{1,4}})(?: ?(?:-|to) ?(\d{{1,4}}))?{_UNIT}")
_FRACTION = re.compile(r"(1|3)/([2-8])\b|0?\.(5|25)\b|(?:< ?|less than )1\b|0(?![\d.])")
_DICE = re.compile(
    r"(?P<count>\d{1,3}(?!\d)|(?=d\d))(?:d(?P<sides>\d{1,2})(?:/(?P<share>[2-8]))?)?[* ]*"
    r"(?:(?P<sign>[-+]) ?(?P<plus>\d{1,3})(?P<more>(?:d|-)\d{1,2})?)?"
)
_CHOICE = re.compile(r"[* ]*(?:to|or|,|/|-) ?\d|[* ]*\+(?! ?\d)")
_SMALL_DIE = re.compile(rf"\((\d?)d(\d{{1,2}})(?:{_UNIT})?\)")
_POINTS = re.compile(rf"(?<![\w+-])(\d{{1,5}}){_UNIT}|\bhp:? ?(\d{{1,5}})\b(?!-)")
_BONUS = re.compile(r"\((?:ab:? ?)?(\+\d{1,2})\)")


class HitDice(NamedTuple):
    whole: int  # 0 for less than one die
    plus: int
    mean: float
    rolled: str  # how hit points come of them: "3d8+1"
    is_least: bool = False  # the block offers a choice, and this is the first
    span: tuple[int, int] | None = None  # the least and the most hit points, where that is plain

    @property
    def level(self) -> int:
        return max(1, self.whole)


def read_hit_dice(printed: str) -> HitDice | None:
    text = printed.lower()
    if points := _ONLY_POINTS.match(text):
        low, high = int(points[1]), int(points[2] or points[1])
        return HitDice(high // _SIDES, 0, (low + high) / 2, points[0])
    if fraction := _FRACTION.match(text):
        if die := _SMALL_DIE.search(text):
            return _from_dice(int(die[1] or 1), int(die[2]))._replace(whole=0)
        share = int(fraction[1] or 1) / int(fraction[2] or (4 if fraction[3] == "25" else 2))
        return _from_dice(1, int(_SIDES * share))._replace(whole=0)
    dice = _DICE.match(text)
    if not dice:
        return None
    count, sides = int(dice["count"] or 1), int(dice["sides"] or _SIDES) // int(dice["share"] or 1)
    plus = int(dice["sign"] + dice["plus"]) if dice["plus"] else 0
    if not dice["sides"] and -plus > count:  # "5-12" is a choice, where "1-1" is a subtraction
        return _from_dice(count, sides)._replace(is_least=True)
    if more := dice["more"]:  # "8+1d4" and "8+1-4"
        added = plus * (int(more[1:]) + 1) / 2 if more[0] == "d" else (plus + int(more[1:])) / 2
        return HitDice(count, plus, _from_dice(count, sides).mean + added, f"{count}d{sides}{plus:+}{more}")
    return _from_dice(count, sides, plus)._replace(is_least=bool(_CHOICE.match(text, dice.end())))


def set_level(found: FoundCreature, hit_dice: HitDice | None, printed: str) -> None:
    """Takes the level from the Hit Dice, unless the sheet has one. `printed` is their text."""
    if hit_dice:
        found.keys.setdefault("level", hit_dice.level)
        if hit_dice.is_least:
            found.remark("assumed", "level", f"the first of the Hit Dice in {quoted(printed)}")
    elif "level" not in found.keys:
        found.remark("missing", "level", "no Hit Dice could be read, so he counts as level 1")


def set_mean_hit_points(found: FoundCreature, hit_dice: HitDice | None) -> None:
    """Takes the hit points from the Hit Dice, unless the sheet has some."""
    if hit_dice and "hp" not in found.keys:
        found.keys["hp"] = points = max(1, int(hit_dice.mean))
        found.remark(
            "worked out", "hp", f"{points} hit point{'s' * (points > 1)}, the mean of {hit_dice.rolled}"
        )


def printed_hit_points(text: str) -> str:
    """Returns the hit points of `4 (18hp)` or `1 (hp 4, 5)`, and what follows them."""
    found = _POINTS.search(text.lower())
    return "" if not found else found[1] or text[found.start(2) :]


def printed_bonus(text: str) -> int | None:
    """Returns the attack bonus that Basic Fantasy prints after a large monster's Hit Dice."""
    found = _BONUS.search(text.lower())
    return int(found[1]) if found else None


def _from_dice(count: int, sides: int, plus: int = 0) -> HitDice:
    dice = Dice(((count, sides),), plus)
    return HitDice(
        0 if count == 1 and sides < 6 else count,
        plus,
        dice.mean,
        str(dice),
        span=(count + plus, count * sides + plus),
    )
