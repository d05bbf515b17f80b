"""Plays fights from a table. Each fight has its own stream of random numbers, made from the seed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hiptoss.analysis.graph import OVER, Floats, Graph, Ints
from hiptoss.analysis.kernels.compiling import Kernel, helper
from hiptoss.analysis.kernels.scores import Scores, option_at, weigh_children
from hiptoss.analysis.tabulate import REACHED

Longs = NDArray[np.int64]

# A way on: where the next draw's slots are and its mask (or, below 0, a node to look at), and what it does.
SLOTS, MASK, ROUNDS, VICTIM, AMOUNT, THRESHOLD, CHILD, IF_OUT = range(8)
FIELDS = 8
THRESHOLD_BITS = 31

_STEP = np.uint64(0x9E3779B97F4A7C15)


class Wheels(NamedTuple):
    """Alias tables: one draw picks a whole exchange's result, its damage included."""

    ways: Ints  # in pairs for each slot; then one for each node, which leads to it
    to_node: int  # where those begin


class Counts(NamedTuple):
    endings: Longs  # then reached, then stalemates
    lengths: Longs
    lost: Longs  # hit points, by fighter
    outs: Longs
    taken: Longs  # by way
    out_by: Longs  # by way: how often it put the victim out
    cut_in: Longs  # by way: how often the last round ended along it
    uses: Longs  # of options that were chosen, not drawn
    # Working space.
    left: Longs
    worth: Floats


@Kernel
def play_fights(
    graph: Graph,
    solved: Scores,
    wheels: Wheels,
    counts: Counts,
    root: int,
    start: Longs,
    rounds: int,
    seed: int,
    first: int,
    end: int,
) -> None:
    """The simulator: plays the fights from `first` up to `end`, each for `rounds` at most."""
    _play_fights(graph, solved, wheels, counts, root, start, rounds, seed, first, end)


@helper
def _play_fights(
    graph: Graph,
    solved: Scores,
    wheels: Wheels,
    counts: Counts,
    root: int,
    start: Longs,
    rounds: int,
    seed: int,
    first: int,
    end: int,
) -> None:
    ways, left, taken = wheels.ways, counts.left, counts.taken
    for fight in range(first, end):
        stream = _scrambled(_scrambled(np.uint64(seed)) + np.uint64(fight) * _STEP)
        for fighter in range(len(left)):
            left[fighter] = start[fighter]
        way, played, ending = np.uint64(wheels.to_node + root), 1, -1
        while True:
            at = way * np.uint64(FIELDS)
            taken[way] += 1
            victim = np.uint32(ways[at + np.uint64(VICTIM)])
            remaining = left[victim] - ways[at + np.uint64(AMOUNT)]
            left[victim] = remaining
            if remaining <= 0 and ways[at + np.uint64(AMOUNT)]:
                counts.out_by[way] += 1
                way = np.uint64(wheels.to_node + ways[at + np.uint64(IF_OUT)])
                continue
            played += ways[at + np.uint64(ROUNDS)]
            if played > rounds:
                counts.cut_in[way] += 1
                played = rounds
                break
            stream += _STEP
            drawn, slots = _scrambled(stream), ways[at + np.uint64(SLOTS)]
            if slots >= 0:
                way = np.uint64(slots) + (drawn & np.uint64(ways[at + np.uint64(MASK)]))
                threshold = np.uint64(ways[way * np.uint64(FIELDS) + np.uint64(THRESHOLD)])
                way += np.uint64(drawn >> np.uint64(64 - THRESHOLD_BITS) >= threshold)
                continue
            node = -1 - slots
            if graph.kind[node] == OVER or graph.mark[node] == REACHED:
                ending = graph.subject[node] if graph.kind[node] == OVER else -2
                break
            way = np.uint64(wheels.to_node + _choose(graph, solved, counts, node, drawn))
        counts.endings[ending] += 1
        counts.lengths[played] += 1
        for fighter in range(len(left)):
            counts.lost[fighter] += start[fighter] - max(0, left[fighter])
            counts.outs[fighter] += left[fighter] <= 0


@helper
def _choose(graph: Graph, solved: Scores, counts: Counts, node: int, drawn: np.uint64) -> int:
    """Plays a scene in which somebody does his best, and returns the node that it leads to."""
    a, b, form = counts.left[solved.first], counts.left[solved.second], graph.subject[node]
    branch = _draw(graph.branch_chance, graph.first_branch[form], graph.first_branch[form + 1], drawn)
    if graph.first_option[branch + 1] - graph.first_option[branch] > 1:
        weigh_children(graph, solved, node, a, b, counts.worth)
    option = option_at(graph, solved, node, branch, a, b, counts.worth)
    if graph.option_use[option] >= 0:
        counts.uses[graph.option_use[option]] += 1
    term = _draw(graph.term_chance, graph.first_term[option], graph.first_term[option + 1], _scrambled(drawn))
    return int(graph.children[graph.first_child[node] + graph.term_child[term]])


@helper
def _draw(chances: Floats, start: int, end: int, drawn: np.uint64) -> int:
    left = float(drawn >> np.uint64(11)) / 2.0**53
    for at in range(start, end - 1):
        left -= chances[at]
        if left < 0:
            return at
    return end - 1


@helper
def _scrambled(bits: np.uint64) -> np.uint64:
    """SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
