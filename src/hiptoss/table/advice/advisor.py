"""Works out advice in a child process, so that play goes on meanwhile."""

import logging
import os
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from hiptoss.analysis import ranking, tactics, threads
from hiptoss.analysis.job import Job, NotInTableError
from hiptoss.analysis.ranking import Outlook, Ranked
from hiptoss.analysis.smart.tactic import Smart
from hiptoss.analysis.solver.best_play import Oracle, solved
from hiptoss.analysis.tactics import BEST, SMART, Pick
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import FightOver, Machine, MoveChoice, ReplyChoice
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.state import State

if TYPE_CHECKING:
    from hiptoss.analysis.worker_processes import WorkerProcess

T = TypeVar("T")
_Key = tuple[Hashable, tuple[int, ...]]  # the sheets, and who is in the fight


class Advisor:
    """Solves a duel once, and keeps what it learns until a sheet changes. It waits only if told to."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._child: WorkerProcess | None = None
        self._key: Hashable = None
        self._last: dict[Callable[..., Any], tuple[object, Future[Any]]] = {}
        self._too_large: Hashable = None  # the key of a fight that could not be solved
        self._smart: tuple[Machine, Smart] | None = None
        self._warned: set[str] = set()

    def prepare(self, state: State) -> None:
        """Begins the work that any hint will need, if the fight has new numbers."""
        if not isinstance(state.question, FightOver) and _cache_key(state, job_of(state)) != self._key:
            self.outlook(state)

    def ask(self, state: State) -> Future[list[Ranked]]:
        """Ranks the answers to the pending move or reply: exactly in a duel, or else as `smart` does."""
        if not isinstance(state.question, MoveChoice | ReplyChoice):
            raise state.not_asked("a hint")
        return self._submit(_ranked, state)

    def solved(self, state: State) -> Future[list[Ranked]]:
        """Ranks the answers exactly, for two sides. It may end in a `TooLargeError`."""
        return self._submit(_solved, state)

    def outlook(self, state: State) -> Future[Outlook]:
        """Works out each side's chance to win: exactly in a duel that can be solved, or else by rollouts."""
        return self._submit(_outlook, state)

    def tactic_in_use(self, state: State, tactic: str) -> str:
        """Returns the tactic that the program really plays now: best play is not always known."""
        if tactic != BEST:
            return tactic
        job = job_of(state)
        return BEST if len(job.sides) == 2 and _cache_key(state, job) != self._too_large else SMART

    def pick(self, state: State, tactic: str, random: Random, *, waits: bool) -> Pick | None:
        """Returns the program's move or reply, or None while best play is not known yet."""
        if tactic == BEST:
            why = "Best play is known only for two sides"
            if len(job_of(state).sides) == 2:
                ranked = self.solved(state)
                try:
                    return awaited(ranked)[0].pick if waits or ranked.done() else None
                except TooLargeError as error:
                    self._too_large = self._key
                    why = f"This fight cannot be solved ({error})"
            if why not in self._warned:
                self._warned.add(why)
                logging.getLogger("hiptoss").warning("%s, so the program plays %s instead.", why, SMART)
        if tactic not in (BEST, SMART):
            return tactics.drawn(tactics.picks(state.rules, tactic, state.position), random)
        if not self._smart or self._smart[0] is not state.rules:
            self._smart = state.rules, Smart(state.rules, state.position, state.healths)
        return self._smart[1](state.position, state.healths, state.round, random)

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child, self._key, self._last = None, None, {}

    def _submit(self, function: Callable[..., T], state: State) -> Future[T]:
        from hiptoss.analysis.worker_processes import WorkerProcess  # most fights never ask

        job = job_of(state)
        key = _cache_key(state, job)
        busy = any(not future.done() for _, future in self._last.values())
        if self._child and (not self._child.alive or (busy and key != self._key)):
            self.close()  # nobody waits for that work any more
        if key != self._key:
            self._key, self._last = key, {}
        if not self._child:
            self._child = WorkerProcess()
            self._child.submit(_lower_priority)
        asked = job.position, job.healths
        if function not in self._last or self._last[function][0] != asked:
            self._last[function] = asked, self._child.submit(function, job, key, self._seed)
        return self._last[function][1]


def awaited(future: Future[T]) -> T:
    while not wait([future], 0.2).done:  # on Windows, Ctrl-C cannot end a wait that has no limit
        pass
    return future.result()


def _lower_priority(cache: dict[str, Any]) -> None:
    """A solve uses every core. Where the system allows it, play comes first."""
    if hasattr(os, "nice"):
        os.nice(5)


def _cache_key(state: State, job: Job) -> _Key:
    return tuple(stats.sheet for stats in state.rules.all_stats), job.standing


def _ranked(cache: dict[str, Any], job: Job, key: _Key, seed: int) -> list[Ranked]:
    if job.is_duel:
        with suppress(TooLargeError):
            return ranking.explained(_solved(cache, job, key, seed), job, _smart(cache, job, key))
    return _estimated(cache, job, key, seed)


def _outlook(cache: dict[str, Any], job: Job, key: _Key, seed: int) -> Outlook:
    if job.is_duel:
        with suppress(TooLargeError):
            return Outlook(_chances(cache, job, key, seed))
    return ranking.rollouts(job, _smart(cache, job, key), seed)


def _smart(cache: dict[str, Any], job: Job, key: _Key) -> Smart:
    if cache.get("sheets") != key[0]:
        cache.update(sheets=key[0], smart=Smart(job.machine, job.position, job.healths))
    smart: Smart = cache["smart"]
    return smart


def _solved(cache: dict[str, Any], job: Job, key: _Key, seed: int) -> list[Ranked]:
    return _looked_up(cache, job, key, lambda oracle: oracle.ranked(job.position, job.healths))


def _estimated(cache: dict[str, Any], job: Job, key: _Key, seed: int) -> list[Ranked]:
    return ranking.estimated(job, _smart(cache, job, key), seed)


def _chances(cache: dict[str, Any], job: Job, key: _Key, seed: int) -> dict[str, float]:
    return _looked_up(cache, job, key, lambda oracle: oracle.chances(job.position, job.healths))


def _looked_up(cache: dict[str, Any], job: Job, key: _Key, look: Callable[[Oracle], T]) -> T:
    if cache.get("key") == key:
        if "refusal" in cache:
            raise cache["refusal"]
        try:
            return look(cache["oracle"])
        except NotInTableError:
            pass
    for stale in ("key", "oracle", "refusal"):
        cache.pop(stale, None)
    try:
        cache.update(oracle=_solve(job), key=key)
    except TooLargeError as refusal:
        cache.update(refusal=refusal, key=key)
        raise
    return look(cache["oracle"])


def _solve(job: Job) -> Oracle:
    """Solves from full hit points if that fits, so that healing and undoing need no new solution."""
    workers = max(1, threads.cores() - 1)  # one core is left to the table
    whole = tuple(map(job.machine.health.whole, job.healths))
    if whole != job.healths:
        with suppress(TooLargeError):
            return solved(job._replace(healths=whole), workers)
    return solved(job, workers)
