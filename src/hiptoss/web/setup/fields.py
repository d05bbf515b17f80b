"""The fighter form's fields: their words, and which of them come first under a rule set."""

from collections.abc import Mapping
from typing import NamedTuple

from hiptoss.rulebook import Rulebook
from hiptoss.sheets import Fighter


class Field(NamedTuple):
    key: str
    label: str
    hint: str = ""
    example: str = ""  # of one that cannot be left empty

    @property
    def default(self) -> str:
        known = Fighter.model_fields.get(self.key)
        return str(known.default) if known and type(known.default) is int else ""


def _by_key(*fields: Field) -> dict[str, Field]:
    return {field.key: field for field in fields}


FIELDS = _by_key(
    Field("name", "Name", example="Ana"),
    Field("side", "Side", "Allies share one. Empty: a side of his own"),
    Field("count", "How many"),
    Field("size", "Size"),
    Field("vitality", "Vitality", "Lost before wounds", "30"),
    Field("hp", "Hit points", example="20"),
    Field("ac", "Armor class", "Higher is better", "14"),
    Field("descending_ac", "Descending AC", "Lower is better", "6"),
    Field("base_attack", "Base attack"),
    Field("thac0", "THAC0"),
    Field("level", "Level"),
    Field("str", "Strength"),
    Field("dex", "Dexterity"),
    Field("con", "Constitution"),
    Field("reflex", "Reflex save", "Empty: from Dexterity"),
    Field("concentration", "Concentration", "Ranks"),
    Field("initiative", "Initiative", "Empty: from Dexterity"),
    Field("touch_ac", "Touch AC", "What a grab has to hit"),
    Field("flat_footed_ac", "Flat-footed AC"),
    Field("grapple_bonus", "Grapple bonus", "The total, as printed"),
    Field("attack_bonus", "Attack bonus", "From magic and the like"),
    Field("attacks", "Attacks a turn", "At most"),
    Field("unarmed_damage", "Unarmed damage", "Dice, like 1d6"),
    Field("max_hp", "Full hit points", "If he starts hurt"),
    Field("max_vitality", "Full vitality", "If he starts tired"),
    Field("nonlethal", "Nonlethal damage", "Of what he has lost"),
)
FLAGS = _by_key(
    Field("lethal", "His unarmed damage is lethal"),
    Field("waive_prerequisites", "Waive prerequisites"),
)
WEAPON = _by_key(
    Field("name", "Called"),
    Field("damage", "Damage", example="1d8"),
    Field("threat", "Threat range"),
    Field("multiplier", "Critical ×"),
    Field("bonus", "Extra to hit"),
    Field("count", "Times"),
)
MODIFIER = _by_key(
    Field("to", "Adds to", example="attack"), Field("amount", "Amount", example="-2"), Field("note", "Why")
)

_WITH_VITALITY = _by_key(
    Field("hp", "Wounds", example="12"),
    Field("max_hp", "Full wounds", "If he starts hurt"),
    Field("ac", "Defense", example="14"),
    Field("touch_ac", "Touch Defense", "What a grab has to hit"),
    Field("flat_footed_ac", "Flat-footed Defense"),
)
_VITALITY = ("vitality", "max_vitality")

_FIRST = {
    "d20": ("hp", "ac", "base_attack", "str", "dex", "con"),
    "old-school": ("hp", "descending_ac", "thac0", "level", "str"),
}
_ALWAYS_SHOWN = ("name", "side", "count", "size")
# One of a pair overrules the other, so one that is filled in is never folded away.
_TWINS = ("ac", "descending_ac", "base_attack", "thac0")


def worded_for(rulebook: Rulebook) -> dict[str, Field]:
    return FIELDS | _WITH_VITALITY if _has_vitality(rulebook) else FIELDS


def layout(rulebook: Rulebook, values: Mapping[str, str]) -> tuple[list[Field], list[Field]]:
    """The numbers that matter first, and the rest."""
    first = [*_FIRST[rulebook.host], *(key for key in _TWINS if values.get(key))]
    first += [key for feat in rulebook.feats.values() for key in feat.needs.scores]
    first += ["vitality"]
    unused = [] if _has_vitality(rulebook) else [key for key in _VITALITY if not values.get(key)]
    numbers = [field for key, field in worded_for(rulebook).items() if key not in (*_ALWAYS_SHOWN, *unused)]
    return [each for each in numbers if each.key in first], [
        each for each in numbers if each.key not in first
    ]


def _has_vitality(rulebook: Rulebook) -> bool:
    return rulebook.health == "vitality-and-wounds"


def armor_key(rulebook: Rulebook) -> str:
    return _FIRST[rulebook.host][1]
