"""This module gives exact chances for a whole fight."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate, pairwise
from math import inf
from operator import mul
from typing import NamedTuple

import numpy as np

from hiptoss.analysis import threads
from hiptoss.analysis.graph.graph_cache import graph_of
from hiptoss.analysis.graph.health_states import HealthStates, damage_tables
from hiptoss.analysis.job import Job, NotInTableError, Progress, Use
from hiptoss.analysis.kernels import loader
from hiptoss.analysis.kernels.arrays import Floats
from hiptoss.analysis.kernels.forward_propagation import Current, Frontier, Totals, propagate
from hiptoss.analysis.kernels.graph import ENDLESS_LOOP, SCENE, Graph
from hiptoss.analysis.kernels.scores import Scores, best_option, score_of
from hiptoss.analysis.solver.schedules import fill_scores, new_chain
from hiptoss.analysis.solver.score_table import check_size, empty_scores, no_scores
from hiptoss.analysis.tactics import BEST
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import FightOver, Health

# These are steps of the machine, to find every position.
MAX_STEPS_FOR_DUEL = 4_000_000  # two martial artists of level 20 take 1,600,000
MAX_STEPS_FOR_BEST = 1_500_000
MAX_STEPS = 400_000  # for a group under fixed tactics
MAX_STATES = 1_000_000  # of such a group: positions, each with everyone's hit points

_MAX_FRONTIER = 30_000_000  # 28 bytes each, and only as far as they are used
_MAX_BUCKETS = 1 << 20


class Averages(NamedTuple):
    """These say how a fight goes, on average."""

    endings: dict[FightOver, float]
    stalemate: float
    reached: float
    rounds: float | None  # None if the fight may never end
    options: Floats  # how often each option of the graph is taken


class Exact:
    """This holds a fight's state graph. Each further stage is worked out when something first needs it."""

    def __init__(
        self, job: Job, workers: int | None = None, progress: Progress | None = None, steps: float = inf
    ) -> None:
        self.job = job
        self.workers = workers
        self.progress = progress
        self._health_states = [
            HealthStates(job.machine.health, health if left else None)
            for health, left in zip(job.healths, job.endurances, strict=True)
        ]
        self.start = [states.top for states in self._health_states]  # each fighter's health index
        if job.plays_best:
            check_size(job, self.start)
        self.flat = graph_of(job, min(steps, _max_steps(job)))
        self.damage = damage_tables(self.flat.distributions, self._health_states)

    @cached_property
    def scores(self) -> Scores:
        """Returns the scores and best moves for every state of health up to the job's."""
        solved, layers = empty_scores(self.job, self.flat, self.damage, self.start)
        workers = threads.usable(self.workers)
        fill_scores(self.flat.merged, self.damage, solved, layers, workers, self.progress)
        return solved

    @property
    def policy(self) -> Scores:
        """Returns the scores that the kernels look best play up in, which are empty if nobody needs them."""
        return self.scores if self.job.plays_best else no_scores()

    def chances(self) -> tuple[dict[str, float], float, float]:
        """Returns each side's chance to win, that of a stalemate, and that of reaching what was asked."""
        job, flat = self.job, self.flat
        win = dict.fromkeys(job.machine.sides, 0.0)
        cut_short = job.until or job.last_round or isinstance(job.position.scene.ask(), FightOver)
        somebody_wins = ENDLESS_LOOP not in flat.graph.loop and all(over.winner for over in flat.endings)
        if (job.is_duel or job.plays_best) and somebody_wins and not cut_short:
            score, (first, second) = self.score(flat.root, job.healths), job.sides
            return win | {first: (1 + score) / 2, second: (1 - score) / 2}, 0.0, 0.0
        drawn = 0.0
        for over, chance in self.averages.endings.items():
            if over.winner is None:
                drawn += chance
            else:
                win[over.winner] += chance
        return win, self.averages.stalemate + drawn, self.averages.reached

    def score(self, node: int, healths: Sequence[Health]) -> float:
        """Returns the first side's chance to win less the second's, at a decision state of the graph."""
        health = np.array(self._indices(healths))
        score = score_of(self.flat.graph, self.damage, self.scores, node, health)
        return min(1.0, max(-1.0, score))

    def best_move(self, node: int, healths: Sequence[Health]) -> int:
        """Returns the number of the best move at a decision state where one is chosen."""
        graph, health = self.flat.graph, np.array(self._indices(healths))
        branch = graph.first_branch[graph.subject[node]]
        option = best_option(graph, self.damage, self.scores, node, branch, health, np.zeros(0))
        return option - int(graph.first_option[branch])

    def starting_with(self, healths: Sequence[Health]) -> "Exact":
        """Returns the same fight from lower hit points. It shares the graph and the scores."""
        job, lower = self.job, copy(self)
        if job.plays_best or not (job.until or job.last_round):
            lower.scores = self.scores
        vars(lower).pop("averages", None)
        lower.job, lower.start = job._replace(healths=tuple(healths)), self._indices(healths)
        return lower

    def _indices(self, healths: Sequence[Health]) -> list[int]:
        found = [states.index(health) for states, health in zip(self._health_states, healths, strict=False)]
        if None in found:
            raise NotInTableError
        return [index or 0 for index in found]

    def choices(self) -> dict[Use, tuple[float, float]]:
        """Returns how often, in an average fight, each move or reply is offered, and how often taken."""
        uses = [use and use._replace(using="") for use in self.flat.uses]
        times = self.averages.options.tolist()
        offered: Counter[Use | None] = Counter()
        for first, end in pairwise(self.flat.graph.first_option.tolist()):
            offered.update(dict.fromkeys(uses[first:end], sum(times[first:end])))
        taken = self.flat._replace(uses=uses).by_use(self.averages.options)
        return {use: (count, taken.get(use, 0.0)) for use, count in offered.items() if use}

    @cached_property
    def averages(self) -> Averages:
        """Carries the fight's chance forward from its start, to count how it ends and what is played."""
        job, graph = self.job, self.flat.graph
        digits = [*self.start, job.rounds_left or 0]
        places = list(accumulate((digit + 1 for digit in digits), mul, initial=1))
        if (keys := places[-1] * graph.nodes) >= 2**62:
            raise TooLargeError("this fight has too many combinations of hit points")
        limit, stop = np.array([[2**62 if job.is_duel or job.plays_best else MAX_STATES], [0]], np.int64)
        totals = Totals(
            np.zeros(len(self.flat.endings)), np.zeros(len(self.flat.uses)), np.zeros(3), limit, stop
        )
        arrays = (
            graph,
            self.damage,
            self.policy,
            _new_frontier(keys),
            _new_current(graph, len(digits)),
            totals,
        )
        kernel, finished = loader.bind(propagate, *arrays, np.array(places, np.int64)), []
        first_key = keys - graph.nodes + self.flat.root
        threads.run_together(lambda _: finished.append(kernel(first_key)), 1, lambda: totals.stop.fill(1))
        if not finished[0]:
            most = f"more than {MAX_STATES:,}" if totals.states_left[0] < 0 else "too many"
            raise TooLargeError(f"this fight can reach {most} states")
        endings = zip(self.flat.endings, totals.endings.tolist(), strict=True)
        stalemate, reached, new_rounds = totals.others.tolist()
        rounds = None if stalemate and not job.last_round else 1 + new_rounds
        return Averages(
            {over: chance for over, chance in endings if chance}, stalemate, reached, rounds, totals.options
        )


