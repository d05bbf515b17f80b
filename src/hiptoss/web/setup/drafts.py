"""A draft is a fight that is being built. Each is a file, so that it outlives a reload and a restart."""

import secrets
from collections.abc import Container
from contextlib import suppress
from http import HTTPStatus
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.core.files import write_atomically
from hiptoss.core.limits import MAX_FIGHTERS, MAX_NAME_LENGTH
from hiptoss.core.text import folded
from hiptoss.rulebook import BUILTIN, Rulebook, builtin
from hiptoss.rulebook.merge import merged
from hiptoss.sheets import Fighter, Scenario
from hiptoss.sheets.fighter_list import cast_of
from hiptoss.table.journal.saved_fights import data_folder
from hiptoss.table.roster import Sheet
from hiptoss.web.refusals import RefusedError

PARTY, FOES = "Party", "Foes"  # the sides that the builder offers
NEW_FIGHT_RULINGS = {"rescue": "on", "throw-size": "one-larger"}
# Held from reading a draft to saving it: the page saves by itself while its buttons are pressed.
EDITING = RLock()


class Draft(BaseModel):
    """A draft holds a scenario's keys as they were typed, mistakes and all, and who plays and rolls."""

    id: str = Field(default_factory=lambda: secrets.token_hex(6))
    top: dict[str, Any] = {"rules": Scenario.model_fields["rules"].default}  # every key but the fighters
    fighters: dict[int, Sheet] = {}  # by a number that is never reused, so that a double tap does no harm
    last_number: int = 0
    removed: Sheet | None = None
    dice: Literal["rolled", "typed"] = "rolled"
    auto: dict[str, str] = {}  # side: tactic
    suggested: dict[str, str] = {}  # rulings that the builder switched on, until somebody sets them
    party: str = ""  # the side that was picked for the gauge

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        top = scenario.to_dict()
        fighters = dict(enumerate(top.pop("fighters"), 1))
        return cls(top=top, fighters=fighters, last_number=len(fighters))

    @property
    def title(self) -> str:
        return str(self.top.get("title", ""))

    @property
    def url(self) -> str:
        return f"/setup/drafts/{self.id}"

    @property
    def house_rulebook(self) -> Rulebook:
        """Returns the rule set with the house rules, but without the draft's own rulings."""
        return _merged(builtin(self.top["rules"]), self.top.get("house_rules", {}))

    @property
    def rulebook(self) -> Rulebook:
        return _merged(self.house_rulebook, {"rulings": self.rulings} if self.rulings else {})

    @property
    def rulings(self) -> dict[str, str | int]:
        """Returns the draft's own rulings. A suggested one counts under d20, and yields to house rules."""
        ruled = self.top.get("house_rules", {}).get("rulings", {})
        suggested = self.suggested if builtin(self.top["rules"]).host == "d20" else {}
        own = self.top.get("rulings", {})
        return {**{key: value for key, value in suggested.items() if key not in ruled}, **own}

    @property
    def blank(self) -> bool:
        return not (
            self.fighters or any(map(self.top.get, ("title", "description", "house_rules", "rulings")))
        )

    @property
    def cast(self) -> tuple[Fighter, ...]:
        return _cast(*map(self.sheet, self.fighters))

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(self.side_by_number.values()))

    def written(self) -> dict[str, Any]:
        return self.top | {"rulings": self.rulings, "fighters": list(map(self.sheet, self.fighters))}

    @property
    def rated_side(self) -> str:
        """Returns the side that the gauge rates: the one that was picked, or the first but for the foes."""
        sides = self.sides
        return self.party if self.party in sides else min(sides, key=FOES.__eq__, default="")

    @property
    def foe_side(self) -> str:
        """Returns the side that a monster is offered: the last band that is not the party."""
        party = self.rated_side
        bands = [each.side for each in self.cast if each.side and each.side not in (party, each.name)]
        return FOES if FOES in self.sides or not bands else bands[-1]

    @property
    def newcomer_side(self) -> str:
        """Returns the side that the fighter form offers: that of the last fighter who is no foe."""
        sides = [str(sheet.get("side", "")) for sheet in self.fighters.values()]
        return next((side for side in reversed(sides) if side != FOES), PARTY if sides else "")

    @property
    def side_by_number(self) -> dict[int, str]:
        """Returns each fighter's side, as it was first spelled."""
        first_of_each = _cast(*(sheet | {"count": None, "hp_each": None} for sheet in self.fighters.values()))
        return {number: each.side or "" for number, each in zip(self.fighters, first_of_each, strict=True)}

    def sheet(self, number: int) -> Sheet:
        """Returns a fighter's sheet, with a group's list of hit points cut or filled up to its count."""
        sheet = self.fighters[number]
        if not (sheet.get("hp_each") and isinstance(sheet["hp_each"], list)):
            return sheet
        size = _count(sheet)
        return sheet | {"hp_each": [*sheet["hp_each"], *[sheet["hp"]] * size][:size] if size > 1 else None}

    def plain_sheet(self, number: int) -> Sheet:
        """Returns a sheet without the mistakes of the two fields that the builder marks itself."""
        return self.sheet(number) | {"side": None, "count": _count(self.fighters[number])}

    def add(self, sheet: Sheet) -> str:
        """Adds a fighter and returns his name.

        A second Orc joins as Orc 2, on the side of the first, unless the first has nobody else to fight.
        """
        if len(self.fighters) >= MAX_FIGHTERS:
            raise HiptossError(f"a fight takes at most {MAX_FIGHTERS} fighters. Remove one first")
        cast, name = self.cast, sheet["name"]
        used = {folded(fighter.name): fighter.side for fighter in cast}
        used |= {
            folded(other["name"]): other.get("side") or other["name"] for other in self.fighters.values()
        }
        if folded(name) in used:
            if not sheet.get("side") and len(cast) > 1:
                sheet = sheet | {"side": used[folded(name)]}
            name = next_name(name, used)
        self.last_number += 1
        self.fighters[self.last_number] = sheet | {"name": name}
        return str(name)

    def reinforce(self, sheet: Sheet) -> None:
        """Adds a fighter, or raises the count of those who are just like him."""
        for number, other in self.fighters.items():
            if other | {"count": None} == sheet | {"count": None}:
                self.replace(number, other | {"count": _count(other) + 1})
                return
        self.add(sheet)

    def replace(self, number: int, sheet: Sheet) -> None:
        """Replaces a sheet. The starting position follows a change of name."""
        pairs = zip(_cast(self.fighters[number]), _cast(sheet), strict=False)
        self.fighters[number] = sheet
        if "start" in self.top:
            self.top["start"] = _renamed(self.top["start"], {old.name: new.name for old, new in pairs})

    def save(self) -> None:
        try:
            _folder().mkdir(parents=True, exist_ok=True)
            with EDITING:
                write_atomically(_folder() / f"{self.id}.json", self.model_dump_json().encode())
        except OSError as error:
            raise RefusedError(
                HTTPStatus.INSUFFICIENT_STORAGE,
                f"cannot write in {_folder()}: {error.strerror or error}. "
                "This change is not saved. Make room, or check its permissions",
            ) from None

    def discard(self) -> None:
        try:
            (_folder() / f"{self.id}.json").unlink(missing_ok=True)
        except OSError as error:
            message = f"cannot delete the draft: {error.strerror or error}"
            raise RefusedError(HTTPStatus.INSUFFICIENT_STORAGE, message) from None


