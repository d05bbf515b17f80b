"""The interface of a rules machine. Everything that plays, counts or solves a fight drives this.

A position is a *board* (who is prone, who holds whom, whose turn it is) and a *scene*: a stretch of
play, such as one attack with its reply and its damage, that needs nothing from the board. A scene
asks questions until it ends in an *outcome*; the machine then lays that on the board and sets the
next scene. Many positions share a scene, so a search can walk each scene just once. A scene offers
at most one choice, and damage is the last thing that it asks for.

Positions are immutable, hashable and canonical: they hold no hit points, round number or history.
Fighters are numbers, in listed order.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from hiptoss.core.events import Event
from hiptoss.core.rolls import Damage, Roll


class Action(NamedTuple):
    """The answer to a `MoveChoice`."""

    move: str
    target: int | None = None
    arm: str | None = None
    allies: tuple[int, ...] = ()


class MoveOption(NamedTuple):
    """A legal move, with what may be picked in the later stages: target, then arm or allies."""

    move: str
    targets: tuple[int, ...] = ()
    arms: tuple[str, ...] = ()
    allies: tuple[int, ...] = ()  # any of these may join
    idle: bool = False  # it does nothing but give up the turn

    def actions(self) -> Iterator[Action]:
        """One action for each target and arm. All allies join: subsets of a mob are never listed."""
        for target in self.targets or (None,):
            for arm in self.arms or (None,):
                yield Action(self.move, target, arm, self.allies)


class MoveChoice(NamedTuple):
    fighter: int
    options: tuple[MoveOption, ...]
    attack: int  # how many attacks of this turn are spent


NO_REPLY = "none"


class ReplyOption(NamedTuple):
    reply: str
    name: str
    roll: Roll | None = None  # without its mark
    damage: Damage | None = None  # what is dealt if that roll succeeds, or with no reply


class ReplyChoice(NamedTuple):
    """Answered with the `reply` of one option."""

    fighter: int
    options: tuple[ReplyOption, ...]
    attacker: int
    move: str
    has_hit: bool  # False where replies are picked before the attack is rolled
    total: int | None  # of the attack, if a reply has that to reach


class FightOver(NamedTuple):
    winner: str | None
    how: str  # "knockout", "sleep", or "called" by the game master


# A `Roll` is answered with a `Grade`. `Damage` is answered with whether it put the victim out.
Question = MoveChoice | ReplyChoice | Roll | Damage | FightOver
Log = list[Event]


class Outcome(NamedTuple):
    """How a scene ended. Only the machine looks inside."""

    result: Hashable


class Scene(Protocol):
    def __hash__(self) -> int: ...

    def ask(self) -> Question: ...

    def answer(self, answer: Any, log: Log, /) -> "Scene | Outcome": ...


class Position(NamedTuple):
    board: Any
    scene: Scene


class BetweenMoves(NamedTuple):
    """The board as a move, or the initiative, has left it: the next turn has not begun."""

    board: Any


class Health(NamedTuple):
    hp: int  # below 0 for whoever went that far
    max_hp: int
    nonlethal: int = 0  # how much of what is lost
    vitality: int = 0  # in front of `hp`, in a game that has it
    max_vitality: int = 0


class HealthModel(Protocol):
    @property
    def pools(self) -> int:
        """With one, a fighter's endurance is all that matters of his health."""

    def whole(self, health: Health) -> Health: ...

    def harmed(self, health: Health, amount: int, damage: Damage) -> Health: ...

    def is_out(self, health: Health) -> bool: ...

    def endurance(self, health: Health) -> int:
        """How much more ordinary damage puts him out. Any damage lowers it."""


class Machine(Protocol):
    """Pure: it never rolls, prints or reads a clock. What happens is appended to `log`."""

    @property
    def names(self) -> Sequence[str]: ...

    @property
    def sides(self) -> Sequence[str]:
        """Each fighter's."""

    @property
    def health(self) -> HealthModel: ...

    def apply(self, board: Any, outcome: Outcome, log: Log) -> Position | BetweenMoves:
        """Lays a scene's outcome on the board. The move goes on in a further scene, or is over."""

    def resume(self, board: Any, log: Log) -> Position:
        """Runs on from between two moves to the next question."""

    def split(self, board: Any) -> tuple[Any, Hashable]:
        """A board with no turn order, on which a move plays out just the same; and that order."""

    def joined(self, board: Any, order: Any) -> Any:
        """Undoes `split`, unless the board has got an order of its own since."""

    def representative(self, board: Any, watched: str | None) -> Any:
        """One board to stand for all that play exactly as this one does, in the `watched` condition too."""

    def conditions(self, board: Any, fighter: int) -> tuple[str, ...]: ...

    def preference(self, tactic: str) -> tuple[Sequence[str], Sequence[str]]:
        """The moves and the replies that a fixed tactic tries, in order."""


def advance(machine: Machine, position: Position, answer: Any, log: Log) -> Position:
    """The position after a legal answer to the pending question."""
    after = position.scene.answer(answer, log)
    if not isinstance(after, Outcome):
        return Position(position.board, after)
    applied = machine.apply(position.board, after, log)
    return machine.resume(applied.board, log) if isinstance(applied, BetweenMoves) else applied
