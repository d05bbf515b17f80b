"""The table-driven engines against the plain solver, under rulings, house rules and the further rule sets."""

import json
from math import sqrt
from pathlib import Path
from random import Random

import plain_solver
import pytest
from random_rules import random_house_rules

import hiptoss

ARTIST = {"feats": ["Martial Artist"], "hp": 3, "unarmed_damage": "1", "str": 10, "ac": 18}
GOBLIN = {"side": "Bo", "hp": 1, "size": "small", "unarmed_damage": "1"}
ORDER = ["Ana", "Bo"]
CLINCH = {"grappling": [ORDER], "order": ORDER}
FIGHTS = 50_000


def check_sample(fight, tactics, chances):
    sample = hiptoss.simulate(fight, FIGHTS, tactics=tactics, seed=1, workers=1)
    chance = chances["Ana"]
    assert abs(sample.wins["Ana"] - FIGHTS * chance) <= 4.5 * sqrt(abs(FIGHTS * chance * (1 - chance))) + 1


@pytest.mark.parametrize(
    ("ruling", "value", "move", "counter"),
    [
        ("reply-timing", "before-roll", "kick", "leg-trip"),
        ("reply-target", "attacker-ac", "kick", "leg-trip"),
        ("replies-per-round", 0, "kick", "leg-trip"),
        ("replies-per-round", 1, "kick", "leg-trip"),
        ("counter-choice", "any-grapple-counter", "medium-throw", "knee-to-face"),
        ("firemans-bonus", "attack", "firemans-carry", "knee-to-face"),
        ("hold-rounds", 1, "sleeper-hold", "knee-to-face"),
        ("hold-rounds", 2, "sleeper-hold", "knee-to-face"),
        ("prone-ends", "next-action", "kick", "leg-trip"),
        ("prone-ends", "as-written", "kick", "over-shoulder"),
        ("after-counter", "grapple-stays", "high-throw", "flip-landing"),
        ("feat-types", "move", "kick", "leg-trip"),
        ("criticals", "automatic", "kick", "leg-trip"),
    ],
)
def test_the_engines_follow_each_ruling_of_martial_arts(duel, both_solvers, ruling, value, move, counter):
    ana = ARTIST | {"base_attack": 6, "hp": 4}
    bo = ARTIST | {"feats": ["Martial Artist", *["Counter Focus (Leg Trip)"] * (value == "move")]}
    fight = duel(ana, bo, grants=[move], counters=[counter], rulings={ruling: value}, **CLINCH)
    found, expected = both_solvers(fight)
    assert found == expected
    check_sample(fight, "best", found)


@pytest.mark.parametrize(
    "rulings",
    [{"size": "off"}, {"first-escape": "next-turn"}, {"penalties": "worst-only"}, {"held-ac": 4}],
    ids=str,
)
def test_the_engines_follow_each_ruling_of_piles(duel, both_solvers, rulings):
    fighters = {"hp": 2, "unarmed_damage": "1"}, GOBLIN, GOBLIN | {"name": "Cy"}
    fight, usual = (duel(*fighters, rules="group-grapple", rulings=each) for each in (rulings, {}))
    found, expected = both_solvers(fight, "random")
    assert found == expected
    assert found["Ana"] != pytest.approx(hiptoss.solve(usual, tactics="random").win["Ana"])
    check_sample(fight, "random", found)


@pytest.mark.parametrize("tactics", ["grappler", "random"])
def test_the_engines_follow_a_pile_on_a_martial_artist(duel, both_solvers, tactics):
    fighters = ARTIST | {"hp": 2}, GOBLIN, GOBLIN | {"name": "Cy"}
    fight = duel(*fighters, rules="combined", grants=["medium-throw"], order=["Bo", "Ana", "Cy"])
    found, expected = both_solvers(fight, tactics)
    assert found == expected
    check_sample(fight, tactics, found)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
def test_random_house_rules_are_solved_as_they_are_played(both_solvers, rules, seed):
    sheet = {"hp": 2, "ac": 17, "feats": ["Knack"], "weapon": "dagger 1d2 light", "unarmed_damage": "1"}
    fight = hiptoss.Scenario(
        rules=rules,
        house_rules=random_house_rules(Random(seed), rules, moves=2),
        fighters=[sheet | {"name": name} for name in ORDER],
        start={"order": ORDER},
    )
    for tactics in ("random", "best"):
        found, expected = both_solvers(fight, tactics, endless=True)
        assert found == expected


@pytest.fixture(scope="module")
def star_wars(duel):
    def build(ana=(3, 2), bo=(2, 3)):
        sheets = [ARTIST | {"vitality": v, "hp": w, "unarmed_damage": "1d2"} for v, w in (ana, bo)]
        return duel(
            *sheets, rules="martial-arts-starwars", grants=["kick"], counters=["leg-trip"], order=ORDER
        )

    return build


@pytest.mark.parametrize(
    ("tactics", "asked"),
    [("best", {}), ("random", {}), ("best", {"until": "prone:Bo", "rounds": 2})],
    ids=str,
)
def test_vitality_and_wounds_are_solved_exactly(star_wars, both_solvers, tactics, asked):
    found, expected = both_solvers(star_wars(), tactics, **asked)
    assert found == expected
    if not asked:
        check_sample(star_wars(), tactics, found)


def test_a_hint_knows_which_pool_the_damage_came_from(star_wars):
    with hiptoss.Fight(star_wars(), dice="typed") as fight:
        fight.hint()
        for answer in ("punch", 20, "none", 20, 2):
            fight.answer(answer)
        assert (fight.fighters["Bo"].vitality, fight.fighters["Bo"].wounds) == (2, 1)
        assert fight.hint()[0].chance == pytest.approx(plain_solver.chances(fight)["Bo"], abs=1e-8)


def test_vitality_and_wounds_come_out_the_same_on_one_core_and_on_two(star_wars):
    one, two = (hiptoss.solve(star_wars((12, 8), (10, 9)), workers=workers).win for workers in (1, 2))
    assert one == two


@pytest.mark.parametrize("points", [(240, 20), (9000, 9000)])
def test_too_much_vitality_and_wounds_is_refused(star_wars, points):
    with pytest.raises(hiptoss.TooLargeError):
        hiptoss.solve(star_wars(points, points))


def test_with_nobody_piling_on_a_scripted_fight_goes_as_under_martial_arts():
    lines = (Path(__file__).parents[1] / "cases/fights.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["scenario"]["rules"] == "martial-arts"]
    assert cases
    for case in cases[::4]:
        scenario = hiptoss.Scenario.from_dict(case["scenario"])
        usual, combined = (
            hiptoss.Fight(each, dice="typed") for each in (scenario, scenario.under("combined"))
        )
        for answer in case["answers"]:
            assert combined.answer(answer) == usual.answer(answer), case["name"]
        assert combined.fighters == usual.fighters


def test_a_duel_under_the_combined_rules_has_the_chances_of_martial_arts(duel):
    usual, combined = (
        hiptoss.solve(
            duel(ARTIST, ARTIST, rules=rules, grants=["sleeper-hold"], counters=["knee-to-face"])
        ).win
        for rules in ("martial-arts", "combined")
    )
    assert combined == pytest.approx(usual, abs=1e-12)
