"""This module maps a roster's headings to a sheet's keys, and to columns that are worked into them."""

import re
from functools import lru_cache
from typing import NamedTuple

from hiptoss.core.text import folded
from hiptoss.importers.rosters.cells import RosterRow
from hiptoss.sheets import Fighter

_LONGEST = 40
_SPELLINGS = {
    "name": "character name, monster name, creature name, fighter name, npc name, pc name",
    "kind": "character, monster, creature, fighter, npc, pc, combatant",  # the name, if none is headed so
    "side": "faction",
    "count": "qty, quantity, how many",
    "level": "lvl, lv, character level",
    "hit_dice": "hd, hit dice, hit die",
    "hp": "hps, hits, health, hit pts",
    "current_hp": "current hp, hp current, cur hp, curr hp, current hit points",
    "max_hp": "hp max, maximum hp, total hp, hp total, maximum hit points",
    "ac": "ac total, total ac",
    "ascending_ac": "aac, ascending ac, ac ascending, asc ac, ac asc",
    "descending_ac": "dac, ac descending, desc ac, ac desc",
    "touch_ac": "ac touch",
    "flat_footed_ac": "ff, ff ac, ac ff, flat, ac flat-footed",
    "base_attack": "base atk, base att, bab bonus",
    "attack": "attack, atk, att, attack bonus, atk bonus, ab, to hit, melee, melee attack, melee bonus",
    "grapple_bonus": "grp, grapple mod, grapple modifier",
    "reflex": "ref save, reflex bonus",
    "initiative": "ini, init mod, init bonus, initiative mod, initiative modifier, initiative bonus",
    "attacks": "no of attacks, number of attacks",
    "weapon": "weapon name, main weapon, melee weapon",
    "damage": "damage, dmg, dam, weapon damage, damage dice",
    "critical": "crit, critical",
    "threat": "threat, threat range, crit range, critical range",
    "multiplier": "multiplier, crit multiplier, crit mult, critical multiplier",
    "weapon_bonus": "weapon bonus",
    "light": "light, light weapon",
    "kinds": "weapon kinds, kinds, damage type, damage kinds",
    "ranged": "ranged, weapon ranged, ranged weapon, ranged attack, missile",
    "extra": "extra damage, weapon extra",
    "on_hit": "on hit",
    "grab": "grab, improved grab",
    "grab_size": "grab size",
    "trip": "trip",
    "saves": "save as, sv",
    "death": "death, poison, death ray, save death",
    "wands": "wands, wand, save wands",
    "paralysis": "paralysis, petrify, save paralysis",
    "breath": "breath, save breath",
    "spells": "spells, spell, save spells",
    "notes": "special, special attacks, special qualities, special abilities, special defenses, traits",
}
_VITAL = {"hp", "max_hp", "current_hp", "hit_dice", "ac", "ascending_ac", "descending_ac"}


class RosterColumn(NamedTuple):
    heading: str  # as written
    meaning: str | None


Headings = tuple[RosterColumn, ...]


def headings_in(row: RosterRow) -> Headings | None:
    """Returns the columns if this is a row of headings, which has a name and hit points or an AC."""
    meanings = [_meaning(cell) if len(cell) <= _LONGEST else None for cell in row.cells]
    known = set(filter(None, meanings))
    if len(known) < 2 or any(cell.isdecimal() for cell in row.cells[:3]):
        return None
    if "name" not in known and "kind" in known:
        meanings[meanings.index("kind")] = "name"
    elif "name" not in known and not row.cells[0] and len(known & _VITAL) > 1:
        meanings[0] = "name"  # the corner is often left empty
    if "name" not in meanings or (known.isdisjoint(_VITAL) and len(known) < 3):
        return None
    return tuple(
        RosterColumn(heading, None if meaning == "kind" else meaning)
        for heading, meaning in zip(row.cells, meanings, strict=True)
    )


def _letters_and_digits(heading: str) -> str:
    return re.sub(r"[\W_]", "", folded(heading))


_MEANINGS = {
    _letters_and_digits(each): meaning for meaning, all_ in _SPELLINGS.items() for each in all_.split(",")
}


@lru_cache(maxsize=4096)
def _meaning(heading: str) -> str | None:
    if folded(heading) == "attack_bonus":  # the sheet's key; in words, people mean the whole bonus
        return "attack_bonus"
    return _MEANINGS.get(_letters_and_digits(heading)) or Fighter.key_for(_letters_and_digits(heading))
