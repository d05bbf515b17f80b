"""Advice during play, worked out in a child process so that play goes on meanwhile."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from hiptoss.analysis import advice
from hiptoss.analysis.advice import NotInTableError, Oracle, Ranked
from hiptoss.analysis.job import Job
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import MoveChoice, ReplyChoice
from hiptoss.table.jobs import job_of
from hiptoss.table.state import State

if TYPE_CHECKING:
    from hiptoss.analysis.children import Child

T = TypeVar("T")


class Advisor:
    """No method waits. A duel is solved once; all later advice is looked up, until a sheet changes."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._child: Child | None = None
        self._numbers: Hashable = None
        self._last: dict[Callable[..., Any], tuple[object, Future[Any]]] = {}

    def prepare(self, state: State) -> None:
        """Begins to solve the fight, if it is a duel."""
        if job_of(state).is_duel:
            self.chances(state)

    def ask(self, state: State) -> Future[list[Ranked]]:
        """The answers to the pending move or reply, best first."""
        if not isinstance(state.question, MoveChoice | ReplyChoice):
            raise state.not_asked("a hint")
        return self._submit(_ranked, state)

    def chances(self, state: State) -> Future[dict[str, float]]:
        """Each side's chance to win a duel under best play."""
        return self._submit(_chances, state)

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child, self._last = None, {}

    def _submit(self, function: Callable[..., T], state: State) -> Future[T]:
        from hiptoss.analysis.children import Child  # most fights never ask

        job = job_of(state)
        numbers = tuple(stats.sheet for stats in state.rules.cast), job.standing
        busy = any(not future.done() for _, future in self._last.values())
        if self._child and (not self._child.alive or (busy and numbers != self._numbers)):
            self.close()  # nobody waits for that work any more
        if numbers != self._numbers:
            self._numbers, self._last = numbers, {}
        self._child = self._child or Child()
        asked = job.position, job.healths
        if function not in self._last or self._last[function][0] != asked:
            self._last[function] = asked, self._child.submit(function, job, numbers, self._seed)
        return self._last[function][1]


def _ranked(kept: dict[str, Any], job: Job, numbers: Hashable, seed: int) -> list[Ranked]:
    if job.is_duel:
        try:
            return _looked_up(kept, job, numbers, lambda oracle: oracle.ranked(job.position, job.endurances))
        except TooLargeError:
            pass
    return advice.by_trial(job, seed)


def _chances(kept: dict[str, Any], job: Job, numbers: Hashable, seed: int) -> dict[str, float]:
    return _looked_up(kept, job, numbers, lambda oracle: oracle.chances(job.position, job.endurances))


def _looked_up(kept: dict[str, Any], job: Job, numbers: Hashable, look: Callable[[Oracle], T]) -> T:
    if kept.get("numbers") == numbers:
        if "refusal" in kept:
            raise kept["refusal"]
        try:
            return look(kept["oracle"])
        except NotInTableError:
            pass
    kept.clear()
    # For full hit points, so that healing and undoing stay within the table.
    whole = tuple(health._replace(hp=health.max_hp) for health in job.healths)
    try:
        kept.update(oracle=advice.solved(job._replace(healths=whole)), numbers=numbers)
    except TooLargeError as refusal:
        kept.update(refusal=refusal, numbers=numbers)
        raise
    return look(kept["oracle"])
