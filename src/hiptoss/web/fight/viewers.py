"""A viewer is the game master, a seat or the shared screen, and each has its own address."""

from typing import NamedTuple
from urllib.parse import quote

from hiptoss.web.keys import Keys, Seat

Viewer = Seat | None  # the game master needs no seat


class ServerContext(NamedTuple):
    keys: Keys
    origin: str  # at which players reach the server
    lan: bool

    def link(self, seat: Seat) -> str:
        return self.origin + seat_url(seat)


def fight_url(name: str) -> str:
    return f"/fight/{quote(name, safe='', errors='replace')}"


def seat_url(seat: Seat) -> str:
    return f"/seat/{seat.token}"
