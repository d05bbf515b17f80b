"""This module lists the ways that one move can turn out, supposing that it puts nobody out."""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from hiptoss.analysis.chance_trees import Leaf
from hiptoss.analysis.tactics import float_tree
from hiptoss.core.dice import Distribution
from hiptoss.core.events import Settled
from hiptoss.core.machine import Log, Machine, Outcome, Position, ReplyChoice, Scene


class MoveResult(NamedTuple):
    chance: float
    board: Hashable
    damage: tuple[tuple[int, Distribution, float], ...] = ()  # each roll's victim, amounts and mean
    healing: int = 0


def move_results(machine: Machine, board: Hashable, scene: Scene | Outcome) -> list[MoveResult]:
    """Walks a move to its end. Whoever is hit picks the reply that trades damage best."""
    if isinstance(scene, Outcome):
        log: Log = []
        applied = machine.apply(board, scene, log)
        if not isinstance(applied, Position) or any(type(event) is Settled for event in log):
            return [MoveResult(1.0, applied.board)]
        board, scene = applied
    tree = float_tree(scene)
    after = [_after_leaf(machine, board, leaf) for leaf in tree.leaves]
    chances = [0.0] * len(after)
    losses: list[float] = []
    for chance, choice, options in tree.branches:
        picked = next(iter(options.values()))
        if choice and isinstance(question := choice.ask(), ReplyChoice):
            losses = losses or [
                sum(_net_loss(each, question.fighter) for each in results) for results in after
            ]
            picked = min(
                options.values(), key=lambda leaves: sum([losses[at] * p for at, p in leaves.items()])
            )
        for at, later in picked.items():
            chances[at] += chance * later
    return [
        MoveResult(chance * result.chance, *result[1:])
        for chance, results in zip(chances, after, strict=True)
        if chance
        for result in results
    ]


def _after_leaf(machine: Machine, board: Hashable, leaf: Leaf) -> list[MoveResult]:
    results = move_results(machine, board, leaf.outcome)
    if leaf.damage:
        dealt = (leaf.damage.victim, leaf.amounts, _mean(leaf.amounts))
        return [
            MoveResult(chance, after, (dealt, *more), healing) for chance, after, more, healing in results
        ]
    return [each._replace(healing=leaf.healing.amount) for each in results] if leaf.healing else results


@lru_cache(maxsize=4096)
def _mean(amounts: Distribution) -> float:
    return float(amounts.mean())


def _net_loss(result: MoveResult, fighter: int) -> float:
    return result.chance * sum([mean if victim == fighter else -mean for victim, _, mean in result.damage])
