"""This module matches each of a block's attacks to its damage, and checks that their numbers agree."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise, repeat

from hiptoss.core.dice import Dice
from hiptoss.core.limits import MAX_ATTACKS
from hiptoss.core.text import quoted
from hiptoss.importers import vocabulary
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.old_school.attack_text import (
    OldSchoolAttack,
    OldSchoolDamage,
    alternatives,
    parse_routines,
    printed_count,
    read_damage,
    times_in,
)
from hiptoss.importers.old_school.effects import common_rider
from hiptoss.importers.old_school.traits import Trait
from hiptoss.importers.old_school.weapons import add_weapons, is_melee

Damages = list[OldSchoolDamage | None]

_NONE = re.compile(r"-?|none|nil|0|n/a|see below")
_FOR_ALL = re.compile(r"\(?(?:all|each)\b|$|\+|plus\b")
_REASON = re.compile(r" (?:due to|because of) [a-z ]+")  # as in "3-10 due to strength and skill"
# These figures beside a damage are not played: "(+2 with rage)", "+ 2d8" and "or by weapon +6".
_UNPLAYED_FIGURE = re.compile(r"\(\+ ?\d|\+ ?\d+d\d+$|\bor (?:by )?weapon ?[-+] ?\d")
_ENERGY_DRAIN = re.compile(r"energy drain(?: \([^()]*\))?")
_WORD = re.compile(r"[a-z]{3,}")


def read_attacks(
    found: FoundCreature, attacks: str, damage: str, attack_bonus: int, traits: Sequence[Trait]
) -> None:
    attacks, damage = (("" if _NONE.fullmatch(text.lower()) else text) for text in (attacks, damage))
    listed = [_damages(parts) for parts in alternatives(_REASON.sub("", damage.lower()))]
    routines = parse_routines(attacks) or [[OldSchoolAttack("", "", len(listed[0]) if listed else 0, None)]]
    if len(routines) == 1 and not any(attack.name for attack in routines[0]):  # "1d6 (spear) or 1d4 (sling)"
        routines *= max(1, sum(not (option[0] and option[0].assumed) for option in listed))
    for bare, following in pairwise(routines):  # in "sword or touch (1d8)", the damage is of both
        if len(bare) == 1 and not listed and re.fullmatch(r"[a-z ]+", bare[0].printed) and is_melee(bare[0]):
            bare[0] = bare[0]._replace(damage=following[0].damage)
    matched = [_with_damage(routine, listed, at) for at, routine in enumerate(routines)]
    if not any(attack.damage for routine in matched for attack in routine):
        matched = [[_with_least_damage(attack, damage) for attack in routine] for routine in matched]
    is_whole = add_weapons(found, matched, attack_bonus, traits)

    printed = "; ".join(filter(None, (attacks, damage)))
    made = sum(attack.times for attack in matched[0])
    count = printed_count(attacks) or sum(attack.times for attack in routines[0])
    claimed = [attack.damage for routine in matched for attack in routine]
    unclaimed = [
        each
        for each in (listed[0][made:] if listed else ())
        if not _WORD.search(_rest(each)) or each not in claimed
    ]
    if not found.is_armed:
        why = f"{quoted(printed)} has no attack with damage" if printed else "the block gives no attack"
        found.remark("missing", "weapon", f"{why}, so he fights unarmed")
    elif made != count or any(each and not each.rest for each in unclaimed):
        text = f"the attacks and the damage in {quoted(printed)} differ in number, and he makes {made}"
        found.doubt(found.main_attack_key, text)
    further = [each for option in listed[len(routines) :] for each in option if not (each and each.assumed)]
    says_more = (
        unclaimed or further or "special" in printed.lower() or _UNPLAYED_FIGURE.search(damage.lower())
    )
    if printed and (says_more or not is_whole or made != count):
        found.note(f"Attacks as printed: {printed}")


def _damages(parts: Sequence[str]) -> Damages:
    """Returns a damage for each attack, or None for an effect with no dice."""
    each = [read_damage(part) for part in parts for _ in range(min(times_in(part), MAX_ATTACKS))] or [None]
    effects = [part for part in parts if not read_damage(part)]
    while len(each) > 1 and each[-1] is None:
        each.pop()
    if effects and None not in each and (last := each[-1]):
        each[-1] = last._replace(effects=", ".join(effects))
    return each


def _with_damage(routine: list[OldSchoolAttack], listed: list[Damages], at: int) -> list[OldSchoolAttack]:
    """Matches damage that is printed apart by its name if it has one, or else by its place."""
    if not listed or any(attack.damage for attack in routine):
        return [attack._replace(damage=attack.damage or read_damage(attack.name)) for attack in routine]
    named = [_named(attack, listed) for attack in routine]
    in_order = listed[min(at, len(listed) - 1)]
    if at >= len(listed) and not all(vocabulary.weapon_kinds(attack.name) for attack in routine):
        in_order = []  # "1 spear or 1 bow" share a damage, but "1 fist or charm" do not
    hands_on = [*filter(is_melee, routine)]
    if len(in_order) > len(hands_on) and not any(_named(attack, listed) for attack in hands_on):
        singles = [attack._replace(times=1) for attack in routine for _ in range(attack.times)]
        placed = [attack._replace(damage=damage) for attack, damage in zip(singles, in_order, strict=False)]
        return placed + [attack for attack in singles[len(placed) :] if not is_melee(attack)]
    if len(in_order) == 1 and _FOR_ALL.match(_rest(in_order[0])):
        in_order = in_order * max(1, len(hands_on))
    unclaimed = [None if _rest(damage) and damage in named else damage for damage in in_order]
    return [
        attack._replace(damage=own or by_place)
        for attack, own, by_place in zip(routine, named, chain(unclaimed, repeat(None)), strict=False)
    ]


def _with_least_damage(attack: OldSchoolAttack, damage: str) -> OldSchoolAttack:
    """Gives 1 point to an attack that has only a rider, such as poison, since that needs a hit that hurts."""
    text = f"{attack.printed} {damage.lower()}"
    rider = drain[0] if (drain := _ENERGY_DRAIN.search(text)) else common_rider(text)
    if not rider or not is_melee(attack):
        return attack
    why = f"1 point of damage for his attack, which prints none, so that the {rider} follows a hit"
    return attack._replace(damage=OldSchoolDamage(Dice(bonus=1), "", why, rider))


def _rest(damage: OldSchoolDamage | None) -> str:
    return damage.rest if damage else ""


def _named(attack: OldSchoolAttack, listed: list[Damages]) -> OldSchoolDamage | None:
    stems = _stems(attack.name)
    printed = (damage for option in listed for damage in option if damage and not damage.assumed)
    return next((damage for damage in printed if stems & _stems(damage.rest)), None)


def _stems(text: str) -> set[str]:
    """Returns enough of each word to match `hooves` with `hoof`, and `stinger` with `sting`."""
    return {vocabulary.singular(word)[:4] for word in _WORD.findall(text)}
