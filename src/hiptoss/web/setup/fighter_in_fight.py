"""The fighter form also adds somebody to a fight in progress, or changes a sheet there."""

from http import HTTPStatus

from anyio import from_thread
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.core.errors import ScenarioError
from hiptoss.sheets import Fighter
from hiptoss.table import answers
from hiptoss.table.overrides import SheetRefusedError, present_sheet
from hiptoss.web.refusals import RefusedError
from hiptoss.web.setup import destinations
from hiptoss.web.setup.fighter_page import fighter_page
from hiptoss.web.setup.forms import form_text, redirect
from hiptoss.web.setup.sheet_edits import changes_between


def page(request: Request, form: FormData) -> Response:
    room = destinations.room_of(request)
    destination, session = destinations.of_fight(room, "hidden" in form), room.session
    state = from_thread.run(room.call, lambda: session.state)
    present = {str(number): number for number in state.present}
    typed = request.query_params.get("number")
    if typed is not None and typed not in present:
        raise RefusedError(HTTPStatus.NOT_FOUND, "That fighter is no longer in the fight.")
    sheet = None
    if typed is not None:
        # With his maximum on the form, the field of hit points is what he has left.
        now = present_sheet(state, present[typed])
        sheet = now.to_dict() | {"max_hp": now.max_hp or now.hp}

    def save(fighter: Fighter) -> Response:
        answer: answers.Answer
        if typed is None or sheet is None:
            answer = answers.Add(fighter.to_dict(), present.get(form_text(form, "after")), destination.hidden)
        elif changes := changes_between(sheet, fighter.to_dict()):
            answer = answers.Edit(present[typed], changes)
        else:
            return redirect(destination.url)
        try:
            from_thread.run(room.change, lambda: session.answer(None, session.asked, answer))
        except SheetRefusedError as error:
            raise ScenarioError(error.mistakes) from None
        return redirect(destination.url)

    order = {key: state.rules.names[number] for key, number in present.items()}
    return fighter_page(request, form, sheet, destination, save, after=None if sheet else order)
