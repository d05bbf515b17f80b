"""Defences, saves, actions and riders on a sheet: what is read, what is refused, and what gets a warning."""

import pytest

from hiptoss import load_scenario
from hiptoss.core.dice import Dice
from hiptoss.core.errors import ScenarioError
from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.sheets import Defense, Fighter, Scenario, check_fighter, scenario_from_bytes
from hiptoss.sheets.fighter import all_attacks, carried_weapons, group_members, save_number
from hiptoss.sheets.ready import ready_actions, ready_foes

BO = {"name": "Bo", "hp": 9, "ac": 12}
FIREBALL = {"name": "Fireball", "damage": "5d6 fire", "save": "reflex", "dc": 15, "half": True}


def troll(**keys):
    return Fighter.from_dict({"name": "Troll", "hp": 40, "ac": 14} | keys)


def fight(rules="d20", **keys):
    return Scenario(rules=rules, fighters=[{"name": "Troll", "hp": 40, "ac": 14} | keys, BO])


@pytest.mark.parametrize(
    ("dr", "passes", "stopped"),
    [
        ("5/bludgeoning", ["bludgeoning"], ["slashing"]),
        ("10/Magic and Cold-Iron", ["cold iron", "magic"], ["magic"]),
        ("DR 5 / silvered or good", ["silver"], []),
        ("5/bludgeoning, piercing or slashing", ["piercing"], ["magic"]),
    ],
)
def test_damage_reduction_knows_what_gets_past_it(dr, passes, stopped):
    (defense,) = troll(dr=dr).dr
    assert defense.is_bypassed_by(passes)
    assert not defense.is_bypassed_by(stopped)


@pytest.mark.parametrize("dr", ["3/-", "3/—", "3/none", 3])
def test_nothing_gets_past_a_dash(dr):
    assert troll(dr=dr).dr == (Defense(3),)
    assert not Defense(3).is_bypassed_by(["magic"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ({"DR": "5/magic, 2/-"}, {"dr": ["5/magic", "2/-"]}),
        ({"regen": "5 (Fire or acid)"}, {"regeneration": "5/fire or acid"}),
        ({"Resistances": "Fire 10, lightning: 5"}, {"resist": {"fire": 10, "electricity": 5}}),
        (
            {"immunities": "Paralysed, critical hits, non-lethal damage, sleep effects and stunning"},
            {"immune": ["paralyzed", "criticals", "nonlethal", "sleep", "stunned"]},
        ),
        ({"immune": ["paralysis", "Mind affecting"]}, {"immune": ["paralyzed", "mind-affecting"]}),
        ({"Fort": "+5", "Will save": "−1", "ML": "8"}, {"fortitude": 5, "will": -1, "morale": 8}),
        ({"saves": "D12 W12 P12 B12 S12"}, {"saves": 12}),
        ({"notes": "rend 2d6+9\r\n\r\nscent"}, {"notes": ["rend 2d6+9", "scent"]}),
        ({"sneak attack": "+3D6"}, {"sneak": "3d6"}),
        ({"actions": "Fireball: 5d6 Fire, Ref DC 15 half"}, {"actions": [FIREBALL]}),
        (
            {"actions": "Lay on Hands: heal 6, 1 use; Hex: 1d6 shaken for 2 rounds will 13"},
            {
                "actions": [
                    {"name": "Lay on Hands", "heal": "6", "uses": 1},
                    {
                        "name": "Hex",
                        "damage": "1d6",
                        "condition": "shaken",
                        "rounds": "2",
                        "save": "will",
                        "dc": 13,
                    },
                ]
            },
        ),
        (
            {"weapon": "bite 1d6+3 piercing plus 1d4 acid plus grab large on hit: dazed for 1"},
            {
                "weapon": {"name": "bite", "damage": "1d6+3", "kinds": ["piercing"], "extra": "1d4 acid"}
                | {"on_hit": {"condition": "dazed", "rounds": "1"}, "grab": True, "grab_size": "large"}
            },
        ),
    ],
)
def test_the_keys_are_read_as_people_type_them_in_a_file_or_an_edit(typed, meant):
    assert troll(**typed).to_dict() == troll().edited(typed).to_dict() == troll().to_dict() | meant


