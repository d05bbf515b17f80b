"""These functions give a fighter the weapons or the routine that play as his attack lines are printed."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from hiptoss.core.limits import MAX_ATTACKS, MAX_NAME_LENGTH, MAX_WEAPONS
from hiptoss.importers.attack_totals import attack_totals, weapon_bonus
from hiptoss.importers.d20.abilities import note_on
from hiptoss.importers.d20.attack_text import DICE, AttackText, DamageText, parse_routines
from hiptoss.importers.d20.blocks import PARAGRAPH
from hiptoss.importers.d20.labels import Stat
from hiptoss.importers.model import FoundCreature, WeaponKeys
from hiptoss.importers.vocabulary import is_light, is_natural, weapon_kinds

_UNARMED = re.compile(r"\b(?:unarmed|punch|fist|flurry|martial arts)")
_LINES = (Stat.FULL_ATTACK, Stat.MELEE, Stat.ATTACK)  # the fullest first
_LINE_END = re.compile(rf"(?<=\)){PARAGRAPH}")
_SWARM = re.compile(rf"(swarm|troop)[a-z ]*\(({DICE})(.*?)\)?$", re.IGNORECASE)
_UNLABELED = re.compile(r"[;\n]([^;]*\bmelee \([^;]*)")
_HERO_LAB_LIST = re.compile(r"unarmed strike [-+/\d]+ \([^()]*/20/x2\)", re.IGNORECASE)
# In Pathfinder, a great enough enhancement bonus counts as these.
_BY_ENHANCEMENT = {3: ("cold iron", "silver"), 4: ("adamantine",), 5: ("good", "evil", "lawful", "chaotic")}
_EPIC_ENHANCEMENT = 6


class _AttackRoll(NamedTuple):
    name: str
    total: int
    damage: DamageText
    ranged: bool


def printed_routines(fields: dict[Stat, str]) -> list[list[AttackText]]:
    """Returns the routines of the fullest attack line that can be played, and then those that are ranged."""
    texts = {stat: _LINE_END.split(fields[stat])[0] for stat in (*_LINES, Stat.RANGED) if stat in fields}
    lines = [parse_routines(texts[line], fields.get(Stat.DAMAGE, "")) for line in _LINES if line in fields]
    if not lines and (
        unlabeled := _UNLABELED.search(fields.get(Stat.BASE_AND_GRAPPLE) or fields.get(Stat.GRAPPLE, ""))
    ):
        lines = [parse_routines(unlabeled[1])]
    routines = next(filter(main_routine, lines), None) or next(filter(None, lines), [])
    if _HERO_LAB_LIST.search(" ".join(fields.get(Stat.MELEE, "").split())):
        routines = _hero_lab_choices([attack for routine in routines for attack in routine])
    return routines + parse_routines(texts.get(Stat.RANGED, ""), ranged=True)


def _hero_lab_choices(attacks: list[AttackText]) -> list[list[AttackText]]:
    """Early Hero Lab joins all that he could strike with by "and", down to an unarmed strike for a wolf."""
    natural = [attack for attack in attacks if is_natural(attack.name)]
    wielded = [attack for attack in attacks if attack not in natural]
    # The alphabet orders them, and the one that he is best with is his usual one.
    wielded.sort(
        key=lambda attack: (attack.name.lower() == "unarmed strike", [-total for total in attack.totals])
    )
    choices = [[attack] for attack in wielded if attack.name.lower() != "unarmed strike"]
    return [*choices, *filter(None, [natural])] or [wielded]


def main_routine(routines: list[list[AttackText]]) -> list[AttackText]:
    """Returns the melee attacks of the first routine that has any.

    A weapon goes before a punch, which he has anyway. Touches come last, as these rules have none.
    """
    melee = [attacks for routine in routines if (attacks := [each for each in routine if each.is_melee])]
    return min(melee, key=lambda attacks: (attacks[0].touch, attacks[0].name.lower() == "punch"), default=[])


def add_weapons(
    found: FoundCreature, routines: list[list[AttackText]], is_pathfinder: bool
) -> dict[str, str]:
    """Sets `weapon` or `routine`, and `weapons` for the rest. Returns what rides on each, by its name."""
    main, riders = main_routine(routines), dict[str, str]()
    if rolls := [roll for attack in main for roll in _attack_rolls(attack)]:
        _set_weapon_or_routine(found, rolls)
        riders = {roll.name: roll.damage.rider for roll in reversed(rolls)}
    else:
        text = "no melee attack with a roll to hit and damage was read, so he has no weapon"
        found.remark("missing", "weapon", text)
    for routine in routines:
        others = [attack for attack in routine if all(attack is not each for each in main)]
        are_played = [_add_alternative(found, attack, riders) for attack in others]
        if not all(are_played) or len(others) > 1:
            lead = "or " if main and len(others) == len(routine) else ""
            found.note(note_on(lead + " and ".join(each.text for each in others)))
    for attack in (attack for routine in routines for attack in routine if attack.damages):
        name = attack.name.lower() or "attack"
        if attack.touch:
            found.note(f"{name}: a touch attack, which is rolled here against the full AC")
        if attack.damages[0].other_end and len(set(attack.totals)) == len(attack.totals):
            found.note(f"{attack.text}: only the first damage is played")
        if attack.aside:
            found.note(f"{name} {attack.aside}")
        if attack.count_varies:
            found.note(f"{attack.text}: only one is played, where the block rolls for their number")
    for weapon in found.weapons:
        add_weapon_kinds(weapon, is_pathfinder)
    return riders


def add_weapon_kinds(weapon: WeaponKeys, is_pathfinder: bool = False, enhancement: int = 0) -> None:
    """Gives a weapon the kinds of damage that its name and its enhancement bonus imply."""
    kinds = weapon_kinds(weapon["name"])
    if is_pathfinder and weapon["name"].endswith("claw"):
        kinds = ["bludgeoning" if kind == "piercing" else kind for kind in kinds]
    enhancement = int(plus[1]) if (plus := re.search(r"\+(\d)\b", weapon["name"])) else enhancement
    for least, more in _BY_ENHANCEMENT.items() if is_pathfinder else ():
        kinds += more * (enhancement >= least)
    if kinds := kinds + ["magic"] * (enhancement > 0) + ["epic"] * (enhancement >= _EPIC_ENHANCEMENT):
        weapon["kinds"] = list(dict.fromkeys(kinds))


def _attack_rolls(attack: AttackText) -> list[_AttackRoll]:
    # "2 short swords +8/+8/+3" lists every roll already.
    lists_all = len(attack.totals) > 1 and attack.totals[0] == attack.totals[1]
    damages = attack.damages * (1 if lists_all or len(attack.damages) > 1 else max(1, attack.count))
    name = attack.name.lower()[: MAX_NAME_LENGTH - 10] or "weapon"
    rolls = [_AttackRoll(name, total, damage, attack.ranged) for damage in damages for total in attack.totals]
    for at, (before, roll) in enumerate(pairwise(rolls), 1):
        # A double weapon's other end repeats the total of the blow before it.
        if roll.damage.other_end and roll.total == before.total:
            rolls[at] = roll._replace(damage=roll.damage._replace(dice=roll.damage.other_end))
    return rolls


def _set_weapon_or_routine(found: FoundCreature, rolls: list[_AttackRoll]) -> None:
    """Sets one weapon if its iterative attacks give the printed totals, and else a routine."""
    keys, first = found.keys, rolls[0]
    bonus = weapon_bonus(keys, first.total)
    usual = [first._replace(total=total + bonus) for total in attack_totals(keys)]
    if rolls == usual[: len(rolls)]:
        keys["weapon"] = _weapon(keys, first, light_by_default=False)
        if len(rolls) < len(usual) or (len(rolls) == 1 and is_natural(first.name)):
            keys["attacks"] = len(rolls)
    else:
        found.set_routine([_weapon(keys, roll, light_by_default=True) for roll in rolls])
    key = found.main_attack_key
    if any("bonus" in weapon for weapon in found.weapons):
        totals = _totals([roll.total for roll in rolls[:MAX_ATTACKS]])
        found.remark("worked out", key, f"the weapon bonus that makes him attack at the printed {totals}")
    if _UNARMED.search(first.name) and "d" in first.damage.dice:
        keys["unarmed_damage"] = re.split("[-+]", first.damage.dice)[0]
        text = f"his {first.name} is played as a weapon to keep its printed roll, so he counts as armed"
        found.remark("assumed", key, text)


def _add_alternative(found: FoundCreature, attack: AttackText, riders: dict[str, str]) -> bool:
    """Adds the attack to `weapons`. Tells whether that leaves nothing of it for the notes."""
    keys, rolls = found.keys, _attack_rolls(attack)
    if swarm := _SWARM.match(attack.text):
        keys.setdefault("actions", [{"name": swarm[1].lower(), "damage": swarm[2].replace(" ", "").lower()}])
        return not swarm[3]
    if not rolls:
        return bool(attack.totals) and not attack.name  # d20 Modern ends with a bare "or +2 ranged"
    first = rolls[0]
    if first.ranged and first.name in riders:
        first = first._replace(name=f"thrown {first.name}" if first.name != "weapon" else "ranged weapon")
    if first.name in riders or len(keys.get("weapons", [])) + 1 >= MAX_WEAPONS:
        return False
    riders[first.name] = first.damage.rider
    weapon = _weapon(keys, first, light_by_default=False)
    keys.setdefault("weapons", []).append(weapon)
    turn = attack_totals(keys, ranged=first.ranged)[: 1 if "routine" in keys else keys.get("attacks")]
    played, printed = [total + weapon.get("bonus", 0) for total in turn], [roll.total for roll in rolls]
    if played != printed:
        text = f"with the {first.name} he attacks at {_totals(played)}, not at the printed {_totals(printed)}"
        found.remark("assumed", "weapons", f"{text}, as only his main attack keeps its number of attacks")
    return played == printed


def _totals(totals: list[int]) -> str:
    return "/".join(f"{total:+}" for total in totals)


def _weapon(keys: dict[str, Any], roll: _AttackRoll, *, light_by_default: bool) -> WeaponKeys:
    """Returns the keys that differ from a weapon's defaults. In a routine, an attack is light by default."""
    usual = {"threat": 20, "multiplier": 2, "bonus": 0, "light": light_by_default, "ranged": False}
    is_close = is_light(roll.name) or is_natural(roll.name) or bool(_UNARMED.search(roll.name))
    own = {
        "name": roll.name,
        "damage": roll.damage.dice,
        "threat": roll.damage.threat,
        "multiplier": roll.damage.multiplier,
        "bonus": weapon_bonus(keys, roll.total, ranged=roll.ranged),
        "light": is_close and not roll.ranged,
        "ranged": roll.ranged,
    }
    return {key: value for key, value in own.items() if value != usual.get(key)}
