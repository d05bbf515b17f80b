"""This module works out by which address a request came, and refuses the addresses that are not ours."""

from http import HTTPStatus
from ipaddress import ip_address
from typing import NamedTuple

from pydantic import HttpUrl, ValidationError
from starlette.requests import Request

from hiptoss.core.errors import HiptossError
from hiptoss.core.text import quoted
from hiptoss.web.refusals import RefusedError

_FORWARDED = ("x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "forwarded")
_HOST_HIDDEN = (
    "The proxy in front of this table changes the Host header. The game master has to make it pass that on "
    "(in nginx: proxy_set_header Host $http_host)."
)
_USE_PUBLIC_URL = "Behind a proxy or a tunnel, the game master has to give its address with --public-url."


class PublicUrl(NamedTuple):
    """A reverse proxy or a tunnel on this computer offers the table at this address."""

    origin: str  # as a browser writes it: in lower case, and without the scheme's usual port
    scheme: str
    hosts: tuple[str, ...]  # what the proxy may send as the Host header

    @classmethod
    def parse(cls, typed: str) -> "PublicUrl":
        try:
            url = HttpUrl(typed)
        except ValidationError:
            url = None
        if not (url and url.host and "://" in typed and url.port) or set(url.host) & set("*,;'\"`"):
            raise HiptossError(
                f"--public-url: {quoted(typed)} is not a web address. Write it like https://table.example.org"
            )
        if url.username or url.password:
            raise HiptossError(
                "--public-url: leave out the user name and password: every link would show them"
            )
        origin = "/".join(str(url).split("/")[:3])
        if url.path != "/" or url.query or url.fragment:
            raise HiptossError(
                f"--public-url: {quoted(typed)} has a path, but the table needs a host name to itself. "
                f"Have the proxy pass on all of {origin}, and give just that"
            )
        return cls(origin, url.scheme, (url.host, f"{url.host}:{url.port}"))


class RequestSource(NamedTuple):
    scheme: str  # that the browser used
    origin: str
    address: str | None  # of the browser; None if a proxy does not say


def find_source(request: Request, public: PublicUrl | None, *, lan: bool) -> RequestSource:
    """Forwarded headers count only with a public URL, and only from this computer, where its proxy runs."""
    headers, peer = request.headers, request.client.host if request.client else ""
    host = headers.get("host", "").lower()
    forwarded = any(name in headers for name in _FORWARDED)
    if public and forwarded and not _is_local(peer):
        raise _bad_request("Forwarded headers are believed only from a proxy on the game master's computer.")
    if not (_is_local(host, lan=lan) or (public and host in public.hosts)):
        raise _unknown_host(host, public)
    if not public or not (forwarded or host in public.hosts):
        return RequestSource("http", f"http://{host}", peer)

    def told(name: str) -> str:
        """Returns the last value, which is the proxy's own: a guest may have sent those before it."""
        return ",".join(headers.getlist(f"x-forwarded-{name}")).rpartition(",")[2].strip().lower()

    if told("host") not in ("", *public.hosts):
        raise _unknown_host(told("host"), public)
    if not told("host") and host not in public.hosts:
        raise _bad_request(_HOST_HIDDEN)
    if told("proto") not in ("", public.scheme):
        raise _bad_request(
            f"This table is at {public.origin}, but its proxy says that you came by {quoted(told('proto'))}. "
            "If you did use that address, the game master has to correct the proxy's X-Forwarded-Proto."
        )
    return RequestSource(public.scheme, public.origin, told("for") or (None if _is_local(peer) else peer))


def check_same_site(request: Request, source: RequestSource, public: PublicUrl | None) -> None:
    origin = request.headers.get("origin", source.origin)
    site = request.headers.get("sec-fetch-site", "same-origin")
    if origin == source.origin and (request.method == "GET" or site == "same-origin"):
        return
    if public and origin == public.origin != source.origin:
        raise _bad_request(_HOST_HIDDEN)
    advice = "" if public else f" {_USE_PUBLIC_URL}"
    raise RefusedError(HTTPStatus.FORBIDDEN, f"That request came from another site.{advice}")


def _is_local(host: str, *, lan: bool = False) -> bool:
    """Another site can point its name at this machine, but it cannot be served from a bare address."""
    name = host.partition(":")[0]
    try:
        return name == "localhost" or ip_address(name).is_loopback or lan
    except ValueError:
        return False


def _unknown_host(host: str, public: PublicUrl | None) -> RefusedError:
    advice = "Use the address that hiptoss printed when it started. " + _USE_PUBLIC_URL
    if public:
        advice = "If that is its proxy's address, the game master has to correct --public-url."
    return _bad_request(f"This table does not answer to {quoted(host)}. {advice}")


def _bad_request(message: str) -> RefusedError:
    return RefusedError(HTTPStatus.BAD_REQUEST, message)
