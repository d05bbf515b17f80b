"""This kernel plays fights with dice drawn from alias tables: a Monte Carlo simulation.

Each fight has its own stream of random numbers, made from the seed and its number. Many fights take
turns to draw, so that the processor neither waits for a draw's result nor has to guess when a fight ends.
"""

from typing import NamedTuple

import numpy as np

from hiptoss.analysis.kernels.arrays import Floats, Ints, Longs
from hiptoss.analysis.kernels.graph import ENDING, DamageTables, Graph, index_after
from hiptoss.analysis.kernels.scores import Scores, best_option, forget_children

# A transition is one result of a draw, damage included. Its fields say where the next alias table is (or,
# below 0, which node to look at) and its size, what the transition does, and where it leads.
TABLE, MASK, ROUNDS, VICTIM, AMOUNT, THRESHOLD, CHILD, IF_OUT = range(8)
FIELDS = 8
THRESHOLD_BITS = 31

# A fight under way has these fields. HEALTH is each fighter's, and a spare for a transition with no victim.
STREAM, LAST, ROUNDS_LEFT, HEALTH = range(4)
FIGHTS_AT_ONCE = 128

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Setup(NamedTuple):
    transitions: Ints  # two for each slot of each alias table; then one for each node, which leads to it
    arrivals: int  # where those begin
    root: int
    health: Longs
    rounds: int  # the most that a fight may last
    seed: int


class Counts(NamedTuple):
    endings: Longs  # first the stalemates and the goals
    lengths: Longs
    left: Longs  # endurance at the end, by fighter
    outs: Longs
    taken: Longs  # by transition
    knockouts: Longs  # by transition: how often it put the victim out
    timeouts: Longs  # by transition: how often the last round ended along it
    options: Longs  # those that were chosen, not drawn
    # Working space.
    fights: Longs
    stopped: Longs
    health: Longs
    known: Floats


def play_fights(
    graph: Graph, damage: DamageTables, solved: Scores, setup: Setup, counts: Counts, first: int, end: int
) -> bool:
    """Plays the fights from `first` up to `end`."""
    size, seed = HEALTH + damage.fighters + 1, split_mix(np.uint64(setup.seed))
    fights, used = counts.fights, min(FIGHTS_AT_ONCE, end - first) * size
    stopped = used // size
    for number in range(stopped):
        counts.stopped[number], fights[number * size + LAST] = number * size, -1
    while used:
        for number in range(stopped - 1, -1, -1):
            at = counts.stopped[number]  # where this fight's fields begin
            while fights[at + LAST] < 0 or not _resume(graph, damage, solved, setup, counts, at):
                if first == end:  # no fight is left to begin, so the last one takes this one's place
                    used -= size
                    for field in range(size):
                        fights[at + field] = fights[used + field]
                    break
                fights[at + STREAM], first = split_mix(seed + np.uint64(first) * _GOLDEN), first + 1
                fights[at + ROUNDS_LEFT] = setup.rounds
                for fighter in range(damage.fighters + 1):
                    fights[at + HEALTH + fighter] = setup.health[fighter]
                if _take(damage, setup, counts, at, setup.arrivals + setup.root):
                    break
        stopped = _draw_for_all(damage, setup, counts, used)
    return True


def _draw_for_all(damage: DamageTables, setup: Setup, counts: Counts, used: int) -> int:
    """Draws once for each fight, lists those that stop, and returns their number. Most time goes here."""
    transitions, stopped, at = setup.transitions, 0, 0
    while at < used:
        bits, last = _next_random(counts.fights, at), counts.fights[at + LAST] * FIELDS
        drawn = transitions[last + TABLE] + (
            np.int64(bits ^ bits >> np.uint64(24)) & transitions[last + MASK]
        )
        drawn += np.int64(bits >> np.uint64(64 - THRESHOLD_BITS)) >= transitions[drawn * FIELDS + THRESHOLD]
        counts.fights[at + LAST] = drawn
        at += HEALTH + damage.fighters + 1
    at = 0
    while at < used:  # as a loop of its own, this never waits for a draw
        counts.stopped[stopped] = at
        stopped += not _take(damage, setup, counts, at, counts.fights[at + LAST])
        at += HEALTH + damage.fighters + 1
    return stopped


