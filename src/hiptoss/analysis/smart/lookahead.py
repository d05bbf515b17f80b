"""A lookahead says what a position in a skirmish is worth, by expectiminimax over the next few rounds.

It follows no hit points, so one lookahead serves a position at any health. It finds out from the machine
what a grapple, a fall or a condition leads to.
"""

from collections.abc import Callable, Hashable
from functools import cache
from typing import NamedTuple

from hiptoss.analysis import tactics
from hiptoss.analysis.smart.move_results import move_results
from hiptoss.core.events import RoundBegan
from hiptoss.core.machine import Action, FightOver, Log, Machine, MoveChoice, Position, Skirmishes

MoveId = tuple[str, str | None]  # a move, and the weapon or action that it is made with


class Prospects(NamedTuple):
    """These are discounted means, for the side of the skirmish's first fighter."""

    dealt: float = 0.0
    taken: float = 0.0
    captures: float = 0.0  # the chance that the enemy leaves the fight without being knocked out
    sleeps: float = 0.0  # the chance that he is put to sleep
    losses: float = 0.0  # the chance that either befalls this side


class Stakes(NamedTuple):
    """This is what a hit point of each side is worth, and what all of it is, while everyone is unhurt."""

    their_point: float
    our_point: float
    them: float
    us: float


class _SearchEdge(NamedTuple):
    dealt: float
    taken: float
    children: tuple[tuple["Successor", float], ...]


class _SearchNode:
    """A position with a move to pick, or the end of the skirmish. Its options are found when first needed."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.question = question = position.scene.ask()
        # The first fighter's turn counts as the start of a round, and any other's as its middle.
        self.time = 0.5 if isinstance(question, MoveChoice) and question.fighter else 0.0
        self.options: list[_SearchEdge] = []
        self.values: dict[tuple[int, float], tuple[float, Prospects]] = {}


class Successor(NamedTuple):
    """This is where play goes on after a move."""

    node: _SearchNode
    new_rounds: int

    @property
    def time(self) -> float:
        """Returns when it comes, in rounds from the start of the present one."""
        return self.new_rounds + self.node.time


_NOTHING = 0.0, Prospects()


class Lookahead:
    def __init__(
        self,
        machine: Machine,
        skirmishes: Skirmishes,
        stakes: Callable[[], Stakes],
        rounds: int,
        lesser_moves: Callable[[int, int], set[MoveId]],
    ) -> None:
        """Both sides play for the `stakes` over `rounds` more rounds. The first search asks for them."""
        self._machine, self._skirmishes, self._rounds = machine, skirmishes, rounds
        self._lesser_moves = lesser_moves
        self._ours = [side == machine.sides[0] for side in machine.sides]
        self._stakes = cache(stakes)
        self._nodes: dict[Position, _SearchNode] = {}
        self._successors: dict[Hashable, Successor] = {}

    def successor(self, board: Hashable) -> Successor:
        """Returns where play goes on after a move has left this board."""
        if (found := self._successors.get(board)) is None:
            machine, log = self._machine, Log()
            position = machine.resume(machine.representative(self._skirmishes.simplified(board), None), log)
            node = self._nodes.get(position) or self._nodes.setdefault(position, _SearchNode(position))
            found = self._successors[board] = Successor(node, sum(type(each) is RoundBegan for each in log))
        return found

    def prospects(self, successor: Successor, discount: float) -> Prospects:
        """The `discount` is the chance that the skirmish goes on from one round to the next."""
        prospects = self._value(successor, self._rounds, discount)[1]
        return Prospects(*(each * discount**successor.time for each in prospects))

    def _value(self, successor: Successor, rounds: int, discount: float) -> tuple[float, Prospects]:
        node, rounds = successor.node, rounds - successor.new_rounds
        if rounds < 0:
            return _NOTHING
        if (found := node.values.get((rounds, discount))) is None:
            found = node.values[rounds, discount] = self._search(node, rounds, discount)
        return found

    def _search(self, node: _SearchNode, rounds: int, discount: float) -> tuple[float, Prospects]:
        question, stakes = node.question, self._stakes()
        if isinstance(question, FightOver):
            if question.winner != self._machine.sides[0]:
                return (-stakes.us, Prospects(losses=1.0)) if question.winner else _NOTHING
            return stakes.them, Prospects(sleeps=1.0) if question.how == "sleep" else Prospects(captures=1.0)
        assert isinstance(question, MoveChoice)
        node.options = node.options or [
            self._option(node.position, each) for each in self._actions(node.position, question)
        ]
        scored = []
        for option in node.options:
            later = [
                (p * discount ** max(0.0, to.time - node.time), self._value(to, rounds, discount))
                for to, p in option.children
            ]
            now = option.dealt * stakes.their_point - option.taken * stakes.our_point
            scored.append((now + sum([weight * value for weight, (value, _) in later]), option, later))
        best = max if self._ours[question.fighter] else min
        score, option, later = best(scored, key=lambda each: each[0])
        totals = [option.dealt, option.taken, 0.0, 0.0, 0.0]
        for weight, (_, prospects) in later:
            totals = [total + weight * each for total, each in zip(totals, prospects, strict=True)]
        return score, Prospects(*totals)

    def _option(self, position: Position, action: Action) -> _SearchEdge:
        damage, children = [0.0, 0.0], dict[Successor, float]()
        for result in move_results(self._machine, position.board, position.scene.answer(action, [])):
            for victim, _, mean in result.damage:
                damage[self._ours[victim]] += result.chance * mean
            successor = self.successor(result.board)
            children[successor] = children.get(successor, 0.0) + result.chance
        # Allies who could have joined him in a pile have no turns here, so they are taken to do as he does.
        question = position.scene.ask()
        assert isinstance(question, MoveChoice)
        if not action.allies:
            damage[not self._ours[question.fighter]] *= 1 + max(
                len(option.allies) for option in question.options
            )
        return _SearchEdge(damage[0], damage[1], tuple(children.items()))

    def _actions(self, position: Position, question: MoveChoice) -> list[Action]:
        """Returns the moves to search. Those that are free or run out are left out.

        Outside a grapple, only the one that deals most to each enemy is kept, and any that allies join.
        """
        fighter, options = question.fighter, []
        at_large = len(self._skirmishes.tied_to(position.board, fighter)) == 1
        enemies = [
            t for t in self._skirmishes.principals(position.board) if self._ours[t] != self._ours[fighter]
        ]
        for option in question.options:
            targets = tuple(t for t in option.targets if t in enemies)
            if at_large and not option.allies:
                targets = tuple(
                    t for t in targets if (option.move, option.using) not in self._lesser_moves(fighter, t)
                )
            if not option.free and option.uses_left is None and (targets or not option.targets):
                options.append(option._replace(targets=targets, arms=()))
        tries = tactics.tries(question._replace(options=tuple(options)))
        return [pick for pick in tries if isinstance(pick, Action)]
