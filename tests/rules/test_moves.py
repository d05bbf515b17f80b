"""Martial arts: strikes, throws, tackles, holds, sleep and hurt arms."""

import pytest
from scripted_fights import DAGGER, SWORD, ScriptedFight, artist, clinch, holding, plain

TAKEDOWNS = [
    ("high-throw", -2, 3),
    ("medium-throw", -1, 2),
    ("low-throw", -1, 2),
    ("high-tackle", -2, 3),
    ("medium-tackle", -2, 3),
    ("low-tackle", -1, 1),
]
HOLDS = [("sleeper-hold", -1, 1), ("hammerlock", -1, 1), ("firemans-carry", -2, 2), ("arm-stretch", -2, 1)]
FREE_TO_BEGIN = {"sleeper-hold", "hammerlock", "firemans-carry"}


@pytest.mark.parametrize(("move", "bonus"), [("punch", 0), ("kick", 1)])
def test_a_strike_is_at_no_penalty_outside_a_grapple_and_at_minus_4_inside(move, bonus):
    bout = ScriptedFight(artist("Ana"), plain("Bo")).play(move)
    assert bout.needs() == 12
    assert (bout.play(12, 6).lost("Bo"), bout.conditions("Bo")) == (8 + bonus, set())
    assert clinch().play(move).needs() == 16


@pytest.mark.parametrize(("move", "attack", "bonus"), TAKEDOWNS)
def test_a_throw_or_a_tackle_knocks_prone_and_so_ends_the_grapple(move, attack, bonus):
    bout = clinch(artist("Ana", base_attack=6)).play(move)
    assert bout.needs() == 7 - attack
    assert bout.play(7 - attack, 4).lost("Bo") == 6 + bonus
    assert (bout.conditions("Ana"), bout.conditions("Bo"), bout.asks) == (set(), {"prone"}, "Ana: move")


@pytest.mark.parametrize(("move", "bonus"), [("punch", 0), ("kick", 1), *((m, b) for m, _, b in TAKEDOWNS)])
def test_a_critical_hit_doubles_the_moves_bonus_too(move, bonus):
    assert clinch().play(move, 20, 20, 7).lost("Bo") == 7 + 2 * (2 + bonus)


def test_an_artist_has_throws_tackles_and_holds_in_place_of_squeeze_and_pin():
    anywhere = {"punch", "kick", "end"}
    assert ScriptedFight(artist("Ana"), plain("Bo")).options == anywhere | {"grab"}
    assert clinch().options == anywhere | FREE_TO_BEGIN | {"escape"} | {move for move, _, _ in TAKEDOWNS}


def test_throws_and_tackles_need_both_standing_but_holds_do_not():
    on_the_ground = FREE_TO_BEGIN | {"punch", "kick", "escape", "end"}
    assert clinch(prone=["Bo"]).options == on_the_ground
    tripped = ScriptedFight(artist("Ana", base_attack=11), artist("Bo")).play("kick", 2, "leg-trip", 19, 1)
    assert tripped.play("grab", 19, 20, 1, 1).options == on_the_ground


@pytest.mark.parametrize(("move", "attack", "bonus"), HOLDS[:3])
def test_a_hold_that_lands_ends_the_turn(move, attack, bonus):
    bout = clinch(artist("Ana", base_attack=6)).play(move)
    assert bout.needs() == 7 - attack
    assert (bout.play(7 - attack, 4).lost("Bo"), bout.asks) == (6 + bonus, "Bo: move")
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == (
        {"grappling", "holding"},
        {"grappling", "held"},
    )


@pytest.mark.parametrize(("move", "attack", "bonus"), HOLDS)
@pytest.mark.parametrize("count", [2, 3])
def test_a_holds_bonus_grows_with_its_count(move, attack, bonus, count):
    bout = clinch(hold=holding(move, count - 1)).play(move)
    assert bout.needs() == 12 - attack
    assert bout.play(19, 4).lost("Bo") == 6 + bonus * count


