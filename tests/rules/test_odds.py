"""Odds short enough to work out by hand."""

from fractions import Fraction as Frac

import pytest
from scripted_fights import GRAPPLING, SWORD, artist, plain, scenario

import hiptoss


def odds(ana, bo, move, *, reply="none", attack=1, **setting):
    return tuple(hiptoss.odds(scenario(ana, bo, **setting), "Ana", move, attack=attack)[reply])


def test_a_hit_for_1d3_minus_4_deals_1():
    assert odds(plain("Ana", str=2), plain("Bo"), "punch") == (Frac(2, 20), Frac(2, 20), 0)


@pytest.mark.parametrize(("bonus", "hits"), [(40, Frac(19, 20)), (-40, Frac(1, 20))])
def test_naturals_bound_both_the_attack_and_its_confirmation(bonus, hits):
    damage = 2 * (hits + Frac(1, 20) * hits)
    assert odds(plain("Ana", attack_bonus=bonus), plain("Bo"), "punch", rules="d20") == (hits, damage, 0)


@pytest.mark.parametrize(("bonus", "wins"), [(0, Frac(1, 2)), (1, Frac(229, 400)), (-1, Frac(171, 400))])
def test_an_even_check_is_rolled_again_and_any_edge_wins_the_ties(bonus, wins):
    found = odds(plain("Ana", grapple_bonus=bonus), plain("Bo"), "squeeze", grappling=GRAPPLING)
    assert found == (wins, 2 * wins, 0)


def test_a_second_attack_has_its_lower_base():
    assert odds(plain("Ana", base_attack=6), plain("Bo"), "punch", attack=2)[0] == Frac(7, 20)


def test_an_attack_of_opportunity_that_puts_the_actor_out_stops_his_punch():
    hits, critical = Frac(6, 20), Frac(1, 20) * Frac(6, 20)
    out = (hits - critical) * Frac(4, 8) + critical * Frac(58, 64)  # 5 or more on 1d8, and on 2d8
    lands = (1 - out) * hits
    found = odds(plain("Ana", hp=5), plain("Bo", weapon=SWORD), "punch")
    assert found == (lands, 2 * lands, Frac(9, 2) * (hits + critical))


def test_any_hit_by_an_attack_of_opportunity_stops_a_grab():
    assert odds(plain("Ana"), plain("Bo", weapon=SWORD), "grab")[0] == Frac(14, 20) * Frac(11, 20) / 2


def test_a_counter_has_to_reach_the_total_of_the_attack():
    # She hits on 12 to 20. At +2 against her +3 he needs one more than her die, or a 20.
    countered = Frac(8 + 7 + 6 + 5 + 4 + 3 + 2 + 1 + 1, 400)
    critical = Frac(9, 20) * Frac(1, 20) * Frac(8, 20)
    lands, _, to_actor = odds(artist("Ana"), artist("Bo"), "punch", reply="counter-punch")
    assert (lands, to_actor) == (Frac(9, 20) - countered, Frac(11, 2) * (countered + critical))


def test_nobody_stands_up_before_the_odds_are_taken():
    assert odds(plain("Ana"), plain("Bo"), "punch", prone=["Ana"])[0] == Frac(2, 20)


def test_an_ally_adds_one_face_to_a_pile():
    pile = scenario(plain("Al", side="Mob"), plain("Bo", side="Mob"), plain("Vic"), rules="group-grapple")
    assert tuple(hiptoss.odds(pile, "Al", "grapple", allies=["Bo"])["none"]) == (Frac(7, 20), Frac(7, 20), 0)


@pytest.mark.parametrize("action", ["Dart: 2", "Dart: 2, free"])
def test_an_action_with_no_save_always_lands(action):
    assert odds(plain("Ana", actions=action), plain("Bo"), "use") == (1, 2, 0)


def test_letting_go_always_succeeds():
    assert odds(plain("Ana"), plain("Bo"), "let-go", rules="group-grapple", held={"Bo": ["Ana"]})[0] == 1
