"""A study is planned and checked when it is made, and then run."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from functools import cache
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
from hiptoss.lab.report.tables import as_section, table_of
from hiptoss.lab.results import ResultData
from hiptoss.lab.saved_cells import SavedCells

MAX_CELLS = 10_000
MANY_CELLS = 12  # a study of so many may take minutes, and its user is told so first
_POLL_SECONDS = 0.1

Evaluate = Callable[[Sequence[Cell]], list[CellResult]]  # works cells out; a search asks more than once


class StoppedError(HiptossError):
    """The study was stopped through its `stop`. The cells that were finished are saved."""


class Result(ResultData):
    """This is what a study found. It prints as a table, and can be written as JSON, CSV or a report."""

    def to_html(self) -> str:
        """Returns a report with plots, in one file that needs no other."""
        return document.html(self)

    def __repr__(self) -> str:
        return as_text(as_section(self, table_of(self)))

    def _repr_html_(self) -> str:
        return as_html(as_section(self, table_of(self)))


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
        self._best_so_far = ""
        self._cells = cells
        self._make_result = make_result

    def __repr__(self) -> str:
        if isinstance(self._cells, int):
            return f"{self.title}: at most {self.size:,} cells"
        solves = sum(1 for _ in _batches(self._cells))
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
        done: dict[Cell, CellResult] = {}
        tell, stop = progress or (lambda _: None), stop or Event()

        @cache  # a study that is all saved starts no process
        def executor() -> Executor:
            return stack.enter_context(
                closing(LocalExecutor(cores) if cluster is None else DaskExecutor(cluster))
            )

        def evaluate(cells: Sequence[Cell]) -> list[CellResult]:
            for spec, lineups in _by_spec(cells).items():
                found = saved.read(spec)
                done.update({Cell(spec, lineup): found[lineup] for lineup in lineups if lineup in found})
            tell(min(1.0, len(done) / self.size))
            batches = list(_batches([cell for cell in cells if cell not in done]))
            for batch, results in _work_through(batches, executor(), stop) if batches else ():
                finished = dict(zip(batch.lineups, results, strict=True))
                saved.add(batch.spec, finished)
                done.update({Cell(batch.spec, lineup): result for lineup, result in finished.items()})
                tell(min(1.0, len(done) / self.size))
            return [done[cell] for cell in cells]

        with ExitStack() as stack:
            result = self._make_result(evaluate)
        tell(1.0)
        return result


def best_so_far(study: Study) -> str:
    """Says how near a running search has come to its goal. Any other study says nothing."""
    return study._best_so_far and f"Best so far: {study._best_so_far}"


def _work_through(
    batches: Sequence[CellBatch], executor: Executor, stop: Event
) -> Iterator[tuple[CellBatch, list[CellResult]]]:
    waiting, busy = iter(batches), dict[Future[list[CellResult]], CellBatch]()
    while not stop.is_set():
        busy |= {
            executor.start(each, len(batches)): each
            for each in islice(waiting, executor.capacity - len(busy))
        }
        if not busy:
            return
        for future in wait(busy, _POLL_SECONDS, "FIRST_COMPLETED").done:
            yield busy.pop(future), executor.finish(future)
    raise StoppedError("the study was stopped: run it again, and it carries on")


def _by_spec(cells: Sequence[Cell]) -> dict[FightSpec, list[Lineup]]:
    found: dict[FightSpec, list[Lineup]] = {}
    for spec, lineup in dict.fromkeys(cells):
        found.setdefault(spec, []).append(lineup)
    return found


def _batches(cells: Sequence[Cell]) -> Iterator[CellBatch]:
    for spec, lineups in _by_spec(cells).items():
        if spec.one_solve and all(points.hp > 0 for lineup in lineups for points in lineup):
            yield CellBatch(spec, tuple(lineups))
        else:
            yield from (CellBatch(spec, (lineup,)) for lineup in lineups)