def next_name(name: str, taken: Container[str]) -> str:
    """Returns the name with the first number after it that is free. `taken` holds folded names."""
    stem = name.rstrip("0123456789").strip()[: MAX_NAME_LENGTH - 8]
    return next(f"{stem} {n}".strip() for n in count(2) if folded(f"{stem} {n}") not in taken)


def find(draft_id: str) -> Draft | None:
    return next((_read(path) for path in _files() if path.stem == draft_id), None)


def load(draft_id: str) -> Draft:
    if draft := find(draft_id):
        return draft
    raise RefusedError(HTTPStatus.NOT_FOUND, "There is no such draft. It may have been discarded.")


def latest(most: int) -> list[Draft]:
    """Lists the drafts, the last changed first."""
    return [draft for path in _files()[:most] if (draft := _read(path))]


def _folder() -> Path:
    return data_folder() / "drafts"


def _files() -> list[Path]:
    with suppress(OSError):
        files = (path for path in _folder().glob("*.json") if path.stem.isalnum())
        return sorted(files, key=lambda path: path.stat().st_mtime, reverse=True)
    return []


def _read(path: Path) -> Draft | None:
    """Returns the draft in a file, or None if it is damaged."""
    with suppress(OSError, ValueError):
        draft = Draft.model_validate_json(path.read_bytes()).model_copy(update={"id": path.stem})
        names = (sheet.get("name") for sheet in draft.fighters.values())
        tables = (draft.top.get(key, {}) for key in ("rulings", "house_rules", "start"))
        is_whole = all(isinstance(name, str) for name in names) and all(isinstance(t, dict) for t in tables)
        if is_whole and str(draft.top.get("rules")) in BUILTIN:
            return draft
    return None


def _merged(book: Rulebook, changes: dict[str, Any]) -> Rulebook:
    """House rules may not fit a rule set that was picked after them. The builder says so, and goes on."""
    with suppress(ScenarioError):
        return merged(book, changes) if changes else book
    return book


def _count(sheet: Sheet) -> int:
    return int(Fighter.read({"count": sheet.get("count")}).values.get("count", 1))


def _cast(*sheets: Sheet) -> tuple[Fighter, ...]:
    return cast_of(Fighter.partial(Fighter.read(sheet)) for sheet in sheets)


def _renamed(start: Any, names: dict[str, str], key: str = "") -> Any:
    if isinstance(start, dict):
        return {names.get(k, k) if key == "held" else k: _renamed(v, names, k) for k, v in start.items()}
    if isinstance(start, list):
        return [_renamed(each, names) for each in start]
    return start if key in ("move", "arm") else names.get(start, start)
