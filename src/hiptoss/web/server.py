"""The server listens on a port until it is stopped."""

import asyncio
import errno
import gc
import socket
import sys
from collections.abc import Callable
from contextlib import closing
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr
import uvicorn

from hiptoss.core.errors import HiptossError
from hiptoss.table.journal import saved_fights
from hiptoss.table.loading import load_scenario
from hiptoss.web.app import make_app
from hiptoss.web.fight.viewers import ServerContext
from hiptoss.web.keys import Keys
from hiptoss.web.open_fights import OpenFights

LOOPBACK = "127.0.0.1"

_MAX_CONNECTIONS = 500
_SWITCH_SECONDS = 0.001  # after each write, the event loop may wait this long for a thread that is rendering
_COLLECT_AFTER = 5_000  # new objects: with many more, one collection holds up every screen
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtual", "hyper-v", "tun", "utun", "wg")


def serve(file: str | None, port: int, *, lan: bool, ready: Callable[[str, ServerContext], None]) -> None:
    """Serves until Ctrl-C. `ready` gets the game master's address, once that answers."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    address = lan_address() if lan else LOOPBACK
    with _listen("0.0.0.0" if lan else LOOPBACK, port) as listener:
        port = listener.getsockname()[1]
        with closing(Keys(saved_fights.data_folder())) as keys:
            context = ServerContext(keys, f"http://{address}:{port}", lan)

            def announce(page: str) -> None:
                ready(f"http://{LOOPBACK}:{port}{page}?key={keys.master}", context)

            asyncio.run(_run(OpenFights(context), listener, file, announce))


def lan_address() -> str:
    """Returns the address that phones are likeliest to reach: a real adapter's, on a home network."""
    found = [
        (any(word in adapter.nice_name.casefold() for word in _VIRTUAL), IPv4Address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv4
    ]
    ranked = [
        (virtual, not address.is_private, not str(address).startswith("192.168."), address)
        for virtual, address in found
        if not (address.is_loopback or address.is_link_local)
    ]
    if not ranked:
        raise HiptossError("this computer is on no network: join the players' Wi-Fi, or leave --lan out")
    return str(min(ranked)[-1])


def _listen(address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise HiptossError(
                f"port {port} is in use, perhaps by another `hiptoss serve`: "
                "stop that, or pick another with --port"
            ) from None
        raise HiptossError(
            f"cannot listen on port {port}: {error.strerror}. Pick another with --port"
        ) from None
    # Connections inherit this. Without it, a small update can wait 40 ms for the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _run(
    fights: OpenFights, listener: socket.socket, file: str | None, ready: Callable[[str], None]
) -> None:
    if file is None:
        page = "/"
    elif journal := saved_fights.find(file):
        page = await fights.open_file(journal)
    else:
        page = await fights.begin(load_scenario(file), title=Path(file).stem)
    await _Server(fights, lambda: ready(page)).serve([listener])


class _Server(uvicorn.Server):
    def __init__(self, fights: OpenFights, ready: Callable[[], None]) -> None:
        super().__init__(
            uvicorn.Config(
                make_app(fights),
                ws="none",
                log_level="error",
                access_log=False,  # addresses hold tokens
                proxy_headers=False,
                server_header=False,
                limit_concurrency=_MAX_CONNECTIONS,
                timeout_graceful_shutdown=2,
            )
        )
        self._fights = fights
        self._ready = ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        gc.freeze()  # what has been imported stays, and need not be looked over again
        gc.set_threshold(_COLLECT_AFTER)
        try:
            self._ready()
        except OSError:  # nobody can be told the address
            await self.shutdown(sockets)
            raise

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        await self._fights.close()  # or uvicorn would wait for streams, which never end by themselves
        await super().shutdown(sockets)
