"""A rule looks at the rule set, the fighters' numbers and the board, and at what conditions add up to."""

from collections.abc import Hashable
from typing import Any

from hiptoss.core.rolls import Modifiers, itemized
from hiptoss.rulebook import Rulebook
from hiptoss.rules.board import Board, Condition
from hiptoss.rules.stats import Stats

_MAX_CACHED = 50_000


class ConditionTotals:
    """What a fighter's conditions do to him, all together."""

    def __init__(self, book: Rulebook, conditions: tuple[Condition, ...]) -> None:
        names = {condition.name for condition in conditions}
        self.rows = rows = {name: row for name, row in book.conditions.items() if name in names}
        self.cannot_act = next((name for name, row in rows.items() if row.cannot_act), None)
        self.off_guard = any(row.off_guard for row in rows.values())
        self.ended_by_damage = [name for name, row in rows.items() if row.ends_on_damage]
        self.forbidden = {word: name for name, row in rows.items() for word in row.forbids}
        if self.cannot_act:
            self.forbidden |= dict.fromkeys(("replies", "opportunity"), self.cannot_act)

    def modifiers(self, kind: str, *, in_pile: bool = False) -> Modifiers:
        rows = ((name, row) for name, row in self.rows.items() if row.in_piles or not in_pile)
        return itemized(*((row.name or name, getattr(row, kind, 0)) for name, row in rows))


class Cache(dict[Hashable, Any]):
    """Results that depend only on their key, for one rule set and one list of fighters."""

    def store(self, key: Hashable, value: Any) -> Any:
        if len(self) > _MAX_CACHED:
            self.clear()
        self[key] = value
        return value


class Context:
    """All that a rule can look at."""

    __slots__ = ("all_stats", "board", "book", "cache")

    def __init__(self, book: Rulebook, all_stats: tuple[Stats, ...], board: Board, cache: Cache) -> None:
        self.book = book
        self.all_stats = all_stats
        self.board = board
        self.cache = cache

    def totals(self, fighter: int) -> ConditionTotals:
        conditions = self.board.fighters[fighter].conditions
        found: ConditionTotals = self.cache.get(conditions) or self.cache.store(
            conditions, ConditionTotals(self.book, conditions)
        )
        return found

    def can_act(self, fighter: int) -> bool:
        status = self.board.fighters[fighter]
        return not (status.absence or (status.conditions and self.totals(fighter).cannot_act))

    def modifiers(self, fighter: int, kind: str, *, in_pile: bool = False) -> Modifiers:
        """Returns what his conditions and his standing modifiers add to one kind of figure."""
        standing = self.all_stats[fighter].standing(kind)
        if not self.board.fighters[fighter].conditions:
            return standing
        return self.totals(fighter).modifiers(kind, in_pile=in_pile) + standing
