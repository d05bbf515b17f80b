"""The builder's gauge rates a draft in a worker process, for as long as a page keeps asking."""

import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing
from threading import Lock, Semaphore, Thread
from typing import TYPE_CHECKING, Any, NamedTuple

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.analysis.worker_processes import WorkerProcess
from hiptoss.core.errors import HiptossError
from hiptoss.sheets import Scenario
from hiptoss.web.pages import render
from hiptoss.web.setup import drafts
from hiptoss.web.setup.text import sentence

if TYPE_CHECKING:
    from hiptoss.forecast.rating import Rating

IDLE_SECONDS = 3.0  # without a request, after which the page is taken to be closed
_MAX_KEPT = 32
_WORKERS = Semaphore(2)


class RatingQuery(NamedTuple):
    """A query holds all that the gauge's figures depend on."""

    scenario: str  # as TOML
    party: str
    even: str  # the name of the foe whose number is to make the fight even, or ""


class RatingJob:
    """A job sharpens one rating on a thread of its own, and then looks for the even count."""

    def __init__(self, scenario: Scenario, query: RatingQuery, rating: "Rating | None") -> None:
        self.rating = rating
        self.rated = rating is not None
        self.even_count: int | None = None
        self.problem = ""
        self.finished = False
        self.stopped = False
        self.wanted_at = time.monotonic()
        Thread(target=self._run, args=(scenario, query), daemon=True).start()

    def _run(self, scenario: Scenario, query: RatingQuery) -> None:
        try:
            with _WORKERS:
                self._check_wanted()
                with closing(WorkerProcess()) as worker:
                    self._call(worker, _begin, scenario, query.party)
                    while not self.rated and (rating := self._call(worker, _sharpen)):
                        self.rating = rating
                    self.rated = True
                    if query.even:
                        self.even_count = self._call(worker, _even_count, scenario, query.even, query.party)
        except _UnwantedError:
            self.stopped = True
            return
        except HiptossError as error:
            self.problem = sentence(error)
        except Exception:
            logging.getLogger("hiptoss").exception("A rating failed.")
            self.problem = "hiptoss has a fault: its terminal has the details."
        self.finished = True

    def _call(self, worker: WorkerProcess, function: Callable[..., Any], *arguments: object) -> Any:
        self._check_wanted()
        future = worker.submit(function, *arguments)
        while not wait([future], 0.1).done:
            self._check_wanted()
        return future.result()

    def _check_wanted(self) -> None:
        if self.stopped or time.monotonic() - self.wanted_at > IDLE_SECONDS:
            raise _UnwantedError


class _UnwantedError(Exception):
    """Nobody waits for the rating any more."""


_jobs: dict[RatingQuery, RatingJob] = {}  # the last asked for comes last
_latest: dict[str, RatingJob] = {}  # by the id of the draft
_lock = Lock()


def page(request: Request, form: FormData) -> Response:
    """Show the gauge as it stands, without waiting. The page asks again until it is finished."""
    draft = drafts.load(request.path_params["draft"])
    party = draft.rated_side
    foes = {n: draft.fighters[n] for n, side in draft.side_by_number.items() if side != party}
    even = next((number for number in foes if str(number) == request.query_params.get("even")), None)
    try:
        scenario = Scenario.from_dict(draft.written() | {"title": "", "description": ""})
    except HiptossError:
        job = None
    else:
        query = RatingQuery(scenario.to_toml(), party, foes[even]["name"] if even else "")
        job = _job(scenario, query)
    _replace(draft.id, job)
    return render(request, "setup/gauge.html", job=job, foes=foes, even=even, sentence=sentence)


def _job(scenario: Scenario, query: RatingQuery) -> RatingJob:
    with _lock:
        job = _jobs.pop(query, None)
        if not job or (job.stopped and not job.finished):
            alike = (each for key, each in _jobs.items() if key[:2] == query[:2] and each.rated)
            job = RatingJob(scenario, query, next((each.rating for each in alike), None))
        job.wanted_at = time.monotonic()
        _jobs[query] = job
        if len(_jobs) > _MAX_KEPT:
            del _jobs[next(iter(_jobs))]
        return job


def _replace(draft_id: str, job: RatingJob | None) -> None:
    """Stop the work on what the draft was before."""
    with _lock:
        if (before := _latest.pop(draft_id, None)) and before is not job:
            before.stopped = True
        if job and not job.finished:
            _latest[draft_id] = job


# These run in the worker process.


def _begin(kept: dict[str, Any], scenario: Scenario, party: str) -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # taps at the table come first
    from hiptoss.forecast.rating import ratings

    kept["ratings"] = ratings(scenario, party, workers=1)


def _sharpen(kept: dict[str, Any]) -> "Rating | None":
    return next(kept["ratings"], None)


def _even_count(_: dict[str, Any], scenario: Scenario, name: str, party: str) -> int:
    from hiptoss.forecast.rating import even_count

    return even_count(scenario, name, party, workers=1)
