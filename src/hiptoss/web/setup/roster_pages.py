"""These pages find, add, change and remove the fighters that are kept between fights."""

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.core.errors import HiptossError
from hiptoss.core.text import folded
from hiptoss.importers.rosters.export import as_csv
from hiptoss.sheets import Fighter
from hiptoss.table.roster import Roster, RosterError, Sheet
from hiptoss.web.pages import render
from hiptoss.web.refusals import status_of
from hiptoss.web.setup import destinations
from hiptoss.web.setup.destinations import ROSTER, Destination, on_side
from hiptoss.web.setup.drafts import next_name
from hiptoss.web.setup.fighter_page import fighter_page
from hiptoss.web.setup.forms import form_text, redirect
from hiptoss.web.setup.text import problem, summary

_PAGE = 48


def roster(request: Request, form: FormData) -> Response:
    search = request.query_params.get("q", "")
    try:
        if name := form_text(form, "remove"):
            Roster().remove(name)
            return redirect("/roster", removed=name, q=search)
        if name := form_text(form, "restore"):
            older = form_text(form, "older")
            free = _free_name(name)  # a namesake may have come since
            Roster().restore(name, older=int(older[:9]) if older.isdecimal() else 0, new_name=free)
            return redirect("/roster", saved=free or name, q=search)
    except HiptossError as error:
        return _show(request, error=error)
    return _show(request)


def pick(request: Request, form: FormData) -> Response:
    """Adds someone from the roster to a draft, or to a fight in progress."""
    destination, query = destinations.find(request, form), request.query_params
    if request.method != "POST":
        return _show(request, destination, side=query.get("side", destination.side))
    side = form_text(form, "side")
    try:
        [name] = destination.add([on_side(Roster().fighter(form_text(form, "add")), side)])
    except HiptossError as error:
        return _show(request, destination, error, side)
    if destination.in_progress:
        return redirect(destination.url)
    place = {key: query.get(key, "") for key in ("q", "page")}
    return redirect(f"{destination.url}/roster", added=name, side=side, **place)


def download(request: Request, form: FormData) -> Response:
    disposition = {"Content-Disposition": 'attachment; filename="roster.csv"'}
    return Response(as_csv(Roster().sheets()).encode(errors="replace"), 200, disposition, "text/csv")


def _show(
    request: Request,
    destination: Destination | None = None,
    error: HiptossError | None = None,
    side: str = "",
) -> Response:
    """Lists the roster. With a destination, the fighters are there to be picked for it."""
    query = request.query_params
    try:
        sheets, removed, readable = Roster().sheets(query.get("q", "")), Roster().removed(), True
    except RosterError as unreadable:
        sheets, removed, readable, error = [], [], False, unreadable
    pages = {str(start // _PAGE + 1): start for start in range(0, len(sheets), _PAGE)}
    start = pages.get(query.get("page", ""), 0)
    return render(
        request,
        "setup/roster.html",
        status_of(error),
        destination=destination,
        fighters=[summary(sheet) for sheet in sheets[start : start + _PAGE]],
        total=len(sheets),
        page=start // _PAGE + 1,
        pages=len(pages),
        removed=[summary(sheet) for sheet in removed],
        side=side,
        readable=readable,
        problem=problem(error) if error else "",
    )


def fighter(request: Request, form: FormData) -> Response:
    """Shows the form of the fighter `name`, of a `copy` of one, or of somebody new."""
    name, copied = request.query_params.get("name"), request.query_params.get("copy")
    sheet: Sheet | None = None
    try:
        if copied and request.method != "POST":
            sheet = Roster().sheet(copied) | {"name": _free_name(copied)}
        elif name:
            sheet = Roster().sheet(name)
    except RosterError as error:
        if request.method != "POST":  # if he has gone meanwhile, saving says so and keeps what was typed
            return _show(request, error=error)

    def save(fighter: Fighter) -> Response:
        if name:
            Roster().replace(name, fighter)
        else:
            Roster().add(fighter, replace=form_text(form, "do") == "replace")
        return redirect("/roster", saved=fighter.name)

    return fighter_page(request, form, sheet, ROSTER, save, is_new=not name)


def _free_name(name: str) -> str | None:
    """Returns another name, like Orc 2, if this one is taken."""
    taken = {folded(sheet["name"]) for sheet in Roster().sheets()}
    return next_name(name, taken) if folded(name) in taken else None
