"""Decides which grapples and piles can stand together, for [start] and for the game master's overrides."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hiptoss.core.errors import listed
from hiptoss.core.text import quoted

Names = Sequence[str]


def position_faults(
    sides: Mapping[str, object], grapples: Sequence[Names], piles: Sequence[tuple[str, Names]]
) -> Iterator[tuple[str, str, str]]:
    """Yields the key, the cause and the fix of each broken rule. A pile is a victim and his holders."""

    def allies(one: str, other: str) -> bool:
        return sides.get(one) is not None and sides.get(one) == sides.get(other)

    for one, other in (pair for pair in grapples if len(pair) == 2 and allies(*pair)):
        cause = f"{quoted(other)} is not an enemy of {quoted(one)}: they are on the same side"
        yield "grappling", cause, "Only enemies grapple"
    grapplers = [name for pair in grapples for name in dict.fromkeys(pair)]
    yield from repeats("grappling", grapplers, "is in two grapples")
    for victim, its_holders in piles:
        if friends := [holder for holder in its_holders if allies(holder, victim)]:
            yield "held", f"{quoted(victim)} is held by his own side", f"Take out {quoted_names(friends)}"
        elif len(set(map(sides.get, its_holders)) - {None}) > 1:
            yield "held", f"{quoted(victim)} is held by two sides", "Keep the holders of one side"
    victims, holders = [victim for victim, _ in piles], [name for _, names in piles for name in names]
    yield from repeats("held", victims, "is held twice")
    yield from repeats("held", holders, "is a holder twice")
    if both := [victim for victim in victims if victim in holders]:
        yield "held", f"{quoted_names(both)} cannot both hold and be held", "Keep one of the two"
    if both := [name for name in grapplers if name in victims or name in holders]:
        yield "held", f"{quoted_names(both)} cannot be in both a grapple and a pile", "Keep one of the two"


def repeats(key: str, names: Iterable[str], fault: str) -> Iterator[tuple[str, str, str]]:
    return (
        (key, f"{quoted(name)} {fault}", "Keep one") for name, times in Counter(names).items() if times > 1
    )


def quoted_names(names: Names, most: int = 8) -> str:
    return listed([*map(quoted, names[:most]), *[f"{len(names) - most} more"] * (len(names) > most)])
