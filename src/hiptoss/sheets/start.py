"""Defines the position that a fight starts from, as it is written under [start]."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from hiptoss.core.input_model import InputModel, ParseResult, as_key, list_of, table_items
from hiptoss.core.limits import MAX_FIGHTERS
from hiptoss.core.values import input_error, integer, list_items, name_text, one_of
from hiptoss.rulebook.rulings import MAX_HOLD_ROUNDS

_names = list_of(name_text, MAX_FIGHTERS)


def _pair(value: object) -> tuple[str, ...]:
    names = _names(value)
    if len(names) != 2:
        raise input_error(
            f"a grapple joins two fighters, not {len(names)}", 'Write grappling = [["Ana", "Bo"]]'
        )
    return names


def _pairs(value: object) -> tuple[tuple[str, ...], ...]:
    written = list_items(value, MAX_FIGHTERS)
    lone_pair = written and all(isinstance(item, str) for item in written)
    return (_pair(written),) if lone_pair else list_of(_pair, MAX_FIGHTERS)(written)


def _piles(value: object) -> dict[str, tuple[str, ...]]:
    parsed = ParseResult()
    for victim, holders in table_items(value, '{ "Brand" = ["Goblin 1", "Goblin 2"] }', MAX_FIGHTERS):
        with parsed.at(as_key(victim)):
            if name_text(victim) in parsed.values:
                raise input_error("it is given twice", "List all his holders together")
            parsed.values[name_text(victim)] = _names(holders)
    return parsed.checked_values()


class StartHold(InputModel):
    """This hold is already on. Its victim is whoever the holder is grappling."""

    holder: Annotated[str, name_text]
    move: Annotated[str, name_text]
    count: Annotated[int, integer(1, MAX_HOLD_ROUNDS)] = 1
    arm: Annotated[Literal["left", "right"] | None, one_of("an arm", ("left", "right"))] = None

    SAMPLE: ClassVar[str] = '{ holder = "Ana", move = "sleeper-hold", count = 2 }'
    ADVICE: ClassVar[Mapping[str, str]] = {
        "holder": 'Say who has the hold, like holder = "Ana"',
        "move": 'Say which hold it is, like move = "sleeper-hold"',
    }


class Start(InputModel):
    """Inside a `Scenario`, every name here is a fighter's exact name, and the hold's move is its id."""

    order: Annotated[tuple[str, ...], _names] = ()  # empty: initiative is rolled
    prone: Annotated[tuple[str, ...], _names] = ()
    grappling: Annotated[tuple[tuple[str, str], ...], _pairs] = ()
    hold: Annotated[StartHold | None, StartHold.from_dict] = None
    hurt_right_arm: Annotated[tuple[str, ...], _names] = ()
    hurt_left_arm: Annotated[tuple[str, ...], _names] = ()
    held: Annotated[dict[str, tuple[str, ...]], _piles] = Field(default_factory=dict)  # victim: holders

    SAMPLE: ClassVar[str] = '[start], with order = ["Ana", "Bo"] on the line below'
    ALIASES: ClassVar[Mapping[str, str]] = {"turn-order": "order", "grapple": "grappling"}

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            order: Sequence[str] = ...,
            prone: Sequence[str] = ...,
            grappling: Sequence[Sequence[str]] = ...,
            hold: StartHold | Mapping[str, object] | None = ...,
            hurt_right_arm: Sequence[str] = ...,
            hurt_left_arm: Sequence[str] = ...,
            held: Mapping[str, Sequence[str]] = ...,
        ) -> None: ...
