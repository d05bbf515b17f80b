"""The d20 host: attack rolls, armor class, critical hits and damage."""

import pytest
from scripted_fights import DAGGER, GRAPPLING, SWORD, ScriptedFight, d20, old_school, plain

SIZES = [
    ("fine", 8, -16, "1"),
    ("diminutive", 4, -12, "1"),
    ("tiny", 2, -8, "1"),
    ("small", 1, -4, "1d2"),
    ("medium", 0, 0, "1d3"),
    ("large", -1, 4, "1d4"),
    ("huge", -2, 8, "1d6"),
    ("gargantuan", -4, 12, "1d8"),
    ("colossal", -8, 16, "2d6"),
]


@pytest.mark.parametrize(
    ("sheet", "face"),
    [
        ({}, 15),
        ({"base_attack": 3}, 12),
        ({"base_attack": -2}, 17),
        ({"attack_bonus": 2}, 13),
        ({"str": 12}, 14),
        ({"str": 11}, 15),
        ({"str": 9}, 16),
        ({"str": 7}, 17),
        ({"dex": 18}, 15),
    ],
    ids=str,
)
def test_an_attack_hits_when_its_total_reaches_the_armor_class(sheet, face):
    assert d20(plain("Ana", **sheet), plain("Bo")).play("punch").needs() == face


@pytest.mark.parametrize("armor", [{"ac": 15}, {"descending_ac": 4}], ids=str)
@pytest.mark.parametrize(("bonus", "face"), [(40, 2), (-40, 20), (0, 15)])
def test_a_natural_1_misses_and_a_natural_20_hits_however_armor_is_written(armor, bonus, face):
    bout = d20(plain("Ana", attack_bonus=bonus), {"name": "Bo", "hp": 9} | armor)
    assert bout.play("punch").needs() == face


@pytest.mark.parametrize(("size", "attack", "grapple", "dice"), SIZES)
def test_size_sets_attack_touch_armor_grapple_and_unarmed_dice(size, attack, grapple, dice):
    bout = d20(plain("Ana", size=size), plain("Bo", ac=11)).play("punch")
    assert bout.needs() == 11 - attack
    bout.play(19)
    assert (bout.asks, bout.lost("Bo")) == (("Bo: move", 1) if dice == "1" else (f"Ana: {dice}", 0))

    giant = plain("Ana", size="colossal", attack_bonus=7)
    assert d20(giant, plain("Bo", size=size)).play("grab").needs() == 11 + attack

    even = d20(plain("Ana", size=size), plain("Bo", grapple_bonus=grapple), grappling=GRAPPLING)
    assert even.play("squeeze", 10, 10).asks == "Ana: 1d20"


@pytest.mark.parametrize(
    ("sheet", "move", "alert", "flat_footed"),
    [
        ({"dex": 16}, "punch", 15, 12),
        ({"dex": 6}, "punch", 15, 15),
        ({"dex": 16, "flat_footed_ac": 14}, "punch", 15, 14),
        ({"dex": 16}, "grab", 13, 10),
        ({"dex": 6}, "grab", 8, 8),
        ({"dex": 16, "touch_ac": 17, "flat_footed_ac": 5}, "grab", 17, 14),
    ],
    ids=str,
)
def test_a_flat_footed_fighter_loses_a_dexterity_bonus_and_keeps_a_penalty(sheet, move, alert, flat_footed):
    pair = plain("Ana"), plain("Bo", **sheet)
    assert d20(*pair).play(move).needs() == alert
    assert d20(*pair, initiative=True).play(20, 1, move).needs() == flat_footed


@pytest.mark.parametrize(("move", "face"), [("punch", 11), ("grab", 6)])
def test_a_prone_target_is_4_easier_to_hit(move, face):
    assert d20(plain("Ana"), plain("Bo"), prone=["Bo"]).play(move).needs() == face


def test_a_grappler_is_flat_footed_to_outsiders_only():
    bout = d20(plain("Ana", attack_bonus=4), plain("Cy"), plain("Bo", dex=16), grappling=GRAPPLING)
    assert bout.play("punch").needs() == 15
    assert bout.play(1, "punch Bo").needs() == 12


def test_a_pinned_fighter_is_4_easier_to_hit_for_outsiders_only():
    bout = d20(plain("Ana", base_attack=6), plain("Cy"), plain("Bo", dex=16), grappling=GRAPPLING)
    assert bout.play("pin", 20, 1, "punch").needs() == 15 - 1 + 4
    assert bout.play(1, "punch Bo").needs() == 15 - 3 - 4


@pytest.mark.parametrize("move", ["punch", "attack"])
def test_a_strike_in_a_grapple_is_at_minus_4(move):
    assert d20(plain("Ana", weapon=DAGGER), plain("Bo"), grappling=GRAPPLING).play(move).needs() == 19


def test_a_weapon_adds_its_bonus_to_the_roll_and_nothing_to_its_printed_damage():
    bout = d20(plain("Ana", str=18, weapon={"damage": "1d8+1", "bonus": 2}), plain("Bo")).play("attack")
    assert bout.needs() == 9
    assert bout.play(9, 5).lost("Bo") == 6


