"""A move that is refused names the rule that is in its way."""

import pytest
from scripted_fights import artist, clinch, d20, old_school, plain, scenario

import hiptoss
from hiptoss import IllegalAnswerError


@pytest.mark.parametrize(
    ("ana", "move", "why"),
    [
        (artist("Ana"), "squeeze", "a Martial Artist has other moves in place of Squeeze"),
        (plain("Ana"), "kick", "Kick needs the feat Martial Artist"),
        (artist("Ana"), "wait", "needs the feat Calm"),
    ],
)
def test_a_move_that_he_does_not_know_names_the_feat(ana, move, why):
    with pytest.raises(IllegalAnswerError, match=why):
        clinch(ana).play(move)


@pytest.mark.parametrize(("base", "attack", "choices"), [(5, 0, "1"), (5, 2, "1"), (6, 3, "1 to 2")])
def test_odds_are_only_for_an_attack_that_he_has(base, attack, choices):
    fight = scenario(plain("Ana", base_attack=base), plain("Bo"))
    with pytest.raises(hiptoss.HiptossError, match=f"give {choices}$"):
        hiptoss.odds(fight, "Ana", "punch", attack=attack)


def test_odds_know_wait_only_as_the_first_attack():
    fight = scenario(plain("Ana", base_attack=6, feats=["Calm"], concentration=6), plain("Bo"))
    assert tuple(hiptoss.odds(fight, "Ana", "wait")["none"]) == (1, 0, 0)
    with pytest.raises(IllegalAnswerError, match="first move of round 1"):
        hiptoss.odds(fight, "Ana", "wait", attack=2)


def test_one_who_is_pinned_is_told_to_escape():
    assert clinch().play("set Ana pinned").refusal("punch") == "Ana is pinned: escape first"


def test_a_punch_that_house_rules_keep_for_a_feat_names_the_feat():
    rows = {"feats": {"boxer": {"name": "Boxer", "grants": ["punch"]}}}
    assert d20(plain("Ana"), plain("Bo"), house_rules=rows).refusal("punch") == "Punch needs the feat Boxer"


def test_an_old_school_holder_may_make_any_move_whose_needs_he_meets():
    rows = {"moves": {"bite": {"name": "Bite", "family": "special"}}}
    assert not old_school(plain("Ana"), plain("Bo"), held={"Bo": ["Ana"]}, house_rules=rows).refuses("bite")
