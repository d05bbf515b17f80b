"""A fighter picks a weapon for each attack, and a hit may bring a poison, a grab or a trip with it."""

import pytest
from scripted_fights import DAGGER, GRAPPLING, SWORD, ScriptedFight, artist, d20, old_school, plain

from hiptoss.table.fight import state_of

HIT, MISS = 19, 2
JAWS = {"name": "bite", "damage": "1d6", "grab": True, "light": True, "grab_size": "medium"}
CLAWS = [{"name": "claw", "damage": "1d3", "count": 2}]


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("attack using sword", "only a light weapon can be used in a grapple"),
        ("attack using dart", "and no missile"),
        ("punch using dagger", "Punch takes no weapon"),
    ],
)
def test_in_a_grapple_only_a_light_melee_weapon_can_be_picked(answer, why):
    ana = plain("Ana", base_attack=6, weapons=[SWORD, "dart 1d4 light ranged", DAGGER])
    bout = d20(ana, plain("Bo"), grappling=GRAPPLING)
    assert why in bout.refusal(answer)
    assert why in bout.play("attack", MISS).refusal(answer)
    assert bout.play("attack", HIT).asks == "Ana: 1d4"


def test_beside_a_routine_a_weapon_has_to_be_the_first_move():
    bout = d20(plain("Ana", routine=CLAWS, weapons=[SWORD]), plain("Bo"), grappling=GRAPPLING)
    assert "only a light weapon" in bout.refusal("attack using sword")
    assert "has begun an attack routine" in bout.play("attack", MISS).refusal("attack using sword")


def test_a_beast_is_told_that_he_cannot_punch():
    bout = ScriptedFight(plain("Ana", unarmed=False), plain("Bo"))
    assert bout.refusal("punch") == "Ana cannot punch, as his sheet has unarmed = false"
    assert bout.refusal("kick") == "Kick needs the feat Martial Artist"


@pytest.mark.parametrize(("weapon", "asked"), [(SWORD, "Bo: reply"), ("bow 1d6 ranged", "Ana: 1d6")])
def test_weapon_defense_blocks_a_sword_and_no_arrow(weapon, asked):
    bout = ScriptedFight(plain("Ana", weapon=weapon), artist("Bo", "Weapon Defense", reflex=4))
    assert bout.play("attack", HIT).asks == asked


@pytest.mark.parametrize("face", [HIT, MISS])
def test_an_old_school_routine_goes_on_after_a_hit_or_a_miss(face):
    bout = old_school(plain("Ana", routine=CLAWS), plain("Bo")).play("attack", face, *[1] * (face == HIT))
    assert bout.asks == "Ana: move"


@pytest.mark.parametrize(
    ("bo", "asked"), [({}, "Ana: 1d4"), ({"hp": 1}, "Cy: move"), ({"dr": "5/-"}, "Bo: move")]
)
def test_a_poison_needs_a_wound_and_a_victim_who_is_still_in_the_fight(bo, asked):
    bout = d20(plain("Ana", weapon="sting 1d3 on hit (shaken for 1d4)"), plain("Bo", **bo), plain("Cy"))
    assert bout.play("attack Bo", HIT, 2).asks == asked


def test_a_bite_starts_no_second_grapple():
    bout = d20(plain("Ana", weapon=JAWS), plain("Bo"), grappling=GRAPPLING)
    assert bout.play("attack", 20, MISS, 1).asks == "Bo: move"


@pytest.mark.parametrize("meanwhile", ["set Ana dazed", "set Ana grappling Cy"])
def test_a_bites_grab_is_dropped_if_the_biter_is_stopped_before_its_check(meanwhile):
    bout = d20(plain("Ana", weapon=JAWS), plain("Bo"), plain("Cy")).play("attack Bo", HIT, 1)
    bout.fight.answer(meanwhile)
    assert bout.asks == "Bo: move"


@pytest.mark.parametrize(("scores", "needed"), [({"str": 14}, 9), ({"dex": 16}, 8)])
def test_a_trip_is_resisted_with_the_better_of_strength_and_dexterity(scores, needed):
    bout = d20(plain("Ana", weapon="bite 1d6 trip"), plain("Bo", **scores)).play("attack", HIT, 1, 11)
    assert "Bo is prone" in bout.told(needed - 1)
    bout.fight.undo()
    assert "Bo is prone" not in bout.told(needed)


