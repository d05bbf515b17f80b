"""Solving a duel: laying out the arrays, and sharing the work among the cores."""

import threading

import numpy as np

from hiptoss.analysis import threads
from hiptoss.analysis.graph import HARM, OVER, PLAY, Flat, Floats, Graph, Ints, terms_of
from hiptoss.analysis.job import Job, Progress
from hiptoss.analysis.kernels.lanes import WIDTH
from hiptoss.analysis.kernels.scores import Scores
from hiptoss.analysis.kernels.solver import EVERY_MOVE, solve_strip
from hiptoss.analysis.kernels.strategies import Bench
from hiptoss.core.errors import TooLargeError

MOST_BYTES = 2_000_000_000

_SMALL_LOOP = 24  # rests
_NODES_A_CALL = 30_000  # a few milliseconds' work, between looks at Ctrl-C and at the other threads
_WORTH_THREADS = 200_000  # nodes in all


def solve_duel(job: Job, flat: Flat, workers: int | None = None, progress: Progress | None = None) -> Scores:
    """Scores and best moves for every pair of hit points up to the job's."""
    solved = _laid_out(job, flat)
    _Strips(flat.graph, solved).run(workers or threads.cores(), progress)
    return solved


def unsolved() -> Scores:
    """For kernels to be given when nobody chooses."""
    none = np.zeros(0, np.int32)
    floats, picks = np.zeros(0), np.zeros(0, np.uint8)
    return Scores(
        0,
        0,
        0,
        0,
        0,
        np.zeros(0, np.int64),
        floats,
        none,
        none,
        none,
        floats,
        none,
        none,
        picks,
        none,
        floats,
    )


def _laid_out(job: Job, flat: Flat) -> Scores:
    graph, (first, second) = flat.graph, job.standing
    most_a, most_b = job.endurances[first], job.endurances[second]
    sums = np.arange(most_a + most_b + 1)
    least = np.maximum(1, sums - most_b)
    lengths = np.maximum(0, np.minimum(most_a, sums - 1) - least + 1) + 2 * WIDTH
    ends = np.cumsum(lengths, dtype=np.int64)
    cells = int(ends[-1])

    chooses = (graph.kind == PLAY) & (graph.who >= 0)
    harms, picks = _where(graph.kind == HARM), chooses & _picks_a_child(graph, flat)
    parents = np.repeat(np.arange(len(graph.kind)), np.diff(graph.first_child))
    kept = graph.is_rest.astype(bool)
    kept[graph.children[(chooses & ~picks)[parents]]] = True  # replies are worked out again from these
    kept &= graph.kind == PLAY
    kept[graph.children[graph.first_child[harms]]] = True
    scored, picking = _where(kept), _where(picks)

    size = cells * (8 * len(scored) + len(picking))
    try:
        if size > MOST_BYTES:
            raise MemoryError
        scores, moves = np.empty(cells * len(scored)), np.zeros(cells * len(picking), np.uint8)
    except MemoryError:
        limit = (
            f"the limit is {MOST_BYTES / 1e9:g} GB"
            if size > MOST_BYTES
            else "this computer has not that much free"
        )
        raise TooLargeError(
            f"solving {most_a:,} against {most_b:,} hit points "
            f"takes {size / 1e9:,.1f} GB of memory, and {limit}"
        ) from None
    side = job.machine.sides[first]
    payoff = np.array(
        [0.0 if over.winner is None else 1.0 if over.winner == side else -1.0 for over in flat.endings]
    )
    diagonal = ends - lengths + WIDTH - least
    rows = _rows(scored, len(kept)), _rows(picking, len(kept))
    return Scores(
        first,
        second,
        most_a,
        most_b,
        cells,
        diagonal,
        payoff,
        harms,
        scored,
        rows[0],
        scores,
        picking,
        rows[1],
        moves,
        *_shortcuts(graph),
    )


def _picks_a_child(graph: Graph, flat: Flat) -> Ints:
    """By node: whether its options are moves, which are its children in order."""
    is_move = np.array([use.kind == "move" for use in flat.uses] + [False])
    form = np.where(graph.kind == PLAY, graph.subject, 0)
    found: Ints = is_move[graph.option_use[graph.first_option[graph.first_branch[form]]]]
    return found


def _shortcuts(graph: Graph) -> tuple[Ints, Floats]:
    """For each small loop with no choice in it: the matrix that turns a first sweep into the last."""
    firsts, matrices = np.full(len(graph.loops), -1, np.int32), [np.zeros(0)]
    for component in np.flatnonzero(graph.loops == 1):
        nodes = range(graph.first_node[component], graph.first_node[component + 1])
        rests = [node for node in nodes if graph.is_rest[node]]
        if len(rests) > _SMALL_LOOP or any(
            graph.kind[node] == PLAY and graph.who[node] >= 0 for node in nodes
        ):
            continue
        # How much of each rest's score, before a sweep, is in each node's after it.
        shares = dict(zip(rests, np.eye(len(rests)), strict=True))
        for node in nodes:
            ways = _harmless_ways(graph, node)
            shares[node] = sum(
                (chance * shares[child] for child, chance in ways if child in nodes), np.zeros(len(rests))
            )
        firsts[component] = sum(map(len, matrices))
        matrices.append(np.linalg.inv(np.eye(len(rests)) - [shares[rest] for rest in rests]).ravel())
    return firsts, np.concatenate(matrices)


def _harmless_ways(graph: Graph, node: int) -> list[tuple[int, float]]:
    children = graph.children[graph.first_child[node] :]
    if graph.kind[node] == HARM:
        return [(int(children[0]), graph.amount_chance[graph.first_amount[graph.subject[node]]])]
    return [(int(children[at]), chance) for at, _, chance in terms_of(graph, node)]


def _where(flags: Ints) -> Ints:
    return np.flatnonzero(flags).astype(np.int32)


def _rows(nodes: Ints, count: int) -> Ints:
    rows = np.full(count, -1, np.int32)
    rows[nodes] = np.arange(len(nodes))
    return rows


class _Strips:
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
        self.kernel = solve_strip.bound(graph, solved, self._bench(), 0, 0, 0)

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
        bench = self._bench()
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
        for rows in np.array_split(solved.scores.reshape(-1, solved.cells), self.workers)[
            worker : worker + 1
        ]:
            rows[:] = padding
        with self.changed:
            self.padded += 1
            self.changed.notify_all()

    def _bench(self) -> Bench:
        graph, nodes = self.graph, len(self.graph.kind)
        lanes = np.zeros((nodes, WIDTH))
        endings = graph.kind == OVER
        lanes[endings] = self.solved.payoff[graph.subject[endings], None]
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
