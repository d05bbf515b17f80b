"""Defenses, riders, actions, timers, morale and rope are solved exactly. Healing is simulated."""

from math import sqrt
from random import Random

import pytest

import hiptoss
from hiptoss.analysis.simulator import simulate

ORDER = ["Ana", "Bo"]
POISON = {"damage": "1d2 acid", "condition": "sickened", "rounds": 1, "save": "fortitude", "dc": 12}
WEAPONS = (
    {"extra": "1d2 fire"},
    {"on_hit": POISON},
    {"on_hit": {"condition": "paralyzed", "rounds": "1d2", "save": "will", "dc": 8}},
    {"kinds": ["silver"]},
    {"ranged": True},
)
D20_WEAPONS = ({"grab": True, "grab_size": "medium"}, {"trip": True})
TRAITS = (
    {"dr": "1/silver"},
    {"dr": "9/-"},
    {"resist": {"fire": 1}, "immune": ["acid", "nonlethal"]},
    {
        "actions": [
            {"name": "Blast", "damage": "1d4 fire", "save": "reflex", "dc": 11, "half": True, "uses": 1}
        ]
    },
    {"actions": [{"name": "Glare", "condition": "stunned", "rounds": 1, "save": "will", "dc": 9}]},
    {
        "actions": [
            {"name": "Pray", "condition": "blessed", "rounds": 2, "on": "self", "free": True, "uses": 1}
        ]
    },
    {"rope": True},
)
D20_TRAITS = ({"constrict": "1d2"}, {"sneak": "1d2"})


def drawn_encounter(duel, rules, seed):
    random, d20 = Random(f"{rules} {seed}"), rules != "group-grapple"

    def sheet():
        weapon = {"name": "claw", "damage": "1d3"} | random.choice(WEAPONS + D20_WEAPONS * 2 * d20)
        first, second = random.sample(TRAITS + D20_TRAITS * d20, 2)
        return {"hp": random.randint(2, 6), "ac": random.randint(9, 15), "weapons": [weapon]} | first | second

    return duel(sheet(), sheet(), rules=rules, **{"order": ORDER} if d20 else {})


def agree(sample, exact):
    counts = sample.wins | {"stalemate": sample.stalemates, "reached": sample.reached or 0}
    return all(
        abs(counts[what] - sample.fights * chance)
        <= 4.5 * sqrt(abs(sample.fights * chance * (1 - chance))) + 1
        for what, chance in exact.items()
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
def test_best_play_in_an_encounter_is_the_plain_solvers(duel, both_solvers, rules, seed):
    fast, plain = both_solvers(drawn_encounter(duel, rules, seed), endless=True)
    assert fast == plain


@pytest.mark.parametrize("seed", range(4, 7))
@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
def test_both_simulators_agree_with_the_exact_chances(duel, both_solvers, monkeypatch, rules, seed):
    fight, asked = drawn_encounter(duel, rules, seed), {"tactics": "random", "rounds": 4}
    fast, plain = both_solvers(fight, **asked)
    assert fast == plain
    assert agree(hiptoss.simulate(fight, 100_000, seed=1, workers=1, **asked), fast)
    monkeypatch.setattr(simulate, "_STEPS_A_FIGHT", 0)
    monkeypatch.setattr(simulate, "_STEPS_FOR_A_DUEL", 0)
    assert agree(hiptoss.simulate(fight, 1500, seed=1, workers=1, **asked), fast)


@pytest.mark.parametrize("until", [None, "fled:Kobolds", "bound:Ana", "out:Kobolds"])
def test_a_mob_with_rope_and_morale_is_solved_exactly(duel, both_solvers, until):
    kobold = {"side": "Kobolds", "hp": 1, "rope": True, "morale": 6}
    others = (kobold | {"name": name} for name in ("Cy", "Di"))
    fight = duel({"weapon": "axe 1d4"}, kobold, *others, rules="group-grapple")
    tactics = {"Ana": "basic", "Kobolds": "random" if until == "bound:Ana" else "basic"}
    fast, plain = both_solvers(fight, tactics, until=until)
    assert fast == plain
    assert (
        fast["reached"] > 0 if until else hiptoss.solve(fight, tactics=tactics).endings["Ana"]["flight"] > 0
    )


def test_a_blast_on_two_is_played_as_in_the_plain_solver(duel, both_solvers):
    blast = {"name": "Blast", "damage": "1d4 fire", "save": "reflex", "dc": 11, "half": True}
    ana = {"actions": [blast | {"targets": 2, "uses": 1}]}
    fight = duel(ana, {"hp": 2}, {"name": "Cy", "side": "Bo", "hp": 3}, rules="d20", order=[*ORDER, "Cy"])
    fast, plain = both_solvers(fight, endless=True)
    assert fast == plain
    assert hiptoss.solve(fight).moves["Ana"]["use Blast"] > 0.5


@pytest.mark.parametrize("rules", ["d20", "martial-arts-starwars"])
def test_temporary_hit_points_are_solved_exactly(duel, both_solvers, rules):
    fight = hiptoss.Fight(duel({"vitality": 2}, {"hp": 3}, rules=rules, order=ORDER))
    state = fight._referee.state
    fight._referee.state = state.with_health(0, state.healths[0]._replace(temp=2))
    fast, plain = both_solvers(fight, endless=True)
    assert fast == plain


@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ({"regeneration": "1/fire"}, "Bo regenerates"),
        ({"fast_healing": 1}, "Bo has fast healing"),
        ({"actions": [{"name": "Cure", "heal": "1d4", "uses": 1}]}, "Bo heals with Cure"),
    ],
)
def test_healing_is_not_solved_but_simulated(duel, sheet, why):
    fight = duel({"hp": 6}, sheet | {"hp": 6}, rules="d20")
    with pytest.raises(hiptoss.TooLargeError, match=f"hit points can rise.*{why}.*use simulate"):
        hiptoss.solve(fight)
    assert sum(hiptoss.simulate(fight, 50, tactics="random", seed=1).wins.values()) == 50


def test_a_cure_that_nobody_uses_is_no_obstacle(duel):
    cure = {"actions": [{"name": "Cure", "heal": "1d4"}]}
    assert hiptoss.solve(duel(cure), tactics="basic").win == hiptoss.solve(duel(), tactics="basic").win


@pytest.mark.parametrize("tactic", ["best", "basic"])
def test_armor_that_stops_every_blow_gives_a_stalemate(duel, tactic):
    fight = duel({"dr": "50/-"}, {"dr": "50/-"}, rules="d20")
    assert hiptoss.solve(fight, tactics=tactic).stalemate == pytest.approx(1)
    assert hiptoss.simulate(fight, 10, tactics=tactic).stalemates == 10


def test_a_fight_in_which_nobody_can_act_ends_with_no_winner(duel):
    fight = hiptoss.Fight(duel(order=ORDER))
    for name in ORDER:
        fight.answer(f"set {name} paralyzed")
    assert (hiptoss.solve(fight).stalemate, hiptoss.simulate(fight, 10).stalemates) == (1, 10)
