"""Simulating by stepping the machine: for fights too large to tabulate, and for tactics written in Python."""

from bisect import bisect
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from hiptoss.analysis import tactics
from hiptoss.analysis.job import Job
from hiptoss.analysis.sample import MOST_ROUNDS, REACHED, STALEMATE, Sample
from hiptoss.analysis.tabulate import Use
from hiptoss.core.events import RoundBegan
from hiptoss.core.machine import Action, Between, Log, Outcome, Over, Position
from hiptoss.core.rolls import Damage, Roll

_MOST_KEPT = 400_000  # positions, times the number of fighters


class _Stop:
    """A position, with its question made ready to draw from, and the steps from it that have been taken."""

    __slots__ = ("answers", "bounds", "position", "question", "steps")

    def __init__(self, job: Job, position: Position) -> None:
        self.position = position
        self.question = question = position.scene.ask()
        self.steps: dict[Any, _Step] = {}
        weighted: list[tuple[Any, float]] = []
        if isinstance(question, Roll):
            weighted = list(question.grades())
        elif isinstance(question, Damage):
            ways = question.distribution().ways
            weighted = [(amount, weight / ways) for amount, weight in question.distribution().items()]
        elif not isinstance(question, Over) and isinstance(tactic := job.tactics[question.fighter], str):
            weighted = [] if tactic == tactics.BEST else list(tactics.picks(job.machine, tactic, position))
        self.answers = [answer for answer, _ in weighted]
        running = list(accumulate(weight for _, weight in weighted))
        self.bounds = [bound / running[-1] for bound in running[:-1]]


class _Step(NamedTuple):
    to: _Stop | None  # None where the fight has got to what was asked
    rounds: int
    use: Use | None


class Stepper:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._stops: dict[Position, _Stop] = {}

    def sample(self, seed: int, fights: range) -> Sample:
        sample = Sample()
        for fight in fights:
            self.play(self.job.position, Random(f"{seed}/{fight}"), sample)
        return sample

    def play(self, position: Position, random: Random, sample: Sample) -> None:
        job, model = self.job, self.job.machine.health
        healths, played, rounds = list(job.healths), 1, job.rounds_left or MOST_ROUNDS
        stop: _Stop | None = self._stop(position)
        while stop and not isinstance(question := stop.question, Over) and played <= rounds:
            if stop.answers:
                answer = stop.answers[bisect(stop.bounds, random.random())]
            else:
                assert not isinstance(question, Roll | Damage)
                own = job.tactics[question.fighter]
                assert callable(own)
                answer = own(stop.position, healths, job.round + played - 1, random)
            if isinstance(question, Damage):
                healths[question.victim] = model.harmed(healths[question.victim], answer, question)
                answer = model.is_out(healths[question.victim])
            stop, more, use = stop.steps.get(answer) or self._step(stop, answer)
            played += more
            if use:
                sample.uses[use] += 1
        over = stop and stop.question
        sample.endings[over if isinstance(over, Over) else STALEMATE if stop else REACHED] += 1
        sample.lengths[min(played, rounds)] += 1
        for fighter, (before, health) in enumerate(zip(job.healths, healths, strict=True)):
            sample.lost[fighter] += model.endurance(before) - model.endurance(health)
            sample.outs[fighter] += model.is_out(health)

    def _stop(self, position: Position) -> _Stop:
        if len(self._stops) * len(self.job.healths) > _MOST_KEPT:
            for stop in self._stops.values():
                stop.steps.clear()
            self._stops.clear()
        return self._stops.get(position) or self._stops.setdefault(position, _Stop(self.job, position))

    def _step(self, stop: _Stop, answer: Any) -> _Step:
        machine, until, log, question = self.job.machine, self.job.until, Log(), stop.question
        use = None
        if not isinstance(question, Roll | Damage | Over):
            use = Use(
                question.fighter,
                *(("move", answer.move) if isinstance(answer, Action) else ("reply", answer)),
            )
        after = stop.position.scene.answer(answer, log)
        laid = (
            machine.lay(stop.position.board, after, log)
            if isinstance(after, Outcome)
            else Position(stop.position.board, after)
        )
        to = None
        if not isinstance(laid, Between):
            to = self._stop(laid)
        elif not (until and until.met(machine, laid.board, log)):
            to = self._stop(machine.resume(laid.board, log))
        step = stop.steps[answer] = _Step(to, sum(isinstance(event, RoundBegan) for event in log), use)
        return step
