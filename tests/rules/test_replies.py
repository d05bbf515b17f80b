"""Martial arts: blocks and counters. Ana's attacks total 10 here unless a test says otherwise."""

import pytest
from scripted_fights import DAGGER, GRAPPLING, SWORD, ScriptedFight, artist, clinch, holding, plain

# The face on which an artist in a grapple totals 10.
FACES = {
    "punch": 11,
    "kick": 11,
    "attack": 11,
    "high-throw": 9,
    "medium-throw": 8,
    "low-throw": 8,
    "high-tackle": 9,
    "medium-tackle": 9,
    "low-tackle": 8,
    "sleeper-hold": 8,
    "hammerlock": 8,
    "firemans-carry": 9,
}


def hit(move, *feats, start=None, **sheet):
    """Bo is asked for his reply. With no modifier at all he would need a 7."""
    bo = artist("Bo", *feats, ac=10, waive_prerequisites=True, **sheet)
    return clinch(artist("Ana", weapon=DAGGER), bo, **start or {}).play(move, FACES[move])


@pytest.mark.parametrize(
    ("move", "kind", "roll", "blow", "reflex", "specialized"),
    [
        ("punch", "punch", -2, 8, -1, 0),
        ("kick", "kick", -3, 9, -3, -1),
        ("high-throw", "grapple", -3, 11, -6, -3),
        ("low-tackle", "grapple", -3, 9, -6, -3),
        ("hammerlock", "grapple", -3, 9, -6, -3),
    ],
)
def test_a_block_takes_a_reflex_roll_off_the_damage_and_stops_all_else(
    move, kind, roll, blow, reflex, specialized
):
    bout = hit(move).play("block")
    assert bout.needs() == 7 - roll
    assert bout.asked(7 - roll, 6, 7) == ["Bo: 1d20", "Ana: 1d6", "Bo: 1d20"]
    assert (bout.lost("Bo"), bout.conditions("Bo")) == (blow - (7 + reflex), {"grappling"})

    trained = hit(move, f"Block Focus ({kind})", f"Block Specialization ({kind})").play("block")
    assert trained.needs() == 6 - roll
    assert trained.play(19, 6, 7).lost("Bo") == blow - (7 + specialized)


def test_block_feats_for_another_type_do_nothing():
    bout = hit("punch", "Block Focus (kick)", "Block Specialization (kick)").play("block")
    assert (bout.needs(), bout.play(19, 6, 7).lost("Bo")) == (9, 2)


def test_a_weapon_can_only_be_blocked_and_only_with_weapon_defense():
    assert hit("attack").asks == "Ana: 1d4"
    bout = hit("attack", "Weapon Defense", "Block Focus (grapple)", "Block Specialization (grapple)")
    assert bout.options == {"none", "block"}
    assert (bout.play("block").needs(), bout.play(10, 4, 7).lost("Bo")) == (10, 3)


@pytest.mark.parametrize(
    ("sheet", "die", "damage"),
    [
        ({}, 1, 9),
        ({}, 4, 8),
        ({}, 11, 1),
        ({}, 12, 0),
        ({}, 19, 0),
        ({"dex": 14}, 4, 6),
        ({"dex": 14, "reflex": 6}, 1, 5),
        ({"reflex": -15}, 20, 7),
    ],
    ids=str,
)
def test_reflex_never_adds_damage_never_heals_and_knows_no_naturals(sheet, die, damage):
    assert hit("kick", **sheet).play("block", 19, 6, die).lost("Bo") == damage


def test_a_blocked_threat_is_still_confirmed_and_multiplied():
    axe = {"damage": "1d8+2", "multiplier": 3}
    bout = ScriptedFight(plain("Ana", weapon=axe), artist("Bo", "Weapon Defense", reflex=4))
    asked = bout.asked("attack", 20, "block", 20, 15, 10, 7)
    assert asked[3:] == ["Bo: 1d20", "Ana: 1d20", "Ana: 3d8", "Bo: 1d20"]
    assert bout.lost("Bo") == 16 - 5


def test_a_20_on_a_block_threatens_nothing():
    assert hit("punch").play("block", 20).asks == "Ana: 1d6"


