"""Best play in small fights of two sides, against the plain solver."""

from random import Random

import plain_solver
import pytest

import hiptoss
from hiptoss.analysis.solver import exact
from hiptoss.analysis.solver.best_play import solved
from hiptoss.rules.opening import Opening
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.state import State

ANA = {"hp": 5, "weapon": "sword 1d4", "base_attack": 3}
BO = {"hp": 2, "side": "Blue", "feats": ["Improved Unarmed Strike", "Improved Grapple"]}
CY = {"name": "Cy", "hp": 3, "side": "Blue", "weapon": "club 1d3"}
ORDER = ["Bo", "Ana", "Cy"]


@pytest.mark.parametrize(
    ("rules", "start", "tactics", "asked"),
    [
        ("d20", {"order": ORDER}, "best", {}),
        ("d20", {}, {"Ana": "best", "Blue": "grappler"}, {}),
        ("d20", {"order": ORDER}, {"Ana": "random", "Blue": "best"}, {"until": "grappling:Ana", "rounds": 2}),
        ("group-grapple", {}, "best", {}),
        ("group-grapple", {}, {"Ana": "basic", "Blue": "best"}, {"until": "held:Ana"}),
        ("combined", {"order": ORDER}, {"Ana": "best", "Blue": "grappler"}, {}),
    ],
    ids=str,
)
def test_two_on_one_is_played_as_in_the_plain_solver(duel, both_solvers, rules, start, tactics, asked):
    bo = BO | {"feats": []} if rules == "group-grapple" else BO
    fast, plain = both_solvers(duel(ANA, bo, CY, rules=rules, **start), tactics, endless=True, **asked)
    assert fast == plain


def test_vitality_and_wounds_are_followed_for_three(duel, both_solvers):
    sheets = (sheet | {"vitality": 1, "hp": 2} for sheet in (ANA, BO, CY))
    fast, plain = both_solvers(duel(*sheets, rules="martial-arts-starwars", order=ORDER), endless=True)
    assert fast == plain


def test_simulated_best_play_wins_its_exact_share(duel):
    fight = duel(ANA, BO, CY, rules="d20")
    share = hiptoss.simulate(fight, 100_000, tactics="best", seed=1).wins["Ana"] / 100_000
    assert share == pytest.approx(hiptoss.solve(fight).win["Ana"], abs=0.007)


def test_the_opening_moves_name_each_target_unless_the_order_is_open(duel):
    solution = hiptoss.solve(duel(ANA, BO, CY, rules="d20", order=["Ana", "Bo", "Cy"]))
    assert {"attack Bo", "attack Cy"} <= {hint.answer for hint in solution.openings["Ana"]}
    assert solution.openings["Ana"][0].chance == pytest.approx(solution.win["Ana"])
    assert hiptoss.solve(duel(ANA, BO, CY, rules="d20")).openings == {}


def test_the_oracle_values_every_state_of_a_fight_as_the_mean_of_what_follows(duel):
    first = State.first(Opening.of(duel(ANA, BO, CY, rules="d20", order=ORDER)), [])
    oracle, random = solved(job_of(first)), Random(1)
    assert oracle.value(first, "Ana") == pytest.approx(
        plain_solver.chances(duel(ANA, BO, CY, rules="d20", order=ORDER), endless=True)["Ana"], abs=1e-8
    )
    for state in [first] * 5:
        while not state.result:
            outcomes = state.chance_outcomes() or [(oracle.best(state.position, state.healths), 1)]
            children, chances = [state.child(answer) for answer, _ in outcomes], [p for _, p in outcomes]
            mean = sum(p * oracle.value(child, "Ana") for child, p in zip(children, chances, strict=True))
            assert oracle.value(state, "Ana") == pytest.approx(mean, abs=1e-8)
            (state,) = random.choices(children, chances)


def test_a_group_is_solved_alike_on_one_worker_and_two(duel):
    fight = duel(*(sheet | {"hp": 35} for sheet in (ANA, BO, CY)), rules="d20", order=ORDER)
    assert hiptoss.solve(fight, workers=1).to_dict() == hiptoss.solve(fight, workers=2).to_dict()


def test_the_search_gives_up_sooner_with_a_martial_artist_on_each_side(duel):
    def steps(side):
        artist = {"feats": ["Martial Artist"]}
        fight = duel(artist | {"side": "Red"}, artist | {"side": side}, CY)
        return exact._max_steps(job_of(State.first(Opening.of(fight), [])))

    assert (steps("Red"), steps("Blue")) == (exact.MAX_STEPS_FOR_BEST, exact.MAX_STEPS)


def test_best_play_needs_two_sides(duel):
    with pytest.raises(hiptoss.JobError, match="only for two sides, and 3 are"):
        hiptoss.solve(duel({}, {}, {"name": "Cy"}))


@pytest.mark.parametrize(
    ("hp", "count", "said"),
    [(200, 3, "combinations of hit points"), (300, 2, "GB of memory"), (2, 4, "fixed order under")],
)
def test_a_group_past_the_limit_is_sent_to_rate(duel, hp, count, said):
    fight = duel({"hp": hp}, {"hp": hp, "count": count}, rules="d20")
    with pytest.raises(hiptoss.TooLargeError, match="hiptoss rate") as refusal:
        hiptoss.solve(fight)
    assert said in str(refusal.value)
