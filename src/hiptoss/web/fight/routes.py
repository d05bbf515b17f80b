"""A fight's routes are under `/fight/NAME` for the game master, else `/seat/TOKEN`. See docs/web.md."""

import io
from collections.abc import AsyncIterator
from contextlib import aclosing
from http import HTTPStatus
from typing import TypeVar

import segno
from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from hiptoss.core.errors import AnswerError, JournalError, TargetNeededError
from hiptoss.table import answers
from hiptoss.table.display.visibility import state_seen
from hiptoss.table.overrides import SheetRefusedError
from hiptoss.table.settings import DiceMode
from hiptoss.web.fight import questions
from hiptoss.web.fight.master_panel import SHARED_SCREEN
from hiptoss.web.fight.model import OptionFigures
from hiptoss.web.fight.room import Room
from hiptoss.web.fight.session import NOT_YOURS
from hiptoss.web.fight.viewers import Viewer
from hiptoss.web.keys import Seat
from hiptoss.web.open_fights import OpenFights
from hiptoss.web.pages import part, render
from hiptoss.web.refusals import RefusedError

_NOT_SAVED = "The game master's computer could not save that, so it has not happened. Try again."
# The field at fault when the rules refuse an answer that has only one to get wrong.
_FIELDS: dict[type, str] = {answers.DiceAnswer: "shown", answers.Heal: "amount", answers.Hurt: "amount"}


class RequestBody(BaseModel, extra="forbid", frozen=True):
    """This checks the JSON that a route takes."""


class QuestionBody(RequestBody, frozen=True):
    question: str


class AnswerBody(QuestionBody, frozen=True):
    answer: answers.TaggedAnswer | None = None
    line: str | None = None
    like: int | None = None  # the fighter to add one more like


class FiguresBody(QuestionBody, frozen=True):
    answer: answers.MoveAnswer


class TargetBody(QuestionBody, frozen=True):
    fighter: int | None


class SettingsBody(RequestBody, frozen=True):
    dice: DiceMode | None = None
    auto: dict[str, str | None] | None = None
    revealed: bool | None = None


class SeatBody(RequestBody, frozen=True):
    fighter: int | None


B = TypeVar("B", bound=RequestBody)


async def _read(request: Request, kind: type[B]) -> B:
    try:
        return kind.model_validate_json(await request.body())
    except ValidationError as error:
        fields = {_key_at(each["loc"]): each["msg"] for each in error.errors()}
        message = "; ".join(f"{field}: {wrong}" for field, wrong in fields.items())
        raise RefusedError(HTTPStatus.BAD_REQUEST, message, fields) from None


def _key_at(place: tuple[int | str, ...]) -> str:
    """Returns the innermost key of a place in the JSON, which may go on to an index or to a union's type."""
    return next(
        (each for each in reversed(place) if isinstance(each, str) and each not in ("int", "str")), "body"
    )


def _fights(request: Request) -> OpenFights:
    fights: OpenFights = request.app.state.fights
    return fights


async def _room_and_viewer(request: Request) -> tuple[Room, Viewer]:
    fights, viewer = _fights(request), request.state.seat
    return await (fights.room_of_seat(viewer) if viewer else fights.room(request.path_params["name"])), viewer


async def _room_of_master(request: Request) -> Room:
    if request.state.seat:
        raise RefusedError(HTTPStatus.FORBIDDEN, NOT_YOURS)
    return (await _room_and_viewer(request))[0]


def _accepted(asked: str, **more: str) -> Response:
    return JSONResponse({"question": asked, **more})


async def page(request: Request) -> Response:
    if not request.state.seat:
        await _fights(request).open(request.path_params["name"])
    room, viewer = await _room_and_viewer(request)
    return await room.show(viewer, lambda view: render(request, "fight/page.html", view=view))


async def stream(request: Request) -> Response:
    room, viewer = await _room_and_viewer(request)

    async def framed() -> AsyncIterator[str]:
        async with aclosing(room.watch(viewer, lean="lean" in request.query_params)) as updates:
            async for event, text in updates:
                data = text.replace("\r", "").replace("\n", "\ndata: ")
                yield f"event: {event}\ndata: {data}\n\n"

    return StreamingResponse(framed(), media_type="text/event-stream")


async def log(request: Request) -> Response:
    room, viewer = await _room_and_viewer(request)
    lines = await room.call(lambda: room.views.log(room.views.visible(viewer)))
    return PlainTextResponse("".join(f"{line.text}\n" for line in lines))


async def answer(request: Request) -> Response:
    room, viewer = await _room_and_viewer(request)
    body = await _read(request, AnswerBody)
    session, asked, given = room.session, body.question, body.answer
    if [given, body.line, body.like].count(None) != 2:
        raise RefusedError(HTTPStatus.BAD_REQUEST, 'Give exactly one of "answer", "line" and "like".')

    def give() -> None:
        if given:
            session.answer(viewer, asked, given)
        elif viewer:
            raise RefusedError(HTTPStatus.FORBIDDEN, NOT_YOURS)
        elif body.like is None:
            session.say(asked, body.line or "")
        else:
            session.add_one_like(asked, body.like)

    try:
        return _accepted(await room.change(give))
    except AnswerError as error:
        raise RefusedError(HTTPStatus.UNPROCESSABLE_ENTITY, str(error), _at_fault(error, given)) from None
    except JournalError as error:
        raise JournalError(_NOT_SAVED) if viewer else error from None


