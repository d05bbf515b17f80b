"""Which boards a search may take for one another."""

import pytest
from scripted_fights import GRAPPLING, SWORD, artist, d20, holding, plain, scenario

from hiptoss.rules.opening import Opening
from hiptoss.table.fight import state_of

LEFT, RIGHT = {"hurt_left_arm": ["Bo"]}, {"hurt_right_arm": ["Bo"]}


def lock(arm):
    return {"grappling": GRAPPLING, "hold": holding("hammerlock", 1, arm=arm)}


def opening(start, **bo):
    return Opening.of(scenario(artist("Ana"), plain("Bo", **bo), plain("Cy"), **start))


@pytest.mark.parametrize(
    ("start", "taken_for"),
    [
        (LEFT, RIGHT),
        (RIGHT, RIGHT),
        (LEFT | RIGHT, LEFT | RIGHT),
        (lock("left"), lock("right")),
        (LEFT | lock("right"), RIGHT | lock("left")),
        (RIGHT | lock("left"), RIGHT | lock("left")),
    ],
)
def test_an_unarmed_fighters_arms_are_alike(start, taken_for):
    rules, board, _ = opening(start)
    assert rules.representative(board, None) == opening(taken_for).board


@pytest.mark.parametrize(("bo", "watched"), [({"weapon": SWORD}, None), ({}, "hurt-left-arm")])
def test_a_weapon_or_a_question_about_one_arm_tells_them_apart(bo, watched):
    rules, board, _ = opening(LEFT, **bo)
    assert rules.representative(board, watched) == board


def searched(*overrides, **ana):
    """Returns the board that a search looks at in place of the one after these overrides."""
    state = state_of(d20(plain("Ana", **ana), plain("Bo"), plain("Cy")).play(*overrides).fight)
    return state.rules.representative(state.board, None)


def test_the_dead_are_as_good_as_out_unless_someone_can_heal():
    assert searched("damage Cy 200") == searched("set Cy out")
    assert searched("damage Cy 200", actions="Cure: heal 5") != searched("set Cy out", actions="Cure: heal 5")


def test_it_still_matters_how_one_left_the_fight_and_what_ails_the_others():
    assert searched("set Cy fled") != searched("set Cy out")
    assert searched("set Cy out", "set Bo shaken") != searched("set Cy out")
