"""The settings of a fight say who rolls the dice, and which sides the program plays."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

DiceMode = Literal["rolled", "typed"]

EVERY_SIDE = "all"


class Side(NamedTuple):
    name: str
    tactic: str | None = None  # None while people play it


class Settings(NamedTuple):
    """A side's number is its place in `sides`. It keeps that when it is renamed, or left empty."""

    dice: DiceMode = "rolled"
    sides: tuple[Side, ...] = ()

    @property
    def auto(self) -> dict[str, str]:
        """Returns the tactic of each side that the program plays, by the side's present name."""
        return {name: tactic for name, tactic in self.sides if tactic}

    def with_auto(self, auto: Mapping[str, str | None]) -> "Settings":
        """Hands these sides to the program, and all others to people."""
        names = dict.fromkeys((*(side.name for side in self.sides), *auto))
        return self._replace(sides=tuple(Side(name, auto.get(name)) for name in names))

    def with_sides(self, now: Sequence[str], before: Sequence[str] = ()) -> "Settings":
        """Follows a change in the fighters' sides. A side is renamed when all of it takes a new name."""
        known, occupied = {side.name for side in self.sides}, set(now)
        moves = zip(before, now, strict=False)
        renamed = {old: new for old, new in moves if old not in occupied and new not in known}
        sides = {renamed.get(name, name): tactic for name, tactic in self.sides}
        names = dict.fromkeys((*sides, *now))
        return self._replace(sides=tuple(Side(n, sides.get(n) if n in occupied else None) for n in names))

    def with_choices_of(self, other: "Settings") -> "Settings":
        """Takes over the dice and the tactics of another moment, at which sides may have other names."""
        shared = [Side(own.name, side.tactic) for own, side in zip(self.sides, other.sides, strict=False)]
        return Settings(other.dice, (*shared, *self.sides[len(shared) :], *other.sides[len(shared) :]))
