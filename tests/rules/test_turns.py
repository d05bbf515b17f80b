"""The d20 host: initiative, the attacks of a turn, routines and attacks of opportunity."""

import pytest
from scripted_fights import GRAPPLING, SWORD, ScriptedFight, artist, d20, old_school, plain

CLAW_CLAW_BITE = [
    {"name": "claw", "damage": "1d4", "count": 2},
    {"name": "bite", "damage": "1d6+1", "bonus": -5},
]


def faces_for_a_turn(bout, move):
    """What each attack of Ana's turn needs. All of them miss."""
    faces = []
    while bout.asks == "Ana: move":
        faces.append(bout.play(move).needs())
        bout.play(1)
    return faces


@pytest.mark.parametrize(
    ("sheets", "dice", "order"),
    [
        ([{}, {}, {}], (5, 7, 6), ["Bo", "Cy", "Ana"]),
        ([{}, {}, {}], (5, 5, 5), ["Ana", "Bo", "Cy"]),
        ([{}, {"dex": 12}, {"initiative": 2, "dex": 20}], (7, 6, 5), ["Cy", "Bo", "Ana"]),
        ([{}, {"dex": 12}, {"initiative": 2, "dex": 20}], (8, 6, 4), ["Ana", "Bo", "Cy"]),
    ],
)
def test_initiative_is_rolled_once_and_ties_go_to_the_modifier_then_the_list(sheets, dice, order):
    names = ["Ana", "Bo", "Cy"]
    bout = d20(*(plain(name, **keys) for name, keys in zip(names, sheets, strict=True)), initiative=True)
    assert bout.asked(*dice) == [f"{name}: 1d20" for name in names]
    assert bout.asked(*["end"] * 6) == [f"{name}: move" for name in order * 2]
    assert bout.fight.round == 3


def test_a_fighter_is_flat_footed_until_his_first_turn_starts():
    bout = d20(plain("Ana"), plain("Bo"), initiative=True)
    assert bout.conditions("Ana") == {"flat-footed"}
    bout.play(10, 9)
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == (set(), {"flat-footed"})
    assert bout.play("end").conditions("Bo") == set()


@pytest.mark.parametrize(
    ("base", "bases"),
    [(0, [0]), (5, [5]), (6, [6, 1]), (10, [10, 5]), (11, [11, 6, 1]), (21, [21, 16, 11, 6])],
)
def test_a_turn_has_a_further_attack_at_each_5_lower_and_four_at_most(base, bases):
    bout = d20(plain("Ana", base_attack=base), plain("Bo", ac=base + 3))
    assert faces_for_a_turn(bout, "punch") == [base + 3 - each for each in bases]


@pytest.mark.parametrize(("attacks", "faces"), [(1, [4]), (2, [4, 9]), (4, [4, 9, 14])])
def test_attacks_on_the_sheet_caps_a_turn_and_never_adds_to_it(attacks, faces):
    assert faces_for_a_turn(d20(plain("Ana", base_attack=11, attacks=attacks), plain("Bo")), "punch") == faces


def test_end_gives_up_the_attacks_that_are_left():
    assert d20(plain("Ana", base_attack=11), plain("Bo")).play("punch", 1, "end").asks == "Bo: move"


def test_a_prone_fighter_stands_for_free_as_his_turn_starts():
    bout = d20(plain("Ana"), plain("Bo"), prone=["Ana", "Bo"])
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == (set(), {"prone"})
    assert bout.play("end", "punch").needs() == 15


@pytest.mark.parametrize("game", [d20, ScriptedFight, old_school])
def test_a_routine_is_one_attack_for_each_entry_at_the_full_base_plus_its_own_bonus(game):
    pair = plain("Ana", base_attack=6, routine=CLAW_CLAW_BITE), plain("Bo")
    assert faces_for_a_turn(game(*pair), "attack") == [9, 9, 14]
    bout = game(*pair)
    assert bout.asked("attack", 9, 1, "attack", 9, 2, "attack", 14, 6)[2::3] == ["Ana: 1d4"] * 2 + [
        "Ana: 1d6"
    ]
    assert (bout.lost("Bo"), bout.asks) == (10, "Bo: move")


def test_another_move_takes_the_place_of_a_routines_next_attack():
    bout = d20(plain("Ana", base_attack=6, routine=CLAW_CLAW_BITE), plain("Bo"))
    assert bout.play("attack", 1, "grab").needs() == 4
    assert bout.play(1, "attack").needs() == 14


def test_claws_and_bites_work_in_a_grapple():
    bout = d20(plain("Ana", base_attack=6, routine=CLAW_CLAW_BITE), plain("Bo"), grappling=GRAPPLING)
    assert faces_for_a_turn(bout, "attack") == [13, 13, 18]


