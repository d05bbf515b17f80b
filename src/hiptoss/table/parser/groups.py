"""Reads WHO in an override: a name, a group's name, a side, or several of those with commas."""

import re
from collections.abc import Callable, Collection, Sequence

from hiptoss.core.errors import AnswerError, IllegalAnswerError
from hiptoss.core.text import folded, plain, quoted
from hiptoss.table.overrides.sheets import kind_of
from hiptoss.table.parser import name_lookup
from hiptoss.table.state import State

Words = Sequence[str]
Fighters = tuple[int, ...]
Eligible = Callable[[int], object]  # which members of a group are meant. It is not asked of a named fighter

_MAX_WORDS = 50  # in one name
EVERYONE = ("all", "everyone", "everybody")


def fighters_named(
    state: State, text: str, eligible: Eligible = lambda _: True, likely: Collection[int] = ()
) -> Fighters:
    fighters, rest = leading_fighters(state, text.split(), eligible, likely, whole=True)
    assert not rest
    return fighters


def leading_fighters(
    state: State,
    words: Words,
    eligible: Eligible = lambda _: True,
    likely: Collection[int] = (),
    *,
    whole: bool = False,
) -> tuple[Fighters, Words]:
    """Returns those whom the words at the front name, and the words left over. With `whole` none may be.

    The start of a name is looked for among the `likely` first.
    """
    if not name_lookup.is_named(" ".join(words), state.rules.names):
        words = re.sub(r",(?=[^\W\d])", ", ", " ".join(words)).split()
    found: list[int] = []
    groups = _groups(state)
    while True:
        if found and name_lookup.is_number(words[0].rstrip(",")):  # as in `Orc 1, 2, 4`
            words = _numbered_like(state, found[-1], words)
        size, members = _leading(state, groups, words)
        head, rest = " ".join(words[:size]), words[size:]
        more = head.endswith(",") or (len(rest) > 1 and folded(rest[0]) in (",", "and"))
        if rest and not more and (whole or (members and _is_numbered(state, members, head, rest))):
            # In `Orc 7 prone` the 7 is a slip in a name, and must not pass to all the orcs.
            piece = " ".join(words).partition(", ")[0] if whole else f"{head} {rest[0]}"
            raise name_lookup.not_found(piece, name_lookup.fighter_labels(state), "fighter")
        if members is None:
            found.append(name_lookup.fighter_named(state, _bare(state, head), likely))
        elif meant := [fighter for fighter in members if eligible(fighter)]:
            found += [fighter for fighter in meant if fighter not in found]
        else:
            raise IllegalAnswerError(f"that applies to nobody of {quoted(head.rstrip(','))}")
        words = rest[1:] if more and rest and folded(rest[0]) in (",", "and") else rest
        if not (more and words):
            return tuple(found), words


def could_be_names(state: State, words: Words) -> bool:
    """Tells whether all of these words may be names, and not names with an amount after them."""
    try:
        leading_fighters(state, words, whole=True)
    except name_lookup.NameNotFoundError:
        return False
    except AnswerError:  # the name is ambiguous, or that of one who was removed
        pass
    return True


def group_names(state: State) -> list[str]:
    """Lists the groups and sides that have more than one fighter."""
    return [name for name, members in _groups(state).items() if len(members) > 1 and name not in EVERYONE[1:]]


def _groups(state: State) -> dict[str, Fighters]:
    """Returns the members of each group and side. A side outranks a group of the same name."""
    names, sides, present = state.rules.names, state.rules.sides, state.present
    kinds: dict[str, list[int]] = {}
    by_side: dict[str, list[int]] = {}
    for fighter in present:
        by_side.setdefault(sides[fighter], []).append(fighter)
        if (kind := kind_of(names[fighter])) != names[fighter]:
            kinds.setdefault(kind, []).append(fighter)
    everyone = dict.fromkeys(EVERYONE, present)
    groups = {folded(name): (name, tuple(each)) for name, each in (everyone | kinds | by_side).items()}
    return dict(groups.values())


def _leading(state: State, groups: dict[str, Fighters], words: Words) -> tuple[int, Fighters | None]:
    """Returns how many words the first name takes, and the members if it is a group's."""
    labels = name_lookup.all_fighter_labels(state)
    group_labels = {name: (name,) for name in groups}
    plurals = {name: (f"{name}s", f"{name}es", re.sub("f$", "ves", name)) for name in groups}
    begun = 0  # the most words that are the start of a fighter's name
    longest = max(map(len, (*state.rules.names, *groups)))  # a name has no more words than characters
    for size in range(min(len(words), longest, _MAX_WORDS), 0, -1):
        head = _bare(state, " ".join(words[:size]))
        if _runs_past_name(head) and not name_lookup.is_named(head, state.rules.names):
            if name_lookup.is_named(head, tuple(groups)):
                return size, groups[name_lookup.exact_matches(head, group_labels)[0]]
            continue
        if name_lookup.exact_matches(head, labels):
            return size, None
        named = name_lookup.exact_matches(head, group_labels) or name_lookup.exact_matches(head, plurals)
        if named and not begun:
            return size, groups[named[0]]
        begun = begun or size * bool(name_lookup.prefix_matches(head, labels))
    return begun or 1, None


def _bare(state: State, head: str) -> str:
    """Takes a comma off the end, unless it is part of somebody's name."""
    return head if name_lookup.is_named(head, state.rules.names) else head.removesuffix(",")


def _runs_past_name(typed: str) -> bool:
    """A closing quote, a comma, a signed number or a `key=value` ends a name, unless the name has it too."""
    return re.search(r'^".*" |^[^"].* "|, |\s[-+]|=', plain(typed)) is not None


def _is_numbered(state: State, members: Fighters, head: str, rest: Words) -> bool:
    kinds = {folded(kind_of(state.rules.names[fighter])) for fighter in members}
    return folded(head) in kinds and name_lookup.is_number(rest[0].rstrip(","))


def _numbered_like(state: State, fighter: int, words: Words) -> Words:
    """Makes `Orc 2` of the bare `2` that follows `Orc 1`."""
    name = state.rules.names[fighter]
    if kind_of(name) == name or name_lookup.is_named(words[0].rstrip(","), state.rules.names):
        return words
    return [*kind_of(name).split(), *words]
