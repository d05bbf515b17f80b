"""The guard is given what proxies send, both well and badly set up, with no network between."""

import asyncio
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest
from starlette.responses import Response

from hiptoss.core.errors import HiptossError
from hiptoss.web import guards
from hiptoss.web.fight.viewers import ServerContext
from hiptoss.web.keys import FightId, Keys, Seat
from hiptoss.web.origins import PublicUrl

PUBLIC = "https://table.example"
DIRECT = "127.0.0.1:8420"


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("https://Table.Example/", PUBLIC),
        (" https://table.example:443 ", PUBLIC),
        ("http://table.example:8080", "http://table.example:8080"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("https://[::1]:8443", "https://[::1]:8443"),
    ],
)
def test_a_public_url_is_kept_as_a_browser_writes_it(typed, origin):
    assert PublicUrl.parse(typed).origin == origin


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        *((typed, "not a web address") for typed in ("", "table.example", "ftp://a.example", "https://")),
        *((f"https://{host}", "not a web address") for host in ("a b", "a:99999", "a:0", "*.example")),
        *((PUBLIC + rest, "host name to itself") for rest in ("/hiptoss", "/?key=1", "#top")),
        ("https://ana:secret@table.example", "password"),
    ],
)
def test_what_cannot_be_a_public_url_is_refused(typed, said):
    with pytest.raises(HiptossError, match=said):
        PublicUrl.parse(typed)


@pytest.fixture
def keys(tmp_path):
    with closing(Keys(tmp_path)) as keys:
        yield keys


@pytest.fixture
def send(keys, monkeypatch):
    """Time stands still, so a rate limit never eases. Headers are given as keywords."""
    monkeypatch.setattr(guards, "time", SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr(guards, "BURST", 5)
    context = ServerContext(keys, PUBLIC, lan=True, public=PublicUrl.parse(PUBLIC))
    guard = guards.Guard(Response(media_type="text/event-stream"), context)

    async def send(path, peer, headers):
        transport = httpx.ASGITransport(guard, client=(peer, 1))
        async with httpx.AsyncClient(transport=transport, base_url="http://table.example") as http:
            return await http.get(path, headers={k.replace("_", "-"): v for k, v in headers.items()})

    return lambda path, peer="127.0.0.1", **headers: asyncio.run(send(path, peer, headers))


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"host": "TABLE.example:443", "x_forwarded_proto": "https", "origin": PUBLIC},
        {"host": DIRECT, "x_forwarded_host": "table.example"},
    ],
)
def test_the_cookie_is_secure_however_the_proxy_names_the_host(send, keys, headers):
    assert "Secure" in send(f"/?key={keys.master}", **headers).headers["set-cookie"]


def test_the_game_master_still_comes_in_directly(send, keys):
    assert "Secure" not in send(f"/?key={keys.master}", host=DIRECT).headers["set-cookie"]


@pytest.mark.parametrize(
    ("headers", "said"),
    [
        ({"host": "other.example"}, "correct --public-url"),
        ({"host": "table.example.other.example"}, "correct --public-url"),
        ({"x_forwarded_host": "table.example, other.example"}, "correct --public-url"),
        ({"host": DIRECT, "x_forwarded_for": "192.0.2.1"}, "changes the Host header"),
        ({"host": DIRECT, "origin": PUBLIC}, "changes the Host header"),
        ({"x_forwarded_proto": "http"}, "X-Forwarded-Proto"),
        ({"peer": "192.0.2.1", "x_forwarded_for": "192.0.2.2"}, "only from a proxy on the game master"),
    ],
)
def test_behind_a_proxy_that_is_set_up_wrongly_the_page_says_what_is_wrong(send, headers, said):
    page = send("/seat/any", accept="text/html", **headers)
    assert page.status_code == 400
    assert said in page.text


def test_a_proxy_is_asked_not_to_hold_a_stream_back(send):
    headers = send("/static/any").headers
    assert (headers["x-accel-buffering"], headers["cache-control"]) == ("no", "no-store, no-transform")


def test_a_noisy_guest_is_slowed_whatever_address_he_claims_and_nobody_else_is(send):
    statuses = [send("/static/any", x_forwarded_for=f"192.0.2.{n}, 192.0.2.99").status_code for n in range(7)]
    assert (statuses[0], statuses[-1]) == (200, 429)
    assert send("/static/any", x_forwarded_for="192.0.2.1").is_success


@pytest.mark.parametrize("headers", [{}, {"x_forwarded_for": "192.0.2.1"}])
def test_guests_who_share_an_address_do_not_use_up_each_others_requests(send, keys, headers):
    fight = FightId(name="any", began="")
    noisy, quiet = seats = [Seat(fight=fight, fighter=fighter, name="") for fighter in (0, 1)]
    for seat in seats:
        keys.assign(fight, seat.fighter, seat)
    for path in ("/seat/wrong", f"/seat/{noisy.token}"):
        assert [send(path, **headers).status_code for _ in range(7)][-1] == 429
    assert send(f"/seat/{quiet.token}", **headers).is_success
    assert send("/static/any", **headers).is_success
