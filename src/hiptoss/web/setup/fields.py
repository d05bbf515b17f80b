"""This module has the words of the fighter form's fields, and picks those that come first under a rule set.

A field's name is the path to its value on the sheet, such as `hp` or `weapons.2.on_hit.dc`.
"""

from collections.abc import Container
from typing import NamedTuple

from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.effects import OLD_SCHOOL_SAVES
from hiptoss.sheets import Fighter
from hiptoss.sheets.labels import FIELD_NAMES, field_label


class FieldCaption(NamedTuple):
    """These are the words around one field. A key of the sheet itself has its label in `sheets/labels.py`."""

    hint: str = ""
    placeholder: str = ""
    label: str = ""
    example: str = ""  # for a field that cannot be left empty


NUMBERS = {
    "name": FieldCaption(example="Ana"),
    "side": FieldCaption("Allies share one. Empty: he fights everyone"),
    "count": FieldCaption(placeholder="1"),
    "size": FieldCaption(),
    "vitality": FieldCaption("Lost before wounds", example="30"),
    "hp": FieldCaption(example="20"),
    "max_hp": FieldCaption("If he is hurt"),
    "hp_each": FieldCaption("For a group, like 4, 4, 2"),
    "ac": FieldCaption("Higher is better", example="14"),
    "descending_ac": FieldCaption("Lower is better", example="6"),
    "base_attack": FieldCaption(),
    "thac0": FieldCaption(),
    "level": FieldCaption(),
    "str": FieldCaption(),
    "dex": FieldCaption(),
    "con": FieldCaption(),
    "reflex": FieldCaption("Empty: from Dexterity"),
    "concentration": FieldCaption("Ranks"),
    "initiative": FieldCaption("Empty: from Dexterity"),
    "touch_ac": FieldCaption("What a grab has to hit"),
    "flat_footed_ac": FieldCaption(),
    "grapple_bonus": FieldCaption("The total, as printed"),
    "attack_bonus": FieldCaption("From magic and the like"),
    "attacks": FieldCaption("At most"),
    "unarmed_damage": FieldCaption("Dice, like 1d6"),
    "max_vitality": FieldCaption("If he is tired"),
    "nonlethal": FieldCaption("Of what he has lost"),
}
_ABILITIES = {
    "fortitude": FieldCaption("Empty: from Constitution"),
    "will": FieldCaption(placeholder="+0"),
    "dr": FieldCaption("Like 5/silver, or 3/-"),
    "resist": FieldCaption("Like fire 10, cold 5"),
    "immune": FieldCaption("Like fire, poison, sleep, criticals, nonlethal"),
    "regeneration": FieldCaption("Like 5/fire or acid"),
    "fast_healing": FieldCaption("Hit points a round"),
    "dead_at": FieldCaption("Hit points. Empty: by the rules"),
    "constrict": FieldCaption("Dice, like 1d3+4"),
    "sneak": FieldCaption("Dice, like 3d6"),
    "morale": FieldCaption("Flees if 2d6 is above it. Empty: never"),
    "notes": FieldCaption("One to a line. Only the game master sees them, on his card and on his turn"),
}
_SAVES = {"all": FieldCaption("For all five, but those filled in", "16", "Saves on")} | {
    name: FieldCaption(label=name.capitalize()) for name in OLD_SCHOOL_SAVES
}
_WEAPON = {
    "name": FieldCaption(label="Called"),
    "damage": FieldCaption(label="Damage", example="1d8"),
    "threat": FieldCaption(placeholder="20", label="Threat range"),
    "multiplier": FieldCaption(placeholder="2", label="Critical ×"),
    "bonus": FieldCaption(placeholder="+0", label="Extra to hit"),
    "count": FieldCaption(placeholder="1", label="Times"),
    "kinds": FieldCaption("Like slashing, magic, silver", label="Counts as"),
    "extra": FieldCaption("Like 1d6 fire", label="Extra damage"),
    "grab_size": FieldCaption(label="Grabs up to"),
}
_EFFECT = {
    "name": FieldCaption(label="Action's name", example="Fireball"),
    "on": FieldCaption(label="Aimed at"),
    "targets": FieldCaption("At most", "1", "Targets"),
    "uses": FieldCaption("Empty: no limit", label="Uses in a fight"),
    "damage": FieldCaption("Like 5d6 fire", label="Deals"),
    "heal": FieldCaption("Like 1d8+5", label="Heals"),
    "condition": FieldCaption(label="Leaves him"),
    "rounds": FieldCaption("Empty: all fight", label="For rounds"),
    "save": FieldCaption(label="Save against it"),
    "dc": FieldCaption(label="DC", example="15"),
    "kind": FieldCaption("Like poison, for immunity", label="Kind"),
    "note": FieldCaption("Shown in the log", label="Remark"),
}
_MODIFIER = {
    "to": FieldCaption(label="Adds to", example="attack"),
    "amount": FieldCaption(label="Amount", example="-2"),
    "note": FieldCaption(label="Why"),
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


def caption(path: str, rulebook: Rulebook) -> FieldCaption:
    *outer, key = (part for part in path.split(".") if not part.isdigit())
    if outer:
        known = _GROUPS[outer[-1]][1] if outer[-1] in _GROUPS else {}
        return known.get(key, FieldCaption(label=key.replace("_", " ").capitalize()))
    label = field_label(key, rulebook) if key in FIELD_NAMES else key.replace("_", " ").capitalize()
    text = (NUMBERS | _ABILITIES).get(key, FieldCaption())._replace(label=label)
    default = Fighter.model_fields[key].default if key in Fighter.model_fields else None
    return text._replace(placeholder=str(default)) if type(default) is int else text


def field_at(path: str) -> str:
    """Returns the field that holds a path: the second of his immunities, `immune.2`, stands in `immune`."""
    parts = path.split(".")
    end = next((at for at, part in enumerate(parts, 1) if not part.isdigit() and part not in _GROUPS), None)
    return ".".join(parts[:end])


def full_label(path: str, rulebook: Rulebook) -> str:
    """Names a field in a list of mistakes: `routine.2.damage` is `Attack 2, damage`."""
    *outer, last = path.split(".")
    words = "".join(f" {part}" if part.isdigit() else f", {_GROUPS.get(part, (part,))[0]}" for part in outer)
    if last.isdigit():
        words += f" {last}"
    elif outer:
        label = caption(path, rulebook).label
        words += f", {label if label.isupper() else label.lower()}"
    else:
        return caption(path, rulebook).label
    return words[2].upper() + words[3:]


def layout(rulebook: Rulebook, filled: Container[str]) -> tuple[list[str], list[str]]:
    """Returns the keys of the numbers that matter first, and those of the rest."""
    first = [*_FIRST[rulebook.host], "vitality", *(key for key in _NEVER_FOLDED if key in filled)]
    first += [key for feat in rulebook.feats.values() for key in feat.needs.scores]
    unused = () if rulebook.has_vitality else ("vitality", "max_vitality")
    numbers = [key for key in NUMBERS if key not in _ALWAYS_SHOWN and (key not in unused or key in filled)]
    return [key for key in numbers if key in first], [key for key in numbers if key not in first]


def armor_key(rulebook: Rulebook) -> str:
    return _FIRST[rulebook.host][1]
