"""This module collects a block's lists of abilities, and notes its spells, feats and gear."""

import re

from hiptoss.importers.d20.abilities import FIRST_DEFENSE, Abilities, note_on
from hiptoss.importers.d20.blocks import PARAGRAPH, D20Block
from hiptoss.importers.d20.columns import UNKNOWN_CELL
from hiptoss.importers.d20.feats import note_feats
from hiptoss.importers.d20.header import find_types
from hiptoss.importers.d20.labels import Stat
from hiptoss.importers.model import FoundCreature

# Each list, and what goes before its items.
_LISTS = {
    Stat.SPECIAL_ATTACKS: "",
    Stat.SPECIAL_QUALITIES: "",
    Stat.DEFENSIVE_ABILITIES: "",
    Stat.IMMUNE: "immune to",
    Stat.RESIST: "resist",
    Stat.WEAKNESSES: "weakness:",
}
# Damage reduction and the like follow these figures, with no label of a list.
_BEFORE_DEFENSES = (
    *(Stat.HIT_POINTS, Stat.HIT_DICE, Stat.VITALITY, Stat.MASSIVE_DAMAGE, Stat.ARMOR_CLASS, Stat.DEFENSE),
    *(Stat.INITIATIVE, Stat.SENSES, Stat.SPEED, Stat.FORTITUDE, Stat.REFLEX, Stat.WILL, Stat.ABILITIES),
)
_CONDITIONAL_SAVE = re.compile(r"[-+]\d+ (?:[a-z]+ ){0,4}(?:vs\.?|against) [^;,)\n\f]+")
# Late 3.5 adventures print the hit points above his race, his classes and his type.
_RACE_AND_CLASS = re.compile(r"\n(?:Male|Female|Always|Usually|Often|[LNC][GNE]|N) .*", re.DOTALL)
# A second figure that holds only sometimes, such as "(19 with shield)", "(+8 raging)" or "plus 8 temporary".
_SECOND_FIGURE = re.compile(
    r"\([-+]?\d+ (?:with|without|when|while|if|in|raging)\b[^()]*\)|(?:plus |\+ ?|\()\d+ temp\w*\)?"
)
_FIGURES = {
    Stat.HIT_POINTS: "hit points:",
    Stat.ARMOR_CLASS: "AC",
    Stat.ABILITIES: "scores:",
    Stat.FORTITUDE: "Fort",
    Stat.REFLEX: "Ref",
    Stat.WILL: "Will",
}
_FLIES = re.compile(r"\bfly:? \d+ ?(?:ft|m)?", re.IGNORECASE)
_FEAT = re.compile(r"(?:[^,;.()\f]|\([^()]*\))+")


def listed_abilities(found: FoundCreature, block: D20Block) -> Abilities:
    """Gathers the items of all the block's lists, with his type and the prose that describes them."""
    head = " ".join(line.text for line in block.head[-7:])
    types = find_types(head) or find_types(" ".join(block.text[:200].partition("Init")[0].split()))
    prose = block.prose
    if block.shares_prose:  # what stands under his own name comes first
        before, _, own = prose.partition(f"{PARAGRAPH}{found.keys['name']}{PARAGRAPH}")
        prose = f"{own}{PARAGRAPH}{before}"
    abilities = Abilities([], prose, types, Stat.CMB in block.fields, block.shares_prose)
    for stat in _BEFORE_DEFENSES:
        value = _RACE_AND_CLASS.sub("", block.fields.get(stat, "")).replace("\n", " ")
        if defenses := FIRST_DEFENSE.search(value, 0, 200):
            abilities.add(value[defenses.start() :])
    for stat, label in _LISTS.items():
        if (value := block.fields.get(stat, "")) == UNKNOWN_CELL:
            found.remark("left out", "", "special attacks and qualities, which could not be told apart")
        elif value:
            abilities.add(value, label)
    return abilities


def add_other_notes(found: FoundCreature, block: D20Block) -> None:
    """Notes his conditional figures, flight, feats, aura, combat gear and spells."""
    fields = {stat: value for stat, value in block.fields.items() if value != UNKNOWN_CELL}
    saves = " ; ".join(fields.get(stat, "") for stat in (Stat.FORTITUDE, Stat.REFLEX, Stat.WILL))
    if conditional := _CONDITIONAL_SAVE.findall(saves):
        found.note(note_on("saves", ", ".join(each.strip() for each in conditional)))
    for stat, label in _FIGURES.items():
        value = " ".join(fields.get(stat, "").partition(PARAGRAPH)[0][:100].split())
        if seconds := [*_SECOND_FIGURE.finditer(value)]:
            found.note(f"{label} {value[: seconds[-1].end()]}")
    if flies := _FLIES.search(fields.get(Stat.SPEED, "")[:100]):
        found.note(flies[0].lower())
    note_feats(found, _FEAT.findall(fields.get(Stat.FEATS, "").strip().partition(PARAGRAPH)[0]))
    for stat, name in ((Stat.AURA, "aura"), (Stat.COMBAT_GEAR, "combat gear")):
        text = " ".join(fields.get(stat, "").strip().partition(PARAGRAPH)[0].split())
        if text := re.sub(r"(?i) ?defenses?$", "", text).strip(" ;,."):
            found.note(note_on(name, text))
    if Stat.SPELLS in fields:
        # These are not cut like other notes, as the game master has to pick from all of them.
        found.note("spells: " + " ".join(fields[Stat.SPELLS].split()).strip(" ;,."))
    if Stat.ASIDE in fields:
        found.note("his numbers include the effects of his spells or his rage")
