"""This module decides which nodes' scores are stored, and lays them out as `kernels.scores` describes."""

from collections.abc import Sequence
from math import ceil, prod

import numpy as np
from numpy.typing import NDArray

from hiptoss.analysis.graph.flat_graph import FlatGraph
from hiptoss.analysis.job import Job
from hiptoss.analysis.kernels.arrays import Floats, IntList, Ints, Longs
from hiptoss.analysis.kernels.backward_induction import Layer
from hiptoss.analysis.kernels.graph import DAMAGE, ENDING, HURT, OUT, SCENE, DamageTables, Graph
from hiptoss.analysis.kernels.scores import Scores
from hiptoss.analysis.kernels.simd import WIDTH
from hiptoss.core.errors import TooLargeError, listed

MAX_BYTES = 2_000_000_000

_SORTING_BYTES = 32  # for each state, to put them in order
_MAX_MOVES = 256  # a move's number is stored in one byte

Flags = NDArray[np.bool_]


def no_scores() -> Scores:
    """Returns what the kernels are given when nobody chooses."""
    ints, longs, floats = np.zeros(0, np.int32), np.zeros(0, np.int64), np.zeros(0)
    return Scores(
        floats, floats, longs, longs, floats, longs, longs, np.zeros(0, np.uint8), ints, longs, -1, -1, longs
    )


def check_size(job: Job, tops: Sequence[int]) -> None:
    """Refuses at once a group whose scores could not fit even if each turn had only one position."""
    if (
        not job.is_duel
        and prod(top or 1 for top in tops) * (_SORTING_BYTES + 9 * len(job.standing)) > MAX_BYTES
    ):
        raise TooLargeError(f"{len(job.standing)} fighters have too many combinations of hit points")


def empty_scores(
    job: Job, flat: FlatGraph, damage: DamageTables, tops: Sequence[int]
) -> tuple[Scores, list[Layer]]:
    """Returns room for the scores up to these health indices, and the layers to solve, in order."""
    graph, sides = flat.merged, job.machine.sides
    first_side = job.sides[0]
    payoff = np.array(
        [0.0 if over.winner is None else 1.0 if over.winner == first_side else -1.0 for over in flat.endings]
    )
    sign = np.array([1.0 if side == first_side else -1.0 for side in sides] + [1.0])[graph.fighter]
    parents = np.repeat(np.arange(graph.nodes), np.diff(graph.first_child))
    by_diagonal = job.is_duel and not damage.columns and _knockouts_decide(graph, payoff, sign)
    if by_diagonal:
        layer_tops, layer = [list(tops)], np.zeros(graph.nodes, np.int32)
    else:
        layer_tops, layer = _layers(graph, parents, tops)
    choices = _chooses_a_move(flat)
    stored = _needs_storing(graph, parents, choices, layer)
    stored[flat.representatives[stored]] = True
    solved_in = np.where(flat.representatives == np.arange(graph.nodes), layer, -1)
    layers = [
        _layer(graph, parents, solved_in, number, top, stored, choices)
        for number, top in enumerate(layer_tops)
    ]

    diagonal, states = np.zeros(0, np.int64), [prod(top) for top in layer_tops]
    if by_diagonal:
        diagonal, states[0] = _diagonals(*(tops[fighter] for fighter in job.standing))
    scores, moves = _allocate(job, states, layers)
    first_score, score_stride = _places(graph, [each.stored for each in layers], states, by_diagonal)
    first_move, move_stride = _places(graph, [each.choices for each in layers], states, by_diagonal)
    first_score, first_move = first_score[flat.representatives], first_move[flat.representatives]
    strides = [np.cumprod([1, *top[:-1]]) * np.greater(top, 1) for top in layer_tops]
    first, second = job.standing if by_diagonal else (-1, -1)
    stored_arrays = first_score, score_stride, scores, first_move, move_stride, moves
    index_stride = np.concatenate(strides, dtype=np.int64)
    return Scores(payoff, sign, *stored_arrays, layer, index_stride, first, second, diagonal), layers


def _knockouts_decide(graph: Graph, payoff: Floats, sign: Floats) -> bool:
    """Returns whether whoever goes out has lost at once, as the padding of the diagonals assumes."""
    nodes = np.flatnonzero(graph.kind == DAMAGE)
    after = graph.children[graph.first_child[nodes] + OUT]
    return bool(np.all(graph.kind[after] == ENDING) and np.all(payoff[graph.subject[after]] == -sign[nodes]))


