"""This module adds up a D35E actor's attacks, of which an export has only the parts."""

import re
from math import floor

from hiptoss.core.dice import Dice
from hiptoss.core.errors import DiceError
from hiptoss.core.limits import MAX_ATTACKS, MAX_WEAPONS
from hiptoss.core.text import slug
from hiptoss.importers.d20.abilities import note_on
from hiptoss.importers.d20.weapons import add_weapon_kinds
from hiptoss.importers.foundry.records import Record
from hiptoss.importers.markdown_text import strip_markup
from hiptoss.importers.model import FoundCreature, WeaponKeys
from hiptoss.importers.vocabulary import is_ranged
from hiptoss.rulebook import builtin
from hiptoss.rulebook.vocabulary import SIZES

_SECONDARY, _SECONDARY_WITH_MULTIATTACK, _NOT_PROFICIENT = -5, -2, -4
_SIZE_ROLL = re.compile(r"sizeRoll\( ?(\d{1,2}), ?(\d{1,2})(?:, ?(@size|-?\d))?(?:, ?(?:@critMult|1))? ?\)")
# A medium creature's dice, and what they become at each size from fine to colossal.
_BY_SIZE = {
    "1d2": "1 1 1 1 1d2 1d3 1d4 1d6 1d8",
    "1d3": "1 1 1 1d2 1d3 1d4 1d6 1d8 2d6",
    "1d4": "1 1 1d2 1d3 1d4 1d6 1d8 2d6 3d6",
    "1d6": "1 1d2 1d3 1d4 1d6 1d8 2d6 3d6 4d6",
    "1d8": "1d2 1d3 1d4 1d6 1d8 2d6 3d6 4d6 6d6",
    "1d10": "1d3 1d4 1d6 1d8 1d10 2d8 3d8 4d8 6d8",
    "1d12": "1d4 1d6 1d8 1d10 1d12 3d6 4d6 6d6 8d6",
    "2d4": "1d2 1d3 1d4 1d6 2d4 2d6 3d6 4d6 6d6",
    "2d6": "1d4 1d6 1d8 1d10 2d6 3d6 4d6 6d6 8d6",
    "2d8": "1d6 1d8 1d10 2d6 2d8 3d8 4d8 6d8 8d8",
    "2d10": "1d8 1d10 2d6 2d8 2d10 4d8 6d8 8d8 12d8",
}
_MEDIUM = SIZES.index("medium")


def read_attacks(found: FoundCreature, actor: Record) -> dict[str, str]:
    """Makes his first melee weapon, or else all his natural attacks, his main attack.

    The rest go into `weapons`. It returns what rides on each weapon, by its name.
    """
    attacks = actor.items("attack")
    melee = [item for item in attacks if item.system.text("actionType") == "mwak" and _dice(item, found)]
    armed = [item for item in melee if not _is_natural(item)]
    used = armed[:1] or sorted(melee, key=_is_secondary)[:MAX_ATTACKS]
    if armed:
        found.keys["weapon"] = _weapon(armed[0], actor, found)
    elif used:
        found.set_routine([weapon for item in used for weapon in _iterative_attacks(item, actor, found)])
    if used:
        text = "his attack and damage, from his weapon, abilities and size, without what feats and buffs add"
        found.remark("worked out", found.main_attack_key, text)
    else:
        found.remark("missing", "weapon", "he has no melee attack whose damage could be read")
    riders = {_name(item): _rider(item) for item in used}
    for item in (item for item in attacks if all(item is not each for each in used)):
        is_playable = item.system.text("actionType") in ("mwak", "rwak") and _dice(item, found)
        has_room = len(found.keys.get("weapons", [])) + 1 < MAX_WEAPONS
        if is_playable and has_room and slug(_name(item)) not in map(slug, riders):
            found.keys.setdefault("weapons", []).append(_weapon(item, actor, found))
            riders[_name(item)] = _rider(item)
        else:
            formula = _first(_first(item.system.each("damage.parts")))
            found.note(note_on(_name(item), formula if isinstance(formula, str) else ""))
    return riders


def _name(item: Record) -> str:
    return item.text("name") or "weapon"


def _rider(item: Record) -> str:
    """Returns its further damage and its effect, as a block would print them after "plus"."""
    further = [part[:2] for part in item.system.each("damage.parts")[1:] if isinstance(part, list)]
    effect = re.sub(r"(?i)^plus ", "", strip_markup(item.system.text("effectNotes")))
    return " plus ".join(filter(None, [*(" ".join(map(str, part)) for part in further), effect]))


