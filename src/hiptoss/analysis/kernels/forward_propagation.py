"""This kernel propagates a fight's chance forward through the graph, and counts where it ends up.

Everyone's health index, and the rounds left, are the digits of one *code*. Damage only lowers it, so
codes are taken from the highest down, each once, and only those that are reached are ever stored.
"""

from typing import NamedTuple

from hiptoss.analysis.kernels.arrays import Floats, Ints, Longs
from hiptoss.analysis.kernels.graph import (
    DAMAGE,
    ENDING,
    HURT,
    NO_LOOP,
    OUT,
    DamageTables,
    Graph,
    index_after,
)
from hiptoss.analysis.kernels.markov_chains import (
    MAX_CHAIN_STATES,
    MarkovChain,
    clear,
    eliminate,
    expected_visits,
)
from hiptoss.analysis.kernels.scores import Scores, best_option, forget_children

# Less than this is lost in the rounding of any sum that it could join.
_NEGLIGIBLE = 1e-22

STALEMATES, GOALS, NEW_ROUNDS = range(3)


class Totals(NamedTuple):
    endings: Floats
    options: Floats  # how often each is taken
    others: Floats  # by the three names above
    states_left: Longs  # how many more may be visited; another thread stops the kernel by setting `stop`
    stop: Longs


class Frontier(NamedTuple):
    """This is the chance that waits at lower codes: a hash table with chaining, and a heap of its keys.

    A key is `code * nodes + node`. Entries are numbered from 1.
    """

    capacity: int
    heap: Longs
    mask: int
    buckets: Ints  # the last one is the list of free entries
    keys: Longs
    chances: Floats
    following: Ints


class Current(NamedTuple):
    """This is the chance at the present code, and the edges within it from the nodes of one component."""

    digits: Longs
    chance: Floats  # by node
    queued: Ints  # by component
    heap: Longs  # of the queued components
    members: Ints  # the nodes that the chance gets to
    rank: Ints  # by node: its place among the members, or -1
    first_edge: Ints
    edge_child: Ints
    edge_chance: Floats
    edge_option: Ints
    known: Floats
    chain: MarkovChain


def propagate(
    graph: Graph,
    damage: DamageTables,
    solved: Scores,
    frontier: Frontier,
    current: Current,
    totals: Totals,
    places: Longs,
    first_key: int,
) -> bool:
    """Returns False if it had to stop. `places` are the values of the code's digits, and one more."""
    nodes, rounds = graph.nodes, damage.fighters
    room = _postpone(frontier, first_key, 1.0)
    while frontier.heap[0]:
        if totals.stop[0] or totals.states_left[0] < 0 or not room:
            return False
        code = frontier.heap[1] // nodes
        while frontier.heap[0] and frontier.heap[1] >= code * nodes:
            key = _pop(frontier.heap)
            _arrive(graph, current, key - code * nodes, _remove(frontier, key))
        for digit in range(rounds + 1):
            current.digits[digit] = code % places[digit + 1] // places[digit]
        while current.heap[0]:
            component = _pop(current.heap)
            current.queued[component] = 0
            count = _list_members(graph, damage, solved, current, component)
            if count > MAX_CHAIN_STATES:
                return False
            if graph.loop[component] != NO_LOOP:
                totals.others[STALEMATES] += _solve_loop(graph, current, count)
            for at in range(count):
                node = current.members[at]
                chance = _pass_on(graph, current, at, current.digits[rounds], totals)
                if graph.kind[node] == DAMAGE:
                    room &= _deal_damage(graph, damage, frontier, current, node, chance, code, places)
                elif graph.begins_round[node] and current.digits[rounds] > 1:
                    key = (code - places[rounds]) * nodes + graph.children[graph.first_child[node]]
                    room &= _postpone(frontier, key, chance)
            for at in range(count):
                current.rank[current.members[at]] = -1
    return True


def _arrive(graph: Graph, current: Current, node: int, chance: float) -> None:
    current.chance[node] += chance
    if not current.queued[graph.component[node]]:
        current.queued[graph.component[node]] = 1
        _push(current.heap, graph.component[node])


def _list_members(
    graph: Graph, damage: DamageTables, solved: Scores, current: Current, component: int
) -> int:
    """Lists the nodes of a component that the chance gets to, each with its edges."""
    count, at = 0, 0
    for node in range(graph.first_node[component], graph.first_node[component + 1]):
        if current.chance[node] != 0:
            current.members[count], current.rank[node] = node, count
            count += 1
    while at < count:
        first = current.first_edge[at]
        current.first_edge[at + 1] = _list_edges(graph, damage, solved, current, current.members[at], first)
        for edge in range(first, current.first_edge[at + 1]):
            child = current.edge_child[edge]
            if graph.component[child] == component and current.rank[child] < 0:
                current.members[count], current.rank[child] = child, count
                count += 1
        at += 1
    return count


def _list_edges(
    graph: Graph, damage: DamageTables, solved: Scores, current: Current, node: int, edge: int
) -> int:
    """Lists the edges that keep the code as it is, from `edge` on. Returns where they end."""
    children, subject = graph.first_child[node], graph.subject[node]
    if graph.kind[node] == DAMAGE:
        current.edge_child[edge], current.edge_option[edge] = graph.children[children + HURT], -1
        current.edge_chance[edge] = graph.unhurt_chance[subject]
        return edge + int(graph.unhurt_chance[subject] != 0)
    counted_round = graph.begins_round[node] != 0 and current.digits[damage.fighters] > 0
    if graph.kind[node] == ENDING or graph.is_goal[node] or counted_round:
        return edge
    forget_children(graph, node, current.known)
    for branch in range(graph.first_branch[subject], graph.first_branch[subject + 1]):
        option = best_option(graph, damage, solved, node, branch, current.digits, current.known)
        for term in range(graph.first_term[option], graph.first_term[option + 1]):
            current.edge_child[edge] = graph.children[children + graph.term_child[term]]
            current.edge_chance[edge] = graph.branch_chance[branch] * graph.term_chance[term]
            current.edge_option[edge] = option
            edge += 1
    return edge


