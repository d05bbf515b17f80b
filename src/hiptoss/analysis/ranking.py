"""The answers to a move or a reply, ranked by the chance to win: exactly in a duel, by trial otherwise."""

from random import Random
from typing import NamedTuple

from hiptoss.analysis import tactics
from hiptoss.analysis.job import Job
from hiptoss.analysis.simulator.sample import STALEMATE, Sample
from hiptoss.analysis.simulator.stepping import Stepper
from hiptoss.analysis.tactics import Pick
from hiptoss.core.game_state import GameState
from hiptoss.core.machine import (
    FightOver,
    MoveChoice,
    ReplyChoice,
)

TRIAL_TACTIC = "basic"
_MAX_TRIALS = 1000
_MIN_TRIALS = 4
_TRIAL_EFFORT = 15_000  # trials, times answers, times the square of the number of fighters, over 4
_TRIAL_ROUNDS = 100
_MAX_ANSWERS = 40


class Ranked(NamedTuple):
    pick: Pick
    chance: float  # to win, a stalemate counting half
    trials: int = 0  # 0 where the chance is exact


def by_trial(job: Job, seed: int) -> list[Ranked]:
    """Plays the fight out after each answer, with the same dice for each, everyone then fighting plainly."""
    question, machine = job.position.scene.ask(), job.machine
    assert isinstance(question, MoveChoice | ReplyChoice)
    if isinstance(question, MoveChoice):  # in a crowd, each move at only the first few targets
        each = max(1, _MAX_ANSWERS // len(question.options))
        question = question._replace(
            options=tuple(o._replace(targets=o.targets[:each]) for o in question.options)
        )
    options = tactics.tries(question)
    trials = _TRIAL_EFFORT * 4 // (len(options) * len(job.standing) ** 2)
    trials = min(_MAX_TRIALS, max(_MIN_TRIALS, trials))
    stepper = Stepper(
        job._replace(tactics=(TRIAL_TACTIC,) * len(job.tactics), last_round=job.round + _TRIAL_ROUNDS)
    )
    found = []
    for pick in options:
        sample, after = Sample(), GameState(machine, job.position, job.healths).child(pick).position
        for trial in range(trials):
            stepper.play(after, Random(f"{seed}/{trial}"), sample)
        side = machine.sides[question.fighter]
        won = sum(
            count
            for over, count in sample.endings.items()
            if isinstance(over, FightOver) and over.winner == side
        )
        found.append(Ranked(pick, (won + sample.endings[STALEMATE] / 2) / trials, trials))
    return sorted(found, key=lambda each: -each.chance)
