"""These are the lab's addresses. All are the game master's."""

import asyncio
from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.core.files import text_from_bytes
from hiptoss.core.limits import MAX_FILE_BYTES
from hiptoss.lab.study import MANY_CELLS
from hiptoss.sheets import scenario_from_bytes
from hiptoss.sheets.house_rules import rules_from_text
from hiptoss.web.lab import fights
from hiptoss.web.lab.fields import Answers, errors_at
from hiptoss.web.lab.fights import LabScenario
from hiptoss.web.lab.questions import questions
from hiptoss.web.lab.study_jobs import StudyJob, StudyJobs
from hiptoss.web.pages import render
from hiptoss.web.refusals import RefusedError, status_of
from hiptoss.web.setup import drafts
from hiptoss.web.setup.forms import form_file, form_text, in_thread, redirect
from hiptoss.web.setup.text import rules_name, sentence

_PACE_SECONDS = 0.4  # between two replies about a running study
_TYPES = {"csv": "text/csv", "html": "text/html", "svg": "image/svg+xml", "toml": "application/toml"}


def routes() -> list[Route]:
    pages, both = _LabPages(), ["GET", "POST"]
    return [
        Route("/lab", in_thread(pages.lab), methods=both),
        Route("/lab/studies/{id}", in_thread(pages.study), methods=both),
        Route("/lab/studies/{id}/progress", pages.progress),
        Route("/lab/studies/{id}/{file}", pages.file),
    ]


class _LabPages:
    def __init__(self) -> None:
        self._jobs = StudyJobs()

    def lab(self, request: Request, form: FormData) -> Response:
        query, posted = request.query_params, request.method == "POST"
        if "study" in query:
            asked = self._jobs.find(query["study"]).asked
            return _form(request, asked.fight, asked.question, asked.typed)
        try:
            if "fight" not in query:
                return redirect(_uploaded(form).url) if posted else self._fights(request)
            fight = fights.find(query["fight"])
        except HiptossError as error:
            return self._fights(request, error)
        offered = questions(fight.scenario)
        if (question := query.get("question")) not in offered or question is None:
            return render(request, "lab/questions.html", fight=fight, questions=offered)
        return self._plan(request, fight, question, form) if posted else _form(request, fight, question, {})

    def study(self, request: Request, form: FormData) -> Response:
        job = self._jobs.find(request.path_params["id"])
        if request.method != "POST":
            return render(request, "lab/study.html", job=job, stage=job.stage, busy=self._jobs.running)
        if form_text(form, "do") == "run":
            self._jobs.start(job)
        elif form_text(form, "do") == "cancel":
            job.cancel()
        elif form_text(form, "do") == "fight" and job.rendered and "house-rules.toml" in job.rendered.files:
            rules = rules_from_text(job.rendered.files["house-rules.toml"], "house rules")
            fight = job.asked.fight.scenario.model_copy(update={"rulings": {}}).under(rules)  # it has them
            return redirect(drafts.load(fights.keep(fight).name).url)
        return redirect(job.url)

    async def progress(self, request: Request) -> Response:
        job = await run_in_threadpool(self._jobs.find, request.path_params["id"])
        if job.stage == "running":
            await asyncio.sleep(_PACE_SECONDS)
        return JSONResponse({"stage": job.stage, "percent": job.percent, "best": job.best_so_far})

    def file(self, request: Request) -> Response:
        job, name = self._jobs.find(request.path_params["id"]), request.path_params["file"]
        if not job.rendered or name not in job.rendered.files:
            raise RefusedError(HTTPStatus.NOT_FOUND, "The study has no such file.")
        kind = name.rpartition(".")[2]
        saved_as = {"content-disposition": f'attachment; filename="hiptoss-{job.asked.question}.{kind}"'}
        return Response(
            job.rendered.files[name], headers={} if kind == "svg" else saved_as, media_type=_TYPES[kind]
        )

    def _fights(self, request: Request, error: HiptossError | None = None) -> Response:
        return render(
            request,
            "lab/fights.html",
            status_of(error),
            examples=fights.examples().values(),
            set_ups=fights.set_ups(),
            jobs=self._jobs.latest(),
            upload=error if isinstance(error, ScenarioError) else None,
            problem=sentence(error) if error and not isinstance(error, ScenarioError) else "",
            sentence=sentence,
            rules_name=rules_name,
        )

    def _plan(self, request: Request, fight: LabScenario, key: str, form: FormData) -> Response:
        question = questions(fight.scenario)[key]
        values = {field.key: form_text(form, field.key) for field in question.fields if field.key in form}
        try:
            # A browser forgets a picked file, so its text takes the place of what was pasted.
            if key == "house-rules" and (file := form_file(form, "file")):
                with errors_at("rules"):
                    values["rules"] = text_from_bytes(file[0], MAX_FILE_BYTES)
            job = StudyJob.planned(fight, key, values)
        except RefusedError as error:
            return _form(request, fight, key, values, error.fields)
        self._jobs.add(job)
        if job.study.size < MANY_CELLS:  # a larger one first shows its size
            self._jobs.start(job)
        return redirect(job.url)


def _form(
    request: Request, fight: LabScenario, key: str, values: Answers, faults: Answers | None = None
) -> Response:
    shown = {
        "fight": fight,
        "question": questions(fight.scenario)[key],
        "values": values,
        "faults": faults or {},
    }
    return render(request, "lab/form.html", 422 if faults else 200, key=key, **shown)


def _uploaded(form: FormData) -> LabScenario:
    if not (file := form_file(form, "scenario")):
        raise HiptossError("no file was picked. Pick a scenario in TOML or JSON")
    return fights.keep(scenario_from_bytes(*file))
