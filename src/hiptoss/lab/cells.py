"""A cell is one fight to be worked out. It is plain data: it can be sent anywhere, and known again."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from hiptoss.analysis.job import Until
from hiptoss.lab.results import Figure
from hiptoss.sheets import Scenario
from hiptoss.table.advice.hints import interval

_OF_HEALTH = ("hp", "max_hp", "nonlethal", "vitality", "max_vitality")


class CellHealth(NamedTuple):
    """The fighters of one sheet start with these hit points and this vitality."""

    hp: int
    vitality: int | None


Lineup = tuple[CellHealth, ...]  # one for each sheet; empty where the scenario keeps its hit points


class MoveBan(NamedTuple):
    """One side may not use these moves and replies."""

    side: str
    moves: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()


class FightSpec(NamedTuple):
    """This specifies all of a cell but the hit points, which the rules keep out of a position."""

    fight: str  # a scenario in JSON
    tactics: tuple[str, ...]  # each fighter's
    until: Until | None
    rounds: int | None
    fights: int  # to play, if it is simulated
    seed: int
    simulate: bool  # even where it could be solved
    detailed: bool = False  # its length and the use of each move are wanted, which takes longer
    ban: MoveBan | None = None

    @property
    def rules(self) -> str:
        return str(json.loads(self.fight)["rules"])

    @property
    def one_solve(self) -> bool:
        """Says whether solving it once answers for all lower hit points."""
        return len(self.tactics) == 2 and not self.simulate

    def scenario(self, points: Lineup) -> Scenario:
        """Returns the scenario with these hit points put back."""
        written = json.loads(self.fight)
        for sheet, (hp, vitality) in zip(written["fighters"], points, strict=bool(points)):
            sheet |= {"hp": hp, "max_hp": max(1, hp), "vitality": vitality}
        return Scenario.from_dict(written)


class Cell(NamedTuple):
    spec: FightSpec
    points: Lineup

    def but(self, **changes: Any) -> "Cell":
        """Returns the same cell with these fields of its `spec` changed."""
        return Cell(self.spec._replace(**changes), self.points)


def parts_of(scenario: Scenario, *, heals: bool) -> tuple[str, Lineup]:
    """Splits what bears on the result into the fight without its hit points, and those.

    Where anyone `heals`, wounds matter as well, so the fight keeps all of that. So does a group's own list.
    """
    whole = heals or any(sheet.hp_each for sheet in scenario.fighters)
    left_out = ("notes",) if whole else ("notes", *_OF_HEALTH)
    written = {key: value for key, value in scenario.to_dict().items() if key not in ("title", "description")}
    written["fighters"] = [
        {key: value for key, value in sheet.items() if key not in left_out} for sheet in written["fighters"]
    ]
    lineup = () if whole else tuple(CellHealth(each.hp, each.vitality) for each in scenario.fighters)
    return json.dumps(written), lineup


@dataclass(frozen=True, slots=True)
class Usage:
    """This counts how often one side could use a move or reply, and does, in an average fight."""

    side: str
    kind: str  # "move" or "reply"
    id: str
    offered: float
    taken: float


@dataclass(frozen=True, slots=True)
class CellResult:
    """This is what a cell came to. Its fields are those of the saved format."""

    win: dict[str, float]  # by side
    stalemate: float
    reached: float
    fights: int = 0  # that an estimate rests on; 0 if it is exact
    rounds: float | None = None
    rounds_margin: float = 0.0
    usage: tuple[Usage, ...] = ()

    def chance(self, share: float) -> Figure:
        return Figure(share, interval(share, self.fights) if self.fights else None)

    def chances(self) -> dict[str, Figure]:
        """Returns every chance, by the key of its column."""
        shares = {f"win:{side}": share for side, share in self.win.items()}
        shares |= {"reached": self.reached, "stalemate": self.stalemate}
        return {key: self.chance(share) for key, share in shares.items()}

    def score(self, side: str) -> Figure:
        """Returns the chance to win with a stalemate counting half, which is what best play aims at."""
        return self.chance(min(1.0, self.win[side] + self.stalemate / 2))

    @property
    def length(self) -> Figure | None:
        if self.rounds is None:
            return None
        bounds = max(1.0, self.rounds - self.rounds_margin), self.rounds + self.rounds_margin
        return Figure(self.rounds, bounds if self.fights else None)
