"""This module reads a block's main melee routine, and matches each attack to its damage."""

import re
from collections.abc import Sequence
from itertools import chain, groupby, repeat
from typing import Any

from hiptoss.core.limits import MAX_ATTACKS
from hiptoss.core.text import quoted
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.old_school.attack_text import (
    OldSchoolAttack,
    OldSchoolDamage,
    options,
    parse_routines,
    read_damage,
    times_in,
)
from hiptoss.importers.vocabulary import is_light

# Made from afar, or only after other attacks have hit.
_NOT_MELEE = re.compile(
    r"\b(?:(?:long|short|cross)?bow|sling|arrow|bolt|dart|javelin|rock|boulder|thrown|hurled|missile|breath"
    r"|gaze|spray|spit|spell|ray|lightning|heat|hug|swallow|special)(?:s|es)?\b"
)
_NATURAL = re.compile(
    r"\b(?:bite|claw|talon|beak|fang|tusk|horn|gore|butt|hoo[fv]|kick|fist|slam|sting|tail|tentacle|pincer|touch)"
)
_NONE = re.compile(r"-?|none|nil|0|n/a|see below")
_RIDER = re.compile(r"(?:\+|\bplus\b|\band\b) ?(\S.*)")
_FOR_ALL = re.compile(r"\(?(?:all|each)\b|$")
_WORD = re.compile(r"[a-z]{3,}")


def read_attacks(found: FoundCreature, attacks: str, damage: str, attack_bonus: int) -> None:
    attacks, damage = (("" if _NONE.fullmatch(text.lower()) else text) for text in (attacks, damage))
    listed = [_damages(parts) for parts in options(damage.lower())]
    routines = parse_routines(attacks) or [[OldSchoolAttack("", "", len(listed[0]) if listed else 0, None)]]
    for at, routine in enumerate(routines):
        made = _with_damage(routine, listed, at)
        if melee := [attack for attack in made if _is_melee(attack)]:
            others = [attack for attack in made if not _is_melee(attack)]
            others += [attack for other in routines if other is not routine for attack in other]
            _arm(found, melee, attack_bonus)
            _remark(found, melee, others)
            if sum(attack.times for attack in made) < sum(attack.times for attack in routine):
                text = (
                    f"one attack for each damage in {quoted(damage)}, though the block has {quoted(attacks)}"
                )
                found.remark("assumed", _key(found), text)
            elif at < len(listed) and len(listed[at]) > sum(attack.times for attack in routine) + len(others):
                found.remark("left out", "", f"the further damage in {quoted(damage)}")
            return
    printed = ", ".join(filter(None, (attacks, damage)))
    why = f"{quoted(printed)} has no melee attack with damage" if printed else "the block gives no attack"
    found.remark("missing", "weapon", f"{why}, so it fights unarmed")


def weapon_keys(name: str, damage: str, bonus: int = 0) -> dict[str, Any]:
    light = is_light(name) or bool(_NATURAL.search(name.lower()))
    keys: dict[str, Any] = {"name": name, "damage": damage, "light": light}
    return keys | ({"bonus": bonus} if bonus else {})


def set_routine(found: FoundCreature, weapons: Sequence[dict[str, Any]]) -> None:
    """Gives a fighter one weapon for each attack of his turn."""
    if len(weapons) > MAX_ATTACKS:
        found.remark("left out", "routine", f"every attack past the first {MAX_ATTACKS}")
    if len(weapons) == 1:
        found.keys["weapon"] = weapons[0]
    else:
        runs = ((weapon, len(list(same))) for weapon, same in groupby(weapons[:MAX_ATTACKS]))
        found.keys["routine"] = [weapon | ({"count": count} if count > 1 else {}) for weapon, count in runs]


def _damages(parts: Sequence[str]) -> list[OldSchoolDamage | None]:
    """Returns a damage for each attack, or None for an effect with no dice."""
    each = [read_damage(part) for part in parts for _ in range(min(times_in(part), MAX_ATTACKS))]
    effects = [part for part in parts if not read_damage(part)]
    while len(each) > 1 and each[-1] is None:
        each.pop()
    if effects and each and (last := each[-1]):
        each[-1] = last._replace(effects=", ".join(effects))
    return each


