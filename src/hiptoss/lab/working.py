"""Working cells out, in a child process or on a cluster's worker."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from copy import copy
from itertools import pairwise
from statistics import NormalDist
from typing import Any

import numpy as np

from hiptoss.analysis.exact import Exact
from hiptoss.analysis.job import Job
from hiptoss.analysis.sample import REACHED
from hiptoss.analysis.simulation import simulate
from hiptoss.analysis.tabulate import Use
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import Health, Over
from hiptoss.lab.cells import Bout, Outcome, Points, Usage
from hiptoss.lab.handicaps import Handicapped
from hiptoss.rules.health import health_model
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.table.jobs import job_of
from hiptoss.table.state import State

Lineup = tuple[Points, ...]

_DEVIATIONS = NormalDist().inv_cdf(0.975)


def outcomes(bout: Bout, lineups: Sequence[Lineup], cores: int) -> list[Outcome]:
    """One for each lineup. There are several only if the bout needs `one_solve`."""
    top = tuple(Points(max(hp), _most(vitality)) for hp, vitality in map(_columns, _columns(lineups)))
    scenario = bout.scenario(top)
    job = _job(bout, scenario)
    if not bout.simulate:
        try:
            exact = Exact(job, cores)
            return [
                _solved(exact if lineup == top else _lower(exact, scenario, lineup), bout.detailed)
                for lineup in lineups
            ]
        except TooLargeError as error:
            if len(lineups) == 1 and job.plays_best:
                raise TooLargeError(f"{error}: give both sides a fixed tactic, to simulate it") from None
    if len(lineups) == 1:
        return [_simulated(job, bout, top, cores)]
    half = len(lineups) // 2  # the smaller fights may still be within reach
    return outcomes(bout, lineups[:half], cores) + outcomes(bout, lineups[half:], cores)


def _columns(rows: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    return list(zip(*rows, strict=True))


def _most(vitalities: Sequence[int | None]) -> int | None:
    return max((each for each in vitalities if each is not None), default=None)


def _job(bout: Bout, scenario: Scenario) -> Job:
    opening = Opening.of(scenario)
    if bout.handicap:
        opening = opening._replace(rules=Handicapped(scenario.rulebook, scenario.cast, bout.handicap))
    return job_of(State.first(opening, []), bout.tactics)._replace(until=bout.until, last_round=bout.rounds)


def _lower(exact: Exact, scenario: Scenario, lineup: Lineup) -> Exact:
    """The same duel from lower hit points. It shares the table and the scores."""
    job, model = exact.job, health_model(scenario.rulebook)
    healths: list[Health] = []
    for sheet, points, top in zip(scenario.fighters, lineup, job.healths, strict=True):
        health = model.of(sheet.model_copy(update=points._asdict()))
        healths.append(top._replace(hp=health.hp, vitality=health.vitality))
    rungs = [ladder.rung(health) or 0 for ladder, health in zip(exact.ladders, healths, strict=True)]
    lower = _twin(exact)
    lower.job, lower.flat = job._replace(healths=tuple(healths)), exact.flat._replace(tops=rungs)
    return lower


def _twin(exact: Exact) -> Exact:
    """A copy that is solved already, and whose course is still to be followed."""
    job, twin = exact.job, copy(exact)
    if job.plays_best or not (job.until or job.last_round):
        twin.scores = exact.scores
    vars(twin).pop("course", None)
    return twin


def _solved(exact: Exact, detailed: bool) -> Outcome:
    win, stalemate, reached = exact.chances()
    if not detailed:
        return Outcome(win, stalemate, reached)
    usage = _usage(exact) if exact.job.plays_best else ()
    return Outcome(win, stalemate, reached, rounds=exact.course.rounds, usage=usage)


def _usage(exact: Exact) -> tuple[Usage, ...]:
    """Counts each option of each choice apart, which also tells how often the choice itself comes up."""
    flat, apart = exact.flat, _twin(exact)
    numbers = np.arange(len(flat.graph.option_use), dtype=flat.graph.option_use.dtype)
    options = [Use(0, "option", str(number)) for number in numbers]
    apart.flat = flat._replace(graph=flat.graph._replace(option_use=numbers), uses=options)
    times = [apart.course.uses.get(option, 0.0) for option in options]
    uses = flat.graph.option_use.tolist()
    offered: Counter[int] = Counter()
    taken: Counter[int] = Counter()
    for first, end in pairwise(flat.graph.first_option.tolist()):
        offered.update(dict.fromkeys(uses[first:end], sum(times[first:end])))
        for option in range(first, end):
            taken.update({uses[option]: times[option]})
    sides = exact.job.machine.sides
    return tuple(
        Usage(sides[use.fighter], use.kind, use.id, offered[number], taken[number])
        for number, use in enumerate(flat.uses)
    )


def _simulated(job: Job, bout: Bout, lineup: Lineup, cores: int) -> Outcome:
    # Each cell has dice of its own, so that a difference is one of independent estimates.
    content = json.dumps([bout._replace(simulate=True, detailed=False), lineup])
    seed = int.from_bytes(hashlib.sha256(content.encode()).digest()[:8])
    fights, sample = bout.fights, simulate(job, bout.fights, seed, cores)
    wins = dict.fromkeys(job.machine.sides, 0)
    for ending, count in sample.endings.items():
        if isinstance(ending, Over) and ending.winner:
            wins[ending.winner] += count
    reached, lengths = sample.endings[REACHED], sorted(sample.lengths.items())
    mean = sum(rounds * count for rounds, count in lengths) / fights
    variance = sum((rounds - mean) ** 2 * count for rounds, count in lengths) / max(1, fights - 1)
    return Outcome(
        {side: count / fights for side, count in wins.items()},
        (fights - sum(wins.values()) - reached) / fights,
        reached / fights,
        fights,
        mean,
        _DEVIATIONS * (variance / fights) ** 0.5,
    )
