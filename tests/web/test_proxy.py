"""A group plays online, through a real reverse proxy with TLS."""

import re
import socket
from contextlib import closing

import pytest
from playwright.sync_api import expect
from web.browser import chromium, open_page  # noqa: F401
from web.clients import MEI, OGRE, PUNCH, THE_OGRE, Client, saved_fight, until, why_ended
from web.fight_pages import connected
from web.proxy import CADDY, MISSING, Proxy

pytestmark = pytest.mark.skipif(not CADDY, reason=MISSING)


@pytest.fixture(scope="module")
def proxy(shared_server, tmp_path_factory):
    with closing(Proxy(tmp_path_factory.mktemp("caddy"))) as proxy:
        shared_server.restart("--public-url", proxy.origin)
        proxy.start(shared_server.port)
        yield proxy


@pytest.fixture
def master(shared_server, proxy):
    """The game master sits at the server's computer."""
    return saved_fight(shared_server, OGRE.replace("hp = 900", "hp = 20"))


def remote_seat(master, proxy, fighter):
    link = master.post("seat", fighter=fighter).json()["link"]
    assert link.startswith(f"{proxy.origin}/seat/")
    http = proxy.client()
    http.headers["origin"] = proxy.origin
    return Client(http, link.removeprefix(proxy.origin))


def test_two_seats_play_a_fight_to_its_end(master, proxy):
    seats = [remote_seat(master, proxy, fighter) for fighter in (MEI, THE_OGRE)]
    answered, asked = set(), master.asked
    with seats[0].stream() as first, seats[1].stream() as second:
        pages = [until(events, "data-asked") for events in (first, second)]
        while "The fight is over" not in pages[0]:
            (up,) = [at for at, page in enumerate(pages) if "card yours" in page]
            answer = {"kind": "reply", "reply": "none"} if 'id="replies"' in pages[up] else PUNCH
            reply = seats[up].post("answer", question=asked, answer=answer)
            assert reply.status_code == 200, reply.text
            answered.add(up)
            asked = reply.json()["question"]
            pages = [until(events, f'data-asked="{asked}"') for events in (first, second)]
    assert answered == {MEI, THE_OGRE}
    assert "Ogre" in master.log.splitlines()[-1]


def test_a_seat_catches_up_after_the_proxy_restarts(shared_server, master, proxy, open_page):  # noqa: F811
    mei = connected(open_page(master.post("seat", fighter=MEI).json()["link"], phone=True))
    proxy.stop()
    try:
        expect(mei).to_have_title(re.compile("Not connected"))
        master.say("damage Mei 3")
        with socket.socket() as deaf:  # nothing listens on its port
            deaf.bind(("127.0.0.1", 0))
            proxy.start(upstream=deaf.getsockname()[1])
            expect(mei.locator("#connection")).to_contain_text("The proxy cannot reach the table")
    finally:
        proxy.stop()
        proxy.start(shared_server.port)
    expect(connected(mei).locator(f"#card-{MEI} .points")).to_contain_text("17/20")
    mei.locator("#move-punch").click()
    expect(mei.locator("#lines")).to_contain_text("Mei: Punch")


def test_the_game_master_can_come_through_the_proxy_and_gets_a_secure_cookie(shared_server, master, proxy):
    http = proxy.client()
    welcome = http.get(f"/?{shared_server.url.partition('?')[2]}")
    assert "Secure" in welcome.headers["set-cookie"]
    assert Client(http, master.base).answer(PUNCH).status_code == 200
    assert http.get("/roster/").headers["location"] == f"{proxy.origin}/roster"


def test_a_wrong_key_and_a_revoked_seat_are_refused(master, proxy):
    mei = remote_seat(master, proxy, MEI)
    assert mei.http.get("/?key=wrong").status_code == 403
    assert mei.http.get("/seat/wrong").status_code == 404
    with mei.stream() as events:
        master.post("revoke", fighter=MEI)
        assert "no longer open" in why_ended(events)
    assert mei.get().status_code == 404


def test_a_foreign_host_or_origin_is_refused(master, proxy):
    mei, body = remote_seat(master, proxy, MEI), {"question": master.asked, "answer": PUNCH}
    refused = mei.get(headers={"host": f"elsewhere.example:{proxy.port}"})
    assert (refused.status_code, "correct --public-url" in refused.text) == (400, True)
    for origin in ("https://elsewhere.example", f"http://localhost:{proxy.port}", "https://localhost"):
        assert mei.http.post(f"{mei.base}/answer", json=body, headers={"origin": origin}).status_code == 403
    assert master.asked == body["question"]


def test_forged_forwarded_headers_open_nothing(master, proxy):
    at_home = {"x-forwarded-for": "127.0.0.1", "x-forwarded-host": "127.0.0.1"}
    assert proxy.client().get(master.base, headers=at_home).status_code == 403
    as_public = {"host": f"elsewhere.example:{proxy.port}", "x-forwarded-host": f"localhost:{proxy.port}"}
    assert remote_seat(master, proxy, MEI).get(headers=as_public).status_code == 400
    assert master.get(headers={"x-forwarded-host": "elsewhere.example"}).status_code == 400
