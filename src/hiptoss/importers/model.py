"""What a reader makes of one creature, and how it came by each number."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Game = Literal["d20", "old-school", "star-wars"]
Basis = Literal["worked out", "assumed", "missing", "left out"]


class ImportOptions(NamedTuple):
    """What the user has said, for blocks that leave it open."""

    size: str | None = None
    ac: Literal["ascending", "descending"] | None = None


class Remark(NamedTuple):
    """About anything that was not simply read off the block."""

    basis: Basis
    key: str  # of the sheet; empty for what no key holds, such as damage reduction
    text: str


class Obstacle(NamedTuple):
    """Why a creature cannot join a fight as it stands."""

    key: str
    cause: str
    fix: str


@dataclass
class FoundCreature:
    source: str  # the family, as a person would name it: "D&D 3.5"
    game: Game
    line: int  # where it begins, from 1
    keys: dict[str, Any] = field(default_factory=dict)  # as in a scenario's [[fighters]], and fit for JSON
    remarks: list[Remark] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)

    def remark(self, basis: Basis, key: str, text: str) -> None:
        if (remark := Remark(basis, key, text)) not in self.remarks:
            self.remarks.append(remark)