@pytest.mark.parametrize(
    ("strength", "die", "damage"), [(16, 2, 5), (8, 3, 2), (8, 2, 1), (8, 1, 1), (2, 1, 1)]
)
def test_a_punch_deals_its_die_plus_strength_and_at_least_1(strength, die, damage):
    assert d20(plain("Ana", str=strength), plain("Bo")).play("punch", 19, die).lost("Bo") == damage


def test_unarmed_damage_on_the_sheet_replaces_the_usual_dice():
    bout = d20(plain("Ana", unarmed_damage="1d2", size="huge", str=14), plain("Bo")).play("punch", 19)
    assert bout.asks == "Ana: 1d2"
    assert bout.play(2).lost("Bo") == 4


def test_only_a_20_threatens_and_the_same_attack_confirms_it():
    def punch(face):
        return d20(plain("Ana", str=16), plain("Bo")).play("punch", face)

    assert punch(19).asks == "Ana: 1d3"
    assert punch(20).needs() == 12
    assert punch(20).play(11, 3).lost("Bo") == 6
    critical = punch(20).play(12)
    assert critical.asks == "Ana: 2d3"
    assert critical.play(5).lost("Bo") == 11


@pytest.mark.parametrize(("bonus", "face"), [(40, 2), (-40, 20)])
def test_naturals_count_on_a_confirmation(bonus, face):
    assert d20(plain("Ana", attack_bonus=bonus), plain("Bo")).play("punch", 20).needs() == face


def test_a_weapon_has_its_own_threat_range_and_multiplier():
    def swing(face, ac=15):
        axe = {"damage": "1d8+2", "threat": 18, "multiplier": 3}
        return d20(plain("Ana", weapon=axe), plain("Bo", ac=ac)).play("attack", face)

    assert swing(17).asks == "Ana: 1d8"
    assert swing(18, ac=19).asks == "Bo: move"
    critical = swing(18).play(15)
    assert critical.asks == "Ana: 3d8"
    assert critical.play(10).lost("Bo") == 16


@pytest.mark.parametrize(("strength", "damage"), [(14, 6), (10, 2), (8, 1)])
def test_a_tiny_fighters_critical_hit_is_doubled_before_the_floor_and_asks_for_no_dice(strength, damage):
    bout = d20(plain("Ana", size="tiny", str=strength), plain("Bo")).play("punch", 20, 20)
    assert (bout.lost("Bo"), bout.asks) == (damage, "Bo: move")


def test_a_colossal_critical_hit_is_one_roll_of_four_dice():
    assert d20(plain("Ana", size="colossal"), plain("Bo")).play("punch", 20, 20).asks == "Ana: 4d6"


def test_a_fighter_is_out_at_0_and_the_last_side_standing_wins():
    assert d20(plain("Ana"), plain("Bo", hp=3)).play("punch", 15, 2).fight.winner is None
    bout = d20(plain("Ana"), plain("Bo", hp=3), prone=["Bo"], grappling=GRAPPLING, hurt_left_arm=["Bo"])
    bout.play("punch", 15, 3)
    assert (bout.fight.winner, bout.asks) == ("Ana", None)
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == (set(), {"out"})


def test_allies_and_the_fallen_are_no_targets():
    bout = d20(plain("Ana", base_attack=6), plain("Al", side="Ana"), plain("Bo", hp=1), plain("Cy"))
    assert bout.refuses("punch Al")
    assert bout.play("punch Bo", 15, 1).refuses("punch Bo")


def fate(bout):
    [found] = {word for word in ("knocked out", "dying", "dead") if word in " ".join(bout.fight.log())}
    return found


@pytest.mark.parametrize(("damage", "left"), [(1, "knocked out"), (2, "dying"), (10, "dying"), (11, "dead")])
def test_lethal_damage_leaves_a_fighter_dying_below_0_and_dead_at_minus_10(damage, left):
    assert fate(d20(plain("Ana", weapon="1d12"), plain("Bo", hp=1)).play("attack", 15, damage)) == left


@pytest.mark.parametrize(("lethal", "left"), [(False, "knocked out"), (True, "dying")])
def test_bare_hands_are_nonlethal_unless_the_sheet_says_otherwise(lethal, left):
    assert fate(ScriptedFight(plain("Ana", lethal=lethal), plain("Bo", hp=1)).play("punch", 15, 3)) == left


@pytest.mark.parametrize(("game", "cut", "left"), [(d20, 6, "dying"), (old_school, 5, "dead")])
def test_only_the_lethal_part_of_the_damage_decides_a_fate(game, cut, left):
    def after(damage):
        return fate(game(plain("Ana", weapon=SWORD), bruised).play("attack", 15, damage))

    bruised = plain("Bo", hp=2, max_hp=5, nonlethal=3)
    assert (after(cut - 1), after(cut)) == ("knocked out", left)
