import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hiptoss.cli import streams

if TYPE_CHECKING:
    from hiptoss.web.fight.viewers import ServerContext

DEFAULT_PORT = 8420

_TEXT_BROWSERS = ("www-browser", "links", "links2", "elinks", "lynx", "w3m")


def serve(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="Go straight to a scenario, an example or a saved fight."),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port to listen on; 0 for any free one.")
    ] = DEFAULT_PORT,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones on this network take their seats.")] = False,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The address at which a proxy or a tunnel offers the table online."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    launcher: Annotated[bool, typer.Option("--launcher", hidden=True)] = False,
) -> None:
    """Run fights in the browser, with a seat for each player's phone."""
    from hiptoss.web import server
    from hiptoss.web.keys import AlreadyServingError
    from hiptoss.web.origins import PublicUrl

    public = None if public_url is None else PublicUrl.parse(public_url)
    if public and public.scheme == "http":
        streams.warn(
            f"Warning: {public.origin} is plain HTTP, so anyone on the way can read the fight "
            "and take a seat. Use an address with https."
        )

    def ready(address: str, context: "ServerContext") -> None:
        stopping = "Keep this window open while you play: closing it" if launcher else "Ctrl-C"
        streams.say(
            f"The game master's table: {address}",
            _who_can_reach(context),
            f"{stopping} stops the table. Every answer is saved.",
        )
        if not no_browser:
            # Some browsers return only when they are closed.
            threading.Thread(target=_open_browser, args=[address], daemon=True).start()

    try:
        # Whoever starts with a double click can give no flags, so what is in the way is got around.
        server.serve(
            file, server.usable_port(port) if launcher else port, lan=lan, public=public, ready=ready
        )
    except AlreadyServingError:
        if not launcher:
            raise
        address = server.running_address()
        streams.say(f"The table is running already: {address}")
        if not no_browser:
            _open_browser(address)


def _who_can_reach(context: "ServerContext") -> str:
    seats = "with the seats that you give out in a fight."
    if context.public:
        return f"Players reach it through your proxy at {context.origin}, {seats}"
    if context.lan:
        return f"Phones on this network reach it at {context.origin}, {seats}"
    return "Only this computer can reach it, until you let phones in under Seats in a fight, or with --lan."


def _open_browser(address: str) -> None:
    """Opens the address, but never in a text-mode browser, which would take the terminal over."""
    import webbrowser

    if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        with suppress(webbrowser.Error):
            browser = webbrowser.get()
            if Path(browser.name).name not in _TEXT_BROWSERS:
                browser.open(address)
