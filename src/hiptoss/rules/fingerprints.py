"""These say what the machine's answers depend on, so that fights which are alike can share work.

Each names only what it leaves out. A field that is added elsewhere therefore tells fights apart.
"""

from collections.abc import Collection, Sequence
from typing import Any

from hiptoss.rulebook import Rulebook
from hiptoss.rules.stats import Stats

_HEALTH = ("hp", "max_hp", "nonlethal", "vitality", "max_vitality")
_BONUSES_OF_ROWS = {
    "moves": ("attack", "damage"),
    "counters": ("roll", "damage"),
    "blocks": ("roll", "reflex"),
}
_FEAT_OF_BONUSES = {"name", "per", "needs", "clashes", "bonuses", "specializes"}


def without_health(book: Rulebook, all_stats: Sequence[Stats]) -> object:
    return _fields(book), [vars(stats) | {"sheet": _without(stats.sheet, _HEALTH)} for stats in all_stats]


def without_bonuses(book: Rulebook, all_stats: Sequence[Stats]) -> object:
    tables = {
        # A counter with no damage at all reads less of the board than one with a bonus of 0.
        table: {
            name: vars(row) | {key: getattr(row, key) is None for key in keys}
            for name, row in getattr(book, table).items()
        }
        for table, keys in _BONUSES_OF_ROWS.items()
    }
    fighters = [
        (
            _without(stats, ("sheet", "feats", "specialized", "grapple")),
            _without(stats.sheet, (*_HEALTH, "feats", "waive_prerequisites")),
            [
                each
                for each in stats.feats
                if each.feat.model_dump(exclude=_FEAT_OF_BONUSES, exclude_defaults=True)
            ],
        )
        for stats in all_stats
    ]
    return _fields(book) | tables, fighters


def _fields(book: Rulebook) -> dict[str, Any]:
    """Leaves out the cached properties, which come and go."""
    return {name: getattr(book, name) for name in Rulebook.model_fields}


def _without(record: object, keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in vars(record).items() if key not in keys}
