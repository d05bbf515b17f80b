"""A request that is refused is told why."""

from collections.abc import Mapping
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from hiptoss.core.errors import HiptossError, JournalError
from hiptoss.table.roster import RosterFileError
from hiptoss.web.pages import encodable, render


class RefusedError(HiptossError):
    """A refusal carries its HTTP status, and what is wrong with each field at fault."""

    def __init__(self, status: HTTPStatus, message: str, fields: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.fields = dict(fields or {})


def status_of(error: Exception | None) -> int:
    """Returns the HTTP status of a reply that reports this error, or reports none."""
    match error:
        case None:
            return HTTPStatus.OK
        case RefusedError():
            return error.status
        case HTTPException():
            return error.status_code
        case JournalError():
            return HTTPStatus.INSUFFICIENT_STORAGE
        case RosterFileError():
            return HTTPStatus.INTERNAL_SERVER_ERROR
    return HTTPStatus.UNPROCESSABLE_ENTITY


def refusal(request: Request, error: Exception) -> Response:
    """Returns an error page to a browser that came for a page, and JSON to a script."""
    status, message = int(status_of(error)), encodable(str(error))
    if isinstance(error, HTTPException):
        message = "There is no such page." if status == HTTPStatus.NOT_FOUND else error.detail
    if "text/html" not in request.headers.get("accept", ""):
        fields = error.fields if isinstance(error, RefusedError) else {}
        return JSONResponse({"error": message, "fields": fields}, status)
    is_upload = "multipart" in request.headers.get("content-type", "")
    if is_upload and status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        back = request.url.include_query_params(too_large=1)  # the form's own page says so
        return RedirectResponse(f"/{back.path.lstrip('/')}?{back.query}", HTTPStatus.SEE_OTHER)
    title = HTTPStatus(status).phrase
    return render(request, "error.html", status, status=status, title=title, message=message)
