"""This module writes the roster as CSV that opens safely and imports back to the same fighters."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from typing import Any

from hiptoss.core.formulas import escape_formula
from hiptoss.importers.rosters.cells import is_dash
from hiptoss.sheets import Fighter, Weapon
from hiptoss.sheets.sheet_texts import sheet_texts

_RENAMED = {"name": "weapon", "bonus": "weapon_bonus", "kinds": "weapon_kinds", "extra": "extra_damage"}
_WEAPON = {key: _RENAMED.get(key, key) for key in Weapon.model_fields}
# With a column for each kind of AC, neither can be taken for the other.
_ALWAYS = ("name", "size", "hp", "ac", "descending_ac")
_IN_WORDS = {"routine", "weapons", "modifiers", "actions", "saves", "resist"}


def as_csv(sheets: Iterable[Mapping[str, Any]]) -> str:
    """Returns the CSV after a byte-order mark, without which Excel misreads accents."""
    rows = [_row(sheet) for sheet in sheets]
    used = {*_ALWAYS, *(column for row in rows for column in row)}
    known = [
        each for key in Fighter.model_fields for each in (_WEAPON.values() if key == "weapon" else [key])
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, [column for column in known if column in used], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return f"\ufeff{text.getvalue()}"


def _row(sheet: Mapping[str, Any]) -> dict[str, int | str]:
    keys = {"size": "medium", **sheet, **_in_words(sheet)}
    if isinstance(weapon := keys.get("weapon"), Mapping):
        keys |= {column: {"light": False, **weapon}.get(key) for key, column in _WEAPON.items()}
    if isinstance(notes := keys.get("notes"), list):
        keys["notes"] = "\n".join(map(str, notes))
    return {column: _cell(value) for column, value in keys.items() if value is not None}


def _in_words(sheet: Mapping[str, Any]) -> dict[str, str]:
    """Returns the lists and tables that read back the same from a line of text. The others stay JSON."""
    listed = {key: sheet[key] for key in _IN_WORDS & sheet.keys() if not isinstance(sheet[key], int)}
    if not listed:
        return {}
    parsed = Fighter.read(listed)
    texts = {key: text for key, text in sheet_texts(Fighter.partial(parsed)).items() if key in listed}
    again = Fighter.read(texts).values
    return {
        key: text for key, text in texts.items() if again.get(key) == parsed.values[key] and not is_dash(text)
    }


def _cell(value: object) -> int | str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return value
        case str():
            return escape_formula(value)
        case list() if all(isinstance(each, str | int) for each in value):
            return escape_formula(", ".join(map(str, value)))
    return escape_formula(json.dumps(value, ensure_ascii=False))
