"""A sweep's parameter is a key of a fighter's sheet, a number in a row of the rules, or a ruling."""

import operator
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from hiptoss.core.errors import JobError, ScenarioError, TooLargeError
from hiptoss.core.text import quoted, slug
from hiptoss.core.values import suggestion
from hiptoss.lab.results import Column
from hiptoss.lab.scenario_edits import sheet_named, with_rules, with_sheet
from hiptoss.lab.study import MAX_CELLS
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.sheets import Fighter, Scenario
from hiptoss.sheets.start import Start

SweepValue = int | str

_SECTIONS = ("moves", "counters", "blocks", "sizes", "rulings")
_POINTS = ("hp", "vitality")
_FIXED = ("name", "side", "feats", "max_hp", "max_vitality", "nonlethal", "waive_prerequisites")
_PREREQUISITES = ("level", "str", "dex", "con", "base_attack", "thac0", "reflex", "concentration")
_PRINTED = {
    "str": "a weapon's damage in d20, and any grapple bonus,",
    "dex": "armor class, and any Reflex save and initiative,",
    "con": "hit points, and any Fortitude save,",
}
_NUMBER = r"[-+]?\d{1,9}"
_SPAN = re.compile(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s*:\s*([1-9]\d{{0,8}}))?")
_KEYS = "Write a fighter's key like Ana.ac, a row's number like moves.kick.attack, or a ruling"


class SweepParameter(NamedTuple):
    name: str  # as it is shown
    sheet: int | None  # None for a part of the rules
    key: str
    values: tuple[SweepValue, ...]

    @property
    def is_hit_points(self) -> bool:
        return self.sheet is not None and self.key in _POINTS

    @property
    def column(self) -> Column:
        return Column(
            self.name, self.name, "number" if all(isinstance(v, int) for v in self.values) else "text"
        )

    @property
    def with_values(self) -> str:
        first, last = self.values[0], self.values[-1]
        return f"{self.name} from {first} to {last}" if self.values[1:] else f"{self.name} at {first}"

    def applied(self, scenario: Scenario, value: SweepValue) -> Scenario:
        try:
            if self.sheet is None:
                return with_rules(scenario, _nested(self.key, value))
            return with_sheet(scenario, self.sheet, self._changes(scenario.fighters[self.sheet], value))
        except ScenarioError as error:
            raise ScenarioError(error.mistakes, f"{self.name} = {value}") from None

    def notes(self, scenario: Scenario) -> list[str]:
        if self.sheet is None:
            return []
        sheet, notes = scenario.fighters[self.sheet], []
        if self.key == "level":
            notes.append(
                f"For each level from the sheet's {sheet.level}, {sheet.name} gains or loses a point of "
                "base attack, and hit points in proportion. Nothing else on the sheet changes."
            )
        if self.key in _PRINTED:
            notes.append(
                f"Only {sheet.name}'s score changes: {_PRINTED[self.key]} stay as the sheet prints them."
            )
        if self.key == "count" and scenario.start != Start():
            notes.append(
                "Any whom the start does not name stand free, and act after the last of their group."
            )
        if self.key in _PREREQUISITES and sheet.feats:
            notes.append(f"{sheet.name} keeps the sheet's feats, even where their prerequisites are not met.")
        return notes

    def _changes(self, sheet: Fighter, value: SweepValue) -> dict[str, object]:
        changes: dict[str, object] = {self.key: value}
        if self.key == "level":
            changes |= _at_level(sheet, sheet.edited(changes).level)
        if self.key in _PREREQUISITES:
            changes["waive_prerequisites"] = True
        if changes.keys() & _POINTS:  # he starts whole
            changes |= dict.fromkeys(("max_hp", "max_vitality", "nonlethal"))
        return changes


def sweep_parameter(scenario: Scenario, typed: str, values: str | Iterable[SweepValue]) -> SweepParameter:
    settings = _values(typed, values)
    name, _, key = typed.strip().rpartition(".")
    is_sheet = any(slug(sheet.name) == slug(name) for sheet in scenario.fighters)
    if not name:
        if slug(key) not in RULINGS:
            raise JobError(f"{quoted(typed)} is nothing to sweep. {suggestion(key, RULINGS, _KEYS)}")
        return SweepParameter(slug(key), None, f"rulings.{slug(key)}", settings)
    if slug(name.partition(".")[0]) in _SECTIONS and not is_sheet:
        return SweepParameter(typed.strip(), None, typed.strip(), settings)
    if name.casefold().endswith(".weapon") and not is_sheet:
        name, known = name.rpartition(".")[0], f"weapon.{key}"
    elif (known := Fighter.key_for(key) or "") in ("", *_FIXED):
        keys = [each for each in Fighter.model_fields if each not in _FIXED]
        raise JobError(f"a sheet has no {quoted(key)} to sweep. {suggestion(key, keys, _KEYS)}")
    number = sheet_named(scenario, name)
    return SweepParameter(f"{scenario.fighters[number].name}.{known}", number, known, settings)


def _nested(path: str, value: SweepValue) -> dict[str, Any]:
    key, dot, rest = path.partition(".")
    return {key: _nested(rest, value) if dot else value}


def _at_level(sheet: Fighter, level: int) -> dict[str, object]:
    """A level alone decides only who leads a pile, and nobody who sweeps it means just that."""
    gained = max(level - sheet.level, -max(0, sheet.attack_base))
    pool, points = ("hp", sheet.hp) if sheet.vitality is None else ("vitality", sheet.vitality)
    changes: dict[str, object] = {
        "base_attack": sheet.attack_base + gained,
        pool: max(1, round(points * max(1, level) / max(1, sheet.level))),
    }
    if sheet.grapple_bonus is not None:
        changes["grapple_bonus"] = sheet.grapple_bonus + gained
    return changes


def _values(key: str, given: str | Iterable[SweepValue]) -> tuple[SweepValue, ...]:
    """Text is a list of values and spans, such as `1,2,10..50:5`."""
    each = (value for part in given.split(",") for value in _span(part)) if isinstance(given, str) else given
    try:
        values = [v if isinstance(v, str) else operator.index(v) for v in islice(each, MAX_CELLS + 1)]
    except TypeError:
        raise JobError(f"{quoted(key)} takes a list of whole numbers, or of words") from None
    if len(values) > MAX_CELLS:
        raise TooLargeError(f"{quoted(key)} has too many values: a study has at most {MAX_CELLS:,} cells")
    if not values or "" in values:
        raise JobError(f"{quoted(key)} lacks a value: write 10..50, 10..50:5 for every fifth, or 10,20,40")
    return tuple(dict.fromkeys(values))


def _span(text: str) -> Iterable[SweepValue]:
    text = text.strip()
    if span := _SPAN.fullmatch(text):
        first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
        return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    if ".." in text or re.fullmatch(r"\d+\s*-\s*\d+", text):
        raise JobError(f"{quoted(text)} is not a span: write 10..50, or 10..50:5 for every fifth")
    return [number_or_word(text)]


def number_or_word(text: str) -> SweepValue:
    return int(text) if re.fullmatch(_NUMBER, text) else text
