"""Exact chances for a whole fight."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate, pairwise
from operator import mul
from typing import NamedTuple

import numpy as np

from hiptoss.analysis import threads
from hiptoss.analysis.chance_trees import Budget
from hiptoss.analysis.graph.arrays import Flat, flatten
from hiptoss.analysis.graph.health_states import HealthStates
from hiptoss.analysis.graph.state_graph import StateGraph, Use
from hiptoss.analysis.job import Job, NotInTableError, Progress
from hiptoss.analysis.kernels import flow
from hiptoss.analysis.kernels.scores import Scores, score_of
from hiptoss.analysis.solver.duel import solve_duel, unsolved
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import FightOver, Health

# For a fight of three or more. A duel is limited by memory alone.
MAX_STEPS = 250_000  # of the machine, to find every position
MAX_STATES = 1_000_000  # positions, each with everyone's hit points


class Course(NamedTuple):
    """How a fight goes, on average."""

    endings: dict[FightOver, float]
    stalemate: float
    reached: float
    rounds: float | None  # None if the fight may never end
    uses: dict[Use, float]


class Exact:
    """A fight, tabulated. Each further stage is worked out when something first needs it."""

    def __init__(
        self, job: Job, workers: int | None = None, progress: Progress | None = None, steps: int = MAX_STEPS
    ) -> None:
        self.job = job
        self.workers = workers
        self.progress = progress
        model = job.machine.health
        self.ladders = [
            HealthStates(model, health if left else None)
            for health, left in zip(job.healths, job.endurances, strict=True)
        ]
        self.table = StateGraph(job, Budget() if job.is_duel else Budget(steps))
        self.flat = flatten(self.table, self.ladders)

    @cached_property
    def scores(self) -> Scores:
        """Of a duel."""
        return solve_duel(self.job, self.flat, self.workers, self.progress)

    @property
    def policy(self) -> Scores:
        return self.scores if self.job.plays_best else unsolved()

    def chances(self) -> tuple[dict[str, float], float, float]:
        """Each side's chance to win, that of a stalemate, and that of reaching what was asked."""
        job, sides = self.job, self.job.machine.sides
        win = dict.fromkeys(sides, 0.0)
        cut_short = job.until or job.last_round or isinstance(job.position.scene.ask(), FightOver)
        if job.is_duel and not cut_short and self.flat.graph.loops.max() < 2:
            # Somebody has to win, so the score alone tells both chances.
            first, second = job.standing
            score = self.score(self.table.root, job.healths)
            return win | {sides[first]: (1 + score) / 2, sides[second]: (1 - score) / 2}, 0.0, 0.0
        drawn = 0.0
        for over, chance in self.course.endings.items():
            if over.winner is None:
                drawn += chance
            else:
                win[over.winner] += chance
        return win, self.course.stalemate + drawn, self.course.reached

    def score(self, node: int, healths: Sequence[Health]) -> float:
        """The first duellist's chance to win less the second's, at a rest of the table."""
        solved = self.scores
        a, b = (self.ladders[fighter].rung(healths[fighter]) for fighter in (solved.first, solved.second))
        if a is None or b is None:
            raise NotInTableError
        return min(1.0, max(-1.0, score_of(self.flat.graph, solved, self.flat.number[node], a, b)))

    def starting_with(self, healths: Sequence[Health]) -> "Exact":
        """The same duel from lower hit points. It shares the table and the scores."""
        rungs = [ladder.rung(health) or 0 for ladder, health in zip(self.ladders, healths, strict=True)]
        lower = self._twin(self.flat._replace(tops=rungs))
        lower.job = self.job._replace(healths=tuple(healths))
        return lower

    def choices(self) -> dict[Use, tuple[float, float]]:
        """How often, in an average fight, each move or reply is offered, and how often it is taken."""
        graph = self.flat.graph
        # Counting each option of each choice apart also tells how often the choice itself comes up.
        numbers = np.arange(len(graph.option_use), dtype=graph.option_use.dtype)
        options = [Use(0, "option", str(number)) for number in numbers]
        apart = self._twin(self.flat._replace(graph=graph._replace(option_use=numbers), uses=options))
        times = [apart.course.uses.get(option, 0.0) for option in options]
        uses = graph.option_use.tolist()
        offered: Counter[int] = Counter()
        taken: Counter[int] = Counter()
        for first, end in pairwise(graph.first_option.tolist()):
            offered.update(dict.fromkeys(uses[first:end], sum(times[first:end])))
            for option in range(first, end):
                taken.update({uses[option]: times[option]})
        return {use: (offered[number], taken[number]) for number, use in enumerate(self.flat.uses)}

    def _twin(self, flat: Flat) -> "Exact":
        """A copy that is solved already, and whose course is still to be followed."""
        job, twin = self.job, copy(self)
        if job.plays_best or not (job.until or job.last_round):
            twin.scores = self.scores
        vars(twin).pop("course", None)
        twin.flat = flat
        return twin

    @cached_property
    def course(self) -> Course:
        job, flat = self.job, self.flat
        start = [*flat.tops, job.rounds_left or 0]
        *places, codes = accumulate((digit + 1 for digit in start), mul, initial=1)
        if codes * len(flat.number) >= 2**63:
            raise TooLargeError("this fight has too many combinations of hit points")
        control = np.zeros(3, np.int64)
        control[flow.MAX_STATES] = 2**62 if job.is_duel else MAX_STATES
        tally = flow.Tally(np.zeros(len(flat.endings)), np.zeros(len(flat.uses)), np.zeros(3), control)
        arguments = (
            flat.graph,
            self.policy,
            flat.root,
            np.array(start, np.int64),
            np.array(places, np.int64),
            tally,
        )
        kernel, finished = flow.pour.bound(*arguments), []
        threads.run_together(
            lambda _: finished.append(kernel(*arguments)), 1, lambda: control.put(flow.STOP, 1)
        )
        if not finished[0]:
            raise TooLargeError(f"this fight can reach more than {MAX_STATES:,} states")
        stalemate, reached, new_rounds = tally.others.tolist()
        return Course(
            {
                over: chance
                for over, chance in zip(flat.endings, tally.endings.tolist(), strict=True)
                if chance
            },
            stalemate,
            reached,
            None if stalemate and not job.last_round else 1 + new_rounds,
            {use: times for use, times in zip(flat.uses, tally.uses.tolist(), strict=True) if times},
        )
