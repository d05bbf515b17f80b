"""This module parses an attack line, such as `2 claws +6 melee (1d6+4) or rock +3 ranged (1d8)`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hiptoss.importers.d20.effects import TO_AN_ABILITY
from hiptoss.importers.vocabulary import NUMBER_WORDS, number, singular

_BRACKETS = re.compile(r"\((?:[^()]|\([^()]*\))*+\)|\([^()]*$")
_SEPARATOR = re.compile(r"(?:[,;] ?| )(?:(or)|and|plus) |[,;] ?(?![ (])", re.IGNORECASE)
_ASIDE = re.compile(r" ?(\([-+]\d[^()]*\))")
_NEXT_ATTACK = re.compile(r"[^()]{0,60}[-+]\d[^()]{0,30}\(\d+d\d[^()]*\)?")
_TOTALS = re.compile(
    r"(?<![\d/])([-+] ?\d{1,3}(?: ?/ ?[-+]? ?\d{1,3})*+)"
    r"((?: ?(?:melee|ranged|incorporeal|touch|attack|each|[x×] ?\d\b))*+),? ?(?:(?=\()|(?<=[a-z]) |\.?$)",
    re.IGNORECASE,
)
_COUNT = re.compile(rf"(\d{{1,2}}|{'|'.join(NUMBER_WORDS)}|\d?d\d{{1,2}}) ?[x×]? ", re.IGNORECASE)
_TIMES = re.compile(r" [x×] ?(\d{1,2})\b| \((\d{1,2})\)")  # "Claw x2" or "claws (2)"
_TOTAL_FIRST = re.compile(r"^([-+]\d+(?:/[-+]\d+)*) (?!melee|ranged|touch)([a-z ]+) (?=\(\d)", re.IGNORECASE)
_NAME_FIRST = re.compile(r"([a-z][-a-z' ]*?)[,:]? (\d.*)", re.IGNORECASE)
_AFTER_BRACKETS = re.compile(r"/\S+|(?: ?(?:\+|plus) ?\d+d\d+ [a-z]+)+", re.IGNORECASE)
DICE = r"(?:\d{1,3} ?)?d\d{1,3}(?: ?[-+] ?\d{1,3}(?![\dd]))*|\d{1,3}"
_DAMAGE = re.compile(rf"({DICE})(?=$|[/,;x×]|\+\d+d| [^-+\d]| ?\+ ?\d*d| \+ [a-z]| 1\d-20)", re.IGNORECASE)
_OTHER_END = re.compile(rf"/(?=\d+d\d)({DICE})(?=$|[/,;]| plus )", re.IGNORECASE)
_THREAT = re.compile(r"(?<![\dd])(1\d) ?[-\ufffd] ?20(?!\d)|[/,] ?20(?= ?[/x×]|$)")
_MULTIPLIER = re.compile(r"(?<![a-z])[x×*\ufffd] ?(\d)\b|/ ?([2-6])(?![\dd])", re.IGNORECASE)
_ABILITY = re.compile(rf"{TO_AN_ABILITY}| negative levels?\b", re.IGNORECASE)
_NEXT_DAMAGE = re.compile(r", (?=\d+d\d)")
_OTHER_DAMAGE = re.compile(r", or (?=\d+d\d)|(?<=\d) or (?=\d+d\d)")
_LEFT_OVER = re.compile(r"^(?:[ /,;+]|\bcrit(?:ical)?\b|\bplus\b|\band\b)+", re.IGNORECASE)


class DamageText(NamedTuple):
    dice: str
    threat: int = 20
    multiplier: int = 2
    rider: str = ""  # "poison", "1d6 fire"
    other_end: str = ""  # the dice of a double weapon's other end, as in "1d6+3/1d6+1"


@dataclass(frozen=True)
class AttackText:
    """This is one attack of a line as it is printed, such as `2 claws +6 melee (1d6+4)`."""

    text: str
    name: str = ""
    count: int = 1
    totals: tuple[int, ...] = ()  # none if no roll is printed, as for a swarm
    damages: tuple[DamageText, ...] = ()  # one, or one for each of `count`; none if no hit points are taken
    ranged: bool = False
    touch: bool = False
    count_varies: bool = False
    unread: str = ""  # a further attack, which nothing joins to this one
    aside: str = ""  # a second total after the damage, such as "(+9 against elves)"

    @property
    def is_melee(self) -> bool:
        """Tells whether it is made in melee, with both a roll to hit and damage."""
        return bool(self.totals and self.damages) and not self.ranged


def parse_routines(line: str, damage_line: str = "", *, ranged: bool = False) -> list[list[AttackText]]:
    """Returns the routines that "or" separates. D&D 3.0 gives their damage a line of its own."""
    routines: list[list[AttackText]] = []
    for is_other, text in _split_attacks(" ".join(line.split())):
        if is_other or not routines:
            routines.append([])
        routines[-1].append(_parse_attack(text, " ".join(damage_line.split()), ranged))
    return routines


def mask_brackets(text: str) -> str:
    """Replaces what is in brackets with underscores, so that all else keeps its index."""
    return _BRACKETS.sub(lambda brackets: "(" + "_" * (len(brackets[0]) - 1), text)


def _split_attacks(line: str) -> Iterator[tuple[bool, str]]:
    """Yields the text of each attack, and whether "or" comes before it."""
    masked, start, last, is_other = mask_brackets(line), 0, 0, False
    for separator in _SEPARATOR.finditer(masked):
        piece, last = masked[last : separator.start()], separator.end()
        # Otherwise it is part of a name: "+1 keen, flaming rapier", "ball and chain".
        if "(" in piece or _TOTALS.search(piece):
            yield is_other, line[start : separator.start()]
            start, is_other = separator.end(), bool(separator[1])
    if line[start:].strip(" .;,-").lower() not in ("", "none"):
        yield is_other, line[start:].rstrip(" .;,")


def _parse_attack(text: str, damage_line: str, ranged: bool) -> AttackText:
    if not _TOTALS.search(mask_brackets(text)):
        text = _TOTAL_FIRST.sub(r"\2 \1 ", text)  # "+4 slam (2d8+2)"
    totals = _TOTALS.search(mask_brackets(text))
    if not totals:
        return AttackText(text)
    name, manner = text[: totals.start()].strip(" :"), totals[2].lower()
    unread = aside = ""
    effect = text[totals.end() :] if re.search(r"\dd\d", text[totals.end() :][:40]) else ""
    if brackets := _BRACKETS.match(text, totals.end()):
        after = _AFTER_BRACKETS.match(text, brackets.end())
        effect = brackets[0][1:].removesuffix(")").strip() + (after[0] if after else "")
        unread = further[0].strip() if (further := _NEXT_ATTACK.match(text, brackets.end())) else ""
        aside = second[1] if (second := _ASIDE.match(text, brackets.end())) else ""
        effect, text = _OTHER_DAMAGE.split(effect)[0], text[: brackets.end()]
    if not name:
        effect, name = _named_within(effect)
    count, varies = 1, False
    if counted := _COUNT.match(name):
        name = singular(name[counted.end() :])
        count, varies = number(counted[1]) or 1, "d" in counted[1].lower()
    elif times := _TIMES.search(f"{name} {manner}"):
        count, name = int(times[1] or times[2]), singular(_TIMES.sub("", name))
    effects = _NEXT_DAMAGE.split(effect or _listed_damage(name, damage_line))
    damages = [_parse_damage(each) for each in (effects if len(effects) == count else [", ".join(effects)])]
    return AttackText(
        text,
        " ".join(_BRACKETS.sub("", name).split()),
        count,
        tuple(int(total.replace(" ", "")) for total in totals[1].split("/")),
        tuple(filter(None, damages)) if all(damages) else (),
        ranged=ranged or "ranged" in manner,
        touch="touch" in manner or name.lower().endswith("touch"),
        count_varies=varies,
        unread=unread,
        aside=aside,
    )


def _named_within(effect: str) -> tuple[str, str]:
    """Takes the weapon's name out of `1d8+2/19-20, longsword` or `sling 1d4`."""
    if name_first := _NAME_FIRST.fullmatch(effect):
        return name_first[2], name_first[1]
    before, comma, name = effect.rpartition(", ")
    is_name = comma and re.match(r"(?:\+?\d+ )?(?!crit|[x×]\d)[a-z]", name, re.IGNORECASE)
    return (before, name) if is_name else (effect, "")


