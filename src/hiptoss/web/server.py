"""The server listens on a port until it is stopped."""

import asyncio
import errno
import gc
import socket
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import uvicorn

from hiptoss.core.errors import HiptossError
from hiptoss.core.files import write_atomically
from hiptoss.table.journal import saved_fights
from hiptoss.table.loading import load_scenario
from hiptoss.web.app import make_app
from hiptoss.web.fight.viewers import ServerContext
from hiptoss.web.keys import Keys
from hiptoss.web.lan import lan_address
from hiptoss.web.open_fights import OpenFights
from hiptoss.web.origins import PublicUrl

LOOPBACK = "127.0.0.1"

_MAX_CONNECTIONS = 500
_KEEP_ALIVE_SECONDS = (
    130  # longer than a proxy's, which would otherwise send an answer down a closing connection
)
_START_SECONDS = 20  # for another server to say where it is
_SWITCH_SECONDS = 0.001  # after each write, the event loop may wait this long for a thread that is rendering
_COLLECT_AFTER = 5_000  # new objects: with many more, one collection holds up every screen


def serve(
    file: str | None,
    port: int,
    *,
    lan: bool,
    public: PublicUrl | None = None,
    ready: Callable[[str, ServerContext], None],
) -> None:
    """Serves until Ctrl-C. `ready` gets the game master's address, once that answers."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    address = lan_address() if lan else LOOPBACK
    with _listen("0.0.0.0" if lan else LOOPBACK, port) as listener:
        port = listener.getsockname()[1]
        with closing(Keys(saved_fights.data_folder())) as keys:
            context = ServerContext(
                keys, public.origin if public else f"http://{address}:{port}", lan, public
            )
            with suppress(OSError):  # a full disk must not keep the game master from his saved fights
                write_atomically(_address_file(), _masters_address(port, "/", keys).encode(), private=True)

            def announce(page: str) -> None:
                ready(_masters_address(port, page, keys), context)

            try:
                asyncio.run(_run(OpenFights(context), listener, file, announce))
            finally:
                with suppress(OSError):
                    _address_file().unlink()


def running_address() -> str:
    """Returns the game master's address at the server that has the data folder, once that says it."""
    for _ in range(_START_SECONDS):
        with suppress(OSError):
            return _address_file().read_text(encoding="utf-8")
        time.sleep(1)
    raise HiptossError(
        "the table is running already, but does not say where: close its window, and try again"
    )


def usable_port(wanted: int) -> int:
    """Returns that port if it is free, and otherwise 0, which takes any."""
    try:
        _listen(LOOPBACK, wanted).close()
    except HiptossError:
        return 0
    return wanted


def _address_file() -> Path:
    return saved_fights.data_folder() / "table-address.txt"


def _masters_address(port: int, page: str, keys: Keys) -> str:
    return f"http://{LOOPBACK}:{port}{page}?key={keys.master}"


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
        app = make_app(fights)
        app.state.listen_on = self._listen_on
        super().__init__(
            uvicorn.Config(
                app,
                ws="none",
                log_level="error",
                access_log=False,  # addresses hold tokens
                proxy_headers=False,  # the guard reads them
                server_header=False,
                limit_concurrency=_MAX_CONNECTIONS,
                timeout_keep_alive=_KEEP_ALIVE_SECONDS if fights.context.public else 5,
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

    async def _listen_on(self, address: str) -> None:
        """Takes connections at that address of the local network too, on the same port."""
        context, port = self._fights.context, self.servers[0].sockets[0].getsockname()[1]
        if context.lan or context.public:
            return
        listener = _listen(address, port)
        context.lan, context.origin = True, f"http://{address}:{port}"
        shared = {"config": self.config, "server_state": self.server_state, "app_state": self.lifespan.state}
        protocol = partial(self.config.http_protocol_class, **shared)
        self.servers.append(await asyncio.get_running_loop().create_server(protocol, sock=listener))
        self._fights.refresh()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        await self._fights.close()  # or uvicorn would wait for streams, which never end by themselves
        await super().shutdown(sockets)
