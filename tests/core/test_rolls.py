"""Grading a roll, and damage as one expression."""

from collections import Counter
from itertools import product

import pytest

from hiptoss.core.dice import Dice
from hiptoss.core.rolls import Damage, Purpose, Roll, TargetNumber, Verdict, itemized


def roll(bonus, needed, **keys):
    return Roll(0, Purpose.ATTACK, itemized(("bonus", bonus)), TargetNumber(1, "AC", needed), **keys)


@pytest.mark.parametrize(
    ("rolled", "verdicts"),
    [
        (roll(3, 15), {"miss": 11, "hit": 9}),
        (roll(3, 15, threat=19), {"miss": 11, "hit": 7, "threat": 2}),
        (roll(0, 19, threat=15), {"miss": 18, "threat": 2}),
        (roll(40, 15), {"miss": 1, "hit": 19}),
        (roll(-40, 15), {"miss": 19, "hit": 1}),
        (roll(40, 15, naturals=False), {"hit": 20}),
        (roll(-40, 15, naturals=False), {"miss": 20}),
        (roll(0, 15, tie=Verdict.TIE), {"miss": 14, "tie": 1, "hit": 5}),
        (roll(0, 0), {"miss": 1, "hit": 19}),
    ],
)
def test_faces_with_one_effect_share_a_grade(rolled, verdicts):
    assert {grade.verdict: ways for grade, ways in rolled.grades()} == verdicts
    assert dict(rolled.grades()) == Counter(rolled.grade(face) for face in range(1, 21))


def test_a_total_is_kept_only_for_a_success_that_can_be_answered():
    assert [grade.total for grade, _ in roll(3, 21, keeps_total=True).grades()] == [0, 21, 22, 23]


@pytest.mark.parametrize("text", ["1", "1d3", "2d4+1"])
@pytest.mark.parametrize("bonus", [-4, 0, 3])
@pytest.mark.parametrize("reflex", [None, -6, 0, 5])
@pytest.mark.parametrize("times", [1, 2])
def test_damage_rolled_or_summed_equals_plain_enumeration(text, bonus, reflex, times):
    dice = Dice.parse(text)
    blocked = None if reflex is None else itemized(("Reflex", reflex))
    damage = Damage(0, 1, dice, itemized(("Str", bonus)), reflex=blocked).multiplied(times)
    expected = Counter()
    for throw in product(*(range(1, sides + 1) for sides in dice.sides * times)):
        blow = max(1, sum(throw) + times * (dice.bonus + bonus))
        for save in [None] if reflex is None else range(1, 21):
            dealt = blow if save is None else max(0, blow - max(0, save + reflex))
            shown = [each for each in (sum(throw), save) if each]
            assert (len(damage.rolls()), damage.amount(shown)) == (len(shown), dealt)
            expected[dealt] += 1
    assert dict(damage.distribution().items()) == expected
