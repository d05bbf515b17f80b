"""The board says where a fight stands, hit points aside. It is small, immutable and hashable."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

from hiptoss.core.machine import FightOver
from hiptoss.core.rolls import Modifier

RIGHT, LEFT = ARMS = ("right", "left")
HURT_ARM = {RIGHT: "hurt-right-arm", LEFT: "hurt-left-arm"}

# What counts a condition's timer down, where that is not some fighter's place in the order.
OWN_TURNS = -1  # the starts of his own turns
ROUNDS = -2  # the ends of rounds
NEXT_PLACE = -3  # the place of whoever is up next

Absence = Literal["", "out", "dead", "bound", "fled", "surrendered", "beaten", "removed"]
GONE: tuple[Absence, ...] = ("bound", "fled", "surrendered", "beaten")

# A flag is something that the rules remember about a fighter, and that no screen shows.
Flag = Literal[
    "may-wait",  # he has made no move yet, and knows one that has to come first
    "waited",  # he is calm from his next turn on
    "rises",  # he stands before his next move, even within a turn
    "opportunity-spent",
    "acted",
    "newly-held",
    "was-let-go",
    "grapple-damaged",
    "used-free-action",
    "delaying",
    "resuming",  # he is next, to take the turn that he delayed
    "past-regenerating",  # he is out, and has no nonlethal damage left to regain
    "checked-first-loss",  # his side has checked morale for it
    "checked-half-lost",
]


class Value(Struct, frozen=True, cache_hash=True, omit_defaults=True, forbid_unknown_fields=True):
    """An immutable record. A search hashes these all the time, so each remembers its hash."""


class Condition(Value, frozen=True, order=True):
    """One condition on one fighter. What it does is in the rule set's row of that name."""

    name: str
    rounds: int = 0  # left on its timer; with 0 it lasts until something ends it
    clock: int = OWN_TURNS
    # A label and a modifier last like a condition, but have no row.
    kind: Literal["", "label", "modifier"] = ""
    modifiers: tuple[tuple[str, int], ...] = ()  # each with what it adds to

    def is_like(self, other: "Condition") -> bool:
        return (self.name, self.kind, self.modifiers) == (other.name, other.kind, other.modifiers)


FLAT_FOOTED = Condition("flat-footed", 1)  # until his first turn starts


class Status(Value, frozen=True):
    """All that the board knows of one fighter."""

    absence: Absence = ""  # why he is not in the fight
    conditions: tuple[Condition, ...] = ()  # sorted
    grappling: int | None = None  # with whom
    flags: frozenset[Flag] = frozenset()
    replies_made: int = 0  # counted only where a ruling limits them
    used: tuple[str, ...] = ()  # a name for each use of an action, a move or a counter whose uses are limited
    last_move: str = ""  # remembered only where some need asks about it
    ending: str = ""  # how he was beaten, such as "ring-out"

    @property
    def out(self) -> bool:
        """Says whether he is not in the fight, for whatever reason."""
        return bool(self.absence)

    @property
    def gone(self) -> bool:
        """Says whether he has left the fight in a way that no healing undoes."""
        return self.absence not in ("", "out", "dead")

    @property
    def past_healing(self) -> bool:
        """Says whether he is dead or gone, so that no effect reaches him."""
        return self.absence not in ("", "out")

    @property
    def removed(self) -> bool:
        return self.absence == "removed"

    @property
    def why_absent(self) -> str:
        """Says why he is not in the fight, in words that follow his name."""
        if self.absence in ("fled", "surrendered"):
            return f"has {self.absence}"
        return f"is {self.absence}" if self.absence in GONE else "is out"

    @property
    def awake(self) -> bool:
        return not (self.absence or (self.conditions and self.has("asleep")))

    @property
    def hurt_arms(self) -> tuple[str, ...]:
        return tuple([arm for arm in ARMS if self.has(HURT_ARM[arm])]) if self.conditions else ()

    def has(self, name: str) -> Condition | None:
        for condition in self.conditions:
            if condition.name == name and not condition.kind:
                return condition
        return None


class Hold(NamedTuple):
    """A holder has one victim. A martial artist's hold has a move and a count, unlike a pile's."""

    holder: int
    victim: int
    move: str = ""
    held_for: int = 0
    arm: str | None = None


class Turn(Value, frozen=True):
    order: tuple[int, ...] = ()
    fixed: bool = False  # the order holds for the whole fight
    rolling: bool = False  # initiative is being rolled
    active: int | None = None
    spent: int = 0  # attacks
    waiting: tuple[int, ...] = ()  # whose turns are still to come this round
    groups: tuple[tuple[int, ...], ...] = ()  # those who share one roll for initiative


class NextRollModifier(NamedTuple):
    """The game master has put this modifier on a fighter's next roll."""

    fighter: int
    modifier: Modifier


class Board(Value, frozen=True):
    fighters: tuple[Status, ...]
    holds: tuple[Hold, ...] = ()  # sorted
    turn: Turn = Turn()
    next_roll: tuple[NextRollModifier, ...] = ()
    called: FightOver | None = None  # the game master ended the fight
    queue: tuple[Any, ...] = ()  # the steps that follow the scene under way

    def hold_by(self, holder: int) -> Hold | None:
        for hold in self.holds:
            if hold.holder == holder:
                return hold
        return None

    def holders_of(self, victim: int) -> tuple[int, ...]:
        return tuple([hold.holder for hold in self.holds if hold.victim == victim]) if self.holds else ()

    def is_piled_on(self, victim: int) -> bool:
        return bool(self.holds) and any(hold.victim == victim and not hold.move for hold in self.holds)

    def is_in_pile(self, fighter: int) -> bool:
        return bool(self.holds) and any(not hold.move and fighter in hold[:2] for hold in self.holds)

    def at_grips_with(self, fighter: int) -> tuple[int, ...]:
        """Returns all who hold him, or whom he holds or grapples."""
        opponent = self.opponent_of(fighter)
        return self.holders_of(fighter) + (() if opponent is None else (opponent,))

    def opponent_of(self, fighter: int) -> int | None:
        """Returns the only one whom he may target, if a grapple or a hold ties him to someone."""
        hold = self.hold_by(fighter)
        return hold.victim if hold else self.fighters[fighter].grappling

    def conditions(self, fighter: int) -> tuple[str, ...]:
        """Returns the names of his conditions, sorted, with those that his holds and grapple amount to."""
        status = self.fighters[fighter]
        if status.absence:
            return (status.absence if status.absence in GONE else "out",)
        names = [condition.name for condition in status.conditions if condition.kind != "modifier"]
        names += ["grappling"] * (status.grappling is not None)
        names += ["held"] * bool(self.holders_of(fighter)) + ["holding"] * bool(self.hold_by(fighter))
        return tuple(sorted(names))
