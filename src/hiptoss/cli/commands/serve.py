import os
import sys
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
        typer.Argument(metavar="[FILE]", help="Go straight to a scenario, an example or a saved fight."),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port to listen on; 0 for any free one.")
    ] = DEFAULT_PORT,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones on this network take their seats.")] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Run fights in the browser, with a seat for each player's phone."""
    from hiptoss.web import server

    def ready(address: str, context: "ServerContext") -> None:
        phones = (
            f"Phones on this network reach it at {context.origin}, "
            "with the seats that you give out in a fight."
            if lan
            else "Only this computer can reach it. To let phones in, add --lan."
        )
        streams.say(f"The game master's table: {address}", phones, "Ctrl-C stops it. Every answer is saved.")
        if not no_browser:
            _open_browser(address)

    server.serve(file, port, lan=lan, ready=ready)


def _open_browser(address: str) -> None:
    """Opens the address, but never in a text-mode browser, which would take the terminal over."""
    import threading
    import webbrowser

    def open_it() -> None:
        try:
            browser = webbrowser.get()
        except webbrowser.Error:
            return
        if Path(browser.name).name not in _TEXT_BROWSERS:
            browser.open(address)

    if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        threading.Thread(target=open_it, daemon=True).start()  # some browsers return only when closed