def test_an_old_school_save_is_found_by_either_games_name():
    fighter = troll(saves={"death": 10, "wands": 11, "breath": 13})
    names = ("death", "wands", "spells", "fortitude", "reflex", "will")
    assert [save_number(fighter, name) for name in names] == [10, 11, 16, 10, 13, 16]
    assert (save_number(troll(), "death"), save_number(troll(saves=12), "spells")) == (16, 12)


def test_an_action_is_aimed_at_enemies_unless_it_heals_or_says_otherwise():
    actions = troll(actions="Dart: 1d4; Cure: heal 1d8; Potion: heal 4, on self").actions
    assert [action.aimed_at for action in actions] == ["enemies", "allies", "self"]


@pytest.mark.parametrize("keys", [{"hp": [4, 6, 2]}, {"hp": "4, 6, 2"}, {"hp": 3, "hp_each": [4, 6, 2]}])
def test_each_of_a_group_gets_his_own_hit_points(keys):
    scenario = fight(count=3, **keys)
    assert [fighter.hp for fighter in scenario.cast] == [4, 6, 2, 9]
    assert isinstance(scenario.fighters[0].to_dict()["hp"], int)
    assert scenario_from_bytes(scenario.to_toml().encode()) == scenario


@pytest.mark.parametrize(
    ("changes", "meant"),
    [({"count": "2"}, [4, 6]), ({"count": 4}, [4, 6, 2, 3]), ({"count": None}, [4]), ({"hp": 5}, [5, 5, 5])],
)
def test_an_edit_refits_a_groups_hit_points(changes, meant):
    group = troll(count=3, hp=3, hp_each=[4, 6, 2]).edited(changes)
    assert [fighter.hp for fighter in group_members(group)] == meant


def test_one_who_regenerates_starts_with_nonlethal_wounds_unless_his_sheet_says_otherwise():
    hurt = {"max_hp": 50, "regeneration": "5/fire"}
    assert troll(**hurt).nonlethal == 10
    assert Fighter.from_dict(troll(**hurt, nonlethal=0).to_dict()).nonlethal == 0
    assert [each.nonlethal for each in group_members(troll(**hurt, count=2, hp=[30, 45]))] == [20, 5]


def test_weapons_stand_beside_a_routine_or_after_a_first_weapon():
    assert [each.name for each in all_attacks(troll(routine="2 claw 1d6", weapons="rock 1d8 ranged"))] == [
        *("claw", "claw", "rock")
    ]
    armed = troll(weapon="axe 1d8", weapons=["bow 1d6 ranged", "axe 1d8"])
    assert [each.name for each in carried_weapons(armed)] == ["axe", "bow"]


def test_an_edit_reaches_one_part_of_a_key():
    before = troll(weapons="axe 1d8, bow 1d6", resist={"fire": 5, "cold": 5}, saves=14)
    after = before.edited({"weapon.damage": "2d6", "resist.Fire": "none", "saves.breath": "9"})
    assert after == troll(weapons="axe 2d6, bow 1d6", resist="cold 5", saves="14 14 14 9 14")


def acts(**keys):
    return {"actions": [{"name": "Zap"} | keys]}


