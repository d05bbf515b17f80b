"""This module sets the order in which states of health are solved, and shares them among threads."""

import threading
from collections.abc import Callable
from math import prod

import numpy as np

from hiptoss.analysis import threads
from hiptoss.analysis.job import Progress
from hiptoss.analysis.kernels import loader
from hiptoss.analysis.kernels.arrays import Floats, Longs
from hiptoss.analysis.kernels.backward_induction import Layer, solve_states, solve_strip
from hiptoss.analysis.kernels.graph import ENDING, DamageTables, Graph
from hiptoss.analysis.kernels.markov_chains import MAX_CHAIN_STATES, MarkovChain
from hiptoss.analysis.kernels.scores import Scores
from hiptoss.analysis.kernels.simd import WIDTH
from hiptoss.analysis.kernels.strategy_iteration import Workspace
from hiptoss.core.errors import TooLargeError

_NODES_A_CALL = 30_000  # a few milliseconds' work, between looks at Ctrl-C and at the other threads
_WORTH_THREADS = 200_000  # nodes in all
_WORKSPACE_NODES = 1_000_000  # of all threads together: about 400 MB
_STATES_A_CALL = 8 * WIDTH


def fill_scores(
    graph: Graph,
    damage: DamageTables,
    solved: Scores,
    layers: list[Layer],
    workers: int,
    progress: Progress | None,
) -> None:
    workers = min(workers, 1 + _WORKSPACE_NODES // graph.nodes)
    if solved.first >= 0:
        _Strips(graph, damage, solved, layers[0]).run(workers, progress)
    else:
        _solve_layers(graph, damage, solved, layers, workers, progress)


class _Strips:
    """A strip is sixteen values of a. It needs only the strip before it, so the threads form a pipeline."""

    def __init__(self, graph: Graph, damage: DamageTables, solved: Scores, layer: Layer) -> None:
        self.arrays = graph, damage, solved, layer
        self.solved = solved
        self.rows = layer.stored.size
        self.nodes = graph.nodes
        most_a, self.most_b = int(layer.top[solved.first]), int(layer.top[solved.second])
        self.strips = [  # the diagonals of each
            range(least + 1, min(least + WIDTH - 1, most_a) + self.most_b + 1)
            for least in range(1, most_a + 1, WIDTH)
        ]
        self.reached = [0] * len(self.strips)  # each strip has done the diagonals below this
        self.done = 0
        self.padded = 0
        self.stopped = False
        self.changed = threading.Condition()

    def run(self, workers: int, progress: Progress | None) -> None:
        steps = sum(map(len, self.strips))
        workers = min(workers, len(self.strips)) if steps * self.nodes > _WORTH_THREADS else 1
        self.kernels = [
            loader.bind(solve_strip, *self.arrays, _new_workspace(*self.arrays[:3])) for _ in range(workers)
        ]
        if workers == 1 and not progress:
            self._work(0)
        else:
            threads.run_together(
                self._work, workers, self._stop, progress and (lambda: progress(self.done / steps))
            )

    def _work(self, worker: int) -> None:
        self._pad(worker)
        batch = max(1, _NODES_A_CALL // self.nodes)
        for strip in range(worker, len(self.strips), len(self.kernels)):
            diagonals = self.strips[strip]
            for start in diagonals[::batch]:
                end = min(start + batch, diagonals.stop)
                if not self._await(strip, end):
                    return
                _check(self.kernels[worker](diagonals.start - 1, start, end))
                with self.changed:
                    self.reached[strip] = end if end < diagonals.stop else len(self.solved.diagonal)
                    self.done += end - start
                    self.changed.notify_all()

    def _await(self, strip: int, end: int) -> bool:
        def is_ready() -> bool:
            return self.padded == len(self.kernels) and (not strip or self.reached[strip - 1] >= end)

        with self.changed:
            self.changed.wait_for(lambda: self.stopped or is_ready())
        return not self.stopped

    def _stop(self) -> None:
        with self.changed:
            self.stopped = True
            self.changed.notify_all()

    def _pad(self, worker: int) -> None:
        diagonal = self.solved.diagonal
        if self.rows:
            rows = self.solved.scores.reshape(self.rows, -1)
            padding = np.ones(rows.shape[1])
            firsts = diagonal + np.maximum(1, np.arange(len(diagonal)) - self.most_b)
            padding[firsts[:, None] - np.arange(1, WIDTH + 1)] = -1.0
            np.array_split(rows, len(self.kernels))[worker][:] = padding
        with self.changed:
            self.padded += 1
            self.changed.notify_all()


def _solve_layers(
    graph: Graph,
    damage: DamageTables,
    solved: Scores,
    layers: list[Layer],
    workers: int,
    progress: Progress | None,
) -> None:
    workspaces = [_new_workspace(graph, damage, solved) for _ in range(workers)]
    sizes = np.bincount(solved.layer).tolist()
    done, total = 0, sum(prod(layer.top.tolist()) * nodes for layer, nodes in zip(layers, sizes, strict=True))
    for layer, nodes in zip(layers, sizes, strict=True):
        kernels = [loader.bind(solve_states, graph, damage, solved, layer, each) for each in workspaces]
        for states in _wavefronts(damage, layer):
            _solve_wavefront(kernels if len(states) * nodes > _WORTH_THREADS else kernels[:1], states)
            done += len(states) * nodes
            if progress:
                progress(done / total)


def _wavefronts(damage: DamageTables, layer: Layer) -> list[Longs]:
    """Groups a layer's states by their total endurance, lowest first. None leads to one of its group."""
    sums = np.zeros(1, np.int32)
    for first, top in zip(damage.first_row.tolist(), layer.top.tolist(), strict=False):
        if top > 1:
            sums = np.add.outer(damage.endurance[first + 1 : first + 1 + top], sums).ravel()
    order = np.argsort(sums, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(sums[order])) + 1)


def _solve_wavefront(kernels: list[Callable[..., bool]], states: Longs) -> None:
    firsts, stopped = iter(range(0, len(states), _STATES_A_CALL)), threading.Event()

    def work(worker: int) -> None:
        while not stopped.is_set() and (first := next(firsts, None)) is not None:
            batch = states[first : first + _STATES_A_CALL]
            _check(kernels[worker](batch, len(batch)))

    if len(kernels) == 1:
        work(0)
    else:
        threads.run_together(work, len(kernels), stopped.set)


def _check(solved: bool) -> None:
    if not solved:
        raise TooLargeError("this fight can pass through too many positions with nobody hurt")


def new_chain(graph: Graph) -> MarkovChain:
    """Returns room for the largest loop."""
    states = min(MAX_CHAIN_STATES, int(np.diff(graph.first_node).max()))
    return MarkovChain(np.zeros(states * states), np.zeros(states), np.zeros(states), np.zeros(states))


def _new_workspace(graph: Graph, damage: DamageTables, solved: Scores) -> Workspace:
    scores, endings = _aligned_zeros(graph.nodes * WIDTH), graph.kind == ENDING
    scores.reshape(-1, WIDTH)[endings] = solved.payoff[graph.subject[endings], None]
    chain, branches = new_chain(graph), int(np.diff(graph.first_branch).max())
    return Workspace(
        scores=scores,
        hurt=_aligned_zeros(graph.nodes * WIDTH),
        moves=_aligned_zeros(graph.nodes * WIDTH),
        contenders=np.zeros(graph.nodes, np.int64),
        needed=np.zeros(graph.nodes, np.int32),
        short_list=np.zeros(graph.nodes, np.int32),
        health=np.zeros(damage.fighters, np.int64),
        offsets=np.zeros(len(damage.chance), np.int64),
        weights=np.zeros(len(damage.chance)),
        states=np.zeros(len(solved.score_stride), np.int64),
        branches=branches,
        options=np.zeros(len(chain.values) * branches, np.int32),
        chain=chain,
    )


def _aligned_zeros(size: int) -> Floats:
    """Returns an array that starts on a cache line, so that no vector straddles two."""
    room = np.zeros(size + 8)
    return room[-room.ctypes.data // 8 % 8 :][:size]
