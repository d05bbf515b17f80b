"""A house rule adds a condition by data alone, and everything that shows or solves a fight knows it."""

from fractions import Fraction

import pytest
from scripted_fights import SWORD, ScriptedFight, artist, d20, plain

import hiptoss
from hiptoss.table.display.visibility import EVERYTHING
from hiptoss.web.fight.cards import cards

DIZZY = {"attack": -3, "ac": -2, "gained": "{name} sees stars", "lost": "{name}'s head clears"}


def dizzy_duel(**ana):
    duel = d20(
        plain("Ana", hp=6, weapon=SWORD) | ana,
        plain("Bo", hp=6, weapon=SWORD),
        house_rules={"conditions": {"dizzy": DIZZY}},
    )
    return duel if ana else duel.play("set Ana dizzy")


def test_a_new_condition_changes_the_roll():
    assert dizzy_duel().play("attack").needs() == 18
    assert dizzy_duel().play("end", "attack").needs() == 13


def test_a_new_condition_has_its_own_words_in_the_log():
    log = dizzy_duel().play("attack", 17, "clear Ana dizzy").fight.log()
    assert "Ana sees stars" in log
    assert "Ana's attack: d20 17 -3 dizzy = 14 against AC 15: miss" in log
    assert log[-1] == "Ana's head clears"


def test_a_new_condition_shows_on_the_card():
    card, _ = cards(dizzy_duel().fight._referee.state, EVERYTHING, {})
    assert "dizzy" in card.remarks
    assert {("AC", "13"), ("Sword", "-3")} <= set(card.numbers)


def test_a_new_condition_changes_the_odds():
    assert dizzy_duel().fight.odds("attack")["none"].lands == Fraction(3, 20)


def test_the_solver_counts_a_new_condition_like_the_same_numbers_on_a_sheet():
    by_row, on_sheet = dizzy_duel(), dizzy_duel(attack_bonus=-3, ac=13)
    chances = [hiptoss.solve(each.fight, tactics="basic").win["Ana"] for each in (by_row, on_sheet)]
    assert chances[0] == pytest.approx(chances[1], abs=1e-12)
    assert chances[0] < 0.4


def test_a_condition_may_forbid_a_family_of_moves_and_all_replies():
    rows = {"conditions": {"lamed": {"forbids": ["kick", "replies"]}}}
    fight = ScriptedFight(artist("Ana"), artist("Bo"), house_rules=rows).play("set Ana lamed")
    assert fight.options == {"end", "grab", "punch"}
    assert fight.play("end").asked("kick", 19, 3) == ["Bo: move", "Bo: 1d20", "Bo: 1d6"]


def test_a_rows_words_are_only_text():
    rows = {"conditions": {"odd": {"gained": "} {name} {"}}}
    fight = d20(plain("Ana"), plain("Bo"), house_rules=rows).play("set Ana odd").fight
    assert fight.log()[-1] == "} Ana {"
