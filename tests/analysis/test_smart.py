"""The tactic `smart` plays as a good player would, and knows no move by name."""

import json
from pathlib import Path

import pytest
from given_away import given_away
from scripted_fights import SWORD, d20, old_school, plain, scenario

import hiptoss
from hiptoss.analysis.ranking import Ranked
from hiptoss.analysis.smart.tactic import Smart
from hiptoss.forecast.rating import ratings
from hiptoss.table.advice.hints import hints

GROUPS = (Path(__file__).parents[1] / "cases" / "groups.jsonl").read_text(encoding="utf-8").splitlines()
BLAST = {"name": "Blast", "damage": "3d6 fire", "targets": 3, "uses": 1}
CURE = {"name": "Cure", "heal": "2d8+5", "uses": 2}


def hero(name, **keys):
    return plain(name, side="Party", hp=30, base_attack=3, weapon=SWORD) | keys


def foe(name, **keys):
    return plain(name, side="Foes", hp=20, base_attack=2, weapon=SWORD) | keys


def pick(scripted):
    """Returns what smart answers now, as it would be typed."""
    state = scripted.fight._referee.state
    best = Smart(state.rules, state.position, state.healths).ranked(state.position, state.healths)[0]
    return hints(state, [Ranked(best.pick, 0.5)])[0].answer


def test_it_finishes_off_the_wounded():
    assert pick(d20(hero("Ana"), foe("Fresh"), foe("Hurt", hp=3, max_hp=20))) == "attack Hurt"


def test_it_goes_for_whoever_is_most_dangerous_for_his_hit_points():
    tank, killer = foe("Tank", hp=60, weapon="stick 1d3"), foe("Killer", weapon="axe 2d8+4")
    assert pick(d20(hero("Ana"), tank, killer)) == pick(d20(hero("Ana"), killer, tank)) == "attack Killer"


def test_it_draws_the_weapon_that_gets_past_damage_reduction():
    weapons = ["sword 1d8 slashing", "club 1d6 bludgeoning"]
    fight = d20(hero("Ana", weapon=None, weapons=weapons), foe("Bones", dr="5/bludgeoning"))
    assert pick(fight) == "attack Bones using club"


def test_it_aims_a_blast_at_all_who_are_not_immune():
    fight = d20(hero("Ana", actions=[BLAST]), foe("Imp", immune=["fire"]), foe("Orc"), foe("Gnoll"))
    assert pick(fight) == "use Blast on Orc, Gnoll"


def test_it_heals_the_fallen_and_wastes_no_cure_on_a_scratch():
    cleric = hero("Ana", actions=[CURE])
    assert pick(d20(cleric, hero("Bo", hp=-1, max_hp=30), foe("Orc", hp=60))) == "use Cure on Bo"
    assert pick(d20(cleric, hero("Bo", hp=29, max_hp=30), foe("Orc", hp=60))) == "attack Orc"


def test_it_grabs_a_swordsman_whose_sword_is_all_that_he_has():
    wrestler = hero("Ana", weapon=None, str=18, feats=["Improved Grapple"])
    assert pick(d20(wrestler, hero("Bo"), foe("Duke", hp=50, weapon="greatsword 2d6+6"))) == "grab Duke"


def test_it_binds_the_helpless():
    fight = d20(hero("Ana", rope=True), foe("Ogre", hp=90), foe("Orc")).play("set Ogre paralyzed")
    assert pick(fight) == "bind Ogre"


def test_it_takes_a_free_action_that_pays_before_it_attacks():
    feint = {"name": "Feint", "condition": "flanked", "rounds": 1, "free": True}
    assert pick(d20(hero("Ana", sneak="3d6", actions=[feint]), foe("Orc", hp=60))) == "use Feint on Orc"


def test_it_finds_a_house_rule_move_by_what_it_does():
    zap = {"moves": {"zap": {"name": "Zap", "family": "punch", "damage": 12}}}
    assert pick(d20(hero("Ana"), foe("Orc"), house_rules=zap)) == "zap Orc"


def kobolds_on_giants():
    heroes = [hero(name, hp=400, base_attack=1) for name in ("Ana", "Bo", "Cy")]
    return [foe("Kobold", count=15, hp=3, ac=12, size="small", weapon="club 1d3", rope=True), *heroes]


def test_a_mob_splits_between_its_victims():
    fight = old_school(*kobolds_on_giants(), order=["Kobold", "Ana", "Bo", "Cy"])
    assert pick(fight).startswith("grapple")
    assert pick(fight).count("Kobold") < 10


def test_fifteen_weak_foes_with_rope_capture_three_who_are_far_too_tough_to_kill():
    fight = scenario(*kobolds_on_giants(), rules="group-grapple")
    assert hiptoss.simulate(fight, 15, tactics="smart", until="bound:Party", seed=1, workers=1).reached >= 12


@pytest.mark.parametrize("case", [*map(json.loads, GROUPS)], ids=lambda case: case["name"])
def test_it_gives_away_at_most_five_points_against_best_play(case):
    red, blue = given_away(hiptoss.Scenario.from_dict(case["scenario"]), fights=40)
    assert -1e-6 < red < 0.05
    assert -1e-6 < blue < 0.05


def test_one_seed_gives_one_result_on_any_number_of_workers(monkeypatch):
    monkeypatch.setattr("hiptoss.analysis.simulator.simulate._WORTH_PROCESSES", 0)
    monkeypatch.setattr("hiptoss.analysis.simulator.simulate._MAX_BATCH", 5)
    mob = scenario(
        hero("Ana", hp=12), foe("Kobold", count=3, hp=3, morale=7, rope=True), rules="group-grapple"
    )
    one, two = (list(ratings(mob, fights=40, seed=3, workers=workers)) for workers in (1, 2))
    assert one == two
