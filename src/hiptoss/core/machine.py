"""This is the interface of a rules machine. Everything that plays, counts or solves a fight drives it.

A position is a *board* (who is prone, who holds whom, whose turn it is) and a *scene*: a stretch of
play, such as one attack with its reply and its damage, that needs nothing from the board. A scene
asks questions until it ends in an *outcome*, which is a list of steps; the machine applies those to the
board and sets the next scene. Many positions share a scene, so a search can walk each scene just once.
A scene offers at most one choice, and damage is the last thing that it asks for.

Positions are immutable, hashable and canonical: they hold no hit points, round number or history.
Fighters are numbers, in listed order.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import combinations
from math import comb
from typing import Any, Literal, NamedTuple, Protocol

from hiptoss.core.events import Event
from hiptoss.core.rolls import Damage, Roll

_MAX_TARGET_GROUPS = 15


class Action(NamedTuple):
    """An action answers a `MoveChoice`."""

    move: str
    target: int | None = None
    arm: str | None = None
    allies: tuple[int, ...] = ()
    using: str | None = None  # the name of a weapon or of a special action
    also: tuple[int, ...] = ()  # the further targets of a special action

    @property
    def targets(self) -> tuple[int, ...]:
        return () if self.target is None else (self.target, *self.also)


class MoveOption(NamedTuple):
    """This is a legal move, with what may be picked for it: a target, then an arm or allies.

    A move has one option for each weapon or special action that it can be made with. The usual one is first.
    """

    move: str
    targets: tuple[int, ...] = ()
    arms: tuple[str, ...] = ()
    allies: tuple[int, ...] = ()  # any of these may join
    idle: bool = False  # it does nothing but give up the turn
    using: str | None = None
    max_targets: int = 1
    free: bool = False  # it spends no attack
    uses_left: int | None = None  # None where there is no limit

    def actions(self) -> Iterator[Action]:
        """Yields one action for each target and arm. All allies join: subsets of a mob are never listed."""
        for target, *also in self._target_groups():
            for arm in self.arms or (None,):
                yield Action(self.move, target, arm, self.allies, self.using, tuple(also))

    def _target_groups(self) -> Sequence[tuple[Any, ...]]:
        """Lists every group among a few. In a crowd it lists only full groups of neighbors."""
        targets, most = self.targets, min(self.max_targets, len(self.targets))
        if most < 2:
            return [(target,) for target in targets or (None,)]
        if sum(comb(len(targets), size) for size in range(1, most + 1)) <= _MAX_TARGET_GROUPS:
            return [group for size in range(most, 0, -1) for group in combinations(targets, size)]
        return list(dict.fromkeys(tuple(sorted((targets * 2)[at : at + most])) for at in range(len(targets))))


class MoveChoice(NamedTuple):
    fighter: int
    options: tuple[MoveOption, ...]
    attack: int  # how many attacks of this turn are spent


NO_REPLY = "none"


class ReplyOption(NamedTuple):
    reply: str
    name: str
    roll: Roll | None = None  # without its target number
    damage: Damage | None = None  # what is dealt if that roll succeeds, or with no reply


class ReplyChoice(NamedTuple):
    """This is answered with the `reply` of one option."""

    fighter: int
    options: tuple[ReplyOption, ...]
    attacker: int
    move: str
    has_hit: bool  # False where replies are picked before the attack is rolled
    total: int | None  # of the attack, if a reply has that to reach


class FightOver(NamedTuple):
    winner: str | None
    how: str  # "knockout", "sleep", "capture", "surrender", "flight", "deadlock", "called" or a move's ending


class Harm(IntEnum):
    """This is all that the rules learn from the amount of some damage."""

    NONE = 0
    HURT = 1
    OUT = 2
    DEAD = 3


class Healing(NamedTuple):
    """A fighter regains up to this many hit points. No dice are left to roll, so nobody is asked."""

    fighter: int
    amount: int
    how: Literal["healing", "regeneration", "fast healing"] = "healing"


class Recovery(IntEnum):
    """This is all that the rules learn from some healing."""

    NONE = 0
    SOME = 1  # but he is still at 0 or below
    ABOVE_ZERO = 2


# A `Roll` is answered with a `Grade`, `Damage` with a `Harm`, and `Healing` with a `Recovery`.
Prompt = MoveChoice | ReplyChoice | Roll | Damage | Healing | FightOver
Log = list[Event]
TurnOrder = tuple[tuple[int, ...], tuple[int, ...]]  # the order, and those of it who are still to come


class Outcome(NamedTuple):
    """This is how a scene ended. Only the machine looks inside."""

    steps: tuple[Any, ...]


class Scene(Protocol):
    def __hash__(self) -> int: ...

    def ask(self) -> Prompt: ...

    def answer(self, answer: Any, log: Log, /) -> "Scene | Outcome": ...


class Position(NamedTuple):
    board: Any
    scene: Scene


class BetweenMoves(NamedTuple):
    """A move, or the initiative, has left the board like this, and the next turn has not begun."""

    board: Any


class Health(NamedTuple):
    hp: int  # below 0 for whoever went that far
    max_hp: int
    nonlethal: int = 0  # how much of what is lost
    vitality: int = 0  # in front of `hp`, in a game that has it
    max_vitality: int = 0
    temp: int = 0  # temporary hit points, which go first
    dead_at: int | None = None  # in place of the rule set's


class HealthModel(Protocol):
    @property
    def pools(self) -> int:
        """With one pool, a fighter's endurance is all that matters of his health."""

    def whole(self, health: Health) -> Health: ...

    def harmed(self, health: Health, amount: int, damage: Damage) -> Health: ...

    def healed(self, health: Health, amount: int, how: str = ...) -> Health: ...

    def is_out(self, health: Health) -> bool: ...

    def endurance(self, health: Health) -> int:
        """Returns how much more ordinary damage puts him out. Any damage lowers it."""

    def fate(self, health: Health) -> str | None:
        """Says of one who is out whether he is knocked out, dying or dead."""


