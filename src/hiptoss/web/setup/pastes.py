"""What was lately pasted or uploaded, held in memory while the game master looks it over."""

import secrets
from threading import Lock
from typing import NamedTuple

from hiptoss.importers import FoundCreature, ImportOptions

_MAX_HELD = 8


class Paste(NamedTuple):
    data: bytes
    source: str
    settled: ImportOptions
    creatures: list[FoundCreature]


_held: dict[str, Paste] = {}  # the oldest first
_lock = Lock()


def hold(paste: Paste) -> str:
    with _lock:
        token = next((token for token, held in _held.items() if held is paste), secrets.token_hex(6))
        _held[token] = paste
        if len(_held) > _MAX_HELD:
            del _held[next(iter(_held))]
    return token


def find(token: str) -> Paste | None:
    return _held.get(token)