def test_an_old_school_routine_is_one_action_that_may_be_spread_over_targets():
    bout = old_school(plain("Ana", routine=CLAW_CLAW_BITE), plain("Bo"), plain("Cy"))
    assert bout.play("attack Bo", 15, 1).options == {"attack", "end"}
    assert bout.play("attack Cy", 15, 2).lost("Cy") == 2


def test_an_old_school_grapple_takes_the_place_of_the_whole_routine():
    assert old_school(plain("Ana", routine=CLAW_CLAW_BITE), plain("Bo")).play("grapple", 1).asks == "Bo: move"


def test_a_routines_first_entry_makes_the_attack_of_opportunity():
    bout = d20(plain("Bo"), plain("Ana", base_attack=6, routine=CLAW_CLAW_BITE)).play("punch")
    assert bout.needs() == 9
    assert bout.play(9).asks == "Ana: 1d4"


@pytest.mark.parametrize(
    ("actor", "provoking"),
    [
        (plain("Ana"), {"punch", "grab"}),
        (plain("Ana", feats=["Improved Unarmed Strike"]), {"grab"}),
        (plain("Ana", feats=["Improved Grapple"]), {"punch"}),
        (artist("Ana"), set()),
    ],
)
def test_a_punch_or_a_grab_provokes_unless_the_actor_is_trained_in_it(actor, provoking):
    def first_to_roll(move):
        return ScriptedFight(actor | {"weapon": SWORD}, plain("Bo", weapon=SWORD)).play(move).asks

    assert {move for move in ("punch", "grab", "attack") if first_to_roll(move) == "Bo: 1d20"} == provoking


@pytest.mark.parametrize(
    ("target", "asks"),
    [
        (plain("Bo"), "Ana: 1d3"),
        (plain("Bo", feats=["Improved Grapple"]), "Ana: 1d3"),
        (plain("Bo", feats=["Improved Unarmed Strike"]), "Bo: 1d3"),
        (artist("Bo"), "Bo: 1d6"),
        (artist("Bo", weapon=SWORD), "Bo: 1d8"),
    ],
)
def test_only_an_armed_or_trained_target_strikes_first_and_he_prefers_his_weapon(target, asks):
    assert ScriptedFight(plain("Ana"), target).play("punch", 19).asks == asks


def test_a_flat_footed_or_grappling_target_makes_no_attack_of_opportunity():
    pair = plain("Ana"), plain("Bo", weapon=SWORD)
    assert d20(*pair, initiative=True).play(20, 1, "punch").asks == "Ana: 1d20"
    assert d20(*pair, grappling=GRAPPLING).play("punch").asks == "Ana: 1d20"
    assert d20(plain("Cy"), *pair, grappling=GRAPPLING).play("punch Bo").asks == "Cy: 1d20"


@pytest.mark.parametrize("strike", [(1,), (15, 1)])
def test_an_attack_of_opportunity_comes_back_as_his_own_turn_starts(strike):
    bout = d20(plain("Ana"), plain("Cy"), plain("Bo", weapon=SWORD), plain("Di"))
    assert bout.play("punch Bo", *strike, 1, "punch Bo").asks == "Cy: 1d20"
    assert bout.play(1, "end", "punch Bo", *strike, 1, "punch Bo").asks == "Ana: 1d20"


@pytest.mark.parametrize(("prone", "face"), [([], 9), (["Bo"], 13)])
def test_an_attack_of_opportunity_uses_the_highest_base_and_suffers_for_being_prone(prone, face):
    bout = d20(plain("Ana", base_attack=6), plain("Bo", base_attack=6, weapon=SWORD), prone=prone)
    assert bout.play("punch").needs() == face


def test_a_grab_that_is_struck_first_fails_and_is_spent():
    pair = plain("Ana", base_attack=6), plain("Bo", weapon=SWORD)
    assert d20(*pair).play("grab", 14).needs() == 4
    bout = d20(*pair).play("grab", 15, 3)
    assert (bout.lost("Ana"), bout.asks) == (3, "Ana: move")
    assert bout.play("grab").needs() == 9


def test_a_punch_that_is_struck_first_goes_ahead_unless_the_actor_is_out():
    def struck(damage):
        return d20(plain("Ana", hp=5), plain("Cy"), plain("Bo", weapon=SWORD)).play("punch Bo", 15, damage)

    assert (struck(4).asks, struck(5).asks) == ("Ana: 1d20", "Cy: move")


def test_an_attack_of_opportunity_can_be_critical():
    bout = d20(plain("Ana"), plain("Bo", weapon=SWORD))
    assert bout.asked("punch", 20, 15, 9, 1)[1:] == ["Bo: 1d20", "Bo: 1d20", "Bo: 2d8", "Ana: 1d20"]
