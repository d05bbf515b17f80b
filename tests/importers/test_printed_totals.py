"""A total that a stat block prints is the total in play, under every rule set."""

import pytest
from scripted_fights import plain, scenario

from hiptoss import Fighter
from hiptoss.core.rolls import total
from hiptoss.importers import read_fighters
from hiptoss.rulebook import builtin
from hiptoss.rules.baseline import Baseline

RULE_SETS = ("d20", "martial-arts", "combined", "group-grapple")
D20 = """Fell Brute: CR 3; Large giant; HD 4d8+8; hp 26; Init -1; AC 16, touch 8, flat-footed 16;
Base Atk +3; Grp +12; Atk +8 melee (2d8+7, maul) or +1 ranged (1d8+5, spear);
Str 21, Dex 8, Con 15."""
OLD_SCHOOL = "Fell Brute: HD 4+1; hp 19; AC 5[14]; Atk club (1d10); THAC0 15 [+4]; Move 9; Save 13."


def in_play(sheet, rules, nth=0):
    baseline = Baseline(sheet, builtin(rules))
    attack = baseline.attempt("attack", weapon=[*baseline.weapons()][nth])
    dice = attack.damage.dice
    return attack.roll, str(dice._replace(bonus=dice.bonus + total(attack.damage.modifiers)))


def imported(block):
    return Fighter.from_dict(read_fighters(block)[0].keys)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_d20_block_does_not_count_strength_twice(rules):
    assert in_play(imported(D20), rules) == (8, "2d8+7")
    assert in_play(imported(D20), rules, nth=1) == (1, "1d8+5")


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("size", ["small", "medium", "large"])
def test_an_old_school_block_hits_as_printed_whatever_size_he_is_given(rules, size):
    assert in_play(imported(OLD_SCHOOL).edited({"size": size}), rules) == (4, "1d10")


@pytest.mark.parametrize("rules", RULE_SETS)
def test_an_old_school_sheet_keeps_its_own_table_of_strength(rules):
    assert in_play(imported(OLD_SCHOOL).edited({"str": 18}), rules) == (7, "1d10+3")


def test_a_sheet_that_was_written_by_hand_takes_what_each_rule_set_adds():
    assert in_play(imported(D20).edited({"printed_for": None}), "group-grapple") == (7, "2d8+10")


def test_house_rules_for_his_own_game_change_his_totals_as_they_do_anyones():
    sheet, rows = imported(D20), {"sizes": {"large": {"attack": -3}}}
    book = scenario(sheet.to_dict(), plain("Bo"), rules="d20", house_rules=rows).rulebook
    baseline = Baseline(sheet, book)
    assert baseline.attempt("attack", weapon=next(iter(baseline.weapons()))).roll == 8 - 2
