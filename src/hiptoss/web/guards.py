"""Every request passes this middleware. A route is the game master's unless it is named here."""

import time
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hiptoss.web.keys import Keys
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
NO_SEAT = "This seat is no longer open. Ask the game master for a new link."


class Guard:
    """The guard sets `request.state.seat` for the routes. It is None for the game master."""

    def __init__(self, app: ASGIApp, keys: Keys, *, lan: bool) -> None:
        self._app = app
        self._keys = keys
        self._lan = lan
        self._rates = _RateLimiter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = Request(scope, receive)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                MutableHeaders(scope=message).update(_HEADERS | {"cache-control": caching})
            await send(message)

        try:
            self._check_source(request)
            if request.method == "GET" and self._keys.is_master(request.query_params.get("key", "")):
                app: ASGIApp = self._welcome(request)
            else:
                app, receive = self._app, await _read_ahead(request, most=self._admit(request))
        except RefusedError as error:
            app = refusal(request, error)
        except ClientDisconnect:
            return
        await app(scope, receive, send_guarded)

    def _check_source(self, request: Request) -> None:
        host = request.headers.get("host", "")
        if not self._is_ours(host):
            raise RefusedError(HTTPStatus.BAD_REQUEST, "Use the address that `hiptoss serve` printed.")
        ours = f"http://{host}"
        if request.headers.get("origin", ours) != ours or (
            request.method != "GET" and request.headers.get("sec-fetch-site", "same-origin") != "same-origin"
        ):
            raise RefusedError(HTTPStatus.FORBIDDEN, "That request came from another site.")

    def _is_ours(self, host: str) -> bool:
        """Another site can point its name at this machine, but it cannot be served from a bare address."""
        name = host.partition(":")[0]
        try:
            return name == "localhost" or ip_address(name).is_loopback or self._lan
        except ValueError:
            return False

    def _welcome(self, request: Request) -> Response:
        """Moves the key from the address bar, where players might read it, to a cookie."""
        response = RedirectResponse("/" + quote(request.scope["path"].lstrip("/")), HTTPStatus.SEE_OTHER)
        response.set_cookie(self._keys.cookie, self._keys.master, _COOKIE_SECONDS, httponly=True)
        return response

    def _admit(self, request: Request) -> int:
        """Returns how many bytes the body may have."""
        area, _, rest = request.scope["path"].removeprefix("/").partition("/")
        seat = self._keys.find_seat(rest.partition("/")[0]) if area == "seat" else None
        master = area != "seat" and self._keys.is_master(request.cookies.get(self._keys.cookie, ""))
        address = request.client.host if request.client else ""
        if not self._rates.allows(seat.token if seat else self._keys.master if master else address):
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
            "This page is the game master's: open the address that `hiptoss serve` printed. "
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
