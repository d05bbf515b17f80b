"""An executor has cells worked out: by child processes here, or by the workers of a Dask cluster."""

import logging
from concurrent.futures import Future
from typing import Any, NamedTuple

from hiptoss.analysis.worker_processes import WorkerProcess
from hiptoss.core.errors import HiptossError, JobError
from hiptoss.core.text import printable, quoted
from hiptoss.core.version import __version__
from hiptoss.lab.cells import CellResult, FightSpec, Lineup

CONNECT_SECONDS = 5.0
_QUEUED = 256  # tasks at a scheduler at once: enough to keep a large cluster busy


class CellBatch(NamedTuple):
    """One solve or one simulation answers all these cells."""

    spec: FightSpec
    lineups: tuple[Lineup, ...]
    version: str = __version__  # of the hiptoss that asks


class LocalExecutor:
    def __init__(self, cores: int) -> None:
        self.capacity = cores  # how many tasks may be under way at once
        self._idle: list[WorkerProcess] = []
        self._busy: dict[Future[list[CellResult]], WorkerProcess] = {}

    def start(self, task: CellBatch, among: int) -> Future[list[CellResult]]:
        """`among` is how many tasks there are to share the cores."""
        child = self._idle.pop() if self._idle else WorkerProcess()
        future = child.submit(_work, task, max(1, self.capacity // among))
        self._busy[future] = child
        return future

    def finish(self, future: Future[list[CellResult]]) -> list[CellResult]:
        self._idle.append(self._busy.pop(future))
        return future.result()

    def close(self) -> None:
        for child in (*self._idle, *self._busy.values()):
            child.close()


class DaskExecutor:
    """Dask gives the tasks of a worker that is lost to the others."""

    capacity = _QUEUED

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise JobError(
                'a cluster needs Dask: install hiptoss with its extra, "hiptoss[cluster]"'
            ) from None
        connect: Any = distributed.Client
        if not address.strip():  # Dask would start a cluster of its own
            raise JobError("the cluster's address is empty: give the one that its scheduler printed")
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError):
            raise JobError(
                f"no Dask scheduler answers at {quoted(address)}: start one with `dask scheduler`, "
                "and give the address that it prints"
            ) from None
        self._executor = self._client.get_executor(pure=False)
        if not self._client.nthreads():
            logging.getLogger("hiptoss").warning("The cluster has no workers yet: waiting for one.")

    def start(self, task: CellBatch, among: int) -> Future[list[CellResult]]:
        try:
            future: Future[list[CellResult]] = self._executor.submit(_work, {}, task, 1)
        except Exception as error:
            raise _failure(error) from None
        return future

    def finish(self, future: Future[list[CellResult]]) -> list[CellResult]:
        try:
            return future.result()
        except HiptossError:
            raise
        except Exception as error:
            raise _failure(error) from None

    def close(self) -> None:
        self._client.close()


Executor = LocalExecutor | DaskExecutor


def _failure(error: Exception) -> JobError:
    cause = printable(f"{type(error).__name__}: {error}"[:200])
    return JobError(
        f"the cluster failed ({cause}). See that its scheduler and workers run, with hiptoss {__version__}, "
        "and start the study again: finished cells are saved"
    )


def _work(_: dict[str, Any], task: CellBatch, cores: int) -> list[CellResult]:
    if task.version != __version__:
        raise JobError(f"a worker has hiptoss {__version__}: install {task.version} on every worker")
    from hiptoss.lab import worker  # loads NumPy

    return worker.work_out(task.spec, task.lineups, cores)
