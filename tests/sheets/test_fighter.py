"""One fighter's sheet: what is read, what is refused, and editing."""

import pytest

from hiptoss.core.dice import Dice
from hiptoss.core.errors import ScenarioError
from hiptoss.sheets import Fighter, StandingModifier, Weapon

ANA = {"name": "Ana", "hp": 20, "ac": 14}


def ana(**keys):
    return Fighter.from_dict(ANA | keys)


@pytest.mark.parametrize(
    ("typed", "value", "key", "meant"),
    [
        ("Base Attack", "+6", "base_attack", 6),
        ("BAB", "+11/+6/+1", "base_attack", 11),
        ("attack-bonus", "−1", "attack_bonus", -1),
        ("STRENGTH", 16.0, "str", 16),
        ("flatfooted AC", " 12 ", "flat_footed_ac", 12),
        ("Size", "LARGE", "size", "large"),
        ("lethal", "Yes", "lethal", True),
        ("side", 1, "side", "1"),
        ("reflex", None, "reflex", None),
        ("dex", "", "dex", 10),
        ("feats", "Calm, Move Focus (kick, hold)", "feats", ("Calm", "Move Focus (kick, hold)")),
        ("unarmed_damage", 1, "unarmed_damage", Dice((), 1)),
        ("weapon", "none", "weapon", None),
    ],
)
def test_keys_and_values_are_read_as_people_write_them(typed, value, key, meant):
    assert getattr(ana(**{typed: value}), key) == meant


@pytest.mark.parametrize(
    ("keys", "key", "words"),
    [
        ({"hp": True}, "hp", "true is not a whole number"),
        ({"hp": 7.5}, "hp", "not a whole number"),
        ({"hp": float("nan")}, "hp", "not a whole number"),
        ({"hp": "16²"}, "hp", "not a whole number"),
        ({"hp": 10**5000}, "hp", "10,000"),
        ({"hp": 0}, "hp", "add max_hp"),
        ({"hp": None}, "hp", "missing"),
        ({"ac": None}, "ac", "descending_ac"),
        ({"max_hp": 19}, "hp", "more than max_hp"),
        ({"max_hp": 25, "nonlethal": 6}, "nonlethal", "the 5 hit points"),
        ({"con": "—"}, "con", "not a whole number"),
        ({"str": "+3"}, "str", "16 for a modifier of +3"),
        ({"dex": "−1"}, "dex", "looks like a modifier"),
        ({"ranged": True}, "ranged", "a key of a weapon"),
        ({"alignment": "N"}, "alignment", "put it in notes"),
        ({"weapon": {"damage": 4, "reach": 10}}, "weapon.reach", "Use name, damage"),
        ({"lethal": 1}, "lethal", "true or false"),
        ({"HP": 20}, "hp", 'twice, as "hp" and "HP"'),
        ({"hit_points": 20}, "hp", "twice"),
        ({"strenght": 16}, "strenght", 'Did you mean "str"?'),
        ({"rules": "d20"}, "rules", "above the first [[fighters]]"),
        ({"size": "meduim"}, "size", 'Did you mean "medium"?'),
        ({"name": "An\x1b[2Ja"}, "name", "control character"),
        ({"name": "A" * 101}, "name", "limit is 100"),
        ({"name": "A" * 100, "count": 2}, "name", "once numbered"),
        ({"count": 10**9}, "count", "200"),
        ({"base_attack": "+6/+6"}, "base_attack", "do not follow"),
        ({"unarmed_damage": "1d6+3"}, "unarmed_damage", 'Write "1d6"'),
        ({"weapon": {"name": "axe"}}, "weapon.damage", "missing"),
        ({"weapon": {"damage": "1q6"}}, "weapon.damage", "like 1d6"),
        ({"weapon": {"damage": "2-8"}}, "weapon.damage", "is not dice"),
        ({"weapon": {"damage": "9999999d999999999"}}, "weapon.damage", "limit"),
        ({"weapon": {"damage": 4, "threat": "17-19"}}, "weapon.threat", "not a whole number"),
        ({"weapon": {"damage": 4, "multiplier": 7}}, "weapon.multiplier", "1 and 6"),
        ({"weapon": "longsword +7 1d8+2"}, "weapon", "cannot be read"),
        ({"weapon": "longsword 1d8 plus poison"}, "weapon", "cannot be read"),
        ({"weapon": "longsword 19-20"}, "weapon.damage", "is not dice"),
        ({"weapon": "club 1d6", "routine": ["bite 1d4"]}, "routine", "both"),
        ({"routine": ["claw 1d4", {"name": "bite"}]}, "routine.2.damage", "missing"),
        ({"routine": ["12 arms 1d4", "beak 1d8"]}, "routine", "limit is 12"),
        ({"modifiers": [{"to": "luck", "amount": 1}]}, "modifiers.1.to", "luck"),
    ],
)
def test_a_mistake_names_its_key_cause_and_fix(keys, key, words):
    with pytest.raises(ScenarioError) as refused:
        ana(**keys)
    [mistake] = refused.value.mistakes
    assert mistake.key == key
    assert words in str(mistake)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Fighter(name="Ana", hp="lots", ac=12),
        lambda: Fighter.model_validate("Ana"),
        lambda: Weapon(damage=[]),
        lambda: StandingModifier(to="attack"),
    ],
)
def test_every_way_of_building_refuses_with_a_scenario_error(build):
    with pytest.raises(ScenarioError):
        build()


