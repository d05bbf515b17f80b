"""This module parses attacks and damage, such as `2 claws (1d4), bite (2-8) or weapon`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hiptoss.core.dice import Dice

_USUAL_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 100)
_ANY_WEAPON = ((1, 6),)

# "+ 2d8 hug" and "+ 1 level" are other effects, not a bonus.
_NO_BONUS = r"levels?|rounds?|turns?|per|to hit|(?:points? (?:of )?)?(?:str|con|dex)\w* (?:loss|drain)"
_BONUS = rf"(?: ?(?P<bonus>[-+] ?\d{{1,3}})(?![\d%]|d\d|-\d| ?(?:{_NO_BONUS})\b|/r))?"
_ROLLED = re.compile(
    r"(?<![\w+])(?:(?P<count>\d{0,3})d(?P<sides>\d{1,3})|(?P<low>\d{1,3}) ?(?:-|to) ?(?P<high>\d{1,3}))"
    rf"(?![\d']|d\d){_BONUS}"
)
_FLAT = re.compile(r"(\d{1,3})(?: ?(?:hp|hit points?|points?|pts?|damage|each)\b|$| ?(?=\+)| (?=[a-z]+$))")
_BY_WEAPON = re.compile(rf"\bweapons?(?: type)?{_BONUS}")
_OR = re.compile(r"[()]|,? ?\bor\b")
_AND = re.compile(
    r"[()]|[,;&]|/(?!r)|\band\b|(?<=[a-z)] )(?:\+|plus )(?= ?(?:\d )?[a-z])|(?<=\)) (?=\d+ ?[x×]? [a-z])"
)
_NEXT_WITH_DICE = re.compile(r"(?<=\)) (?=(?!or |and |plus )[a-z][a-z ]{0,30}\(\d*d\d)")
_FOR_EXAMPLE = re.compile(r"(?:by )?weapons?[,;]? (?:usually|typically|often|normally|such as) (?:an? )?")
_LISTED_IN_BRACKETS = re.compile(r"(\d{1,2})(?: or \d{1,2})* ?\(([^()]*[a-z]{3}[^()]*)\)")
_PER_ROUND = re.compile(r"(\d)/([12])(?: rounds?)?")
_COUNT = re.compile(r"(\d{1,2})(?:(?:-| to )(\d{1,2})(?= [a-z]))?(?: ?[x×](?![a-z])|(?![\d-]|d\d)) ?")
_TIMES = re.compile(r"\(?(?<![a-z])[x×] ?(\d{1,2})\b\)?")
_TO_HIT = re.compile(r"([-+]\d{1,2}) (?:to[ -]hit|attack bonus|to attack)|\bat ([-+]\d{1,2})\b")
_SIGNED = re.compile(r"(?<![\w)])([-+]\d{1,2})\b")
_WHOSE = re.compile(r"^[a-z ]{3,20}: (?=\d ?[x×]? ?[a-z]{3})")  # as in "lion: 1 x bite"
_TOTAL_IN_BRACKETS = re.compile(r"\(([-+]\d{1,2})[,;] ")
_ASIDE = re.compile(r"\(([^()]*)\)?")
_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[ '-]){0,40}")


class OldSchoolDamage(NamedTuple):
    dice: Dice
    rest: str  # the words around it
    assumed: str = ""  # why the dice are not printed ones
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
        dice = Dice(_ANY_WEAPON, _bonus(found))
        why = f'{dice} damage, as the block says "by weapon" and names none'
        return OldSchoolDamage(dice, f"weapon {text[found.end() :]}".strip(), why)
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


class OldSchoolAttack(NamedTuple):
    printed: str
    name: str
    times: int
    damage: OldSchoolDamage | None
    plus: int = 0  # of a magic weapon, or printed as a bonus to hit
    total: int | None = None  # the whole attack bonus, as in `bite +4 (1d6)`
    is_least: bool = False  # of a range of numbers of attacks
    is_magic: bool = False
    is_missile: bool = False  # whatever its name


def parse_routines(printed: str) -> list[list[OldSchoolAttack]]:
    """Returns each routine that the creature may choose from."""
    text = printed.lower().replace("[", "").replace("]", "").replace(", (", " (")
    text = _NEXT_WITH_DICE.sub(", ", _FOR_EXAMPLE.sub("", text))
    if rate := _PER_ROUND.fullmatch(text):
        return [
            [OldSchoolAttack(text, "", max(1, int(rate[1]) // int(rate[2])), None, is_least=rate[2] == "2")]
        ]
    listed = _LISTED_IN_BRACKETS.fullmatch(text)
    if not listed or has_dice(listed[2]):
        return [[_parse_attack(part) for part in parts] for parts in alternatives(text)]
    routines = [[_parse_attack(part) for part in parts] for parts in alternatives(listed[2])]
    return [_fill_in_count(routines[0], int(listed[1])), *routines[1:]] if routines else []


def printed_count(printed: str) -> int | None:
    """Returns the number before a list in brackets, as in `3 (claws, bite)`."""
    listed = _LISTED_IN_BRACKETS.fullmatch(printed.lower())
    return int(listed[1]) if listed and not has_dice(listed[2]) and " or " not in printed else None


def alternatives(text: str) -> list[list[str]]:
    """Returns the items of a list, within each of its alternatives."""
    return [parts for option in _split(text, _OR) if (parts := list(_split(option, _AND)))]


def times_in(text: str) -> int:
    found = _TIMES.search(text)
    return int(found[1]) if found else 1


def _split(text: str, separator: re.Pattern[str]) -> Iterator[str]:
    """Cuts the text at each separator that is outside brackets."""
    depth = start = 0
    for found in separator.finditer(text):
        if found[0] in ("(", ")"):
            depth = max(0, depth + (1 if found[0] == "(" else -1))
        elif not depth:
            yield from filter(None, [text[start : found.start()].strip()])
            start = found.end()
    yield from filter(None, [text[start:].strip()])


def _fill_in_count(routine: list[OldSchoolAttack], total: int) -> list[OldSchoolAttack]:
    """Gives the attacks that are not counted to the plural, as in `3 (claws, bite)`."""
    spare = total - sum(attack.times for attack in routine)
    plurals = [attack for attack in routine if attack.name.endswith("s")] if len(routine) > 1 else routine
    if spare <= 0 or len(plurals) != 1:
        return routine
    return [
        attack._replace(times=attack.times + spare) if attack is plurals[0] else attack for attack in routine
    ]


def _parse_attack(printed: str) -> OldSchoolAttack:
    text = _WHOSE.sub("", printed)
    count = _COUNT.match(text)
    text = text[count.end() :] if count else text
    outside = _ASIDE.sub(" ", text)
    asides = [aside for aside in _ASIDE.findall(text) if not _TO_HIT.fullmatch(aside)]
    damage = next(filter(None, map(read_damage, asides)), None)
    if has_dice(outside) and not damage and (damage := read_damage(outside)):
        outside = damage.rest
    outside = _TIMES.sub("", _TO_HIT.sub("", outside)).strip().removeprefix("by ")
    name = _NAME.search(outside)
    times = int(count[1]) if count else times_in(text)
    attack = OldSchoolAttack(
        printed, name[0].strip(" -") if name else "", times, damage, is_least=bool(count and count[2])
    )
    if to_hit := _TO_HIT.search(text):
        return attack._replace(plus=int(to_hit[1] or to_hit[2]))
    if total := _TOTAL_IN_BRACKETS.search(text):
        return attack._replace(total=int(total[1]))
    if not (signed := _SIGNED.search(outside)):
        return attack
    # A magic sword +1 shows its plus in the damage too.
    is_magic = not signed.start() or (damage and 0 < int(signed[1]) <= damage.dice.bonus)
    return (
        attack._replace(plus=int(signed[1]), is_magic=True)
        if is_magic
        else attack._replace(total=int(signed[1]))
    )
