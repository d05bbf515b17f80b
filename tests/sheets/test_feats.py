"""Feats: their spellings, their prerequisites, and rule sets that lack them."""

import pytest

from hiptoss.core.errors import ScenarioError
from hiptoss.rulebook import builtin
from hiptoss.sheets import Fighter, check_fighter, feats_of

RULES = builtin("martial-arts")
ARTIST = "Martial Artist"


def master(*feats, **keys):
    scores = {"str": 16, "dex": 16, "con": 16, "base_attack": 6, "reflex": 5}
    return Fighter(name="Ana", hp=20, ac=14, feats=feats, **scores | keys)


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        ("martial arts", [ARTIST]),
        ("move focus: throws", ["Move Focus (throw)"]),
        ("Move Focus [Punches]", ["Move Focus (punch)"]),
        ("Move Specialisation (Takedowns)", ["Move Specialization (tackle)"]),
        ("weapon_defence", ["Weapon Defense"]),
        ("Block Focus (kick and grappling)", ["Block Focus (kick)", "Block Focus (grapple)"]),
    ],
)
def test_a_feat_is_known_by_any_usual_spelling(written, labels):
    assert [taken.label for taken in feats_of(master(written), RULES)] == labels


@pytest.mark.parametrize(
    ("fighter", "words"),
    [
        (master("Marital Artist", "Move Focus (kick)"), 'Did you mean "Martial Artist"?'),
        (master("Power Attack"), 'move it to notes = ["Power Attack"]'),
        (master(ARTIST, "Move Focus"), "Add punch, kick, throw, tackle or hold"),
        (master(ARTIST, "Block Focus (throw)"), "Use punch, kick or grapple"),
        (master(ARTIST, "Move Focus (kick)", "move focus: kicks"), "Move Focus (kick) is listed twice"),
        (master(ARTIST, str=13), "Martial Artist needs Str 14 (the sheet has 13)"),
        (master(ARTIST, "Move Specialization (kick)"), "needs Move Focus"),
        (master(ARTIST, "Weapon Defense", reflex=None), "needs Reflex +4 (the sheet has 3)"),
    ],
)
def test_a_wrong_feat_is_one_mistake(fighter, words):
    with pytest.raises(ScenarioError) as refused:
        check_fighter(fighter, RULES)
    [mistake] = refused.value.mistakes
    assert words in str(mistake)


def test_prerequisites_may_be_waived():
    assert check_fighter(master("Calm", "Move Focus (kick)", waive_prerequisites=True), RULES) == []


def test_a_feat_of_another_rule_set_does_nothing_and_is_warned_of():
    fighter = master(ARTIST, "Improved Grapple", str=3)
    assert [taken.id for taken in feats_of(fighter, builtin("d20"))] == ["improved-grapple"]
    assert check_fighter(fighter, builtin("d20")) == ["Ana: Martial Artist does nothing under the d20 rules"]


def test_feats_from_both_trees_are_warned_of():
    [warning] = check_fighter(master(ARTIST, "Improved Grapple"), RULES)
    assert "Martial Artist and Improved Grapple" in warning
