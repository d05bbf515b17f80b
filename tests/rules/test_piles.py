"""Group grappling. Vic is the victim; Al, Bo and Cy are the mob."""

import pytest
from scripted_fights import old_school, plain

from hiptoss.rulebook.vocabulary import SIZES

HELD = {"Vic": ["Al", "Bo"]}


def mob(al=None, bo=None, cy=None, vic=None, **start):
    sheets = {"Al": al, "Bo": bo, "Cy": cy}
    members = [plain(name, side="Mob", **keys or {}) for name, keys in sheets.items()]
    return old_school(*members, plain("Vic", **vic or {}), **start)


@pytest.mark.parametrize(
    ("scores", "bonus"),
    [((3,), -3), ((4, 5), -2), ((6, 8), -1), ((9, 12), 0), ((13, 15), 1), ((16, 17), 2), ((18, 25), 3)],
)
def test_strength_follows_the_old_school_table_for_attack_and_damage(scores, bonus):
    for score in scores:
        bout = mob({"str": score, "weapon": "1d8"}).play("attack")
        assert (bout.needs(), bout.play(19, 6).lost("Vic")) == (15 - bonus, 6 + bonus)


def test_thac0_and_descending_armor_class_are_taken_from_19():
    al = plain("Al", thac0=17, attack_bonus=1, size="small", weapon={"damage": "1d6", "bonus": 1})
    assert old_school(al, {"name": "Vic", "hp": 9, "descending_ac": 4}).play("attack").needs() == 11


@pytest.mark.parametrize("move", ["attack", "grapple"])
@pytest.mark.parametrize(("bonus", "face"), [(40, 2), (-40, 20)])
def test_naturals_count(move, bonus, face):
    assert mob({"attack_bonus": bonus}).play(move).needs() == face


@pytest.mark.parametrize(
    ("sheet", "dice"),
    [
        *(({"size": size}, "1d2") for size in SIZES),
        ({"unarmed_damage": "1d4"}, "1d4"),
        ({"weapon": {"damage": "1d8", "threat": 19}}, "1d8"),
    ],
    ids=str,
)
def test_a_turn_is_one_attack_that_is_never_critical_and_deals_at_least_1(sheet, dice):
    bout = mob(sheet | {"str": 3, "base_attack": 11})
    assert bout.asked("attack", 20, 1)[-1] == f"Al: {dice}"
    assert (bout.lost("Vic"), bout.asks) == (1, "Bo: move")


def test_being_held_or_prone_does_not_change_armor_class():
    assert mob(held={"Vic": ["Bo"]}, prone=["Vic"], vic={"dex": 18}).play("attack").needs() == 15


def test_sides_roll_1d6_every_round_and_act_in_listed_order():
    bout = mob(initiative=True)
    assert bout.asked(2, 3, *["end"] * 4) == ["Al: 1d6", "Vic: 1d6"] + [
        f"{name}: move" for name in ("Vic", "Al", "Bo", "Cy")
    ]
    assert (bout.fight.round, bout.play(4, 4, 6, 5).asks) == (2, "Al: move")


def test_tied_sides_roll_again_between_themselves_the_highest_tie_first():
    bout = old_school(*map(plain, "ABCDE"), initiative=True).play(2, 5, 2, 5, 5)
    assert [asked[0] for asked in bout.asked(1, 1, 6, 3, 4, 1, 6)] == list("BDEBDAC")
    assert [asked[0] for asked in bout.asked(*["end"] * 5)] == list("EDBCA")


def test_the_first_fighter_who_is_not_out_rolls_and_a_beaten_side_does_not():
    fallen = {"hp": 0, "max_hp": 5}
    fighters = plain("Al", side="Mob", **fallen), plain("Di", **fallen), plain("Vic"), plain("Bo", side="Mob")
    assert old_school(*fighters, initiative=True).asked(2, 1, "end") == ["Bo: 1d6", "Vic: 1d6", "Bo: move"]


