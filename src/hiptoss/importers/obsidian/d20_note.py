"""This module turns a D&D 3.5 or Pathfinder note into a block."""

import re
from collections.abc import Iterator

from hiptoss.importers.d20.blocks import PARAGRAPH, D20Block
from hiptoss.importers.d20.labels import Stat, find_labels, stat_named
from hiptoss.importers.obsidian.notes import Note, as_text, named_entries
from hiptoss.importers.text_lines import TextLine

# The keys that are no label of a printed block: the stat of each, and what goes before its value.
_KEYS = {
    "ini": (Stat.INITIATIVE, ""),
    "base_attack_grapple": (Stat.BASE_AND_GRAPPLE, ""),
    "weak": (Stat.WEAKNESSES, ""),
    "damage_vulnerabilities": (Stat.WEAKNESSES, "vulnerable to "),
    "damage_immunities": (Stat.IMMUNE, ""),
    "condition_immunities": (Stat.IMMUNE, ""),
    "damage_resistances": (Stat.RESIST, ""),
    "dr": (Stat.DEFENSIVE_ABILITIES, "DR "),
    "damage_reduction": (Stat.DEFENSIVE_ABILITIES, "DR "),
    "sr": (Stat.DEFENSIVE_ABILITIES, "SR "),
    "spell_resistance": (Stat.DEFENSIVE_ABILITIES, "SR "),
    "regeneration": (Stat.DEFENSIVE_ABILITIES, "regeneration "),
    "fast_healing": (Stat.DEFENSIVE_ABILITIES, "fast healing "),
    "hp_extra": (Stat.DEFENSIVE_ABILITIES, ""),
    "spells": (Stat.SPELLS, ""),
    "spell_like_abilities": (Stat.SPELLS, ""),
    "known_spells": (Stat.SPELLS, ""),
    "combat": (Stat.COMBAT_GEAR, ""),
}
_DESCRIPTIONS = ("special_abilities", "combat_description")
_NAMED_LISTS = ("actions", "attacks", "traits", "gear", *_DESCRIPTIONS)
_SCORES = ("str", "dex", "con")
_SAVES = (Stat.FORTITUDE, Stat.REFLEX, Stat.WILL)


def block_of(note: Note, line: int) -> D20Block:
    fields, prose = dict[Stat, str](), list[str]()
    for key, value in _entries(note):
        stat, prefix = _KEYS.get("_".join(key.lower().split())) or (stat_named(key.replace("_", " ")), "")
        if stat in (None, Stat.OTHER, Stat.ECOLOGY):
            prose.append(f"{key} {value}")
        elif stat and value and prefix + value not in fields.get(stat, ""):
            fields[stat] = "; ".join(filter(None, [fields.get(stat), prefix + value]))
    fields |= _saves(note) | {Stat.ABILITIES: _scores(note)}
    if conditional := _first(note, "saves_other"):
        fields[Stat.WILL] = f"{fields.get(Stat.WILL, '')}; {conditional}"
    armor = Stat.ARMOR_CLASS if Stat.ARMOR_CLASS in fields else Stat.DEFENSE
    for key, label in (("touch", "touch"), ("flat_footed", "flat-footed")):
        if armor in fields and (value := _first(note, key, f"{key}_ac", f"ac_{key}")):
            fields[armor] += f", {label} {value}"
    subtypes = _first(note, "subtype", "subtypes").strip("()")
    kind = f"{_first(note, 'size')} {_first(note, 'type')} ({subtypes})"
    return D20Block(
        [TextLine(line, kind)],
        fields,
        "",
        line,
        range(0),
        PARAGRAPH.join(prose),
        name=_first(note, "name", "monster"),
    )


def _first(note: Note, *keys: str) -> str:
    return next(filter(None, (as_text(note.get(key)) for key in keys)), "")


def _entries(note: Note) -> Iterator[tuple[str, str]]:
    """Yields each key and its text. An item like `{name: Full Attack, desc: ...}` counts as a key too."""
    for key, value in note.items():
        if key not in _NAMED_LISTS or not isinstance(value, list):
            yield key, as_text(value)
            continue
        for name, text in named_entries(value):
            is_described = key in _DESCRIPTIONS and name and not name.endswith(")")
            yield f"{name} (Ex)" if is_described else name, text


def _saves(note: Note) -> dict[Stat, str]:
    text = _first(note, "saves")
    if re.fullmatch(r"[-+\d]+(?:, ?[-+\d]+){2}", text):
        return dict(zip(_SAVES, re.split(", ?", text), strict=True))
    labels = [label for label in find_labels(text) if label.field in _SAVES]
    ends = [*(label.start for label in labels[1:]), len(text)]
    return {label.field: text[label.end : end] for label, end in zip(labels, ends, strict=False)}


def _scores(note: Note) -> str:
    """Returns them as a block prints them. A note has `None` or -1 for a score that he lacks."""
    scores = note.get("pf1e_stats") or note.get("stats") or note.get("abilities")
    if isinstance(scores, str) and not scores[:1].isalpha():
        scores = re.sub(r"[\[\]]|\([^()]*\)", "", scores).split(", ")
    if isinstance(scores, list) and all(isinstance(score, str) for score in scores):
        text = ", ".join(f"{name} {score}" for name, score in zip(_SCORES, scores, strict=False))
    else:
        text = as_text(scores) or as_text([{name: note[name]} for name in _SCORES if name in note])
    return re.sub(r"(?i)none|null|-1\b", "-", text)
