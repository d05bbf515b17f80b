"""This module scores every node at sixteen states of health at once, when what damage leads to is known.

What is left are the loops in which nobody is hurt. Gauss-Seidel value iteration solves most of them.
"""

from hiptoss.analysis.kernels.arrays import IntList
from hiptoss.analysis.kernels.graph import DAMAGE, HURT, LOOP, NO_LOOP, Graph
from hiptoss.analysis.kernels.markov_chains import MAX_CHAIN_STATES
from hiptoss.analysis.kernels.scores import TIE, Scores
from hiptoss.analysis.kernels.simd import WIDTH, Vector, any_above, if_above, load, splat, store
from hiptoss.analysis.kernels.strategy_iteration import Workspace, iterate_strategies

_CONVERGED = 1e-13
_AS_GOOD = 1e-8  # far above the error of a sweep
_MAX_SWEEPS = 300
_EVERY_MOVE = -1


def reset(graph: Graph, work: Workspace, components: IntList) -> None:
    """Forgets earlier states, so that the last digits do not depend on which thread solved those."""
    for at in range(components.size):
        component = components.items[at]
        for node in range(graph.first_node[component], graph.first_node[component + 1]):
            store(work.scores, node * WIDTH, splat(0.0))
            store(work.hurt, node * WIDTH, splat(0.0))
            work.contenders[node] = _EVERY_MOVE


def solve_components(
    graph: Graph, solved: Scores, work: Workspace, components: IntList, low: int, high: int
) -> bool:
    """Scores the lanes from `low` to `high`. Returns False if a loop is too large to solve."""
    for at in range(components.size):
        component = components.items[at]
        start, end = graph.first_node[component], graph.first_node[component + 1]
        if graph.loop[component] == NO_LOOP:
            _update(graph, solved, work, start, True)
        elif graph.pivot[component] >= 0:
            # A sweep from 0 gives the worth of one visit, and the visits are a geometric series.
            pivot = graph.pivot[component]
            for visits in (0.0, graph.pivot_visits[component]):
                store(work.scores, pivot * WIDTH, splat(visits) * load(work.scores, pivot * WIDTH))
                for node in range(start, end):
                    _update(graph, solved, work, node, True)
        else:
            converged, endless = (
                _iterate_values(graph, solved, work, start, end),
                graph.loop[component] != LOOP,
            )
            for lane in range(low, high + 1):
                if not converged or (endless and _best_play_may_stall(graph, solved, work, start, end, lane)):
                    if end - start > MAX_CHAIN_STATES:
                        return False
                    iterate_strategies(graph, solved.sign, work, component, lane)
    return True


def _best_play_may_stall(
    graph: Graph, solved: Scores, work: Workspace, start: int, end: int, lane: int
) -> bool:
    """Returns whether options as good as the best can keep up the loop, which would preserve any guess."""
    stays, shrinking, left = work.needed, True, 0
    for node in range(start, end):
        stays[node] = graph.kind[node] != DAMAGE
    while shrinking:
        shrinking, left = False, 0
        for node in range(start, end):
            if stays[node] and not _can_stay(graph, work, node, solved.sign[node], start, end, lane):
                stays[node], shrinking = 0, True
            left += stays[node]
    return left > 0


def _can_stay(graph: Graph, work: Workspace, node: int, sign: float, start: int, end: int, lane: int) -> bool:
    children, template = graph.first_child[node], graph.subject[node]
    for branch in range(graph.first_branch[template], graph.first_branch[template + 1]):
        best, best_staying = -2.0, -3.0
        for option in range(graph.first_option[branch], graph.first_option[branch + 1]):
            score, stays = 0.0, True
            for term in range(graph.first_term[option], graph.first_term[option + 1]):
                child = graph.children[children + graph.term_child[term]]
                score += sign * graph.term_chance[term] * work.scores[child * WIDTH + lane]
                stays &= start <= child < end and work.needed[child] != 0
            best, best_staying = max(best, score), max(best_staying, score if stays else -3.0)
        if best_staying < best - _AS_GOOD:
            return False
    return True


