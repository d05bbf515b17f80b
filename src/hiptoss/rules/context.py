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
        names = {condition.name for condition in conditions if not condition.kind}
        self.timed_modifiers = [(each.name, *pair) for each in conditions for pair in each.modifiers]
        self.rows = rows = {name: row for name, row in book.conditions.items() if name in names}
        self.cannot_act = next((name for name, row in rows.items() if row.cannot_act), None)
        untimed = (rows.get(each.name) for each in conditions if not (each.rounds or each.kind))
        self.can_never_act = any(row and row.cannot_act for row in untimed)
        self.helpless = any(row.helpless for row in rows.values())
        self.off_guard = self.helpless or any(row.off_guard for row in rows.values())
        self.takes_sneak_dice = any(row.takes_sneak_dice for row in rows.values())
        self.ended_by_damage = [name for name, row in rows.items() if row.ends_on_damage]
        self.forbidden = {word: name for name, row in rows.items() for word in row.forbids}
        if self.cannot_act:
            self.forbidden |= dict.fromkeys(("replies", "opportunity"), self.cannot_act)

    def modifiers(self, kind: str, *, in_pile: bool = False, missile: bool = False) -> Modifiers:
        items = []
        for name, row in self.rows.items():
            if row.in_piles or not in_pile:
                instead = row.ac_against_missiles if missile else None
                items.append((row.name or name, getattr(row, kind, 0) if instead is None else instead))
        return itemized(*items, *((name, amount) for name, to, amount in self.timed_modifiers if to == kind))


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

    def is_free(self, fighter: int) -> bool:
        """Says whether he is in no grapple and no pile."""
        return self.board.fighters[fighter].grappling is None and not self.board.is_in_pile(fighter)

    def modifiers(
        self, fighter: int, kind: str, *, in_pile: bool = False, missile: bool = False
    ) -> Modifiers:
        """Returns what his conditions and his standing modifiers add to one kind of figure."""
        standing = self.all_stats[fighter].standing(kind)
        if not self.board.fighters[fighter].conditions:
            return standing
        return self.totals(fighter).modifiers(kind, in_pile=in_pile, missile=missile) + standing
