"""These functions look up a solved fight. A *score* is the first side's chance to win less the second's.

Scores are stored for some nodes, at every state of health, in one of two layouts:

- By diagonal, for a duel with one pool of points. The pairs of hit points (a, b) are ordered by a + b, so
  that damage to either fighter shifts a run of neighboring pairs onto another such run. Each diagonal is
  padded with -1 where the first fighter is out, and with +1 where the second is.
- By layer, for any fight. A layer is the nodes from which the same fighters can still be damaged. It has
  a row of scores for each combination of just their health indices.
"""

from typing import NamedTuple

from hiptoss.analysis.kernels.arrays import Bytes, Floats, Ints, Longs
from hiptoss.analysis.kernels.graph import DAMAGE, ENDING, HURT, OUT, DamageTables, Graph, index_after

# A later option has to be better by this much, so that rounding never decides between equals.
TIE = 1e-13


class Scores(NamedTuple):
    payoff: Floats  # by ending
    sign: Floats  # by node: -1 where the second side chooses or takes the damage, otherwise 1
    # A node's entry for a state is at `first_x[node] + state * x_stride[layer[node]]`.
    first_score: Longs  # by node, or -1
    score_stride: Longs
    scores: Floats
    first_move: Longs  # by node, or -1 where no move is chosen
    move_stride: Longs
    moves: Bytes
    # A state's number is the sum of `index_stride[layer * fighters + fighter] * (index - 1)`.
    layer: Ints
    index_stride: Longs
    # By diagonal, it is `diagonal[a + b] + a` instead.
    first: int  # the two fighters, or -1 in the other layout
    second: int
    diagonal: Longs


def state_number(damage: DamageTables, solved: Scores, layer: int, health: Longs) -> int:
    """Returns the number of a state, given each fighter's health index."""
    if solved.first >= 0:
        return int(solved.diagonal[health[solved.first] + health[solved.second]] + health[solved.first])
    state = 0
    for fighter in range(damage.fighters):
        state += solved.index_stride[layer * damage.fighters + fighter] * (health[fighter] - 1)
    return state


def stored_score(graph: Graph, damage: DamageTables, solved: Scores, node: int, health: Longs) -> float:
    if graph.kind[node] == ENDING:
        return float(solved.payoff[graph.subject[node]])
    layer = solved.layer[node]
    state = state_number(damage, solved, layer, health)
    return float(solved.scores[solved.first_score[node] + state * solved.score_stride[layer]])


def score_of(graph: Graph, damage: DamageTables, solved: Scores, node: int, health: Longs) -> float:
    """Returns the score of an ending, a damage node, or a node whose scores are stored."""
    if graph.kind[node] != DAMAGE:
        return stored_score(graph, damage, solved, node, health)
    victim, children, distribution = graph.fighter[node], graph.first_child[node], graph.subject[node]
    index, amounts, score = health[victim], damage.first_amount[distribution], 0.0
    for amount in range(damage.first_amount[distribution + 1] - amounts):
        health[victim] = index_after(damage, victim, index, damage.first_column[distribution] + amount)
        result = HURT if health[victim] else OUT
        chance = damage.at_least[amounts + amount] if result == OUT else damage.chance[amounts + amount]
        if chance != 0:
            score += chance * stored_score(graph, damage, solved, graph.children[children + result], health)
        if result == OUT:
            break
    health[victim] = index
    return score


def best_option(
    graph: Graph, damage: DamageTables, solved: Scores, node: int, branch: int, health: Longs, known: Floats
) -> int:
    """Returns the option that best play takes. Replies are too many to store, and are worked out again.

    `known` keeps the children's scores from one branch of a node to the next: see `forget_children`.
    """
    start, end = graph.first_option[branch], graph.first_option[branch + 1]
    if end - start == 1:
        return int(start)
    if solved.first_move[node] >= 0:
        layer = solved.layer[node]
        state = state_number(damage, solved, layer, health)
        return int(start + solved.moves[solved.first_move[node] + state * solved.move_stride[layer]])
    best, chosen = -2.0, start
    for option in range(start, end):
        score = 0.0
        for term in range(graph.first_term[option], graph.first_term[option + 1]):
            at = graph.term_child[term]
            if known[at] == -2.0:
                known[at] = score_of(
                    graph, damage, solved, graph.children[graph.first_child[node] + at], health
                )
            score += solved.sign[node] * graph.term_chance[term] * known[at]
        if score > best + TIE:
            best, chosen = score, option
    return int(chosen)


def forget_children(graph: Graph, node: int, known: Floats) -> None:
    for at in range(graph.first_child[node + 1] - graph.first_child[node]):
        known[at] = -2.0
