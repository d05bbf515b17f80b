"""A viewer is the game master, a seat or the shared screen, and each has its own address."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from hiptoss.core.text import printable
from hiptoss.web.keys import Keys, Seat

Viewer = Seat | None  # the game master needs no seat


class ServerContext(NamedTuple):
    keys: Keys
    origin: str  # at which players reach the server
    lan: bool

    def link(self, seat: Seat) -> str:
        return self.origin + seat_url(seat)


def fight_name(journal: Path) -> str:
    """Returns a name that can stand in a page, even if the file's name is not valid text."""
    return printable(journal.stem)


def fight_url(name: str) -> str:
    return f"/fight/{quote(name, safe='')}"


def seat_url(seat: Seat) -> str:
    return f"/seat/{seat.token}"
