"""These types hold what a reader makes of one creature, and how it came by each number.

Whatever several readers put on a sheet in the same way is a method of `FoundCreature`.
"""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal, NamedTuple

from hiptoss.core.limits import MAX_ATTACKS, MAX_NOTE_LENGTH, MAX_NOTES
from hiptoss.core.text import quoted

Game = Literal["d20", "old-school", "star-wars"]
Basis = Literal["doubtful", "worked out", "assumed", "missing", "left out"]
WeaponKeys = dict[str, Any]  # as under `weapon` in a scenario

NO_NAME = "Creature"


class ImportOptions(NamedTuple):
    """The user's options decide what a block leaves open."""

    size: str | None = None
    ac: Literal["ascending", "descending"] | None = None


class Remark(NamedTuple):
    """A remark tells of anything that was not simply read off the block."""

    basis: Basis
    key: str  # of the sheet; empty for what no key holds, such as an unknown column
    text: str


class Obstacle(NamedTuple):
    """An obstacle says why a creature cannot join a fight as it stands."""

    key: str
    cause: str
    fix: str


@dataclass
class FoundCreature:
    """A reader fills this in for each creature that it finds."""

    source: str  # the family, as a person would name it: "D&D 3.5"
    game: Game
    line: int  # where it begins, from 1
    keys: dict[str, Any] = field(default_factory=dict)  # as in a scenario's [[fighters]], and fit for JSON
    remarks: list[Remark] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    file: str = ""  # given only where several files are read

    def remark(self, basis: Basis, key: str, text: str) -> None:
        if (remark := Remark(basis, key, text)) not in self.remarks:
            self.remarks.append(remark)

    def doubt(self, key: str, text: str) -> None:
        """Says that what was read does not agree with the rest of the block."""
        self.remark("doubtful", key, text)

    def note(self, text: str) -> None:
        """Puts what the rules cannot play into the sheet's `notes`. A long text takes several lines."""
        text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        lines = textwrap.wrap(text, MAX_NOTE_LENGTH) if len(text) > MAX_NOTE_LENGTH else [text]
        for line in filter(None, lines):
            notes = self.keys.setdefault("notes", [])
            if line not in notes and len(notes) == MAX_NOTES:
                self.remark("left out", "notes", f"what follows {quoted(notes[-1])}, as the notes are full")
            elif line not in notes:
                notes.append(line)

    def refuse(self, key: str, cause: str, fix: str) -> None:
        self.obstacles.append(Obstacle(key, cause, fix))

    def set_size(self, printed: str | None, options: ImportOptions) -> None:
        """Takes the printed size, or else the user's, or else medium with a remark."""
        self.keys["size"] = printed or options.size or "medium"
        if not (printed or options.size):
            text = "no size is given, so he is medium, unless --size says otherwise (it counts in a grapple)"
            self.remark("assumed", "size", text)

    def set_name(self, name: str, count: int | None = None) -> None:
        self.keys["name"] = name or NO_NAME
        if not name:
            self.remark("assumed", "name", f"the name {quoted(NO_NAME)}, as the block has none")
        if count and count > 1:
            self.keys["count"] = count

    def set_hp_each(self, each: Sequence[int]) -> None:
        """Takes the hit points of each member of a group, once `hp` and any printed count are set."""
        count, printed = self.keys.setdefault("count", len(each)), ", ".join(map(str, each))
        if count != len(each):
            text = f"there are {count} of them, but {len(each)} figures of hit points ({printed})"
            self.doubt("hp", f"{text}, so each has {self.keys['hp']}")
            self.note(f"Hit points: {printed}")
        elif len(set(each)) > 1:
            self.keys["hp_each"] = list(each)

    def set_routine(self, attacks: Sequence[WeaponKeys]) -> None:
        """Takes a weapon for each attack of a turn. Equal attacks in a row become one entry with a count."""
        if len(attacks) > MAX_ATTACKS:
            self.remark("left out", "routine", f"every attack after the first {MAX_ATTACKS}")
        runs = ((weapon, len(list(same))) for weapon, same in groupby(attacks[:MAX_ATTACKS]))
        self.keys["routine"] = [weapon | ({"count": count} if count > 1 else {}) for weapon, count in runs]

    def add_immunities(self, words: Iterable[str]) -> None:
        if immune := [*dict.fromkeys([*self.keys.get("immune", ()), *words])]:
            self.keys["immune"] = immune

    @property
    def main_attack_key(self) -> str:
        """Returns the key that holds his main attack, or that would if he had one."""
        return "routine" if "routine" in self.keys else "weapon"

    @property
    def is_armed(self) -> bool:
        return self.main_attack_key in self.keys

    @property
    def weapons(self) -> list[WeaponKeys]:
        """Returns his main weapon or the attacks of his routine, and then all his other weapons."""
        main = [self.keys["weapon"]] if "weapon" in self.keys else self.keys.get("routine", [])
        return [*main, *self.keys.get("weapons", [])]
