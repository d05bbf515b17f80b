"""These functions give a fighter the weapon or routine that plays as his attack line is printed."""

import re
from itertools import groupby
from typing import Any, NamedTuple

from hiptoss.core.limits import MAX_ATTACKS, MAX_NAME_LENGTH
from hiptoss.core.text import quoted
from hiptoss.importers.attack_totals import attack_totals, weapon_bonus
from hiptoss.importers.d20.attack_lines import AttackText, DamageText, parse_routines
from hiptoss.importers.d20.labels import Stat
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.vocabulary import is_light

_NATURAL = re.compile(
    r"\b(?:arm|beak|bite|butt|claw|fang|foreclaw|gore|hoof|hoove|horn|mandible|pincer|pseudopod|quill"
    r"|rake|ram|slam|slap|snake|spike|stamp|sting|stinger|tail|talon|tendril|tentacle|tongue|touch|tusk"
    r"|vine|wing)s?$"
)
_UNARMED = re.compile(r"\b(?:unarmed|punch|fist|flurry|martial arts)")
_LINES = (Stat.FULL_ATTACK, Stat.MELEE, Stat.ATTACK)  # the fullest first
_LONGEST_QUOTE = 200


class _AttackRoll(NamedTuple):
    name: str
    total: int
    damage: DamageText


def printed_routines(fields: dict[Stat, str]) -> list[list[AttackText]]:
    lines = [parse_routines(fields[line], fields.get(Stat.DAMAGE, "")) for line in _LINES if line in fields]
    usable = (routines for routines in lines if main_routine(routines))
    return next(usable, None) or next(filter(None, lines), [])


def main_routine(routines: list[list[AttackText]]) -> list[AttackText]:
    """Returns the melee attacks of the first routine that has any.

    A weapon goes before a punch, which he has anyway. Touches come last, as these rules have none.
    """
    melee = [attacks for routine in routines if (attacks := [each for each in routine if each.is_melee])]
    return min(melee, key=lambda attacks: (attacks[0].touch, attacks[0].name.lower() == "punch"), default=[])


def add_weapons(found: FoundCreature, routines: list[list[AttackText]], fields: dict[Stat, str]) -> None:
    main = main_routine(routines)
    if unused := [each.text for routine in routines for each in routine if each not in main]:
        found.remark(
            "left out", "", f"attacks that are not used: {quoted('; '.join(unused), _LONGEST_QUOTE)}"
        )
    if not main:
        found.remark(
            "missing", "weapon", "no melee attack with a roll to hit and damage was read, so he has no weapon"
        )
        return
    rolls = [roll for attack in main for roll in _attack_rolls(attack)]
    if len(rolls) > MAX_ATTACKS:
        found.remark("left out", "routine", f"all but the first {MAX_ATTACKS} of {len(rolls)} attacks")
    key = _set_weapon_or_routine(found, rolls[:MAX_ATTACKS])
    for attack in main:
        _add_remarks(found, key, attack)
    if Stat.DAMAGE in fields and "(" not in main[0].text:
        found.remark("assumed", key, "a threat on 20 for double damage, unless the Damage line gives another")


def _attack_rolls(attack: AttackText) -> list[_AttackRoll]:
    # "2 short swords +8/+8/+3" lists every roll already.
    lists_all = len(attack.totals) > 1 and attack.totals[0] == attack.totals[1]
    damages = attack.damages * (1 if lists_all or len(attack.damages) > 1 else max(1, attack.count))
    name = attack.name.lower()[:MAX_NAME_LENGTH] or "weapon"
    return [_AttackRoll(name, total, damage) for damage in damages for total in attack.totals]


def _set_weapon_or_routine(found: FoundCreature, rolls: list[_AttackRoll]) -> str:
    """Sets one weapon if its iterative attacks give the printed totals, else a routine. Returns the key."""
    keys, first = found.keys, rolls[0]
    bonus = weapon_bonus(keys, first.total)
    usual = [first._replace(total=total + bonus) for total in attack_totals(keys)]
    if rolls == usual[: len(rolls)]:
        key, keys["weapon"] = "weapon", _weapon(keys, first, light_by_default=False)
        if len(rolls) < len(usual) or (len(rolls) == 1 and _NATURAL.search(first.name)):
            keys["attacks"] = len(rolls)
    else:
        key, keys["routine"] = "routine", []
        for roll, alike in groupby(rolls):
            count = len(list(alike))
            entry = _weapon(keys, roll, light_by_default=True)
            keys["routine"].append(entry | ({"count": count} if count > 1 else {}))
    if any(weapon_bonus(keys, roll.total) for roll in (rolls if key == "routine" else [first])):
        totals = "/".join(f"{roll.total:+}" for roll in rolls)
        found.remark("worked out", key, f"bonus: the printed {totals}, less base attack, Strength and size")
    if _UNARMED.search(first.name) and "d" in first.damage.dice:
        keys["unarmed_damage"] = re.split("[-+]", first.damage.dice)[0]
        found.remark(
            "assumed", key, f"his {first.name} is a weapon, to keep its printed roll: so he counts as armed"
        )
    return key


def _weapon(keys: dict[str, Any], roll: _AttackRoll, *, light_by_default: bool) -> dict[str, Any]:
    usual = {"threat": 20, "multiplier": 2, "bonus": 0, "light": light_by_default}
    own = {
        "name": roll.name,
        "damage": roll.damage.dice,
        "threat": roll.damage.threat,
        "multiplier": roll.damage.multiplier,
        "bonus": weapon_bonus(keys, roll.total),
        "light": is_light(roll.name) or any(kind.search(roll.name) for kind in (_NATURAL, _UNARMED)),
    }
    return {key: value for key, value in own.items() if value != usual.get(key)}


def _add_remarks(found: FoundCreature, key: str, attack: AttackText) -> None:
    name = attack.name.lower() or "attack"
    if rider := attack.damages[0].rider:
        found.remark("left out", key, f"{quoted(rider)} on the {name}")
    if attack.touch:
        found.remark("assumed", key, f"the {name} is a touch attack, and is rolled here against the full AC")
    if attack.count_varies:
        found.remark("assumed", key, f"one {name} a turn, where the block rolls for how many")
