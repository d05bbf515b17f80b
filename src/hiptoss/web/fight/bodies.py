"""These models check the JSON that a fight's routes take."""

from http import HTTPStatus
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from hiptoss.table import answers
from hiptoss.table.settings import DiceMode
from hiptoss.web.refusals import RefusedError


class RequestBody(BaseModel, extra="forbid", frozen=True):
    pass


class QuestionBody(RequestBody, frozen=True):
    question: str


class AnswerBody(QuestionBody, frozen=True):
    answer: answers.TaggedAnswer | None = None
    line: str | None = None


class FiguresBody(QuestionBody, frozen=True):
    answer: answers.MoveAnswer


class SettingsBody(RequestBody, frozen=True):
    dice: DiceMode | None = None
    auto: dict[str, str | None] | None = None
    revealed: bool | None = None


class SeatBody(RequestBody, frozen=True):
    fighter: int | None


B = TypeVar("B", bound=RequestBody)


async def read(request: Request, kind: type[B]) -> B:
    try:
        return kind.model_validate_json(await request.body())
    except ValidationError as error:
        fields = {
            next((part for part in reversed(each["loc"]) if isinstance(part, str)), "body"): each["msg"]
            for each in error.errors()
        }
        message = "; ".join(f"{field}: {wrong}" for field, wrong in fields.items())
        raise RefusedError(HTTPStatus.BAD_REQUEST, message, fields) from None
