"""Reads a sheet's defenses: damage reduction, regeneration, resistances, immunities and old-school saves."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, NamedTuple

from hiptoss.core.input_model import ParseResult, as_key, kept_as_text, list_of, table_items
from hiptoss.core.limits import MAX_HIT_POINTS, MAX_KINDS, MAX_SAVE
from hiptoss.core.text import folded, quoted
from hiptoss.core.values import (
    Reader,
    describe,
    has_footnote,
    input_error,
    integer,
    line_text,
    list_items,
    split_text,
    unsigned,
)
from hiptoss.rulebook.effects import D20_SAVES, OLD_SCHOOL_SAVES, save_name
from hiptoss.rulebook.kinds import damage_kind, immunity

USUAL_SAVE = 16

_amount = integer(1, MAX_HIT_POINTS)
_save_number = unsigned(1, MAX_SAVE, "Give the number that he has to roll, like 14")
_DEFENSE = re.compile(r"(?:dr ?)?(?P<amount>\d+)(?: ?/ ?(?P<bypass>.*)| ?\((?P<bracketed>.*)\))?")
_PAIR = re.compile(r"(?P<word>[^\W\d][^\d:=]*?)[ :=]*(?P<number>\d+)(?:[ ,;/]+(?:and )?|$)")
_SAVE_INITIALS = {name[0]: name for name in OLD_SCHOOL_SAVES}


class Defense(NamedTuple):
    """This is damage reduction or regeneration: an amount, and the kinds of damage that get past it."""

    amount: int
    kinds: tuple[str, ...] = ()
    needs_all: bool = False  # "magic and silver", not "magic or silver"

    def is_bypassed_by(self, kinds: Collection[str]) -> bool:
        met = [kind in kinds for kind in self.kinds]
        return all(met) if self.needs_all else any(met)

    def __str__(self) -> str:
        return f"{self.amount}/{(' and ' if self.needs_all else ' or ').join(self.kinds) or '-'}"


def read_defense(value: object) -> Defense:
    """Reads `5/magic`, `10/magic and silver`, `5/fire or acid`, or `3/-` for what nothing gets past."""
    written = line_text(str(value) if isinstance(value, Defense) else value)
    found = None if has_footnote(written) else _DEFENSE.fullmatch(folded(written))
    if not found:
        raise input_error(
            f"{quoted(written)} is not an amount and what gets past it",
            'Write it like "5/magic", "5/fire or acid" or "3/-"',
        )
    amount, bypass = _amount(found["amount"]), found["bypass"] or found["bracketed"] or ""
    if bypass.strip("-") in ("", "none"):
        return Defense(amount)
    kinds = tuple(map(damage_kind, list_items(re.split(r",? (?:and|or) |, ?", bypass), MAX_KINDS)))
    joints = set(re.findall(r" (and|or) ", bypass))
    if len(kinds) > 1 and len(joints) != 1:
        raise input_error(
            f"{quoted(written)} does not say whether one of these kinds is enough",
            'Join them all with "or", or all with "and"',
        )
    return Defense(amount, kinds, "and" in joints)


DefenseText = Annotated[Defense, kept_as_text(read_defense)]


def read_dr(value: object) -> tuple[Defense, ...]:
    if isinstance(value, str):
        value = re.split(r"(?i)(?:[,;]| and) ?(?=(?:dr ?)?\d+ ?/)", line_text(value))
    return list_of(read_defense, MAX_KINDS)(value)


def read_kinds(value: object) -> tuple[str, ...]:
    return _words(damage_kind, value)


def read_immunities(value: object) -> tuple[str, ...]:
    return _words(immunity, value)


def _words(read: Reader[str], value: object) -> tuple[str, ...]:
    words = split_text(re.sub(r",? and ", ", ", value) if isinstance(value, str) else value)
    return tuple(dict.fromkeys(list_of(read, MAX_KINDS)(words)))


def read_resistances(value: object) -> tuple[tuple[str, int], ...]:
    """Reads `{ fire = 10 }`, or `fire 10, cold 5`."""
    return tuple(_numbers_by_word(value, damage_kind, _amount, "{ fire = 10, cold = 5 }").items())


def read_saves(value: object) -> tuple[int, ...]:
    """Reads one number for all five saves, the five in their order, or some of them by name."""
    sample = "15, or { death = 12, wands = 13, paralysis = 14, breath = 15, spells = 16 }"
    if isinstance(value, Mapping) or (isinstance(value, str) and re.match(r"\s*[^\W\d]", value)):
        named = _numbers_by_word(value, _old_school_save, _save_number, sample)
        return tuple(named.get(name, USUAL_SAVE) for name in OLD_SCHOOL_SAVES)
    numbers = list_of(_save_number, MAX_KINDS)(
        re.findall(r"[^\s,/]+", value) if isinstance(value, str) else value
    )
    if len(numbers) not in (0, 1, len(OLD_SCHOOL_SAVES)):
        raise input_error(f"there are five saves, not {len(numbers)}", f"Write {sample}")
    return numbers * len(OLD_SCHOOL_SAVES) if len(numbers) == 1 else numbers


def _old_school_save(value: object) -> str:
    name = save_name(_SAVE_INITIALS.get(folded(str(value)), value))
    if name in D20_SAVES:
        raise input_error(f"{name} is a d20 save", f"Give it a line of its own, like {name} = 3")
    return name


def _numbers_by_word(
    value: object, read_word: Reader[str], read_number: Reader[int], sample: str
) -> dict[str, int]:
    if isinstance(value, list | tuple) and all(isinstance(each, str) for each in value):
        value = ", ".join(value)
    if isinstance(value, str):
        if _PAIR.sub("", line := line_text(value)):
            raise input_error(f"{describe(value)} does not give a number for each word", f"Write {sample}")
        pairs: list[tuple[str, object]] = _PAIR.findall(line)
    elif isinstance(value, tuple) and all(isinstance(pair, tuple) and len(pair) == 2 for pair in value):
        pairs = table_items(dict(value), sample, MAX_KINDS)  # as a sheet keeps them
    else:
        pairs = table_items(value, sample, MAX_KINDS)
    parsed = ParseResult()
    for typed, number in pairs:
        with parsed.at(as_key(typed)):
            if (word := read_word(typed)) in parsed.values:
                raise input_error("it is given twice", "Keep one")
            parsed.values[word] = read_number(number)
    return parsed.checked_values()
