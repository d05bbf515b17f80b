"""Which boards a search may take for one another."""

import pytest
from scripted_fights import GRAPPLING, SWORD, artist, holding, plain, scenario

from hiptoss.rules.opening import Opening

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
