"""This module saves finding a graph again: it keeps large ones on disk, and lets variants share work."""

import gc
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import cast

import numpy as np

from hiptoss.analysis.chance_trees import Budget, TooManyPositionsError
from hiptoss.analysis.disk_cache import CacheEntry, key_of
from hiptoss.analysis.graph.flat_graph import FlatGraph, flatten
from hiptoss.analysis.graph.state_graph import StateGraph
from hiptoss.analysis.graph.variants import MAX_RECORDED, MemoizedMachine, Recording
from hiptoss.analysis.job import Job
from hiptoss.core.machine import Machine

_QUICK_STEPS = 300  # so small a graph is built sooner than it is looked up
_WORTH_KEEPING = 20_000  # steps
_MAX_RECORDINGS = 3

_recordings: dict[bytes, Recording] = {}  # those used last come last


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """A graph is a million tuples with no cycles, and looking for some takes a fifth of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_garbage_collection()
def graph_of(job: Job, steps: float) -> FlatGraph:
    """Returns a job's graph, which serves for any hit points. The limit of steps holds, cached or not."""
    budget = Budget(steps)
    if job.initiative_results > steps:
        raise TooManyPositionsError("initiative can put these fighters in too many orders")
    with suppress(TooManyPositionsError):
        return flatten(StateGraph(job, Budget(min(steps, _QUICK_STEPS))))
    entry = CacheEntry(
        "graphs", key_of(np.__version__, job.machine.without_health(), job.position, job.tactics, job.until)
    )
    if stored := entry.read():
        spent, flat = cast(tuple[int, FlatGraph], pickle.loads(stored))
        budget.spend(spent)
        return flat
    variants = key_of(job.machine.without_bonuses())
    recording = _recordings.pop(variants, None) or Recording()
    is_variant = bool(recording.applied)
    flat = flatten(
        StateGraph(job._replace(machine=cast(Machine, MemoizedMachine(job.machine, recording))), budget)
    )
    if len(recording.applied) < MAX_RECORDED:
        _recordings[variants] = recording
        for oldest in list(_recordings)[:-_MAX_RECORDINGS]:
            _recordings.pop(oldest, None)
    if budget.spent >= _WORTH_KEEPING and not is_variant:  # a study's variants would crowd out the rest
        with suppress(OSError):
            entry.write(pickle.dumps((budget.spent, flat)))
    return flat
