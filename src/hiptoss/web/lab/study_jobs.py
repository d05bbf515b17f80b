"""The studies that the game master has asked for run one at a time, and only while somebody waits."""

import json
import logging
import secrets
import time
from contextlib import closing, suppress
from http import HTTPStatus
from itertools import product
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any, Literal, NamedTuple, Self

from hiptoss.analysis import threads
from hiptoss.analysis.worker_processes import WorkerProcess
from hiptoss.core.errors import HiptossError
from hiptoss.core.files import write_atomically
from hiptoss.lab import Result, StoppedError, Study
from hiptoss.lab.report import document
from hiptoss.lab.study import best_so_far
from hiptoss.table.journal.saved_fights import data_folder
from hiptoss.web.lab import fights
from hiptoss.web.lab.fields import Answers, checked
from hiptoss.web.lab.fights import LabScenario
from hiptoss.web.lab.questions import questions
from hiptoss.web.refusals import RefusedError
from hiptoss.web.setup.text import sentence

IDLE_SECONDS = 30.0
_MAX_KEPT = 8
_KEPT = "What was finished is kept."


class AskedQuestion(NamedTuple):
    fight: LabScenario
    question: str
    typed: Answers
    words: str


class RenderedReport(NamedTuple):
    report: document.StudyReport
    files: dict[str, str]  # by name


class StudyJob:
    """A job runs a study in the background, and knows how far it has come."""

    def __init__(self, asked: AskedQuestion, study: Study, job_id: str = "") -> None:
        self.id = job_id or secrets.token_hex(6)
        self.url = f"/lab/studies/{self.id}"
        self.asked = asked
        self.study = study
        self.stage: Literal["planned", "running", "stopped", "failed", "done"] = "planned"
        self.why = ""  # it stopped or failed
        self.percent = 0
        self.rendered: RenderedReport | None = None
        self._wanted_at = 0.0
        self._stop = Event()
        self._working: Thread | None = None

    @classmethod
    def planned(cls, fight: LabScenario, key: str, typed: Answers, job_id: str = "") -> Self:
        """Plans the study that a form asks for. A refusal names the fields at fault."""
        question = questions(fight.scenario)[key]
        answers = checked(question.fields, typed)
        asked = AskedQuestion(fight, key, typed, question.as_asked(answers))
        return cls(asked, question.plan(fight.scenario, answers), job_id)

    @property
    def best_so_far(self) -> str:
        return best_so_far(self.study)

    def touch(self) -> None:
        self._wanted_at = time.monotonic()

    def start(self) -> None:
        self.touch()
        self.stage, self.why, self._stop = "running", "", Event()
        # Neither thread keeps the server from stopping, and child processes end with the server.
        self._working = Thread(target=self._work, daemon=True)
        self._working.start()
        Thread(target=self._watch, daemon=True).start()

    def cancel(self, why: str = f"You canceled the study. {_KEPT}") -> None:
        """Stops the study, and returns once its processes have ended."""
        if self.stage == "running" and self._working:
            self.why = why
            self._stop.set()
            self._working.join()

    def _watch(self) -> None:
        stop = self._stop
        while not stop.wait(IDLE_SECONDS / 10):
            if time.monotonic() - self._wanted_at > IDLE_SECONDS:
                self.cancel(f"The study paused, as its page was closed. {_KEPT}")

    def _work(self) -> None:
        def note(share: float) -> None:
            self.percent = int(100 * share)

        try:
            with closing(WorkerProcess()) as plotter:
                plotter.submit(_warm_up)
                # One core is left for the fights at the table.
                result = self.study.run(workers=max(1, threads.cores() - 1), progress=note, stop=self._stop)
                drawing = plotter.submit(_render, result)
                while not drawing.done():
                    if self._stop.wait(0.05):
                        raise StoppedError
                self.rendered = drawing.result()
            self.stage = "done"
        except StoppedError:
            self.stage = "stopped"
        except HiptossError as error:
            self.why, self.stage = sentence(error), "failed"
        except Exception:
            logging.getLogger("hiptoss").exception("A study failed.")
            self.why, self.stage = "hiptoss has a fault: its terminal has the details.", "failed"
        finally:
            self._stop.set()


class StudyJobs:
    """The last few questions are kept on disk, as their finished cells are, to go on after a restart."""

    def __init__(self) -> None:
        self._kept: dict[str, StudyJob] = {}
        self._lock = Lock()

    def latest(self) -> list[StudyJob]:
        with self._lock:
            return list(reversed(self._kept.values()))

    @property
    def running(self) -> StudyJob | None:
        return next((job for job in self.latest() if job.stage == "running"), None)

    def add(self, job: StudyJob) -> None:
        with self._lock:
            idle = [each for each in self._kept.values() if each.stage != "running"]
            if len(self._kept) >= _MAX_KEPT:
                del self._kept[min(idle, key=lambda each: each.stage != "planned").id]
            self._kept[job.id] = job
            asked = {
                key: [each.asked.fight.name, each.asked.question, each.asked.typed]
                for key, each in self._kept.items()
            }
            latest = dict([*(_saved() | asked).items()][-2 * _MAX_KEPT :])
            with suppress(OSError):  # the study still runs, but cannot go on after a restart
                _file().parent.mkdir(parents=True, exist_ok=True)
                write_atomically(_file(), json.dumps(latest).encode())

    def find(self, job_id: str) -> StudyJob:
        if job := self._kept.get(job_id):
            job.touch()
            return job
        with suppress(HiptossError, KeyError, TypeError, ValueError):  # its fight may be gone, or changed
            fight, question, typed = _saved()[job_id]
            job = StudyJob.planned(fights.find(fight), question, typed, job_id)
            job.stage, job.why = "stopped", f"This study was asked for earlier. {_KEPT}"
            self.add(job)
            return job
        raise RefusedError(
            HTTPStatus.NOT_FOUND, f"That study is no longer open. Ask its question again in the lab. {_KEPT}"
        )

    def start(self, job: StudyJob) -> None:
        """Starts a job, unless any runs."""
        with self._lock:
            if job.stage != "done" and all(each.stage != "running" for each in self._kept.values()):
                job.start()


def _file() -> Path:
    return data_folder() / "studies.json"


def _saved() -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_file().read_bytes()))
    return {}


def _warm_up(_: dict[str, Any]) -> None:
    from hiptoss.lab.report import plots  # noqa: F401 (loads matplotlib while the study runs)


def _render(_: dict[str, Any], result: Result) -> RenderedReport:
    from hiptoss.lab.report.plots import plot

    outline = document.outline(result)
    files = {"report.html": document.html(result), "table.csv": result.to_csv()}
    files |= {"house-rules.toml": result.house_rules} if result.house_rules else {}
    for (at, chart), width, theme in product(
        enumerate(outline.charts, 1), ("wide", "narrow"), ("light", "dark")
    ):
        files[f"plot-{at}-{width}-{theme}.svg"] = plot(chart, narrow=width == "narrow", dark=theme == "dark")
    return RenderedReport(outline, files)