@pytest.mark.parametrize(
    ("move", "dice"), [("squeeze", ["Ana: 1d6", "Ana: 1d12"]), ("pin", ["Ana: 1d12"]), ("escape", [])]
)
def test_a_constrictor_crushes_when_he_squeezes_or_pins_but_not_when_he_escapes(move, dice):
    bout = d20(plain("Ana", weapon=JAWS, constrict="1d12"), plain("Bo"), grappling=GRAPPLING)
    assert bout.play(move, HIT, MISS).asked(*[1] * len(dice)) == dice
    assert bout.asks == "Bo: move"


def test_a_constrictor_does_not_crush_the_foe_whom_he_pulls_off_an_ally():
    party = plain("Ana", side="Party", constrict="1d12"), plain("Bo"), plain("Cy", side="Party")
    bout = d20(*party, grappling=[["Bo", "Cy"]], rulings={"rescue": "on"})
    assert bout.play("rescue", HIT, MISS).asks == "Bo: move"


def test_a_move_that_provokes_is_lost_if_the_attack_of_opportunity_dazes_its_actor():
    bout = d20(plain("Ana"), plain("Bo", weapon="sting 1d3 on hit (dazed for 2)"))
    assert bout.play("punch", HIT, 1).asks == "Bo: move"


def test_a_house_rules_squeeze_with_dice_of_its_own_rolls_those_and_not_the_bite():
    rows = {"moves": {"squeeze": {"dice": "2d4"}}}
    bout = d20(plain("Ana", weapon=JAWS), plain("Bo"), grappling=GRAPPLING, house_rules=rows)
    assert bout.play("squeeze", HIT, MISS).asks == "Ana: 2d4"


def test_an_artist_with_a_grabbing_weapon_throws_with_his_hands():
    bout = ScriptedFight(artist("Ana", weapon=JAWS | {"damage": "1d12"}), plain("Bo"), grappling=GRAPPLING)
    assert bout.play("low-throw", HIT).asks == "Ana: 1d6"


@pytest.mark.parametrize(
    ("override", "told"), [("set Bo stunned", "flat-footed AC"), ("set Bo grappling Cy", "grappling AC")]
)
def test_the_log_says_why_a_target_is_off_guard(override, told):
    assert told in " ".join(d20(plain("Ana"), plain("Bo"), plain("Cy")).play(override).told("punch Bo", MISS))


def test_constriction_is_dropped_if_an_edit_takes_it_away_before_its_die():
    bout = d20(plain("Ana", constrict="1d12"), plain("Bo"), grappling=GRAPPLING).play("squeeze", HIT, MISS, 1)
    assert bout.asks == "Ana: 1d12"
    bout.fight.answer("edit Ana constrict=none")
    assert (bout.asks, bout.lost("Bo")) == ("Bo: move", 1)


def test_a_trip_is_resisted_with_strength_unless_dexterity_is_better():
    bout = d20(plain("Ana", weapon="bite 1d6 trip"), plain("Bo", str=14, dex=14)).play("attack", HIT, 1, 10)
    assert "Str" in bout.told(10)[0]


@pytest.mark.parametrize("rider", ["grab large", "trip"])
def test_an_old_school_hit_brings_no_grab_and_no_trip(rider):
    bout = old_school(plain("Ana", weapon=f"bite 1d6 {rider}"), plain("Bo"))
    assert bout.play("attack", HIT, 1).asks == "Bo: move"


def test_a_single_weapon_is_offered_once():
    question = state_of(d20(plain("Ana", weapon=SWORD), plain("Bo")).fight).question
    assert [option.using for option in question.options if option.move == "attack"] == [None]


def test_the_first_weapon_is_the_usual_one_for_every_attack_of_a_turn():
    bout = d20(plain("Ana", base_attack=6, weapons=[SWORD, DAGGER]), plain("Bo"))
    assert [weapon.name for weapon in state_of(bout.fight).rules.all_stats[0].weapons] == ["sword", "sword"]


def test_a_punch_by_one_with_two_weapons_uses_neither_and_stands_through_an_override():
    bout = d20(plain("Ana", weapons=[SWORD, DAGGER]), plain("Bo")).play("punch")
    bout.fight.answer("damage Bo 1")
    assert bout.asks == "Ana: 1d20"
