"""The builder's gauge rates a draft in a worker process, for as long as a page keeps asking."""

import logging
import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from contextlib import closing
from textwrap import shorten
from threading import Lock, Semaphore, Thread
from typing import Any, NamedTuple

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.analysis.worker_processes import WorkerProcess
from hiptoss.core.errors import HiptossError, listed
from hiptoss.sheets import Scenario
from hiptoss.table.display.menu import percent
from hiptoss.web.pages import render
from hiptoss.web.setup import drafts
from hiptoss.web.setup.text import sentence

_IDLE_SECONDS = 3.0  # without a request, after which the page is taken to be closed
_MAX_KEPT = 32
_WORKERS = Semaphore(2)


class RatingQuery(NamedTuple):
    """A query holds all that a job's answer depends on."""

    scenario: str  # as TOML
    party: str
    foe: str = ""  # with one, the job looks for his even count in place of the rating


class RatingJob:
    """A job takes ever better answers to one query from a worker process, on a thread of its own."""

    def __init__(self, scenario: Scenario, query: RatingQuery) -> None:
        self.answer: object = None
        self.problem = ""
        self.finished = False
        self.stopped = False
        self.draft_id = ""  # of the draft that asked for it last
        self.wanted_at = time.monotonic()
        Thread(target=self._run, args=(scenario, query), daemon=True).start()

    def _run(self, scenario: Scenario, query: RatingQuery) -> None:
        try:
            with _WORKERS:
                if self._is_wanted():
                    self._work(scenario, query)
        except HiptossError as error:
            self.problem, self.finished = sentence(error), True
        except Exception:
            logging.getLogger("hiptoss").exception("A rating failed.")
            self.problem = "The rating failed. The window in which hiptoss runs has the details."
            self.finished = True

    def _work(self, scenario: Scenario, query: RatingQuery) -> None:
        with closing(WorkerProcess()) as worker:
            future = worker.submit(_first_answer, scenario, query)
            while self._is_wanted() and not self.finished:
                if not wait([future], timeout=0.1).done:
                    continue
                if answer := future.result():
                    self.answer, future = answer, worker.submit(_next_answer)
                else:
                    self.finished = True

    def _is_wanted(self) -> bool:
        if time.monotonic() - self.wanted_at > _IDLE_SECONDS:
            self.stopped = True
        return not self.stopped


_jobs: dict[RatingQuery, RatingJob] = {}  # the last asked for comes last
_lock = Lock()


def page(request: Request, form: FormData) -> Response:
    """Shows the gauge as it stands, without waiting. The page asks again until it is finished."""
    draft = drafts.load(request.path_params["draft"])
    party = draft.rated_side
    foes = {number: draft.fighters[number] for number, side in draft.side_by_number.items() if side != party}
    even = next((number for number in foes if str(number) == request.query_params.get("even")), None)
    query = job = even_job = None
    try:
        scenario = Scenario.from_dict(draft.written() | {"title": "", "description": ""})
    except HiptossError:
        pass  # the builder shows the mistakes
    else:
        query = RatingQuery(scenario.to_toml(), party)
        job = _job(draft.id, scenario, query)
        even_job = _job(draft.id, scenario, query._replace(foe=foes[even]["name"])) if even else None
    _stop_outdated(draft.id, query)
    wording = {"sentence": sentence, "percent": percent, "ignored_in_brief": ignored_in_brief}
    return render(
        request, "setup/gauge.html", 200, job=job, even_job=even_job, foes=foes, even=even, **wording
    )


def ignored_in_brief(lines: Sequence[str]) -> str:
    """Sums up the notes that were not played. Spells come first, as they change a fight the most."""
    casters = [line.partition(": spells: ")[0] for line in lines if ": spells: " in line]
    first = f"the spells of {listed(casters)}" if casters else shorten(lines[0], 40, placeholder="…")
    more = len(lines) - (len(casters) or 1)
    return first + f", and {more} more" * bool(more)


def _job(draft_id: str, scenario: Scenario, query: RatingQuery) -> RatingJob:
    with _lock:
        job = _jobs.pop(query, None)
        if not job or (job.stopped and not job.finished):
            job = RatingJob(scenario, query)
        job.draft_id, job.wanted_at = draft_id, time.monotonic()
        _jobs[query] = job
        if len(_jobs) > _MAX_KEPT:
            del _jobs[next(iter(_jobs))]
        return job


def _stop_outdated(draft_id: str, current: RatingQuery | None) -> None:
    with _lock:
        for query, job in _jobs.items():
            if job.draft_id == draft_id and query._replace(foe="") != current:
                job.stopped = True


# These two run in the worker process.


def _first_answer(kept: dict[str, Any], scenario: Scenario, query: RatingQuery) -> object:
    if hasattr(os, "nice"):
        os.nice(5)  # taps at the table come first
    from hiptoss.forecast.rating import even_counts, ratings

    if query.foe:
        kept["answers"] = even_counts(scenario, query.foe, query.party, workers=1)
    else:
        kept["answers"] = ratings(scenario, query.party, workers=1)
    return _next_answer(kept)


def _next_answer(kept: dict[str, Iterator[object]]) -> object:
    return next(kept["answers"], None)
