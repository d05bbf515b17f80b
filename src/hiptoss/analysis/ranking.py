"""Where a fight is not solved, `smart` ranks the answers and Monte Carlo rollouts give the chance to win."""

from math import exp, log
from random import Random
from typing import NamedTuple

from hiptoss.analysis.job import Job
from hiptoss.analysis.simulator.sample import Sample
from hiptoss.analysis.simulator.stepping import Stepper
from hiptoss.analysis.smart.tactic import Appraisal, Smart
from hiptoss.analysis.tactics import Pick
from hiptoss.core.game_state import GameState
from hiptoss.core.machine import Action, MoveChoice, ReplyChoice

_ROLLOUTS = 600  # divided by the number of fighters
_MAX_EFFORT = 12_000  # of all rollouts together, which leaves fewer of them in a crowd of more than 20
_MAX_ROUNDS = 50  # of a rollout
_SLOPE = 3.0  # a rough figure for how far the log odds of a win follow the evaluation


class Ranked(NamedTuple):
    pick: Pick
    chance: float  # to win, a stalemate counting half
    trials: int = 0  # 0 where the chance is exact
    appraisal: Appraisal | None = None  # what `smart` sees in it


class Outlook(NamedTuple):
    """This is each side's chance to win. The sides share a stalemate."""

    chances: dict[str, float]
    trials: int = 0  # 0 where the chances are exact


def rollouts(job: Job, smart: Smart, seed: int, first: Pick | None = None) -> Outlook:
    """Plays the fight out many times with everyone smart, after the `first` answer if one is given."""
    state = GameState(job.machine, job.position, job.healths, job.round)
    state, sample = state if first is None else state.child(first), Sample()
    stepper = Stepper(job._replace(tactics=(smart,) * len(job.tactics), last_round=job.round + _MAX_ROUNDS))
    trials = max(2, min(_ROLLOUTS // max(1, len(job.standing)), _MAX_EFFORT // job.effort))
    for trial in range(trials):
        stepper.play(state, Random(f"{seed}/{trial}"), sample)
    wins = {side: sample.wins(side) for side in job.sides}
    undecided = (trials - sum(wins.values())) / max(1, len(wins))
    return Outlook({side: (won + undecided) / trials for side, won in wins.items()}, trials)


def estimated(job: Job, smart: Smart, seed: int) -> list[Ranked]:
    """Only the best answer is played out. Rollouts of the others would differ more by luck than by merit."""
    question = job.position.scene.ask()
    assert isinstance(question, MoveChoice | ReplyChoice)
    best, *_ = appraisals = smart.ranked(job.position, job.healths)
    chances, trials = rollouts(job, smart, seed, best.pick)
    chance = chances[job.machine.sides[question.fighter]]
    smoothed = (chance * trials + 0.5) / (trials + 1)  # so that the odds are finite
    log_odds = log(smoothed / (1 - smoothed))
    return [
        Ranked(each.pick, 1 / (1 + exp(_SLOPE * (best.score - each.score) - log_odds)), trials, each)
        for each in appraisals
    ]


def explained(ranked: list[Ranked], job: Job, smart: Smart) -> list[Ranked]:
    """Adds to exact chances what `smart` sees in each answer."""
    appraisals = {each.pick: each for each in smart.ranked(job.position, job.healths)}
    either_arm = (
        each.pick._replace(arm=None) if isinstance(each.pick, Action) else each.pick for each in ranked
    )
    return [
        each._replace(appraisal=appraisals.get(pick)) for each, pick in zip(ranked, either_arm, strict=True)
    ]
