"""This module runs a Monte Carlo simulation: from the state graph if that is small, or else by stepping."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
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
_MAX_BATCH = 50  # fights
_EFFORT_OF_A_BATCH = 2500
_WORTH_PROCESSES = 20  # batches


def simulate(
    job: Job, fights: int, seed: int, workers: int | None = None, progress: Progress | None = None
) -> Sample:
    """The method is picked from the job alone, so that one seed gives one result on any number of workers."""
    workers, seed = threads.usable(workers), seed % 2**63
    steps = inf if job.plays_best else max(fights * _STEPS_A_FIGHT, _STEPS_FOR_A_DUEL * job.is_duel)
    if all(tactic in (*FIXED, BEST) for tactic in job.tactics) and job.initiative_results <= steps:
        from hiptoss.analysis.simulator.compiled import simulate_compiled  # stepping needs no NumPy
        from hiptoss.analysis.solver.exact import Exact

        try:
            return simulate_compiled(Exact(job, workers, steps=steps), fights, seed, workers, progress)
        except TooLargeError:
            if job.plays_best:
                raise
    with closing(stepped_samples(job, fights, seed, workers)) as samples:
        for sample in samples:
            if progress:
                progress(sample.fights / fights)
    return sample


def stepped_samples(job: Job, fights: int, seed: int, workers: int | None) -> Generator[Sample, None, None]:
    """Steps the machine through the fights, and yields the one sample each time that it has grown.

    It grows in the same steps on any number of workers, so a caller who stops early still gets one result.
    """
    workers, seed, sample = threads.usable(workers), seed % 2**63, Sample()
    size = min(_MAX_BATCH, max(1, _EFFORT_OF_A_BATCH // job.effort))
    batches = (range(first, min(first + size, fights)) for first in range(0, fights, size))
    # Best play against another tactic would be solved again in every process.
    if workers == 1 or job.plays_best or fights < _WORTH_PROCESSES * size:
        stepper = _stepper(job)
        parts = (stepper.sample(seed, batch) for batch in batches)
    else:
        parts = _played_in_processes(job, seed, batches, workers)
    with closing(parts):
        for part in parts:
            sample.add(part)
            yield sample


def _stepper(job: Job) -> Stepper:
    if SMART in job.tactics:
        smart = Smart(job.machine, job.position, job.healths)
        job = job._replace(tactics=tuple(smart if tactic == SMART else tactic for tactic in job.tactics))
    if job.plays_best:
        best = BestPlay(job)
        job = job._replace(tactics=tuple(best if tactic == BEST else tactic for tactic in job.tactics))
    return Stepper(job)


def _played_in_processes(
    job: Job, seed: int, batches: Iterator[range], workers: int
) -> Generator[Sample, None, None]:
    """Gives each batch to whichever process is free, and yields their samples in order."""
    with ExitStack() as stack:
        processes = [stack.enter_context(closing(WorkerProcess())) for _ in range(workers)]
        busy = {
            process.submit(_play, seed, batch, job): process
            for process, batch in zip(processes, batches, strict=False)
        }
        in_order = deque(busy)
        while busy:
            done = first_done(busy)
            process = busy.pop(done)
            if not done.exception() and (batch := next(batches, None)):
                in_order.append(process.submit(_play, seed, batch))
                busy[in_order[-1]] = process
            while in_order and in_order[0].done():
                yield in_order.popleft().result()


def _play(kept: dict[str, Any], seed: int, fights: range, job: Job | None = None) -> Sample:
    """Runs in a worker process, which is sent the job only with its first batch."""
    if job:
        kept["stepper"] = _stepper(job)
    stepper: Stepper = kept["stepper"]
    return stepper.sample(seed, fights)
