"""The d20 host: grabs, opposed checks, pins and escapes."""

import pytest
from scripted_fights import DAGGER, GRAPPLING, SWORD, artist, clinch, d20, plain


def test_a_grab_is_a_touch_attack_then_a_check_then_unarmed_damage():
    bout = d20(plain("Ana", str=14), plain("Bo"))
    assert bout.asked("grab", 20, 10, 11, 3)[1:] == ["Ana: 1d20", "Ana: 1d20", "Bo: 1d20", "Ana: 1d3"]
    assert bout.lost("Bo") == 5
    assert bout.conditions("Ana") == bout.conditions("Bo") == {"grappling"}


@pytest.mark.parametrize("dice", [(9,), (10, 10, 11)])
def test_a_grab_that_misses_or_loses_the_check_does_nothing(dice):
    bout = d20(plain("Ana"), plain("Bo")).play("grab", *dice)
    assert (bout.asks, bout.lost("Bo"), bout.conditions("Bo")) == ("Bo: move", 0, set())


@pytest.mark.parametrize(
    ("actor", "target", "legal"),
    [
        ("medium", "large", True),
        ("medium", "huge", False),
        ("tiny", "small", True),
        ("tiny", "medium", False),
        ("colossal", "fine", True),
    ],
)
def test_nobody_grabs_a_target_two_sizes_larger(actor, target, legal):
    assert ("grab" in d20(plain("Ana", size=actor), plain("Bo", size=target)).options) == legal


def test_a_grapple_joins_exactly_two_who_may_target_only_each_other():
    bout = d20(plain("Ana"), plain("Cy"), plain("Bo"), grappling=GRAPPLING)
    assert bout.refuses("punch Cy")
    assert bout.play("end").options == {"punch", "end"}


@pytest.mark.parametrize(("weapon", "inside"), [(SWORD, set()), (DAGGER, {"attack"})])
def test_a_grapple_changes_the_moves_and_allows_only_a_light_weapon(weapon, inside):
    pair = plain("Ana", weapon=weapon), plain("Bo")
    assert d20(*pair).options == {"attack", "punch", "grab", "end"}
    assert d20(*pair, grappling=GRAPPLING).options == {"punch", "squeeze", "pin", "escape", "end"} | inside


@pytest.mark.parametrize(
    ("bonuses", "dice", "asks"),
    [
        ((0, 0), (11, 10), "Ana: 1d3"),
        ((0, 0), (10, 11), "Bo: move"),
        ((0, 0), (10, 10), "Ana: 1d20"),
        ((0, 0), (10, 10, 3, 3, 5, 4), "Ana: 1d3"),
        ((1, 0), (9, 10), "Ana: 1d3"),
        ((0, 1), (10, 9), "Bo: move"),
        ((20, 0), (1, 20), "Ana: 1d3"),
        ((0, 20), (20, 1), "Bo: move"),
    ],
)
def test_a_check_goes_to_the_higher_total_then_the_higher_modifier_and_knows_no_naturals(bonuses, dice, asks):
    ana, bo = plain("Ana", grapple_bonus=bonuses[0]), plain("Bo", grapple_bonus=bonuses[1])
    assert clinch(ana, bo).play("squeeze", *dice).asks == asks


@pytest.mark.parametrize(
    ("sheet", "bonus"),
    [
        ({"base_attack": 3, "str": 14, "size": "large"}, 9),
        ({"feats": ["Improved Grapple"]}, 4),
        ({"feats": ["Improved Grapple"], "grapple_bonus": 2, "str": 18}, 2),
        ({"attack_bonus": 3}, 0),
    ],
    ids=str,
)
def test_the_grapple_bonus_is_as_printed_or_else_worked_out(sheet, bonus):
    bout = clinch(plain("Ana", **sheet), plain("Bo", grapple_bonus=bonus))
    assert bout.play("squeeze", 10, 10).asks == "Ana: 1d20"


def test_being_prone_or_having_a_hurt_arm_does_not_touch_a_check():
    bout = clinch(plain("Ana"), prone=["Bo"], hurt_right_arm=["Ana"])
    assert bout.play("squeeze", 10, 10).asks == "Ana: 1d20"


@pytest.mark.parametrize(("spent", "bonus"), [(1, 6), (2, 1)])
def test_the_actors_check_is_5_lower_for_each_attack_spent_in_ties_too(spent, bonus):
    bout = clinch(plain("Ana", base_attack=11), plain("Bo", grapple_bonus=bonus))
    assert bout.play(*["punch", 1] * spent, "squeeze", 10, 10).asks == "Ana: 1d20"


def test_a_squeeze_deals_unarmed_damage_and_is_never_critical():
    assert clinch(plain("Ana", str=14)).play("squeeze", 20, 1, 3).lost("Bo") == 5


def test_a_pin_lasts_until_the_next_turn_of_whoever_made_it():
    bout = clinch(plain("Ana"), plain("Bo", weapon=DAGGER), plain("Cy")).play("pin", 11, 10)
    assert (bout.options, bout.lost("Bo")) == ({"escape", "end"}, 0)
    assert bout.play("end").conditions("Bo") == {"grappling", "pinned"}
    assert bout.play("end").conditions("Bo") == {"grappling"}


def test_a_pinned_fighter_cannot_be_pinned_again():
    assert "pin" not in clinch(plain("Ana", base_attack=6)).play("pin", 20, 1).options


def test_one_escape_ends_the_pin_and_another_the_grapple():
    bout = clinch(plain("Ana"), plain("Bo", base_attack=11)).play("pin", 20, 1)
    assert bout.play("escape", 1, 20).conditions("Bo") == {"grappling", "pinned"}
    assert bout.play("escape", 20, 1).conditions("Bo") == {"grappling"}
    assert bout.play("escape", 20, 1).conditions("Bo") == bout.conditions("Ana") == set()


def test_a_pinned_fighter_does_not_stand_up():
    bout = clinch(plain("Ana"), prone=["Bo"]).play("pin", 20, 1)
    assert bout.conditions("Bo") == {"grappling", "pinned", "prone"}
    assert bout.play("end", "end").conditions("Bo") == {"grappling"}


def test_a_pin_ends_when_a_third_party_puts_its_maker_out():
    bout = clinch(plain("Ana", hp=1), plain("Bo"), plain("Cy")).play("pin", 20, 1, "end", "punch Ana", 15, 1)
    assert bout.conditions("Bo") == set()


def test_a_pinned_martial_artist_cannot_reply():
    assert (
        clinch(plain("Ana", base_attack=6), artist("Bo")).play("pin", 20, 1, "punch", 19).asks == "Ana: 1d3"
    )


def test_a_grab_that_puts_its_target_out_starts_no_grapple():
    bout = d20(plain("Ana"), plain("Bo", hp=1), plain("Cy")).play("grab Bo", 10, 11, 10, 1)
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == (set(), {"out"})