@pytest.mark.parametrize(
    ("keys", "key", "words"),
    [
        (acts(condition="stuned"), "actions.1.condition", 'Did you mean "stunned"'),
        (acts(condition="paralysis"), "actions.1.condition", 'Did you mean "paralyzed"'),
        (acts(condition="prone"), "actions.1.condition", "Pick blessed"),
        (acts(damage=4, save="luck", dc=9), "actions.1.save", "not a kind of save"),
        (acts(damage=4, save="will"), "actions.1.dc", "missing"),
        (acts(damage=4, dc=12), "actions.1.save", "missing"),
        (acts(heal=4, half=True, save="will", dc=9), "actions.1.half", "no damage to halve"),
        (acts(damage=4, rounds=2), "actions.1.rounds", "nothing here lasts"),
        (acts(condition="dazed", rounds=0), "actions.1.rounds", "from 1 up"),
        (acts(uses=2), "actions.1", "does nothing"),
        (acts(heal=4, on="self", targets=2), "actions.1.targets", "one target"),
        (acts(damage="1d6 fire cold"), "actions.1.damage", "more than one kind"),
        (acts(damage="1d6 fier"), "actions.1.damage", 'Did you mean "fire"'),
        (acts(damage="1d6 fire + 1d6 cold"), "actions.1.damage", "is not a word"),
        ({"actions": "Zap: 1d6 stunned"}, "actions.1.damage", "put a comma"),
        ({"actions": "Zap: 1d6, 2d6"}, "actions.1", 'from "2d6" on'),
        ({"actions": "Zap"}, "actions.1", "does not say what it does"),
        ({"actions": "Zap: 1d6; ZAP: 1d8"}, "actions", 'two are called "Zap"'),
        ({"actions": ["Zap: 1"] * 31}, "actions", "limit is 30"),
        ({"weapons": "axe 1d8, Axe 1d6"}, "weapons", 'two are called "axe"'),
        ({"weapon": "axe 1d8", "weapons": "axe 1d6"}, "weapons", 'two are called "axe"'),
        ({"weapon": "bite 1d6 grab trip"}, "weapon.trip", "both grab and trip"),
        ({"weapon": {"damage": 4, "grab_size": "large"}}, "weapon.grab_size", "Add grab = true"),
        ({"weapon": {"damage": "1d8 slashing"}}, "weapon.damage", 'kinds = ["slashing"]'),
        ({"weapon": "sword 1d8+1d6 fire"}, "weapon", "how much of the damage is fire"),
        ({"weapons": ["bow 1d6 on hit (dizzy)"]}, "weapons.1.on_hit.condition", "not a condition"),
        ({"weapon": "bite 1d6 on hit (dazed, 2 uses)"}, "weapon.on_hit.uses", "no such key"),
        ({"routine": ["bite 1d6", "spit 1d4 ranged"]}, "routine.2", "under weapons"),
        ({"hp": [4, 4], "count": 3}, "hp", "write count = 2"),
        ({"hp_each": [4, 4]}, "hp_each", "count is 1"),
        ({"hp": [4, 0], "count": 2}, "hp", "0 is too few"),
        ({"hp": "1,200", "count": 2}, "hp", "one number or two"),
        ({"dr": "magic"}, "dr.1", '"5/magic"'),
        ({"dr": "5/magic and silver or good"}, "dr.1", 'all with "or"'),
        ({"dr": "5/sliver"}, "dr.1", 'Did you mean "silver"'),
        ({"resist": "fire"}, "resist", "a number for each word"),
        ({"resist": {"fire": 5, "Fire": 2}}, "resist.Fire", "twice"),
        ({"immune": "paralized"}, "immune.1", 'Did you mean "paralyzed"'),
        ({"immune": "critcal hits"}, "immune.1", 'Did you mean "criticals"'),
        ({"saves": {"will": 3}}, "saves.will", "a line of its own"),
        ({"saves": [12, 13, 14]}, "saves", "five saves, not 3"),
        ({"saves": "+3"}, "saves.1", "has to roll"),
        ({"morale": 15}, "morale", "2 and 12"),
        ({"dead_at": 10}, "dead_at", "and 0"),
        ({"unarmed": "1d6"}, "unarmed", "unarmed_damage"),
        ({"feats": ["Power Attack"]}, "feats", 'notes = ["Power Attack"]'),
    ],
)
def test_a_mistake_names_its_key_cause_and_fix(keys, key, words):
    with pytest.raises(ScenarioError) as refused:
        fight(**keys)
    [mistake] = refused.value.mistakes
    assert (mistake.key, mistake.fighter) == (key, 0)
    assert words in str(mistake)


def test_a_condition_that_the_house_rules_remove_cannot_be_given():
    with pytest.raises(ScenarioError, match="not a condition"):
        Scenario(
            house_rules={"conditions": {"dazed": False}}, fighters=[troll(**acts(condition="dazed")), BO]
        )


