"""A solved duel as arrays, and looking things up in it.

A *score* is the first fighter's chance to win less the second's. Scores are kept for some nodes at
every pair of hit points (a, b). The pairs lie diagonal by diagonal (a + b), so that damage to either
fighter shifts a run of neighbouring pairs onto another such run. Each diagonal is padded with -1 on
the side where the first fighter is out, and +1 on the other.

With more than one pool of points, a and b are rungs, and the pairs lie a by a, each with all its scores.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hiptoss.analysis.graph.arrays import HARM, OVER, Floats, Graph, Ints
from hiptoss.analysis.kernels.compiling import helper

# A later option has to be better by this much, so that rounding never decides between equals.
BETTER = 1e-13


class Scores(NamedTuple):
    first: int  # the two fighters
    second: int
    most_a: int
    most_b: int
    cells: int
    rows: int  # room for one pair's scores, where they lie side by side; otherwise 0
    diagonal: NDArray[np.int64]  # the pair (a, b) is cell `diagonal[a + b] + a`
    payoff: Floats  # by ending
    harms: Ints
    scored: Ints  # the nodes whose scores are kept
    score_row: Ints  # by node: its place among those, or -1
    scores: Floats
    picking: Ints  # the nodes at which a move is chosen
    pick_row: Ints
    picks: NDArray[np.uint8]
    first_shortcut: Ints  # by component: where its matrix begins, or -1
    shortcuts: Floats


@helper
def fallen(graph: Graph, harm: int, rung: int, amount: int) -> int:
    """The rung to which that amount of a harm takes its victim."""
    if len(graph.falls) == 0:
        return max(0, rung - amount)
    return int(
        graph.falls[graph.first_rung[graph.who[harm]] + rung, graph.first_fall[graph.subject[harm]] + amount]
    )


@helper
def score_place(solved: Scores, row: int, a: int, b: int) -> int:
    if solved.rows:
        return (a * (solved.most_b + 1) + b) * solved.rows + row
    return int(row * solved.cells + solved.diagonal[a + b] + a)


@helper
def pick_place(solved: Scores, row: int, a: int, b: int) -> int:
    if solved.rows:
        return (a * (solved.most_b + 1) + b) * len(solved.picking) + row
    return int(row * solved.cells + solved.diagonal[a + b] + a)


@helper
def score_of(graph: Graph, solved: Scores, node: int, a: int, b: int) -> float:
    """For an ending, a harm, or a node whose scores are kept."""
    if graph.kind[node] == OVER:
        return float(solved.payoff[graph.subject[node]])
    if graph.kind[node] != HARM:
        return float(solved.scores[score_place(solved, int(solved.score_row[node]), a, b)])
    row = solved.score_row[graph.children[graph.first_child[node]]]
    start, end = graph.first_amount[graph.subject[node]], graph.first_amount[graph.subject[node] + 1]
    on_first = graph.who[node] == solved.first
    score = 0.0
    for amount in range(end - start):
        rung = fallen(graph, node, a if on_first else b, amount)
        if rung == 0:
            return float(score + graph.amount_or_more[start + amount] * (-1.0 if on_first else 1.0))
        place = score_place(solved, row, rung, b) if on_first else score_place(solved, row, a, rung)
        score += graph.amount_chance[start + amount] * solved.scores[place]
    return score


@helper
def weigh_children(graph: Graph, solved: Scores, node: int, a: int, b: int, worth: Floats) -> None:
    """Readies `worth` for `option_at`, where that needs it."""
    if graph.who[node] >= 0 and solved.pick_row[node] < 0:
        start = graph.first_child[node]
        for at in range(graph.first_child[node + 1] - start):
            worth[at] = score_of(graph, solved, graph.children[start + at], a, b)


@helper
def option_at(graph: Graph, solved: Scores, node: int, branch: int, a: int, b: int, worth: Floats) -> int:
    """The option that best play takes. Replies are too many to keep, and are worked out again."""
    start, end = graph.first_option[branch], graph.first_option[branch + 1]
    if end - start == 1:
        return int(start)
    if solved.pick_row[node] >= 0:
        return int(start + solved.picks[pick_place(solved, solved.pick_row[node], a, b)])
    sign = 1.0 if graph.who[node] == solved.first else -1.0
    best, chosen = -2.0, start
    for option in range(start, end):
        score = 0.0
        for term in range(graph.first_term[option], graph.first_term[option + 1]):
            score += graph.term_chance[term] * worth[graph.term_child[term]]
        if sign * score > best + BETTER:
            best, chosen = sign * score, option
    return int(chosen)
