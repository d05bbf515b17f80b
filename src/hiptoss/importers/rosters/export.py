"""This module writes the roster as CSV that opens safely and imports back to the same fighters."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from typing import Any

from hiptoss.importers.rosters.cells import escape_formula
from hiptoss.sheets import Fighter, Weapon

_WEAPON = {key: {"name": "weapon", "bonus": "weapon_bonus"}.get(key, key) for key in Weapon.model_fields}
# With a column for each kind of AC, neither can be taken for the other.
_ALWAYS = ("name", "size", "hp", "ac", "descending_ac")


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
    keys = {"size": "medium", **sheet}
    if isinstance(weapon := keys.get("weapon"), Mapping):
        keys |= {column: {"light": False, **weapon}.get(key) for key, column in _WEAPON.items()}
    return {column: _cell(value) for column, value in keys.items() if value is not None}


def _cell(value: object) -> int | str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return value
        case str():
            return escape_formula(value)
        case list() if all(isinstance(each, str) for each in value):
            return escape_formula(", ".join(value))
    return escape_formula(json.dumps(value, ensure_ascii=False))
