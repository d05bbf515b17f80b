"""Events say what happened, as data. Sentences are made from them only when they are shown.

Every field says who may see it. One that is not `Open` has a default, which stands in for it in the
copy that others get.
"""

from enum import Enum
from typing import Annotated, NamedTuple, TypeVar

from hiptoss.core.rolls import Modifiers, Purpose, TargetNumber, Verdict


class Seen(Enum):
    """This says who may see a field, beside the game master."""

    EVERYONE = "everyone"
    OWN_SIDE = "the side of the event's fighter"
    BOTH_PARTIES = "his side, and the side of whoever owns the target number"
    TARGET_OWNER = "the side of whoever owns the target number"
    NOBODY = "nobody else"


T = TypeVar("T")
Open = Annotated[T, Seen.EVERYONE]


class RoundBegan(NamedTuple):
    number: Open[int] = 0  # filled in by whoever counts the rounds


class OrderSet(NamedTuple):
    order: Open[tuple[int, ...]]


class TurnBegan(NamedTuple):
    fighter: Open[int]


class TurnMissed(NamedTuple):
    fighter: Open[int]
    because: Open[str]  # a condition


class Moved(NamedTuple):
    fighter: Open[int]
    move: Open[str]
    name: Open[str]
    target: Open[int | None] = None
    arm: Open[str | None] = None
    allies: Open[tuple[int, ...]] = ()
    held_for: Open[int] = 0  # the count that a hold is attempted at
    opportunity: Open[bool] = False
    also: Open[tuple[int, ...]] = ()  # further targets


class Replied(NamedTuple):
    fighter: Open[int]
    reply: Open[str]
    name: Open[str]


class CannotReply(NamedTuple):
    fighter: Open[int]
    because: Open[str]


class Rolled(NamedTuple):
    fighter: Open[int]
    purpose: Open[Purpose]
    dice: Annotated[str, Seen.OWN_SIDE] = ""
    shown: Annotated[tuple[int, ...], Seen.OWN_SIDE] = ()  # each face, or their sum
    modifiers: Annotated[Modifiers, Seen.OWN_SIDE] = ()
    total: Annotated[int | None, Seen.BOTH_PARTIES] = None
    against: Annotated[TargetNumber | None, Seen.TARGET_OWNER] = None
    verdict: Open[Verdict] = Verdict.NONE
    name: Open[str] = ""


class Damaged(NamedTuple):
    fighter: Open[int]
    amount: Open[int]
    lethal: Open[bool]
    critical: Open[bool] = False
    blocked: Open[bool] = False
    hp: Annotated[int | None, Seen.OWN_SIDE] = None
    vitality: Annotated[int | None, Seen.OWN_SIDE] = None  # in a game that has it; `hp` is then wounds
    kind: Open[str] = ""
    halved: Open[bool] = False
    defense: Annotated[str, Seen.OWN_SIDE] = ""  # the one that took something off
    temp: Annotated[int, Seen.OWN_SIDE] = 0  # temporary hit points left


class Healed(NamedTuple):
    fighter: Open[int]
    amount: Annotated[int | None, Seen.OWN_SIDE] = None
    hp: Annotated[int | None, Seen.OWN_SIDE] = None
    vitality: Annotated[int | None, Seen.OWN_SIDE] = None  # in a game that has it; `hp` is then wounds
    how: Open[str] = "healing"


class Became(NamedTuple):
    fighter: Open[int]
    condition: Open[str]
    by: Open[tuple[int, ...]] = ()
    how: Open[str] = ""  # the hold's name, or for whoever is out, his fate
    number: Open[int] = 0  # the hold's count, turns of sleep, or rounds


class Ceased(NamedTuple):
    fighter: Open[int]
    condition: Open[str]
    by: Open[tuple[int, ...]] = ()


class Modified(NamedTuple):
    """An effect has put modifiers on a fighter."""

    fighter: Open[int]
    name: Open[str]
    rounds: Open[int] = 0  # 0 for the rest of the fight
    modifiers: Annotated[tuple[tuple[str, int], ...], Seen.OWN_SIDE] = ()


class Expired(NamedTuple):
    """The modifiers of that name have ended."""

    fighter: Open[int]
    name: Open[str]


class Unaffected(NamedTuple):
    fighter: Open[int]
    immune_to: Annotated[str, Seen.OWN_SIDE] = ""


class Noted(NamedTuple):
    """An effect has done something that the game master has to keep track of."""

    fighter: Open[int]
    note: Open[str]


class MoraleChecked(NamedTuple):
    fighter: Open[int]  # who rolled for his side
    held: Open[bool]


class Stepped(NamedTuple):
    fighter: Open[int]


class Settled(NamedTuple):
    """A move is over."""

    fighter: Open[int]
    landed: Open[bool]


class Ruled(NamedTuple):
    """The game master stepped in."""

    what: Open[str]
    fighter: Open[int | None] = None
    note: Open[str] = ""
    detail: Annotated[str, Seen.NOBODY] = ""


class Ended(NamedTuple):
    winner: Open[str | None]
    how: Open[str]


FIGHTER_LISTS = ("order", "allies", "by", "also")  # the fields that list fighters

Event = (
    RoundBegan
    | OrderSet
    | TurnBegan
    | TurnMissed
    | Moved
    | Replied
    | CannotReply
    | Rolled
    | Damaged
    | Healed
    | Became
    | Ceased
    | Modified
    | Expired
    | Unaffected
    | Noted
    | MoraleChecked
    | Stepped
    | Settled
    | Ruled
    | Ended
)
