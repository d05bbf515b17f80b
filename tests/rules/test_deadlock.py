"""A fight in which nobody can ever act again ends, and does not run on for ever."""

from scripted_fights import d20, plain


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
