"""These kernels find best play by backward induction: health only falls, so they work from the lowest up.

There is one for each layout of `scores`. Each returns False if it meets a loop that is too large to solve.
"""

from typing import NamedTuple

from hiptoss.analysis.kernels.arrays import IntList, Longs
from hiptoss.analysis.kernels.graph import HURT, OUT, DamageTables, Graph, index_after
from hiptoss.analysis.kernels.scores import Scores, state_number
from hiptoss.analysis.kernels.simd import WIDTH, if_above, lane_numbers, load, splat, store, store_bytes
from hiptoss.analysis.kernels.strategy_iteration import Workspace
from hiptoss.analysis.kernels.value_iteration import reset, solve_components


class Layer(NamedTuple):
    """A layer is the nodes that are solved together. In the layout by diagonal there is only one."""

    number: int
    top: Longs  # by fighter: his highest health index; 1 if he cannot be damaged
    components: IntList  # endings aside
    damage_nodes: IntList  # those with the same victim, distribution and next layer stand together
    inputs: IntList  # the nodes of lower layers that it leads to with no damage
    stored: IntList  # the nodes whose scores are stored
    choices: IntList  # the nodes at which a move is chosen


def solve_strip(
    graph: Graph,
    damage: DamageTables,
    solved: Scores,
    layer: Layer,
    work: Workspace,
    least: int,
    start: int,
    end: int,
) -> bool:
    """Solves sixteen values of a from `least` up, on the diagonals from `start` up to `end`."""
    if start == least + 1:
        reset(graph, work, layer.components)
    for diagonal in range(start, end):
        # Only the lanes from `low` to `high` are real pairs.
        low = max(least, diagonal - layer.top[solved.second]) - least
        high = min(least + WIDTH - 1, layer.top[solved.first], diagonal - 1) - least
        for at in range(layer.damage_nodes.size):
            node = layer.damage_nodes.items[at]
            most = least + high if graph.fighter[node] == solved.first else diagonal - least - low
            _damage_strip(graph, damage, solved, work, node, least, diagonal, most)
        if not solve_components(graph, solved, work, layer.components, low, high):
            return False
        _store_strip(solved, layer, work, solved.diagonal[diagonal] + least, low, high)
    return True


def _damage_strip(
    graph: Graph,
    damage: DamageTables,
    solved: Scores,
    work: Workspace,
    node: int,
    least: int,
    diagonal: int,
    most: int,
) -> None:
    """Sums a node's damage above 0. The victim has `most` hit points in the lane where he has the most."""
    row = solved.first_score[graph.children[graph.first_child[node] + HURT]] + least
    amounts = damage.first_amount[graph.subject[node]]
    count, on_first = (
        damage.first_amount[graph.subject[node] + 1] - amounts,
        graph.fighter[node] == solved.first,
    )
    score = splat(-solved.sign[node] * damage.at_least[amounts + most] if most < count else 0.0)
    for amount in range(1, min(count, most)):  # lanes in which he is out read the padding
        chance = damage.chance[amounts + amount]
        if chance != 0:
            state = solved.diagonal[diagonal - amount] - amount * on_first
            score = score + splat(chance) * load(solved.scores, row + state)
    store(work.hurt, node * WIDTH, score)


def _store_strip(solved: Scores, layer: Layer, work: Workspace, state: int, low: int, high: int) -> None:
    """Stores the lanes from `low` to `high`. The others fall on the padding, and keep its values."""
    lanes = lane_numbers()
    for at in range(layer.stored.size):
        node = layer.stored.items[at]
        score = if_above(splat(low), lanes, splat(-1.0), load(work.scores, node * WIDTH))
        store(
            solved.scores, solved.first_score[node] + state, if_above(lanes, splat(high), splat(1.0), score)
        )
    for at in range(layer.choices.size):
        node = layer.choices.items[at]
        store_bytes(solved.moves, solved.first_move[node] + state, load(work.moves, node * WIDTH))


def solve_states(
    graph: Graph,
    damage: DamageTables,
    solved: Scores,
    layer: Layer,
    work: Workspace,
    states: Longs,
    count: int,
) -> bool:
    """Solves some states of a layer, none of which leads to another."""
    reset(graph, work, layer.components)
    for at in range(layer.inputs.size):
        store(work.scores, layer.inputs.items[at] * WIDTH, splat(0.0))
    for first in range(0, count, WIDTH):
        lanes = min(WIDTH, count - first)
        for lane in range(lanes):
            _load_state(graph, damage, solved, layer, work, states[first + lane], lane)
        if not solve_components(graph, solved, work, layer.components, 0, lanes - 1):
            return False
        for lane in range(lanes):
            state = states[first + lane]
            for at in range(layer.stored.size):
                node = layer.stored.items[at]
                place = solved.first_score[node] + state * layer.stored.size
                solved.scores[place] = work.scores[node * WIDTH + lane]
            for at in range(layer.choices.size):
                node = layer.choices.items[at]
                place = solved.first_move[node] + state * layer.choices.size
                solved.moves[place] = work.moves[node * WIDTH + lane]
    return True


def _load_state(
    graph: Graph, damage: DamageTables, solved: Scores, layer: Layer, work: Workspace, state: int, lane: int
) -> None:
    """Fills one lane with all that is known from lower layers and lower health."""
    for fighter in range(damage.fighters):
        work.health[fighter], state = state % layer.top[fighter] + 1, state // layer.top[fighter]
    rows = work.states  # where each layer's row for this health begins
    for lower in range(layer.number + 1):
        rows[lower] = state_number(damage, solved, lower, work.health) * solved.score_stride[lower]
    for at in range(layer.inputs.size):
        node = layer.inputs.items[at]
        work.scores[node * WIDTH + lane] = solved.scores[solved.first_score[node] + rows[solved.layer[node]]]
    last, count = (-1, -1, -1), 0
    for at in range(layer.damage_nodes.size):
        node = layer.damage_nodes.items[at]
        hurt, out = (
            graph.children[graph.first_child[node] + HURT],
            graph.children[graph.first_child[node] + OUT],
        )
        group = (graph.fighter[node], graph.subject[node], solved.layer[hurt])
        if group != last:
            last, count = group, _list_amounts(damage, solved, work, *group)
        row, score = solved.first_score[hurt] + rows[solved.layer[hurt]], 0.0
        if work.weights[count] != 0:
            score = work.weights[count] * solved.scores[solved.first_score[out] + rows[solved.layer[out]]]
        for amount in range(count):
            score += work.weights[amount] * solved.scores[row + work.offsets[amount]]
        work.hurt[node * WIDTH + lane] = score


def _list_amounts(
    damage: DamageTables, solved: Scores, work: Workspace, victim: int, distribution: int, layer: int
) -> int:
    """Lists the chance and the offset in `scores` of each amount that hurts, and returns their number.

    One more weight follows them, which is the chance that the victim goes out.
    """
    stride = solved.index_stride[layer * damage.fighters + victim] * solved.score_stride[layer]
    amounts, index, count = damage.first_amount[distribution], work.health[victim], 0
    for amount in range(1, damage.first_amount[distribution + 1] - amounts):
        after = index_after(damage, victim, index, damage.first_column[distribution] + amount)
        if after == 0:
            work.weights[count] = damage.at_least[amounts + amount]
            return count
        if damage.chance[amounts + amount] != 0:
            work.weights[count], work.offsets[count] = (
                damage.chance[amounts + amount],
                (after - index) * stride,
            )
            count += 1
    work.weights[count] = 0.0
    return count
