"""A sweep's parameter is a key of a fighter's sheet, a number in a row of the rules, or a ruling."""

import operator
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from hiptoss.core.errors import JobError, ScenarioError, TooLargeError, listed
from hiptoss.core.text import quoted, slug
from hiptoss.core.values import suggestion
from hiptoss.lab.results import Column
from hiptoss.lab.scenario_edits import sheet_named, with_rules, with_sheet
from hiptoss.lab.study import MAX_CELLS
from hiptoss.rulebook.merge import as_data, suggest_row
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.sheets import Fighter, Scenario, SpecialAction, Weapon
from hiptoss.sheets.defenses import Defense
from hiptoss.sheets.fighter import all_attacks
from hiptoss.sheets.start import Start

SweepValue = int | str

_SECTIONS = ("moves", "counters", "blocks", "sizes", "conditions", "rulings")
_TABLES = ("weapon", "resist", "saves")  # of a sheet
_POINTS = ("hp", "vitality")
_FIXED = ("name", "side", "feats", "max_hp", "max_vitality", "nonlethal", "waive_prerequisites", "notes")
_PREREQUISITES = ("level", "str", "dex", "con", "base_attack", "thac0", "reflex", "concentration")
_STAY_AS_PRINTED = {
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
    entry: str = ""  # the name of the weapon or the action that the key is in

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
        if self.column.kind == "number" and self.values[1:]:
            return f"{self.name} from {self.values[0]} to {self.values[-1]}"
        shown = [*map(str, self.values[:3]), *["others"] * bool(self.values[3:])]
        return f"{self.name} at {listed(shown, 'or')}"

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
        if self.key in _STAY_AS_PRINTED:
            notes.append(
                f"Only {sheet.name}'s score changes: {_STAY_AS_PRINTED[self.key]} "
                "stay as the sheet prints them."
            )
        if self.key == "count" and scenario.start != Start():
            notes.append(
                "Any whom the start does not name stand free, and act after the last of their group."
            )
        if self.key in _PREREQUISITES and sheet.feats:
            notes.append(f"{sheet.name} keeps the sheet's feats, even where their prerequisites are not met.")
        return notes

    def _changes(self, sheet: Fighter, value: SweepValue) -> dict[str, object]:
        if self.entry:
            return _with_entry(sheet, self.entry, self.key.partition(".")[2], value)
        is_gone = self.key.startswith("resist.") and value == 0
        changes: dict[str, object] = {self.key: None if is_gone else value}
        if self.key in ("dr", "regeneration") and isinstance(value, int):  # what gets past it stays
            old = sheet.dr if self.key == "dr" else (sheet.regeneration,)
            kept = [str((each or Defense(0))._replace(amount=value)) for each in old or (None,)]
            changes[self.key] = None if not value else kept if self.key == "dr" else kept[0]
        if self.key == "level":
            changes |= _at_level(sheet, sheet.edited(changes).level)
        if self.key in _PREREQUISITES:
            changes["waive_prerequisites"] = True
        if changes.keys() & _POINTS:
            changes |= dict.fromkeys(("max_hp", "max_vitality", "nonlethal"))
        if self.key == "hp" and isinstance(value, int) and (most := sheet.max_hp) and value < most:
            changes["max_hp"] = most  # one who starts wounded can still be healed as far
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
        return _part_of_rules(scenario, typed.strip(), settings)
    if slug(name) in scenario.rulebook.moves and not is_sheet:
        raise JobError(f"{quoted(name)} is a move: write moves.{slug(name)}.{slug(key)}")
    owner, _, part = name.rpartition(".")
    if owner and not is_sheet:
        return _part_of_sheet(
            scenario, sheet_named(scenario, owner), part, slug(key).replace("-", "_"), settings
        )
    if (known := Fighter.key_for(key) or "") in ("", *_FIXED):
        keys = [each for each in Fighter.model_fields if each not in _FIXED]
        raise JobError(f"a sheet has no {quoted(key)} to sweep. {suggestion(key, keys, _KEYS)}")
    if known in ("str", "dex", "con") and isinstance(values, str) and "+" in values:
        raise JobError(f"{quoted(values)} looks like a modifier: give {known} as scores, like 10..18")
    number = sheet_named(scenario, name)
    return SweepParameter(f"{scenario.fighters[number].name}.{known}", number, known, settings)


def _part_of_rules(scenario: Scenario, typed: str, values: tuple[SweepValue, ...]) -> SweepParameter:
    """Reads the likes of `moves.kick.attack`. The row has to be there, or a slip would add one."""
    section, row, *key = map(slug, typed.split("."))
    if row not in (rows := as_data(scenario.rulebook)[section]):
        raise JobError(f"these rules have no row {quoted(row)} under {section}. {suggest_row(row, rows)}")
    if not key and section != "rulings":
        raise JobError(f"{quoted(typed)} is a whole row: name one of its numbers, like moves.kick.attack")
    return SweepParameter(typed, None, typed, values)


def _part_of_sheet(
    scenario: Scenario, number: int, part: str, key: str, values: tuple[SweepValue, ...]
) -> SweepParameter:
    """Reads the likes of `Troll.resist.fire`, `Bear.claw.damage` and `Orrin.Firestorm.dc`."""
    sheet = scenario.fighters[number]
    if (table := Fighter.key_for(part)) in _TABLES:
        return SweepParameter(f"{sheet.name}.{table}.{key}", number, f"{table}.{key}", values)
    entries: list[Weapon | SpecialAction] = [*all_attacks(sheet), *sheet.actions]
    names = {slug(each.name): each.name for each in entries}
    if not (entry := names.get(slug(part))):
        fix = suggestion(part, [*names.values(), *_TABLES], "Name one as the sheet does")
        raise JobError(f"{sheet.name} has no weapon or action called {quoted(part)}. {fix}")
    return SweepParameter(f"{sheet.name}.{entry}.{key}", number, f"{slug(entry)}.{key}", values, entry)


def _with_entry(sheet: Fighter, name: str, key: str, value: SweepValue) -> dict[str, object]:
    def changed(entry: Weapon | SpecialAction) -> dict[str, Any]:
        written = entry.to_dict()
        if entry.name != name:
            return written
        if written.get("on_hit") and not Weapon.key_for(key):  # such as the dc of its poison
            return written | {"on_hit": written["on_hit"] | {key: value}}
        return written | {entry.key_for(key) or key: value}

    lists = {each: [*map(changed, getattr(sheet, each))] for each in ("routine", "weapons", "actions")}
    return {each: entries for each, entries in lists.items() if entries} | {
        "weapon": sheet.weapon and changed(sheet.weapon)
    }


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