def test_a_blocked_hold_deals_damage_at_the_attempted_count_and_is_lost():
    bout = hit("firemans-carry", start={"hold": holding("firemans-carry", 2)}).play("block", 19, 1, 1)
    assert (bout.lost("Bo"), bout.conditions("Bo"), bout.asks) == (9, {"grappling"}, "Bo: move")


@pytest.mark.parametrize("reply", [("none",), ("block", 9), ("hip-toss", 9)])
def test_a_move_lands_in_full_unless_a_reply_succeeds(reply):
    bout = hit("medium-throw").play(*reply, 3)
    assert (bout.lost("Ana"), bout.lost("Bo"), bout.conditions("Ana")) == (0, 7, set())


@pytest.mark.parametrize(
    ("move", "counter", "roll", "bonus", "ana", "bo"),
    [
        ("punch", "over-shoulder", -4, 2, {"prone"}, set()),
        ("punch", "counter-punch", -1, 0, {"grappling"}, {"grappling"}),
        ("kick", "leg-trip", -3, 2, {"prone"}, set()),
        ("kick", "field-goal", -2, 2, {"grappling"}, {"grappling"}),
        ("medium-throw", "hip-toss", -3, 2, {"prone"}, set()),
        ("low-throw", "arm-stretch", -2, 1, {"grappling", "held"}, {"grappling", "holding"}),
        ("sleeper-hold", "shoulder-throw", -4, 2, {"prone"}, set()),
        ("hammerlock", "hammerlock", -3, 1, {"grappling", "held"}, {"grappling", "holding"}),
        ("firemans-carry", "knee-to-face", -2, 2, set(), set()),
        ("high-tackle", "back-leg-sweep", -4, 2, {"prone"}, set()),
        ("medium-tackle", "belly-to-belly", -4, 3, set(), set()),
    ],
)
def test_a_counter_cancels_the_move_and_deals_its_own_damage(move, counter, roll, bonus, ana, bo):
    bout = hit(move).play(counter, 7 - roll, 4)
    assert (bout.lost("Ana"), bout.lost("Bo")) == (6 + bonus, 0)
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == (ana, bo)
    assert hit(move).play(counter, 6 - roll).asks == "Ana: 1d6"


@pytest.mark.parametrize("face", [8, 20])
def test_flip_landing_only_ends_the_grapple_even_on_a_20(face):
    bout = hit("high-throw").play("flip-landing", face)
    assert (bout.asks, bout.lost("Ana"), bout.lost("Bo")) == ("Bo: move", 0, 0)
    assert bout.conditions("Ana") == bout.conditions("Bo") == set()
    assert "step" in " ".join(bout.fight.log())


@pytest.mark.parametrize(
    ("move", "modifiers"),
    [
        ("punch", {"over-shoulder": -4, "counter-punch": -1}),
        ("kick", {"leg-trip": -3, "field-goal": -2}),
        ("high-throw", {"flip-landing": -1, "hip-toss": -4, "arm-stretch": -4}),
        ("medium-throw", {"flip-landing": -2, "hip-toss": -3, "arm-stretch": -3}),
        ("low-throw", {"flip-landing": -3, "hip-toss": -4, "arm-stretch": -2}),
        ("high-tackle", {"back-leg-sweep": -4, "belly-to-belly": -5}),
        ("medium-tackle", {"back-leg-sweep": -5, "belly-to-belly": -4}),
        ("low-tackle", {"back-leg-sweep": -6, "belly-to-belly": -5}),
        ("sleeper-hold", {"shoulder-throw": -4, "hammerlock": -4, "knee-to-face": -4}),
        ("hammerlock", {"shoulder-throw": -5, "hammerlock": -3, "knee-to-face": -3}),
        ("firemans-carry", {"shoulder-throw": -6, "hammerlock": -4, "knee-to-face": -2}),
    ],
)
def test_a_counter_answers_its_whole_family_at_minus_1_for_each_step_of_height(move, modifiers):
    assert hit(move).options == {"none", "block", *modifiers}
    assert {counter: 7 - hit(move).play(counter).needs() for counter in modifiers} == modifiers


def test_an_arm_stretch_is_a_low_hold():
    bout = clinch(None, artist("Bo", ac=10), hold=holding("arm-stretch", 1))
    assert bout.play("arm-stretch", 9, "shoulder-throw").needs() == 13


