"""Simulating from a table, on threads."""

import itertools
from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

from hiptoss.analysis import threads
from hiptoss.analysis.graph.arrays import Flat
from hiptoss.analysis.job import Job, Progress
from hiptoss.analysis.kernels import sampler
from hiptoss.analysis.kernels.sampler import Counts, Longs, play_fights
from hiptoss.analysis.kernels.scores import Scores
from hiptoss.analysis.simulator.alias_tables import Layout
from hiptoss.analysis.simulator.sample import MAX_ROUNDS, REACHED, STALEMATE, Sample

T = TypeVar("T")

_ROUNDS_A_CALL = 200_000  # between looks at Ctrl-C
_APART = 16  # words of padding, so that two threads' counts never share a cache line


def sample_table(
    job: Job, flat: Flat, solved: Scores, fights: int, seed: int, workers: int, progress: Progress | None
) -> Sample:
    layout, rounds = Layout(flat.graph, len(job.healths)), job.rounds_left or MAX_ROUNDS
    start = np.array(flat.tops, np.int64)
    counts = [_no_counts(flat, layout, len(start)) for _ in range(workers)]
    fixed = flat.root, start, rounds, seed
    kernel = play_fights.bound(flat.graph, solved, layout.wheels, counts[0], *fixed, 0, 0)
    # The first fights show how long one takes.
    trial = min(fights, _ROUNDS_A_CALL // rounds)
    kernel(flat.graph, solved, layout.wheels, counts[0], *fixed, 0, trial)
    stride = max(1, _ROUNDS_A_CALL * trial // int(counts[0].lengths @ np.arange(MAX_ROUNDS + 1)))
    firsts, stopped = itertools.count(trial, stride), list[bool]()

    def work(worker: int) -> None:
        while not stopped and (first := next(firsts)) < fights:
            kernel(
                flat.graph, solved, layout.wheels, counts[worker], *fixed, first, min(first + stride, fights)
            )

    def watch() -> None:
        if progress:
            progress(sum(int(each.endings.sum()) for each in counts) / fights)

    threads.run_together(work, workers, lambda: stopped.append(True), watch)
    whole = Counts(*(np.sum(parts, axis=0) for parts in zip(*counts, strict=True)))
    return Sample(
        _counted([*flat.endings, REACHED, STALEMATE], whole.endings),
        _counted(itertools.count(), whole.lengths),
        _counted(itertools.count(), whole.lost),
        _counted(itertools.count(), whole.outs),
        _counted(flat.uses, layout.uses(whole)),
    )


def _counted(keys: Iterable[T], counts: Longs) -> Counter[T]:
    return Counter({key: count for key, count in zip(keys, counts.tolist(), strict=False) if count})


def _no_counts(flat: Flat, layout: Layout, fighters: int) -> Counts:
    def zeros(size: int, kind: type = np.int64) -> Any:
        return np.zeros(size + 2 * _APART, kind)[_APART:-_APART]

    ways = len(layout.wheels.ways) // sampler.FIELDS
    counts = Counts(
        endings=zeros(len(flat.endings) + 2),
        lengths=zeros(MAX_ROUNDS + 1),
        lost=zeros(fighters),
        outs=zeros(fighters),
        taken=zeros(ways),
        strides=zeros(len(layout.wheels.strides.steps) // 2),
        out_by=zeros(ways),
        cut_in=zeros(ways),
        uses=zeros(len(flat.uses)),
        left=zeros(fighters + 1),
        worth=zeros(np.diff(flat.graph.first_child).max(), np.float64),
    )
    counts.left[-1] = 1
    return counts