def _max_steps(job: Job) -> int:
    if job.is_duel:
        return MAX_STEPS_FOR_DUEL
    if not job.plays_best:
        return MAX_STEPS
    # Even the smallest group with a martial artist on each side is too large, so the search gives up sooner.
    skirmishes = job.machine.skirmishes()
    skilled = {
        job.machine.sides[fighter]
        for fighter in job.standing
        if job.tactics[fighter] == BEST and skirmishes.has_many_moves(skirmishes.kinds[fighter])
    }
    return MAX_STEPS if len(skilled) > 1 else MAX_STEPS_FOR_BEST


def _new_frontier(keys: int) -> Frontier:
    size, buckets = min(keys, _MAX_FRONTIER) + 1, min(1 << keys.bit_length(), _MAX_BUCKETS)
    heap, entries = (
        np.zeros(size + 1, np.int64),
        (np.zeros(size, np.int64), np.zeros(size), np.zeros(size, np.int32)),
    )
    return Frontier(size - 1, heap, buckets - 1, np.zeros(buckets + 1, np.int32), *entries)


def _new_current(graph: Graph, digits: int) -> Current:
    terms = np.diff(graph.first_term[graph.first_option[graph.first_branch]])
    edges = int(np.bincount(graph.component, terms[graph.subject * (graph.kind == SCENE)]).max())
    return Current(
        digits=np.zeros(digits, np.int64),
        chance=np.zeros(graph.nodes),
        queued=np.zeros(len(graph.loop), np.int32),
        heap=np.zeros(len(graph.loop) + 2, np.int64),
        members=np.zeros(graph.nodes, np.int32),
        rank=np.full(graph.nodes, -1, np.int32),
        first_edge=np.zeros(graph.nodes + 1, np.int32),
        edge_child=np.zeros(edges, np.int32),
        edge_chance=np.zeros(edges),
        edge_option=np.zeros(edges, np.int32),
        known=np.zeros(np.diff(graph.first_child).max()),
        chain=new_chain(graph),
    )
