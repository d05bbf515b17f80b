"""This module works cells out, in a child process or on a cluster's worker."""

import hashlib
import json
from collections.abc import Sequence
from statistics import NormalDist

from hiptoss.analysis.job import Job
from hiptoss.analysis.simulator.simulate import simulate
from hiptoss.analysis.solver.exact import Exact
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import Health
from hiptoss.forecast import Simulation
from hiptoss.lab.cells import CellHealth, CellResult, FightSpec, Lineup, Usage
from hiptoss.rulebook.vocabulary import BLOCK
from hiptoss.rules.health import health_model
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.state import State

_DEVIATIONS = NormalDist().inv_cdf(0.975)


def work_out(spec: FightSpec, lineups: Sequence[Lineup], cores: int) -> list[CellResult]:
    """Returns a result for each lineup. There are several only if `one_solve` answers for them all."""
    top = tuple(
        CellHealth(max(hp for hp, _ in sheet), max((v for _, v in sheet if v is not None), default=None))
        for sheet in zip(*lineups, strict=True)
    )
    scenario = spec.scenario(top)
    state = _first_state(spec, scenario)
    job = job_of(state, spec.tactics)._replace(until=spec.until, last_round=spec.rounds)
    if not spec.simulate:
        try:
            exact = Exact(job, cores)
            return [
                _solved(exact if lineup == top else _lower(exact, scenario, lineup), spec.detailed)
                for lineup in lineups
            ]
        except TooLargeError as error:
            if len(lineups) == 1 and job.plays_best:
                raise TooLargeError(
                    f"{error}: give both sides a fixed tactic or smart, to simulate it"
                ) from None
    if len(lineups) == 1:
        return [_simulated(state, job, spec, top, cores)]
    half = len(lineups) // 2  # the smaller fights may still be within reach
    return work_out(spec, lineups[:half], cores) + work_out(spec, lineups[half:], cores)


def _first_state(spec: FightSpec, scenario: Scenario) -> State:
    opening = Opening.of(scenario)
    for stats in opening.rules.all_stats:
        if spec.ban and stats.side == spec.ban.side:  # a house rule would bar them to both sides
            stats.moves = tuple(move for move in stats.moves if move not in spec.ban.moves)
            stats.counters -= set(spec.ban.replies)
            stats.blocks = frozenset() if BLOCK in spec.ban.replies else stats.blocks
    return State.first(opening, [])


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
    sides, choices = exact.job.machine.sides, exact.choices() if exact.job.plays_best else {}
    usage = tuple(Usage(sides[use.fighter], use.kind, use.id, *times) for use, times in choices.items())
    return CellResult(win, stalemate, reached, rounds=exact.averages.rounds, usage=usage)


def _simulated(state: State, job: Job, spec: FightSpec, lineup: Lineup, cores: int) -> CellResult:
    # Each cell has dice of its own, so that a difference is one of independent estimates.
    content = json.dumps([spec._replace(simulate=True, detailed=False), lineup])
    seed = int.from_bytes(hashlib.sha256(content.encode()).digest()[:8])
    sample = simulate(job, spec.fights, seed, cores)
    found = Simulation(state, job, seed, sample)
    squares = sum((rounds - found.rounds) ** 2 * count for rounds, count in found.lengths.items())
    return CellResult(
        {side: count / spec.fights for side, count in found.wins.items()},
        found.stalemates / spec.fights,
        (found.reached or 0) / spec.fights,
        spec.fights,
        found.rounds,
        _DEVIATIONS * (squares / max(1, spec.fights - 1) / spec.fights) ** 0.5,
    )
