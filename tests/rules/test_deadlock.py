"""A fight in which nobody can ever act again ends, and does not run on for ever."""

import pytest
from scripted_fights import d20, old_school, plain


def after(*overrides):
    bout = d20(plain("Ana"), plain("Bo"))
    for override in overrides:
        bout.fight.answer(override)
    return bout


def test_nobody_wins_when_everyone_is_paralyzed_with_no_timer():
    bout = after("set Ana, Bo paralyzed")
    assert (bout.asks, bout.fight.winner) == (None, None)


def test_the_fight_goes_on_if_one_paralysis_has_a_timer():
    assert after("set Bo paralyzed for 3", "set Ana paralyzed").asks == "Bo: move"


def test_a_deadlock_can_be_undone():
    bout = after("set Ana, Bo paralyzed")
    bout.fight.undo()
    assert bout.asks == "Ana: move"


@pytest.mark.parametrize(
    ("game", "side", "harm", "asked"),
    [
        (d20, "Trolls", "12 nonlethal", "Cy: move"),
        (old_school, "Bo", "12 nonlethal", "Cy: move"),
        (old_school, "Trolls", "12 nonlethal", None),  # a side with nobody in the fight has no places
        (d20, "Trolls", "6 fire", None),
        (d20, "Trolls", "50 fire", None),
    ],
)
def test_the_fight_waits_for_a_fallen_troll_only_if_he_can_regenerate(game, side, harm, asked):
    bout = game(plain("Ana"), plain("Bo"), plain("Cy", side=side, hp=5, regeneration="3/fire"))
    assert bout.play(f"damage Cy {harm}", "set Ana, Bo paralyzed").asks == asked


def test_the_fight_waits_again_for_a_troll_whose_burns_are_partly_healed():
    bout = d20(plain("Ana"), plain("Bo"), plain("Cy", hp=5, regeneration="3/fire"))
    bout.play("damage Cy 6 fire", "end", "end", "damage Cy 9 nonlethal", "heal Cy 3")
    assert bout.play("set Ana, Bo paralyzed").asks == "Cy: move"


def test_the_fight_waits_for_nobody_who_is_simply_out():
    bout = d20(plain("Ana"), plain("Bo"), plain("Cy"))
    assert bout.play("set Cy out", "set Ana, Bo paralyzed").asks is None


def test_a_troll_who_was_past_regenerating_is_waited_for_once_a_cure_has_helped_him():
    cleric = plain("Ana", side="Party", actions="Cure: heal 3, free")
    bout = d20(cleric, plain("Cy", side="Party", hp=5, regeneration="3/fire"), plain("Bo"))
    bout.play("damage Cy 6 fire", "end", "end", "use Cure on Cy", "end", "end", "punch Cy", 19, 3)
    assert bout.play("set Ana, Bo paralyzed").asks == "Cy: move"
