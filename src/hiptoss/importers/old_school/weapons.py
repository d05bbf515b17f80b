"""This module arms a fighter from his lists of attacks: one routine, other weapons, and a breath."""

import re
from collections.abc import Sequence

from hiptoss.core.limits import MAX_WEAPONS
from hiptoss.core.text import quoted, slug
from hiptoss.importers import vocabulary
from hiptoss.importers.model import FoundCreature, WeaponKeys
from hiptoss.importers.old_school import effects
from hiptoss.importers.old_school.attack_text import OldSchoolAttack
from hiptoss.importers.old_school.traits import Trait

Routine = Sequence[OldSchoolAttack]

# These are made with no attack roll, or only after other attacks have hit.
_SPECIAL = re.compile(
    r"\b(?:breath|gaze|spray|spit|spell|ray|lightning|heat|hug|swallow|special|charm|song|magic$|web|shriek|stench)(?:s|es)?\b",
    re.I,
)
_RIDER = re.compile(r"(?:\+|\bplus\b|\band\b) ?(\S.*)")
_NOT_A_RIDER = re.compile(r"\bor (?:by )?weapon(?: type)?(?: ?[-+] ?\d+)?|\(\+ ?\d[^()]*\)")
_PART_OF_THE_BODY = re.compile(r"\b(?:bite|claw|fist|kick|sting|tail)s?\b")  # as in "bite per pack"
_CONDITIONAL = re.compile(r"\b(?:hug|swallow|rake|rend|if)\b")  # these do not follow every hit
_FOR_ALL = re.compile(r"\b(?:all|each)\b")


def is_melee(attack: OldSchoolAttack) -> bool:
    name = attack_name(attack)
    is_from_afar = _SPECIAL.search(name) or vocabulary.is_ranged(name)
    return not attack.is_missile and (vocabulary.is_natural(name) or not is_from_afar)


def attack_name(attack: OldSchoolAttack) -> str:
    if not attack.name:
        beside = re.fullmatch(r"\(?([a-z ]{3,30}(?:\+\d)?)\)?", attack.damage.rest if attack.damage else "")
        is_a_name = beside and not re.search(r"\b(?:plus|and)\b", beside[1]) and beside[1] != "each"
        return beside[1].removeprefix("by ") if beside and is_a_name else "attack"
    is_plural = not attack.printed.startswith("1 ") and not attack.name.endswith("us")
    return vocabulary.singular(attack.name) if is_plural else attack.name


def add_weapons(
    found: FoundCreature, routines: Sequence[Routine], attack_bonus: int, traits: Sequence[Trait]
) -> bool:
    """Makes the first routine in melee his own, and the other attacks his `weapons`.

    Returns whether the sheet now holds every attack.
    """
    attacks = [attack for routine in routines for attack in routine if attack.times]
    usable = [attack for attack in attacks if attack.damage and (is_melee(attack) or _is_missile(attack))]
    in_melee = (
        [attack for attack in routine if attack in usable and is_melee(attack)] for routine in routines
    )
    main = next(filter(None, in_melee), usable[:1])
    weapons = _weapons(found, main, attack_bonus, traits)
    _set_weapon_or_routine(
        found, [each for attack, each in zip(main, weapons, strict=True) for _ in range(attack.times)]
    )

    names = {slug(weapon["name"]) for weapon in weapons} | {"attack"}
    held = [*main]
    for attack in usable:
        if slug(attack_name(attack)) not in names and len(names) <= MAX_WEAPONS:
            names.add(slug(attack_name(attack)))
            found.keys.setdefault("weapons", []).extend(_weapons(found, [attack], attack_bonus, traits))
            held += [attack] if attack.times == 1 and [attack] in map(list, routines) else []
    breathed = next((attack for attack in attacks if "breath" in attack_name(attack).lower()), None)
    if effects.add_breath(found, breathed, traits) and breathed:
        held.append(breathed)
    if main:
        found.keys["printed_for"] = "old-school"
    return all(attack in held for attack in attacks)


def _is_missile(attack: OldSchoolAttack) -> bool:
    name = attack_name(attack)
    return "breath" not in name.lower() and (
        attack.is_missile or (vocabulary.is_ranged(name) and not _SPECIAL.search(name))
    )


def _set_weapon_or_routine(found: FoundCreature, weapons: Sequence[WeaponKeys]) -> None:
    if len(weapons) == 1 or (weapons and weapons[0].get("ranged")):  # a routine holds no missiles
        found.keys["weapon"] = weapons[0]
        if len(weapons) > 1:
            found.note(f"Shoots {len(weapons)} times a round.")
    elif weapons:
        found.set_routine(weapons)


def _weapons(
    found: FoundCreature, routine: Routine, attack_bonus: int, traits: Sequence[Trait]
) -> list[WeaponKeys]:
    names, riders = [*map(attack_name, routine)], [*map(_rider, routine)]
    key = "routine" if sum(attack.times for attack in routine) > 1 else "weapon"
    is_ghoul = re.search("ghoul|ghast", found.keys["name"].lower())
    shared = next(
        (rider for rider in riders if _FOR_ALL.match(rider) or (is_ghoul and "paraly" in rider)), ""
    )
    weapons = []
    for attack, name, printed in zip(routine, names, riders, strict=True):
        if _CONDITIONAL.search(printed):
            found.note(f"{name.capitalize()}: + {printed}")
        keys = {} if _CONDITIONAL.search(printed) else effects.rider_keys(printed or shared, traits)
        if "on_hit" not in keys and (vocabulary.is_natural(name) or name == "attack"):
            is_printed = any(map(effects.common_rider, riders))
            if implied := effects.implied_rider(name, names, traits, is_printed=is_printed):
                keys |= effects.rider_keys(implied, traits)
                found.remark("assumed", key, f"the {implied} in his description comes with a hit")
        if "save" in keys.get("on_hit", ()):
            keys["on_hit"]["dc"] = effects.save_dc(found)
        if attack.damage and attack.damage.assumed:
            found.remark("assumed", key, attack.damage.assumed)
        if attack.is_least:
            found.remark("assumed", key, f"the fewest attacks of {quoted(attack.printed)}")
        weapons.append(_weapon(attack, name, attack_bonus) | keys)
    return weapons


def _weapon(attack: OldSchoolAttack, name: str, attack_bonus: int) -> WeaponKeys:
    optional = {
        "bonus": attack.plus if attack.total is None else attack.total - attack_bonus,
        "kinds": vocabulary.weapon_kinds(f"+1 {name}" if attack.is_magic else name),
        "ranged": not is_melee(attack),
    }
    light = vocabulary.is_light(name) or vocabulary.is_natural(name) or bool(_PART_OF_THE_BODY.search(name))
    keys = {"name": name, "damage": str(attack.damage and attack.damage.dice), "light": light}
    return keys | {key: value for key, value in optional.items() if value}


def _rider(attack: OldSchoolAttack) -> str:
    """Returns the words for what follows a hit, be they after its damage or in its name."""
    rest, listed = (attack.damage.rest, attack.damage.effects) if attack.damage else ("", "")
    rider = _RIDER.search(_NOT_A_RIDER.sub("", rest))
    words = ", ".join(filter(None, [rider and rider[1], listed]))
    return words or effects.common_rider(f"{attack.printed} {rest}".lower())
