"""Other ways to the same answers, each written to be as fast as its tools allow.

In the `blows` duels both hit on 7 or more for 1d6+3, and a confirmed 20 deals 2d6+6. Neither's blows
depend on the other's, so the dice libraries need only the number of attacks that one knockout takes.
"""

from random import Random

import d20
import dyce
import icepool
import numba
import numpy as np

from hiptoss.analysis.kernels.graph import DAMAGE, ENDING, HURT

MISS, HIT, CRITICAL = 120, 266, 14  # in 400
NEGLIGIBLE = 1e-12


def first_wins(still_up):
    """From the chance to be standing after 0, 1, 2... attacks. The first to strike wins a tie."""
    return sum((before - after) * before for before, after in zip(still_up, [*still_up[1:], 0], strict=True))


def with_icepool(hp):
    attack = icepool.Die([0, icepool.d6 + 3, 2 @ icepool.d6 + 6], times=[MISS, HIT, CRITICAL]).simplify()
    taken, still_up, ways = icepool.Die([0]), [1.0], 1
    while still_up[-1] > NEGLIGIBLE:
        taken, ways = (taken + attack).truncate(max_outcome=hp - 1), ways * attack.denominator()
        still_up.append(taken.denominator() / ways)
    return first_wins(still_up)


def with_dyce(hp):
    parts = ((dyce.H({0: 36}), MISS), (dyce.H(6) + 3, HIT * 6), (2 @ dyce.H(6) + 6, CRITICAL))
    counts = {}
    for part, weight in parts:
        for amount, count in part.items():
            counts[amount] = counts.get(amount, 0) + count * weight
    attack = dyce.H(counts).lowest_terms()
    taken, still_up, ways = dyce.H({0: 1}), [1.0], 1
    while still_up[-1] > NEGLIGIBLE:
        taken = dyce.H({amount: count for amount, count in (taken + attack).items() if amount < hp})
        ways *= attack.total
        still_up.append(taken.total / ways)
    return first_wins(still_up)


def plain_python(hp, fights):
    random, wins = Random(1).random, 0
    for _ in range(fights):
        mine, his, first = hp, hp, True
        while True:
            die = random() * 20
            if die >= 6:
                his -= int(random() * 6) + 4
                if die >= 19 and random() * 20 >= 6:
                    his -= int(random() * 6) + 4
                if his <= 0:
                    break
            mine, his, first = his, mine, not first
        wins += first
    return wins / fights


def with_d20(hp, fights):
    roll, wins = d20.Roller().roll, 0
    attack, damage, critical = (d20.parse(text) for text in ("1d20+8", "1d6+3", "2d6+6"))
    for _ in range(fights):
        mine, his, first = hp, hp, True
        while True:
            total = roll(attack).total
            if total >= 15:
                his -= roll(critical if total == 28 and roll(attack).total >= 15 else damage).total
                if his <= 0:
                    break
            mine, his, first = his, mine, not first
        wins += first
    return wins / fights


@numba.njit(error_model="numpy")
def value_iteration(graph, damage, payoff, root, most_a, most_b, settled):
    """Sweeps every node at every pair of hit points, in place and in the best order, until none moves."""
    score, moved = np.zeros((most_a + 1, most_b + 1, len(graph.kind))), 1.0
    while moved > settled:
        moved = 0.0
        for a in range(1, most_a + 1):
            for b in range(1, most_b + 1):
                here = score[a, b]
                for node in range(len(graph.kind)):
                    subject, children, new = graph.subject[node], graph.first_child[node], 0.0
                    sign = 1.0 if graph.fighter[node] == 0 else -1.0
                    if graph.kind[node] == ENDING:
                        new = payoff[subject]
                    elif graph.kind[node] == DAMAGE:
                        first, child = damage.first_amount[subject], graph.children[children + HURT]
                        for amount in range(damage.first_amount[subject + 1] - first):
                            left = (a - amount, b) if sign > 0 else (a, b - amount)
                            later = score[left[0], left[1], child] if min(left) > 0 else -sign
                            new += damage.chance[first + amount] * later
                    else:
                        for branch in range(graph.first_branch[subject], graph.first_branch[subject + 1]):
                            best = -2.0
                            for option in range(graph.first_option[branch], graph.first_option[branch + 1]):
                                total = 0.0
                                for term in range(graph.first_term[option], graph.first_term[option + 1]):
                                    child = graph.children[children + graph.term_child[term]]
                                    total += graph.term_chance[term] * here[child]
                                best = max(best, sign * total)
                            new += graph.branch_chance[branch] * sign * best
                    moved = max(moved, abs(new - here[node]))
                    here[node] = new
    return score[most_a, most_b, root]
