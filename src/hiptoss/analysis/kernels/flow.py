"""Pours a fight's whole chance through the table, and sees where it ends up.

Everyone's hit points, and the rounds left, are the digits of one *code*. Damage only lowers it, so
codes are taken from the highest down, each once, and only those that are reached are ever stored.
"""

from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.typed import Dict
from numpy.typing import NDArray

from hiptoss.analysis.graph.arrays import HARM, OVER, Floats, Graph, Ints
from hiptoss.analysis.graph.state_graph import NEW_ROUND, REACHED
from hiptoss.analysis.kernels.chains import count_visits, eliminate
from hiptoss.analysis.kernels.compiling import Kernel, allocating_helper, helper
from hiptoss.analysis.kernels.scores import Scores, fallen, option_at, weigh_children

# Less than this is lost in the rounding of any sum that it could join.
_NOTHING = 1e-22
MAX_WAITING = 6_000_000
MAX_IN_A_LOOP = 3000

STALEMATE, REACHED_IT, NEW_ROUNDS = range(3)
STOP, STATES, MAX_STATES = range(3)

Longs = NDArray[np.int64]


class Tally(NamedTuple):
    endings: Floats
    uses: Floats  # expected, in a fight
    others: Floats  # by the first three names above
    control: Longs  # by the second three


class _Pool(NamedTuple):
    """The chance that has reached the present code."""

    left: Longs  # the code's digits: each fighter's hit points, then the rounds (or 0 for no limit)
    chance: Floats  # by node
    queued: NDArray[np.bool_]  # by component
    queue: Ints  # a heap of components, the highest on top; its length is at [0]
    # The options taken and the ways on that do not change the code, for the nodes of one component.
    members: Ints
    place: Ints  # by node: its place among the members, or -1
    first_way: Ints
    way_to: Ints
    way_chance: Floats
    way_use: Ints
    worth: Floats


@Kernel
def pour(graph: Graph, solved: Scores, root: int, start: Longs, places: Longs, tally: Tally) -> bool:
    """The counter of exact chances: `places` are the values of the code's digits. False if it had to stop."""
    nodes, pool = len(graph.kind), _new_pool(graph, start)
    waiting = Dict.empty(types.int64, types.float64)
    first = 0
    for digit in range(len(start)):
        first += start[digit] * places[digit]
    waiting[first * nodes + root] = 1.0
    heap = [-(first * nodes + root)]
    while heap:
        if (
            tally.control[STOP]
            or tally.control[STATES] > tally.control[MAX_STATES]
            or len(heap) > MAX_WAITING
        ):
            return False
        code = -heap[0] // nodes
        while heap and -heap[0] // nodes == code:
            key = -heappop(heap)
            _add(graph, pool, key % nodes, waiting.pop(key))
        for digit in range(len(start)):
            pool.left[digit] = code // places[digit] % (start[digit] + 1)
        while pool.queue[0]:
            count = _gather(graph, solved, pool, _pop(pool), tally)
            if count > MAX_IN_A_LOOP:
                return False
            if graph.loops[graph.component[pool.members[0]]]:
                _go_round(pool, np.zeros((count, count)), np.zeros((3, count)), graph, tally)
            for at in range(count):
                node = pool.members[at]
                chance = _pass_on(graph, pool, at, tally)
                if graph.kind[node] == HARM:
                    _deal(graph, pool, node, chance, code, places[graph.who[node]], waiting, heap)
                elif graph.mark[node] == NEW_ROUND and pool.left[-1] > 1:
                    key = (code - places[-1]) * nodes + graph.children[graph.first_child[node]]
                    _leave(waiting, heap, key, chance)
            for at in range(count):
                pool.place[pool.members[at]] = -1
    return True


@allocating_helper
def _new_pool(graph: Graph, start: Longs) -> _Pool:
    nodes, widest, ways, most_ways = len(graph.kind), 1, 0, 1
    for node in range(nodes):
        widest = max(widest, graph.first_child[node + 1] - graph.first_child[node])
        if node == graph.first_node[graph.component[node]]:
            ways = 0
        form = graph.subject[node] if graph.kind[node] != HARM and graph.kind[node] != OVER else 0
        options = (
            graph.first_option[graph.first_branch[form]],
            graph.first_option[graph.first_branch[form + 1]],
        )
        ways += graph.first_term[options[1]] - graph.first_term[options[0]]
        most_ways = max(most_ways, ways)
    place = np.zeros(nodes, np.int32)
    for node in range(nodes):
        place[node] = -1
    return _Pool(
        np.zeros(len(start), np.int64),
        np.zeros(nodes),
        np.zeros(len(graph.loops), np.bool_),
        np.zeros(len(graph.loops) + 1, np.int32),
        np.zeros(nodes, np.int32),
        place,
        np.zeros(nodes + 1, np.int32),
        np.zeros(most_ways, np.int32),
        np.zeros(most_ways),
        np.zeros(most_ways, np.int32),
        np.zeros(widest),
    )


