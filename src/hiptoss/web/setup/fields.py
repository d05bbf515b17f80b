"""This module lists the fighter form's fields, and picks those that come first under a rule set."""

from collections.abc import Mapping

from hiptoss.rulebook import Rulebook
from hiptoss.sheets import Fighter
from hiptoss.sheets.labels import FIELD_NAMES

FIELDS = list(FIELD_NAMES)[: list(FIELD_NAMES).index("hp_each")]
FLAGS = ["lethal", "waive_prerequisites"]
WEAPON = {
    "name": "Called",
    "damage": "Damage",
    "threat": "Threat range",
    "multiplier": "Critical ×",
    "bonus": "Extra to hit",
    "count": "Times",
}
MODIFIER = {"to": "Adds to", "amount": "Amount", "note": "Why"}
HINTS = {
    "side": "Allies share one. Empty: a side of his own",
    "vitality": "Lost before wounds",
    "ac": "Higher is better",
    "descending_ac": "Lower is better",
    "reflex": "Empty: from Dexterity",
    "concentration": "Ranks",
    "initiative": "Empty: from Dexterity",
    "touch_ac": "What a grab has to hit",
    "grapple_bonus": "The total, as printed",
    "attack_bonus": "From magic and the like",
    "attacks": "At most",
    "unarmed_damage": "Dice, like 1d6",
    "max_hp": "If he starts hurt",
    "max_vitality": "If he starts tired",
    "nonlethal": "Of what he has lost",
}
DEFAULTS = {
    key: str(field.default) for key, field in Fighter.model_fields.items() if type(field.default) is int
}
# For the fields that cannot be left empty.
EXAMPLES = {
    "name": "Ana",
    "vitality": "30",
    "hp": "20",
    "ac": "14",
    "descending_ac": "6",
    "damage": "1d8",
    "to": "attack",
    "amount": "-2",
}

_FIRST = {
    "d20": ("hp", "ac", "base_attack", "str", "dex", "con"),
    "old-school": ("hp", "descending_ac", "thac0", "level", "str"),
}
_ALWAYS_SHOWN = ("name", "side", "count", "size")
# One of a pair overrules the other, so one that is filled in is never folded away.
_TWINS = ("ac", "descending_ac", "base_attack", "thac0")


def layout(rulebook: Rulebook, values: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """Return the keys of the numbers that matter first, and those of the rest."""
    first = [*_FIRST[rulebook.host], "vitality", *filter(values.get, _TWINS)]
    first += [key for feat in rulebook.feats.values() for key in feat.needs.scores]
    unused = () if rulebook.health == "vitality-and-wounds" else ("vitality", "max_vitality")
    numbers = [key for key in FIELDS if key not in _ALWAYS_SHOWN and (key not in unused or key in values)]
    return [key for key in numbers if key in first], [key for key in numbers if key not in first]


def armor_key(rulebook: Rulebook) -> str:
    return _FIRST[rulebook.host][1]