def _listed_damage(name: str, damage_line: str) -> str:
    """Finds an attack's damage in a line like `Claw 1d6+4, bite 1d8+2 and poison`."""
    entries = re.split(r"[,;] (?:or )?| or ", damage_line)
    word = singular(name.lower().rpartition(" ")[2])
    named = [entry for entry in entries if word in entry.lower() or len(entries) == 1]
    dice = re.search(r"(?<![\w+-])\d.*", named[0]) if named else None
    return dice[0] if dice else ""


def _parse_damage(effect: str) -> DamageText | None:
    dice = _DAMAGE.match(effect)
    if not dice or _ABILITY.match(effect, dice.end()) or dice[1] == "0":
        return None
    other_end = _OTHER_END.match(effect, dice.end())
    rest = effect[(other_end or dice).end() :]
    threat = _THREAT.search(rest)
    rest = _THREAT.sub("", rest, count=1)
    multiplier = _MULTIPLIER.search(rest)
    return DamageText(
        dice[1].replace(" ", "").lower(),
        int(threat[1] or 20) if threat else 20,
        int(multiplier[1] or multiplier[2]) if multiplier else 2,
        _LEFT_OVER.sub("", _MULTIPLIER.sub("", rest, count=1)).strip(" /,"),
        other_end[1].replace(" ", "").lower() if other_end else "",
    )
