"""Studies of whole encounters give what `solve` or `simulate` gives for the fight as it is written."""

import pytest

from hiptoss import HiptossError, lab, solve

pytestmark = pytest.mark.usefixtures("worked")

BITE = {"name": "bite", "damage": "1d4", "on_hit": "dazed for 1, fortitude 10"}
ZAP = {"name": "Zap", "damage": "2d4 fire", "save": "reflex", "dc": 15, "uses": 1}
NO_GRAPPLING = {"moves": {"grab": False}}


@pytest.mark.parametrize(
    ("key", "value", "ana", "bo"),
    [
        ("Bo.dr", 3, {}, {"dr": "3/silver"}),
        ("Bo.dr", 0, {}, {"dr": None}),
        ("Bo.resist.fire", 4, {}, {"resist": {"fire": 4}}),
        ("Bo.resist.fire", 0, {}, {"resist": None}),
        ("Bo.fortitude", 9, {}, {"fortitude": 9}),
        ("Ana.bite.damage", "1d8", {"routine": [BITE | {"damage": "1d8"}]}, {}),
        ("Ana.bite.dc", 19, {"routine": [BITE | {"on_hit": "dazed for 1, fortitude 19"}]}, {}),
        ("ana.zap.DC", 20, {"actions": [ZAP | {"dc": 20}]}, {}),
        ("Ana.Zap.uses", 2, {"actions": [ZAP | {"uses": 2}]}, {}),
    ],
)
def test_the_numbers_of_an_encounter_can_be_swept(scuffle, key, value, ana, bo):
    def fight(ana=(), bo=()):
        ana, bo = (
            {"routine": [BITE], "actions": [ZAP], **dict(ana)},
            {"dr": "1/silver", "resist": {"fire": 1}, **dict(bo)},
        )
        return scuffle(ana, bo, house_rules=NO_GRAPPLING)

    [row] = lab.sweep(fight(), {key: [value]}).run().rows
    assert row["win:Ana"].value == pytest.approx(solve(fight(ana, bo)).win["Ana"])
    assert row["win:Ana"].value != pytest.approx(solve(fight()).win["Ana"])


def test_a_group_keeps_each_members_hit_points(scuffle):
    def fight(hp):
        return scuffle({"hp": hp}, {"count": 2, "hp": [1, 6]}, rules="group-grapple")

    result = lab.sweep(fight(8), {"Ana.hp": [4, 9]}).run()
    direct = [solve(fight(hp), tactics="basic").win["Ana"] for hp in (4, 9)]
    assert [row["win:Ana"].value for row in result.rows] == pytest.approx(direct)
    assert "picks targets by listed order" in result.notes[0]


def test_a_duel_with_healing_is_simulated_and_keeps_its_wounds(scuffle):
    def fight(**ana):
        return scuffle({"hp": 1, "fast_healing": 9, **ana}, start={"order": ["Ana", "Bo"]})

    wounded, whole = (
        lab.sweep(each, {"Ana.hp": [1]}, fights=300).run() for each in (fight(max_hp=30), fight())
    )
    assert (wounded.exact, wounded.settings["Tactics"]) == (False, "basic")
    low, high = whole.rows[0]["win:Ana"].interval
    assert low < solve(fight(fast_healing=0), tactics="basic").win["Ana"] < high < 0.5
    assert wounded.rows[0]["win:Ana"].value > 0.95


def test_smart_is_simulated_and_uses_the_actions_that_basic_leaves(scuffle):
    fight = scuffle({"actions": ["Doom: 50"]}, {"count": 2, "hp": 30}, start={"order": ["Ana", "Bo"]})
    basic, smart = (
        lab.sweep(fight, {"Ana.hp": [30]}, tactics=each, fights=20).run() for each in (None, "smart")
    )
    assert "nobody uses an action" in basic.notes[1]
    assert (smart.exact, smart.notes) == (False, ())
    assert smart.rows[0]["win:Ana"].value == 1 > 2 * basic.rows[0]["win:Ana"].value


def test_a_small_group_can_be_studied_under_best_play(scuffle):
    fight = scuffle(bo={"count": 2, "hp": 2}, rules="group-grapple")
    [row] = lab.sweep(fight, {"Ana.hp": [8]}, tactics="best").run().rows
    assert row["win:Ana"] == lab.Figure(pytest.approx(solve(fight).win["Ana"]))


def test_a_note_on_a_sheet_makes_no_new_cell(scuffle, worked):
    for ana in ({}, {"notes": ["Afraid of geese"]}):
        lab.sweep(scuffle(ana), {"Bo.hp": [3]}).run()
    assert len(worked) == 1


@pytest.mark.parametrize(
    "plan", [lab.balance, lab.tune, lambda fight: lab.sweep(fight, {"Bo.ac": [9]}, tactics="best")]
)
def test_best_play_is_refused_where_hit_points_rise(scuffle, plan):
    with pytest.raises(HiptossError, match="Ana regenerates"):
        plan(scuffle({"regeneration": "2/fire"}))


@pytest.mark.parametrize(
    ("key", "said"), [("Orrin.Firestrom.dc", 'Did you mean "Firestorm"'), ("Orrin.Firestorm.dcc", "dcc")]
)
def test_an_unknown_action_or_key_is_refused(key, said):
    with pytest.raises(HiptossError, match=said):
        lab.sweep("beasts", {key: [12]})