def _solve_loop(graph: Graph, current: Current, count: int) -> float:
    """Turns the chance that enters each member into its expected visits. Returns that of never leaving."""
    chain = current.chain
    clear(chain, count)
    # The moves, found last, are eliminated first: that leaves only a few decision states to be combined.
    for at in range(count):
        node, state = current.members[at], count - 1 - at
        chain.values[state] = current.chance[node]
        if graph.kind[node] == DAMAGE:
            chain.absorbed[state] = 1.0 - graph.unhurt_chance[graph.subject[node]]
        elif current.first_edge[at] == current.first_edge[at + 1]:
            chain.absorbed[state] = 1.0
        for edge in range(current.first_edge[at], current.first_edge[at + 1]):
            rank = current.rank[current.edge_child[edge]]
            if rank >= 0:
                chain.steps[state * count + count - 1 - rank] += current.edge_chance[edge]
            else:
                chain.absorbed[state] += current.edge_chance[edge]
    eliminate(chain, count)
    expected_visits(chain, count)
    trapped = 0.0
    for state in range(count):
        current.chance[current.members[count - 1 - state]] = chain.values[state]
        if chain.onward[state] == 0:
            trapped += chain.values[state]
    return trapped


def _pass_on(graph: Graph, current: Current, at: int, rounds_left: int, totals: Totals) -> float:
    """Counts a member's chance, passes it on to later components, and returns it."""
    node = current.members[at]
    chance, current.chance[node] = current.chance[node], 0.0
    totals.states_left[0] -= graph.is_decision[node]
    if graph.kind[node] == ENDING:
        totals.endings[graph.subject[node]] += chance
    elif graph.is_goal[node]:
        totals.others[GOALS] += chance
    elif graph.begins_round[node]:
        totals.others[STALEMATES if rounds_left == 1 else NEW_ROUNDS] += chance
    for edge in range(current.first_edge[at], current.first_edge[at + 1]):
        share = chance * current.edge_chance[edge]
        if current.edge_option[edge] >= 0:
            totals.options[current.edge_option[edge]] += share
        if current.rank[current.edge_child[edge]] < 0 and share > _NEGLIGIBLE:
            _arrive(graph, current, current.edge_child[edge], share)
    return float(chance)


def _deal_damage(
    graph: Graph,
    damage: DamageTables,
    frontier: Frontier,
    current: Current,
    node: int,
    chance: float,
    code: int,
    places: Longs,
) -> bool:
    victim, distribution = graph.fighter[node], graph.subject[node]
    amounts, index, room = damage.first_amount[distribution], current.digits[victim], True
    for amount in range(1, damage.first_amount[distribution + 1] - amounts):
        after = index_after(damage, victim, index, damage.first_column[distribution] + amount)
        child = graph.children[graph.first_child[node] + (HURT if after else OUT)]
        share = damage.chance[amounts + amount] if after else damage.at_least[amounts + amount]
        room &= _postpone(
            frontier, (code - (index - after) * places[victim]) * graph.nodes + child, chance * share
        )
        if after == 0:
            break
    return room


def _postpone(frontier: Frontier, key: int, chance: float) -> bool:
    """Adds chance to the frontier. Returns False if that is full."""
    if chance <= _NEGLIGIBLE:
        return True
    bucket, free = _bucket(frontier, key), frontier.mask + 1
    entry = frontier.buckets[bucket]
    while entry and frontier.keys[entry] != key:
        entry = frontier.following[entry]
    if not entry:
        if frontier.heap[0] == frontier.capacity:
            return False
        _push(frontier.heap, key)
        entry = frontier.buckets[free] if frontier.buckets[free] else frontier.heap[0]
        frontier.buckets[free] = frontier.following[entry]
        frontier.following[entry], frontier.buckets[bucket] = frontier.buckets[bucket], entry
        frontier.keys[entry], frontier.chances[entry] = key, 0.0
    frontier.chances[entry] += chance
    return True


def _remove(frontier: Frontier, key: int) -> float:
    bucket, free = _bucket(frontier, key), frontier.mask + 1
    previous, entry = 0, frontier.buckets[bucket]
    while frontier.keys[entry] != key:
        previous, entry = entry, frontier.following[entry]
    if previous:
        frontier.following[previous] = frontier.following[entry]
    else:
        frontier.buckets[bucket] = frontier.following[entry]
    frontier.following[entry], frontier.buckets[free] = frontier.buckets[free], entry
    return float(frontier.chances[entry])


def _bucket(frontier: Frontier, key: int) -> int:
    return (key + (key >> 17) * 31) & frontier.mask


def _push(heap: Longs, item: int) -> None:
    """Adds to a binary heap, which has its size at index 0 and its highest item at index 1."""
    heap[0] += 1
    at = heap[0]
    while at > 1 and heap[at >> 1] < item:
        heap[at], at = heap[at >> 1], at >> 1
    heap[at] = item


def _pop(heap: Longs) -> int:
    top, last, size, at = heap[1], heap[heap[0]], heap[0] - 1, 1
    heap[0] = size
    while 2 * at <= size:
        child = 2 * at + int(heap[2 * at + 1] > heap[2 * at] and 2 * at < size)
        if heap[child] <= last:
            break
        heap[at], at = heap[child], child
    heap[at] = last
    return int(top)
