"""This module turns a question put by name (which fight, whose tactics, until when) into a job."""

import operator
import secrets
from collections.abc import Callable, Mapping
from pathlib import Path

from hiptoss.analysis.job import Job, Until
from hiptoss.analysis.simulator.sample import MAX_ROUNDS
from hiptoss.analysis.tactics import BEST, SMART
from hiptoss.core.errors import AnswerError, JobError
from hiptoss.core.machine import FightOver
from hiptoss.core.text import quoted
from hiptoss.forecast.own_tactics import OwnTactic, Tactic
from hiptoss.forecast.simulation import Simulation
from hiptoss.forecast.solution import Solution, suggesting_estimates
from hiptoss.rules.game_master import conditions_of
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.table.advice.jobs import check_tactic, job_of
from hiptoss.table.fight import Fight, ScenarioLike, as_scenario, state_of
from hiptoss.table.journal import saved_fights
from hiptoss.table.parser import name_lookup
from hiptoss.table.referee import Referee
from hiptoss.table.settings import EVERY_SIDE
from hiptoss.table.state import State

MAX_FIGHTS = 10**10
MAX_WORKERS = 256

FightLike = ScenarioLike | Fight | State
Tactics = str | Tactic | Mapping[str, str | Tactic] | None


def solve(
    fight: FightLike,
    *,
    tactics: str | Mapping[str, str] | None = None,
    until: str | None = None,
    rounds: int | None = None,
    workers: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Solution:
    """Returns exact chances for a scenario, or from where a fight or a journal stands.

    `tactics` is one for all, or one for each side; whoever has none plays his best, which needs two sides.
    `until="prone:Brand"` stops when a move leaves him so, and `rounds` after that round.
    """
    state = starting_point(fight)
    job = job_asked(state, tactics, BEST, until, rounds)
    if not all(isinstance(tactic, str) for tactic in job.tactics):
        raise JobError("a tactic written in Python can be simulated, but not solved: use simulate")
    if SMART in job.tactics:
        raise JobError("smart can be simulated, but not solved: use simulate, or pick best or a fixed tactic")
    return Solution(state, job, within("workers", workers, MAX_WORKERS), progress)


def simulate(
    fight: FightLike,
    fights: int = 10_000,
    *,
    tactics: Tactics = None,
    until: str | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Simulation:
    """Plays a fight many times. A side with no tactic plays `basic`; a function is a tactic of your own."""
    state = starting_point(fight)
    job = job_asked(state, tactics, "basic", until, rounds)
    within("fights", fights, MAX_FIGHTS)
    from hiptoss.analysis.simulator import simulate  # loads NumPy

    seed = secrets.randbits(32) if seed is None else operator.index(seed)
    with suggesting_estimates(job):
        sample = simulate.simulate(job, fights, seed, within("workers", workers, MAX_WORKERS), progress)
    return Simulation(state, job, seed, sample)


def starting_point(fight: FightLike) -> State:
    """Returns a scenario at its start, or a fight or a journal as it stands."""
    if isinstance(fight, State):
        return fight
    if isinstance(fight, Fight):
        return state_of(fight)
    if not isinstance(fight, Scenario) and saved_fights.is_journal(Path(fight)):
        return Referee.read(Path(fight)).state
    return State.first(Opening.of(as_scenario(fight)), [])


def job_asked(state: State, tactics: Tactics, usual: str, until: str | None, rounds: int | None) -> Job:
    """Checks what is asked, and returns it as a job. A side that is given no tactic plays the `usual` one."""
    rules = state.rules
    given = tactics if isinstance(tactics, Mapping) else {} if tactics is None else {EVERY_SIDE: tactics}
    by_side: dict[str, str | Tactic] = {}
    for typed, tactic in given.items():
        if typed.casefold() == EVERY_SIDE and (typed not in rules.sides or given is not tactics):
            by_side = dict.fromkeys(rules.sides, tactic) | by_side
        else:
            by_side[name_lookup.side_named(state, typed)] = tactic
    chosen = {side: by_side.get(side, usual) for side in rules.sides}
    if isinstance(state.question, FightOver):  # nothing is left to choose, or to solve
        chosen = {side: "basic" if tactic == BEST else tactic for side, tactic in chosen.items()}
    for side in {rules.sides[fighter] for fighter in job_of(state).standing} | by_side.keys():
        if not callable(named := chosen[side]):
            check_tactic(state, named)
    played = {side: OwnTactic(rules, each) if callable(each) else each for side, each in chosen.items()}
    if within("rounds", rounds, MAX_ROUNDS) and rounds and rounds < state.round:
        raise JobError(
            f"this fight is in round {state.round} already: stop it after that round, or a later one"
        )
    job = job_of(state, [played[side] for side in rules.sides])
    return job._replace(until=None if until is None else _until(state, until), last_round=rounds)


def _until(state: State, text: str) -> Until:
    condition, colon, name = text.partition(":")
    if not colon:
        example = f"prone:{state.rules.names[0]}"
        raise JobError(f"until takes a condition and a name, like {quoted(example)}, not {quoted(text)}")
    labels = {each: (each,) for each in conditions_of(state.rules.book)}
    return Until(name_lookup.pick(condition, labels, "condition"), _fighter_or_side(state, name.strip()))


def _fighter_or_side(state: State, name: str) -> int | str:
    """A whole name comes before the start of one, and a fighter before a side."""
    rules = state.rules
    sides = {side.casefold(): side for side in rules.sides if side not in rules.names}
    if name.casefold() in sides:
        return sides[name.casefold()]
    try:
        return name_lookup.fighter_named(state, name)
    except AnswerError:
        found = [side for key, side in sides.items() if name and key.startswith(name.casefold())]
        if len(found) == 1:
            return found[0]
        raise


def within(what: str, number: int | None, most: int) -> int | None:
    """Returns the number, or refuses it unless it is from 1 to `most`."""
    if number is not None and not 1 <= operator.index(number) <= most:
        raise JobError(f"{what} is {number:,}: give 1 to {most:,}")
    return number
