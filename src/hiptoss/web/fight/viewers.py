"""A viewer is the game master, a seat or the shared screen, and each has its own address."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from hiptoss.core.text import printable
from hiptoss.web.keys import Keys, Seat
from hiptoss.web.origins import PublicUrl

Viewer = Seat | None  # the game master needs no seat


@dataclass
class ServerContext:
    keys: Keys
    origin: str  # at which players reach the server
    lan: bool = False
    public: PublicUrl | None = None

    def link(self, seat: Seat) -> str:
        return self.origin + seat_url(seat)


def fight_name(journal: Path) -> str:
    """Returns a name that can stand in a page, even if the file's name is not valid text."""
    return printable(journal.stem)


def fight_url(name: str) -> str:
    return f"/fight/{quote(name, safe='')}"


def seat_url(seat: Seat) -> str:
    return f"/seat/{seat.token}"
