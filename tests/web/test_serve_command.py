"""These tests start `serve` as the launchers and an online game master do."""

import asyncio
import socket
import subprocess
import sys
from contextlib import closing

import httpx
import pytest

from hiptoss.web import lan
from hiptoss.web import server as web_server
from hiptoss.web.fight.viewers import ServerContext
from hiptoss.web.keys import Keys
from hiptoss.web.open_fights import OpenFights


def serve_again(server, *arguments):
    command = [
        sys.executable,
        "-m",
        "hiptoss",
        "serve",
        "--no-browser",
        "--port",
        str(server.port),
        *arguments,
    ]
    return subprocess.run(command, env=server.environment, capture_output=True, text=True, timeout=60)


def test_a_launcher_finds_the_table_that_is_running(shared_server):
    second = serve_again(shared_server, "--launcher")
    assert (second.returncode, second.stdout) == (0, f"The table is running already: {shared_server.url}\n")


def test_a_launcher_takes_another_port_if_some_other_program_has_its_own(server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        server.port = taken.getsockname()[1]
        server.restart("--launcher", kill=True)
        assert server.port != taken.getsockname()[1]
    assert server.master.get("/").is_success


def test_a_bad_public_url_is_refused_at_the_start_and_plain_http_gets_a_warning(shared_server):
    refused = serve_again(shared_server, "--public-url", "table.example")
    assert (refused.returncode, "like https://" in refused.stderr) == (2, True)
    assert "plain HTTP" in serve_again(shared_server, "--public-url", "http://table.example").stderr


@pytest.mark.skipif(sys.platform != "linux", reason="a second loopback address stands in for the Wi-Fi")
def test_the_game_master_lets_phones_in_without_a_restart(tmp_path, monkeypatch):
    monkeypatch.setenv("HIPTOSS_HOME", str(tmp_path))
    monkeypatch.setattr(lan, "lan_address", lambda: "127.0.0.2")
    monkeypatch.setattr(web_server.gc, "freeze", lambda: None)

    async def play(keys, listener):
        port, ready = listener.getsockname()[1], asyncio.Event()
        fights = OpenFights(ServerContext(keys, f"http://127.0.0.1:{port}"))
        server = web_server._Server(fights, ready.set)
        serving = asyncio.create_task(server.serve([listener]))
        base = fights.context.origin + await fights.begin(web_server.load_scenario("duel"))
        await ready.wait()
        async with httpx.AsyncClient(trust_env=False, timeout=30) as http:
            assert (await http.post(f"{base}/lan")).status_code == 403
            with pytest.raises(httpx.ConnectError):
                await http.get(f"http://127.0.0.2:{port}")
            await http.get(base, params={"key": keys.master})
            for _ in range(2):
                assert (await http.post(f"{base}/lan")).is_success
            link = (await http.post(f"{base}/seat", json={"fighter": 0})).json()["link"]
            assert link.startswith(f"http://127.0.0.2:{port}/seat/")
            assert (await http.get(link)).is_success
        server.should_exit = True
        await serving

    with closing(Keys(tmp_path)) as keys, socket.create_server(("127.0.0.1", 0)) as listener:
        asyncio.run(play(keys, listener))
