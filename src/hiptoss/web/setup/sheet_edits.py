"""A saved form changes only the keys that were edited, and asks about a number that looks mistaken."""

from collections.abc import Iterator
from contextlib import suppress

from hiptoss.core.errors import listed
from hiptoss.table.roster import Sheet
from hiptoss.web.setup.destinations import Destination

# Each pair says one thing in two ways, and the first overrules the second.
_TWINS = (("ac", "descending_ac"), ("base_attack", "thac0"))
_TOGETHER = (*_TWINS, ("weapon", "weapons", "routine"))
_TWIN_SUMS = (19, 20)  # old-school games convert in both ways
_UNARMORED = 10
_LOW_THAC0 = 5


def changes_between(before: Sheet, after: Sheet) -> Sheet:
    """Returns the keys that differ, and those that they would displace. None stands for one that is gone."""
    changed = [key for key in before | after if before.get(key) != after.get(key)]
    changed += [key for keys in _TOGETHER if set(keys) & set(changed) for key in keys]
    return {key: after.get(key) for key in changed if key in before or key in after}


def with_edits_in_force(before: Sheet, after: Sheet) -> Sheet:
    """Where a key that was left alone would overrule an edited one, move it too, so that the edit counts."""
    sheet = dict(after)
    if before.get("hp") != after["hp"] and before.get("hp_each") == after.get("hp_each"):
        sheet.pop("hp_each", None)
    for pair in _TWINS:
        edited = [key for key in pair if before.get(key) != after.get(key)]
        if len(edited) == 1 and all(key in after for key in pair):
            [key], [twin] = edited, set(pair) - set(edited)
            del sheet[twin]
            with suppress(KeyError, TypeError):  # with no number to go from, the twin gives way
                sheet[twin] = after[twin] - (after[key] - before[key])
    return sheet


def doubts(before: Sheet, after: Sheet, destination: Destination, host: str) -> Iterator[tuple[str, str]]:
    """Yields each new value that is allowed but probably not meant, as its key and the reason."""
    new = {key: value for key, value in after.items() if before.get(key) != value}
    alone = {key: new[key] for pair in _TWINS for key in pair if key in new and not set(pair) <= after.keys()}
    if host == "old-school" and alone.get("ac", _UNARMORED) < _UNARMORED:
        yield (
            "ac",
            f"Here higher is better, so {new['ac']} is worse than no armor. Did you mean Descending AC?",
        )
    if alone.get("descending_ac", 0) > _UNARMORED:
        reason = f"Here lower is better, so {new['descending_ac']} is worse than no armor."
        yield "descending_ac", f"{reason} Did you mean Armor class, under More numbers?"
    if alone.get("thac0", _LOW_THAC0) < _LOW_THAC0:
        yield (
            "thac0",
            "With so low a THAC0 he hardly ever misses. A bonus is Base attack, under More numbers.",
        )
    for first, second in _TWINS:
        both_new = {first, second} <= new.keys() - before.keys()
        if both_new and new[first] + new[second] not in _TWIN_SUMS:
            yield second, f"It does not agree with the {new[first]} beside it, which is the one that counts."
    sides = destination.sides or ()
    if destination.in_progress and not after.get("side") and after["name"] not in sides:
        yield "side", f"With none he is the enemy of everyone. The sides are {listed(sides)}."
