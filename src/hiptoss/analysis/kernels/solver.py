"""Best play in a duel, from the lowest hit points up, sixteen pairs at a time.

All that damage leads to is known from earlier diagonals. What is left are the loops in which nobody is
hurt, and these are swept until they settle.
"""

from typing import Any

import numpy as np

from hiptoss.analysis.graph.arrays import HARM, OVER, Graph
from hiptoss.analysis.kernels.compiling import Kernel, helper, run
from hiptoss.analysis.kernels.lanes import WIDTH, any_above, if_above, lane_numbers, load, splat, store
from hiptoss.analysis.kernels.scores import BETTER, Scores
from hiptoss.analysis.kernels.strategies import Bench, settle_exactly

_SETTLED = 1e-13
_MAX_SWEEPS = 300
EVERY_MOVE = -1


@Kernel
def solve_strip(graph: Graph, solved: Scores, bench: Bench, least_a: int, start: int, end: int) -> None:
    """The solver: for sixteen values of a from `least_a`, the diagonals from `start` up to `end`."""
    _solve_strip(graph, solved, bench, least_a, start, end)


@helper
def _solve_strip(graph: Graph, solved: Scores, bench: Bench, least_a: int, start: int, end: int) -> None:
    for diagonal in range(start, end):
        # The lanes that are real pairs.
        low = max(least_a, diagonal - solved.most_b)
        high = min(least_a + WIDTH - 1, solved.most_a, diagonal - 1)
        _take_damage(graph, solved, bench, least_a, diagonal, high, diagonal - low)
        sweep(graph, solved, bench, low - least_a, high - least_a)
        _keep(solved, bench, solved.diagonal[diagonal] + least_a, low - least_a, high - least_a)


@helper
def sweep(graph: Graph, solved: Scores, bench: Bench, low: int, high: int) -> None:
    """Scores every node in the lanes from `low` to `high`, once what damage leads to is known."""
    for component in range(len(graph.loops)):
        node = graph.first_node[component]
        if graph.loops[component] == 0:
            if graph.kind[node] != OVER:
                _update(graph, solved, bench, node, True)
        elif solved.first_shortcut[component] >= 0:
            _cut_short(graph, solved, bench, component)
        elif graph.loops[component] == 2 or not _settle(graph, solved, bench, component):
            for lane in range(low, high + 1):
                settle_exactly(graph, solved.first, bench, component, lane)


@helper
def _take_damage(
    graph: Graph, solved: Scores, bench: Bench, least_a: int, diagonal: int, most_a: int, most_b: int
) -> None:
    for node in solved.harms:
        row = solved.score_row[graph.children[graph.first_child[node]]] * solved.cells + least_a
        amounts = graph.first_amount[graph.subject[node]]
        count = graph.first_amount[graph.subject[node] + 1] - amounts
        on_first = graph.who[node] == solved.first
        survived = min(count, most_a if on_first else most_b)  # by some lane; the others read the padding
        beyond = graph.amount_or_more[amounts + survived] if survived < count else 0.0
        score = splat(-beyond if on_first else beyond)
        for amount in range(1, survived):
            chance = graph.amount_chance[np.uint64(amounts + amount)]
            if chance != 0:
                cell = solved.diagonal[np.uint64(diagonal - amount)] - amount * on_first
                score = score + splat(chance) * load(solved.scores, row + cell)
        store(bench.hurt, node * WIDTH, score)


@helper
def _cut_short(graph: Graph, solved: Scores, bench: Bench, component: int) -> None:
    """With no choice in a loop, one sweep from nothing and a fixed matrix give where sweeps would settle."""
    nodes, count = run(graph.first_node, component), 0
    for node in nodes:
        if graph.is_rest[node]:
            store(bench.lanes, np.intp(node) * WIDTH, splat(0.0))
            bench.short_list[count] = node
            count += 1
    for again in range(2):
        for node in nodes:
            _update(graph, solved, bench, int(np.intp(node)), True)
        if not again:
            at = solved.first_shortcut[component]
            for row in range(count):
                score = splat(0.0)
                for column in range(count):
                    first_sweep = load(bench.lanes, bench.short_list[column] * WIDTH)
                    score = score + splat(solved.shortcuts[at + row * count + column]) * first_sweep
                store(bench.hurt, bench.short_list[row] * WIDTH, score)
            for row in range(count):
                store(
                    bench.lanes,
                    bench.short_list[row] * WIDTH,
                    load(bench.hurt, bench.short_list[row] * WIDTH),
                )


