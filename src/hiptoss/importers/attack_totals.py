"""These functions turn a printed attack total into a sheet's terms, by asking the rules what they add."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from hiptoss.core.rolls import total
from hiptoss.rulebook import builtin
from hiptoss.rules.baseline import Baseline
from hiptoss.sheets import Fighter

_RELEVANT_KEYS = ("size", "str", "base_attack", "thac0", "attack_bonus")


def weapon_bonus(keys: Mapping[str, Any], printed: int, *, ranged: bool = False) -> int:
    """Returns the `bonus` with which a weapon's first attack of a turn is rolled at the printed total.

    `keys` is the sheet so far. In a routine, every attack counts as a first one.
    """
    return printed - attack_totals(keys, ranged=ranged)[0]


def attack_totals(keys: Mapping[str, Any], *, ranged: bool = False) -> tuple[int, ...]:
    """Returns the total of each attack of a d20 turn, with one weapon that has no bonus of its own."""
    keys = {**keys, "str": keys.get("dex")} if ranged else keys
    return _totals(tuple((key, keys[key]) for key in _RELEVANT_KEYS if keys.get(key) is not None))


@lru_cache(maxsize=4096)
def _totals(relevant: tuple[tuple[str, Any], ...]) -> tuple[int, ...]:
    sheet = Fighter.read({"name": "anyone", "hp": 1, "ac": 10, **dict(relevant)})
    baseline = Baseline(Fighter.partial(sheet), builtin("d20"))  # a key that is wrong is reported elsewhere
    first, bases = total(baseline.melee()), baseline.stats.bases
    return tuple(first + base - bases[0] for base in bases)
