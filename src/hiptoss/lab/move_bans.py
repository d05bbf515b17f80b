"""These rules bar some moves and replies to one side. A house rule would bar them to both."""

from collections.abc import Iterable

from hiptoss.lab.cells import MoveBan
from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.model import BLOCK
from hiptoss.rules.machine import Rules
from hiptoss.sheets import Fighter


class RulesWithBan(Rules):
    def __init__(self, book: Rulebook, cast: Iterable[Fighter], ban: MoveBan) -> None:
        super().__init__(book, cast)
        for stats in self.all_stats:
            if stats.side == ban.side:
                stats.moves = tuple(move for move in stats.moves if move not in ban.moves)
                stats.counters -= set(ban.replies)
                stats.blocks = frozenset() if BLOCK in ban.replies else stats.blocks
