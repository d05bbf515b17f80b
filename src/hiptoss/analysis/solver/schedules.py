"""The order in which a duel's pairs of hit points are solved, and how threads share them."""

import threading

import numpy as np
from numpy.typing import NDArray

from hiptoss.analysis import threads
from hiptoss.analysis.graph.arrays import OVER, Floats, Graph
from hiptoss.analysis.job import Progress
from hiptoss.analysis.kernels.lanes import WIDTH
from hiptoss.analysis.kernels.pairs import solve_pairs
from hiptoss.analysis.kernels.scores import Scores
from hiptoss.analysis.kernels.solver import EVERY_MOVE, solve_strip
from hiptoss.analysis.kernels.strategies import Bench

_NODES_A_CALL = 30_000  # a few milliseconds' work, between looks at Ctrl-C and at the other threads
_WORTH_THREADS = 200_000  # nodes in all
_PAIRS_A_CALL = 8 * WIDTH


class Strips:
    """A strip is sixteen values of a. It needs only the strip before it, so threads follow one another."""

    def __init__(self, graph: Graph, solved: Scores) -> None:
        self.graph = graph
        self.solved = solved
        self.starts = range(1, solved.most_a + 1, WIDTH)
        self.reached = [0] * len(self.starts)  # each strip has done the diagonals below this
        self.done = 0
        self.padded = 0
        self.stopped = False
        self.changed = threading.Condition()
        self.kernel = solve_strip.bound(graph, solved, new_bench(graph, solved), 0, 0, 0)

    def run(self, workers: int, progress: Progress | None) -> None:
        steps = sum(len(self._diagonals(strip)) for strip in range(len(self.starts)))
        self.workers = min(workers, len(self.starts)) if steps * len(self.graph.kind) > _WORTH_THREADS else 1
        if self.workers == 1 and not progress:
            self._work(0)
        else:
            threads.run_together(
                self._work, self.workers, self._stop, progress and (lambda: progress(self.done / steps))
            )

    def _work(self, worker: int) -> None:
        self._pad(worker)
        stride = max(1, _NODES_A_CALL // len(self.graph.kind))
        bench = new_bench(self.graph, self.solved)
        fresh = bench.lanes.copy()
        for strip in range(worker, len(self.starts), self.workers):
            # A strip starts alike whichever thread takes it, so that the last digits do too.
            bench.lanes[:], bench.contenders[:], diagonals = fresh, EVERY_MOVE, self._diagonals(strip)
            for start in diagonals[::stride]:
                end = min(start + stride, diagonals.stop)
                if not self._await(strip, end):
                    return
                self.kernel(self.graph, self.solved, bench, self.starts[strip], start, end)
                with self.changed:
                    self.reached[strip] = end if end < diagonals.stop else len(self.solved.diagonal)
                    self.done += end - start
                    self.changed.notify_all()

    def _await(self, strip: int, end: int) -> bool:
        with self.changed:
            self.changed.wait_for(
                lambda: (
                    self.stopped
                    or (self.padded == self.workers and (not strip or self.reached[strip - 1] >= end))
                )
            )
        return not self.stopped

    def _stop(self) -> None:
        with self.changed:
            self.stopped = True
            self.changed.notify_all()

    def _diagonals(self, strip: int) -> range:
        least = self.starts[strip]
        return range(least + 1, min(least + WIDTH - 1, self.solved.most_a) + self.solved.most_b + 1)

    def _pad(self, worker: int) -> None:
        solved = self.solved
        padding = np.ones(solved.cells)
        firsts = solved.diagonal + np.maximum(1, np.arange(len(solved.diagonal)) - solved.most_b)
        padding[firsts[:, None] - np.arange(1, WIDTH + 1)] = -1.0
        np.array_split(solved.scores.reshape(-1, solved.cells), self.workers)[worker][:] = padding
        with self.changed:
            self.padded += 1
            self.changed.notify_all()


class Levels:
    """With more than one pool: the pairs of each joint height, lowest first, none of which needs another."""

    def __init__(self, graph: Graph, solved: Scores) -> None:
        self.graph = graph
        self.solved = solved
        self.stopped = False

    def run(self, workers: int, progress: Progress | None) -> None:
        graph, solved = self.graph, self.solved
        grid = solved.scores.reshape(solved.most_a + 1, solved.most_b + 1, solved.rows)
        grid[0], grid[:, 0] = -1.0, 1.0
        firsts, seconds = (
            rungs.ravel() + 1 for rungs in np.indices((solved.most_a, solved.most_b), np.int32)
        )
        heights = graph.heights[graph.first_rung[solved.first] + firsts]
        heights += graph.heights[graph.first_rung[solved.second] + seconds]
        order = np.argsort(heights, kind="stable")
        benches = [(new_bench(graph, solved), np.zeros(WIDTH * solved.rows)) for _ in range(workers)]
        fresh, kernel = (
            new_bench(graph, solved),
            solve_pairs.bound(graph, solved, *benches[0], firsts, seconds),
        )
        calls: list[NDArray[np.intp]] = []

        def work(worker: int) -> None:
            bench, sums = benches[worker]
            for pairs in calls[worker::workers]:
                if not self.stopped:
                    # Nothing is left of the last call, so the digits do not depend on who made that.
                    for field in Bench._fields:
                        getattr(bench, field)[:] = getattr(fresh, field)
                    kernel(graph, solved, bench, sums, firsts[pairs], seconds[pairs])

        done = 0
        for level in np.split(order, np.flatnonzero(np.diff(heights[order])) + 1):
            calls, self.stopped = np.split(level, range(_PAIRS_A_CALL, len(level), _PAIRS_A_CALL)), False
            threads.run_together(work, min(workers, len(calls)), lambda: setattr(self, "stopped", True))
            done += len(level)
            if progress:
                progress(done / len(order))


def new_bench(graph: Graph, solved: Scores) -> Bench:
    nodes = len(graph.kind)
    lanes = np.zeros((nodes, WIDTH))
    endings = graph.kind == OVER
    lanes[endings] = solved.payoff[graph.subject[endings], None]
    loop = int(np.diff(graph.first_node).max())
    branches = int(np.diff(graph.first_branch).max())
    return Bench(
        _aligned(lanes.ravel()),
        _aligned(np.zeros(nodes * WIDTH)),
        np.zeros(nodes * WIDTH),
        np.full(nodes, EVERY_MOVE, np.int64),
        np.zeros(nodes, np.int32),
        np.zeros(loop, np.int32),
        np.zeros((loop, branches), np.int32),
        np.zeros((loop, loop)),
        *(np.zeros(loop) for _ in range(3)),
    )


def _aligned(values: Floats) -> Floats:
    """A copy that starts on a cache line, so that no load of lanes straddles two."""
    room = np.empty(len(values) + 8)
    copy = room[-room.ctypes.data // 8 % 8 :][: len(values)]
    copy[:] = values
    return copy
