"""This module has the words of the fighter form's fields, and picks those that come first under a rule set.

A field's name is the path to its value on the sheet, such as `hp` or `weapons.2.on_hit.dc`.
"""

from collections.abc import Container
from typing import NamedTuple

from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.effects import OLD_SCHOOL_SAVES
from hiptoss.sheets import Fighter
from hiptoss.sheets.labels import FIELD_NAMES, field_label


class FieldText(NamedTuple):
    """These are the words around one field. A key of the sheet itself has its label in `sheets/labels.py`."""

    hint: str = ""
    placeholder: str = ""
    label: str = ""
    example: str = ""  # for a field that cannot be left empty


NUMBERS = {
    "name": FieldText(example="Ana"),
    "side": FieldText("Allies share one. Empty: he fights everyone"),
    "count": FieldText(placeholder="1"),
    "size": FieldText(),
    "vitality": FieldText("Lost before wounds", example="30"),
    "hp": FieldText(example="20"),
    "max_hp": FieldText("If he is hurt"),
    "hp_each": FieldText("For a group, like 4, 4, 2"),
    "ac": FieldText("Higher is better", example="14"),
    "descending_ac": FieldText("Lower is better", example="6"),
    "base_attack": FieldText(),
    "thac0": FieldText(),
    "level": FieldText(),
    "str": FieldText(),
    "dex": FieldText(),
    "con": FieldText(),
    "reflex": FieldText("Empty: from Dexterity"),
    "concentration": FieldText("Ranks"),
    "initiative": FieldText("Empty: from Dexterity"),
    "touch_ac": FieldText("What a grab has to hit"),
    "flat_footed_ac": FieldText(),
    "grapple_bonus": FieldText("The total, as printed"),
    "attack_bonus": FieldText("From magic and the like"),
    "attacks": FieldText("At most"),
    "unarmed_damage": FieldText("Dice, like 1d6"),
    "max_vitality": FieldText("If he is tired"),
    "nonlethal": FieldText("Of what he has lost"),
}
_ABILITIES = {
    "fortitude": FieldText("Empty: from Constitution"),
    "will": FieldText(placeholder="+0"),
    "dr": FieldText("Like 5/silver, or 3/-"),
    "resist": FieldText("Like fire 10, cold 5"),
    "immune": FieldText("Like fire, poison, sleep, criticals, nonlethal"),
    "regeneration": FieldText("Like 5/fire or acid"),
    "fast_healing": FieldText("Hit points a round"),
    "dead_at": FieldText("Hit points. Empty: by the rules"),
    "constrict": FieldText("Dice, like 1d3+4"),
    "sneak": FieldText("Dice, like 3d6"),
    "morale": FieldText("Flees if 2d6 is above it. Empty: never"),
    "notes": FieldText("One to a line. Only the game master sees them, on his card and on his turn"),
}
_SAVES = {"all": FieldText("For all five, but those filled in", "16", "Saves on")} | {
    name: FieldText(label=name.capitalize()) for name in OLD_SCHOOL_SAVES
}
_WEAPON = {
    "name": FieldText(label="Called"),
    "damage": FieldText(label="Damage", example="1d8"),
    "threat": FieldText(placeholder="20", label="Threat range"),
    "multiplier": FieldText(placeholder="2", label="Critical ×"),
    "bonus": FieldText(placeholder="+0", label="Extra to hit"),
    "count": FieldText(placeholder="1", label="Times"),
    "kinds": FieldText("Like slashing, magic, silver", label="Counts as"),
    "extra": FieldText("Like 1d6 fire", label="Extra damage"),
    "grab_size": FieldText(label="Grabs up to"),
}
_EFFECT = {
    "name": FieldText(label="Action's name", example="Fireball"),
    "on": FieldText(label="Aimed at"),
    "targets": FieldText("At most", "1", "Targets"),
    "uses": FieldText("Empty: no limit", label="Uses in a fight"),
    "damage": FieldText("Like 5d6 fire", label="Deals"),
    "heal": FieldText("Like 1d8+5", label="Heals"),
    "condition": FieldText(label="Leaves him"),
    "rounds": FieldText("Empty: all fight", label="For rounds"),
    "save": FieldText(label="Save against it"),
    "dc": FieldText(label="DC", example="15"),
    "kind": FieldText("Like poison, for immunity", label="Kind"),
    "note": FieldText("Shown in the log", label="Remark"),
}
_MODIFIER = {
    "to": FieldText(label="Adds to", example="attack"),
    "amount": FieldText(label="Amount", example="-2"),
    "note": FieldText(label="Why"),
}
# What one row of each list, or a table within a row, is called, and its fields.
_GROUPS = {
    "weapons": ("weapon", _WEAPON),
    "routine": ("attack", _WEAPON),
    "on_hit": ("on a hit", _EFFECT),
    "actions": ("action", _EFFECT),
    "modifiers": ("modifier", _MODIFIER),
    "saves": ("saves", _SAVES),
}

_FIRST = {
    "d20": ("hp", "ac", "base_attack", "str", "dex", "con"),
    "old-school": ("hp", "descending_ac", "thac0", "level", "str"),
}
_ALWAYS_SHOWN = ("name", "side", "count", "size")
# Each of these overrules or bounds a number that comes first, so one that is filled in is never folded away.
_NEVER_FOLDED = ("ac", "descending_ac", "base_attack", "thac0", "hp_each", "max_hp")


def field_text(path: str, rulebook: Rulebook) -> FieldText:
    *outer, key = (part for part in path.split(".") if not part.isdigit())
    if outer:
        known = _GROUPS[outer[-1]][1] if outer[-1] in _GROUPS else {}
        return known.get(key, FieldText(label=key.replace("_", " ").capitalize()))
    label = field_label(key, rulebook) if key in FIELD_NAMES else key.replace("_", " ").capitalize()
    text = (NUMBERS | _ABILITIES).get(key, FieldText())._replace(label=label)
    default = Fighter.model_fields[key].default if key in Fighter.model_fields else None
    return text._replace(placeholder=str(default)) if type(default) is int else text


def field_at(path: str) -> str:
    """Return the field that holds a path: the second of his immunities, `immune.2`, stands in `immune`."""
    parts = path.split(".")
    end = next((at for at, part in enumerate(parts, 1) if not part.isdigit() and part not in _GROUPS), None)
    return ".".join(parts[:end])


def full_label(path: str, rulebook: Rulebook) -> str:
    """Name a field in a list of mistakes: `routine.2.damage` is `Attack 2, damage`."""
    *outer, last = path.split(".")
    words = "".join(f" {part}" if part.isdigit() else f", {_GROUPS.get(part, (part,))[0]}" for part in outer)
    if last.isdigit():
        words += f" {last}"
    elif outer:
        label = field_text(path, rulebook).label
        words += f", {label if label.isupper() else label.lower()}"
    else:
        return field_text(path, rulebook).label
    return words[2].upper() + words[3:]


def layout(rulebook: Rulebook, filled: Container[str]) -> tuple[list[str], list[str]]:
    """Return the keys of the numbers that matter first, and those of the rest."""
    first = [*_FIRST[rulebook.host], "vitality", *(key for key in _NEVER_FOLDED if key in filled)]
    first += [key for feat in rulebook.feats.values() for key in feat.needs.scores]
    unused = () if rulebook.has_vitality else ("vitality", "max_vitality")
    numbers = [key for key in NUMBERS if key not in _ALWAYS_SHOWN and (key not in unused or key in filled)]
    return [key for key in numbers if key in first], [key for key in numbers if key not in first]


def armor_key(rulebook: Rulebook) -> str:
    return _FIRST[rulebook.host][1]
