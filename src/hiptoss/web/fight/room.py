"""A room holds one open fight and all who watch it.

Whatever touches the fight runs on the room's own thread, in order of arrival. So nothing needs a
lock, and one fight's disk or odds never hold up the event loop.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import TypeVar

from hiptoss.core.errors import JournalError
from hiptoss.table.referee import Referee
from hiptoss.web.fight.model import FightView
from hiptoss.web.fight.session import FightSession
from hiptoss.web.fight.solver_task import SolverPool, SolverTask, is_set_within
from hiptoss.web.fight.view_builder import RoomStatus, ViewBuilder
from hiptoss.web.fight.viewers import ServerContext, Viewer, fight_name
from hiptoss.web.guards import NO_SEAT
from hiptoss.web.keys import FightId
from hiptoss.web.pages import TEMPLATES
from hiptoss.web.refusals import RefusedError

BEAT_SECONDS = 5
MAX_STREAMS = 8  # for one seat, or for the game master

T = TypeVar("T")


class Room:
    def __init__(self, referee: Referee, context: ServerContext, pool: SolverPool) -> None:
        assert referee.path
        self.id = FightId(name=fight_name(referee.path), began=referee.header.began)
        self.session = FightSession(referee)
        self.views = ViewBuilder(self.session, self.id, context)
        self._keys = context.keys
        self._thread = ThreadPoolExecutor(1)
        self._watchers: dict[asyncio.Event, Viewer] = {}  # the longest connected first
        self._rendered: dict[Viewer, str] = {}
        self._write_error = ""
        self._touched = time.monotonic()
        self._closed: str | None = None  # why
        self.solver_task = SolverTask(self, self.session, pool)

    @property
    def shows_chances(self) -> bool:
        viewers = self._watchers.values()
        return None in viewers or (bool(viewers) and self._keys.is_revealed(self.id))

    async def call(self, work: Callable[[], T]) -> T:
        if self._closed is not None:
            raise RefusedError(HTTPStatus.LOCKED, "This fight has just been closed: load the page again.")
        return await asyncio.wrap_future(self._thread.submit(work))

    async def change(self, work: Callable[[], object]) -> str:
        """Shows the change to everyone, and returns the id of the question after it."""

        def changed() -> str:
            work()
            return self.session.asked

        try:
            asked = await self.call(changed)
        except JournalError as error:
            self._write_error = str(error)  # the game master has to know, whoever was answering
            self.refresh(None)
            raise
        self._write_error = ""
        self.refresh()
        self.solver_task.wake()
        return asked

    def refresh(self, *only: Viewer) -> None:
        """Marks those screens as out of date, or all of them if none is named."""
        self._rendered = {v: html for v, html in self._rendered.copy().items() if only and v not in only}
        for changed, viewer in self._watchers.items():
            if not only or viewer in only:
                changed.set()

    def refresh_advice(self) -> None:
        self.refresh(*() if self._keys.is_revealed(self.id) else (None,))

    async def show(self, viewer: Viewer, render: Callable[[FightView], T]) -> T:
        status = self._status()
        return await self.call(lambda: render(self.views.view(viewer, status)))

    async def watch(self, viewer: Viewer, *, lean: bool = False) -> AsyncGenerator[tuple[str, str], None]:
        """Yields each event's name and text. A viewer who is slow to read skips to the latest state."""
        changed, sent = self._join(viewer), ""
        try:
            while self._closed is None and changed in self._watchers:
                if viewer and not self._keys.find_seat(viewer.token):
                    yield ("closed", NO_SEAT)
                    return
                changed.clear()
                if (html := await self._live(viewer)) != sent:
                    yield ("live", _without_same_dialogs(html, sent) if lean else html)
                    sent = html
                while not await is_set_within(changed, BEAT_SECONDS):
                    yield ("beat", "beat")
            if self._closed is None:
                yield ("closed", "This page is open in too many windows.")
            elif self._closed:
                yield ("paused", self._closed)
        finally:
            self._watchers.pop(changed, None)
            self._viewers_changed(viewer)

    def touch(self) -> None:
        self._touched = time.monotonic()

    def is_idle(self, seconds: float) -> bool:
        return not self._watchers and time.monotonic() - self._touched >= seconds

    async def close(self, why: str) -> None:
        """Closes the fight. With no reason given, streams just end, and their pages connect again."""
        self._closed = why
        self.solver_task.stop()
        self.refresh()
        closing = self._thread.submit(self.session.referee.close)
        self._thread.shutdown(wait=False)
        await asyncio.wrap_future(closing)

    def _join(self, viewer: Viewer) -> asyncio.Event:
        # The oldest makes way: a phone that lost its signal leaves a dead stream behind.
        others = [changed for changed, each in self._watchers.items() if each == viewer]
        if len(others) >= MAX_STREAMS:
            del self._watchers[others[0]]
            others[0].set()
        changed = asyncio.Event()
        self._watchers[changed] = viewer
        self._viewers_changed(viewer)
        return changed

    def _viewers_changed(self, viewer: Viewer) -> None:
        self.touch()
        self.solver_task.wake()
        if viewer:
            self.refresh(None)  # the game master sees who is connected

    async def _live(self, viewer: Viewer) -> str:
        # A refresh meanwhile replaces the dictionary, so a late render is never kept.
        rendered, status = self._rendered, self._status()

        def render() -> str:
            if viewer not in rendered:
                view = self.views.view(viewer, status)
                rendered[viewer] = TEMPLATES.get_template("fight/live.html").render(view=view)
            return rendered[viewer]

        return rendered.get(viewer) or await self.call(render)

    def _status(self) -> RoomStatus:
        return RoomStatus(frozenset(self._watchers.values()), self._write_error, self.solver_task.results)


def _without_same_dialogs(html: str, sent: str) -> str:
    """The dialogs are half of the game master's page, and few answers change them."""
    page, found, dialogs = html.rpartition('<div id="dialogs">')
    return f'{page}<div id="dialogs" data-same></div>' if found and sent.endswith(found + dialogs) else html
