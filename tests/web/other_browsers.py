"""A short fight is played in Firefox and in WebKit. `./test` leaves this file out, and `.ci/run` names it.

Playwright drives only its own builds of those two. Debian's take the W3C's WebDriver commands: WebKit through
WebKitWebDriver, and Firefox through Marionette, which is built into it.
"""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from web.clients import MEI, OGRE, saved_fight

PATIENCE = 90  # seconds, as a browser's first start is slow on a busy machine
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the key under which WebDriver gives an element's id
FIREFOX_SETTINGS = {"marionette.port": 0, "network.dns.disabled": True}  # any free port, and no calls home


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)
    return result


@contextmanager
def running(command, home):
    """Ends the program, and all that it has started."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


class Browser:
    def read(self, expression):
        return self.send("WebDriver:ExecuteScript", "execute/sync", script=f"return {expression}", args=[])

    def wait(self, expression):
        return wait_for(lambda: self.read(expression), expression)

    def wait_for_text(self, selector, text):
        self.wait(f"document.querySelector({selector!r})?.textContent.includes({text!r})")

    def open(self, url):
        self.send("WebDriver:Navigate", "url", url=url)
        self.wait("document.body.dataset.connection === 'online'")

    def reload(self):
        self.read("document.body.dataset.connection = 'old'")
        self.send("WebDriver:Refresh", "refresh")
        self.wait("document.body.dataset.connection === 'online'")

    def click(self, selector):
        element = self.wait(f"!document.querySelector('.settling') && document.querySelector({selector!r})")
        self.send("WebDriver:ElementClick", f"element/{element[ELEMENT]}/click", id=element[ELEMENT])


class Firefox(Browser):
    def __init__(self, home, stack):
        settings = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in FIREFOX_SETTINGS.items())
        (home / "user.js").write_text("".join(settings))
        stack.enter_context(running(["firefox-esr", "--headless", "--marionette", "--profile", home], home))
        told = home / "MarionetteActivePort"
        port = int(wait_for(lambda: told.exists() and told.read_text(), "Firefox"))
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), PATIENCE))
        self._stream = stack.enter_context(connection.makefile("rwb"))
        self._receive()  # a greeting
        self.send("WebDriver:NewSession", "")

    def send(self, command, _, **arguments):
        message = json.dumps([0, 1, command, arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)).isdigit():
            length += byte
        return json.loads(self._stream.read(int(length)))


class WebKit(Browser):
    def __init__(self, home, stack):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x900x24"]
        stack.enter_context(running([*screen, "WebKitWebDriver", f"--port={port}"], home))
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}/session", trust_env=False, timeout=PATIENCE)
        self._http = stack.enter_context(client)
        self._session = wait_for(lambda: self._begin(port), "WebKitWebDriver")

    def _begin(self, port):
        try:
            reply = self._http.post(f"http://127.0.0.1:{port}/session", json={"capabilities": {}})
        except httpx.ConnectError:
            return None
        assert reply.is_success, reply.text
        return reply.json()["value"]["sessionId"]

    def send(self, _, route, **arguments):
        reply = self._http.post(f"{self._session}/{route}", json=arguments)
        assert reply.is_success, reply.text
        return reply.json()["value"]


@pytest.mark.parametrize("kind", [Firefox, WebKit])
def test_a_game_master_and_a_seat_play_a_fight_across_a_reload(kind, server, tmp_path_factory):
    fight = saved_fight(
        server, OGRE.replace("hp = 137", "hp = 1").replace("ac = 43", "ac = 10"), dice="typed"
    )
    with ExitStack() as stack:
        master = kind(tmp_path_factory.mktemp("master"), stack)
        master.open(f"{server.origin}{fight.base}?{server.url.partition('?')[2]}")
        master.click("[data-open=seats]")
        master.click(f"#seat-button-{MEI}")
        link = master.wait(f"document.querySelector('#seat-{MEI} a')?.href")
        master.click(f"#seat-{MEI} [data-copy]")
        master.wait_for_text("#spoken", "Copied")
        master.click("#seats [data-close]")

        mei = kind(tmp_path_factory.mktemp("seat"), stack)
        mei.open(link)
        master.wait_for_text("#presence", "Mei is connected")
        mei.click("#move-end")
        master.wait_for_text("#lines", "Ogre's turn")
        mei.wait("!document.title.includes('Your turn')")
        master.click("#move-end")
        mei.wait("document.title.includes('Your turn')")
        mei.click("#move-punch")

        mei.wait_for_text("#prompt", "attack")
        mei.reload()
        mei.click(".pad button:nth-child(15)")
        mei.wait_for_text("#lines", "hit")
        mei.click("[data-key=d]")
        for screen in (master, mei):
            screen.wait_for_text("#question", "The fight is over")
    assert "Mei" in fight.log.splitlines()[-1]
