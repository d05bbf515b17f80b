"""Finds what a person meant by a name, in any letter case or by a prefix that fits only one."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from hiptoss.core.errors import AmbiguousAnswerError, UnknownAnswerError, listed
from hiptoss.core.text import folded, nearest, plain, quoted, unaccented
from hiptoss.table.settings import EVERY_SIDE
from hiptoss.table.state import State

T = TypeVar("T")

Labels = Mapping[T, Sequence[str]]  # the first label is the one shown

_MAX_OFFERED = 30  # names in one message
_MAX_CACHED = 2000


def unquoted(text: str) -> str:
    """Takes a pair of quotes off the text."""
    bare = plain(text)
    return text.strip()[1:-1] if len(bare) > 1 and bare[0] == bare[-1] and bare[0] in "\"'" else text


def exact_matches(typed: str, labels: Labels[T]) -> list[T]:
    """Finds those that `typed` names in full. Accents, spaces and punctuation only tell two apart."""
    for form in (_folded,) if _ends_in_symbols(typed) else (_folded, _letters_and_digits):
        for wanted in filter(None, dict.fromkeys((form(typed), form(unquoted(typed))))):
            if found := [key for key, names in labels.items() if wanted in map(form, names)]:
                return found
    return []


def prefix_matches(typed: str, labels: Labels[T], likely: Collection[T] = ()) -> list[T]:
    """Finds those that `typed` begins (`gob 2`, `g2`), or else a later word of, the likely first."""
    words = _words(typed)
    if not words or _ends_in_symbols(typed):
        return []
    for among in ([key for key in labels if key in likely], list(labels)):
        for later in (False, True):
            if found := [key for key in among if any(_begins(words, name, later) for name in labels[key])]:
                return found
    return []


def pick(typed: str, labels: Labels[T], what: str, likely: Collection[T] = ()) -> T:
    """Returns the one that `typed` means. `what` is the kind of thing, for the message if there is none."""
    return single_match(
        typed, exact_matches(typed, labels) or prefix_matches(typed, labels, likely), labels, what, likely
    )


def single_match(
    typed: str, found: Sequence[T], labels: Labels[T], what: str, likely: Collection[T] = ()
) -> T:
    if len(found) == 1:
        return found[0]
    if found:
        raise AmbiguousAnswerError(typed, [labels[key][0] for key in found])
    raise not_found(typed, labels, what, likely)


class NameNotFoundError(UnknownAnswerError):
    """Nothing has that name, or a name that begins so."""


def not_found(typed: str, labels: Labels[T], what: str, likely: Collection[T] = ()) -> NameNotFoundError:
    close = nearest(typed, [name for names in labels.values() for name in names])
    offered = [labels[key][0] for key in likely or labels]
    fix = f"pick {listed(offered, 'or')}" if len(offered) <= _MAX_OFFERED else "check the spelling"
    fix = f"did you mean {close}?" if close else fix
    return NameNotFoundError(
        f"there is no {what} {quoted(typed)}: {fix}" if typed else f"name the {what}: {fix}"
    )


def fighter_labels(state: State) -> Labels[int]:
    return {fighter: (state.rules.names[fighter],) for fighter in state.present}


def all_fighter_labels(state: State) -> Labels[int]:
    """Includes removed fighters, whose names must not pass for the start of someone else's."""
    return {fighter: (name,) for fighter, name in enumerate(state.rules.names)}


def fighter_named(state: State, typed: str, likely: Collection[int] = ()) -> int:
    labels = fighter_labels(state)
    named = exact_matches(typed, all_fighter_labels(state))
    if named and not any(fighter in labels for fighter in named):
        raise UnknownAnswerError(f"{state.rules.names[named[0]]} has been removed from the fight")
    return pick(typed, labels, "fighter", likely)


def is_named(typed: str, names: tuple[str, ...]) -> bool:
    """Tells whether this is one of the names, punctuation and all."""
    return not _all_folded(names).isdisjoint((folded(typed), folded(unquoted(typed))))


def side_named(state: State, typed: str) -> str:
    """Finds a side by its own name, or by that of one of its fighters."""
    sides = {side: (side,) for side in state.rules.sides}
    if not exact_matches(typed, sides) and len(found := exact_matches(typed, fighter_labels(state))) == 1:
        return state.rules.sides[found[0]]
    return pick(typed, sides, "side")


def by_side(state: State, given: Mapping[str, T]) -> dict[str, T]:
    """Keys the values by each side's full name. A side that is named outranks "all"."""
    sides, found = state.rules.sides, dict[str, T]()
    for typed, value in given.items():
        if folded(typed) in ("", EVERY_SIDE) and typed not in sides:
            found = dict.fromkeys(sides, value) | found
        else:
            found[side_named(state, typed)] = value
    return found


def is_number(word: str, *, signed: bool = False) -> bool:
    return re.fullmatch("[-+]?" * signed + "[0-9]{1,9}", plain(word)) is not None


def _ends_in_symbols(typed: str) -> bool:
    """A first or last word with no letter or digit may be a name: `punch ???` is more than `punch`."""
    words = typed.split()
    return not (words and _words(words[0]) and _words(words[-1]))


# Each name in a list is compared with every fighter's, so the forms of names are cached.
_folded = lru_cache(_MAX_CACHED)(folded)


@lru_cache(8)
def _all_folded(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(folded, names))


@lru_cache(_MAX_CACHED)
def _words(text: str) -> Sequence[str]:
    return re.findall(r"\d+|[^\W\d_]+", unaccented(text).replace("'", ""))


@lru_cache(_MAX_CACHED)
def _letters_and_digits(text: str) -> str:
    # Two numbers stay two: `Goblin 1 2` is not `Goblin 12`.
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(_words(text)))


def _begins(typed: Sequence[str], name: str, later: bool) -> bool:
    words = _words(name)
    starts: Iterable[int] = range(1, len(words)) if later else (0,)
    return any(
        len(typed) <= len(words) - start
        and all(
            word == part or (word.startswith(part) and not part.isdigit())
            for part, word in zip(typed, words[start:], strict=False)
        )
        for start in starts
    )
