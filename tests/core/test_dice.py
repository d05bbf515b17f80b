"""Reading, rolling and checking dice."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from hiptoss.core.dice import Dice
from hiptoss.core.errors import DiceError


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1D6+3", "1d6+3"),
        ("d6+3", "1d6+3"),
        (" 1d6 + 3 ", "1d6+3"),
        ("1D6−1", "1d6-1"),
        ("1d6+1d4+1d6-2+1", "2d6+1d4-1"),
        ("1d6+-1", "1d6-1"),
        ("1d6 + (−1) + +3", "1d6+2"),
        ("d%", "1d100"),
        ("4", "4"),
        ("50d100+1000", "50d100+1000"),
    ],
)
def test_dice_are_read_as_people_type_them(typed, meant):
    assert str(Dice.parse(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("1q6", "like 1d6"),
        ("", "like 1d6"),
        ("1d6+", "like 1d6"),
        ("1d6--1", "like 1d6"),
        ("1d6+-1d4", "takes dice away"),
        ("1d6 3", "like 1d6"),
        ("1d8-1d4", "takes dice away"),
        ("2-8", "range"),
        ("1d6²", "footnote"),
        ("0d6", "nothing to roll"),
        ("1d0", "nothing to roll"),
        ("51d6", "limit is 50"),
        ("9999999d999999999", "limit is 50"),
        ("1d101", "limit is 100"),
        ("1d6-1001", "limit is 1000"),
        pytest.param("1d6+" * 60, "too long", id="long"),
    ],
)
def test_anything_else_is_refused_with_the_reason(typed, said):
    with pytest.raises(DiceError, match=said):
        Dice.parse(typed)


def test_multiplying_takes_in_the_dice_and_the_bonus():
    assert str(Dice.parse("1d6+2d4-1").times(3)) == "3d6+6d4-3"


def test_rolls_reach_every_face_and_no_other():
    random, dice = Random(1), Dice.parse("1d4+1d2+9")
    assert {dice.roll(random) for _ in range(200)} == set(product(range(1, 5), range(1, 3)))


def accepts(dice, shown):
    try:
        dice.check(shown)
    except DiceError:
        return False
    return True


@pytest.mark.parametrize("text", ["1d20+5", "2d6-1", "1d4+1d8", "2d2+1d4"])
def test_a_typed_roll_is_a_possible_sum_or_possible_faces_in_any_order(text):
    dice = Dice.parse(text)
    throws = list(product(*(range(1, sides + 1) for sides in dice.sides)))
    possible = {(sum(throw),) for throw in throws} | {tuple(sorted(throw)) for throw in throws}
    tries = [(n,) for n in range(-1, 26)] + [
        shown for n in (0, 2, 3) for shown in product(range(10), repeat=n)
    ]
    for shown in tries:
        assert accepts(dice, shown) == (tuple(sorted(shown)) in possible), shown


@pytest.mark.parametrize("text", ["3", "1d1", "1d20", "2d6+3", "4d3-7", "1d8+2d4+1d2-1"])
def test_a_distribution_equals_plain_enumeration(text):
    dice = Dice.parse(text)
    sums = [sum(throw) + dice.bonus for throw in product(*(range(1, sides + 1) for sides in dice.sides))]
    found = dice.distribution()
    assert dict(found.items()) == Counter(sums)
    assert found.ways == len(sums)
    assert found.mean() * len(sums) == sum(sums) == dice.mean * len(sums)
    assert found.chance(lambda value: value > 4) * len(sums) == sum(value > 4 for value in sums)


def test_combined_distributions_equal_plain_enumeration_and_skip_gaps():
    found = Dice.parse("2d3").distribution().combined(Dice.parse("1d4-2").distribution(), int.__mul__)
    assert dict(found.items()) == Counter(
        (a + b) * c for a, b, c in product((1, 2, 3), (1, 2, 3), range(-1, 3))
    )