@helper
def _add(graph: Graph, pool: _Pool, node: int, chance: float) -> None:
    pool.chance[node] += chance
    component, queue = graph.component[node], pool.queue
    if not pool.queued[component]:
        pool.queued[component] = True
        queue[0] += 1
        at = int(queue[0])
        while at > 1 and queue[at // 2] < component:
            queue[at], at = queue[at // 2], at // 2
        queue[at] = component


@helper
def _pop(pool: _Pool) -> int:
    queue = pool.queue
    top, last, at = queue[1], queue[queue[0]], 1
    queue[0] -= 1
    while 2 * at <= queue[0]:
        child = 2 * at + int(2 * at < queue[0] and queue[2 * at + 1] > queue[2 * at])
        if queue[child] <= last:
            break
        queue[at], at = queue[child], child
    queue[at] = last
    pool.queued[top] = False
    return int(top)


@helper
def _gather(graph: Graph, solved: Scores, pool: _Pool, component: int, tally: Tally) -> int:
    """Lists the nodes of a component that the chance gets to, each with its ways on."""
    count = 0
    for node in range(graph.first_node[component], graph.first_node[component + 1]):
        if pool.chance[node] != 0:
            pool.members[count], pool.place[node] = node, count
            count += 1
    at = 0
    while at < count:
        node = pool.members[at]
        tally.control[STATES] += graph.is_rest[node]
        pool.first_way[at + 1] = _list_ways(graph, solved, pool, node, pool.first_way[at])
        for way in range(pool.first_way[at], pool.first_way[at + 1]):
            child = pool.way_to[way]
            if graph.component[child] == component and pool.place[child] < 0:
                pool.members[count], pool.place[child] = child, count
                count += 1
        at += 1
    return count


@helper
def _list_ways(graph: Graph, solved: Scores, pool: _Pool, node: int, way: int) -> int:
    children = graph.first_child[node]
    if graph.kind[node] == HARM:
        unhurt = graph.amount_chance[graph.first_amount[graph.subject[node]]]
        pool.way_to[way], pool.way_chance[way], pool.way_use[way] = graph.children[children], unhurt, -1
        return way + int(unhurt != 0)
    if _stops(graph, pool, node):
        return way
    a, b, form = pool.left[solved.first], pool.left[solved.second], graph.subject[node]
    weigh_children(graph, solved, node, a, b, pool.worth)
    for branch in range(graph.first_branch[form], graph.first_branch[form + 1]):
        option = option_at(graph, solved, node, branch, a, b, pool.worth)
        for term in range(graph.first_term[option], graph.first_term[option + 1]):
            pool.way_to[way] = graph.children[children + graph.term_child[term]]
            pool.way_chance[way] = graph.branch_chance[branch] * graph.term_chance[term]
            pool.way_use[way] = graph.option_use[option]
            way += 1
    return way


@helper
def _stops(graph: Graph, pool: _Pool, node: int) -> bool:
    """Whether all chance ends at this node, or goes on under another code."""
    mark = graph.mark[node]
    return bool(graph.kind[node] == OVER or mark == REACHED or (mark == NEW_ROUND and pool.left[-1] > 0))


@helper
def _go_round(pool: _Pool, steps: Floats, columns: Floats, graph: Graph, tally: Tally) -> None:
    """Turns the chance that enters each node of a loop into that node's expected visits."""
    escapes, leaves, visits, count = columns[0], columns[1], columns[2], len(steps)
    # The moves, found last, are taken out first: that leaves only a few rests to be combined.
    for at in range(count):
        node, state = pool.members[at], count - 1 - at
        visits[state] = pool.chance[node]
        if graph.kind[node] == HARM:
            escapes[state] = 1.0 - graph.amount_chance[graph.first_amount[graph.subject[node]]]
        elif _stops(graph, pool, node):
            escapes[state] = 1.0
        for way in range(pool.first_way[at], pool.first_way[at + 1]):
            if pool.place[pool.way_to[way]] >= 0:
                steps[state, count - 1 - pool.place[pool.way_to[way]]] += pool.way_chance[way]
            else:
                escapes[state] += pool.way_chance[way]
    eliminate(steps, escapes, leaves, count)
    count_visits(steps, leaves, visits, count)
    for state in range(count):
        pool.chance[pool.members[count - 1 - state]] = visits[state]
        if leaves[state] == 0:
            tally.others[STALEMATE] += visits[state]


@helper
def _pass_on(graph: Graph, pool: _Pool, at: int, tally: Tally) -> float:
    node = pool.members[at]
    chance, pool.chance[node] = pool.chance[node], 0.0
    if graph.kind[node] == OVER:
        tally.endings[graph.subject[node]] += chance
    elif graph.mark[node] == REACHED:
        tally.others[REACHED_IT] += chance
    elif graph.mark[node] == NEW_ROUND:
        tally.others[STALEMATE if pool.left[-1] == 1 else NEW_ROUNDS] += chance
    for way in range(pool.first_way[at], pool.first_way[at + 1]):
        share = chance * pool.way_chance[way]
        if pool.way_use[way] >= 0:
            tally.uses[pool.way_use[way]] += share
        if pool.place[pool.way_to[way]] < 0 and share > _NOTHING:
            _add(graph, pool, pool.way_to[way], share)
    return float(chance)


@allocating_helper
def _deal(
    graph: Graph, pool: _Pool, node: int, chance: float, code: int, place: int, waiting: Any, heap: list[int]
) -> None:
    nodes, children, left = len(graph.kind), graph.first_child[node], pool.left[graph.who[node]]
    amounts = graph.first_amount[graph.subject[node]]
    for amount in range(1, graph.first_amount[graph.subject[node] + 1] - amounts):
        rung = fallen(graph, node, left, amount)
        key = (code - (left - rung) * place) * nodes + graph.children[children + (rung == 0)]
        shares = graph.amount_chance if rung else graph.amount_or_more
        _leave(waiting, heap, key, chance * shares[amounts + amount])
        if rung == 0:
            break


@allocating_helper
def _leave(waiting: Any, heap: list[int], key: int, chance: float) -> None:
    if chance > _NOTHING:
        before = waiting.get(key, 0.0)
        waiting[key] = before + chance
        if before == 0:
            heappush(heap, -key)
