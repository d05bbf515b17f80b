"""This module works cells out, in a child process or on a cluster's worker."""

import hashlib
import json
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

from hiptoss.analysis.job import Job
from hiptoss.analysis.simulator.sample import REACHED
from hiptoss.analysis.simulator.simulate import simulate
from hiptoss.analysis.solver.exact import Exact
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import FightOver, Health
from hiptoss.lab.cells import CellResult, FightSpec, HitPoints, Lineup, Usage
from hiptoss.lab.move_bans import RulesWithBan
from hiptoss.rules.health import health_model
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.state import State

_DEVIATIONS = NormalDist().inv_cdf(0.975)


def work_out(spec: FightSpec, lineups: Sequence[Lineup], cores: int) -> list[CellResult]:
    """Return a result for each lineup. There are several only if `one_solve` answers for them all."""
    top = tuple(HitPoints(max(hp), _most(vitality)) for hp, vitality in map(_columns, _columns(lineups)))
    scenario = spec.scenario(top)
    job = _job(spec, scenario)
    if not spec.simulate:
        try:
            exact = Exact(job, cores)
            return [
                _solved(exact if lineup == top else _lower(exact, scenario, lineup), spec.detailed)
                for lineup in lineups
            ]
        except TooLargeError as error:
            if len(lineups) == 1 and job.plays_best:
                raise TooLargeError(f"{error}: give both sides a fixed tactic, to simulate it") from None
    if len(lineups) == 1:
        return [_simulated(job, spec, top, cores)]
    half = len(lineups) // 2  # the smaller fights may still be within reach
    return work_out(spec, lineups[:half], cores) + work_out(spec, lineups[half:], cores)


def _columns(rows: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    return list(zip(*rows, strict=True))


def _most(vitalities: Sequence[int | None]) -> int | None:
    return max((each for each in vitalities if each is not None), default=None)


def _job(spec: FightSpec, scenario: Scenario) -> Job:
    opening = Opening.of(scenario)
    if spec.ban:
        opening = opening._replace(rules=RulesWithBan(scenario.rulebook, scenario.cast, spec.ban))
    return job_of(State.first(opening, []), spec.tactics)._replace(until=spec.until, last_round=spec.rounds)


def _lower(exact: Exact, scenario: Scenario, lineup: Lineup) -> Exact:
    model = health_model(scenario.rulebook)
    healths: list[Health] = []
    for sheet, points, top in zip(scenario.fighters, lineup, exact.job.healths, strict=True):
        health = model.of(sheet.model_copy(update=points._asdict()))
        healths.append(top._replace(hp=health.hp, vitality=health.vitality))
    return exact.starting_with(healths)


def _solved(exact: Exact, detailed: bool) -> CellResult:
    win, stalemate, reached = exact.chances()
    if not detailed:
        return CellResult(win, stalemate, reached)
    usage = _usage(exact) if exact.job.plays_best else ()
    return CellResult(win, stalemate, reached, rounds=exact.course.rounds, usage=usage)


def _usage(exact: Exact) -> tuple[Usage, ...]:
    sides = exact.job.machine.sides
    return tuple(
        Usage(sides[use.fighter], use.kind, use.id, *times) for use, times in exact.choices().items()
    )


def _simulated(job: Job, spec: FightSpec, lineup: Lineup, cores: int) -> CellResult:
    # Each cell has dice of its own, so that a difference is one of independent estimates.
    content = json.dumps([spec._replace(simulate=True, detailed=False), lineup])
    seed = int.from_bytes(hashlib.sha256(content.encode()).digest()[:8])
    fights, sample = spec.fights, simulate(job, spec.fights, seed, cores)
    wins = dict.fromkeys(job.machine.sides, 0)
    for ending, count in sample.endings.items():
        if isinstance(ending, FightOver) and ending.winner:
            wins[ending.winner] += count
    reached, lengths = sample.endings[REACHED], sorted(sample.lengths.items())
    mean = sum(rounds * count for rounds, count in lengths) / fights
    variance = sum((rounds - mean) ** 2 * count for rounds, count in lengths) / max(1, fights - 1)
    return CellResult(
        {side: count / fights for side, count in wins.items()},
        (fights - sum(wins.values()) - reached) / fights,
        reached / fights,
        fights,
        mean,
        _DEVIATIONS * (variance / fights) ** 0.5,
    )