@pytest.mark.parametrize(
    ("size", "modifier"),
    [
        *((size, -2) for size in ("fine", "diminutive", "tiny", "small")),
        ("medium", 0),
        *((size, 2) for size in ("large", "huge", "gargantuan", "colossal")),
    ],
)
def test_each_of_three_steps_of_size_is_worth_2(size, modifier):
    assert mob({"size": size}).play("grapple").needs() == 15 - modifier
    assert mob(vic={"size": size}).play("grapple").needs() == 15 + modifier


@pytest.mark.parametrize(("allies", "face"), [("", 15), (" with Bo", 14), (" with Bo, Cy", 13)])
def test_each_other_member_adds_1(allies, face):
    assert mob().play(f"grapple Vic{allies}").needs() == face


@pytest.mark.parametrize(
    ("bo", "cy", "main", "face"),
    [
        ({}, {}, "Al", 13),
        ({"base_attack": 5}, {"level": 2, "size": "small"}, "Cy", 15),
        ({"base_attack": 1}, {"str": 13, "attack_bonus": 1}, "Cy", 11),
        ({"base_attack": 1}, {"base_attack": 1, "size": "large"}, "Bo", 12),
        ({"weapon": {"damage": "1d6", "bonus": 3}}, {}, "Al", 13),
    ],
    ids=str,
)
def test_the_main_grappler_goes_by_level_then_melee_bonus_then_the_list(bo, cy, main, face):
    bout = mob(None, bo, cy).play("grapple Vic with Bo, Cy")
    assert (bout.asks, bout.needs()) == (f"{main}: 1d20", face)


def test_a_hit_gives_everyone_a_hold_and_deals_1_damage_whatever_their_strength():
    bout = mob({"str": 18}).play("grapple Vic with Bo", 20)
    assert [bout.conditions(name) for name in ("Al", "Bo", "Cy")] == [{"holding"}, {"holding"}, set()]
    assert (bout.conditions("Vic"), bout.lost("Vic")) == ({"held"}, 1)


@pytest.mark.parametrize("face", [1, 20])
def test_every_member_has_acted_whether_the_roll_hits_or_not(face):
    assert mob().play("grapple Vic with Bo", face).asks == "Cy: move"


def test_grappling_deals_damage_once_a_round():
    bout = mob().play("grapple", 1, "grapple", 20, "grapple", 20)
    assert (bout.lost("Vic"), bout.fight.round) == (1, 2)
    assert bout.play("grapple", 20).lost("Vic") == 2


def test_old_holders_count_without_being_named_and_keep_their_hold_on_a_miss():
    bout = mob(held={"Vic": ["Bo", "Cy"]}).play("grapple")
    assert bout.needs() == 13
    bout.play(12)
    assert (bout.conditions("Al"), bout.conditions("Bo"), bout.asks) == (set(), {"holding"}, "Vic: move")


def test_an_ally_who_has_acted_is_out_is_held_or_holds_cannot_be_named():
    assert mob().play("end").refuses("grapple Vic with Al")
    assert mob().play("attack", 1).refuses("grapple Vic with Al")
    assert mob(bo={"hp": 0, "max_hp": 5}).refuses("grapple Vic with Bo")
    assert mob(held={"Bo": ["Vic"]}).refuses("grapple Vic with Bo")
    assert mob(held={"Vic": ["Bo"]}).refuses("grapple Vic with Bo")
    assert mob().refuses("grapple Vic with Vic")


def test_a_holder_reaches_only_his_victim_whom_no_other_side_may_grapple():
    bout = old_school(plain("Al"), plain("Di"), plain("Vic"), held={"Vic": ["Al"]})
    assert bout.options == {"grapple", "force-prone", "let-go", "end"}
    assert bout.refuses("grapple Di")
    assert bout.play("end").refuses("grapple Vic")
    assert not bout.refuses("attack Vic")
    assert bout.play("end").options == {"escape", "end"}


def test_a_victim_is_passed_over_in_the_round_that_his_hold_began():
    bout = mob().play("grapple Vic with Bo, Cy", 20)
    assert (bout.fight.round, bout.asks) == (2, "Al: move")
    assert bout.play("end", "end", "end").asks == "Vic: move"


def test_joining_an_old_hold_does_not_pass_the_victim_over():
    assert mob(held=HELD).play("grapple Vic with Cy", 20).asks == "Vic: move"


