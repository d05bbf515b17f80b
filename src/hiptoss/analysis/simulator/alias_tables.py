"""Lays a table out for the simulator, and reads from its counts how often each move was used."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hiptoss.analysis.graph.arrays import HARM, OVER, PLAY, Graph, Ints, terms_of
from hiptoss.analysis.graph.state_graph import NEW_ROUND, NOBODY, REACHED
from hiptoss.analysis.kernels import sampler
from hiptoss.analysis.kernels.sampler import Counts, Longs, Wheels
from hiptoss.analysis.simulator.alias import alias_table
from hiptoss.analysis.simulator.strides import no_strides, strides_of
from hiptoss.core.errors import TooLargeError

MAX_WAYS = 4_000_000


class _Wheel(NamedTuple):
    """By way, for all nodes of one form whose children deal the same dice."""

    child: Ints  # which of the node's
    amount: Ints
    use: Ints
    threshold: Ints
    results: list[tuple[int, float]]  # one way for each result, with its whole chance


class Layout:
    """Nodes at which nothing is drawn or chosen are stepped over, and their moves counted afterwards."""

    def __init__(self, graph: Graph, fighters: int) -> None:
        self.graph = graph
        self._lists = Graph(*(array.tolist() for array in graph))  # quicker to read one item at a time
        nodes = range(len(graph.kind))
        self._next = [self._only_child(node) for node in nodes]
        self._wheels: dict[tuple[int, ...], _Wheel] = {}
        spun = {node: self._wheel(node) for node in nodes if self._is_drawn(node)}
        sizes = [len(wheel.child) for wheel in spun.values()]
        if sum(sizes) > MAX_WAYS:
            raise TooLargeError("this fight has too many ways to go")
        starts = dict(zip(spun, np.cumsum([0, *sizes]).tolist(), strict=False))

        arrivals = np.zeros((len(nodes), sampler.FIELDS), np.int32)
        for node in nodes:
            *passed, stop = self._chain(node)
            slots = (starts[stop], len(spun[stop].child) - 2) if stop in spun else (-1 - stop, 0)
            arrivals[node, : sampler.ROUNDS + 1] = (
                *slots,
                sum(self._lists.mark[n] == NEW_ROUND for n in passed),
            )
        arrivals[:, sampler.CHILD], arrivals[:, sampler.VICTIM] = nodes, fighters

        parent = np.repeat(list(spun), sizes).astype(np.int32)
        child, amount, use, threshold = (
            np.concatenate([np.zeros(0, np.int32), *(wheel[field] for wheel in spun.values())])
            for field in range(4)
        )
        target = np.where(
            graph.kind[parent] == HARM, parent, graph.children[graph.first_child[parent] + child]
        )
        harms = graph.kind[target] == HARM
        first = np.where(harms, graph.first_child[target], 0)
        ways = arrivals[np.where(harms, graph.children[first], target)]
        ways[harms, sampler.VICTIM] = graph.who[target[harms]]
        ways[harms, sampler.IF_OUT] = graph.children[first[harms] + 1]
        ways[:, sampler.AMOUNT], ways[:, sampler.THRESHOLD] = amount, threshold
        ways[harms, sampler.AMOUNT] += graph.first_fall[graph.subject[target[harms]]]
        self._use = use
        every_way, strides = np.concatenate([ways, arrivals]), no_strides()
        chooses = np.any((graph.kind == PLAY) & (graph.who != NOBODY))
        if fighters == 2 and not chooses and not len(graph.falls):
            played = (node for node in spun if graph.kind[node] == PLAY)
            results = {
                starts[n]: [(starts[n] + way, chance) for way, chance in spun[n].results] for n in played
            }
            strides = strides_of(every_way, results) if results else strides
        self.wheels = Wheels(every_way.ravel(), len(ways), strides)

    def uses(self, counts: Counts) -> Longs:
        graph, found = self._lists, counts.uses.copy()
        taken, runs = counts.taken.copy(), self.wheels.strides.runs
        np.add.at(taken, runs[runs >= 0], np.repeat(counts.strides, sampler.LONGEST_RUN)[runs >= 0])
        drawn = self._use >= 0
        np.add.at(found, self._use[drawn], taken[: len(drawn)][drawn])
        child = self.wheels.ways[sampler.CHILD :: sampler.FIELDS]
        arrived, cut = np.zeros((2, len(graph.kind)), np.int64)
        np.add.at(arrived, child, taken - counts.out_by)
        np.add.at(cut, child, counts.cut_in)
        for node in np.flatnonzero(arrived).tolist():
            times = arrived[node]
            for passed in self._chain(node)[:-1]:
                if graph.mark[passed] == NEW_ROUND:
                    times = arrived[node] - cut[node]
                use = graph.option_use[graph.first_option[graph.first_branch[graph.subject[passed]]]]
                if use != NOBODY:
                    found[use] += times
        return found

    def _chain(self, node: int) -> list[int]:
        chain = [node]
        while (following := self._next[chain[-1]]) is not None:
            chain.append(following)
        return chain

    def _only_child(self, node: int) -> int | None:
        graph = self._lists
        if graph.kind[node] in (HARM, OVER) or graph.who[node] != NOBODY or graph.mark[node] == REACHED:
            return None
        if graph.first_child[node + 1] - graph.first_child[node] > 1 or len(terms_of(graph, node)) > 1:
            return None
        # An endless loop has to be stepped through, for its rounds to be counted.
        endless = graph.is_rest[node] and graph.loops[graph.component[node]] == 2
        return None if endless else int(graph.children[graph.first_child[node]])

    def _is_drawn(self, node: int) -> bool:
        graph = self._lists
        if graph.kind[node] == HARM:
            return True
        stops = graph.kind[node] == OVER or graph.who[node] != NOBODY or graph.mark[node] == REACHED
        return not stops and self._next[node] is None

    def _wheel(self, node: int) -> _Wheel:
        graph = self._lists
        is_harm = graph.kind[node] == HARM
        children = (
            [node] if is_harm else graph.children[graph.first_child[node] : graph.first_child[node + 1]]
        )
        dealt = [graph.subject[child] if graph.kind[child] == HARM else -1 for child in children]
        key = (-1 if is_harm else graph.subject[node], *dealt)
        if key not in self._wheels:
            results = [
                (child, amount, use, chance * share)
                for child, use, chance in ([(0, NOBODY, 1.0)] if is_harm else terms_of(graph, node))
                for amount, share in enumerate(self._amounts(dealt[child]))
                if share
            ]
            chances = [result[-1] for result in results]
            picks, thresholds = alias_table(chances)
            child, amount, use = np.array([result[:-1] for result in results], np.int32)[picks].T
            one_of_each = {pick: (way, chances[pick]) for way, pick in enumerate(picks)}
            self._wheels[key] = _Wheel(child, amount, use, thresholds, list(one_of_each.values()))
        return self._wheels[key]

    def _amounts(self, distribution: int) -> Sequence[float]:
        first = self._lists.first_amount
        return (
            [1.0]
            if distribution < 0
            else list(self._lists.amount_chance[first[distribution] : first[distribution + 1]])
        )
