"""A background task gets the program's best move, hints and the chance to win, so that no tap waits."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from enum import IntEnum
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from hiptoss.analysis.ranking import Outlook
from hiptoss.analysis.tactics import BEST, SMART
from hiptoss.core.errors import HiptossError, JournalError, TooLargeError
from hiptoss.core.machine import MoveChoice, ReplyChoice
from hiptoss.table.advice import hints
from hiptoss.table.advice.jobs import is_duel
from hiptoss.table.display import menu
from hiptoss.table.state import State
from hiptoss.web.fight import model
from hiptoss.web.fight.session import FightSession
from hiptoss.web.fight.win_chances import HistoryPoint, WinChanceHistory, is_charted

T = TypeVar("T")

MAX_SOLVERS = 3  # for all fights together, as each can take hundreds of megabytes
_RETRY_SECONDS = 2
_QUIET_SECONDS = 1.0  # an estimate is costly, so it waits until play has paused for this long
_BUSY = "The solver is busy with other fights."


class SolverNeed(IntEnum):
    NONE = 0
    ESTIMATES = 1  # a screen shows a group's chances
    CHANCES = 2  # a screen shows a duel's, and its solved table is worth keeping
    ANSWER = 3  # somebody is waiting for a hint or for the program's move


class SolverPool:
    """A fight keeps its solver process, and so its solved table, until one with a greater need comes."""

    def __init__(self) -> None:
        self._holders: dict[SolverTask, SolverNeed] = {}
        self._waiting: set[SolverTask] = set()

    def claim(self, task: "SolverTask", need: SolverNeed) -> bool:
        """Returns whether the task has a solver. If not, it is woken when it may try again."""
        if task in self._holders:
            if need < self._holders.pop(task):
                self._wake_waiting()
        elif not need:
            return False
        elif len(self._holders) >= MAX_SOLVERS:
            least = min(self._holders, key=self._holders.__getitem__)
            if self._holders[least] >= need:
                self._waiting.add(task)
                return False
            del self._holders[least]
            least.dismiss()
        self._holders[task] = need
        return True

    def release(self, task: "SolverTask") -> None:
        self._waiting.discard(task)
        if self._holders.pop(task, None) is not None:
            self._wake_waiting()

    def _wake_waiting(self) -> None:
        while self._waiting:
            self._waiting.pop().wake()


class SolverResults(NamedTuple):
    """These are the chances and the hints that have been worked out so far."""

    chances: WinChanceHistory
    note: str = ""  # why there are no chances
    hinted: str = ""  # the question that `advice` is for
    advice: model.HintPanel | None = None


class _Snapshot(NamedTuple):
    state: State
    asked: str
    thinking: str | None  # by which tactic
    charted: bool


class SolverHost(Protocol):
    """This is what the task needs of its room."""

    @property
    def shows_chances(self) -> bool: ...
    async def call(self, work: Callable[[], T]) -> T: ...
    async def change(self, work: Callable[[], object]) -> str: ...
    def refresh_advice(self) -> None: ...


class SolverTask:
    def __init__(self, room: SolverHost, session: FightSession, pool: SolverPool) -> None:
        self._room = room
        self._session = session
        self._pool = pool
        self.results = SolverResults(WinChanceHistory(session.referee.history))
        self._woken = asyncio.Event()
        self._dismissed = False
        self._charting: tuple[HistoryPoint, Future[Outlook]] | None = None  # what the solver is at work on
        self._task = asyncio.create_task(self._run())
        self.wake()

    def wake(self) -> None:
        self._woken.set()

    def dismiss(self) -> None:
        self._dismissed = True
        self._session.advisor.has_solver = False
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
        self._publish(self.results._replace(hinted=asked, advice=model.HintPanel(thinking=True)))
        self.wake()

    async def _run(self) -> None:
        while True:
            await self._woken.wait()
            self._woken.clear()
            if self._dismissed:
                self._dismissed, self._charting = False, None
                await self._room.call(self._session.advisor.close)
            with suppress(_StaleError):
                await self._work(await self._room.call(self._now))

    def _now(self) -> _Snapshot:
        session = self._session
        return _Snapshot(session.state, session.asked, session.thinking, is_charted(session.state))

    async def _work(self, now: _Snapshot) -> None:
        if now.thinking == SMART:  # that needs no solver
            await self._play(now)
            return
        results = self.results
        hinting = results.hinted == now.asked and results.advice is not None and results.advice.thinking
        charting = now.charted and self._room.shows_chances
        need = SolverNeed.ANSWER if now.thinking or hinting else SolverNeed.NONE
        if self._room.shows_chances and not (need or now.state.result):
            need = SolverNeed.CHANCES if is_duel(now.state) else SolverNeed.ESTIMATES
        self._session.advisor.has_solver = self._pool.claim(self, need)
        if not self._session.advisor.has_solver:
            self._publish(results._replace(note=_BUSY if need else ""))
        elif now.thinking:
            await self._play(now)
        elif hinting:
            await self._advise(now)
        elif charting:
            await self._chart(now)

    async def _play(self, now: _Snapshot) -> None:
        try:
            if now.thinking == BEST:
                with suppress(TooLargeError):  # the referee falls back on another tactic
                    await self._result(await self._room.call(lambda: self._session.advisor.solved(now.state)))
            await self._room.change(self._session.run_on)
        except JournalError:
            asyncio.get_running_loop().call_later(_RETRY_SECONDS, self.wake)
        except HiptossError as error:
            self._publish(self.results._replace(note=f"The program cannot play on: {error}"))

    async def _advise(self, now: _Snapshot) -> None:
        try:
            ranked = await self._result(await self._room.call(lambda: self._session.advisor.ask(now.state)))
            found = hints.hints(now.state, ranked)
            several = sum(hint.close for hint in found) > 1
            advice = model.HintPanel(tuple(_hint(hint, several) for hint in found), note=hints.doubt(found))
        except HiptossError as error:
            advice = model.HintPanel(note=str(error))
        if self.results.hinted == now.asked:
            self._publish(self.results._replace(advice=advice))
        self.wake()

    async def _chart(self, now: _Snapshot) -> None:
        """Works out the earliest moment first, as a duel's table holds the later ones too."""
        chances, advisor = self.results.chances, self._session.advisor
        if self._charting and self._charting[0].state.rules is now.state.rules:
            with suppress(HiptossError):
                await self._record(*self._charting)  # so that no work piles up in the solver
                self._room.refresh_advice()
        moments = await self._room.call(lambda: chances.missing(now.state) if now == self._now() else [])
        if moments and not is_duel(now.state) and await is_set_within(self._woken, _QUIET_SECONDS):
            return
        try:
            for moment in moments:
                self._charting = moment, await self._room.call(partial(advisor.outlook, moment.state))
                if (await self._record(*self._charting)).trials:
                    self.wake()  # to skip to the present
                    break
        except HiptossError as error:
            self._publish(self.results._replace(note=f"There is no chance to win to show: {error}"))
        else:
            self._publish(self.results._replace(note=""))
            if moments:
                self._room.refresh_advice()

    async def _record(self, moment: HistoryPoint, future: Future[Outlook]) -> Outlook:
        self.results.chances.record(moment, outlook := await self._result(future))
        self._charting = None
        return outlook

    async def _result(self, future: Future[T]) -> T:
        """Waits for the solver until anything changes. The solver goes on, and keeps what it finds."""
        done = asyncio.Event()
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
            raise _StaleError
        return future.result()

    def _publish(self, results: SolverResults) -> None:
        if results != self.results:
            self.results = results
            self._room.refresh_advice()


class _StaleError(Exception):
    """Something has changed while the solver was at work."""


def _hint(hint: hints.Hint, several_close: bool) -> model.HintButton:
    percent = menu.percent(hint.chance)
    percent = percent if hint.exact else f"about {percent}"
    return model.HintButton(hint.name, hint.answer, percent, hint.why, hint.close and several_close)


async def is_set_within(event: asyncio.Event, seconds: float) -> bool:
    try:
        async with asyncio.timeout(seconds):
            return await event.wait()
    except TimeoutError:
        return False
