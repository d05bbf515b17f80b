"""This module solves one loop at one state of health by strategy iteration (Hoffman and Karp).

It is slower than value iteration, but right where that is not: in a loop that could go on for ever, or
that is left so seldom that sweeps do not converge.
"""

from typing import NamedTuple

from hiptoss.analysis.kernels.arrays import Floats, Ints, Longs
from hiptoss.analysis.kernels.graph import DAMAGE, ENDLESS_LOOP, HURT, Graph
from hiptoss.analysis.kernels.markov_chains import MarkovChain, clear, eliminate, expected_rewards
from hiptoss.analysis.kernels.simd import WIDTH

# Each step of an endless loop keeps this share of the score. That makes a stalemate worth 0, and has
# whoever is ahead get on with it. The chances that are reported are counted without it.
_DISCOUNT = 1.0 - 1e-10
_LEAST_GAIN = 1e-14
_MAX_ITERATIONS = 1000


class Workspace(NamedTuple):
    """This is one thread's working space. The first three arrays hold a vector for each node."""

    scores: Floats
    hurt: Floats  # the part of a damage node's score that comes from damage above 0
    moves: Floats  # the move that is chosen
    contenders: Longs  # by node: a bit for each move that is best in some lane
    needed: Ints  # by node
    short_list: Ints
    health: Longs  # by fighter
    offsets: Longs  # by amount of damage
    weights: Floats
    states: Longs  # by layer
    # For the one loop that strategy iteration is solving.
    branches: int  # the most that a node has
    options: Ints  # by node and branch
    chain: MarkovChain


def iterate_strategies(graph: Graph, sign: Floats, work: Workspace, component: int, lane: int) -> None:
    start, end = graph.first_node[component], graph.first_node[component + 1]
    for node in range(start, end):
        work.scores[node * WIDTH + lane] = 0.0
        for at in range(work.branches):
            work.options[(node - start) * work.branches + at] = -1
    _improve(graph, sign, work, start, end, lane, 1.0)
    _improve(graph, sign, work, start, end, lane, -1.0)
    for _ in range(_MAX_ITERATIONS):
        _evaluate(graph, work, start, end, lane, _DISCOUNT if graph.loop[component] == ENDLESS_LOOP else 1.0)
        # The first side improves only against the second's best response, or the two could circle.
        if not (
            _improve(graph, sign, work, start, end, lane, -1.0)
            or _improve(graph, sign, work, start, end, lane, 1.0)
        ):
            break


def _improve(
    graph: Graph, sign: Floats, work: Workspace, start: int, end: int, lane: int, side: float
) -> bool:
    """Gives one side its best options by the present scores. Among equals it takes the likeliest exit."""
    changed = False
    for node in range(start, end):
        if graph.kind[node] == DAMAGE or sign[node] != side:
            continue
        branches = graph.first_branch[graph.subject[node]]
        for branch in range(branches, graph.first_branch[graph.subject[node] + 1]):
            at = (node - start) * work.branches + branch - branches
            best, best_stay, chosen, present_score = -2.0, 2.0, work.options[at], -2.0
            for option in range(graph.first_option[branch], graph.first_option[branch + 1]):
                score, stay = 0.0, 0.0
                for term in range(graph.first_term[option], graph.first_term[option + 1]):
                    child = graph.children[graph.first_child[node] + graph.term_child[term]]
                    score += side * graph.term_chance[term] * work.scores[child * WIDTH + lane]
                    stay += graph.term_chance[term] * _share_inside(graph, child, start, end)
                if option == work.options[at]:
                    present_score = score
                if score > best + _LEAST_GAIN or (score > best - _LEAST_GAIN and stay < best_stay):
                    best, best_stay, chosen = score, stay, option
            changed |= best > present_score + 2 * _LEAST_GAIN
            work.options[at] = chosen
            work.moves[node * WIDTH + lane] = chosen - graph.first_option[branch]
    return changed


def _share_inside(graph: Graph, node: int, start: int, end: int) -> float:
    """Returns the share of a node's children that are still in the loop."""
    if not start <= node < end:
        return 0.0
    inside = 0
    for at in range(graph.first_child[node], graph.first_child[node + 1]):
        inside += start <= graph.children[at] < end
    return float(inside / (graph.first_child[node + 1] - graph.first_child[node]))


def _evaluate(graph: Graph, work: Workspace, start: int, end: int, lane: int, discount: float) -> None:
    """Scores the present strategies, which make the loop a Markov chain."""
    chain, count = work.chain, end - start
    clear(chain, count)
    for node in range(start, end):
        row, children = node - start, graph.first_child[node]
        chain.absorbed[row] = 1.0 - discount
        if graph.kind[node] == DAMAGE:
            unhurt = graph.unhurt_chance[graph.subject[node]]
            chain.steps[row * count + graph.children[children + HURT] - start] = discount * unhurt
            chain.absorbed[row] += discount * (1.0 - unhurt)
            chain.values[row] = discount * work.hurt[node * WIDTH + lane]
            continue
        branches = graph.first_branch[graph.subject[node]]
        for branch in range(branches, graph.first_branch[graph.subject[node] + 1]):
            option = work.options[row * work.branches + branch - branches]
            for term in range(graph.first_term[option], graph.first_term[option + 1]):
                child = graph.children[children + graph.term_child[term]]
                chance = discount * graph.branch_chance[branch] * graph.term_chance[term]
                if start <= child < end:
                    chain.steps[row * count + child - start] += chance
                else:
                    chain.absorbed[row] += chance
                    chain.values[row] += chance * work.scores[child * WIDTH + lane]
    eliminate(chain, count)
    expected_rewards(chain, count)
    for node in range(start, end):
        work.scores[node * WIDTH + lane] = chain.values[node - start]
