"""What the tactic `smart` gives away against best play, for its tests and its benchmark."""

from random import Random

from hiptoss.analysis.smart.tactic import Smart
from hiptoss.analysis.solver.best_play import solved
from hiptoss.forecast.query import starting_point
from hiptoss.table.advice.jobs import job_of


def given_away(scenario, fights):
    """Returns, for each side, how much of its chance to win smart's choices lose in an average fight.

    The other side plays its best. This figure varies much less than the share of wins does.
    """
    state = starting_point(scenario)
    job, smart = job_of(state), Smart(state.rules, state.position, state.healths)
    oracle, lost = solved(job), dict.fromkeys(job.sides, 0.0)
    for side in job.sides:
        for random in map(Random, range(fights)):
            game = state
            while not game.result:
                if outcomes := game.chance_outcomes():
                    (answer,) = random.choices(*zip(*outcomes, strict=True))
                elif state.rules.sides[game.position.scene.ask().fighter] == side:
                    answer = smart(game.position, game.healths, 1, random)
                    assert answer in game.legal_actions() or game.legal(answer)
                    lost[side] += oracle.value(game, side) - oracle.value(game.child(answer), side)
                else:
                    answer = oracle.best(game.position, game.healths)
                game = game.child(answer)
    return [total / fights for total in lost.values()]
