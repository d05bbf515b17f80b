"""The rows of a rule set are built from these words and numbers, and from no others."""

from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, Strict

from hiptoss.core.text import printable

BLOCK = "block"
CALM_TURNS = 3
# The rules give and end these conditions by name, so no rule set may be without them.
RESERVED_CONDITIONS = ("calm", "flat-footed", "prone", "asleep", "pinned", "hurt-right-arm", "hurt-left-arm")
TIES = ("grappling", "held", "holding")  # they show like conditions, and have no row
SIZES = ("fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal")
MAX_ROWS = 60  # in one section
MAX_AMOUNT = 100  # either way
MAX_ID_LENGTH, MAX_NAME_LENGTH, MAX_ABOUT_LENGTH = 40, 60, 300

Id = Annotated[str, Field(pattern=r"^[^\W\d_][\w-]*$", max_length=MAX_ID_LENGTH)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(printable)]
Sentence = Annotated[str, Field(max_length=MAX_ABOUT_LENGTH), AfterValidator(printable)]
Amount = Annotated[int, Strict(), Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Uses = Annotated[int, Strict(), Field(ge=1, le=MAX_AMOUNT)]
Threat = Annotated[  # the least face that threatens; people also write "19-20"
    int,
    Field(ge=2, le=20),
    BeforeValidator(lambda value: value.removesuffix("-20") if isinstance(value, str) else value),
]
Score = Literal["str", "dex", "con", "base_attack", "reflex", "concentration"]
Until = Literal["next-turn", "next-action"]
Height = Literal["low", "medium", "high"]

Procedure = Literal[
    "attack",  # an attack roll; the target may reply; damage
    "grab",  # a touch attack, then an opposed check
    "check",  # an opposed check
    "pile",  # one roll by the main grappler of a group
    "break-free",  # one roll against the main holder of a pile
    "action",  # one of his special actions
    "bind",  # as "pile" for a holder in a pile; otherwise no roll
    "none",  # no roll: the effects just happen
]
Need = Literal[
    "weapon",
    "grapple",
    "no-grapple",
    "standing",
    "same-hold",
    "first-move",
    "holding",
    "not-holding",
    "held",
    "old-hold",
    "piled-on",
    "mob",
    "whole-turn",
    "target-awake",
    "target-size",
    "target-unpinned",
    "target-standing",
    "target-unclaimed",
    "free",
    "target-grappling-ally",
    "target-bindable",
]
NeedWord = Annotated[str, Field(max_length=2 * MAX_ID_LENGTH)]  # a `Need`, or the word of a `NamedNeed`
MoveEffect = Literal[
    "prone",
    "hold",
    "sleep",
    "hurt-arm",
    "grapple",
    "end-grapple",
    "pin",
    "escape",
    "step",
    "calm",
    "pile-on",
    "let-go",
    "end-turn",
    "bind",
]
# What a bonus adds to. "attack" is the roll of a move; "counter" and "block" are reply rolls.
BonusKind = Literal["attack", "damage", "counter", "block", "reflex", "grapple", "ac"]


class NamedNeed(NamedTuple):
    """This need names a condition or a last move, as `target-not-prone` and `after-jab` do."""

    subject: str  # the key of the condition, the move or the family
    moves: tuple[str, ...]  # of which his last has to be one; none where it names a condition
    of_target: bool
    negated: bool
