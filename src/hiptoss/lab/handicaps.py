"""The rules, with some moves and replies barred to one side. A house rule would bar them to both."""

from collections.abc import Iterable

from hiptoss.core.machine import Between, Log, Outcome, Position
from hiptoss.lab.cells import Handicap
from hiptoss.rulebook import Rulebook
from hiptoss.rules.board import Board
from hiptoss.rules.exchange import Exchange
from hiptoss.rules.machine import Rules
from hiptoss.sheets import Fighter


class Handicapped(Rules):
    def __init__(self, book: Rulebook, cast: Iterable[Fighter], handicap: Handicap) -> None:
        super().__init__(book, cast)
        self.handicap = handicap
        for stats in self.cast:
            if stats.side == handicap.side:
                stats.moves = tuple(move for move in stats.moves if move not in handicap.moves)

    def lay(self, board: Board, outcome: Outcome, log: Log) -> Position | Between:
        laid = super().lay(board, outcome, log)
        if not (isinstance(laid, Position) and isinstance(laid.scene, Exchange)):
            return laid
        plan, (side, _, barred) = laid.scene.plan, self.handicap
        left = tuple(
            reply
            for reply in plan.replies
            if reply.id not in barred or self.sides[reply.roll.fighter] != side
        )
        if len(left) == len(plan.replies):
            return laid
        exchange = Exchange.of(plan._replace(replies=left))
        assert isinstance(exchange, Exchange)  # an attack that can be replied to has a roll
        return Position(laid.board, exchange)