def test_a_critical_hold_doubles_its_counted_bonus():
    assert clinch(hold=holding("firemans-carry", 1)).play("firemans-carry", 20, 20, 7).lost("Bo") == 19


@pytest.mark.parametrize(
    ("move", "left_with"), [("hammerlock", {"grappling", "hurt-right-arm"}), ("arm-stretch", {"grappling"})]
)
def test_a_hold_ends_at_count_3_with_the_turn_and_the_grapple_stays(move, left_with):
    bout = clinch(artist("Ana", base_attack=6), hold=holding(move, 1)).play(move, 19, 1)
    assert bout.conditions("Bo") == {"grappling", "held"}
    assert (bout.play("end", move, 19, 1).conditions("Bo"), bout.asks) == (left_with, "Bo: move")


@pytest.mark.parametrize("answers", [("end",), ("punch",), ("hammerlock",), ("escape",), ("sleeper-hold", 1)])
@pytest.mark.parametrize("count", [1, 2])
def test_a_hold_is_lost_by_picking_anything_else_or_by_missing(answers, count):
    bout = clinch(hold=holding("sleeper-hold", count)).play(*answers)
    assert bout.conditions("Ana") == bout.conditions("Bo") == {"grappling"}


def test_a_hold_lasts_while_the_attempt_to_keep_it_is_being_rolled():
    assert "held" in clinch(hold=holding("sleeper-hold", 1)).play("sleeper-hold").conditions("Bo")


def test_another_hold_starts_again_at_count_1():
    assert clinch(hold=holding("sleeper-hold", 2)).play("firemans-carry", 19, 1).lost("Bo") == 5


@pytest.mark.parametrize(
    ("victim", "strikes"),
    [(artist("Bo"), {"punch", "kick"}), (plain("Bo", weapon=DAGGER), {"punch", "attack"})],
)
def test_a_held_fighter_may_only_escape_strike_or_end(victim, strikes):
    bout = clinch(None, victim, hold=holding("hammerlock", 1), order=["Bo", "Ana"])
    assert bout.options == strikes | {"escape", "end"}


def test_damage_does_not_break_a_hold_but_an_escape_does():
    bout = clinch(None, plain("Bo", base_attack=6), hold=holding("hammerlock", 1), order=["Bo", "Ana"])
    assert bout.play("punch", 19, "none", 3).conditions("Ana") == {"grappling", "holding"}
    assert bout.play("escape", 20, 1).conditions("Ana") == bout.conditions("Bo") == set()


def test_a_held_fighter_stands_up_as_his_turn_starts():
    assert clinch(prone=["Bo"]).play("hammerlock", 19, 1).conditions("Bo") == {"grappling", "held"}


def dozing(move="firemans-carry", victim=None):
    """The hold has dealt its damage at count 3. Cy is Bo's ally, so the fight goes on."""
    ana = artist("Ana", base_attack=6)
    return clinch(ana, victim, plain("Cy", side="Bo"), hold=holding(move, 2)).play(move, 19, 1)


@pytest.mark.parametrize(
    ("move", "die", "turns"),
    [("sleeper-hold", 2, 1), ("sleeper-hold", 6, 5), ("firemans-carry", 1, 1), ("firemans-carry", 3, 3)],
)
def test_a_sleeper_misses_that_many_of_his_own_turns_then_wakes_and_stands(move, die, turns):
    bout = dozing(move)
    assert bout.asked(die) == ["Ana: 1d6"]
    assert bout.conditions("Ana") == set()
    assert bout.asked(*["end"] * (2 * turns - 1)) == (["Cy: move", "Ana: move"] * turns)[:-1]
    assert bout.conditions("Bo") == {"asleep", "prone"}
    assert (bout.play("end").asks, bout.conditions("Bo")) == ("Bo: move", set())


def test_a_sleep_of_0_rounds_only_ends_the_hold():
    bout = dozing("sleeper-hold").play(1)
    assert (bout.asks, bout.conditions("Bo")) == ("Bo: move", {"grappling"})


