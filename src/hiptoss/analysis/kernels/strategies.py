"""One loop of a duel at one pair of hit points, solved by improving strategies until none can be.

Slower than sweeping, but right where sweeping is not: in a loop that could go on for ever, or that is
left so seldom that sweeps do not settle.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hiptoss.analysis.graph.arrays import HARM, Floats, Graph, Ints
from hiptoss.analysis.kernels.chains import eliminate, total_gains
from hiptoss.analysis.kernels.compiling import helper
from hiptoss.analysis.kernels.lanes import WIDTH

# Each step of a loop that could be endless keeps this much less of the score. That makes a stalemate
# worth 0, and has whoever is ahead get on with it. The chances reported are counted without it.
_IMPATIENCE = 1e-10
_GAIN = 1e-14
_MAX_ROUNDS = 1000


class Bench(NamedTuple):
    """One thread's working space."""

    lanes: Floats  # by node: its score in each lane
    hurt: Floats  # by node: the part of a harm's score that comes from damage above 0
    picked: Floats  # by node: the move picked in each lane
    contenders: NDArray[np.int64]  # by node: a bit for each move that some lane has picked
    needed: Ints
    short_list: Ints
    # By node of the one loop.
    options: Ints  # and branch
    steps: Floats
    escapes: Floats
    leaves: Floats
    gains: Floats


@helper
def settle_exactly(graph: Graph, first: int, bench: Bench, component: int, lane: int) -> None:
    start, end = graph.first_node[component], graph.first_node[component + 1]
    keep = 1.0 - _IMPATIENCE if graph.loops[component] == 2 else 1.0
    for node in range(start, end):
        bench.lanes[node * WIDTH + lane] = 0.0
        for at in range(bench.options.shape[1]):
            bench.options[node - start, at] = -1
    _improve(graph, first, bench, start, end, lane, True)
    _improve(graph, first, bench, start, end, lane, False)
    for _ in range(_MAX_ROUNDS):
        _evaluate(graph, bench, start, end, lane, keep)
        # The first fighter improves only against the second's best answer, or the two could circle.
        if not _improve(graph, first, bench, start, end, lane, False) and not _improve(
            graph, first, bench, start, end, lane, True
        ):
            break


@helper
def _improve(
    graph: Graph, first: int, bench: Bench, start: int, end: int, lane: int, for_first: bool
) -> bool:
    """Gives that fighter his best options by the present scores. Among equals, the likeliest way out."""
    changed, sign = False, 1.0 if for_first else -1.0
    for node in range(start, end):
        if graph.kind[node] == HARM or (graph.who[node] == first) != for_first:
            continue
        branches = graph.first_branch[graph.subject[node]]
        for branch in range(branches, graph.first_branch[graph.subject[node] + 1]):
            held = bench.options[node - start, branch - branches]
            best, best_stay, chosen, held_score = -2.0, 2.0, held, -2.0
            for option in range(graph.first_option[branch], graph.first_option[branch + 1]):
                score, stay = 0.0, 0.0
                for term in range(graph.first_term[option], graph.first_term[option + 1]):
                    child = graph.children[graph.first_child[node] + graph.term_child[term]]
                    score += sign * graph.term_chance[term] * bench.lanes[child * WIDTH + lane]
                    stay += graph.term_chance[term] * _stays(graph, child, start, end)
                if option == held:
                    held_score = score
                if score > best + _GAIN or (score > best - _GAIN and stay < best_stay):
                    best, best_stay, chosen = score, stay, option
            changed |= best > held_score + 2 * _GAIN
            bench.options[node - start, branch - branches] = chosen
            bench.picked[node * WIDTH + lane] = chosen - graph.first_option[branch]
    return changed


@helper
def _stays(graph: Graph, node: int, start: int, end: int) -> float:
    """The share of a move's ways on that are still in the loop."""
    if not start <= node < end:
        return 0.0
    inside = 0
    for at in range(graph.first_child[node], graph.first_child[node + 1]):
        inside += start <= graph.children[at] < end
    return float(inside / (graph.first_child[node + 1] - graph.first_child[node]))


@helper
def _evaluate(graph: Graph, bench: Bench, start: int, end: int, lane: int, keep: float) -> None:
    for node in range(start, end):
        row, children = node - start, graph.first_child[node]
        for column in range(end - start):
            bench.steps[row, column] = 0.0
        bench.escapes[row], bench.gains[row] = 1.0 - keep, 0.0
        if graph.kind[node] == HARM:
            amounts = graph.first_amount[graph.subject[node]]
            bench.steps[row, graph.children[children] - start] = keep * graph.amount_chance[amounts]
            bench.escapes[row] += keep * (1.0 - graph.amount_chance[amounts])
            bench.gains[row] = keep * bench.hurt[node * WIDTH + lane]
            continue
        branches = graph.first_branch[graph.subject[node]]
        for branch in range(branches, graph.first_branch[graph.subject[node] + 1]):
            option = bench.options[row, branch - branches]
            for term in range(graph.first_term[option], graph.first_term[option + 1]):
                child = graph.children[children + graph.term_child[term]]
                chance = keep * graph.branch_chance[branch] * graph.term_chance[term]
                if start <= child < end:
                    bench.steps[row, child - start] += chance
                else:
                    bench.escapes[row] += chance
                    bench.gains[row] += chance * bench.lanes[child * WIDTH + lane]
    eliminate(bench.steps, bench.escapes, bench.leaves, end - start)
    total_gains(bench.steps, bench.leaves, bench.gains, end - start)
    for node in range(start, end):
        bench.lanes[node * WIDTH + lane] = bench.gains[node - start]
