"""This module reads a row's saves, defenses, actions and notes.

People head columns of their own with the same words, so a cell that cannot be read becomes a note.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from hiptoss.core.limits import MAX_NOTE_LENGTH, MAX_NOTES
from hiptoss.core.text import quoted
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.old_school.editions import BASIC_EXPERT
from hiptoss.importers.old_school.saves import is_class_and_level, read_saves
from hiptoss.rulebook.effects import OLD_SCHOOL_SAVES
from hiptoss.sheets import Fighter, Weapon

OF_THE_WEAPON = ("kinds", "ranged", "extra", "on_hit", "grab", "grab_size", "trip")
NUMBERS = ("fortitude", "will", "morale", "fast_healing", "dead_at")
COLUMNS = (
    *(*NUMBERS, *OF_THE_WEAPON, *OLD_SCHOOL_SAVES, "saves", "unarmed", "rope", "constrict", "sneak"),
    *("dr", "resist", "immune", "regeneration", "weapons", "actions", "notes"),
)


class RosterCell(NamedTuple):
    heading: str
    meaning: str
    text: str


def from_json(cell: str) -> Any:
    """Returns the list or the table that a cell holds as JSON, or else its text."""
    if cell.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def read_abilities(found: FoundCreature, cells: Sequence[RosterCell]) -> None:
    """Reads the filled cells of `COLUMNS`, once the fighter has his weapon."""
    by_save = {cell.meaning: cell.text for cell in cells if cell.meaning in OLD_SCHOOL_SAVES}
    has_five_saves = len(by_save) == len(OLD_SCHOOL_SAVES) and not _try_to_set(found, "saves", by_save)
    for cell in sorted(cells, key=lambda cell: (cell.meaning != "notes", cell.meaning == "grab_size")):
        if cell.meaning == "notes":
            _read_notes(found, cell)
        elif cell.meaning in OLD_SCHOOL_SAVES:
            if not has_five_saves:  # "Spells" is more often a list of them
                found.note(f"{cell.heading}: {cell.text}")
        elif cell.meaning == "saves" and is_class_and_level(cell.text):
            read_saves(found, cell.text, BASIC_EXPERT)
        elif fault := _try_to_set(found, cell.meaning, from_json(cell.text)):
            found.note(f"{cell.heading}: {cell.text}")
            found.doubt(cell.meaning, f"{cell.heading} {quoted(cell.text)} is only a note: {fault}")


def _try_to_set(found: FoundCreature, key: str, value: object) -> str:
    """Puts a value on the sheet, spelled as a scenario does, or returns why it cannot go there."""
    if key in OF_THE_WEAPON:
        if key == "ranged" and re.search(r"d\d", str(value)):  # a column for the missile weapon itself
            return _try_to_set(found, "weapons", [*found.keys.get("weapons", ()), f"{value} ranged"])
        if "weapon" not in found.keys:
            return "he has no weapon"
        parsed = Weapon.read(found.keys["weapon"] | {key: value})
        if not parsed.mistakes:
            found.keys["weapon"] = Weapon.model_construct(**parsed.values).to_dict()
    else:
        parsed = Fighter.read({"name": "anyone", "hp": 1, "ac": 10, key: value})
        written = Fighter.partial(parsed).to_dict()
        found.keys |= {key: written[key]} if key in written and not parsed.mistakes else {}
    return parsed.mistakes[0].cause if parsed.mistakes else ""


def _read_notes(found: FoundCreature, cell: RosterCell) -> None:
    lines = [line.strip() for line in cell.text.split("\n") if line.strip()]
    if Fighter.key_for(cell.heading) != "notes":
        found.note(f"{cell.heading}: {' '.join(lines)}")
    elif (
        "notes" in found.keys
        or len(lines) > MAX_NOTES
        or max(map(len, lines)) > MAX_NOTE_LENGTH
        or _try_to_set(found, "notes", lines)
    ):
        found.note(" ".join(lines))
