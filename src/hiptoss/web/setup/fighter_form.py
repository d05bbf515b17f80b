"""A `FighterForm` turns a sheet into the text of its fields and back. The sheet judges every value."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from starlette.datastructures import FormData

from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.effects import OLD_SCHOOL_SAVES
from hiptoss.sheets import Fighter
from hiptoss.sheets.rule_checks import check_sheet
from hiptoss.table.roster import Sheet
from hiptoss.web.setup.forms import form_text
from hiptoss.web.setup.text import value_text

_ARMS = {"weapon": "weapons", "routine": "routine"}  # each box under "Fights with", and its list of rows
_LISTS = ("weapons", "routine", "actions", "modifiers")
_ALWAYS_SET = ("to", "light")  # a row with nothing but these is empty
_MAX_DEPTH = 6


@dataclass
class FighterForm:
    """This holds what stands in the fields, as text, by the path of each value on the sheet."""

    values: dict[str, str] = field(default_factory=dict)
    feats: list[str] = field(default_factory=list)
    arms: list[str] = field(default_factory=list)  # the boxes that are ticked
    _shown: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        keys = dict(sheet)
        if weapon := keys.pop("weapon", None):
            keys["weapons"] = [weapon, *keys.get("weapons", ())]
        if "saves" in keys and not isinstance(keys["saves"], dict):
            keys["saves"] = {"all": keys["saves"]}
        feats, values = keys.pop("feats", []), dict(_flattened(keys))
        form = cls(values, feats, [box for box, key in _ARMS.items() if keys.get(key)])
        for row in form.rows("routine"):
            values.setdefault(f"{row}.light", "yes")
        return form

    @classmethod
    def posted(cls, form: FormData) -> Self:
        values = {
            path.replace("weapon.", "weapons.1."): form_text(form, path)
            for path in form
            if path.partition(".")[0] in Fighter.model_fields and path != "feats"
        }
        feats, arms = (
            [each for each in form.getlist(key) if isinstance(each, str)] for key in ("feats", "arms")
        )
        return cls(values, feats, arms)

    def __contains__(self, path: object) -> bool:
        return bool(self.values.get(str(path), "").strip())

    def show(self, path: str) -> str:
        """Returns a field's text, and notes that the page has that field."""
        self._shown.add(path)
        return self.values.get(path, "")

    def unshown(self) -> dict[str, str]:
        """Returns the values that the page has no field for. It carries them hidden, so that none is lost."""
        return {path: text for path, text in self.values.items() if path not in self._shown and path in self}

    def count_filled(self, *paths: str) -> int:
        """Counts the fields that are filled in, of those at or under these paths."""
        return sum(
            path in self and not path.endswith(".to") for path in self.values if is_under(path, *paths)
        )

    def rows(self, path: str, least: int = 0) -> list[str]:
        """Returns the path of each row of a list, with empty ones up to `least`."""
        inner = (
            each.removeprefix(f"{path}.").partition(".")[0] for each in self.values if is_under(each, path)
        )
        found = [f"{path}.{number}" for number in dict.fromkeys(inner) if number.isdecimal()]
        return found or [f"{path}.{number}" for number in range(1, least + 1)]

    def add_row(self, path: str, keys: Mapping[str, object]) -> str:
        """Adds a row with these keys to a list, and returns its path."""
        numbers = [row.rpartition(".")[2] for row in self.rows(path)]
        row = next(
            f"{path}.{n}" for n in range(len(numbers) + 1, 2 * len(numbers) + 2) if str(n) not in numbers
        )
        self.values |= _flattened(keys, row)
        return row

    def remove_row(self, row: str) -> None:
        self.values = {path: text for path, text in self.values.items() if not is_under(path, row)}

    def tidy(self) -> None:
        """Drops the empty rows and numbers the others anew, as the sheet's mistakes will."""
        self.values = dict(_flattened(_nested(self.values)))

    def written(self) -> Sheet:
        sheet = _nested(self.values) | {"feats": self.feats}
        for box, key in _ARMS.items():
            sheet[key] = sheet.get(key, [{}]) if box in self.arms else []
        sheet["routine"] = [
            {"light": False} | row if isinstance(row, dict) else row for row in sheet["routine"]
        ]
        if isinstance(saves := sheet.get("saves"), dict) and (every := saves.pop("all", None)):
            sheet["saves"] = dict.fromkeys(OLD_SCHOOL_SAVES, every) | saves if saves else every
        return sheet

    def sheet(self, rulebook: Rulebook, original: Sheet) -> Sheet:
        """Returns the checked sheet, or raises a `ScenarioError` with every mistake, even in the feats."""
        parsed = Fighter.read(self.written())
        fighter = Fighter.partial(parsed)
        check_sheet(fighter, rulebook, parsed)
        parsed.checked_values()
        sheet = fighter.to_dict()
        # The form has one list of weapons, and the sheet keeps the way that it had of writing them.
        weapons = sheet.get("weapons", [])
        is_lone = len(weapons) == 1 and "weapons" not in original
        if weapons and "routine" not in sheet and (is_lone or "weapon" in original):
            sheet["weapon"], *others = sheet.pop("weapons")
            sheet |= {"weapons": others} if others else {}
        return sheet


def readable_keys(sheet: Sheet) -> Sheet:
    """Returns a sheet as the form shows it. A value that cannot be read stays as it is, to be mended."""
    parsed = Fighter.read(sheet)
    keys = {key: value for key, value in Fighter.partial(parsed).to_dict().items() if key in parsed.values}
    return keys | {key: sheet[key] for key in parsed.unread if key in sheet and key != "feats"}


def is_under(path: str, *outer: str) -> bool:
    return any(path == each or path.startswith(f"{each}.") for each in outer)


def _flattened(value: object, path: str = "") -> Iterator[tuple[str, str]]:
    """Yields the text of each field that a value fills. A list of plain values takes one field."""
    key, inside = path.rpartition(".")[2], f"{path}." if path else ""
    match value:
        case Mapping() if key == "resist":
            yield path, value_text(value)
        case Mapping():
            for name, item in value.items():
                yield from _flattened(item, f"{inside}{name}")
        case list() if key in _LISTS:
            for number, row in enumerate(value, 1):
                yield from _flattened(row, f"{inside}{number}")
        case list():
            yield path, "\n".join(map(str, value)) if key == "notes" else value_text(value)
        case bool():
            yield path, "yes" if value else "no"
        case _:
            yield path, str(value)


def _nested(values: Mapping[str, str], depth: int = 0) -> Sheet:
    """Turns fields back into tables and lists, leaving out what is empty."""
    table: dict[str, Any] = {}
    inner: dict[str, dict[str, str]] = {}
    for path, text in values.items():
        key, dot, rest = path.partition(".")
        if dot and depth < _MAX_DEPTH:
            inner.setdefault(key, {})[rest] = text
        elif text.strip():
            table[key] = list(filter(str.strip, text.splitlines())) if key == "notes" else text
    for key, fields in inner.items():
        found = _nested(fields, depth + 1)
        if found.keys() - set(_ALWAYS_SET):
            table[key] = list(found.values()) if key in _LISTS else found
    return table
