import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hiptoss.core.errors import ScenarioError
from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.sheets import Fighter, check_fighter, feat_tree

MARTIAL_ARTS = builtin("martial-arts")


def branches(**sheet):
    return {branch.name: branch for branch in feat_tree(sheet, MARTIAL_ARTS).nodes}


def test_a_closed_feat_says_what_the_sheet_lacks():
    branch = branches(str="13", base_attack="+1")["Martial Artist"]
    assert (branch.state, branch.why) == ("closed", "Needs Str 14 (the sheet has 13).")


def test_taking_a_feat_opens_those_that_grow_from_it():
    tree = branches(str=14, base_attack=6, hp="lots", feats=["martial artist", "Move Focus (kicks, hold)"])
    assert [(name, branch.depth, branch.state) for name, branch in tree.items()][:4] == [
        ("Martial Artist", 0, "taken"),
        ("Move Focus", 1, "taken"),
        ("Move Specialization", 2, "open"),
        ("Counter Focus", 1, "closed"),
    ]
    assert [each.choice for each in tree["Move Focus"].choices if each.taken] == ["kick", "hold"]
    assert "advise against having it with Martial Artist" in tree["Improved Grapple"].why


def test_waiving_prerequisites_opens_every_feat():
    assert {branch.state for branch in branches(waive_prerequisites="yes").values()} == {"open"}


def test_another_rule_sets_feat_is_idle():
    assert feat_tree({"feats": "Calm, Improved Grapple"}, builtin("d20")).idle == ("Calm",)


@pytest.mark.parametrize("rules", BUILTIN)
def test_every_feat_is_in_the_tree_once_and_says_what_it_does(rules):
    tree = feat_tree({}, builtin(rules))
    assert sorted(branch.id for branch in tree.nodes if branch.does) == sorted(builtin(rules).feats)


def test_what_a_feat_does_follows_its_row():
    assert branches()["Improved Grapple"].does == "+4 to grapple checks. No attack of opportunity for Grab."


@settings(max_examples=50, deadline=None)
@given(
    st.dictionaries(
        st.sampled_from(["str", "dex", "con", "base_attack", "reflex", "concentration"]), st.integers(0, 18)
    ),
    st.lists(st.sampled_from([branch.choices[0].label for branch in branches().values()]), unique=True),
)
def test_the_tree_allows_just_what_a_scenario_does(scores, feats):
    fighter = Fighter(name="Mei", hp=1, ac=10, feats=feats, **scores)
    try:
        check_fighter(fighter, MARTIAL_ARTS)
        refused = set()
    except ScenarioError as error:
        refused = {mistake.cause.partition(" needs ")[0] for mistake in error.mistakes}
    taken = [branch for branch in feat_tree(fighter, MARTIAL_ARTS).nodes if branch.state == "taken"]
    assert {branch.name for branch in taken if not branch.allowed} == refused
