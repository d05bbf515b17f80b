"""This module looks up best play, and the chance to win, in a solved fight of two sides."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING

from hiptoss.analysis import tactics
from hiptoss.analysis.chance_trees import Leaf
from hiptoss.analysis.job import Job, NotInTableError
from hiptoss.analysis.ranking import Ranked
from hiptoss.analysis.tactics import BEST, Pick, float_tree
from hiptoss.core.game_state import GameState, deal
from hiptoss.core.machine import (
    BetweenMoves,
    FightOver,
    Harm,
    Health,
    MoveChoice,
    Outcome,
    Position,
    ReplyChoice,
    Scene,
)

if TYPE_CHECKING:
    from hiptoss.analysis.solver.exact import Exact

Healths = tuple[Health, ...]

_MAX_REMEMBERED = 200_000
_MAX_ORACLES = 8


class Oracle:
    """An oracle knows every state that can follow from its job's. For any other it raises `NotInTableError`.

    A position in the middle of a move is walked on to the next decision states. A stalemate counts half.
    """

    def __init__(self, exact: "Exact") -> None:
        self.exact = exact
        self.job = exact.job
        self._nodes: dict[tuple[object, Outcome], int | Position] = {}

    def value(self, state: GameState, side: str) -> float:
        """Returns one side's chance to win."""
        return self.chances(state.position, state.healths)[side]

    def chances(self, position: Position, healths: Healths) -> dict[str, float]:
        score = self._score(self._node(position), healths)
        first, second = self.job.sides
        return {first: (1 + score) / 2, second: (1 - score) / 2}

    def ranked(self, position: Position, healths: Healths) -> list[Ranked]:
        """Returns the answers to the pending move or reply, best first."""
        question = position.scene.ask()
        assert isinstance(question, MoveChoice | ReplyChoice)
        sign, found = self._sign(question.fighter), []
        for pick in tactics.tries(question):
            after = position.scene.answer(pick, [])
            node = (
                self._after(position.board, after)
                if isinstance(after, Outcome)
                else Position(position.board, after)
            )
            found.append(Ranked(pick, (1 + sign * self._score(node, healths)) / 2))
        return sorted(found, key=lambda each: -round(each.chance, 13))

    def best(self, position: Position, healths: Healths) -> Pick:
        """Returns the best answer, at once where the solver has stored it."""
        question, node = position.scene.ask(), self.exact.flat.decision_states.get(position)
        if (
            isinstance(question, MoveChoice)
            and node is not None
            and self.job.tactics[question.fighter] == BEST
        ):
            return tactics.tries(question)[self.exact.best_move(node, healths)]
        return self.ranked(position, healths)[0].pick

    def _sign(self, fighter: int) -> int:
        return 1 if self.job.machine.sides[fighter] == self.job.sides[0] else -1

    def _node(self, position: Position) -> int | Position:
        """Returns the position's node, if it is a decision state."""
        nodes = self.exact.flat.decision_states
        return nodes.get(
            position, nodes.get(Position(self.job.alike(position.board), position.scene), position)
        )

    def _after(self, board: object, outcome: Outcome) -> int | Position:
        if (node := self._nodes.get((board, outcome))) is None:
            machine = self.job.machine
            applied = machine.apply(board, outcome, [])
            if isinstance(applied, BetweenMoves):
                applied = machine.resume(self.job.alike(applied.board), [])
            if len(self._nodes) > _MAX_REMEMBERED:
                self._nodes.clear()
            node = self._nodes[board, outcome] = self._node(applied)
        return node

    def _score(self, node: int | Position, healths: Healths) -> float:
        if isinstance(node, int):
            return self.exact.score(node, healths)
        question = node.scene.ask()
        if isinstance(question, FightOver):
            return {None: 0.0, self.job.sides[0]: 1.0}.get(question.winner, -1.0)
        if isinstance(question, MoveChoice):
            raise NotInTableError
        return self._scene_score(*node, healths)

    def _scene_score(self, board: object, scene: Scene, healths: Healths) -> float:
        tree = float_tree(scene)
        scores: dict[int, float] = {}

        def mean(leaves: dict[int, float]) -> float:
            for at in leaves.keys() - scores.keys():
                scores[at] = self._leaf_score(board, tree.leaves[at], healths)
            return sum(chance * scores[at] for at, chance in leaves.items())

        score = 0.0
        for chance, choice, options in tree.branches:
            question = choice and choice.ask()
            if not (choice and isinstance(question, ReplyChoice)):
                score += chance * mean(options[""])
            elif isinstance(tactic := self.job.tactics[question.fighter], str) and tactic != BEST:
                picked = tactics.picks(self.job.machine, tactic, Position(board, choice))
                score += chance * sum(share * mean(options[str(reply)]) for reply, share in picked)
            else:
                sign = self._sign(question.fighter)
                score += chance * sign * max(sign * mean(leaves) for leaves in options.values())
        return score

    def _leaf_score(self, board: object, leaf: Leaf, healths: Healths) -> float:
        if not (leaf.damage and leaf.if_out):
            return self._score(self._after(board, leaf.outcome), healths)
        score, victim, ways = 0.0, leaf.damage.victim, leaf.amounts.ways
        for amount, weight in leaf.amounts.items():
            health, harm = deal(self.job.machine.health, healths, leaf.damage, amount)
            node = self._after(board, leaf.if_out if harm >= Harm.OUT else leaf.outcome)
            score += weight / ways * self._score(node, (*healths[:victim], health, *healths[victim + 1 :]))
        return score


def solved(job: Job, workers: int | None = None) -> Oracle:
    """Solves a fight to its end, with both sides playing their best. It may raise `TooLargeError`."""
    from hiptoss.analysis.solver.exact import Exact  # importing this module must not load NumPy

    exact = Exact(job._replace(tactics=(BEST,) * len(job.tactics), until=None, last_round=None), workers)
    exact.scores  # noqa: B018
    return Oracle(exact)


class BestPlay:
    """This is best play as a tactic, against one that cannot be tabulated: it expects the best in return."""

    def __init__(self, job: Job) -> None:
        self._oracles = [solved(job)]
        self._known: dict[tuple[Position, Healths], Pick] = {}

    def __call__(self, position: Position, healths: Sequence[Health], round_: int, random: Random) -> Pick:
        key = position, tuple(health._replace(nonlethal=0) for health in healths)
        if key not in self._known:
            if len(self._known) > _MAX_REMEMBERED:
                self._known.clear()
            self._known[key] = self._best(*key)
        return self._known[key]

    def _best(self, position: Position, healths: Healths) -> Pick:
        for oracle in self._oracles:
            with suppress(NotInTableError):
                return oracle.best(position, healths)
        # The other side has done what best play never does, such as passing.
        self._oracles.insert(1, solved(self._oracles[0].job._replace(position=position)))
        del self._oracles[_MAX_ORACLES:]
        return self._oracles[1].best(position, healths)