def test_a_hold_that_puts_its_victim_out_rolls_no_sleep_die_and_ends_the_turn():
    assert dozing(victim=plain("Bo", hp=9)).asks == "Cy: move"


def test_putting_the_last_enemy_to_sleep_wins():
    assert clinch(hold=holding("sleeper-hold", 2)).play("sleeper-hold", 19, 1, 2).fight.winner == "Ana"


def test_a_sleeper_is_flat_footed_prone_and_5_easier_still_until_damage_wakes_him():
    bout = dozing(victim=plain("Bo", ac=22, dex=14)).play(6, "end")
    assert bout.refuses("grab Bo")
    assert bout.play("punch Bo").needs() == 22 - 2 - 4 - 5 - 8
    assert bout.play(3, 1).conditions("Bo") == {"prone"}
    assert bout.play("punch Bo").needs() == 22 - 4 - 3
    assert bout.play(1).asks == "Bo: move"


def test_a_sleeper_neither_strikes_first_nor_replies():
    bout = clinch(None, artist("Bo", weapon=SWORD), plain("Cy"), hold=holding("firemans-carry", 2)).play(
        "firemans-carry", 19, "none", 1, 3
    )
    assert bout.asked("punch Bo", 19, 1) == ["Cy: move", "Cy: 1d20", "Cy: 1d3"]


@pytest.mark.parametrize(
    ("hurt", "named", "taken"),
    [([], "", "right"), ([], "left", "left"), (["right"], "", "left"), (["left"], "", "right")],
)
def test_a_hammerlock_takes_the_named_arm_or_else_a_sound_one_right_first(hurt, named, taken):
    bout = clinch(**{f"hurt_{arm}_arm": ["Bo"] for arm in hurt}).play(f"hammerlock Bo {named}", 19, 1)
    bout.play(*["end", "hammerlock", 19, 1] * 2)
    assert bout.conditions("Bo") == {"grappling", *(f"hurt-{arm}-arm" for arm in [*hurt, taken])}


@pytest.mark.parametrize(("named", "count"), [("right", 3), ("left", 1)])
def test_a_hammerlock_on_the_other_arm_starts_again(named, count):
    bout = clinch(hold=holding("hammerlock", 2)).play(f"hammerlock Bo {named}", 19, 1)
    assert bout.lost("Bo") == 3 + count


def test_a_starting_hammerlock_takes_the_left_arm_if_only_the_right_is_hurt():
    bout = clinch(hold=holding("hammerlock", 2), hurt_right_arm=["Bo"]).play("hammerlock", 19, 1)
    assert "hurt-left-arm" in bout.conditions("Bo")


@pytest.mark.parametrize(
    ("move", "sound", "penalties"),
    [
        ("attack", 16, [1, 0, 1]),
        ("punch", 16, [0, 0, 1]),
        ("kick", 16, [0, 0, 0]),
        ("grab", 7, [1, 1, 1]),
        ("low-throw", 13, [1, 1, 1]),
        ("low-tackle", 13, [1, 1, 1]),
        ("sleeper-hold", 13, [1, 1, 1]),
    ],
)
def test_a_hurt_right_arm_left_arm_or_pair_costs_1_once_on_the_moves_that_use_it(move, sound, penalties):
    def penalty(arms):
        setting = ScriptedFight if move == "grab" else clinch
        bout = setting(artist("Ana", weapon=DAGGER), plain("Bo"), **{f"hurt_{a}_arm": ["Ana"] for a in arms})
        return bout.play(move).needs() - sound

    assert [penalty(arms) for arms in (["right"], ["left"], ["right", "left"])] == penalties


def test_a_hold_is_lost_by_a_miss_at_its_second_count():
    bout = clinch(hold=holding("hammerlock", 1)).play("hammerlock", 2)
    assert bout.conditions("Ana") == {"grappling"}