@pytest.mark.parametrize(
    ("sheet", "block", "counter"),
    [
        ({"base_attack": 6}, 4, 8),
        ({"base_attack": 6, "attacks": 1}, 4, 3),
        ({"attack_bonus": 2}, 7, 6),
        ({"size": "large"}, 10, 9),
        ({"attack_bonus": 40}, 2, 2),
        ({"attack_bonus": -40}, 20, 20),
        ({"start": {"prone": ["Bo"]}}, 9 + 4, 8 + 4),
        ({"start": {"hurt_left_arm": ["Bo"], "hurt_right_arm": ["Bo"]}}, 9, 8),
    ],
    ids=str,
)
def test_a_block_uses_the_highest_base_and_a_counter_the_lowest(sheet, block, counter):
    assert hit("punch", **sheet).play("block").needs() == block
    assert hit("punch", **sheet).play("counter-punch").needs() == counter


def test_a_counter_on_a_20_is_confirmed_with_its_own_modifiers_against_the_attackers_armor():
    assert hit("low-throw").play("hip-toss", 19).asks == "Bo: 1d6"
    bout = hit("low-throw").play("hip-toss", 20)
    assert bout.needs() == 15 - 3 + 4
    assert bout.play(16).asks == "Bo: 2d6"
    assert bout.play(7).lost("Ana") == 15


def test_a_counter_cancels_a_threat_and_a_failed_one_leaves_it():
    def countered(face):
        bo = artist("Bo", attack_bonus=10)
        return ScriptedFight(artist("Ana"), bo).play("punch", 20, "counter-punch", face).asks

    assert (countered(11), countered(10)) == ("Bo: 1d6", "Ana: 1d20")


def test_a_tripped_attacker_keeps_his_attacks_at_minus_4_and_each_may_be_answered():
    bout = ScriptedFight(artist("Ana", base_attack=6), artist("Bo")).play(
        "kick", 7, "leg-trip", 19, 1, "punch"
    )
    assert bout.needs() == 16
    assert bout.play(16).asks == "Bo: reply"


@pytest.mark.parametrize(("move", "counter"), [("low-throw", "arm-stretch"), ("sleeper-hold", "hammerlock")])
def test_a_counters_hold_is_at_count_1_and_can_be_kept_up(move, counter):
    assert hit(move).play(counter, 19, 1, counter, 19, "none", 1).lost("Ana") == 4 + 5


def test_a_counter_turns_a_hold_around_and_spares_an_arm_that_is_hurt():
    start = {"hold": holding("sleeper-hold", 2), "hurt_right_arm": ["Ana"]}
    bout = clinch(None, artist("Bo"), **start).play("sleeper-hold", 14, "hammerlock", 19, 1)
    assert bout.conditions("Bo") == {"grappling", "holding"}
    bout.play("hammerlock", 19, "none", 1, "end", "hammerlock", 19, "none", 1)
    assert bout.conditions("Ana") == {"grappling", "hurt-left-arm", "hurt-right-arm"}


def test_a_counter_that_puts_the_attacker_out_ends_his_turn_and_holds_nobody():
    bout = clinch(artist("Ana", hp=1, base_attack=6), artist("Bo"), plain("Cy"))
    bout.play("low-throw", 8, "arm-stretch", 19, 1)
    assert (bout.asks, bout.conditions("Ana"), bout.conditions("Bo")) == ("Bo: move", {"out"}, set())


def test_only_an_alert_martial_artist_who_is_not_busy_with_another_replies():
    pair = artist("Ana"), artist("Bo")
    assert ScriptedFight(*pair).play("kick", 19).asks == "Bo: reply"
    assert ScriptedFight(*pair, initiative=True).play(20, 1, "kick", 19).asks == "Ana: 1d6"
    assert ScriptedFight(artist("Cy"), *pair, grappling=GRAPPLING).play("kick Bo", 19).asks == "Cy: 1d6"
    untrained = plain("Bo", feats=["Weapon Defense"], waive_prerequisites=True)
    assert ScriptedFight(plain("Ana", weapon=SWORD), untrained).play("attack", 19).asks == "Ana: 1d8"


def test_nobody_replies_to_a_grab():
    assert ScriptedFight(artist("Ana"), artist("Bo")).play("grab", 19).asks == "Ana: 1d20"
