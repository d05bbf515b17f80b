"""These routes serve the handouts of a fight or a draft. A seat gets the reference and its own cards only.

GET BASE/handouts         the list
GET BASE/handouts/rules   the reference
GET BASE/handouts/NUMBER  a fighter's cards. This and the last take ?format=markdown
"""

from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from hiptoss.handouts.cards import cards
from hiptoss.handouts.page import as_html, as_markdown, style
from hiptoss.handouts.reference import reference
from hiptoss.rulebook import Rulebook
from hiptoss.sheets import Fighter
from hiptoss.sheets.feats import check_feats
from hiptoss.table.state import State
from hiptoss.web.fight.viewers import fight_url, seat_url
from hiptoss.web.pages import render
from hiptoss.web.refusals import RefusedError
from hiptoss.web.setup import drafts

_STYLESHEET = "/static/handout.css"  # the content security policy allows no inline style
_REFERENCE = "rules"


class _Printable(NamedTuple):
    """This is what one viewer may print."""

    base: str
    book: Rulebook
    fighters: Mapping[str, Fighter]  # by the number in his address


async def _printable(request: Request) -> _Printable:
    if "draft" in request.path_params:
        return await run_in_threadpool(_of_a_draft, request.path_params["draft"])
    fights, seat = request.app.state.fights, request.state.seat
    if not seat:
        await fights.open(request.path_params["name"])
    room = await (fights.room_of_seat(seat) if seat else fights.room(request.path_params["name"]))
    state = await room.call(lambda: room.session.state)
    shown = [fighter for fighter in state.present if not seat or fighter == seat.fighter]
    return _Printable(
        seat_url(seat) if seat else fight_url(room.id.name),
        state.rules.book,
        {str(fighter): _sheet_now(state, fighter, seated=bool(seat)) for fighter in shown},
    )


def _sheet_now(state: State, fighter: int, *, seated: bool) -> Fighter:
    """A sheet gets the health that he has now. A seat's copy lacks what is for the game master."""
    sheet, health = state.rules.all_stats[fighter].sheet, state.healths[fighter]
    now: dict[str, object] = {"hp": max(0, health.hp), "max_hp": health.max_hp}
    if sheet.vitality is not None:
        now |= {"vitality": health.vitality, "max_vitality": health.max_vitality}
    return sheet.model_copy(update=now | ({"notes": (), "morale": None} if seated else {}))


def _of_a_draft(draft_id: str) -> _Printable:
    """Leaves out each sheet that has a mistake, as it has no numbers to print."""
    draft = drafts.load(draft_id)
    book, fighters = draft.rulebook, {}
    for number, sheet in draft.fighters.items():
        reading = Fighter.read(sheet | {"side": None, "count": None})
        fighter = Fighter.partial(reading)
        check_feats(fighter, book, reading)
        if not reading.mistakes:
            fighters[str(number)] = fighter
    return _Printable(draft.url, book, fighters)


async def index(request: Request) -> Response:
    printable = await _printable(request)
    return render(
        request, "handouts.html", printable=printable, reference=_REFERENCE, seated=bool(request.state.seat)
    )


async def handout(request: Request) -> Response:
    printable, which = await _printable(request), request.path_params["which"]
    if which != _REFERENCE and which not in printable.fighters:
        raise RefusedError(HTTPStatus.NOT_FOUND, "There is no such handout.")

    def printed() -> Response:
        page = (
            reference(printable.book, list(printable.fighters.values()))
            if which == _REFERENCE
            else cards(printable.fighters[which], printable.book)
        )
        if request.query_params.get("format") == "markdown":
            return Response(as_markdown(page), media_type="text/markdown")
        return HTMLResponse(as_html(page, _STYLESHEET))

    return await run_in_threadpool(printed)


def stylesheet(_: Request) -> Response:
    return Response(style(), media_type="text/css")


ROUTES = [
    Route(_STYLESHEET, stylesheet),
    *(
        Route(base + path, page)
        for base in ("/fight/{name}", "/seat/{token}", "/setup/drafts/{draft}")
        for path, page in (("/handouts", index), ("/handouts/{which}", handout))
    ),
]