class SkirmishKey(NamedTuple):
    """This is all that sets one skirmish apart from another. Its fighters are numbered from 0."""

    kinds: tuple[int, ...]
    statuses: tuple[Any, ...]
    holds: tuple[Any, ...]
    spent: int | None  # attacks of the first fighter's turn; None if his turn is over
    joining: int  # how many after the first are there only to join him in a pile


class Skirmishes(Protocol):
    """This takes a few fighters out of a fight, as a small fight of their own that a search can afford."""

    @property
    def kinds(self) -> Sequence[int]:
        """Returns, for each fighter, the first who differs from him only in name and health."""

    def readiness(self, board: Any) -> list[int]:
        """Returns, for each fighter, 0 if he is not in the fight, 1 if he cannot act, and otherwise 2."""

    def has_many_moves(self, kind: int) -> bool: ...

    def tied_to(self, board: Any, fighter: int) -> tuple[int, ...]:
        """Returns him, and then all who are in his grapple or pile."""

    def key(self, kinds: Sequence[int], board: Any, fighters: Sequence[int], joining: int = 0) -> SkirmishKey:
        """Describes these fighters of a board. `~kind` stands for a newcomer of that kind."""

    def set_up(self, key: SkirmishKey) -> tuple["Machine", Any]:
        """Returns a skirmish's machine and board."""

    def principals(self, board: Any) -> Sequence[int]:
        """Returns those who have turns in a skirmish. The others only follow one of them in a pile."""

    def choice(self, machine: Any, board: Any) -> Position:
        """Returns the position in which the first fighter picks a move."""

    def wasted(self, board: Any, *, whole_turn: bool) -> Any:
        """Returns the board after whoever is up has spent one attack, or his turn, to no effect."""

    def without_background(self, board: Any, before: Any) -> Any:
        """Returns the board without the mild conditions, such as a blessing, that were there `before`."""

    def simplified(self, board: Any) -> Any:
        """Returns the board without what a lookahead does not use, such as the uses that are left."""


class Machine(Protocol):
    """The machine is pure: it never rolls, prints or reads a clock. What happens is appended to `log`."""

    @property
    def names(self) -> Sequence[str]: ...

    @property
    def sides(self) -> Sequence[str]:
        """Returns the side of each fighter."""

    @property
    def health(self) -> HealthModel: ...

    def apply(self, board: Any, outcome: Outcome, log: Log) -> Position | BetweenMoves:
        """Applies a scene's outcome to the board. The move goes on in a further scene, or is over."""

    def resume(self, board: Any, log: Log) -> Position:
        """Runs on from between two moves to the next question."""

    def split(self, board: Any) -> tuple[Any, TurnOrder]:
        """Returns a board with no turn order, on which a move plays out just the same, and that order.

        Until a round ends, `resume` reads no more of the order than the places that it passes.
        """

    def joined(self, board: Any, order: TurnOrder) -> Any:
        """Undoes `split`, unless the board has got an order of its own since."""

    def representative(self, board: Any, watched: str | None) -> Any:
        """Returns one board to stand for all that play exactly like it, in the `watched` condition too."""

    def without_health(self) -> object:
        """Returns all that the machine's answers depend on, which no fighter's hit points are part of."""

    def without_bonuses(self) -> object:
        """Returns that again, less the bonuses that apply to every roll of their move, reply or feat.

        Machines that agree on it have the same boards, and where one meets a scene twice, so do the others.
        """

    def conditions(self, board: Any, fighter: int) -> tuple[str, ...]: ...

    def skirmishes(self) -> Skirmishes: ...

    def why_health_rises(self) -> str | None:
        """Says who can regain hit points in this fight, and how. With None, they only ever fall."""

    def preference(self, tactic: str) -> tuple[Sequence[str], Sequence[str]]:
        """Returns the moves and the replies that a fixed tactic tries, in order."""
