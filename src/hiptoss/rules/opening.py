"""From a scenario to the first position."""

from typing import NamedTuple

from hiptoss.core.errors import IllegalAnswerError
from hiptoss.core.machine import Health, Log, Position
from hiptoss.rules import martial_arts, turns
from hiptoss.rules.board import LEFT, RIGHT, Board, Hold, Status, Turn
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.legality import takes_arm
from hiptoss.rules.machine import Rules
from hiptoss.sheets import Scenario


class Opening(NamedTuple):
    """A scenario's `[start]`, before anybody's turn has begun."""

    rules: Rules
    board: Board
    healths: tuple[Health, ...]

    @staticmethod
    def of(scenario: Scenario) -> "Opening":
        rules = Rules(scenario.rulebook, scenario.cast)
        healths = tuple(rules.health.of(sheet) for sheet in scenario.cast)
        statuses = [
            Status(out=True) if rules.health.is_out(health) else Status(may_wait=_can_wait(rules, fighter))
            for fighter, health in enumerate(healths)
        ]
        builder = BoardBuilder(Board(tuple(statuses)), [])
        _lay_out(scenario, rules, builder)
        return Opening(rules, builder.board, healths)

    def begin(self, log: Log) -> Position:
        builder = BoardBuilder(self.board, log)
        if self.rules.book.host == "d20" and not self.board.turn.fixed:
            for fighter, status in enumerate(self.board.fighters):
                builder.set(fighter, flat_footed=not status.out)
        turns.start_round(builder, first=True)
        return self.rules.resume(builder.board, log)

    def pose(self, actor: int, attack: int) -> Position:
        """The board as it stands, with `actor` about to use that attack of his turn (from 1)."""
        name, attacks = self.rules.names[actor], len(self.rules.all_stats[actor].bases)
        if self.board.fighters[actor].out:
            raise IllegalAnswerError(f"{name} is out, and cannot move")
        if turns.verdict(self.rules.all_stats, self.board):
            raise IllegalAnswerError(f"{name} has no enemy left to fight")
        if not 1 <= attack <= attacks:
            choices = f"1 to {attacks}" if attacks > 1 else "1"
            raise IllegalAnswerError(f"{name} has no attack number {attack} in a turn: give {choices}")
        builder = BoardBuilder(self.board, [])
        builder.set_turn(active=actor, spent=attack - 1)
        if attack > 1:
            builder.set(actor, may_wait=False)
        return Position(builder.board, self.rules.choice(builder.board, actor))


def _can_wait(rules: Rules, fighter: int) -> bool:
    book = rules.book
    return any("first-move" in book.needs_of(book.moves[move]) for move in rules.all_stats[fighter].moves)


def _lay_out(scenario: Scenario, rules: Rules, builder: BoardBuilder) -> None:
    start, number = scenario.start, rules.names.index
    order = tuple(map(number, start.order))
    builder.board = builder.board._replace(turn=Turn(order, fixed=bool(order)))
    for name in start.prone:
        builder.set(number(name), prone=True)
    for one, other in start.grappling:
        builder.start_grapple(number(one), number(other))
    for arm, names in ((RIGHT, start.hurt_right_arm), (LEFT, start.hurt_left_arm)):
        for name in names:
            builder.hurt_arm(number(name), arm)
    for name, holders in start.held.items():
        builder.take_hold(tuple(Hold(number(holder), number(name)) for holder in holders))
    if hold := start.hold:
        holder = number(hold.holder)
        victim = builder[holder].grappling
        assert victim is not None
        usual = martial_arts.usual_arm(builder.board, holder, hold.move, victim)
        locked = (hold.arm or usual) if takes_arm(rules.book.moves[hold.move]) else None
        builder.take_hold((Hold(holder, victim, hold.move, hold.count, locked),))
