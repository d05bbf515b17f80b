"""A study is planned and checked when it is made, and then run."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from functools import cached_property
from itertools import islice
from pathlib import Path
from threading import Event

from hiptoss.analysis import threads
from hiptoss.core.errors import HiptossError, TooLargeError
from hiptoss.forecast.query import MAX_WORKERS, within
from hiptoss.forecast.report import as_html, as_text
from hiptoss.lab.cells import Cell, CellResult, FightSpec, Lineup
from hiptoss.lab.executors import CellBatch, DaskExecutor, Executor, LocalExecutor
from hiptoss.lab.report import document
from hiptoss.lab.results import ResultData, sections_of
from hiptoss.lab.saved_cells import SavedCells

MAX_CELLS = 10_000
_POLL_SECONDS = 0.1

Evaluate = Callable[[Sequence[Cell]], list[CellResult]]  # works cells out; a search asks more than once


class StoppedError(HiptossError):
    """The study was stopped through its `stop`. The cells that were finished are saved."""


class Result(ResultData):
    """This is what a study found. It prints as a table, and can be written as JSON, CSV or a report."""

    def to_html(self) -> str:
        """Return a report with plots, in one file that needs no other."""
        return document.html(self)

    def __repr__(self) -> str:
        return "\n\n".join(map(as_text, sections_of(self)))

    def _repr_html_(self) -> str:
        return "".join(map(as_html, sections_of(self)))


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooLargeError(f"this study has {cells:,} cells, and the limit is {MAX_CELLS:,}: ask for fewer")


class Study:
    """The lab's functions, such as `sweep`, each make a study. Nothing is worked out before `run`."""

    def __init__(
        self, title: str, cells: Sequence[Cell] | int, make_result: Callable[[Evaluate], Result]
    ) -> None:
        """A search gives the most cells that it may ask for, in place of the cells."""
        self.title = title
        self.size: int = cells if isinstance(cells, int) else len(cells)
        """How many cells it has at most: each is one fight."""
        check_size(self.size)
        self._cells = cells
        self._make_result = make_result

    def __repr__(self) -> str:
        if isinstance(self._cells, int):
            return f"{self.title}: at most {self.size:,} cells"
        solves = sum(1 for _ in _tasks(self._cells))
        shared = f", from {solves:,} solve{'s' * (solves > 1)}" if solves < len(set(self._cells)) else ""
        return f"{self.title}: {self.size:,} cell{'s' * (self.size > 1)}{shared}"

    def run(
        self,
        *,
        workers: int | None = None,
        cluster: str | None = None,
        save_in: str | os.PathLike[str] | None = None,
        progress: Callable[[float], None] | None = None,
        stop: Event | None = None,
    ) -> Result:
        """Works out the cells that are not saved yet, on `workers` cores or at a Dask `cluster`'s address.

        `progress` is told the share that is done. Setting `stop`, from any thread, raises `StoppedError`.
        """
        cores = within("workers", workers, MAX_WORKERS) or threads.cores()
        saved = SavedCells(None if save_in is None else Path(save_in))

        def count(done: int) -> None:
            if progress:
                progress(min(1.0, done / self.size))

        with ExitStack() as stack:

            def new_executor() -> Executor:
                return stack.enter_context(
                    closing(LocalExecutor(cores) if cluster is None else DaskExecutor(cluster))
                )

            result = self._make_result(_StudyRun(saved, new_executor, count, stop or Event()).evaluate)
        count(self.size)
        return result


class _StudyRun:
    def __init__(
        self,
        saved: SavedCells,
        new_executor: Callable[[], Executor],
        count: Callable[[int], None],
        stop: Event,
    ) -> None:
        self._saved = saved
        self._new_executor = new_executor
        self._count = count
        self._stop = stop
        self._done: dict[Cell, CellResult] = {}

    @cached_property
    def _executor(self) -> Executor:
        """It is made only when it is needed, so a study that is all saved starts no process."""
        return self._new_executor()

    def evaluate(self, cells: Sequence[Cell]) -> list[CellResult]:
        for spec, lineups in _by_spec(cells).items():
            found = self._saved.read(spec)
            self._done |= {Cell(spec, lineup): found[lineup] for lineup in lineups if lineup in found}
        self._count(len(self._done))
        if tasks := list(_tasks([cell for cell in cells if cell not in self._done])):
            self._work_through(tasks)
        return [self._done[cell] for cell in cells]

    def _work_through(self, tasks: Sequence[CellBatch]) -> None:
        executor, waiting = self._executor, iter(tasks)
        busy: dict[Future[list[CellResult]], CellBatch] = {}
        while not self._stop.is_set():
            busy |= {
                executor.start(task, len(tasks)): task
                for task in islice(waiting, executor.capacity - len(busy))
            }
            if not busy:
                return
            for future in wait(busy, _POLL_SECONDS, "FIRST_COMPLETED").done:
                self._keep(busy.pop(future), executor.finish(future))
        raise StoppedError("the study was stopped: run it again, and it carries on")

    def _keep(self, task: CellBatch, results: Sequence[CellResult]) -> None:
        finished = dict(zip(task.lineups, results, strict=True))
        self._saved.add(task.spec, finished)
        self._done |= {Cell(task.spec, lineup): outcome for lineup, outcome in finished.items()}
        self._count(len(self._done))


def _by_spec(cells: Sequence[Cell]) -> dict[FightSpec, list[Lineup]]:
    found: dict[FightSpec, list[Lineup]] = {}
    for spec, lineup in dict.fromkeys(cells):
        found.setdefault(spec, []).append(lineup)
    return found


def _tasks(cells: Sequence[Cell]) -> Iterator[CellBatch]:
    for spec, lineups in _by_spec(cells).items():
        if spec.one_solve and all(points.hp > 0 for lineup in lineups for points in lineup):
            yield CellBatch(spec, tuple(lineups))
        else:
            yield from (CellBatch(spec, (lineup,)) for lineup in lineups)