def test_a_victim_who_is_freed_before_his_turn_acts():
    bout = old_school(plain("Al", hp=1), plain("Di"), plain("Vic")).play(
        "grapple Vic", 20, "attack Al", 20, 1
    )
    assert (bout.asks, bout.conditions("Vic")) == ("Vic: move", set())


def test_being_passed_over_is_not_acting_and_he_does_not_stand():
    team = plain("Vic", side="Us"), plain("Di", side="Us"), plain("Ed", side="Us")
    bout = old_school(plain("Al", hp=1), *team, plain("Bo"), prone=["Vic"])
    bout.play("grapple Vic", 20, "attack Al", 20, 1)
    assert bout.conditions("Vic") == {"prone"}
    assert bout.play("grapple Bo with Vic").needs() == 14


def test_forcing_prone_is_the_same_roll_by_all_the_holders_and_deals_no_damage():
    bout = mob(bo={"level": 2, "size": "large"}, held=HELD).play("force-prone")
    assert (bout.asks, bout.needs()) == ("Bo: 1d20", 12)
    assert (bout.play(12).asks, bout.lost("Vic")) == ("Cy: move", 0)
    assert bout.play("end").conditions("Vic") == {"held", "prone"}
    assert "force-prone" not in bout.play("end").options


@pytest.mark.parametrize(
    ("keys", "face"),
    [
        ({"held": {"Vic": ["Al"]}}, 11),
        ({"held": {"Vic": ["Al", "Bo", "Cy"]}}, 13),
        ({"held": HELD, "prone": ["Vic"]}, 16),
        ({"held": HELD, "bo": {"level": 2, "size": "small", "ac": 12}}, 7),
        ({"held": HELD, "bo": {"size": "large", "ac": 12}}, 12),
    ],
    ids=str,
)
def test_an_escape_is_against_the_main_holder_at_minus_1_a_holder_and_minus_4_prone(keys, face):
    bout = mob(vic={"base_attack": 5}, **keys).play("end", "end", "end", "escape")
    assert bout.needs() == face
    bout.play(face)
    assert not any(bout.conditions(name) & {"held", "holding"} for name in ("Al", "Bo", "Cy", "Vic"))
    assert bout.asks == "Al: move"


def test_a_prone_fighter_stands_as_his_turn_starts_but_not_when_he_is_passed_over():
    bout = mob(bo={"level": 2}, prone=["Bo", "Cy"]).play("grapple Vic with Bo")
    assert bout.needs() == 14
    bout.play(1)
    assert (bout.conditions("Bo"), bout.conditions("Cy")) == ({"prone"}, set())


def test_letting_go_costs_no_action_and_frees_only_his_own_hold():
    bout = mob(held=HELD).play("let-go")
    assert (bout.asks, bout.options) == ("Al: move", {"attack", "grapple", "end"})
    assert bout.conditions("Vic") == {"held"}


def test_letting_go_and_grabbing_again_does_not_keep_the_victim_from_acting():
    bout = old_school(plain("Al"), plain("Vic"), held={"Vic": ["Al"]}).play("let-go", "grapple", 20)
    assert bout.asks == "Vic: move"
    bout.play("end", "let-go", "end", "end", "grapple", 20)
    assert (bout.fight.round, bout.asks) == (4, "Al: move")


def test_a_holder_who_is_grappled_or_goes_out_lets_go_and_the_others_hold_on():
    fighters = plain("Di"), plain("Ed"), plain("Al", side="Mob", hp=1), plain("Bo", side="Mob"), plain("Vic")
    bout = old_school(*fighters, held=HELD).play("attack Al", 20, 1)
    assert (bout.conditions("Al"), bout.conditions("Vic")) == ({"out"}, {"held"})
    bout.play("grapple Bo", 20)
    assert (bout.conditions("Bo"), bout.conditions("Vic")) == ({"held"}, set())


def test_a_grapple_can_put_its_victim_out():
    bout = mob(vic={"hp": 1}, held={"Vic": ["Bo"]}).play("grapple", 20)
    assert (bout.fight.winner, bout.conditions("Al"), bout.conditions("Bo")) == ("Mob", set(), set())
