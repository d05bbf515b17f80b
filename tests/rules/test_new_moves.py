"""Moves and counters that house rules build from the vocabulary of effects."""

import pytest
from scripted_fights import GRAPPLING, ScriptedFight, artist, plain

from hiptoss.table.display import menu
from hiptoss.table.fight import state_of


def with_move(**keys):
    """Ana has two attacks and a move of her own, in a grapple with Bo; Cy keeps the fight going."""
    changes = {"moves": {"special": {"name": "Special", "family": "hold"} | keys}}
    fighters = artist("Ana", base_attack=6), plain("Bo", side="B"), plain("Cy", side="B")
    return ScriptedFight(*fighters, house_rules=changes, grappling=GRAPPLING, rulings={"hold-rounds": 2})


@pytest.mark.parametrize(
    ("effect", "left", "next_up"),
    [
        ("prone", {"prone"}, "Ana"),
        ("sleep", {"asleep", "prone"}, "Ana"),
        ("hurt-arm", {"grappling", "hurt-right-arm"}, "Ana"),
        ("end-grapple", set(), "Ana"),
        ("step", {"grappling"}, "Ana"),
        ("hold", {"grappling", "held"}, "Bo"),
        ("end-turn", {"grappling"}, "Bo"),
    ],
)
def test_a_new_attack_leaves_its_effect(effect, left, next_up):
    bout = with_move(effects=[effect], sleep="2").play("special", 7, 1)
    assert (bout.lost("Bo"), bout.conditions("Bo"), bout.asks) == (3, left, f"{next_up}: move")


@pytest.mark.parametrize(
    ("effect", "left"),
    [
        ("prone", {"prone"}),
        ("sleep", {"asleep", "prone"}),
        ("hurt-arm", {"grappling", "hurt-right-arm"}),
        ("end-grapple", set()),
        ("step", {"grappling"}),
        ("hold", {"grappling", "held"}),
    ],
)
def test_a_new_counter_leaves_its_effect(effect, left):
    counter = {"name": "Foil", "family": "throw", "effects": [effect], "sleep": "2", "hold": "sleeper-hold"}
    bout = ScriptedFight(
        artist("Ana"), artist("Bo"), house_rules={"counters": {"foil": counter}}, grappling=GRAPPLING
    )
    assert bout.play("medium-throw", 13, "foil", 12).conditions("Ana") == left


def test_an_attack_that_ends_the_turn_is_no_idle_move():
    options = state_of(with_move(effects=["end-turn"]).fight).question.options
    assert [option.move for option in options if option.idle] == ["end"]


def test_a_turn_ends_only_after_the_sleep_die():
    bout = with_move(effects=["end-turn", "sleep"], sleep="1d4").play("special", 7, 1, 2)
    assert ("asleep" in bout.conditions("Bo"), bout.asks) == (True, "Cy: move")


def test_a_hold_that_ends_the_grapple_is_not_taken_again_after_the_sleep_die():
    bout = with_move(effects=["hold"], finish=["prone", "step", "sleep"], sleep="1d4")
    assert menu.move_menu(state_of(bout.fight))[-2].effect == "hold 1, prone, sleep at 2"
    bout.play("special", 7, 1, "end", "end", "special", 7, 1).fight.answer("heal Cy 1")
    assert bout.play(2).conditions("Bo") == {"asleep", "prone"}


def test_an_attack_of_opportunity_is_a_move_that_he_knows():
    bo = plain("Bo", feats=["Improved Unarmed Strike"])
    fight = ScriptedFight(plain("Ana"), bo, house_rules={"opportunity": ["kick", "punch"]}).fight
    assert "Bo strikes first: Punch on Ana (attack of opportunity)" in fight.answer("punch")