def _is_ranged(item: Record) -> bool:
    """Some compendiums file an axe under ranged attacks, but still roll it with Strength."""
    by_dexterity = item.system.text("ability.attack") == "dex"
    return item.system.text("actionType") == "rwak" and (by_dexterity or is_ranged(_name(item)))


def _is_natural(item: Record) -> bool:
    return item.system.text("attackType") == "natural"


def _is_secondary(item: Record) -> bool:
    return _is_natural(item) and item.system.at("primaryAttack") is False


def _iterative_attacks(item: Record, actor: Record, found: FoundCreature) -> list[WeaponKeys]:
    weapon, parts = _weapon(item, actor, found), item.system.each("attackParts")[:MAX_ATTACKS]
    further = [Record({"bonus": _first(part)}).number("bonus") or 0 for part in parts]
    return [weapon | {"bonus": weapon["bonus"] + bonus} for bonus in (0, *further)]


def _weapon(item: Record, actor: Record, found: FoundCreature) -> WeaponKeys:
    attack, dice = item.system, _dice(item, found) or Dice()
    magic = attack.number("enh") or 0
    weapon = {
        "name": _name(item),
        "damage": str(dice._replace(bonus=dice.bonus + magic + _damage_bonus(item, actor))),
        "threat": attack.number("ability.critRange") or 20,
        "multiplier": attack.number("ability.critMult") or 2,
        "bonus": (magic or int(bool(attack.at("masterwork")))) + _attack_bonus(item, actor, found),
        "light": _is_natural(item) or attack.text("weaponSubtype") == "light",
    } | ({"ranged": True} if _is_ranged(item) else {})
    add_weapon_kinds(weapon, enhancement=magic)
    return weapon


def _attack_bonus(item: Record, actor: Record, found: FoundCreature) -> int:
    """Returns the bonus beyond base attack, Strength and size, which the rules count for themselves."""
    attack, sheet = item.system, actor.system
    usual, reach = ("dex", "ranged") if _is_ranged(item) else ("str", "melee")
    bonus = _modifier(actor, attack.text("ability.attack")) - _modifier(actor, usual)
    bonus += sum(sheet.number(f"attributes.attack.{kind}") or 0 for kind in ("general", reach))
    if _is_secondary(item):
        has_multiattack = any(feat.text("name").lower() == "multiattack" for feat in actor.items("feat"))
        bonus += _SECONDARY_WITH_MULTIATTACK if has_multiattack else _SECONDARY
    elif not _is_natural(item) and attack.at("proficient") is False:
        bonus += _NOT_PROFICIENT
    if attack.number("attackBonus") is None and (formula := attack.text("attackBonus")):
        found.note(
            note_on(_name(item), f"Foundry adds {formula} to the attack roll, which is not counted here")
        )
    return bonus + (attack.number("attackBonus") or 0)


def _damage_bonus(item: Record, actor: Record) -> int:
    ability = _modifier(actor, item.system.text("ability.damage"))
    stored = str(item.system.at("ability.damageMult"))
    times = 0.5 if _is_secondary(item) else float(stored) if re.fullmatch(r"[0-9](\.[0-9]+)?", stored) else 1
    standing = sum(actor.system.number(f"attributes.damage.{kind}") or 0 for kind in ("general", "weapon"))
    return standing + (floor(ability * times) if ability > 0 else ability)


def _modifier(actor: Record, ability: str) -> int:
    score = actor.system.number(f"abilities.{ability}.total", f"abilities.{ability}.value")
    return builtin("d20").ability_modifier(score) if score else 0


def _dice(item: Record, found: FoundCreature) -> Dice | None:
    def at_size(roll: re.Match[str]) -> str:
        medium, steps = f"{roll[1]}d{roll[2]}", roll[3] or "0"
        size = SIZES.index(found.keys["size"]) if steps == "@size" else _MEDIUM + int(steps)
        if size == _MEDIUM:
            return medium
        return _BY_SIZE[medium].split()[size] if medium in _BY_SIZE and 0 <= size < len(SIZES) else roll[0]

    formula = _first(_first(item.system.each("damage.parts")))
    try:
        return Dice.parse(_SIZE_ROLL.sub(at_size, str(formula)))
    except DiceError:
        return None


def _first(parts: object) -> object:
    return parts[0] if isinstance(parts, list) and parts else None
