"""The opening takes a scenario to its first position."""

from typing import NamedTuple

from hiptoss.core.errors import IllegalAnswerError
from hiptoss.core.machine import Action, Health, Log, Position
from hiptoss.rules import turns
from hiptoss.rules.board import FLAT_FOOTED, HURT_ARM, LEFT, RIGHT, Board, Condition, Flag, Hold, Status
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.holds import arm_taken
from hiptoss.rules.machine import Rules
from hiptoss.sheets import Scenario
from hiptoss.sheets.fighter import group_members


class Opening(NamedTuple):
    """This is a scenario's `[start]`, before anybody's turn has begun."""

    rules: Rules
    board: Board
    healths: tuple[Health, ...]

    @staticmethod
    def of(scenario: Scenario) -> "Opening":
        rules = Rules(scenario.rulebook, scenario.cast)
        healths = tuple(rules.health.of(sheet) for sheet in scenario.cast)
        statuses = [
            Status(rules.health.absence(health), flags=_first_flags(rules, fighter))
            for fighter, health in enumerate(healths)
        ]
        builder = rules.builder(Board(tuple(statuses)), [])
        _set_up(scenario, rules, builder)
        return Opening(rules, builder.board, healths)

    def begin(self, log: Log) -> Position:
        builder = self.rules.builder(self.board, log)
        if self.rules.book.host == "d20" and not self.board.turn.fixed:
            for fighter, status in enumerate(self.board.fighters):
                if not status.out:
                    builder.set_conditions(fighter, (*status.conditions, FLAT_FOOTED))
        turns.start_round(builder, first=True)
        return self.rules.resume(builder.board, log)

    def with_actor_up(self, actor: int, attack: int) -> Position:
        """Returns the board as it stands, with `actor` about to use that attack of his turn (from 1)."""
        name, attacks = self.rules.names[actor], len(self.rules.all_stats[actor].bases)
        if self.board.fighters[actor].out:
            raise IllegalAnswerError(f"{name} is out, and cannot move")
        if turns.result(self.rules.context(self.board)):
            raise IllegalAnswerError(f"{name} has no enemy left to fight")
        if not 1 <= attack <= attacks:
            choices = f"1 to {attacks}" if attacks > 1 else "1"
            raise IllegalAnswerError(f"{name} has no attack number {attack} in a turn: give {choices}")
        builder = self.rules.builder(self.board, [])
        builder.set_turn(active=actor, spent=attack - 1)
        if attack > 1:
            builder.unflag(actor, "may-wait")
        return self.rules.with_fighter_up(builder.board, actor)


def _first_flags(rules: Rules, fighter: int) -> frozenset[Flag]:
    book = rules.book
    waits = any("first-move" in book.needs_of(book.moves[move]) for move in rules.all_stats[fighter].moves)
    return frozenset(["may-wait"] if waits else [])


def _set_up(scenario: Scenario, rules: Rules, builder: BoardBuilder) -> None:
    start, number = scenario.start, rules.names.index
    order = tuple(map(number, start.order))
    builder.set_turn(order=order, fixed=bool(order))
    if rules.book.rulings.initiative == "by-group" and not order:
        groups = (tuple(number(each.name) for each in group_members(sheet)) for sheet in scenario.fighters)
        builder.set_turn(groups=tuple(group for group in groups if len(group) > 1))
    for name in start.prone:
        builder.knock_prone(number(name))
    for one, other in start.grappling:
        builder.start_grapple(number(one), number(other))
    for arm, names in ((RIGHT, start.hurt_right_arm), (LEFT, start.hurt_left_arm)):
        for name in names:
            builder.give(number(name), Condition(HURT_ARM[arm]))
    for name, holders in start.held.items():
        builder.take_hold(tuple(Hold(number(holder), number(name)) for holder in holders))
    if hold := start.hold:
        holder = number(hold.holder)
        victim = builder[holder].grappling
        assert victim is not None
        locked = arm_taken(builder, holder, Action(hold.move, victim, hold.arm))
        builder.take_hold((Hold(holder, victim, hold.move, hold.count, locked),))
