"""What is said of effects and named needs that cannot work, and how they are kept."""

import json

import pytest
from scripted_fights import plain, scenario

import hiptoss
from hiptoss import ScenarioError
from hiptoss.rulebook import BUILTIN, STYLES, builtin
from hiptoss.rulebook.merge import difference, merged
from hiptoss.rulebook.warnings import rule_warnings
from hiptoss.sheets import examples

STANCE = {"procedure": "none", "deals": "nothing"}
CONDITIONS = {"winded": {}, "tied": {"forbids": ["moves"]}}


def with_move(rules="martial-arts", **keys):
    move = {"name": "Trick", "family": "special"} | keys
    return merged(builtin(rules), {"moves": {"trick": move}, "conditions": CONDITIONS})


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"needs": ["target-windd"]}, r'trick.needs: "target-windd" is not a word.*"target-winded"'),
        ({"needs": ["after-kik"]}, 'Did you mean "after-kick"'),
        ({"on_hit": {"condition": "windd"}}, r'trick.on_hit.condition: .*Did you mean "winded"'),
        ({"on_hit": {"conditon": "winded"}}, r"trick.on_hit.conditon: there is no such key"),
        ({"on_hit": ["winded", {"rounds": 2}]}, r"trick.on_hit.2: it does nothing"),
        ({"on_hit": {"clears": "asleep"}}, "not a condition that an effect can end"),
        ({"on_hit": {"condition": "prone", "rounds": 2}}, "gets up by himself"),
        ({"on_hit": {"ending": "fall", "save": "will"}}, "on_hit.dc: it is missing"),
        ({"on_hit": {"ending": "called"}}, "cannot be a way to win"),
        ({"on_hit": {"ending": True}}, "on_hit.ending"),
        ({"on_hit": ["winded"] * 11}, "too many"),
        ({"on_finish": "winded"}, "only a hold has a last count"),
        ({"dice": "1q6"}, "trick.dice"),
        ({"dice": "1d6", "deals": "nothing"}, "never rolled"),
        ({"threat": 21}, "out of range"),
        ({"threat": 19, "procedure": "check"}, "only an attack"),
        ({"uses": 0}, "out of range"),
        (STANCE | {"free": True, "on_hit": "winded"}, "could be made for ever"),
        (STANCE | {"on_miss": "winded"}, "never misses"),
        (STANCE | {"needs": ["target-winded"]}, "no target"),
    ],
)
def test_a_mistake_is_named_with_its_place(keys, said):
    with pytest.raises(ScenarioError, match=said):
        with_move(**keys)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"needs": ["grapple", "no-grapple"]}, "grapple and no-grapple rule each other out"),
        ({"needs": ["standing", "target-prone"]}, "standing and target-prone rule each other out"),
        ({"needs": ["shaken", "not-shaken"]}, "shaken and not-shaken rule each other out"),
        ({"needs": ["after-kick", "after-throw"]}, "after-kick and after-throw rule each other out"),
        ({"needs": ["after-low-throw", "not-after-throw"]}, "rule each other out"),
        ({"needs": ["first-move", "after-kick"]}, "rule each other out"),
        ({"needs": ["stunned"]}, "whoever is stunned cannot make it"),
        ({"needs": ["held"]}, "whoever is held"),
        ({"needs": ["target-winded"]}, "no move or counter that can be made brings about target-winded"),
        ({"needs": ["winded"], "on_hit": "winded, on self"}, "brings about winded"),
        ({"needs": ["after-trick"]}, "brings about after-trick"),
        ({"rules": "group-grapple", "needs": ["grapple"]}, "brings about grapple"),
        ({"on_hit": "dazed for 1"}, "in a loop where he never gets a turn"),
        ({"on_hit": "tied"}, "in a loop without end"),
        (STANCE | {"on_hit": "heal 5"}, "in a loop without end"),
        ({"procedure": "check", "attack": 2}, "no attack roll"),
        ({"deals": "nothing", "damage": 2}, "deals nothing"),
    ],
)
def test_a_need_that_nothing_meets_or_a_loop_without_end_is_a_warning(keys, said):
    (warning,) = rule_warnings(with_move(**keys))
    assert warning.place.startswith("moves.trick.")
    assert said in warning.cause


@pytest.mark.parametrize(
    "keys",
    [
        {"needs": ["after-low-throw", "after-throw", "target-stunned", "not-winded"]},
        {"on_hit": "dazed for 1, will 12"},
        {"on_hit": "dazed for 1", "uses": 2},
    ],
)
def test_sound_rows_get_no_warning(keys):
    assert not rule_warnings(with_move(**keys))


@pytest.mark.parametrize("rules", BUILTIN)
def test_no_built_in_rule_set_gets_a_warning(rules):
    assert not rule_warnings(builtin(rules))


@pytest.mark.parametrize(
    ("rules", "changes", "said"),
    [
        (
            "judo",
            {"families": {"kicks": {"strike": False}}},
            'no move is of this family. Did you mean "kick"',
        ),
        ("judo", {"blocks": {"shin": {"name": "Shin", "roll": 0, "reflex": 0}}}, "blocks no family"),
        ("d20", {"counters": {"duck": {"name": "Duck", "family": "punch"}}}, "replies = true"),
    ],
)
def test_a_row_that_never_comes_into_play_is_a_warning(rules, changes, said):
    (warning,) = rule_warnings(merged(builtin(rules), changes))
    assert said in str(warning)


def test_a_scenario_passes_on_the_warnings_of_its_house_rules():
    fight = scenario(plain("Ana"), plain("Bo"), house_rules={"moves": {"low-throw": {"needs": ["free"]}}})
    assert "moves.low-throw.needs: nothing can meet them" in fight.warnings[0]


def test_a_need_goes_with_the_row_that_it_named():
    assert merged(builtin("boxing"), {"moves": {"jab": False}}).moves["cross"].needs == ()


def test_false_takes_an_effect_away():
    assert merged(builtin("boxing"), {"moves": {"hook": {"on_miss": False}}}).moves["hook"].on_miss == ()


@pytest.mark.parametrize("rules", STYLES)
def test_a_style_survives_being_saved_as_changes_to_its_base(rules):
    saved = json.dumps(difference(builtin("d20"), builtin(rules)))
    assert merged(builtin("d20"), json.loads(saved)) == builtin(rules)


def test_a_reference_words_every_new_key():
    page = "".join(hiptoss.handout(rules, format="markdown") for rules in STYLES).replace("\\", "")
    for words in (
        "Jab as your last move",
        "1d10",
        "threatens on 19-20",
        "foe not at the edge",
        "once a fight",
    ):
        assert words in page
    assert "foe loses by ring-out (Fortitude 17 negates)" in page
    assert "if it fails, you are prone" in page


def test_every_example_is_listed_and_the_duel_comes_first():
    assert next(iter(examples())) == "duel"
    assert set(examples().values()) == set(examples()["duel"].parent.glob("*.toml"))
