"""Decides which grapples and piles can stand together, for [start] and for the game master's overrides."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Literal, TypeVar

F = TypeVar("F", bound=Hashable)  # a fighter, however the caller knows him

PositionFault = Literal[
    "allies-grapple",  # names the pair
    "two-grapples",
    "held-by-ally",  # names the victim, then the allies who hold him
    "held-by-two-sides",
    "held-twice",
    "holder-twice",
    "holds-and-is-held",
    "grapple-and-pile",
]


def position_faults(
    side_of: Callable[[F], object], grapples: Sequence[Sequence[F]], piles: Sequence[tuple[F, Sequence[F]]]
) -> Iterator[tuple[PositionFault, list[F]]]:
    """Yield each broken rule with the fighters who break it. A pile is a victim and his holders.

    A side of None is unknown, and is held against nobody.
    """

    def allies(one: F, other: F) -> bool:
        return side_of(one) is not None and side_of(one) == side_of(other)

    yield from (("allies-grapple", list(pair)) for pair in grapples if len(pair) == 2 and allies(*pair))
    grapplers = [fighter for pair in grapples for fighter in dict.fromkeys(pair)]
    yield from (("two-grapples", [fighter]) for fighter in repeated(grapplers))
    for victim, its_holders in piles:
        if friends := [holder for holder in its_holders if allies(holder, victim)]:
            yield "held-by-ally", [victim, *friends]
        elif len(set(map(side_of, its_holders)) - {None}) > 1:
            yield "held-by-two-sides", [victim]
    victims = [victim for victim, _ in piles]
    holders = [holder for _, its_holders in piles for holder in its_holders]
    yield from (("held-twice", [fighter]) for fighter in repeated(victims))
    yield from (("holder-twice", [fighter]) for fighter in repeated(holders))
    if both := [victim for victim in victims if victim in holders]:
        yield "holds-and-is-held", both
    if both := [fighter for fighter in grapplers if fighter in victims or fighter in holders]:
        yield "grapple-and-pile", both


def repeated(fighters: Iterable[F]) -> list[F]:
    """Return those who are listed more than once."""
    return [fighter for fighter, times in Counter(fighters).items() if times > 1]