def _at_fault(error: AnswerError, given: answers.Answer | None) -> dict[str, str]:
    if given and isinstance(error, SheetRefusedError):
        return {each.key: str(each._replace(place="")) for each in error.mistakes if each.key}
    if given and isinstance(error, TargetNeededError):
        return {"target": str(error)}
    if isinstance(given, answers.Hurt) and (given.damage_kind or given.save):
        return {}
    field = _FIELDS.get(type(given)) if given else "line"
    return {field: str(error)} if field else {}


async def figures(request: Request) -> Response:
    room, viewer = await _room_and_viewer(request)
    body, session = await _read(request, FiguresBody), room.session

    def work_out() -> OptionFigures:
        session.check_may_give(viewer, body.question, body.answer)
        state = state_seen(session.state, visible := room.views.visible(viewer))
        return questions.figures(state, state.legal(body.answer.action), visible)

    return JSONResponse({"html": part("fight/figures.html", of=await room.call(work_out))})


async def target(request: Request) -> Response:
    room, viewer = await _room_and_viewer(request)
    body = await _read(request, TargetBody)
    return _accepted(await room.change(lambda: room.session.pick_target(viewer, body.question, body.fighter)))


async def undo(request: Request) -> Response:
    room, body = await _room_of_master(request), await _read(request, QuestionBody)
    return _accepted(await room.change(lambda: room.session.undo(body.question)))


async def redo(request: Request) -> Response:
    room, body = await _room_of_master(request), await _read(request, QuestionBody)
    return _accepted(await room.change(lambda: room.session.redo(body.question)))


async def go_on(request: Request) -> Response:
    room, body = await _room_of_master(request), await _read(request, QuestionBody)
    return _accepted(await room.change(lambda: room.session.go_on(body.question)))


async def hint(request: Request) -> Response:
    room, body = await _room_of_master(request), await _read(request, QuestionBody)
    await room.solver_task.hint(body.question)
    return _accepted(body.question)


async def settings(request: Request) -> Response:
    room, body = await _room_of_master(request), await _read(request, SettingsBody)
    keys, asked, revealed = _fights(request).context.keys, room.session.asked, body.revealed
    if body.dice or body.auto:
        asked = await room.change(lambda: room.session.configure(body.dice, body.auto or {}))
    if revealed is not None:
        asked = await room.change(lambda: keys.reveal(room.id, revealed))
    return _accepted(asked)


async def give_seat(request: Request) -> Response:
    room, body = await _room_of_master(request), await _read(request, SeatBody)
    context, session, fighter = _fights(request).context, room.session, body.fighter

    def give() -> Seat:
        session.state.check_present(fighter)
        seat = context.keys.seats(room.id).get(fighter)
        if not (seat and session.is_valid(seat)):
            name = SHARED_SCREEN if fighter is None else session.state.rules.names[fighter]
            seat = Seat(fight=room.id, fighter=fighter, name=name, identity=session.identity(fighter))
            context.keys.assign(room.id, fighter, seat)
        return seat

    seat = await room.call(give)
    room.refresh(None)
    return _accepted(session.asked, link=context.link(seat))


async def revoke(request: Request) -> Response:
    room, body = await _room_of_master(request), await _read(request, SeatBody)
    keys = _fights(request).context.keys
    return _accepted(await room.change(lambda: keys.assign(room.id, body.fighter, None)))


async def put_away(request: Request) -> Response:
    room = await _room_of_master(request)
    await _fights(request).put_away(room.id.name)
    return _accepted(room.session.asked)


async def qr(request: Request) -> Response:
    room, context = await _room_of_master(request), _fights(request).context
    if not (seat := context.keys.find_seat(request.path_params["seat"])):
        raise RefusedError(HTTPStatus.NOT_FOUND, "There is no such seat.")
    image = io.BytesIO()
    await room.call(lambda: segno.make_qr(context.link(seat)).save(image, "svg", light="#fff", omitsize=True))
    return Response(image.getvalue(), media_type="image/svg+xml")


_GETS = {"": page, "/stream": stream, "/log": log, "/qr/{seat}": qr}
_POSTS = {f"/{post.__name__}": post for post in (answer, figures, target, undo, redo, hint, settings, revoke)}
_POSTS |= {"/seat": give_seat, "/put-away": put_away, "/go-on": go_on}

ROUTES: list[BaseRoute] = [
    route
    for base in ("/fight/{name}", "/seat/{token}")
    for route in (
        *(Route(base + path, get) for path, get in _GETS.items()),
        *(Route(base + path, post, methods=["POST"]) for path, post in _POSTS.items()),
    )
]
