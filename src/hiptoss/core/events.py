"""What happened, as data. Text is made from these at the edge.

Every event is for all to see, but for the fields marked with who may see them. Such a field has a
default, which stands in for it in the copy that others get.
"""

from enum import Enum
from typing import Annotated, NamedTuple

from hiptoss.core.rolls import Mark, Modifiers, Purpose, Verdict


class Seen(Enum):
    """Who may see a field, beside the game master."""

    OWN_SIDE = "the side of the event's fighter"
    BOTH_PARTIES = "his side, and the side of whoever owns the mark"
    MARK_OWNER = "the side of whoever owns the mark"
    NOBODY = "nobody else"


class RoundBegan(NamedTuple):
    number: int = 0  # filled in by whoever counts the rounds


class OrderSet(NamedTuple):
    order: tuple[int, ...]


class TurnBegan(NamedTuple):
    fighter: int


class TurnMissed(NamedTuple):
    fighter: int
    because: str  # a condition


class Moved(NamedTuple):
    fighter: int
    move: str
    name: str
    target: int | None = None
    arm: str | None = None
    allies: tuple[int, ...] = ()
    held_for: int = 0  # the count that a hold is attempted at
    opportunity: bool = False


class Replied(NamedTuple):
    fighter: int
    reply: str
    name: str


class Rolled(NamedTuple):
    fighter: int
    purpose: Purpose
    dice: Annotated[str, Seen.OWN_SIDE] = ""
    shown: Annotated[tuple[int, ...], Seen.OWN_SIDE] = ()  # each face, or their sum
    modifiers: Annotated[Modifiers, Seen.OWN_SIDE] = ()
    total: Annotated[int | None, Seen.BOTH_PARTIES] = None
    against: Annotated[Mark | None, Seen.MARK_OWNER] = None
    verdict: Verdict = Verdict.NONE


class Damaged(NamedTuple):
    fighter: int
    amount: int
    lethal: bool
    critical: bool = False
    blocked: bool = False
    hp: Annotated[int | None, Seen.OWN_SIDE] = None


class Healed(NamedTuple):
    fighter: int
    amount: Annotated[int | None, Seen.OWN_SIDE] = None
    hp: Annotated[int | None, Seen.OWN_SIDE] = None


class Became(NamedTuple):
    fighter: int
    condition: str
    by: tuple[int, ...] = ()
    how: str = ""  # the hold's name, or for whoever is out, his fate
    number: int = 0  # the hold's count, or turns of sleep


class Ceased(NamedTuple):
    fighter: int
    condition: str
    by: tuple[int, ...] = ()


class Stepped(NamedTuple):
    fighter: int


class Settled(NamedTuple):
    """A move is over."""

    fighter: int
    landed: bool


class Ruled(NamedTuple):
    """The game master stepped in."""

    what: str
    fighter: int | None = None
    note: str = ""
    detail: Annotated[str, Seen.NOBODY] = ""


class Ended(NamedTuple):
    winner: str | None
    how: str


Event = (
    RoundBegan
    | OrderSet
    | TurnBegan
    | TurnMissed
    | Moved
    | Replied
    | Rolled
    | Damaged
    | Healed
    | Became
    | Ceased
    | Stepped
    | Settled
    | Ruled
    | Ended
)
