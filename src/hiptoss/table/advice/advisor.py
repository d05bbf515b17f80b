"""Advice during play, worked out in a child process so that play goes on meanwhile."""

import logging
import os
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from hiptoss.analysis import ranking, tactics, threads
from hiptoss.analysis.job import Job, NotInTableError
from hiptoss.analysis.ranking import Oracle, Ranked
from hiptoss.analysis.tactics import BEST, Pick
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import FightOver, MoveChoice, ReplyChoice
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.state import State

if TYPE_CHECKING:
    from hiptoss.analysis.worker_processes import WorkerProcess

T = TypeVar("T")

_NEXT_BEST = "greedy"


class Advisor:
    """Waits only if told to. A duel is solved once; all later advice is looked up, until a sheet changes."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._child: WorkerProcess | None = None
        self._numbers: Hashable = None
        self._last: dict[Callable[..., Any], tuple[object, Future[Any]]] = {}
        self._said: set[str] = set()

    def prepare(self, state: State) -> None:
        """Begins to solve the fight, if it is a duel with new numbers."""
        job = job_of(state)
        if (
            job.is_duel
            and not isinstance(state.question, FightOver)
            and _numbers_of(state, job) != self._numbers
        ):
            self.chances(state)

    def ask(self, state: State) -> Future[list[Ranked]]:
        """The answers to the pending move or reply, best first: `solved` if they can be, else `tried`."""
        if not isinstance(state.question, MoveChoice | ReplyChoice):
            raise state.not_asked("a hint")
        return self._submit(_ranked, state)

    def solved(self, state: State) -> Future[list[Ranked]]:
        """For a duel. It may end in a `TooLargeError`."""
        return self._submit(_solved, state)

    def tried(self, state: State) -> Future[list[Ranked]]:
        return self._submit(_tried, state)

    def chances(self, state: State) -> Future[dict[str, float]]:
        """Each side's chance to win a duel under best play."""
        return self._submit(_chances, state)

    def pick(self, state: State, tactic: str, random: Random, *, waits: bool) -> Pick | None:
        """The program's move or reply; None while best play is not known yet."""
        if tactic == BEST:
            why = "Best play is known only for a duel"
            if job_of(state).is_duel:
                ranked = self.solved(state)
                try:
                    return awaited(ranked)[0].pick if waits or ranked.done() else None
                except TooLargeError as error:
                    why = f"This duel is too large to solve ({error})"
            if why not in self._said:
                self._said.add(why)
                logging.getLogger("hiptoss").warning("%s, so the program plays %s instead.", why, _NEXT_BEST)
            tactic = _NEXT_BEST
        return tactics.drawn(tactics.picks(state.rules, tactic, state.position), random)

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child, self._numbers, self._last = None, None, {}

    def _submit(self, function: Callable[..., T], state: State) -> Future[T]:
        from hiptoss.analysis.worker_processes import WorkerProcess  # most fights never ask

        job = job_of(state)
        numbers = _numbers_of(state, job)
        busy = any(not future.done() for _, future in self._last.values())
        if self._child and (not self._child.alive or (busy and numbers != self._numbers)):
            self.close()  # nobody waits for that work any more
        if numbers != self._numbers:
            self._numbers, self._last = numbers, {}
        if not self._child:
            self._child = WorkerProcess()
            self._child.submit(_give_way)
        asked = job.position, job.healths
        if function not in self._last or self._last[function][0] != asked:
            self._last[function] = asked, self._child.submit(function, job, numbers, self._seed)
        return self._last[function][1]


def awaited(future: Future[T]) -> T:
    while not wait([future], 0.2).done:  # on Windows, Ctrl-C cannot end a wait that has no limit
        pass
    return future.result()


def _give_way(kept: dict[str, Any]) -> None:
    """A solve uses every core. Where the system allows it, play comes first."""
    if hasattr(os, "nice"):
        os.nice(5)


def _numbers_of(state: State, job: Job) -> Hashable:
    return tuple(stats.sheet for stats in state.rules.all_stats), job.standing


def _ranked(kept: dict[str, Any], job: Job, numbers: Hashable, seed: int) -> list[Ranked]:
    if job.is_duel:
        with suppress(TooLargeError):
            return _solved(kept, job, numbers, seed)
    return _tried(kept, job, numbers, seed)


def _solved(kept: dict[str, Any], job: Job, numbers: Hashable, seed: int) -> list[Ranked]:
    return _looked_up(kept, job, numbers, lambda oracle: oracle.ranked(job.position, job.healths))


def _tried(kept: dict[str, Any], job: Job, numbers: Hashable, seed: int) -> list[Ranked]:
    return ranking.by_trial(job, seed)


def _chances(kept: dict[str, Any], job: Job, numbers: Hashable, seed: int) -> dict[str, float]:
    return _looked_up(kept, job, numbers, lambda oracle: oracle.chances(job.position, job.healths))


def _looked_up(kept: dict[str, Any], job: Job, numbers: Hashable, look: Callable[[Oracle], T]) -> T:
    if kept.get("numbers") == numbers:
        if "refusal" in kept:
            raise kept["refusal"]
        try:
            return look(kept["oracle"])
        except NotInTableError:
            pass
    kept.clear()
    try:
        kept.update(oracle=_oracle_for(job), numbers=numbers)
    except TooLargeError as refusal:
        kept.update(refusal=refusal, numbers=numbers)
        raise
    return look(kept["oracle"])


def _oracle_for(job: Job) -> Oracle:
    """For full hit points if that fits, so that healing and undoing stay within the table."""
    workers = max(1, threads.cores() - 1)  # one core is left to the table
    whole = tuple(map(job.machine.health.whole, job.healths))
    if whole != job.healths:
        with suppress(TooLargeError):
            return ranking.solved(job._replace(healths=whole), workers)
    return ranking.solved(job, workers)
