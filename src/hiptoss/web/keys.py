"""The game master's key and the seats' tokens are kept in a file that only the user can read."""

import hashlib
import secrets
import threading
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from hiptoss.core.errors import HiptossError, JournalError
from hiptoss.core.files import write_atomically

_TOKEN_BYTES = 18


def _new_token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)


def _same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


class AlreadyServingError(HiptossError):
    """Another server has this data folder."""


class FightId(BaseModel, frozen=True):
    """This identifies a fight. A new one may take the name of a deleted one, but not its seats."""

    name: str
    began: str


class Seat(BaseModel, frozen=True):
    """A seat lets whoever has its token play one fighter, or watch the shared screen."""

    fight: FightId
    fighter: int | None  # None for the shared screen
    name: str  # as it was when the seat was given
    identity: str | None = None  # see `FightSession.identity`; the files of release 1 have none
    token: str = Field(default_factory=_new_token, min_length=_TOKEN_BYTES)


class _KeyFile(BaseModel, frozen=True):
    master: str = Field(default_factory=_new_token, min_length=_TOKEN_BYTES)
    tickets: tuple[Seat, ...] = ()  # the seats, under the name that the file has for them
    revealed: tuple[FightId, ...] = ()


class Keys:
    """One server holds the key file. A change is on disk before it counts, so make it from a thread."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "table.json"
        self._changing = threading.Lock()
        self._lock = FileLock(folder / ".table.lock", thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
            self._file = _KeyFile.model_validate_json(self._path.read_bytes())
        except Timeout:
            raise AlreadyServingError(
                "`hiptoss serve` is running already: use that one, or stop it"
            ) from None
        except FileNotFoundError:
            self._save(_KeyFile())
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
        return self._file.master

    def is_master(self, given: str) -> bool:
        return _same(given, self.master)

    def find_seat(self, given: str) -> Seat | None:
        return next((seat for seat in self._file.tickets if _same(given, seat.token)), None)

    def seats(self, fight: FightId) -> dict[int | None, Seat]:
        return {seat.fighter: seat for seat in self._file.tickets if seat.fight == fight}

    def is_revealed(self, fight: FightId) -> bool:
        return fight in self._file.revealed

    def assign(self, fight: FightId, fighter: int | None, seat: Seat | None) -> None:
        """Gives the seat of that fighter to a new token, or to nobody. Any earlier token is void."""
        with self._changing:
            others = [each for each in self._file.tickets if (each.fight, each.fighter) != (fight, fighter)]
            self._save(self._file.model_copy(update={"tickets": (*others, *filter(None, [seat]))}))

    def reveal(self, fight: FightId, revealed: bool) -> None:
        with self._changing:
            others = tuple(each for each in self._file.revealed if each != fight)
            self._save(self._file.model_copy(update={"revealed": (*others, fight) if revealed else others}))

    def close(self) -> None:
        self._lock.release()

    def _save(self, file: _KeyFile) -> None:
        try:
            write_atomically(self._path, file.model_dump_json(indent=1).encode(), private=True)
        except OSError as error:
            raise JournalError(
                f"cannot write {self._path}: {error.strerror or error}. Nothing was changed. "
                "Make room, or set HIPTOSS_HOME to another folder"
            ) from None
        self._file = file
