"""This table says what each key of a fighter's sheet is called on a page or in a report."""

from hiptoss.rulebook import Rulebook

# As they stand in the middle of a sentence.
FIELD_NAMES = {
    "name": "name",
    "side": "side",
    "count": "how many",
    "size": "size",
    "vitality": "vitality",
    "hp": "hit points",
    "ac": "armor class",
    "descending_ac": "descending AC",
    "base_attack": "base attack",
    "thac0": "THAC0",
    "level": "level",
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "reflex": "Reflex save",
    "concentration": "Concentration",
    "initiative": "initiative",
    "touch_ac": "touch AC",
    "flat_footed_ac": "flat-footed AC",
    "grapple_bonus": "grapple bonus",
    "attack_bonus": "attack bonus",
    "attacks": "attacks a turn",
    "unarmed_damage": "unarmed damage",
    "max_hp": "full hit points",
    "max_vitality": "full vitality",
    "nonlethal": "nonlethal damage",
    "hp_each": "each one's hit points",
    "fortitude": "Fortitude save",
    "will": "Will save",
    "saves": "saves",
    "dr": "damage reduction",
    "resist": "resists",
    "immune": "immune to",
    "regeneration": "regeneration",
    "fast_healing": "fast healing",
    "dead_at": "dead at",
    "constrict": "constrict",
    "sneak": "sneak attack",
    "morale": "morale",
    "rope": "rope",
    "notes": "notes",
    "weapon": "weapon",
    "feats": "feats",
}
_WITH_VITALITY = FIELD_NAMES | {
    "hp": "wounds",
    "max_hp": "full wounds",
    "ac": "Defense",
    "touch_ac": "touch Defense",
    "flat_footed_ac": "flat-footed Defense",
}


def field_label(key: str, rulebook: Rulebook | None = None) -> str:
    """Returns a key's name with a capital, in the words of the rule set's game if one is given."""
    name = (_WITH_VITALITY if rulebook and rulebook.health == "vitality-and-wounds" else FIELD_NAMES)[key]
    return name[0].upper() + name[1:]
