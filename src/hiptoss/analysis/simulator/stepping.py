"""Simulating by stepping the machine: for fights too large to tabulate, and for tactics written in Python."""

from bisect import bisect
from collections.abc import Hashable
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from hiptoss.analysis import tactics
from hiptoss.analysis.job import Job, Use
from hiptoss.analysis.simulator.sample import MAX_ROUNDS, REACHED, STALEMATE, Sample
from hiptoss.core.events import RoundBegan
from hiptoss.core.game_state import chance_outcomes, deal, heal
from hiptoss.core.machine import (
    BetweenMoves,
    FightOver,
    Healing,
    Log,
    MoveChoice,
    Outcome,
    Position,
    ReplyChoice,
)
from hiptoss.core.rolls import Damage, Roll

_MAX_KEPT = 300_000  # a stop counts once for each fighter: about 100 MB in all


class _Node:
    """A position, with its question made ready to draw from, and the steps from it that have been taken."""

    __slots__ = ("answers", "bounds", "position", "question", "steps")

    def __init__(self, job: Job, position: Position) -> None:
        self.position = position
        self.question = question = position.scene.ask()
        self.steps: dict[Any, _Transition] = {}
        weighted = chance_outcomes(question)
        if isinstance(question, MoveChoice | ReplyChoice) and isinstance(
            tactic := job.tactics[question.fighter], str
        ):
            weighted = [] if tactic == tactics.BEST else list(tactics.picks(job.machine, tactic, position))
        self.answers = [answer for answer, _ in weighted]
        running = list(accumulate(weight for _, weight in weighted))
        self.bounds = [bound / running[-1] for bound in running[:-1]]


class _Transition(NamedTuple):
    to: "_Node | _Rest | None"  # None where the fight has got to what was asked
    use: Use | None


class _Rest(NamedTuple):
    """A board between moves, and what follows it under each turn order: a stop, the order, new rounds."""

    board: Hashable
    next: dict[Hashable, tuple[_Node, Hashable, int]]


class Stepper:
    """The turn order is kept apart from the stops, which fights with any initiative can then share."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._stops: dict[Position, _Node] = {}
        self._rests: dict[Hashable, _Rest] = {}
        self._kept = 0

    def sample(self, seed: int, fights: range) -> Sample:
        sample = Sample()
        for fight in fights:
            self.play(self.job.position, Random(f"{seed}/{fight}"), sample)
        return sample

    def play(self, position: Position, random: Random, sample: Sample) -> None:
        job, model = self.job, self.job.machine.health
        healths, played, rounds = list(job.healths), 1, job.rounds_left or MAX_ROUNDS
        stop: _Node | None
        answer: Any
        stop, order = self._stop_and_order(position)
        while stop and not isinstance(question := stop.question, FightOver) and played <= rounds:
            if isinstance(question, Healing):
                healths[question.fighter], answer = heal(model, healths, question)
            elif stop.answers:
                answer = stop.answers[bisect(stop.bounds, random.random())]
            else:
                assert not isinstance(question, Roll | Damage)
                own = job.tactics[question.fighter]
                assert callable(own)
                whole = Position(job.machine.joined(stop.position.board, order), stop.position.scene)
                answer = own(whole, healths, job.round + played - 1, random)
            if isinstance(question, Damage):
                healths[question.victim], answer = deal(model, healths, question, answer)
            to, use = stop.steps.get(answer) or self._step(stop, answer)
            if use:
                sample.uses[use] += 1
            if isinstance(to, _Rest):
                stop, order, more = to.next.get(order) or self._resume(to, order)
                played += more
            else:
                stop = to
        over = stop and stop.question
        sample.endings[over if isinstance(over, FightOver) else STALEMATE if stop else REACHED] += 1
        sample.lengths[min(played, rounds)] += 1
        for fighter, (before, health) in enumerate(zip(job.healths, healths, strict=True)):
            sample.lost[fighter] += model.endurance(before) - model.endurance(health)
            sample.outs[fighter] += model.is_out(health)

    def _step(self, stop: _Node, answer: Any) -> _Transition:
        machine, until, log, question = self.job.machine, self.job.until, Log(), stop.question
        use = None
        if isinstance(question, MoveChoice | ReplyChoice):
            use = Use.of(question.fighter, answer)
        board, after = stop.position.board, stop.position.scene.answer(answer, log)
        applied = machine.apply(board, after, log) if isinstance(after, Outcome) else Position(board, after)
        to: _Node | _Rest | None = None
        if not isinstance(applied, BetweenMoves):
            to = self._stop(applied)
        elif not (until and until.met(machine, applied.board, log)):
            to = self._rests.setdefault(applied.board, _Rest(applied.board, {}))
        step = stop.steps[answer] = _Transition(to, use)
        return step

    def _resume(self, rest: _Rest, order: Hashable) -> tuple[_Node, Hashable, int]:
        machine, log = self.job.machine, Log()
        position = machine.resume(machine.joined(rest.board, order), log)
        found = rest.next[order] = *self._stop_and_order(position), sum(type(e) is RoundBegan for e in log)
        self._kept += 1
        return found

    def _stop_and_order(self, position: Position) -> tuple[_Node, Hashable]:
        board, order = self.job.machine.split(position.board)
        return self._stop(Position(board, position.scene)), order

    def _stop(self, position: Position) -> _Node:
        if (stop := self._stops.get(position)) is None:
            self._kept += len(self.job.healths)
            stop = self._stops[position] = _Node(self.job, position)
        if self._kept > _MAX_KEPT:
            self._forget()
        return stop

    def _forget(self) -> None:
        for stop in self._stops.values():
            stop.steps.clear()
        for rest in self._rests.values():
            rest.next.clear()
        self._stops, self._rests, self._kept = {}, {}, 0