def _with_damage(
    routine: list[OldSchoolAttack], listed: list[list[OldSchoolDamage | None]], at: int
) -> list[OldSchoolAttack]:
    """Matches damage that is printed apart by its name if it has one, or else by its place."""
    if not listed or any(attack.damage for attack in routine):
        return [attack._replace(damage=attack.damage or read_damage(attack.name)) for attack in routine]
    named = [_named(attack, listed) for attack in routine]
    in_order = listed[min(at, len(listed) - 1)]
    hands_on = [attack for attack in routine if not _NOT_MELEE.search(attack.name)]
    if len(in_order) > len(hands_on) and not any(_named(attack, listed) for attack in hands_on):
        singles = [attack._replace(times=1) for attack in routine for _ in range(attack.times)]
        placed = [attack._replace(damage=damage) for attack, damage in zip(singles, in_order, strict=False)]
        return placed + [attack for attack in singles[len(placed) :] if _NOT_MELEE.search(attack.name)]
    if len(in_order) == 1 and _FOR_ALL.match(_rest(in_order[0])):
        in_order = in_order * len(routine)
    unclaimed = [None if _rest(damage) and damage in named else damage for damage in in_order]
    return [
        attack._replace(damage=own or by_place)
        for attack, own, by_place in zip(routine, named, chain(unclaimed, repeat(None)), strict=False)
    ]


def _rest(damage: OldSchoolDamage | None) -> str:
    return damage.rest if damage else ""


def _named(attack: OldSchoolAttack, listed: list[list[OldSchoolDamage | None]]) -> OldSchoolDamage | None:
    stems = _stems(attack.name)
    printed = (damage for option in listed for damage in option if damage and not damage.is_assumed)
    return next((damage for damage in printed if stems & _stems(damage.rest)), None)


def _stems(text: str) -> set[str]:
    """Returns enough of each word to match `hooves` with `hoof`, and `stinger` with `sting`."""
    return {word.replace("hoov", "hoof").removesuffix("s")[:4] for word in _WORD.findall(text)}


def _is_melee(attack: OldSchoolAttack) -> bool:
    is_missile = _NOT_MELEE.search(attack.name) and not _NATURAL.search(attack.name)
    return bool(attack.damage and attack.times and not is_missile)


def _arm(found: FoundCreature, made: Sequence[OldSchoolAttack], attack_bonus: int) -> None:
    weapons = []
    for attack in made:
        bonus = attack.plus if attack.total is None else attack.total - attack_bonus
        damage = str(attack.damage and attack.damage.dice)
        weapons += [weapon_keys(_name(attack), damage, bonus)] * attack.times
    set_routine(found, weapons)


def _name(attack: OldSchoolAttack) -> str:
    if not attack.name:
        beside = re.fullmatch(r"\(?([a-z ]{3,30})\)?", _rest(attack.damage))
        return beside[1] if beside and not _RIDER.search(beside[1]) and beside[1] != "each" else "attack"
    is_plural = not attack.printed.startswith("1 ") and not attack.name.endswith(("ss", "us"))
    return re.sub(r"(?<=ch)es$|s$", "", attack.name.replace("hooves", "hoof")) if is_plural else attack.name


def _key(found: FoundCreature) -> str:
    return "routine" if "routine" in found.keys else "weapon"


def _remark(
    found: FoundCreature, melee: Sequence[OldSchoolAttack], others: Sequence[OldSchoolAttack]
) -> None:
    for attack in melee:
        if attack.damage and attack.damage.is_assumed:
            text = f"the damage is by weapon and none is named: {attack.damage.dice}, as for a common one"
            found.remark("assumed", _key(found), text)
        if attack.is_least:
            found.remark("assumed", _key(found), f"the fewest attacks of {quoted(attack.printed)}")
        rider = _RIDER.search(_rest(attack.damage))
        if effects := rider[1] if rider else attack.damage and attack.damage.effects:
            found.remark("left out", "", f"effects besides damage: {quoted(effects)}")
    if others:
        printed = ", ".join(dict.fromkeys(attack.printed for attack in others))
        found.remark("left out", "", f"other attacks: {quoted(printed, 200)}")
