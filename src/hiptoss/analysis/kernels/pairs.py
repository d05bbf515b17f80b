"""Best play in a duel whose fighters have more than one pool of points.

Damage then shifts no run of pairs onto another, so any sixteen pairs of one height are taken together,
and each pair's scores lie side by side.
"""

from hiptoss.analysis.graph.arrays import Floats, Graph, Ints
from hiptoss.analysis.kernels.compiling import Kernel, helper
from hiptoss.analysis.kernels.lanes import WIDTH, load, splat, store
from hiptoss.analysis.kernels.scores import Scores, fallen, pick_place, score_place
from hiptoss.analysis.kernels.solver import sweep
from hiptoss.analysis.kernels.strategies import Bench


@Kernel
def solve_pairs(
    graph: Graph, solved: Scores, bench: Bench, sums: Floats, firsts: Ints, seconds: Ints
) -> None:
    """The solver for vitality and wounds: for these pairs of rungs, all lower ones being solved."""
    _solve_pairs(graph, solved, bench, sums, firsts, seconds)


@helper
def _solve_pairs(
    graph: Graph, solved: Scores, bench: Bench, sums: Floats, firsts: Ints, seconds: Ints
) -> None:
    for start in range(0, len(firsts), WIDTH):
        count, last = min(WIDTH, len(firsts) - start), -1
        for node in solved.harms:  # those that deal the same to the same fighter stand together
            if last < 0 or graph.subject[node] != graph.subject[last] or graph.who[node] != graph.who[last]:
                for lane in range(count):
                    _sum_damage(graph, solved, node, firsts[start + lane], seconds[start + lane], sums, lane)
            row, last = solved.score_row[graph.children[graph.first_child[node]]], node
            for lane in range(count):
                bench.hurt[node * WIDTH + lane] = sums[lane * solved.rows + row]
        sweep(graph, solved, bench, 0, count - 1)
        for lane in range(count):
            a, b = firsts[start + lane], seconds[start + lane]
            for row in range(len(solved.scored)):
                solved.scores[score_place(solved, row, a, b)] = bench.lanes[solved.scored[row] * WIDTH + lane]
            for row in range(len(solved.picking)):
                solved.picks[pick_place(solved, row, a, b)] = bench.picked[solved.picking[row] * WIDTH + lane]


@helper
def _sum_damage(graph: Graph, solved: Scores, node: int, a: int, b: int, sums: Floats, lane: int) -> None:
    """For every kept node at once: its mean score after this harm's damage, 0 aside."""
    for row in range(0, solved.rows, WIDTH):
        store(sums, lane * solved.rows + row, splat(0.0))
    amounts = graph.first_amount[graph.subject[node]]
    for amount in range(1, graph.first_amount[graph.subject[node] + 1] - amounts):
        chance = graph.amount_chance[amounts + amount]
        if chance == 0:
            continue
        if graph.who[node] == solved.first:
            place = score_place(solved, 0, fallen(graph, node, a, amount), b)
        else:
            place = score_place(solved, 0, a, fallen(graph, node, b, amount))
        for row in range(0, solved.rows, WIDTH):
            at = lane * solved.rows + row
            store(sums, at, load(sums, at) + splat(chance) * load(solved.scores, place + row))
