"""This module reads a creature's special attacks, once his defenses and his weapons are on the sheet."""

import re
from collections.abc import Mapping
from typing import Any

from hiptoss.importers.d20.abilities import Abilities, note_on, summary_of
from hiptoss.importers.d20.defenses import ALIGNMENTS
from hiptoss.importers.d20.effects import ROLL, ROUNDS, TO_AN_ABILITY, read_outcome, read_save
from hiptoss.importers.d20.riders import add_riders
from hiptoss.importers.model import FoundCreature, WeaponKeys
from hiptoss.importers.vocabulary import daily_uses, damage_kind, is_natural

_BEASTS = {"animal", "beast", "magical beast", "vermin", "ooze", "plant", "dragon"}

_BREATHS_IN_A_FIGHT = 2  # of one that recharges in 1d4 rounds
_FEET_PER_TARGET_IN_A_CONE, _FEET_PER_TARGET_IN_A_LINE = 10, 20
_FEWEST_TARGETS, _MOST_TARGETS = 2, 8
_BREATH_DAMAGE = re.compile(rf"({ROLL})\b(?! ?[-+] ?\d+ | (?:{ROUNDS}|minute|hour|day)|{TO_AN_ABILITY})")
_FEET = re.compile(r"(\d{1,3})[- ]?(?:ft|foot|feet|')")


def read_special_attacks(found: FoundCreature, abilities: Abilities, riders: Mapping[str, str]) -> None:
    """`riders` has what follows each weapon's damage in the block, by the weapon's name."""
    weapons = found.weapons
    if weapons:
        found.keys["printed_for"] = "d20"
    # The reader takes the punch from whoever has only natural weapons, but a beast may have no weapon at all.
    if _BEASTS.intersection(abilities.types[:1]) and not found.is_armed:
        found.keys["unarmed"] = False
    for weapon in weapons:
        _add_kinds_of_his_nature(weapon, abilities.types, str(found.keys.get("dr", "")))
    add_riders(found, abilities, weapons, riders)
    for match in abilities.take(r"constrict\b(.*)"):
        _constrict(found, weapons, match[1], abilities.description("constrict"))
    for match in abilities.take(r"sneak attack:? ?\(?\+? ?(\d+d\d+)\)?(.*)"):
        found.keys["sneak"] = match[1].lower()
        if match[2]:
            found.note(note_on(match[0]))
    for match in abilities.take(r"(?!hold|no )((?:\w+ )?breath(?: weapons?)?)\b(.*)"):
        details = f"{match[2]} {abilities.description(match[1])}".strip()
        found.note(note_on(match[1], summary_of(details)))
        _breath_weapon(found, match[1].lower(), details.lower())


def _add_kinds_of_his_nature(weapon: WeaponKeys, types: list[str], dr: str) -> None:
    """A fiend's blows are evil, and the claws of one whom only magic harms are magic."""
    kinds = [kind for kind in types if kind in ALIGNMENTS]
    if is_natural(weapon["name"]):
        kinds += ["magic", "epic"] if "epic" in dr else ["magic"] * ("magic" in dr)
    if kinds:
        weapon["kinds"] = list(dict.fromkeys([*weapon.get("kinds", []), *kinds]))


def _constrict(found: FoundCreature, weapons: list[WeaponKeys], listed: str, description: str) -> None:
    grabbing = next((weapon for weapon in weapons if "grab" in weapon), None)
    if dice := re.search(ROLL, f"{listed} {description}".lower()):
        found.keys["constrict"] = dice[0].replace(" ", "")
    elif grabbing:
        found.keys["constrict"] = grabbing["damage"]
        found.remark("assumed", "constrict", f"constriction deals the damage of his {grabbing['name']}")
    if "constrict" not in found.keys or re.search(r"\b(?:plus|and)\b", listed):
        found.note(note_on(f"constrict{listed}"))


def _breath_weapon(found: FoundCreature, name: str, text: str) -> None:
    """Adds an action if the block prints its save."""
    dice = _BREATH_DAMAGE.search(text)
    save = read_save(text, "reflex" if dice else "")
    if not save or any(earlier["name"] == name for earlier in found.keys.get("actions", [])):
        return
    action: dict[str, Any] = {"name": name} | save
    if dice:
        kind = damage_kind(text[dice.end() :][:30]) or damage_kind(text.partition("dc")[0])
        action["damage"] = f"{dice[1].replace(' ', '')} {kind}".strip()
        action["half"] = "half" in text or "negates" not in text
    else:
        action |= read_outcome(name, text)
    feet = int(length[1]) if (length := _FEET.search(text)) else 0
    spacing = _FEET_PER_TARGET_IN_A_LINE if re.search(r"\bline\b", text) else _FEET_PER_TARGET_IN_A_CONE
    action["targets"] = min(max(_FEWEST_TARGETS, feet // spacing), _MOST_TARGETS)
    guess = f"his {name} catches up to {action['targets']} enemies, as there is no map"
    action["uses"] = daily_uses(text) or _BREATHS_IN_A_FIGHT
    if not daily_uses(text):
        guess += f", and he can use it {_BREATHS_IN_A_FIGHT} times in a fight"
    found.keys.setdefault("actions", []).append(action)
    found.remark("assumed", "actions", guess)
