"""Reads weapons and a beast's routine, from a table or from text like `longsword 1d8+2 19-20/x2`."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from hiptoss.core.dice import Dice
from hiptoss.core.input_model import InputModel, list_of, table_items
from hiptoss.core.limits import LOWEST_THREAT, MAX_ATTACKS, MAX_DESCRIPTION_LENGTH, MAX_MULTIPLIER
from hiptoss.core.text import folded, plain, quoted
from hiptoss.core.values import (
    comma_separated,
    dice,
    flag,
    input_error,
    integer,
    is_none,
    line_text,
    list_items,
    name_text,
    signed,
    text,
)
from hiptoss.rulebook.model import DiceText

_TERM = r"(?:(?:\d+[ ]?)?d\d+|\d+)"
_AS_TEXT = re.compile(
    rf"""(?:(?P<count>\d+)\ ?[x×]?\ (?!d\d)(?=[^\W\d]))?
    (?P<name>(?:[^\W\d]|[ '’.&]|-(?!\d))*?)[ :,(]*
    (?<!\w)(?P<damage>{_TERM}(?:\ ?[-+−–]\ ?{_TERM})*)(?P<rest>(?:[ ,/()].*)?)""",
    re.VERBOSE | re.IGNORECASE,
)
_DETAIL = re.compile(
    r"(?P<threat>\d+ ?- ?20|20)|(?P<multiplier>[x×] ?\d+)|bonus (?P<bonus>[-+]?\d+)|(?P<light>light)"
    r"|(?P<stray>[^ ,/()]+)"
)


def _threat(value: object) -> int:
    lowest = re.sub(r" ?- ?20$", "", plain(value)) if isinstance(value, str) else value
    return integer(LOWEST_THREAT, 20)(lowest)


def _multiplier(value: object) -> int:
    return integer(1, MAX_MULTIPLIER)(folded(value).strip("x× ") if isinstance(value, str) else value)


class Weapon(InputModel):
    """A weapon is what a fighter strikes with, claws and bites included."""

    name: Annotated[str, name_text] = "weapon"
    damage: Annotated[DiceText, dice]
    threat: Annotated[int, _threat] = 20
    multiplier: Annotated[int, _multiplier] = 2
    bonus: Annotated[int, signed] = 0
    light: Annotated[bool, flag] = False

    SAMPLE: ClassVar[str] = '{ name = "longsword", damage = "1d8+2", threat = 19 }'
    ALIASES: ClassVar[Mapping[str, str]] = {
        "dmg": "damage",
        "threat-range": "threat",
        "crit-range": "threat",
        "crit-multiplier": "multiplier",
    }
    ADVICE: ClassVar[Mapping[str, str]] = {
        "damage": 'Add it, like damage = "1d8+2"',
        "count": "For several attacks, write routine = [...] in place of weapon",
    }

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            name: str = ...,
            damage: Dice | str | int,
            threat: int | str = ...,
            multiplier: int | str = ...,
            bonus: int = ...,
            light: bool = ...,
        ) -> None: ...


class _RoutineEntry(Weapon):
    light: Annotated[bool, flag] = True
    count: Annotated[int, integer(1, MAX_ATTACKS)] = 1


WeaponLike = Weapon | Mapping[str, object] | str


def read_weapon(value: object) -> Weapon | tuple[Weapon, ...] | None:
    """Read what stands under `weapon`: one weapon, or a routine if it is a list."""
    if isinstance(value, list | tuple):
        return read_routine(value)
    return None if is_none(value) else Weapon.from_dict(weapon_keys(value))


def read_routine(value: object) -> tuple[Weapon, ...]:
    """Read each attack of a routine, with counts expanded."""
    if isinstance(value, str):
        value = [] if is_none(value) else comma_separated(text(MAX_DESCRIPTION_LENGTH)(value))
    attacks = sum(list_of(_attacks, MAX_ATTACKS)(value), ())
    list_items(attacks, MAX_ATTACKS)
    return attacks


def written_routine(routine: tuple[Weapon, ...]) -> list[dict[str, Any]]:
    """Return what `read_routine` would read back."""
    return [
        _RoutineEntry.model_construct(**dict(weapon), count=len(list(same))).to_dict()
        for weapon, same in groupby(routine)
    ]


def weapon_keys(value: object) -> object:
    """Turn a weapon that was written as text into a table. Anything else is left as it is."""
    if not isinstance(value, str):
        return value
    unreadable = input_error(
        f"{quoted(value)} cannot be read as a weapon",
        'Write its name and damage, then any of the rest, like "dagger 1d4+2 19-20/x2 bonus +1 light"',
    )
    found = _AS_TEXT.fullmatch(" ".join(line_text(value).split()))
    if not found:
        raise unreadable
    keys: dict[str, object] = {key: found[key] for key in ("name", "damage", "count") if found[key]}
    for detail in _DETAIL.finditer(folded(found["rest"])):
        key = str(detail.lastgroup)
        if key == "stray" or key in keys:
            raise unreadable
        keys[key] = True if key == "light" else detail[key]
    return keys


def edited_weapon(weapon: object, changes: Mapping[str, object]) -> dict[str, object]:
    """Return the keys of a weapon, if there is one, with the changes made."""
    if isinstance(weapon, Weapon):
        weapon = weapon.to_dict()
    changed = {Weapon.key_for(typed) for typed in changes}
    kept = table_items(weapon_keys(weapon or {}), Weapon.SAMPLE)
    return {typed: value for typed, value in kept if Weapon.key_for(typed) not in changed} | dict(changes)


def _attacks(value: object) -> tuple[Weapon, ...]:
    if isinstance(value, Weapon):
        return (value,)
    keys = dict(_RoutineEntry.from_dict(weapon_keys(value)))
    count: int = keys.pop("count")
    return (Weapon.model_construct(**keys),) * count
