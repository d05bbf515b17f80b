"""This module runs a Monte Carlo simulation: from the state graph if that is small, or else by stepping."""

from collections.abc import Generator
from contextlib import ExitStack, closing
from itertools import chain, count, pairwise, takewhile
from math import inf
from typing import Any

from hiptoss.analysis import threads
from hiptoss.analysis.job import Job, Progress
from hiptoss.analysis.simulator.sample import Sample
from hiptoss.analysis.simulator.stepping import Stepper
from hiptoss.analysis.smart.tactic import Smart
from hiptoss.analysis.solver.best_play import BestPlay
from hiptoss.analysis.tactics import BEST, FIXED, SMART
from hiptoss.analysis.worker_processes import WorkerProcess, first_done
from hiptoss.core.errors import TooLargeError

_STEPS_A_FIGHT = 15  # worth spending on a graph, for each fight that it will speed up
_STEPS_FOR_A_DUEL = 400_000  # whatever the number of fights
_FIGHTS_A_CALL = 50
_FIRST_BATCHES = (0, 10, 25)
_WORTH_PROCESSES = 4000  # fights, times the number of fighters


def simulate(
    job: Job, fights: int, seed: int, workers: int | None = None, progress: Progress | None = None
) -> Sample:
    """The method is picked from the job alone, so that one seed gives one result on any number of workers."""
    workers, seed = workers or threads.cores(), seed % 2**63
    if all(tactic in (*FIXED, BEST) for tactic in job.tactics):
        from hiptoss.analysis.simulator.compiled import simulate_compiled  # stepping needs no NumPy
        from hiptoss.analysis.solver.exact import Exact

        try:
            steps = max(fights * _STEPS_A_FIGHT, _STEPS_FOR_A_DUEL * job.is_duel)
            exact = Exact(job, workers, steps=inf if job.plays_best else steps)
            return simulate_compiled(exact, fights, seed, workers, progress)
        except TooLargeError:
            if job.plays_best:
                raise
    with closing(stepped_samples(job, fights, seed, workers)) as samples:
        for sample in samples:
            if progress:
                progress(sample.endings.total() / fights)
    return sample


def stepped_samples(job: Job, fights: int, seed: int, workers: int | None) -> Generator[Sample, None, None]:
    """Steps the machine through the fights, and yields the one sample each time that it has grown."""
    workers, seed = workers or threads.cores(), seed % 2**63
    # The first few batches are small, so that something can be shown soon.
    starts = takewhile(
        lambda first: first < fights, chain(_FIRST_BATCHES, count(_FIGHTS_A_CALL, _FIGHTS_A_CALL))
    )
    batches = (range(first, end) for first, end in pairwise(chain(starts, [fights])))
    sample, kept = Sample(), dict[str, Any]()
    # Best play against another tactic would be solved again in every process.
    if workers == 1 or job.plays_best or fights * len(job.healths) < _WORTH_PROCESSES:
        _prepare(kept, job)
        for batch in batches:
            sample.add(_play(kept, seed, batch))
            yield sample
        return
    with ExitStack() as stack:
        processes = [stack.enter_context(closing(WorkerProcess())) for _ in range(workers)]
        busy = {process.submit(_prepare, job): process for process in processes}
        while busy:
            done = first_done(busy)
            process = busy.pop(done)
            sample.add(done.result())
            if following := next(batches, None):
                busy[process.submit(_play, seed, following)] = process
            if sample.endings:
                yield sample


def _prepare(kept: dict[str, Any], job: Job) -> Sample:
    if SMART in job.tactics:
        smart = Smart(job.machine, job.position, job.healths)
        job = job._replace(tactics=tuple(smart if tactic == SMART else tactic for tactic in job.tactics))
    if job.plays_best:
        best = BestPlay(job)
        job = job._replace(tactics=tuple(best if tactic == BEST else tactic for tactic in job.tactics))
    kept["stepper"] = Stepper(job)
    return Sample()


def _play(kept: dict[str, Any], seed: int, fights: range) -> Sample:
    stepper: Stepper = kept["stepper"]
    return stepper.sample(seed, fights)
