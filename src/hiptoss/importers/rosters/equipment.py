"""This module reads a row's weapon, from however many columns it takes, and which way its AC runs."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from hiptoss.core.errors import ScenarioError
from hiptoss.core.input_model import as_table
from hiptoss.core.text import folded, plain, quoted
from hiptoss.core.values import dice
from hiptoss.importers.attack_totals import weapon_bonus
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.old_school.checks import UNARMORED
from hiptoss.importers.vocabulary import is_light
from hiptoss.sheets import Weapon

COLUMNS = ("weapon", "damage", "critical", "threat", "multiplier", "weapon_bonus", "light", "attack")

_BARE_HANDS = ("unarmed", "unarmed strike", "fist", "fists", "punch", "bare hands")
_TOTALS = r"(?P<total>[-+]\d{1,3})(?: ?/ ?[-+]\d{1,3})*"
_TOTAL_ALONE = re.compile(r"(?P<total>[-+]?\d{1,3})(?: ?/ ?[-+]?\d{1,3})*")
_PRINTED = re.compile(rf"(?P<name>[^(),]+?) {_TOTALS}(?: melee)?(?: ?\((?P<damage>[^()]+)\))?")
_CRITICAL = re.compile(r"(?P<threat>\d\d ?- ?20|1\d|20)?[ /,]*(?P<multiplier>[x×] ?\d|\d ?[x×])?")
_ONLY_IN_D20 = {"touch_ac", "flat_footed_ac", "reflex", "grapple_bonus", "base_attack"}
_BOTH_WAYS = re.compile(r"(-?\d{1,3}) ?[\[(] ?(-?\d{1,3}) ?[\])]")


def read_weapon(found: FoundCreature, cells: dict[str, str]) -> None:
    """Reads the weapon from the filled cells of `COLUMNS`, once the rest of the sheet has been read."""
    try:
        total = _pop_total(cells)
        weapon = _weapon(found, cells)
    except ScenarioError as error:
        for mistake in error.mistakes:
            found.refuse("weapon", mistake.cause, mistake.fix.removesuffix(', like damage = "1d8+2"'))
        return
    if weapon:
        found.keys["weapon"] = weapon
    if total is not None and isinstance(found.keys.get("attack_bonus", 0), int):  # else the sheet refuses it
        _match_total(found, total)


def _pop_total(cells: dict[str, str]) -> int | None:
    """Takes the total from `Attack`, which holds `+5`, a weapon, or both: `club +5 (1d6+2)`."""
    attack = plain(cells.pop("attack", ""))
    if alone := _TOTAL_ALONE.fullmatch(attack):
        return int(alone["total"])
    if printed := _PRINTED.fullmatch(attack):
        cells.setdefault("weapon", printed["name"])
        if printed["damage"]:
            cells.setdefault("damage", printed["damage"])
        return int(printed["total"])
    if attack and ("weapon" in cells or not any(map(str.isalpha, attack))):
        cells["unread"] = attack
    elif attack:
        cells["weapon"] = attack
    return None


def _weapon(found: FoundCreature, cells: dict[str, str]) -> dict[str, Any] | None:
    name = cells.get("weapon", "")
    if attack := cells.get("unread"):
        found.refuse("weapon", f"the attack {quoted(attack)} cannot be read", "Write its total, like +5")
    if "damage" not in cells and not re.search(r"d\d", name, re.IGNORECASE):
        if name and folded(name) not in _BARE_HANDS:
            found.remark("missing", "weapon", f"the damage of {name}, so he fights unarmed")
        return None
    if folded(name) in _BARE_HANDS and "light" not in cells:  # only a weapon is light or not
        _read_unarmed(found, cells["damage"])
        return None
    written = as_table(Weapon, cells.get("damage", name))
    assert isinstance(written, dict)
    if "damage" in cells:
        written["name"] = name or None
    if (count := written.pop("count", "1")) != "1":
        found.remark("left out", "weapon", f"all but one of {count} attacks: use Routine")
    written |= _critical(found, cells.get("critical", ""))
    if is_light(str(written.get("name"))):
        written.setdefault("light", True)
    details = {"threat": "threat", "multiplier": "multiplier", "weapon_bonus": "bonus", "light": "light"}
    written |= {key: cells[column] for column, key in details.items() if column in cells}
    return Weapon.from_dict(written).to_dict()


def _read_unarmed(found: FoundCreature, cell: str) -> None:
    damage = dice(cell)
    found.keys.setdefault("unarmed_damage", str(damage.bare if damage.groups else damage))
    if damage.groups and damage.bonus:
        said = f"the {damage.bonus:+} of unarmed damage {damage}: the rules add Strength"
        found.remark("left out", "unarmed_damage", said)


def _critical(found: FoundCreature, cell: str) -> dict[str, str]:
    if cell in ("2", "3", "4"):
        return {"multiplier": cell}
    if parts := _CRITICAL.fullmatch(folded(cell)):
        return {key: value for key, value in parts.groupdict().items() if value}
    found.refuse("weapon", f"{quoted(cell)} is not a critical", "Write it like 19-20/x2, or x3")
    return {}


def _match_total(found: FoundCreature, total: int) -> None:
    """Sets the base attack or a bonus, so that he attacks at the printed total."""
    keys = found.keys
    weapon = keys.get("weapon", {})
    if weapon:
        keys["printed_for"] = "d20"
    lacking = weapon_bonus(keys, total) - weapon.get("bonus", 0)
    if keys.keys().isdisjoint(("base_attack", "thac0")):
        keys["base_attack"] = lacking
        key, what = "base_attack", "the base attack is"
    elif not lacking:
        return
    elif weapon:
        weapon["bonus"] = weapon.get("bonus", 0) + lacking
        key, what = "weapon", "the weapon has"
    else:
        keys["attack_bonus"] = keys.get("attack_bonus", 0) + lacking
        key, what = "attack_bonus", "every attack has"
    said = f"{what} {lacking:+}, so that with Strength and size he attacks at {total:+}"
    found.remark("worked out", key, said)


def has_ascending_ac(cells: Iterable[str]) -> bool:
    """Tells whether any AC in the column is too high to be a descending one."""
    return any(cell.isdecimal() and len(cell) < 4 and int(cell) > UNARMORED for cell in cells)


def read_armor(
    found: FoundCreature, headed: Collection[str | None], options: ImportOptions, *, upward: bool
) -> None:
    """Moves a descending AC from `ac` to `descending_ac`.

    `headed` has the meaning of each column, and `upward` says whether any AC in the column is above 10.
    """
    keys = found.keys
    if "ac" not in keys or "descending_ac" in headed:
        keys |= {"ac": keys.pop("ascending_ac")} if "ascending_ac" in keys else {}
        return
    ac = keys["ac"]
    if "ascending_ac" in keys:
        keys["descending_ac"], keys["ac"] = ac, keys.pop("ascending_ac")
    elif isinstance(ac, str):
        if both := _BOTH_WAYS.fullmatch(ac):
            keys["descending_ac"], keys["ac"] = int(both[1]), int(both[2])
    elif (options.ac or _direction(found, ac, upward=upward)) == "descending":
        keys["descending_ac"] = keys.pop("ac")


def _direction(found: FoundCreature, ac: int, *, upward: bool) -> str:
    if ac > UNARMORED or not _ONLY_IN_D20.isdisjoint(found.keys):
        return "ascending"
    if "thac0" in found.keys:
        found.remark("worked out", "descending_ac", "AC is descending, as there is a THAC0")
        return "descending"
    if not upward:
        cause = f"AC {ac} could be ascending or descending"
        found.refuse("ac", cause, "Say which with --ac ascending|descending")
    elif ac < UNARMORED:
        found.remark("assumed", "ac", f"AC {ac} is ascending, like the others in its column")
    return "ascending"
