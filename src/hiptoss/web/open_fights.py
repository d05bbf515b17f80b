"""The server opens saved fights on request, and closes those that nobody watches."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from hiptoss.core.errors import JournalError
from hiptoss.sheets import Scenario
from hiptoss.table.journal import saved_fights
from hiptoss.table.referee import Referee
from hiptoss.table.settings import DiceMode
from hiptoss.web.fight.room import Room
from hiptoss.web.fight.solver_task import SolverPool
from hiptoss.web.fight.viewers import ServerContext, fight_name, fight_url
from hiptoss.web.guards import NO_SEAT
from hiptoss.web.keys import Seat
from hiptoss.web.refusals import RefusedError

MAX_OPEN_FIGHTS = 32
IDLE_SECONDS = 30.0  # with nobody connected, after which a fight is free for the terminal

_PUT_AWAY = "The game master has put this fight away. This page will catch up when it goes on."
_NOT_OPEN = "The game master does not have this fight open now. This page will catch up when it goes on."


class OpenFights:
    def __init__(self, context: ServerContext) -> None:
        self.context = context
        self._rooms: dict[str, Room] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # held to open or to close
        self._creating = asyncio.Lock()
        self._put_away: set[str] = set()  # a phone that wakes must not take these back from the terminal
        self._outside: dict[str, Path] = {}  # journals outside the data folder
        self._pool = SolverPool()

    async def begin(
        self,
        scenario: Scenario,
        *,
        dice: DiceMode = "rolled",
        auto: Mapping[str, str] | None = None,
        title: str = "",
    ) -> str:
        """Saves a new fight under a name made from `title`, and returns the address of its page."""

        def begin() -> Referee:
            path = saved_fights.new_journal_path(title or scenario.title)
            referee = Referee.begin(scenario, dice=dice, auto=auto, save=path, waits_for_solver=False)
            referee.notices += scenario.warnings
            return referee

        async with self._creating:
            self._check_limit()
            return fight_url(self._add_room(await asyncio.to_thread(begin)).id.name)

    async def open(self, saved_name: str) -> str:
        """Goes on with a fight of the data folder, and returns the address of its page."""
        self._put_away.discard(saved_name)
        await self.room(saved_name)
        return fight_url(saved_name)

    async def open_file(self, journal: Path) -> str:
        """Goes on with a journal in any folder. Only the command line names one."""
        known = await asyncio.to_thread(self._journal, fight_name(journal))
        if not (known and known.samefile(journal)):
            self._outside[fight_name(journal)] = journal
        return await self.open(fight_name(journal))

    async def room(self, name: str) -> Room:
        if name in self._put_away:
            raise RefusedError(HTTPStatus.LOCKED, _PUT_AWAY)
        if name not in self._rooms:
            if not (journal := await asyncio.to_thread(self._journal, name)):
                raise RefusedError(HTTPStatus.NOT_FOUND, "There is no saved fight of that name.")
            async with self._locks[name]:
                if name not in self._rooms:
                    self._check_limit()
                    self._add_room(await asyncio.to_thread(_resumed, journal))
        self._rooms[name].touch()
        return self._rooms[name]

    async def room_of_seat(self, seat: Seat) -> Room:
        """Returns a seat's fight. A refusal tells nothing about the game master's files."""
        try:
            room = await self.room(seat.fight.name)
        except RefusedError as error:
            if error.status is HTTPStatus.NOT_FOUND:
                raise RefusedError(error.status, NO_SEAT) from None
            raise RefusedError(error.status, _NOT_OPEN) from None
        if room.id != seat.fight:
            raise RefusedError(HTTPStatus.NOT_FOUND, NO_SEAT)
        return room

    def refresh(self) -> None:
        for room in self._rooms.values():
            room.refresh()

    async def put_away(self, name: str) -> None:
        self._put_away.add(name)
        await self._close(name, _PUT_AWAY)

    async def sweep(self) -> None:
        """Closes idle fights, until it is cancelled."""
        while True:
            await asyncio.sleep(IDLE_SECONDS / 6)
            await self.close_idle(IDLE_SECONDS)

    async def close_idle(self, seconds: float) -> None:
        for name in list(self._rooms):
            if name in self._rooms and self._rooms[name].is_idle(seconds):
                await self._close(name)

    async def close(self) -> None:
        for name in list(self._rooms):
            await self._close(name)

    async def _close(self, name: str, why: str = "") -> None:
        async with self._locks[name]:
            if room := self._rooms.pop(name, None):
                await room.close(why)

    def _journal(self, name: str) -> Path | None:
        """Looks for the name among the journals. A name is never made into a path."""
        return self._outside.get(name) or next(
            (p for p in saved_fights.journals() if fight_name(p) == name), None
        )

    def _add_room(self, referee: Referee) -> Room:
        room = Room(referee, self.context, self._pool)
        self._rooms[room.id.name] = room
        self._put_away.discard(room.id.name)
        return room

    def _check_limit(self) -> None:
        if len(self._rooms) >= MAX_OPEN_FIGHTS:
            raise RefusedError(
                HTTPStatus.TOO_MANY_REQUESTS, f"{MAX_OPEN_FIGHTS} fights are open: put one away first."
            )


def _resumed(journal: Path) -> Referee:
    try:
        return Referee.resume(journal, waits_for_solver=False)
    except JournalError as error:
        raise RefusedError(HTTPStatus.LOCKED, str(error)) from None