def _take(damage: DamageTables, setup: Setup, counts: Counts, at: int, transition: int) -> bool:
    """Takes a transition. Returns False if it puts somebody out, ends the last round, or leads to no draw."""
    transitions, fields = setup.transitions, transition * FIELDS
    victim, amount = transitions[fields + VICTIM], transitions[fields + AMOUNT]
    health = counts.fights[at + HEALTH + victim] - amount
    if damage.columns and victim < damage.fighters:
        health = index_after(damage, victim, health + amount, amount)
    rounds = counts.fights[at + ROUNDS_LEFT] - transitions[fields + ROUNDS]
    counts.fights[at + LAST], counts.fights[at + ROUNDS_LEFT] = transition, rounds
    counts.fights[at + HEALTH + victim] = health
    counts.taken[transition] += 1
    return bool((health - 1) | (rounds - 1) | transitions[fields + TABLE] >= 0)


def _resume(
    graph: Graph, damage: DamageTables, solved: Scores, setup: Setup, counts: Counts, at: int
) -> bool:
    """Plays a fight that has stopped up to its next draw. If it ends first, counts it and returns False."""
    fights, transitions = counts.fights, setup.transitions
    while True:
        last = fights[at + LAST]
        node = -1 - transitions[last * FIELDS + TABLE]
        if fights[at + HEALTH + transitions[last * FIELDS + VICTIM]] <= 0:
            counts.knockouts[last] += 1
            fights[at + ROUNDS_LEFT] += transitions[last * FIELDS + ROUNDS]
            node = transitions[last * FIELDS + IF_OUT]
        elif fights[at + ROUNDS_LEFT] <= 0:
            counts.timeouts[last] += 1
            return _count_fight(damage, setup, counts, at, 0)
        elif graph.is_goal[node]:
            return _count_fight(damage, setup, counts, at, 1)
        elif graph.kind[node] != ENDING:
            for fighter in range(damage.fighters):
                counts.health[fighter] = max(0, fights[at + HEALTH + fighter])
            node = _play_best(graph, damage, solved, counts, node, split_mix(_next_random(fights, at)))
        if graph.kind[node] == ENDING:
            return _count_fight(damage, setup, counts, at, 2 + graph.subject[node])
        if _take(damage, setup, counts, at, setup.arrivals + node):
            return True


def _count_fight(damage: DamageTables, setup: Setup, counts: Counts, at: int, ending: int) -> bool:
    counts.endings[ending] += 1
    counts.lengths[setup.rounds + 1 - max(1, counts.fights[at + ROUNDS_LEFT])] += 1
    for fighter in range(damage.fighters):
        index = max(0, counts.fights[at + HEALTH + fighter])
        counts.left[fighter] += (
            damage.endurance[damage.first_row[fighter] + index] if damage.columns else index
        )
        counts.outs[fighter] += index == 0
    return False


def _play_best(
    graph: Graph, damage: DamageTables, solved: Scores, counts: Counts, node: int, bits: np.uint64
) -> int:
    """Plays a scene in which somebody does his best, and returns the node that it leads to."""
    template = graph.subject[node]
    branch = _draw(graph.branch_chance, graph.first_branch[template], graph.first_branch[template + 1], bits)
    forget_children(graph, node, counts.known)
    option = best_option(graph, damage, solved, node, branch, counts.health, counts.known)
    counts.options[option] += 1
    term = _draw(graph.term_chance, graph.first_term[option], graph.first_term[option + 1], split_mix(bits))
    return int(graph.children[graph.first_child[node] + graph.term_child[term]])


def _draw(chances: Floats, start: int, end: int, bits: np.uint64) -> int:
    left = float(bits >> np.uint64(11)) / 2.0**53
    for at in range(start, end - 1):
        left -= chances[at]
        if left < 0:
            return at
    return end - 1


def _next_random(fights: Longs, at: int) -> np.uint64:
    """Steps Knuth's 64-bit linear congruential generator. Its low bits are weak, and are never used alone."""
    bits = np.uint64(fights[at + STREAM]) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    fights[at + STREAM] = bits
    return bits


def split_mix(bits: np.uint64) -> np.uint64:
    """Scrambles the bits with the finalizer of SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
