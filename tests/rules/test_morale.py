"""A fight can be won by breaking the other side's nerve, or by binding it."""

import pytest
from scripted_fights import GRAPPLING, d20, old_school, plain

ORCS = ("Bo", "Cy", "Di", "Ed", "Fay", "Gus")
FIRM = 2  # on 2d6


def band(count, **keys):
    """Ana fells an orc with each use of Dart, which is free."""
    orcs = (plain(name, side="Orcs", hp=1, morale=7, **keys) for name in ORCS[:count])
    return d20(plain("Ana", actions="Dart: 1, free"), *orcs)


def checks_after(bout, name):
    """Has Ana fell that orc, and says whether his side checks. It holds, and the round is played out."""
    if checked := bout.play(f"use Dart on {name}").asks.endswith("2d6"):
        bout.play(FIRM)
    while bout.play("end").asks != "Ana: move":
        pass
    return checked


def test_a_side_checks_at_its_first_loss_and_when_half_are_lost():
    bout = band(6)
    assert [checks_after(bout, name) for name in ORCS[:5]] == [True, False, True, False, False]


def test_a_side_that_had_lost_half_already_does_not_check_at_its_next_loss():
    assert not checks_after(band(4).play("set Bo, Cy out"), "Di")


def test_one_who_is_removed_does_not_count_toward_the_size_of_his_side():
    assert checks_after(band(5).play("set Bo out", "remove Fay"), "Cy")


def test_the_first_loss_counts_once_even_if_the_fallen_gets_up_and_a_newcomer_joins():
    bout = band(5)
    assert checks_after(bout, "Bo")
    assert not checks_after(bout.play("heal Bo 1", "add Zed hp=1 ac=10 side=Orcs"), "Cy")


def test_no_check_is_made_once_the_fight_is_over():
    assert band(2).play("set Cy asleep 3", "use Dart on Bo").asks is None


@pytest.mark.parametrize(
    ("total", "told"),
    [
        (7, ["Morale holds for Orcs"]),
        (
            8,
            [
                "Morale breaks for Orcs",
                "Cy flees",
                "Di flees",
                "Victory for Ana, with the enemy put to flight",
            ],
        ),
    ],
)
def test_the_log_tells_whether_morale_holds_and_how_the_fight_was_won(total, told):
    assert band(3).play("use Dart on Bo").told(total)[1:] == told


def test_a_fight_is_won_by_what_became_of_the_losers_and_not_of_the_winners():
    bout = d20(plain("Ana", side="Party"), plain("Bo", hp=1), plain("Cy", side="Party")).play("set Cy fled")
    assert bout.told("punch", 19, 1)[-1] == "Victory for Party, the last side standing"


def test_one_who_is_in_a_grapple_binds_nobody():
    bout = d20(plain("Ana", rope=True), plain("Bo"), plain("Cy"), grappling=GRAPPLING)
    assert bout.play("set Cy paralyzed").refuses("bind Cy")


def test_in_old_school_even_a_helpless_foe_has_to_be_held_down_to_be_bound():
    assert old_school(plain("Ana", rope=True), plain("Bo")).play("set Bo paralyzed for 3").refuses("bind")


def test_damage_and_healing_do_not_bring_back_one_who_is_bound():
    bout = band(2).play("set Bo bound", "edit Bo hp=0", "edit Bo hp=1")
    assert bout.conditions("Bo") == {"bound"}
    assert bout.refusal("punch Bo") == "Bo is bound"


def test_nobody_binds_a_helpless_foe_while_grappling_him():
    bout = d20(plain("Ana", rope=True), plain("Bo")).play("set Bo paralyzed")
    assert not bout.refuses("bind")
    assert bout.play("set Ana grappling Bo").refuses("bind")


def test_one_who_delays_cannot_come_back_during_a_morale_check_that_follows_a_turn():
    bout = band(3).play("delay", "other trips; damage Cy 1")
    assert bout.refusal("act Ana") == "nobody is up: give the dice that are asked for first"
    assert not bout.play(FIRM).refuses("act Ana")
