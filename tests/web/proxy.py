"""A real Caddy stands in front of the server, with TLS, on loopback. The benchmark uses it too."""

import shutil
import socket
import ssl
import subprocess
import time

import httpx

CADDY = shutil.which("caddy")
MISSING = "needs Caddy: install it (on Debian, apt install caddy)"

# This is the manual's recipe, with a certificate that Caddy signs. The second name is not the table's.
CADDYFILE = """{{
    admin off
    auto_https disable_redirects
    skip_install_trust
    grace_period 1ms
    servers {{
        protocols h1 h2
    }}
}}
localhost:{port}, elsewhere.example:{port} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy 127.0.0.1:{upstream}
}}
"""


class Proxy:
    """`origin` is known at once, so that the server can be started with it before the proxy is."""

    def __init__(self, folder):
        self._folder, self._process = folder, None
        # Bound but not listening, this keeps the port from other tests while Caddy is down.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]
        self.origin = f"https://localhost:{self.port}"

    def start(self, upstream):
        (self._folder / "Caddyfile").write_text(CADDYFILE.format(port=self.port, upstream=upstream))
        folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self._folder))
        log = self._folder / "caddy.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                [CADDY, "run"], cwd=self._folder, env=folders, stdout=output, stderr=output
            )
        for _ in range(1_200):
            try:
                root = self._folder / "caddy/pki/authorities/local/root.crt"
                self.trust = ssl.create_default_context(cafile=root)
                with self.client() as http:
                    http.get("/static/base.css")
                return
            except (OSError, httpx.TransportError):
                assert self._process.poll() is None, log.read_text()
                time.sleep(0.05)
        raise AssertionError(log.read_text())

    def client(self):
        return httpx.Client(base_url=self.origin, verify=self.trust, trust_env=False, timeout=30)

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def close(self):
        self.stop()
        self._reserved.close()
