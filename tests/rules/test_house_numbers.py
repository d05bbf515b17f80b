"""Numbers that only a house rule or a sheet from another game brings into play."""

import pytest
from scripted_fights import SWORD, ScriptedFight, artist, clinch, plain


def test_a_weapon_move_adds_its_own_modifier_to_the_weapons_and_is_logged_by_both_names():
    changes = {"moves": {"attack": {"name": "Lunge", "attack": 2}}}
    bout = ScriptedFight(plain("Ana", weapon=SWORD | {"bonus": 1}), plain("Bo"), house_rules=changes)
    assert "Lunge (sword)" in "\n".join(bout.fight.answer("attack"))
    assert bout.needs() == 12


def test_a_counters_hold_that_takes_effect_at_once_rolls_its_sleep_die():
    changes = {"counters": {"hammerlock": {"hold": "sleeper-hold"}}}
    bout = clinch(None, artist("Bo"), plain("Cy"), house_rules=changes, rulings={"hold-rounds": 1})
    assert bout.play("hammerlock", 13, "hammerlock", 19, 1).asks == "Bo: 1d6"
    assert bout.play(3).conditions("Ana") == {"asleep", "prone"}


@pytest.mark.parametrize(("wounds", "left"), [(10, 15), (1, 6), (0, 0)])
def test_vitality_and_wounds_are_one_pool_in_other_games_unless_he_is_out(wounds, left):
    bo = ScriptedFight(
        plain("Ana"), plain("Bo", hp=wounds, max_hp=10, vitality=5), plain("Cy")
    ).fight.fighters["Bo"]
    assert (bo.hp, bo.max_hp) == (left, 15)
