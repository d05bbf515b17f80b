"""Fights with dice, against the exact chances."""

from math import sqrt
from statistics import fmean, stdev

import pytest

import hiptoss
from hiptoss.analysis.simulator import simulate

ARTIST = {"feats": ["Martial Artist"], "hp": 12}
GOBLIN = {"side": "Bo", "hp": 3, "size": "small", "weapon": "club 1d4"}
SIGMAS = 4.5


@pytest.fixture(scope="module")
def fights(duel):
    return {
        "artists": duel(ARTIST, ARTIST, grants=["medium-throw", "sleeper-hold"], counters=["hip-toss"]),
        "brawl": duel({"hp": 8}, GOBLIN, GOBLIN | {"name": "Cy"}, rules="d20", order=["Bo", "Ana", "Cy"]),
        "pile": duel({"hp": 8}, GOBLIN, GOBLIN | {"name": "Cy"}, rules="group-grapple"),
    }


def punch_first(situation):
    """The tactic `basic`, in Python."""
    options = situation.question.options
    answer = next(each for each in ("attack", "punch", "escape", "end", "block", "none") if each in options)
    return " ".join([answer, *situation.targets.get(answer, ())[:1]])


def check(sample, exact):
    count = sample.fights
    assert sum(sample.wins.values()) + sample.stalemates + (sample.reached or 0) == count
    pairs = [(sample.wins[side], chance) for side, chance in exact.win.items()]
    for seen, chance in [
        *pairs,
        (sample.stalemates, exact.stalemate),
        (sample.reached or 0, exact.reached or 0),
    ]:
        assert abs(seen - count * chance) <= SIGMAS * sqrt(abs(count * chance * (1 - chance))) + 1
    spread = sqrt(sum(n * (length - sample.rounds) ** 2 for length, n in sample.lengths.items()) / count)
    assert sample.rounds == pytest.approx(exact.rounds, abs=SIGMAS * spread / sqrt(count) + 1e-9)
    for seen, expected in ((sample.moves, exact.moves), (sample.replies, exact.replies)):
        for name in expected:
            for use in seen[name].keys() | expected[name].keys():
                mean = expected[name].get(use, 0)
                error = SIGMAS * sqrt((2 * mean + mean**2) / count)  # wider than a geometric count's
                assert seen[name].get(use, 0) == pytest.approx(mean, abs=error + 1 / count), (name, use)


QUESTIONS = [
    ("artists", "random", {}),
    ("artists", "greedy", {"rounds": 2}),
    ("artists", "grappler", {"until": "prone:Bo"}),
    ("brawl", "grappler", {"rounds": 3}),
    ("brawl", "greedy", {}),
    ("pile", "random", {"until": "held:Ana", "rounds": 4}),
    ("pile", {"Ana": "basic", "Bo": "grappler"}, {}),
]
BEST = [
    ("artists", "best", {}),
    ("artists", {"Ana": "best", "Bo": "random"}, {"until": "grappling:Bo", "rounds": 3}),
]


@pytest.mark.parametrize(("name", "tactics", "asked"), QUESTIONS + BEST, ids=str)
def test_fights_drawn_from_the_table_agree_with_the_exact_chances(fights, name, tactics, asked):
    sample = hiptoss.simulate(fights[name], 200_000, tactics=tactics, seed=1, workers=1, **asked)
    check(sample, hiptoss.solve(fights[name], tactics=tactics, **asked))


@pytest.mark.parametrize(("name", "tactics", "asked"), QUESTIONS, ids=str)
def test_fights_too_large_for_a_table_are_stepped_to_the_same_chances(
    fights, monkeypatch, name, tactics, asked
):
    monkeypatch.setattr(simulate, "_STEPS_A_FIGHT", 0)
    monkeypatch.setattr(simulate, "_STEPS_FOR_A_DUEL", 0)
    sample = hiptoss.simulate(fights[name], 4000, tactics=tactics, seed=2, workers=1, **asked)
    check(sample, hiptoss.solve(fights[name], tactics=tactics, **asked))


def test_best_play_gets_at_least_its_due_against_a_tactic_in_python(fights):
    sample = hiptoss.simulate(fights["artists"], 1000, tactics={"Ana": punch_first, "Bo": "best"}, seed=4)
    assert sample.wins["Bo"] / 1000 > hiptoss.solve(fights["artists"]).win["Bo"] - SIGMAS * sqrt(0.25 / 1000)


@pytest.mark.parametrize(("name", "other"), [("artists", "random"), ("pile", "grappler")])
def test_a_tactic_in_python_fares_as_the_fixed_one_that_it_copies(fights, name, other):
    sample = hiptoss.simulate(
        fights[name], 2000, tactics={"Ana": punch_first, "Bo": other}, seed=3, workers=1
    )
    check(sample, hiptoss.solve(fights[name], tactics={"Ana": "basic", "Bo": other}))


@pytest.mark.parametrize(
    ("name", "tactic"), [("artists", "grappler"), ("brawl", "greedy"), ("pile", "basic")]
)
def test_the_referee_agrees_with_the_exact_chances(fights, name, tactic):
    played = [hiptoss.Fight(fights[name], seed=seed, auto={"all": tactic}) for seed in range(200)]
    exact = hiptoss.solve(fights[name], tactics=tactic)
    for seen, expected in (
        ([float(fight.winner == "Ana") for fight in played], exact.win["Ana"]),
        ([fight.round for fight in played], exact.rounds),
    ):
        assert fmean(seen) == pytest.approx(expected, abs=SIGMAS * stdev(seen) / sqrt(len(seen)))


@pytest.mark.parametrize("in_python", [False, True])
def test_one_seed_gives_one_result_on_any_number_of_workers(fights, in_python):
    def swing(situation):
        return f"attack {situation.random.choice(situation.targets['attack'])}"

    tactics, count = (swing, 1400) if in_python else ("grappler", 200_000)

    def sample(seed, workers):
        found = hiptoss.simulate(fights["pile"], count, tactics=tactics, seed=seed, workers=workers)
        return found.to_dict() | {"seed": None}

    assert sample(5, 1) == sample(5, 2) != sample(6, 1)
