"""These rules bar some moves and replies to one side. A house rule would bar them to both."""

from collections.abc import Iterable

from hiptoss.core.machine import BetweenMoves, Log, Outcome, Position
from hiptoss.lab.cells import MoveBan
from hiptoss.rulebook import Rulebook
from hiptoss.rules.board import Board
from hiptoss.rules.exchange import Exchange
from hiptoss.rules.machine import Rules
from hiptoss.sheets import Fighter


class RulesWithBan(Rules):
    def __init__(self, book: Rulebook, cast: Iterable[Fighter], ban: MoveBan) -> None:
        super().__init__(book, cast)
        self.ban = ban
        for stats in self.all_stats:
            if stats.side == ban.side:
                stats.moves = tuple(move for move in stats.moves if move not in ban.moves)

    def apply(self, board: Board, outcome: Outcome, log: Log) -> Position | BetweenMoves:
        applied = super().apply(board, outcome, log)
        if not (isinstance(applied, Position) and isinstance(applied.scene, Exchange)):
            return applied
        plan, (side, _, barred) = applied.scene.plan, self.ban
        left = tuple(
            reply
            for reply in plan.replies
            if reply.id not in barred or self.sides[reply.roll.fighter] != side
        )
        if len(left) == len(plan.replies):
            return applied
        exchange = Exchange.of(plan._replace(replies=left))
        assert isinstance(exchange, Exchange)  # an attack that can be replied to has a roll
        return Position(applied.board, exchange)