def _iterate_values(graph: Graph, solved: Scores, work: Workspace, start: int, end: int) -> bool:
    """Sweeps only the moves that were best in the last states, then all, until that changes nothing."""
    sweeps = 0
    while sweeps < _MAX_SWEEPS:
        count, moving = _list_contenders(graph, work, start, end), True
        while moving and sweeps < _MAX_SWEEPS:
            moving, sweeps = False, sweeps + 1
            for at in range(count - 1, -1, -1):
                moving |= _update(graph, solved, work, work.short_list[at], False)
        for node in range(start, end):
            moving |= _update(graph, solved, work, node, True)
        if not moving:
            return True
        sweeps += 1
    return False


def _list_contenders(graph: Graph, work: Workspace, start: int, end: int) -> int:
    for node in range(start, end):
        work.needed[node] = graph.is_decision[node]
    count = 0
    for node in range(end - 1, start - 1, -1):
        if work.needed[node]:
            work.short_list[count] = node
            count += 1
            for at in range(graph.first_child[node + 1] - graph.first_child[node]):
                if work.contenders[node] >> min(at, 63) & 1:
                    work.needed[graph.children[graph.first_child[node] + at]] = 1
    return count


def _update(graph: Graph, solved: Scores, work: Workspace, node: int, every_move: bool) -> bool:
    """Works out a node's score from its children's. Returns whether that of a decision state has moved."""
    if graph.kind[node] == DAMAGE:
        score, unhurt = load(work.hurt, node * WIDTH), graph.unhurt_chance[graph.subject[node]]
        if unhurt != 0:
            child = graph.children[graph.first_child[node] + HURT]
            score = score + splat(unhurt) * load(work.scores, child * WIDTH)
    elif solved.first_move[node] >= 0:
        score = _choose_move(graph, work, node, solved.sign[node], every_move)
    else:
        score = _play_scene(graph, work, node, solved.sign[node])
    moved = False
    if graph.is_decision[node]:
        change = score - load(work.scores, node * WIDTH)
        moved = any_above(change * change, splat(_CONVERGED * _CONVERGED))
    store(work.scores, node * WIDTH, score)
    return moved


def _play_scene(graph: Graph, work: Workspace, node: int, sign: float) -> Vector:
    children, template, total = graph.first_child[node], graph.subject[node], splat(0.0)
    for branch in range(graph.first_branch[template], graph.first_branch[template + 1]):
        best = splat(-2.0)
        for option in range(graph.first_option[branch], graph.first_option[branch + 1]):
            score = splat(0.0)
            for term in range(graph.first_term[option], graph.first_term[option + 1]):
                child = graph.children[children + graph.term_child[term]]
                score = score + splat(graph.term_chance[term]) * load(work.scores, child * WIDTH)
            score = splat(sign) * score
            best = if_above(score, best, score, best)
        total = total + splat(sign * graph.branch_chance[branch]) * best
    return total


def _choose_move(graph: Graph, work: Workspace, node: int, sign: float, every_move: bool) -> Vector:
    children = graph.first_child[node]
    moves = graph.first_child[node + 1] - children
    best, chosen = splat(-2.0), splat(0.0)
    for move in range(moves):
        if every_move or work.contenders[node] >> min(move, 63) & 1:
            score = splat(sign) * load(work.scores, graph.children[children + move] * WIDTH)
            chosen = if_above(score, best + splat(TIE), splat(move), chosen)
            best = if_above(score, best, score, best)
    if every_move:
        store(work.moves, node * WIDTH, chosen)
        work.contenders[node] = 0
        for move in range(moves):
            score = splat(sign) * load(work.scores, graph.children[children + move] * WIDTH)
            if any_above(score + splat(1e-15), best):
                work.contenders[node] |= 1 << min(move, 63)
    return splat(sign) * best
