"""The ready foes join a draft, or a fight in progress, at one press."""

from functools import cache

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.core.errors import HiptossError
from hiptoss.sheets import Fighter
from hiptoss.sheets.ready import ready_foe, ready_foes
from hiptoss.web.pages import render
from hiptoss.web.refusals import status_of
from hiptoss.web.setup import destinations, text
from hiptoss.web.setup.destinations import on_side
from hiptoss.web.setup.forms import form_text, redirect


def page(request: Request, form: FormData) -> Response:
    """Lists the foes for a fight in progress. The builder has them on its own page."""
    destination = destinations.find(request, form)
    side = form_text(form, "side") or destination.side or (destination.sides or [""])[-1]
    problem, status = "", 200
    if request.method == "POST":
        try:
            destination.add([on_side(find(form_text(form, "add")), form_text(form, "side"))])
            return redirect(destination.url)
        except HiptossError as error:
            problem, status = text.problem(error), status_of(error)
    return render(
        request,
        "setup/foes.html",
        status,
        destination=destination,
        foes=summaries(),
        side=side,
        problem=problem,
    )


def find(name: str) -> Fighter:
    if foe := ready_foe(name):
        return foe
    raise HiptossError("there is no such foe. Pick one from the list")


@cache
def summaries() -> list[text.SheetSummary]:
    return [text.summary(foe.to_dict()) for foe in ready_foes().values()]
