"""Rolls of damage that follow one another multiply the ways in which a move can go."""

import pytest

import hiptoss
from hiptoss.table.advice.odds_queries import start_state
from hiptoss.table.display.menu import move_menu


def giants(dice):
    effect = {"damage": f"{dice} acid", "condition": "shaken", "rounds": dice}
    maul = {"damage": dice, "multiplier": 1, "extra": f"{dice} fire", "on_hit": effect}
    sheets = [{"name": name, "hp": 10_000, "ac": 11, "weapon": maul, "unarmed": False} for name in "AB"]
    return hiptoss.Scenario(rules="d20", fighters=sheets)


def attack_on_the_menu(scenario):
    return next(item.odds for item in move_menu(start_state(scenario, "A")) if item.action.move == "attack")


def test_a_menu_shows_the_exact_odds_of_a_monsters_usual_dice():
    scenario = giants("2d6")
    assert attack_on_the_menu(scenario) == hiptoss.odds(scenario, "A", "attack")["none"] == (0.5, 10.5, 0)


def test_the_most_dice_are_refused_by_odds_and_are_taken_at_their_average_on_a_menu():
    scenario = giants("50d100")
    with pytest.raises(hiptoss.TooLargeError, match="too many for exact odds"):
        hiptoss.odds(scenario, "A", "attack")
    assert attack_on_the_menu(scenario) == (0.5, 0.5 * 3 * 2525, 0)