def _layers(graph: Graph, parents: Longs, tops: Sequence[int]) -> tuple[list[list[int]], Ints]:
    """Returns each layer's highest health indices, and each node's layer. Nodes lead only to lower layers."""
    victims, numbers = np.unique(graph.fighter[graph.kind == DAMAGE], return_inverse=True)
    at_risk, before = np.zeros(graph.nodes, np.int64), None  # a bit for each victim
    at_risk[graph.kind == DAMAGE] = 1 << numbers
    while before != (before := at_risk.tobytes()):
        np.bitwise_or.at(at_risk, parents, at_risk[graph.children])
    masks, layer = np.unique(at_risk, return_inverse=True)
    bits = {victim: 1 << number for number, victim in enumerate(victims.tolist())}
    layer_tops = [
        [top if mask & bits.get(fighter, 0) else 1 for fighter, top in enumerate(tops)] for mask in masks
    ]
    return layer_tops, layer.astype(np.int32)


def _chooses_a_move(flat: FlatGraph) -> Flags:
    """Says of each node whether it is a choice among moves, which are its children in order."""
    graph = flat.graph
    is_move = np.array([use is not None and use.kind == "move" for use in flat.uses])
    chooses = (graph.kind == SCENE) & (graph.fighter >= 0)
    found: Flags = chooses & is_move[graph.first_option[graph.first_branch[graph.subject * chooses]]]
    if np.any(np.diff(graph.first_child)[found] > _MAX_MOVES):
        raise TooLargeError(f"a fighter has more than {_MAX_MOVES} moves to choose from")
    return found


def _needs_storing(graph: Graph, parents: Longs, choices: Flags, layer: Ints) -> Flags:
    stored: Flags = graph.is_decision != 0
    replies = (graph.kind == SCENE) & (graph.fighter >= 0) & ~choices
    stored[graph.children[replies[parents]]] = True  # the best reply is worked out again from these
    stored &= graph.kind == SCENE
    stored[graph.children[layer[graph.children] != layer[parents]]] = True
    damage = np.flatnonzero(graph.kind == DAMAGE)
    stored[graph.children[graph.first_child[damage] + HURT]] = True
    return stored


def _layer(
    graph: Graph, parents: Longs, layer: Ints, number: int, top: list[int], stored: Flags, choices: Flags
) -> Layer:
    inside = layer == number
    damage = np.flatnonzero(inside & (graph.kind == DAMAGE))
    next_layer = layer[graph.children[graph.first_child[damage] + HURT]]
    harmless = inside[parents] & (graph.kind[parents] == SCENE)
    harmless[graph.first_child[damage] + HURT] = graph.unhurt_chance[graph.subject[damage]] != 0
    lists = (
        np.flatnonzero((inside & (graph.kind != ENDING))[graph.first_node[:-1]]),
        damage[np.lexsort((next_layer, graph.subject[damage], graph.fighter[damage]))],
        np.flatnonzero(np.bincount(graph.children[harmless & ~inside[graph.children]])),
        np.flatnonzero(inside & stored),
        np.flatnonzero(inside & choices),
    )
    return Layer(
        number, np.array(top, np.int64), *(IntList(len(each), each.astype(np.int32)) for each in lists)
    )


def _diagonals(most_a: int, most_b: int) -> tuple[Longs, int]:
    """Returns where each diagonal would have a = 0, and the number of states with their padding."""
    sums = np.arange(most_a + most_b + 1)
    least = np.maximum(1, sums - most_b)
    lengths = np.maximum(0, np.minimum(most_a, sums - 1) - least + 1) + 2 * WIDTH
    ends = np.cumsum(lengths, dtype=np.int64)
    return ends - lengths + WIDTH - least, int(ends[-1])


def _places(graph: Graph, nodes: list[IntList], states: list[int], by_diagonal: bool) -> tuple[Longs, Longs]:
    """Returns where each node's first entry is, and for each layer the distance to the next state's."""
    first, start = np.full(graph.nodes, -1, np.int64), 0
    for (size, items), count in zip(nodes, states, strict=True):
        first[items] = start + np.arange(size, dtype=np.int64) * (count if by_diagonal else 1)
        start += size * count
    return first, np.array([1 if by_diagonal else size for size, _ in nodes], np.int64)


def _allocate(job: Job, states: list[int], layers: list[Layer]) -> tuple[Floats, NDArray[np.uint8]]:
    scores = sum(count * layer.stored.size for count, layer in zip(states, layers, strict=True))
    moves = sum(count * layer.choices.size for count, layer in zip(states, layers, strict=True))
    size, limit = 8 * scores + moves + _SORTING_BYTES * max(states), f"the limit is {MAX_BYTES / 1e9:g} GB"
    if size <= MAX_BYTES:
        try:
            return np.zeros(scores), np.zeros(moves, np.uint8)
        except MemoryError:
            limit = "this computer does not have that much free"
    sides = [
        [f"{job.endurances[each]:,}" for each in job.standing if job.machine.sides[each] == side]
        for side in job.sides
    ]
    points = " against ".join(map(listed, sides))
    gigabytes = ceil(size / 1e8) / 10  # rounded up, or it could seem to be within the limit
    raise TooLargeError(f"solving {points} hit points takes {gigabytes:,.1f} GB of memory, and {limit}")
