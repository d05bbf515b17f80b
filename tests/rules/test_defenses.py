"""Defenses lessen damage, and healing takes it away again."""

import pytest
from scripted_fights import SWORD, ScriptedFight, artist, d20, old_school, plain

HIT = 19
TROLL = {"hp": 5, "max_hp": 5, "regeneration": "3/fire"}


def with_allies(game=d20, ana=(), **bo):
    """Ana is up. Bo has an ally, so that the fight goes on while he is out."""
    return game(plain("Ana", **dict(ana)), plain("Bo", side="Foes", **bo), plain("Cy", side="Foes"))


@pytest.mark.parametrize(("defense", "lost"), [({"immune": "fire"}, 4), ({"resist": "fire 2"}, 4 + 1)])
def test_a_defense_against_fire_stops_a_blades_flames_and_not_the_blade(defense, lost):
    blade = SWORD | {"kinds": ["fire"], "extra": "1d6 fire"}
    assert (
        d20(plain("Ana", weapon=blade), plain("Bo", **defense)).play("attack", HIT, 4, 3).lost("Bo") == lost
    )


def test_immunity_to_nonlethal_damage_stops_a_fist_and_no_sword():
    bout = d20(plain("Ana", weapon=SWORD), plain("Bo", immune="nonlethal"))
    assert bout.play("punch", HIT, 3, "end").lost("Bo") == 0
    assert bout.play("attack", HIT, 3).lost("Bo") == 3


@pytest.mark.parametrize(("immune", "told"), [([], "5 nonlethal damage"), (["nonlethal"], "5 damage")])
def test_an_artists_fist_is_lethal_only_to_one_who_is_immune_to_the_other_kind(immune, told):
    assert told in " ".join(ScriptedFight(artist("Ana"), plain("Bo", immune=immune)).told("punch", HIT, 3))


def test_a_blow_that_is_all_absorbed_wakes_nobody():
    assert "asleep" in with_allies(dr="5/-").play("set Bo asleep 3", "punch Bo", HIT, 3).conditions("Bo")


def test_the_log_names_a_damage_reduction_that_takes_two_kinds():
    bout = d20(plain("Ana", weapon=SWORD), plain("Bo", dr="5/magic and silver"))
    assert "DR 5/magic and silver" in " ".join(bout.told("attack", HIT, 7))


def test_a_regenerating_fighter_gets_up_from_a_sword_but_not_from_fire():
    cut = with_allies(ana={"weapon": SWORD}, **TROLL).play("attack Bo", HIT, 6)
    assert (cut.asks, cut.lost("Bo")) == ("Bo: move", 3)
    burned = with_allies(**TROLL).play("damage Bo 6 fire", "end")
    assert (burned.asks, burned.hp("Bo")) == ("Cy: move", -1)


def test_the_log_tells_what_is_regained_and_is_silent_when_there_is_nothing_to_regain():
    assert with_allies(**TROLL).told("end") == ["Ana: End turn", "Bo's turn"]
    assert "Bo regenerates 3" in " ".join(with_allies(**TROLL).told("damage Bo 6 nonlethal", "end"))


def test_a_troll_regenerates_while_he_is_out_but_his_fast_healing_stops():
    bout = with_allies(**TROLL, fast_healing=2).play("damage Bo 12 nonlethal", "end")
    assert bout.hp("Bo") == 5 - 12 + 3


@pytest.mark.parametrize(("game", "regained"), [(d20, 3), (old_school, 0)])
def test_only_in_d20_does_a_troll_regenerate_when_his_whole_side_is_out(game, regained):
    bout = game(plain("Ana"), plain("Bo", **TROLL), plain("Cy"))
    assert bout.play("damage Bo 12 nonlethal", "end").hp("Bo") == 5 - 12 + regained


@pytest.mark.parametrize(("blow", "reached"), [(8, True), (15, False)])
def test_a_cure_reaches_an_ally_whom_a_blow_has_put_out_but_not_one_whom_it_has_killed(blow, reached):
    foes = plain("Cy", side="Foes", actions="Cure: heal 5"), plain("Bo", side="Foes", hp=5)
    bout = d20(plain("Ana", weapon="maul 1d20"), *foes).play("attack Bo", HIT, blow)
    assert bout.refuses("use Cure on Bo") != reached


def test_whoever_is_healed_above_0_is_back_in_the_fight_and_prone():
    bout = with_allies(hp=5).play("damage Bo 6")
    assert "Bo is back in the fight" in bout.told("heal Bo 3")
    assert bout.conditions("Bo") == {"prone"}


@pytest.mark.parametrize(("heal", "regained"), [("1d4-3", 0), ("1d4", 1)])
def test_a_cure_never_hurts(heal, regained):
    bout = d20(plain("Ana", max_hp=200, actions=f"Cure: heal {heal}"), plain("Bo"))
    assert f"Ana is healed by {regained}," in " ".join(bout.told("use Cure", 1))
    assert bout.lost("Ana") == -regained


@pytest.mark.parametrize("meanwhile", ["damage Bo 200", "set Bo fled"])
def test_a_cure_does_nothing_for_one_who_dies_or_flees_while_its_dice_are_rolled(meanwhile):
    cleric = plain("Ana", side="Party", actions="Cure: heal 1d8, will 10")
    bout = d20(cleric, plain("Bo", side="Party", max_hp=150), plain("Cy")).play("use Cure on Bo")
    bout.fight.answer(meanwhile)
    before = bout.hp("Bo")
    assert (bout.play(8).asks.endswith("move"), bout.hp("Bo")) == (True, before)


def test_setting_a_fighter_out_takes_his_temporary_hit_points_too():
    bout = with_allies(hp=5).play("temp Bo 7", "set Bo out")
    assert (bout.conditions("Bo"), bout.lost("Bo")) == ({"out"}, 5)


def test_a_cure_that_leaves_a_troll_out_still_lets_him_regenerate_when_nobody_else_can_act():
    foes = plain("Bo", side="Foes", **TROLL), plain("Cy", side="Foes", actions="Cure: heal 5")
    bout = d20(plain("Ana"), *foes).play("damage Bo 6 fire", "end")  # he finds nothing to regenerate
    bout.play("damage Bo 10 cold reflex 20", 1, "use Cure on Bo")
    assert bout.conditions("Bo") == {"out"}
    assert bout.play("set Ana, Cy paralyzed").asks == "Bo: move"