@helper
def _settle(graph: Graph, solved: Scores, bench: Bench, component: int) -> bool:
    """Sweeps only the moves that were best for the last pairs, then all, until that changes nothing."""
    start, end = graph.first_node[component], graph.first_node[component + 1]
    sweeps = 0
    while sweeps < _MAX_SWEEPS:
        count, moving = _list_contenders(graph, solved, bench, start, end), True
        while moving and sweeps < _MAX_SWEEPS:
            moving, sweeps = False, sweeps + 1
            for at in range(count - 1, -1, -1):
                moving |= _update(graph, solved, bench, bench.short_list[at], False)
        for node in range(start, end):
            moving |= _update(graph, solved, bench, node, True)
        if not moving:
            return True
        sweeps += 1
    return False


@helper
def _list_contenders(graph: Graph, solved: Scores, bench: Bench, start: int, end: int) -> int:
    for node in range(start, end):
        bench.needed[node] = graph.is_rest[node]
    count = 0
    for node in range(end - 1, start - 1, -1):
        if bench.needed[node]:
            bench.short_list[count] = node
            count += 1
            for at in range(graph.first_child[node + 1] - graph.first_child[node]):
                if _contends(bench.contenders[node], at):
                    bench.needed[graph.children[graph.first_child[node] + at]] = 1
    return count


@helper
def _contends(contenders: int, move: int) -> bool:
    return bool(contenders >> min(move, 63) & 1)


@helper
def _update(graph: Graph, solved: Scores, bench: Bench, node: int, every_move: bool) -> bool:
    """Works out a node's score from its children's. Returns whether that of a rest has moved."""
    if graph.kind[node] == HARM:
        score = load(bench.hurt, node * WIDTH)
        unhurt = graph.amount_chance[graph.first_amount[graph.subject[node]]]
        if unhurt != 0:
            score = score + splat(unhurt) * load(bench.lanes, graph.children[graph.first_child[node]] * WIDTH)
    elif solved.pick_row[node] >= 0:
        score = _pick_move(graph, solved, bench, node, every_move)
    else:
        score = _play(graph, solved, bench, node)
    moved = False
    if graph.is_rest[node]:
        change = score - load(bench.lanes, node * WIDTH)
        moved = any_above(change * change, splat(_SETTLED * _SETTLED))
    store(bench.lanes, node * WIDTH, score)
    return moved


@helper
def _play(graph: Graph, solved: Scores, bench: Bench, node: int) -> Any:
    sign = -1.0 if graph.who[node] == solved.second else 1.0
    children, form = np.uint64(graph.first_child[node]), graph.subject[node]
    total = splat(0.0)
    for branch in run(graph.first_branch, form):
        best = splat(-2.0)
        for option in run(graph.first_option, branch):
            score = splat(0.0)
            for term in run(graph.first_term, option):
                child = graph.children[children + np.uint64(graph.term_child[term])]
                score = score + splat(graph.term_chance[term]) * load(bench.lanes, child * WIDTH)
            score = splat(sign) * score
            best = if_above(score, best, score, best)
        total = total + splat(sign * graph.branch_chance[branch]) * best
    return total


@helper
def _pick_move(graph: Graph, solved: Scores, bench: Bench, node: int, every_move: bool) -> Any:
    sign = splat(1.0 if graph.who[node] == solved.first else -1.0)
    children = graph.first_child[node]
    moves = graph.first_child[node + 1] - children
    best, picked = splat(-2.0), splat(0.0)
    for move in range(moves):
        if every_move or _contends(bench.contenders[node], move):
            score = sign * load(bench.lanes, graph.children[children + move] * WIDTH)
            picked = if_above(score, best + splat(BETTER), splat(move), picked)
            best = if_above(score, best, score, best)
    if every_move:
        store(bench.picked, node * WIDTH, picked)
        bench.contenders[node] = 0
        for move in range(moves):
            if any_above(
                sign * load(bench.lanes, graph.children[children + move] * WIDTH) + splat(1e-15), best
            ):
                bench.contenders[node] |= 1 << min(move, 63)
    return sign * best


@helper
def _keep(solved: Scores, bench: Bench, cell: int, low: int, high: int) -> None:
    """Stores the lanes from `low` to `high`. The others fall on the padding, and keep its values."""
    lanes = lane_numbers()
    for row in range(len(solved.scored)):
        score = if_above(splat(low), lanes, splat(-1.0), load(bench.lanes, solved.scored[row] * WIDTH))
        store(solved.scores, row * solved.cells + cell, if_above(lanes, splat(high), splat(1.0), score))
    for row in range(len(solved.picking)):
        store(solved.picks, row * solved.cells + cell, load(bench.picked, solved.picking[row] * WIDTH))
