"""The JSON that a fight's routes take."""

from http import HTTPStatus
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from hiptoss.table import answers
from hiptoss.table.referee import DiceMode
from hiptoss.web.refusals import RefusedError


class Body(BaseModel, extra="forbid", frozen=True):
    pass


class Naming(Body, frozen=True):
    question: str


class Answering(Naming, frozen=True):
    answer: answers.Tagged | None = None
    line: str | None = None


class Weighing(Naming, frozen=True):
    answer: answers.MoveAnswer


class Settings(Body, frozen=True):
    dice: DiceMode | None = None
    auto: dict[str, str | None] | None = None
    revealed: bool | None = None


class Seating(Body, frozen=True):
    fighter: int | None


B = TypeVar("B", bound=Body)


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
