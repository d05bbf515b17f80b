"""This module reads an actor of Foundry's Old-School Essentials system."""

from hiptoss.core.dice import Dice
from hiptoss.core.errors import DiceError
from hiptoss.core.limits import MAX_ATTACKS
from hiptoss.core.text import quoted
from hiptoss.importers.foundry.records import Record
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.old_school.attacks import set_routine, weapon_keys
from hiptoss.importers.old_school.creature import THAC0_PLUS_BONUS
from hiptoss.importers.old_school.hit_dice import read_hit_dice
from hiptoss.rulebook import builtin

_UNARMORED = 10
_BOTH_ACS = 19
_UNGROUPED = ("", "transparent", "white")  # the colours of attacks that belong to no routine


def is_actor(actor: Record) -> bool:
    return actor.system.at("thac0") is not None and actor.system.at("hp") is not None


def creature(actor: Record, line: int, options: ImportOptions) -> FoundCreature:
    sheet = actor.system
    found = FoundCreature("Foundry VTT (OSE)", "old-school", line, {"name": actor.text("name")})
    found.set_size(None, options)
    _read_health(found, sheet)
    stored = {
        "ac": sheet.number("aac.value"),
        "descending_ac": sheet.number("ac.value"),
        "thac0": sheet.number("thac0.value"),
        "base_attack": sheet.number("thac0.bba"),
        "attack_bonus": sheet.number("thac0.mod.melee") or None,
        **{score: sheet.number(f"scores.{score}.value") or None for score in ("str", "dex", "con")},
    }
    found.keys |= {key: value for key, value in stored.items() if value is not None}
    if actor.text("type") == "character":
        _read_worn_armor(found, actor)
    _drop_stale(found, "ac", "descending_ac", _BOTH_ACS, (0, _UNARMORED))
    _drop_stale(found, "base_attack", "thac0", THAC0_PLUS_BONUS, (0,))
    _read_weapons(found, actor)
    if abilities := ", ".join(item.text("name") for item in actor.items("ability")):
        found.remark("left out", "", f"abilities: {quoted(abilities, 200)}")
    return found


def _read_health(found: FoundCreature, sheet: Record) -> None:
    hit_dice = read_hit_dice(sheet.text("hp.hd"))
    if level := sheet.number("details.level") or (hit_dice and hit_dice.level):
        found.keys["level"] = level
    else:
        found.remark("missing", "level", "no Hit Dice could be read, so it counts as level 1")
    found.keys |= sheet.hit_points("hp")
    if hit_dice and "hp" not in found.keys:
        found.keys["hp"] = hit_dice.hit_points
        found.remark("worked out", "hp", f"the mean of {hit_dice.rolled}, rounded down")


def _read_worn_armor(found: FoundCreature, actor: Record) -> None:
    """Works out a character's AC as Foundry does, since an export may store the blank sheet's."""
    if actor.has_only_item_ids:
        found.remark("assumed", "ac", "as stored, since the export has only the ids of his armor")
        return
    worn = [item.system for item in actor.items("armor") if item.system.at("equipped")]
    suits = [piece.number("aac.value") or _UNARMORED for piece in worn if piece.text("type") != "shield"]
    shields = [piece.number("aac.value", "ac.value") or 0 for piece in worn if piece.text("type") == "shield"]
    dexterity = builtin("group-grapple").ability_modifier(found.keys.get("dex", 10))
    tweak = actor.system.number("aac.mod") or actor.system.number("ac.mod") or 0
    armor = max(suits, default=_UNARMORED) + max(shields, default=0) + dexterity + tweak
    if worn or found.keys.get("ac", 0) in (0, _UNARMORED):
        found.keys |= {"ac": armor, "descending_ac": _BOTH_ACS - armor}
        found.remark("worked out", "ac", "from his armor, shield and Dexterity")


def _drop_stale(
    found: FoundCreature, ascending: str, descending: str, total: int, blank: tuple[int, ...]
) -> None:
    """Drops the one of two forms of a figure that was never filled in, as a sheet shows only one."""
    up, down = found.keys.get(ascending), found.keys.get(descending)
    if up is None or down is None or up + down == total:
        return
    kept, stale = (descending, ascending) if up in blank else (ascending, descending)
    del found.keys[stale]
    text = f"{ascending} {up} and {descending} {down} disagree, and {kept} was kept"
    found.remark("assumed", kept, text)


def _read_weapons(found: FoundCreature, actor: Record) -> None:
    weapons = actor.items("weapon")
    melee = [weapon for weapon in weapons if _is_melee(weapon.system) and _damage(weapon.system)]
    if not melee:
        why = (
            "the export has only the ids of its items"
            if actor.has_only_item_ids
            else "it has no melee weapon"
        )
        found.remark("missing", "weapon", f"{why}, so it fights unarmed")
        used = []
    elif actor.text("type") == "character" or (pattern := melee[0].system.text("pattern")) in _UNGROUPED:
        used = [next((weapon for weapon in melee if weapon.system.at("equipped")), melee[0])]
    else:
        used = [weapon for weapon in melee if weapon.system.text("pattern") == pattern]
    attacks = []
    for weapon in used:
        keys = weapon_keys(
            weapon.text("name") or "weapon", _damage(weapon.system), weapon.system.number("bonus") or 0
        )
        attacks += [keys] * min(max(1, weapon.system.number("counter.max") or 1), MAX_ATTACKS + 1)
    if attacks:
        set_routine(found, attacks)
    in_use = {id(weapon) for weapon in used}
    if others := ", ".join(weapon.text("name") for weapon in weapons if id(weapon) not in in_use):
        found.remark("left out", "", f"other attacks: {quoted(others, 200)}")


def _is_melee(weapon: Record) -> bool:
    return bool(weapon.at("melee") or not weapon.at("missile"))


def _damage(weapon: Record) -> str:
    """Returns a weapon's damage, or nothing for an attack that deals none."""
    try:
        dice = Dice.parse(weapon.text("damage"))
    except DiceError:
        return ""
    return str(dice) if dice.mean > 0 else ""
