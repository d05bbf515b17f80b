"""For a small duel with no choices: runs of several exchanges, each drawn in one step.

The likeliest runs are lengthened until there are enough of them (Tunstall's method), so that every draw
tells about as much as it can. A run that would end the fight is gone through one way at a time.
"""

from collections.abc import Mapping
from heapq import heappop, heappush

import numpy as np

from hiptoss.analysis.graph.arrays import Ints
from hiptoss.analysis.kernels import sampler
from hiptoss.analysis.kernels.sampler import DIGIT, LONGEST_RUN, RUN_SLOTS, Strides
from hiptoss.analysis.simulator.alias import alias_table

MAX_WHEELS = 8

Results = Mapping[int, list[tuple[int, float]]]  # for each wheel, by its first slot: each way and its chance


def no_strides() -> Strides:
    return Strides(np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.int32))


def strides_of(ways: Ints, results: Results) -> Strides:
    if len(results) > MAX_WHEELS or any(len(each) > RUN_SLOTS for each in results.values()):
        return no_strides()
    leads_to = ways[:, sampler.SLOTS].tolist()
    starts = {wheel: number * 2 * RUN_SLOTS for number, wheel in enumerate(results)}
    after = np.array([starts.get(wheel, 0) for wheel in leads_to], np.int32)
    # What each way takes off the two fighters and the rounds. One that leads off the wheels takes all.
    cost = ways[:, sampler.AMOUNT].astype(np.int64) << (DIGIT * ways[:, sampler.VICTIM].clip(max=1))
    rounds = np.where(ways[:, sampler.SLOTS] < 0, 1 << (DIGIT - 2), ways[:, sampler.ROUNDS])
    cost = np.append(cost + (rounds.astype(np.int64) << (2 * DIGIT)), 0)

    steps, runs = [], []
    for wheel in results:
        chances, found = zip(*_runs(wheel, results, leads_to), strict=True)
        picks, thresholds = alias_table(list(chances), RUN_SLOTS)
        padded = np.array([run + (-1,) * (LONGEST_RUN - len(run)) for run in found], np.int32)[picks]
        last = np.array([run[-1] for run in found])[picks]
        steps.append(
            np.stack([thresholds.astype(np.int64) << 32 | after[last], cost[padded].sum(axis=1)], axis=1)
        )
        runs.append(padded)
    return Strides(np.concatenate(steps).ravel(), np.concatenate(runs).ravel(), after)


def _runs(wheel: int, results: Results, leads_to: list[int]) -> list[tuple[float, tuple[int, ...]]]:
    growing: list[tuple[float, tuple[int, ...]]] = [(-1.0, ())]
    done: list[tuple[float, tuple[int, ...]]] = []
    while growing:
        less, run = heappop(growing)
        further = results.get(leads_to[run[-1]] if run else wheel)
        if further and len(run) < LONGEST_RUN and len(growing) + len(done) + len(further) <= RUN_SLOTS:
            for way, chance in further:
                heappush(growing, (less * chance, (*run, way)))
        else:
            done.append((-less, run))
    return done
