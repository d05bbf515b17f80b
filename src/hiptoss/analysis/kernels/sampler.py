"""Plays fights from a table. Each fight has its own stream of random numbers, made from the seed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hiptoss.analysis.graph.arrays import OVER, Floats, Graph, Ints
from hiptoss.analysis.graph.state_graph import REACHED
from hiptoss.analysis.kernels.compiling import Kernel, helper
from hiptoss.analysis.kernels.scores import Scores, option_at, weigh_children

Longs = NDArray[np.int64]

# A way on: where the next draw's slots are and its mask (or, below 0, a node to look at), and what it does.
SLOTS, MASK, ROUNDS, VICTIM, AMOUNT, THRESHOLD, CHILD, IF_OUT = range(8)
FIELDS = 8
THRESHOLD_BITS = 31

RUN_SLOTS = 512
LONGEST_RUN = 8
DIGIT = 20  # bits, for each of the two fighters' hit points and the rounds, in one number
_ONE_DIGIT = (1 << DIGIT) - 1
_BORROWED = sum(1 << (DIGIT * place - 1) for place in (1, 2, 3))  # set once any of them is below 0
_ONE = np.uint64(1)

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Strides(NamedTuple):
    """Alias tables over runs of ways. Empty unless the fight is a small duel with no choices."""

    steps: Longs  # for each stride: its threshold and the next slots; then what it takes off
    runs: Ints  # for each stride: its ways, padded with -1
    after: Ints  # by way: the slots of the strides that follow it


class Wheels(NamedTuple):
    """Alias tables: one draw picks a whole exchange's result, its damage included."""

    ways: Ints  # in pairs for each slot; then one for each node, which leads to it
    to_node: int  # where those begin
    strides: Strides


class Counts(NamedTuple):
    endings: Longs  # then reached, then stalemates
    lengths: Longs
    lost: Longs  # hit points, by fighter
    outs: Longs
    taken: Longs  # by way
    strides: Longs
    out_by: Longs  # by way: how often it put the victim out
    cut_in: Longs  # by way: how often the last round ended along it
    uses: Longs  # of options that were chosen, not drawn
    # Working space.
    left: Longs  # hit points; then a spare that stays above 0, as the victim of a way that hurts nobody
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
    left, scrambled_seed = counts.left, _scrambled(np.uint64(seed))
    for fight in range(first, end):
        stream = _scrambled(scrambled_seed + np.uint64(fight) * _GOLDEN)
        for fighter in range(len(start)):
            left[fighter] = start[fighter]
        way, to_go = np.uint64(wheels.to_node + root), rounds
        while True:
            way, to_go, stream = _spin(graph, wheels, counts, way, to_go, stream)
            node = -1 - _field(wheels.ways, way, SLOTS)
            if left[_field(wheels.ways, way, VICTIM)] <= 0:
                counts.out_by[way] += 1
                node = _field(wheels.ways, way, IF_OUT)
                if graph.kind[node] != OVER:
                    way = np.uint64(wheels.to_node + node)
                    continue
            if to_go <= 0:
                counts.cut_in[way] += 1
                ending = -1
            elif graph.kind[node] == OVER:
                ending = graph.subject[node]
            elif graph.mark[node] == REACHED:
                ending = -2
            else:
                stream = _stepped(stream)
                way = np.uint64(wheels.to_node + _choose(graph, solved, counts, node, _scrambled(stream)))
                continue
            break
        counts.endings[ending] += 1
        counts.lengths[np.uint64(rounds + 1 - max(1, to_go))] += 1
        for fighter in range(len(start)):
            counts.lost[fighter] += _height(graph, fighter, start[fighter]) - _height(
                graph, fighter, left[fighter]
            )
            counts.outs[fighter] += left[fighter] <= 0


@helper
def _height(graph: Graph, fighter: int, rung: int) -> int:
    return int(graph.heights[graph.first_rung[fighter] + rung]) if len(graph.falls) else max(0, rung)


@helper
def _spin(
    graph: Graph, wheels: Wheels, counts: Counts, way: np.uint64, to_go: int, stream: np.uint64
) -> tuple[np.uint64, int, np.uint64]:
    """Takes way after way, until one puts somebody out, ends the last round, or needs a closer look.

    Nearly all of the time goes here. Indices are unsigned, so that none is tested for a minus.
    """
    ways, strides = wheels.ways, wheels.strides
    to_go, goes_on = _take(graph, ways, counts, way, to_go)
    if goes_on and len(strides.steps):
        stride, to_go, stream = _stride(strides, counts, np.uint64(strides.after[way]), to_go, stream)
        at = stride * np.uint64(LONGEST_RUN)
        while goes_on:
            way, at = np.uint64(strides.runs[at]), at + _ONE
            to_go, goes_on = _take(graph, ways, counts, way, to_go)
    while goes_on:
        stream = _stepped(stream)
        way = np.uint64(_field(ways, way, SLOTS)) + (_slot_bits(stream) & np.uint64(_field(ways, way, MASK)))
        way += np.uint64(_threshold_bits(stream) >= _field(ways, way, THRESHOLD))
        to_go, goes_on = _take(graph, ways, counts, way, to_go)
    return way, to_go, stream


@helper
def _take(graph: Graph, ways: Ints, counts: Counts, way: np.uint64, to_go: int) -> tuple[int, bool]:
    counts.taken[way] += 1
    victim = np.uint64(_field(ways, way, VICTIM))
    if len(graph.falls) == 0:
        counts.left[victim] -= _field(ways, way, AMOUNT)
    elif victim < len(counts.lost):  # the amount is then a column of the table
        rung = graph.first_rung[victim] + counts.left[victim]
        counts.left[victim] = graph.falls[rung, _field(ways, way, AMOUNT)]
    if counts.left[victim] <= 0:
        return to_go, False
    to_go -= _field(ways, way, ROUNDS)
    return to_go, ((to_go - 1) | _field(ways, way, SLOTS)) >= 0


@helper
def _stride(
    strides: Strides, counts: Counts, slots: np.uint64, to_go: int, stream: np.uint64
) -> tuple[np.uint64, int, np.uint64]:
    """Takes run after run, and returns the first that cannot be taken whole."""
    spare = (counts.left[0] - 1) | (counts.left[1] - 1) << DIGIT | (to_go - 1) << 2 * DIGIT
    while True:
        stream = _stepped(stream)
        stride = slots + (_slot_bits(stream) & np.uint64(2 * RUN_SLOTS - 2))
        stride += np.uint64(_threshold_bits(stream) >= strides.steps[stride << _ONE] >> 32)
        after = spare - strides.steps[(stride << _ONE) + _ONE]
        if after & _BORROWED:
            break
        counts.strides[stride] += 1
        spare, slots = after, np.uint64(np.uint32(strides.steps[stride << _ONE]))
    counts.left[0], counts.left[1] = (spare & _ONE_DIGIT) + 1, (spare >> DIGIT & _ONE_DIGIT) + 1
    return stride, (spare >> 2 * DIGIT) + 1, stream


@helper
def _slot_bits(stream: np.uint64) -> np.uint64:
    return stream ^ (stream >> np.uint64(24))


@helper
def _threshold_bits(stream: np.uint64) -> int:
    return int(np.int64(stream >> np.uint64(64 - THRESHOLD_BITS)))


@helper
def _field(ways: Ints, way: np.uint64, field: int) -> int:
    return int(ways[way * np.uint64(FIELDS) + np.uint64(field)])


@helper
def _stepped(stream: np.uint64) -> np.uint64:
    """Knuth's 64-bit congruential generator. Its low bits are weak, and are never used alone."""
    return stream * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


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
