"""The Star Wars rule set: vitality in front of wounds."""

import pytest
from scripted_fights import ScriptedFight, artist, plain

from hiptoss import AnswerError, Fight, Scenario, ScenarioError
from hiptoss.sheets.scenario_files import scenario_from_bytes
from hiptoss.table.fight import state_of

RULES = "martial-arts-starwars"


def bout(**bo):
    ana = artist("Ana", vitality=10, feats=["Improved Unarmed Combat"])
    return ScriptedFight(ana, {"name": "Bo", "hp": 10, "vitality": 5, "defense": 15} | bo, rules=RULES)


def points(fight, name="Bo"):
    return fight.fighters[name].vitality, fight.fighters[name].wounds


@pytest.mark.parametrize(("die", "left"), [(1, (2, 10)), (3, (0, 10)), (6, (0, 7))])
def test_damage_takes_vitality_first_and_the_rest_off_wounds(die, left):
    assert points(bout().play("punch", 12, die).fight) == left


def test_a_critical_hit_goes_to_wounds_undoubled():
    fight = bout().play("punch", 20, 12, 4).fight
    assert points(fight) == (5, 4)
    assert "Bo takes 6 nonlethal damage, down to 5 vitality and 4 wounds" in fight.log()


def test_a_block_softens_a_critical_hit_and_the_rest_still_goes_to_wounds():
    fight = bout(feats=["Improved Unarmed Combat"], waive_prerequisites=True)
    assert points(fight.play("punch", 20, "block", 20, 12, 6, 4).fight) == (5, 5)  # 8, less 4 - 1


def test_at_no_wounds_he_is_out_whatever_vitality_is_left():
    fight = bout(hp=6).play("punch", 20, 12, 4).fight
    assert (fight.winner, fight.fighters["Bo"].hp, points(fight)) == ("Ana", 0, (5, 0))


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        (["damage Bo 8", "heal Bo 4"], (1, 10)),
        (["damage Bo 8", "heal Bo 50"], (5, 10)),
        (["set Bo out"], (0, 0)),
        (["damage Bo 2", "edit Bo defense=12"], (3, 10)),
        (["edit Bo wounds=4 vitality=9"], (9, 4)),
        (["edit Bo vitality=1", "heal Bo 50"], (5, 10)),
        (["edit Bo max_vitality=2", "heal Bo 50"], (2, 10)),
        (["edit Bo max_vitality=8"], (5, 10)),
    ],
    ids=str,
)
def test_overrides_keep_both_pools_through_a_reload_and_an_export(typed, left, tmp_path):
    with bout().fight as fight:
        fight.save(tmp_path / "fight.jsonl")
        for line in typed:
            fight.answer(line)
    with Fight.resume(tmp_path / "fight.jsonl") as resumed:
        exported = Fight(scenario_from_bytes(resumed.to_scenario().to_toml().encode()), dice="typed")
        assert points(fight) == points(resumed) == points(exported) == left
        assert exported.fighters["Bo"].max_hp == fight.fighters["Bo"].max_hp


def test_one_more_of_a_kind_joins_whole():
    fight = bout().fight
    for line in ("damage Bo 8", "edit Bo defense=12", "add Bo"):
        fight.answer(line)
    assert points(fight, "Bo 2") == (5, 10)


def test_missing_keys_are_asked_for_in_the_words_of_the_game():
    with pytest.raises(ScenarioError) as caught:
        Scenario(rules=RULES, fighters=[{"name": "Ana", "wounds": 3}, {"name": "Bo", "defense": 12}])
    assert [each.place for each in caught.value.mistakes] == [
        'fighter "Ana", defense',
        'fighter "Bo", wounds',
    ]
    with pytest.raises(AnswerError, match="like defense = 14"):
        bout().fight.answer("add Droid wounds=4")


def test_healing_that_mends_both_kinds_of_wound_costs_no_vitality():
    fight = bout(hp=4, max_hp=10, nonlethal=3, max_vitality=8).play("heal Bo 3")
    assert points(fight.fight) == (5, 10)
    assert fight.told("heal Bo 2") == ["Bo is healed by 2, to 7 vitality and 10 wounds"]


def test_a_game_without_vitality_has_one_pool_and_its_log_tells_of_no_other():
    bout = ScriptedFight(plain("Ana"), plain("Bo", hp=10, vitality=20), rules="d20")
    assert "vitality" not in " ".join(bout.told("damage Bo 3"))
    assert bout.hp("Bo") == 27


def test_only_one_who_is_out_has_a_fate():
    state = state_of(ScriptedFight(plain("Ana"), plain("Bo")).play("set Bo out").fight)
    assert [state.rules.health.fate(health) for health in state.healths] == [None, "knocked out"]
