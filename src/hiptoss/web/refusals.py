"""A request that is refused is told why."""

from collections.abc import Mapping
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from hiptoss.core.errors import HiptossError, JournalError
from hiptoss.web.pages import encodable, error_page


class RefusedError(HiptossError):
    """A refusal carries its HTTP status, and what is wrong with each field at fault."""

    def __init__(self, status: HTTPStatus, message: str, fields: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.fields = dict(fields or {})


def refusal(request: Request, error: Exception) -> Response:
    """Returns an error page to a browser that came for a page, and JSON to a script."""
    message, fields = encodable(str(error)), {}
    match error:
        case RefusedError():
            status, fields = int(error.status), error.fields
        case HTTPException():
            status = error.status_code
            message = "There is no such page." if status == HTTPStatus.NOT_FOUND else error.detail
        case JournalError():
            status = HTTPStatus.INSUFFICIENT_STORAGE
        case _:
            status = HTTPStatus.UNPROCESSABLE_ENTITY
    if "text/html" in request.headers.get("accept", ""):
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE and "multipart" in request.headers.get(
            "content-type", ""
        ):
            back = request.url.include_query_params(too_large=1)  # the form's own page says so
            return RedirectResponse(f"/{back.path.lstrip('/')}?{back.query}", HTTPStatus.SEE_OTHER)
        return error_page(request, status, message)
    return JSONResponse({"error": message, "fields": fields}, status)