def test_old_school_numbers_count_only_where_the_ascending_ones_are_absent():
    old = ana(ac=None, descending_ac=4, thac0=17)
    both = ana(descending_ac=4, thac0=17, base_attack=0)
    assert (old.armor_class, old.attack_base) == (15, 2)
    assert (both.armor_class, both.attack_base) == (14, 0)


def test_a_fighter_with_max_hp_may_start_below_zero():
    assert ana(hp=-3, max_hp=20, nonlethal=23).hp == -3


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("longsword 1d8+2 19-20/x2", {"name": "longsword", "damage": "1d8+2", "threat": 19}),
        ("Great Axe (1D12 + 4/×3)", {"name": "Great Axe", "damage": "1d12+4", "multiplier": 3}),
        ("two-handed sword d10 19–20", {"name": "two-handed sword", "damage": "1d10", "threat": 19}),
        ("dagger 1d4−1 bonus +1, light", {"name": "dagger", "damage": "1d4-1", "bonus": 1, "light": True}),
        ("club 1d6+-1", {"name": "club", "damage": "1d6-1"}),
        ("1d6", {"damage": "1d6"}),
        ("1 d6", {"damage": "1d6"}),
        ("bite 1", {"name": "bite", "damage": "1"}),
        (
            {"Damage": 3, "threat": "18-20", "multiplier": "x3"},
            {"damage": "3", "threat": 18, "multiplier": 3},
        ),
    ],
)
def test_a_weapon_is_a_table_or_a_line_of_text(written, meant):
    assert ana(weapon=written).weapon.to_dict() == meant


@pytest.mark.parametrize(
    "keys",
    [
        {"routine": [{"name": "claw", "damage": "1d4", "count": 2}, {"name": "bite", "damage": "1d6"}]},
        {"routine": "2 claw 1d4, bite 1d6"},
        {"weapon": ["claw 1d4", "claw 1d4", "bite 1d6"]},
    ],
)
def test_a_routine_is_expanded_into_light_attacks(keys):
    beast = ana(**keys)
    assert beast.weapon is None
    assert [(each.name, each.light) for each in beast.routine] == [("claw", True)] * 2 + [("bite", True)]


def test_an_edit_takes_text_as_typed_and_leaves_the_rest():
    before = ana(reflex=3, weapon="axe 1d8 x3")
    after = before.edited({"Strength": "18", "reflex": "none", "weapon.damage": "1d8+4", "lethal": "yes"})
    assert after == ana(str=18, weapon="axe 1d8+4 x3", lethal=True)


def test_an_edit_is_never_hidden_by_a_rival_key():
    before = ana(base_attack=1, weapon="axe 1d8")
    after = before.edited({"descending_ac": 0, "thac0": 15, "routine": "bite 1d6"})
    assert (after.armor_class, after.attack_base, after.weapon) == (19, 4, None)


@pytest.mark.parametrize(
    ("changes", "meant"),
    [
        ({"ac": "14", "descending_ac": "2", "base_attack": "+1", "thac0": "15"}, (17, 4)),
        ({"ac": "18", "descending_ac": "5", "base_attack": "+3", "thac0": "18"}, (18, 3)),
        ({"ac": "14", "descending_ac": "5", "base_attack": "+1", "thac0": "18"}, (14, 1)),
    ],
)
def test_when_a_form_posts_both_ways_of_writing_a_figure_the_changed_one_counts(changes, meant):
    after = ana(descending_ac=5, base_attack=1, thac0=18).edited(changes)
    assert (after.armor_class, after.attack_base) == meant


def test_a_field_left_blank_displaces_nothing():
    before = ana(routine="bite 1d6")
    assert before.edited({"weapon": "", "descending_ac": ""}) == before


def test_an_edit_leaves_no_stale_twin_behind():
    assert ana(descending_ac=5).edited({"ac": 18}) == ana(ac=18)


@pytest.mark.parametrize("changes", [{"hp": "none"}, {"ac": None}, {"luck": 1}, {"weapon.threat": 19}])
def test_an_edit_that_breaks_the_sheet_is_refused(changes):
    with pytest.raises(ScenarioError, match='fighter "Ana"'):
        ana().edited(changes)