def test_a_house_rules_condition_can_be_given_and_is_not_missed_by_a_slip():
    def under_house_rules(**keys):
        return Scenario(house_rules={"conditions": {"on-fire": {"ac": -1}}}, fighters=[troll(**keys), BO])

    fighter = under_house_rules(immune="On Fire", **acts(condition="on fire")).fighters[0]
    assert fighter.immune == (fighter.actions[0].condition,) == ("on-fire",)
    with pytest.raises(ScenarioError, match='Did you mean "on-fire"'):
        under_house_rules(immune="onfire")


@pytest.mark.parametrize(
    ("rules", "keys", "words"),
    [
        ("group-grapple", {"routine": "bite 1 grab", "constrict": 2}, "grab and constrict do nothing"),
        ("group-grapple", {"will": 2}, "will does nothing"),
        ("d20", {"saves": 14}, "saves does nothing"),
        ("d20", {"immune": "trip"}, "immunity to trip does nothing"),
        (
            "d20",
            {"base_attack": 6, "attacks": 3},
            "attacks = 3 does nothing, as it is only a limit and he has 2",
        ),
        ("group-grapple", {"base_attack": 6, "attacks": 2}, "he has 1"),
    ],
)
def test_a_key_that_does_nothing_gets_a_warning(rules, keys, words):
    (warning,) = fight(rules, **keys).warnings
    assert words in warning


def test_an_old_school_save_needs_no_dc_and_a_sheet_may_have_both_games_saves():
    assert fight("group-grapple", saves=14, will=2, **acts(damage=4, save="breath")).warnings == ()


@pytest.mark.parametrize("rules", BUILTIN)
def test_the_ready_foes_and_actions_can_be_played_under_every_rule_set(rules):
    assert len(ready_foes()) == 12
    for fighter in (*ready_foes().values(), troll(actions=ready_actions())):
        assert not any("saves" in warning for warning in check_fighter(fighter, builtin(rules)))


def test_a_scenario_takes_a_ready_foe_unless_a_file_has_that_name(tmp_path):
    text = (
        '[[fighters]]\nfrom = "Hedge mage"\ncount = 2\nhp = 5\n[[fighters]]\nfrom = "bear"\nname = "Old Paw"'
    )
    mage, _, bear = scenario_from_bytes(text.encode()).cast
    assert (mage.name, mage.hp, mage.actions[0].damage.dice) == ("Hedge Mage 1", 5, Dice.parse("3d4"))
    assert bear.routine == ready_foes()["Bear"].routine
    (tmp_path / "fight.toml").write_text(text)
    (tmp_path / "bear").write_text("Bear: AC 6 [13], HD 4, hp 17, #AT 1, D 1d8")
    assert load_scenario(tmp_path / "fight.toml").cast[2].hp == 17
    with pytest.raises(ScenarioError, match='Did you mean "Bear"'):
        scenario_from_bytes(text.replace("bear", "baer").encode())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ({"regeneration": Defense(5, ("fire",))}, {"regeneration": "5/fire"}),
        ({"saves": []}, {}),
        ({"resist": ["fire 10", "cold 5"]}, {"resist": {"fire": 10, "cold": 5}}),
        ({"resist": (("fire", 10), ("cold", 5))}, {"resist": {"fire": 10, "cold": 5}}),
    ],
)
def test_a_defense_can_be_given_as_a_list_or_as_another_sheet_holds_it(typed, meant):
    assert troll(**typed) == troll(**meant)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"regeneration": True}, "text"),
        ({"dr": "5²/magic"}, "not an amount"),
        ({"dr": "5/magic, silver"}, "whether one of these kinds is enough"),
        *(
            ({"resist": resist}, "fire = 10, cold = 5")
            for resist in (10, ["fire", 10], (("fire", 10), 5), (("fire", 10, 5),))
        ),
    ],
)
def test_a_defense_that_could_be_misread_is_refused(keys, words):
    with pytest.raises(ScenarioError, match=words):
        troll(**keys)
