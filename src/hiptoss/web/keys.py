"""Who is let in: the game master's key and the seats' tokens, kept in a file that only the user can read."""

import hashlib
import os
import secrets
import tempfile
import threading
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from hiptoss.core.errors import HiptossError, JournalError

_TOKEN_BYTES = 18


def _new_token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)


def _same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


class FightId(BaseModel, frozen=True):
    """Which fight. A new one may take the name of one that was deleted, but not its seats."""

    name: str
    began: str


class Seat(BaseModel, frozen=True):
    """A seat that has been given out."""

    fight: FightId
    fighter: int | None  # None for the shared screen
    name: str
    token: str = Field(default_factory=_new_token, min_length=_TOKEN_BYTES)


class _Kept(BaseModel, frozen=True):
    master: str = Field(default_factory=_new_token, min_length=_TOKEN_BYTES)
    tickets: tuple[Seat, ...] = ()
    revealed: tuple[FightId, ...] = ()


class Keys:
    """A change is on disk before it counts, so call those from a thread. One server holds the file."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "table.json"
        self._changing = threading.Lock()
        self._lock = FileLock(folder / ".table.lock", thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
            self._kept = _Kept.model_validate_json(self._path.read_bytes())
        except Timeout:
            raise HiptossError("`hiptoss serve` is running already: use that one, or stop it first") from None
        except FileNotFoundError:
            self._keep(_Kept())
        except ValidationError:
            raise HiptossError(f"{self._path} is damaged: delete it, and give out the seats again") from None
        except OSError as error:
            raise HiptossError(
                f"cannot use {folder}: {error.strerror or error}. Set HIPTOSS_HOME to another folder"
            ) from None
        # A browser sends a cookie to every port of a host, so each data folder names its own.
        self.cookie = f"hiptoss-{hashlib.sha256(self.master.encode()).hexdigest()[:8]}"

    @property
    def master(self) -> str:
        return self._kept.master

    def is_master(self, given: str) -> bool:
        return _same(given, self.master)

    def ticket(self, given: str) -> Seat | None:
        return next((ticket for ticket in self._kept.tickets if _same(given, ticket.token)), None)

    def tickets(self, fight: FightId) -> dict[int | None, Seat]:
        return {ticket.fighter: ticket for ticket in self._kept.tickets if ticket.fight == fight}

    def is_revealed(self, fight: FightId) -> bool:
        return fight in self._kept.revealed

    def seat(self, fight: FightId, fighter: int | None, ticket: Seat | None) -> None:
        """Gives the seat to that ticket, or to nobody. Any earlier one is void."""
        with self._changing:
            others = [each for each in self._kept.tickets if (each.fight, each.fighter) != (fight, fighter)]
            self._keep(self._kept.model_copy(update={"tickets": (*others, *filter(None, [ticket]))}))

    def reveal(self, fight: FightId, revealed: bool) -> None:
        with self._changing:
            others = [each for each in self._kept.revealed if each != fight]
            self._keep(self._kept.model_copy(update={"revealed": (*others, *[fight] * revealed)}))

    def close(self) -> None:
        self._lock.release()

    def _keep(self, kept: _Kept) -> None:
        try:
            handle, name = tempfile.mkstemp(dir=self._path.parent, prefix=".table.")  # private from the start
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(kept.model_dump_json(indent=1).encode())
                    file.flush()
                    os.fsync(handle)
                Path(name).replace(self._path)
            finally:
                Path(name).unlink(missing_ok=True)
        except OSError as error:
            raise JournalError(
                f"cannot write {self._path}: {error.strerror or error}. Nothing was changed. "
                "Make room, or set HIPTOSS_HOME to another folder"
            ) from None
        self._kept = kept
