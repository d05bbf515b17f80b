"""This module keeps large graphs on disk. A graph holds no hit points, so it serves for any of them."""

import gc
import hashlib
import io
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np

from hiptoss.analysis.chance_trees import Budget, TooManyPositionsError
from hiptoss.analysis.disk_cache import CacheEntry
from hiptoss.analysis.graph.flat_graph import FlatGraph, flatten
from hiptoss.analysis.graph.state_graph import StateGraph
from hiptoss.analysis.job import Job

_QUICK_STEPS = 300  # so small a graph is built sooner than it is looked up
_WORTH_KEEPING = 20_000  # steps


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
    """Returns a job's graph, or raises `TooLargeError` if finding it takes more steps, cached or not."""
    with suppress(TooManyPositionsError):
        return flatten(StateGraph(job, Budget(min(steps, _QUICK_STEPS))))
    budget, entry = Budget(steps), CacheEntry("graphs", _key(job))
    if stored := entry.read():
        flat: FlatGraph
        spent, flat = pickle.loads(stored)
        budget.spend(spent)
    else:
        flat = flatten(StateGraph(job, budget))
        if budget.spent >= _WORTH_KEEPING:
            with suppress(OSError):
                entry.write(pickle.dumps((budget.spent, flat)))
    return flat


def _key(job: Job) -> bytes:
    file = io.BytesIO()
    pickler = _RepeatablePickler(file)
    pickler.fast = True  # otherwise the bytes depend on which equal objects are one object
    pickler.dump((_program(), job.machine.without_health(), job.position, job.tactics, job.until))
    return file.getvalue()


class _RepeatablePickler(pickle.Pickler):
    def persistent_id(self, value: object) -> list[str] | None:
        """Puts a set in order, as its own order differs from one process to the next."""
        return sorted(map(repr, value)) if isinstance(value, set | frozenset) else None


@cache
def _program() -> tuple[bytes, str]:
    """Returns a hash of the source, which can change while the version stays, and NumPy's version."""
    folders = os.walk(Path(__file__).parents[2])  # several times quicker than `rglob`
    sources = sorted(
        f"{folder}/{name}" for folder, _, names in folders for name in names if name.endswith(".py")
    )
    return hashlib.sha256(b"\0".join(Path(path).read_bytes() for path in sources)).digest(), np.__version__
