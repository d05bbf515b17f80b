"""The tests run a real `hiptoss serve` on a free loopback port, with a data folder of its own."""

import os
import re
import shutil
import signal
import subprocess
import sys
from urllib.parse import quote, urlsplit

import httpx
import pytest

from hiptoss.core.text import printable

# A game master's screen sets the solver to work on the chance to win, which costs more than most tests do.
_WITHOUT_CHANCES = """
import runpy
from hiptoss.web.fight.room import Room
Room.shows_chances = False
runpy.run_module("hiptoss", run_name="__main__")
"""


class Server:
    """`url` lets the game master in. `master` is an HTTP client that has come in by it."""

    def __init__(self, home, program=("-m", "hiptoss")):
        self.home = home
        self.port = 0
        self.environment = os.environ | {"HIPTOSS_HOME": str(home)}
        self._errors = home.with_name(f"{home.name}-errors.txt")
        self._program = program
        self.start()

    @property
    def errors(self):
        """Returns all that it has written to standard error."""
        return self._errors.read_text(encoding="utf-8")

    def start(self, *arguments):
        """Starts on the same port as before, if it has run before."""
        command = [sys.executable, *self._program, "serve", "--no-browser", "--port", str(self.port)]
        self.arguments = arguments
        with self._errors.open("a") as errors:
            self._process = subprocess.Popen(
                [*command, *arguments], env=self.environment, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        self.pid = self._process.pid
        printed = re.search(r"http://\S+", self._process.stdout.readline())
        assert printed, self.errors
        self.url = printed[0]
        address = urlsplit(self.url)
        self.port, self.origin, self.page = address.port, f"http://{address.netloc}", address.path
        self.master = httpx.Client(base_url=self.origin, trust_env=False, timeout=30)
        self.master.get(self.url)

    def stop(self, *, kill=False):
        """Stops as Ctrl-C does, or with `kill` as a power cut does, and returns the exit status."""
        self.master.close()
        if kill or sys.platform == "win32":
            self._process.kill()
        else:
            self._process.send_signal(signal.SIGINT)
        try:
            return self._process.wait(15)
        finally:
            self._process.kill()
            self._process.stdout.close()

    def restart(self, *arguments, kill=False):
        self.stop(kill=kill)
        self.start(*arguments)

    def clear(self):
        """Forgets every fight, draft and fighter, which is much quicker than starting another server."""
        if self.arguments:
            self.restart()
        for journal in self.home.glob("fights/*.jsonl"):
            self.master.post(f"/fight/{quote(printable(journal.stem), safe='')}/put-away")
        for folder in ("fights", "drafts"):
            shutil.rmtree(self.home / folder, ignore_errors=True)
        (self.home / "roster.json").unlink(missing_ok=True)
        self._errors.write_text("")


@pytest.fixture
def server(tmp_path):
    """This serves one test. `server.restart("duel")` goes straight to a fight, at `server.page`."""
    server = Server(tmp_path / "home")
    yield server
    server.stop()
    assert "Traceback" not in server.errors, server.errors


@pytest.fixture(scope="session")
def _lasting_server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("table") / "home", ("-c", _WITHOUT_CHANCES))
    yield server
    server.stop()


@pytest.fixture(scope="module")
def shared_server(_lasting_server):
    """This serves the tests of one file, where each begins a fight of its own. It shows no chance to win."""
    yield _lasting_server
    errors = _lasting_server.errors
    _lasting_server.clear()
    assert "Traceback" not in errors, errors
