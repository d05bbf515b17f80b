import asyncio
import socket
import stat
import subprocess
import sys
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import ifaddr
import pytest
from starlette.responses import Response
from web.clients import MEI, PUNCH, THE_OGRE, saved_fight, stranger, why_ended

from hiptoss.core.errors import HiptossError
from hiptoss.web import guards
from hiptoss.web.fight.room import MAX_STREAMS
from hiptoss.web.fight.viewers import ServerContext
from hiptoss.web.keys import Keys
from hiptoss.web.lan import lan_address

MASTERS_ROUTES = ("undo", "redo", "hint", "go-on", "settings", "seat", "revoke", "put-away")


@pytest.fixture
def master(shared_server):
    return saved_fight(shared_server)


def test_nothing_but_static_files_is_served_without_a_key(shared_server, master):
    nobody = stranger(shared_server.origin)
    pages = ["/", "/roster", "/setup", "/?key=wrong", "/?key=å", master.base, f"{master.base}/stream"]
    assert {nobody.get(page).status_code for page in pages} == {403}
    assert nobody.post(f"{master.base}/answer", json={"question": master.asked}).status_code == 403
    assert {nobody.get(page).status_code for page in ("/seat/wrong", "/seat/å/stream", "/seat/")} == {404}
    assert nobody.get("/static/base.css").status_code == 200


def test_the_key_moves_from_the_address_to_a_cookie_that_scripts_cannot_read(shared_server):
    welcome = stranger(shared_server.origin).get(shared_server.url)
    assert welcome.headers["location"] == "/"
    assert "HttpOnly" in welcome.headers["set-cookie"]


def test_a_seats_token_is_no_key_and_the_key_is_no_seat(shared_server, master):
    phone = master.seat(MEI)
    assert phone.http.get("/", params={"key": phone.base.removeprefix("/seat/")}).status_code == 403
    assert shared_server.master.get("/seat/" + shared_server.url.partition("key=")[2]).status_code == 404


def test_a_player_cannot_use_the_game_masters_routes(master):
    phone, asked, before = master.seat(MEI), master.asked, master.journal.read_bytes()
    assert {phone.post(route, question=asked).status_code for route in MASTERS_ROUTES} == {403}
    assert phone.post("answer", question=asked, line="damage Ogre 50").status_code == 403
    assert phone.answer({"kind": "damage", "fighter": THE_OGRE, "amount": 50}).status_code == 403
    blast = {"kind": "damage", "fighter": THE_OGRE, "amount": 50}
    assert phone.answer({"kind": "other", "note": "a spell", "effects": [blast]}).status_code == 403
    assert phone.post("answer", question=asked, like=MEI).status_code == 403
    assert phone.get("/qr/any").status_code == 403
    assert master.journal.read_bytes() == before


def test_a_player_answers_only_for_his_own_fighter(master):
    for other in (master.seat(THE_OGRE), master.seat(None)):
        assert other.answer(PUNCH).status_code == 403
        assert other.post("figures", question=master.asked, answer=PUNCH).status_code == 403
    assert master.seat(MEI).answer(PUNCH).status_code == 200


@pytest.mark.parametrize("host", ["elsewhere.example", "localhost.elsewhere.example", "192.0.2.1", ""])
def test_another_hosts_name_is_refused(master, host):
    assert master.get(headers={"host": host}).status_code == 400


@pytest.mark.parametrize(
    "header", [{"origin": "http://127.0.0.1:1"}, {"origin": "null"}, {"sec-fetch-site": "same-site"}]
)
def test_a_post_from_another_site_is_refused(master, header):
    body = {"question": master.asked, "answer": PUNCH}
    assert master.http.post(f"{master.base}/answer", json=body, headers=header).status_code == 403


def test_pages_and_refusals_allow_no_inline_script_and_tell_other_sites_nothing(shared_server, master):
    for response in (master.get(), stranger(shared_server.origin).get("/")):
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "unsafe" not in response.headers["content-security-policy"]
        assert response.headers["referrer-policy"] == "same-origin"


def test_a_body_past_the_limit_is_refused_even_if_it_gives_no_length(master):
    phone = master.seat(MEI)
    pieces = iter([b" " * guards.MAX_BYTES_FROM_A_SEAT, b"{}"])
    assert phone.http.post(f"{phone.base}/answer", content=pieces).status_code == 413
    assert master.post("answer", line=" " * guards.MAX_BYTES).status_code == 413


def test_a_stranger_cannot_hold_a_request_open_by_never_sending_its_body(shared_server):
    with socket.create_connection(("127.0.0.1", shared_server.port), 30) as connection:
        connection.sendall(b"POST /static/base.css HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 405")


def test_one_senders_flood_is_slowed_and_nobody_else_is(tmp_path, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(guards, "time", clock)

    async def flood(keys):
        transport = httpx.ASGITransport(guards.Guard(Response(), ServerContext(keys, "http://localhost")))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
            statuses = [(await http.get("/static/any")).status_code for _ in range(guards.BURST + 2)]
            assert (statuses[guards.BURST - 2], statuses[-1]) == (200, 429)
            assert (await http.get("/", headers={"cookie": f"{keys.cookie}={keys.master}"})).is_success
            clock.monotonic = lambda: 1
            assert (await http.get("/static/any")).is_success

    with closing(Keys(tmp_path)) as keys:
        asyncio.run(flood(keys))


def test_a_seats_oldest_stream_makes_way_for_one_too_many(master):
    phone = master.seat(MEI)
    with ExitStack() as stack:
        streams = [stack.enter_context(phone.stream()) for _ in range(MAX_STREAMS + 1)]
        assert "too many" in why_ended(streams[0])


def test_a_fight_is_named_and_never_given_by_path(shared_server, master):
    (shared_server.home / "outside.jsonl").write_bytes(master.journal.read_bytes())
    paths = ("/fight/..%2Foutside", "/fight/..%5Coutside", "/fight/%00", "/static/..%2Fkeys.py")
    assert {shared_server.master.get(path).status_code for path in paths} == {404}


@pytest.mark.skipif(sys.platform == "win32", reason="the data folder is private there")
def test_only_the_user_can_read_the_keys(shared_server):
    assert stat.S_IMODE((shared_server.home / "table.json").stat().st_mode) == 0o600


def refusal_to_serve(server, port):
    command = [sys.executable, "-m", "hiptoss", "serve", "--no-browser", "--port", str(port)]
    run = subprocess.run(command, env=server.environment, capture_output=True, text=True, timeout=60)
    assert run.returncode == 2
    return run.stderr


def test_a_port_in_use_is_refused_with_the_way_out(shared_server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "pick another with --port" in refusal_to_serve(shared_server, taken.getsockname()[1])


def test_a_data_folder_has_one_server(shared_server):
    assert "running already" in refusal_to_serve(shared_server, 0)


def adapters(**addresses):
    return [
        SimpleNamespace(nice_name=name, ips=[ifaddr.IP(address, 24, name)])
        for name, address in addresses.items()
    ]


def test_phones_are_sent_to_a_real_adapter(monkeypatch):
    found = adapters(lo="127.0.0.1", docker0="172.17.0.1", eth0="169.254.7.7", wlan0="172.20.0.5")
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert lan_address() == "172.20.0.5"
    del found[1:]
    with pytest.raises(HiptossError, match="on no network"):
        lan_address()
