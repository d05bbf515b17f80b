"""A room's work for the solver: the program's best move, hints and the chance to win. No tap waits."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from hiptoss.core.errors import HiptossError, JournalError, TooLargeError
from hiptoss.core.machine import FightOver, MoveChoice, ReplyChoice
from hiptoss.table.advice import hints
from hiptoss.table.advice.jobs import is_duel
from hiptoss.table.display import menu
from hiptoss.table.state import State
from hiptoss.web.fight import model
from hiptoss.web.fight.solver_pool import Need, SolverPool
from hiptoss.web.fight.win_chances import WinChanceHistory

if TYPE_CHECKING:
    from hiptoss.web.fight.room import Room

T = TypeVar("T")

_RETRY_SECONDS = 2
_BUSY = "The solver is busy with other fights."


class SolverResults(NamedTuple):
    """What has been worked out so far."""

    fortunes: WinChanceHistory
    note: str = ""  # why there are no chances
    hinted: str = ""  # the question that `advice` is for
    advice: model.Advice | None = None


class _Now(NamedTuple):
    state: State
    asked: str
    thinking: bool
    duel: bool


class SolverTask:
    def __init__(self, room: "Room", pool: SolverPool) -> None:
        self._room = room
        self._session = room.session
        self._pool = pool
        self.known = SolverResults(WinChanceHistory(room.session.referee.history))
        self._woken = asyncio.Event()
        self._dismissed = False
        self._task = asyncio.create_task(self._run())
        self.wake()

    def wake(self) -> None:
        self._woken.set()

    def dismiss(self) -> None:
        self._dismissed = True
        self._session.advisor.granted = False
        self.wake()

    def stop(self) -> None:
        self._task.cancel()
        self._pool.release(self)

    async def hint(self, asked: str) -> None:
        def check() -> None:
            self._session.check(asked)
            if not isinstance(self._session.state.question, MoveChoice | ReplyChoice):
                raise self._session.state.not_asked("a hint")

        await self._room.call(check)
        self._learn(self.known._replace(hinted=asked, advice=model.Advice(thinking=True)))
        self.wake()

    async def _run(self) -> None:
        while True:
            await self._woken.wait()
            self._woken.clear()
            if self._dismissed:
                self._dismissed = False
                await self._room.call(self._session.advisor.close)
            with suppress(_OvertakenError):
                await self._work(await self._room.call(self._now))

    def _now(self) -> _Now:
        session = self._session
        duel = is_duel(session.state) and not isinstance(session.state.question, FightOver)
        return _Now(session.state, session.asked, session.thinking, duel)

    async def _work(self, now: _Now) -> None:
        known = self.known
        hinting = known.hinted == now.asked and known.advice is not None and known.advice.thinking
        charting = now.duel and self._room.shows_chances
        need = Need.ANSWER if now.thinking or hinting else Need.CHANCES if charting else Need.NONE
        self._session.advisor.granted = self._pool.claim(self, need)
        if not self._session.advisor.granted:
            self._learn(known._replace(note=_BUSY if need else ""))
        elif now.thinking:
            await self._play(now)
        elif hinting:
            await self._advise(now)
        elif charting:
            await self._chart(now)

    async def _play(self, now: _Now) -> None:
        try:
            if now.duel:
                with suppress(TooLargeError):  # the referee falls back on another tactic
                    await self._solved(self._session.advisor.solved, now.state)
            await self._room.change(self._session.run_on)
        except JournalError:
            asyncio.get_running_loop().call_later(_RETRY_SECONDS, self.wake)
        except HiptossError as error:
            self._learn(self.known._replace(note=f"The program cannot play its best: {error}"))

    async def _advise(self, now: _Now) -> None:
        try:
            ranked = await self._solved(self._session.advisor.ask, now.state)
            found = hints.hints(now.state, ranked)
            advice = model.Advice(tuple(map(_hint, found)), note=hints.doubt(found[0]))
        except HiptossError as error:
            advice = model.Advice(note=str(error))
        if self.known.hinted == now.asked:
            self._learn(self.known._replace(advice=advice))
        self.wake()

    async def _chart(self, now: _Now) -> None:
        """The earliest moment first: the table that is solved for it holds the later ones too."""
        fortunes = self.known.fortunes
        try:
            moments = await self._room.call(lambda: fortunes.missing(now.state) if now == self._now() else [])
            for moment in moments:
                fortunes.record(moment, await self._solved(self._session.advisor.chances, moment.state))
        except HiptossError as error:
            self._learn(self.known._replace(note=f"There is no chance to win to show: {error}"))
        else:
            self._learn(self.known._replace(note=""))
            if moments:
                self._room.refresh_advice()

    async def _solved(self, ask: Callable[[State], Future[T]], state: State) -> T:
        """Gives up waiting if anything changes. The solver goes on, and keeps what it finds."""
        future, done = await self._room.call(lambda: ask(state)), asyncio.Event()
        loop = asyncio.get_running_loop()

        def tell(_: object) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(done.set)

        future.add_done_callback(tell)
        waits = [asyncio.create_task(event.wait()) for event in (done, self._woken)]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        if not future.done():
            raise _OvertakenError
        return future.result()

    def _learn(self, known: SolverResults) -> None:
        if known != self.known:
            self.known = known
            self._room.refresh_advice()


class _OvertakenError(Exception):
    """Something has changed while the solver was at work."""


def _hint(hint: hints.Hint) -> model.Hint:
    percent = menu.percent(hint.chance)
    return model.Hint(hint.name, hint.answer, percent if hint.exact else f"about {percent}", hint.chance)
