"""Applies changes, as they are typed in play or posted by a form, to the keys of a sheet."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from hiptoss.core.errors import ScenarioError
from hiptoss.core.input_model import as_table, table_items
from hiptoss.core.limits import MAX_FIGHTERS
from hiptoss.core.text import slug
from hiptoss.core.values import integer, is_none, signed
from hiptoss.sheets.weapon import Weapon

Keys = dict[str, Any]

# Each is one figure, written in two ways. The first counts.
_PAIRS = (("ac", "descending_ac"), ("base_attack", "thac0"))
# When an edit sets a key, these would hide it or clash with it.
_DISPLACES = {"weapon": "routine", "routine": "weapon", "weapons": "weapon", "hp": "hp_each"} | {
    one: other for pair in _PAIRS for one, other in (pair, pair[::-1])
}
_TABLES = ("weapon", "resist", "saves")  # keys whose parts can be set, as in `weapon.damage`


def edited_keys(sheet: Keys, changes: Mapping[str, object], key_for: Callable[[str], str | None]) -> Keys:
    """Returns the keys of a sheet with the changes made. A key that is not known is kept, to be refused."""
    whole: Keys = {}
    parts: dict[str, Keys] = {}
    for typed, value in changes.items():
        outer, dot, inner = typed.partition(".")
        if dot and (key := key_for(outer)) in _TABLES:
            parts.setdefault(key, {})[inner] = None if is_none(value) else value
        else:
            whole[typed] = None if is_none(value) else value
    spelled = {key_for(typed): typed for typed in whole}
    for first, second in _PAIRS:
        # A form posts both of a pair. If only the second was changed, the first must not hide it.
        if first in spelled and _is(whole[spelled[first]], sheet.get(first)):
            other = whole.get(spelled.get(second, ""))
            if other not in (None, "") and not _is(other, sheet.get(second)):
                whole[spelled[first]] = None
    displaced = {
        _DISPLACES.get(key) for key, typed in spelled.items() if key and whole[typed] not in (None, "")
    }
    edited = {key: value for key, value in sheet.items() if key not in {*spelled, *displaced}} | whole
    for key, inner_changes in parts.items():
        typed = spelled.get(key, key)
        if key != "weapon":
            edited[typed] = _edited_numbers(edited.get(typed), inner_changes)
        elif typed not in edited and edited.get("weapons") and "weapons" not in spelled:
            edited["weapons"] = [_edited_weapon(edited["weapons"][0], inner_changes), *edited["weapons"][1:]]
        else:
            edited[typed] = _edited_weapon(edited.get(typed), inner_changes)
    if "count" in spelled and "hp_each" in edited and "hp_each" not in spelled:
        with suppress(ScenarioError):  # reading the sheet reports it
            count = integer(1, MAX_FIGHTERS)(edited[spelled["count"]] or 1)
            edited["hp_each"] = (edited["hp_each"] + [sheet["hp"]] * count)[:count]
    return edited


def _is(typed: object, number: int | None) -> bool:
    try:
        return signed(typed) == number
    except ScenarioError:
        return False


def _edited_weapon(weapon: object, changes: Keys) -> Keys:
    changed = {Weapon.key_for(typed) for typed in changes}
    kept = table_items(as_table(Weapon, weapon or {}), Weapon.SAMPLE)
    return {typed: value for typed, value in kept if Weapon.key_for(typed) not in changed} | changes


def _edited_numbers(numbers: object, changes: Keys) -> Keys:
    merged = dict(table_items(numbers or {}, "a table")) | {
        slug(word): each for word, each in changes.items()
    }
    return {word: number for word, number in merged.items() if number is not None}
