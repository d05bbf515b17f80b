"""Every request passes this middleware. A route is the game master's unless it is named here."""

import time
from http import HTTPStatus
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hiptoss.web.fight.viewers import ServerContext
from hiptoss.web.origins import RequestSource, check_same_site, find_source
from hiptoss.web.refusals import RefusedError, refusal

MAX_BYTES = 2_000_000  # room for a scenario
MAX_BYTES_FROM_A_SEAT = 4_000
BURST, PER_SECOND = 300, 60  # requests, for each key, and for each address that has none

_COOKIE_SECONDS = 365 * 24 * 3600
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # Nothing goes to another site. With no-referrer, a browser would hide the origin of our own forms.
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
}
# These ask a proxy to pass a stream on as it comes, and not to gather or compress it.
_STREAM_HEADERS = {"x-accel-buffering": "no", "cache-control": "no-store, no-transform"}
NO_SEAT = "This seat is no longer open. Ask the game master for a new link."


class Guard:
    """The guard sets `request.state.seat` for the routes. It is None for the game master."""

    def __init__(self, app: ASGIApp, context: ServerContext) -> None:
        self._app = app
        self._context = context
        self._keys = context.keys
        self._rates = _RateLimiter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, static = Request(scope, receive), scope["path"].startswith("/static/")

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS | {"cache-control": "no-cache" if static else "no-store"})
                if headers.get("content-type", "").startswith("text/event-stream"):
                    headers.update(_STREAM_HEADERS)
            await send(message)

        try:
            source = find_source(request, self._context.public, lan=self._context.lan)
            scope["scheme"] = source.scheme
            if not static:  # behind a faulty proxy, a page needs its scripts to say what is wrong
                check_same_site(request, source, self._context.public)
            if request.method == "GET" and self._keys.is_master(request.query_params.get("key", "")):
                app: ASGIApp = self._welcome(request)
            else:
                app = self._app
                if most := self._admit(request, source):  # a stranger's body is never waited for
                    receive = await _read_ahead(request, most)
        except RefusedError as error:
            app = refusal(request, error)
        except ClientDisconnect:
            return
        await app(scope, receive, send_guarded)

    def _welcome(self, request: Request) -> Response:
        """Moves the key from the address bar, where players might read it, to a cookie."""
        response = RedirectResponse("/" + quote(request.scope["path"].lstrip("/")), HTTPStatus.SEE_OTHER)
        secure = request.scope["scheme"] == "https"
        response.set_cookie(
            self._keys.cookie, self._keys.master, _COOKIE_SECONDS, secure=secure, httponly=True
        )
        return response

    def _admit(self, request: Request, source: RequestSource) -> int:
        """Returns how many bytes the body may have."""
        area, _, rest = request.scope["path"].removeprefix("/").partition("/")
        seat = self._keys.find_seat(rest.partition("/")[0]) if area == "seat" else None
        master = area != "seat" and self._keys.is_master(request.cookies.get(self._keys.cookie, ""))
        # Every seat's page needs the static files, so neither wrong keys nor nameless guests use those up.
        keyless = (
            source.address and f"static {source.address}" if area == "static" else f"at {source.address}"
        )
        sender = seat.token if seat else self._keys.master if master else keyless
        if sender and not self._rates.allows(sender):
            raise RefusedError(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests: wait a moment.")
        request.state.seat = seat
        if seat:
            return MAX_BYTES_FROM_A_SEAT
        if master:
            return MAX_BYTES
        if area == "static":
            return 0
        if area == "seat":
            raise RefusedError(HTTPStatus.NOT_FOUND, NO_SEAT)
        raise RefusedError(
            HTTPStatus.FORBIDDEN,
            "This page is the game master's: open the address that hiptoss printed when it started. "
            "Players get a link to their seat from the game master.",
        )


async def _read_ahead(request: Request, most: int) -> Receive:
    """Takes in the whole body, so that no route begins on one that is too large."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise RefusedError(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"That is too large: the limit is {most:,} bytes."
            )
    unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    return receive


class _RateLimiter:
    """Each sender has a leaky bucket, which is kept as the time at which it will be empty."""

    def __init__(self) -> None:
        self._empty_at: dict[str, float] = {}

    def allows(self, sender: str) -> bool:
        now = time.monotonic()
        if sender not in self._empty_at:
            self._empty_at = {each: at for each, at in self._empty_at.items() if at > now}
        empty_at = max(now, self._empty_at.get(sender, now)) + 1 / PER_SECOND
        if empty_at - now > BURST / PER_SECOND:
            return False
        self._empty_at[sender] = empty_at
        return True
