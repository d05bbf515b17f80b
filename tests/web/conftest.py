"""The tests run a real `hiptoss serve` on a free loopback port, with a data folder of its own."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pytest


class Server:
    """`url` lets the game master in. `master` is an HTTP client that has come in by it."""

    def __init__(self, home, *arguments):
        self.home = home
        self.port = 0
        self.environment = os.environ | {"HIPTOSS_HOME": str(home)}
        self._errors = home.with_name(f"{home.name}-errors.txt")
        self._process = None
        self.start(*arguments)

    @property
    def errors(self):
        """Returns all that it has written to standard error."""
        return self._errors.read_text(encoding="utf-8")

    def start(self, *arguments):
        """Starts on the same port as before, if it has run before."""
        command = [sys.executable, "-m", "hiptoss", "serve", "--no-browser", "--port", str(self.port)]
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


@contextmanager
def _serving(home, *arguments):
    server = Server(home, *arguments)
    try:
        yield server
    finally:
        server.stop()
    assert "Traceback" not in server.errors, server.errors


@pytest.fixture
def server(tmp_path):
    """This serves one test. `server.restart("duel")` goes straight to a fight, at `server.page`."""
    with _serving(tmp_path / "home") as server:
        yield server


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    """This serves the tests of one file, where each begins a fight of its own."""
    with _serving(tmp_path_factory.mktemp("table") / "home") as server:
        yield server
