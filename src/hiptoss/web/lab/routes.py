"""The lab's addresses. All are the game master's."""

import asyncio
from http import HTTPStatus

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.sheets import scenario_from_bytes
from hiptoss.sheets.limits import MAX_FILE_BYTES
from hiptoss.sheets.text_files import text_from_bytes
from hiptoss.web.lab import fights
from hiptoss.web.lab.fields import Answers, blaming, checked
from hiptoss.web.lab.fights import Fight
from hiptoss.web.lab.questions import questions
from hiptoss.web.lab.study_jobs import Asked, Trial, Trials
from hiptoss.web.pages import render
from hiptoss.web.refusals import RefusedError
from hiptoss.web.setup.forms import form_text, in_thread, redirect, status_of
from hiptoss.web.setup.text import rules_name, sentence

_PACE_SECONDS = 0.4  # between one word of progress and the next
_TYPES = {"csv": "text/csv", "html": "text/html", "svg": "image/svg+xml"}


def routes() -> list[Route]:
    pages, both = _Pages(), ["GET", "POST"]
    return [
        Route("/lab", in_thread(pages.lab), methods=both),
        Route("/lab/studies/{id}", in_thread(pages.study), methods=both),
        Route("/lab/studies/{id}/progress", pages.progress),
        Route("/lab/studies/{id}/{file}", pages.file),
    ]


class _Pages:
    def __init__(self) -> None:
        self._trials = Trials()

    def lab(self, request: Request, form: FormData) -> Response:
        query, posted = request.query_params, request.method == "POST"
        if "study" in query:
            asked = self._trials.find(query["study"]).asked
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
        trial = self._trials.find(request.path_params["id"])
        if request.method != "POST":
            return render(
                request, "lab/study.html", trial=trial, stage=trial.stage, busy=self._trials.running
            )
        if form_text(form, "do") == "run":
            self._trials.start(trial)
        elif form_text(form, "do") == "cancel":
            trial.cancel()
        return redirect(trial.url)

    async def progress(self, request: Request) -> Response:
        trial = self._trials.find(request.path_params["id"])
        if trial.stage == "running":
            await asyncio.sleep(_PACE_SECONDS)
        return JSONResponse({"stage": trial.stage, "percent": trial.percent})

    async def file(self, request: Request) -> Response:
        trial, name = self._trials.find(request.path_params["id"]), request.path_params["file"]
        if not trial.findings or name not in trial.findings.files:
            raise RefusedError(HTTPStatus.NOT_FOUND, "The study has no such file.")
        kind = name.rpartition(".")[2]
        saved_as = {"content-disposition": f'attachment; filename="hiptoss-{trial.asked.question}.{kind}"'}
        return Response(
            trial.findings.files[name], headers={} if kind == "svg" else saved_as, media_type=_TYPES[kind]
        )

    def _fights(self, request: Request, error: HiptossError | None = None) -> Response:
        return render(
            request,
            "lab/fights.html",
            status_of(error) if error else 200,
            examples=fights.examples().values(),
            set_ups=fights.set_ups(),
            trials=self._trials.latest(),
            upload=error if isinstance(error, ScenarioError) else None,
            problem=sentence(error) if error and not isinstance(error, ScenarioError) else "",
            sentence=sentence,
            rules_name=rules_name,
        )

    def _plan(self, request: Request, fight: Fight, key: str, form: FormData) -> Response:
        question = questions(fight.scenario)[key]
        values = {field.key: form_text(form, field.key) for field in question.fields if field.key in form}
        try:
            # A browser forgets a picked file, so its text takes the place of what was pasted.
            if key == "house-rules" and isinstance(file := form.get("file"), UploadFile) and file.filename:
                with blaming("rules"):
                    values["rules"] = text_from_bytes(file.file.read(MAX_FILE_BYTES + 1), MAX_FILE_BYTES)
            answers = checked(question.fields, values)
            study = question.plan(fight.scenario, answers)
        except RefusedError as error:
            return _form(request, fight, key, values, error.fields)
        trial = Trial(Asked(fight, key, values, question.as_asked(answers)), study)
        self._trials.add(trial)
        return redirect(trial.url)


def _form(
    request: Request, fight: Fight, key: str, values: Answers, faults: Answers | None = None
) -> Response:
    return render(
        request,
        "lab/form.html",
        422 if faults else 200,
        fight=fight,
        action=f"{fight.url}&question={key}",
        question=questions(fight.scenario)[key],
        values=values,
        faults=faults or {},
    )


def _uploaded(form: FormData) -> Fight:
    file = form.get("scenario")
    if not isinstance(file, UploadFile) or not file.filename:
        raise HiptossError("no file was picked. Pick a scenario in TOML or JSON")
    return fights.keep(scenario_from_bytes(file.file.read(MAX_FILE_BYTES + 1), file.filename))
