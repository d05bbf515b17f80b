"""This module turns a note with old-school fields into a block and its traits."""

import re
from collections.abc import Iterator

from hiptoss.importers.obsidian.notes import Note, as_text, named_entries
from hiptoss.importers.old_school.attack_text import read_damage
from hiptoss.importers.old_school.blocks import MAX_VALUE_LENGTH, OldSchoolBlock
from hiptoss.importers.old_school.labels import key_of
from hiptoss.importers.old_school.traits import Trait, traits_in

_TRAIT_KEYS = ("traits", "abilities", "special_abilities", "specials", "reactions", "spells")
_ROLL_TO_HIT = re.compile(r"\bd20\b[^,]*,?|\d+ (?=\(\d*d\d)", re.IGNORECASE)


def block_of(note: Note, line: int) -> tuple[OldSchoolBlock, list[Trait]]:
    block = OldSchoolBlock(line, "", ())
    for label, value in note.items():
        if (key := key_of(label)) and label not in _TRAIT_KEYS and (text := as_text(value)):
            block.values.setdefault(key, text[:MAX_VALUE_LENGTH])
            block.spellings.add(label.replace("_", ""))
    traits = [trait for key in _TRAIT_KEYS for trait in _entries(note.get(key))]
    traits += traits_in(as_text(note.get(key)) for key in ("description", "subtype"))
    actions = [*_entries(note.get("actions"))]
    if isinstance(note.get("attacks"), list) and any(trait.name for trait in _entries(note["attacks"])):
        actions += _entries(note["attacks"])
        del block.values["attacks"]
    if "attacks" not in block.values:
        attacks = [
            (trait, read_damage(_ROLL_TO_HIT.sub("", trait.text).lower().strip())) for trait in actions
        ]
        block.values["attacks"] = ", ".join(
            f"{trait.name} ({damage.dice})" for trait, damage in attacks if damage
        )
        traits += [trait for trait, damage in attacks if not damage or len(damage.rest.split()) > 3]
    return block, traits


def _entries(value: object) -> Iterator[Trait]:
    for name, text in named_entries(value):
        yield from [Trait(name, text)] if name else traits_in([text])
