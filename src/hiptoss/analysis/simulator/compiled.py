"""This module simulates a fight from its state graph: it builds alias tables for the kernel."""

import itertools
import threading
from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

from hiptoss.analysis import threads
from hiptoss.analysis.graph.move_graph import NOBODY
from hiptoss.analysis.job import Progress
from hiptoss.analysis.kernels import loader, monte_carlo
from hiptoss.analysis.kernels.arrays import Ints, Longs
from hiptoss.analysis.kernels.graph import DAMAGE, ENDLESS_LOOP, HURT, OUT, SCENE, DamageTables, Graph
from hiptoss.analysis.kernels.monte_carlo import FIELDS, Counts
from hiptoss.analysis.simulator.sample import MAX_ROUNDS, REACHED, STALEMATE, Sample
from hiptoss.analysis.solver.exact import Exact
from hiptoss.core.errors import TooLargeError

T = TypeVar("T")

_MAX_TRANSITIONS = 4_000_000
_ROUNDS_A_CALL = 200_000  # between looks at Ctrl-C
_PADDING = 16  # words, so that two threads' counts never share a cache line


def simulate_compiled(
    exact: Exact, fights: int, seed: int, workers: int, progress: Progress | None
) -> Sample:
    job, flat, damage = exact.job, exact.flat, exact.damage
    tables, rounds = _AliasTables(flat.graph, damage), job.rounds_left or MAX_ROUNDS
    health = np.array([*exact.start, 1], np.int64)
    setup = monte_carlo.Setup(tables.transitions.ravel(), tables.arrivals, flat.root, health, rounds, seed)
    counts = [_new_counts(exact, len(tables.transitions)) for _ in range(workers)]
    kernels = [
        loader.bind(monte_carlo.play_fights, flat.graph, damage, exact.policy, setup, each) for each in counts
    ]
    # The first fights show how long one takes.
    trial = min(fights, _ROUNDS_A_CALL // rounds)
    kernels[0](0, trial)
    batch = max(1, _ROUNDS_A_CALL * trial // int(counts[0].lengths @ np.arange(MAX_ROUNDS + 1)))
    firsts, stopped = itertools.count(trial, batch), threading.Event()

    def work(worker: int) -> None:
        while not stopped.is_set() and (first := next(firsts)) < fights:
            kernels[worker](first, min(first + batch, fights))

    def watch() -> None:
        if progress:
            progress(sum(int(each.endings.sum()) for each in counts) / fights)

    threads.run_together(work, workers, stopped.set, watch)
    whole = Counts(*(np.sum(parts, axis=0) for parts in zip(*counts, strict=True)))
    return Sample(
        _counter([STALEMATE, REACHED, *flat.endings], whole.endings),
        _counter(itertools.count(), whole.lengths),
        _counter(itertools.count(), fights * np.array(job.endurances, np.int64) - whole.left),
        _counter(itertools.count(), whole.outs),
        Counter({use: int(count) for use, count in flat.by_use(tables.options_taken(whole)).items()}),
    )


def _counter(keys: Iterable[T], counts: Longs) -> Counter[T]:
    return Counter({key: count for key, count in zip(keys, counts.tolist(), strict=False) if count})


def _new_counts(exact: Exact, transitions: int) -> Counts:
    def zeros(size: int, kind: type = np.int64) -> Any:
        return np.zeros(size + 2 * _PADDING, kind)[_PADDING:-_PADDING]

    flat, fighters = exact.flat, exact.damage.fighters
    return Counts(
        endings=zeros(len(flat.endings) + 2),
        lengths=zeros(MAX_ROUNDS + 1),
        left=zeros(fighters),
        outs=zeros(fighters),
        taken=zeros(transitions),
        knockouts=zeros(transitions),
        timeouts=zeros(transitions),
        options=zeros(len(flat.uses)),
        fights=zeros(monte_carlo.FIGHTS_AT_ONCE * (monte_carlo.HEALTH + fighters + 1)),
        stopped=zeros(monte_carlo.FIGHTS_AT_ONCE),
        health=zeros(fighters),
        known=zeros(np.diff(flat.graph.first_child).max(), np.float64),
    )


class _AliasTables:
    """One draw picks a whole exchange's result, damage included. Nodes with nothing to draw are skipped."""

    def __init__(self, graph: Graph, damage: DamageTables) -> None:
        # Lists are quicker to index than arrays.
        self._graph = Graph(graph.nodes, *(array.tolist() for array in graph[1:]))
        self._damage = damage
        self._shared: dict[tuple[int, ...], Ints] = {}
        nodes = range(graph.nodes)
        self._next = [self._only_child(node) for node in nodes]
        drawn = {node: self._table(node) for node in nodes if self._is_drawn(node)}
        sizes = [len(table) for table in drawn.values()]
        self.arrivals = sum(sizes)
        if self.arrivals > _MAX_TRANSITIONS:
            raise TooLargeError("this fight has too many results of dice to tabulate")
        starts = dict(zip(drawn, itertools.accumulate(sizes, initial=0), strict=False))

        # An arrival is the transition that leads to a node, and on past the nodes that have nothing to draw.
        arrivals = np.zeros((graph.nodes, FIELDS), np.int32)
        for node in nodes:
            *skipped, stop = self._path(node)
            table = (starts[stop], len(drawn[stop]) - 2) if stop in drawn else (-1 - stop, 0)
            rounds = sum(self._graph.begins_round[each] for each in skipped)
            arrivals[node, : monte_carlo.ROUNDS + 1] = (*table, rounds)
        arrivals[:, monte_carlo.CHILD], arrivals[:, monte_carlo.VICTIM] = nodes, damage.fighters

        # Each result of a draw is the arrival at its node, with its threshold and any damage filled in.
        parent = np.repeat(np.array(list(drawn), np.int32), sizes)
        child, amount, self._option, threshold = np.concatenate(
            [np.zeros((0, 4), np.int32), *drawn.values()]
        ).T
        target = np.where(
            graph.kind[parent] == DAMAGE, parent, graph.children[graph.first_child[parent] + child]
        )
        hits = np.flatnonzero(graph.kind[target] == DAMAGE)
        hit, children = target[hits], graph.first_child[target[hits]]
        target[hits] = graph.children[children + HURT]
        draws = arrivals[target]
        draws[:, monte_carlo.THRESHOLD] = threshold
        draws[hits, monte_carlo.VICTIM] = graph.fighter[hit]
        draws[hits, monte_carlo.IF_OUT] = graph.children[children + OUT]
        draws[hits, monte_carlo.AMOUNT] = amount[hits] + damage.first_column[graph.subject[hit]]
        self.transitions = np.concatenate([draws, arrivals])

    def options_taken(self, counts: Counts) -> Longs:
        """Returns how often each option was taken, those of the skipped nodes included."""
        graph, found, drawn = self._graph, counts.options.copy(), self._option >= 0
        np.add.at(found, self._option[drawn], counts.taken[: self.arrivals][drawn])
        arrived, timeouts = np.zeros((2, graph.nodes), np.int64)
        np.add.at(arrived, self.transitions[:, monte_carlo.CHILD], counts.taken - counts.knockouts)
        np.add.at(timeouts, self.transitions[:, monte_carlo.CHILD], counts.timeouts)
        for node in np.flatnonzero(arrived).tolist():
            times = arrived[node]
            for skipped in self._path(node)[:-1]:
                if graph.begins_round[skipped]:
                    times = arrived[node] - timeouts[node]
                found[graph.first_option[graph.first_branch[graph.subject[skipped]]]] += times
        return found

    def _path(self, node: int) -> list[int]:
        """Returns the node and those that must follow it, up to one that is drawn, chosen or an ending."""
        path = [node]
        while (following := self._next[path[-1]]) is not None:
            path.append(following)
        return path

    def _is_chance(self, node: int) -> bool:
        graph = self._graph
        return bool(graph.kind[node] == SCENE and graph.fighter[node] == NOBODY and not graph.is_goal[node])

    def _only_child(self, node: int) -> int | None:
        graph = self._graph
        if not self._is_chance(node) or graph.first_child[node + 1] - graph.first_child[node] > 1:
            return None
        # An endless loop has to be stepped through, for its rounds to be counted.
        endless = graph.is_decision[node] and graph.loop[graph.component[node]] == ENDLESS_LOOP
        return None if endless or len(self._terms(node)) > 1 else int(graph.children[graph.first_child[node]])

    def _is_drawn(self, node: int) -> bool:
        return self._graph.kind[node] == DAMAGE or (self._is_chance(node) and self._next[node] is None)

    def _terms(self, node: int) -> list[tuple[int, int, float]]:
        """Lists which child comes next, by which option, and how likely that is."""
        graph, template = self._graph, self._graph.subject[node]
        return [
            (graph.term_child[term], option, graph.branch_chance[branch] * graph.term_chance[term])
            for branch in range(graph.first_branch[template], graph.first_branch[template + 1])
            for option in [graph.first_option[branch]]
            for term in range(graph.first_term[option], graph.first_term[option + 1])
        ]

    def _table(self, node: int) -> Ints:
        """Returns rows of child, amount, option and threshold. Nodes that roll the same dice share them."""
        graph, first_amount = self._graph, self._damage.first_amount
        is_damage = graph.kind[node] == DAMAGE
        children = (
            [node] if is_damage else graph.children[graph.first_child[node] : graph.first_child[node + 1]]
        )
        dealt = [graph.subject[child] if graph.kind[child] == DAMAGE else -1 for child in children]
        key = (-1 if is_damage else graph.subject[node], *dealt)
        if key not in self._shared:
            amounts = [
                [1.0]
                if each < 0
                else self._damage.chance[first_amount[each] : first_amount[each + 1]].tolist()
                for each in dealt
            ]
            results = {
                (child, amount, option): chance * share
                for child, option, chance in ([(0, -1, 1.0)] if is_damage else self._terms(node))
                for amount, share in enumerate(amounts[child])
                if share
            }
            picks, thresholds = _alias_table(list(results.values()))
            rows = np.column_stack([np.array(list(results))[picks], np.repeat(thresholds, 2)])
            self._shared[key] = rows.astype(np.int32)
        return self._shared[key]


def _alias_table(chances: list[float]) -> tuple[list[int], list[int]]:
    """Applies Vose's alias method. Returns the two results of each slot, and where each slot's first ends."""
    slots = 1 << (len(chances) - 1).bit_length()
    shares = [chance * slots for chance in chances] + [0.0] * (slots - len(chances))
    pairs = [[min(slot, len(chances) - 1)] * 2 for slot in range(slots)]
    small = [slot for slot, share in enumerate(shares) if share < 1]
    large = [slot for slot, share in enumerate(shares) if share >= 1]
    while small and large:
        short, long = small.pop(), large[-1]
        pairs[short][1] = long
        shares[long] -= 1 - shares[short]
        if shares[long] < 1:
            small.append(large.pop())
    whole = 1 << monte_carlo.THRESHOLD_BITS
    thresholds = [min(round(share * whole), whole - 1) for share in shares]
    return [pick for pair in pairs for pick in pair], thresholds
