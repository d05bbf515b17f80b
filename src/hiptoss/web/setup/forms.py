"""These helpers read a posted form, and let a page work on files without holding up the fights."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from urllib.parse import urlencode

from anyio import from_thread
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from hiptoss.rulebook import STYLES
from hiptoss.sheets import Scenario
from hiptoss.web.guards import MAX_BYTES
from hiptoss.web.pages import TEMPLATES

_MAX_FIELDS = 10_000
TEMPLATES.globals.update(MAX_BODY=MAX_BYTES, STYLES=STYLES)

Page = Callable[[Request, FormData], Response]


def in_thread(page: Page) -> Callable[[Request], Awaitable[Response]]:
    """Makes an endpoint of a page that may wait for the disk. On a GET its form is empty."""

    async def endpoint(request: Request) -> Response:
        if request.method != "POST":
            return await run_in_threadpool(page, request, FormData())
        async with request.form(
            max_files=_MAX_FIELDS, max_fields=_MAX_FIELDS, max_part_size=MAX_BYTES
        ) as form:
            return await run_in_threadpool(page, request, form)

    return endpoint


def form_text(form: FormData, field: str) -> str:
    value = form.get(field)
    return value if isinstance(value, str) else ""


def form_file(form: FormData, field: str) -> tuple[bytes, str] | None:
    """Returns the contents and the name of an uploaded file, if one was picked."""
    return next(iter(form_files(form, field)), None)


def form_files(form: FormData, field: str) -> list[tuple[bytes, str]]:
    files = form.getlist(field)
    return [
        (file.file.read(), file.filename) for file in files if isinstance(file, UploadFile) and file.filename
    ]


def redirect(url: str, **query: str) -> Response:
    """Goes on to `url`, with those values of the query that are not empty."""
    given = urlencode({key: value for key, value in query.items() if value})
    path, mark, fragment = url.partition("#")
    return RedirectResponse(f"{path}?{given}{mark}{fragment}" if given else url, 303)


def start_fight(request: Request, scenario: Scenario, dice: str, auto: Mapping[str, str]) -> Response:
    fights = request.app.state.fights
    return redirect(
        from_thread.run(partial(fights.begin, scenario, dice=dice, auto=auto, title=scenario.title))
    )
