"""The rules still hold for what the game master sets, clears, adds and spends."""

import pytest
from scripted_fights import SWORD, ScriptedFight, artist, clinch, d20, holding, old_school, plain

from hiptoss import IllegalAnswerError
from hiptoss.table.answers import SetCondition
from hiptoss.table.fight import state_of
from hiptoss.table.overrides import overridden


def orcs(rules, **start):
    mob = [plain(name, side="Orcs") for name in ("Bo", "Cy")]
    return ScriptedFight(*mob, artist("Ana"), plain("Di"), rules=rules, **start)


@pytest.mark.parametrize(("move", "needed"), [("grapple", 12), ("attack", 15)])
def test_an_old_school_grapple_modifier_helps_a_grapple_and_no_blow(move, needed):
    assert old_school(plain("Ana"), plain("Bo")).play("modifier Ana +3 grapple", move).needs() == needed


@pytest.mark.parametrize("count", [0, 3])
def test_a_hold_cannot_be_set_below_count_1_or_at_the_count_that_ends_it(count):
    with pytest.raises(IllegalAnswerError, match=r"count is 1 to 2$"):
        clinch().play(f"set Bo held by Ana in sleeper-hold {count}")


@pytest.mark.parametrize("rules", ["martial-arts", "combined"])
@pytest.mark.parametrize(("count", "damage"), [("", 5), ("2", 6)])
def test_a_hold_that_is_set_goes_on_from_its_count(rules, count, damage):
    bout = ScriptedFight(artist("Ana"), plain("Bo"), rules=rules)
    assert bout.play(f"set Bo held by Ana in hammerlock {count}", "hammerlock", 13, 1).lost("Bo") == damage


@pytest.mark.parametrize("rules", ["group-grapple", "combined"])
def test_a_pile_that_is_set_takes_its_holders_off_their_old_victim(rules):
    bout = orcs(rules, held={"Di": ["Bo"]}).play("set Ana held by Bo, Cy")
    assert [bout.conditions(name) for name in ("Bo", "Cy", "Ana", "Di")] == [
        {"holding"},
        {"holding"},
        {"held"},
        set(),
    ]


def test_a_pile_is_of_one_side():
    assert orcs("group-grapple").refuses("set Ana held by Bo, Di")


def test_setting_an_old_pile_again_does_not_cost_the_victim_his_turn():
    bout = orcs("group-grapple", held={"Ana": ["Bo"]})
    assert bout.play("set Ana held by Bo", "end", "end").asks == "Ana: move"


@pytest.mark.parametrize("cleared", ["calm", "flat-footed", "hurt-left-arm"])
def test_clearing_one_condition_leaves_the_others(cleared):
    conditions = {"calm", "flat-footed", "hurt-left-arm", "hurt-right-arm"}
    bout = ScriptedFight(plain("Ana"), plain("Bo")).play(*(f"set Bo {each}" for each in sorted(conditions)))
    assert bout.play(f"clear Bo {cleared}").conditions("Bo") == conditions - {cleared}


@pytest.mark.parametrize(("edit", "holds"), [("ac=16", True), ("feats=none", False)])
def test_an_edit_ends_a_hold_only_if_he_no_longer_knows_it(edit, holds):
    bout = clinch(hold=holding("sleeper-hold", 1)).play(f"edit Ana {edit}")
    assert ("holding" in bout.conditions("Ana")) == holds


@pytest.mark.parametrize(("rules", "conditions"), [("d20", ("flat-footed",)), ("group-grapple", ())])
def test_a_newcomer_acts_last_in_this_round_and_is_flat_footed_only_in_a_d20_game(rules, conditions):
    bout = ScriptedFight(plain("Ana"), plain("Bo"), rules=rules).play("add Cy hp=5 ac=10")
    assert bout.fight.fighters["Cy"].conditions == conditions
    assert bout.play("end", "end").asks == "Cy: move"


@pytest.mark.parametrize(("after", "turns"), [("Ana", "Cy Ana Di"), ("Bo", "Di Cy Ana"), ("Cy", "Cy Di Ana")])
def test_a_newcomer_whose_place_has_gone_by_waits_for_the_next_round(after, turns):
    bout = ScriptedFight(plain("Ana"), plain("Bo"), plain("Cy")).play(
        "end", f"add Di hp=5 ac=10 after={after}"
    )
    assert [bout.play("end").fight.active for _ in range(3)] == turns.split()


@pytest.mark.parametrize(("rules", "asks"), [("d20", "Bo: move"), ("group-grapple", "Ana: 1d6")])
def test_an_order_given_in_place_of_initiative_lasts_as_long_as_a_rolled_one(rules, asks):
    bout = ScriptedFight(plain("Ana"), plain("Bo"), rules=rules, initiative=True)
    bout.fight.answer("order Bo, Ana")
    assert bout.play("end", "end").asks == asks


def test_whoever_was_out_at_initiative_goes_last_once_he_is_healed():
    bout = ScriptedFight(plain("Cy", hp=0, max_hp=5), plain("Ana"), plain("Bo"), initiative=True).play(10, 5)
    assert bout.play("heal Cy 5", "end", "end").asks == "Cy: move"


def test_another_action_counts_as_having_acted():
    assert orcs("group-grapple").play("other shouts").refuses("grapple Ana with Bo")


def test_the_first_die_of_a_check_stands_through_an_override():
    bout = clinch(plain("Ana")).play("escape", 10)
    bout.fight.answer("damage Bo 1")
    assert bout.asks == "Bo: 1d20"
    assert bout.play(9).conditions("Ana") == set()


def test_an_attack_of_opportunity_is_dropped_if_he_is_put_off_guard_before_its_die():
    bout = ScriptedFight(plain("Ana"), plain("Bo", weapon=SWORD)).play("punch")
    assert bout.asks == "Bo: 1d20"
    bout.fight.answer("set Bo flat-footed")
    assert bout.asks == "Ana: 1d20"


def test_a_fresh_victim_is_passed_over_while_any_holder_is_left():
    bout = old_school(plain("Bo", side="Orcs"), plain("Cy", side="Orcs"), plain("Di"), plain("Ana"))
    assert bout.play("grapple Ana with Cy", 14, "clear Cy holding", "end").fight.round == 2


def test_a_next_roll_modifier_waits_for_its_own_fighter_and_misses_the_confirmation():
    bout = ScriptedFight(plain("Ana", weapon=SWORD), plain("Bo"), plain("Cy"))
    bout.play("next Ana +2", "next Bo +3", "remove Cy", "attack")
    assert bout.needs() == 13
    assert bout.play(20).needs() == 15
    assert bout.play(2, 1, "punch", 1).needs() == 12  # after her attack of opportunity


def test_a_standing_modifier_goes_only_to_its_kind_of_roll():
    bout = ScriptedFight(plain("Ana"), plain("Bo")).play("modifier Ana +2 damage", "punch")
    assert bout.needs() == 15
    assert bout.play(15, 1).lost("Bo") == 3


def test_a_new_order_leaves_out_the_removed_and_keeps_the_unnamed():
    bout = ScriptedFight(plain("Ana"), plain("Bo"), plain("Cy"), initiative=True)
    bout.fight.answer("remove Bo")
    assert "Order: Cy, Ana" in bout.fight.answer("order Cy")


def test_healing_all_the_nonlethal_damage_leaves_none():
    bout = ScriptedFight(plain("Ana"), plain("Bo")).play("damage Bo 3 nonlethal", "heal Bo 5")
    assert (bout.lost("Bo"), bout.fight.fighters["Bo"].nonlethal) == (0, 0)


def test_no_sleep_die_is_rolled_for_a_victim_who_is_put_out_before_it():
    bout = clinch(None, None, plain("Cy"), hold=holding("sleeper-hold", 2)).play("sleeper-hold", 13, 1)
    assert bout.asks == "Ana: 1d6"
    bout.fight.answer("damage Bo 100")
    assert bout.fight.question.kind == "move"


def test_a_second_attack_is_cancelled_when_an_edit_leaves_him_only_one():
    bout = ScriptedFight(artist("Ana", base_attack=6), plain("Bo")).play("punch", 1, "punch")
    bout.fight.answer("edit Ana base_attack=5")
    assert bout.asks == "Bo: move"


def test_only_a_grapple_or_a_hold_names_another_fighter():
    assert ScriptedFight(plain("Ana"), plain("Bo")).refuses("set Bo prone by Ana")


def test_a_hold_set_on_a_grappler_is_his_partners_unless_another_is_named():
    assert clinch().play("set Bo held in hammerlock").conditions("Ana") == {"grappling", "holding"}


def trio(game=d20, **start):
    return game(plain("Ana", base_attack=6), plain("Bo"), plain("Cy"), **start)


def test_whoever_delays_is_told_his_turn_again_but_his_timers_do_not_tick_twice():
    bout = trio().play("set Cy shaken for 1", "delay", "act Ana")
    assert bout.refuses("act Ana")
    assert (bout.told("end")[-1], bout.conditions("Cy")) == ("Ana's turn", {"shaken"})
    assert (bout.turns(3), bout.conditions("Cy")) == (["Ana", "Cy", "Bo"], set())


def test_two_who_delay_come_back_in_the_order_in_which_they_ask_to():
    assert trio().play("delay", "delay", "act Bo", "act Ana").turns(6) == ["Cy", "Bo", "Ana"] * 2


def test_one_who_is_dazed_while_he_waits_to_act_loses_that_turn():
    assert "Ana's turn" not in trio().play("delay", "act Ana", "set Ana dazed").told("end")


def test_an_old_school_delay_changes_no_given_order_and_ends_with_the_round():
    assert trio(old_school).play("delay", "act Ana").turns(5) == ["Bo", "Ana", "Cy", "Ana", "Bo"]
    assert trio(old_school).play("end", "delay", "end").refuses("act Bo")


def test_a_d20_delay_lasts_into_the_next_round_and_gains_no_turn():
    assert trio().play("end", "end", "delay", "act Cy").turns(5) == ["Ana", "Cy", "Bo", "Ana", "Cy"]


def test_nobody_delays_a_turn_that_he_has_begun_or_acts_after_being_out():
    assert "has begun his turn" in trio().play("punch Bo", 2).refusal("delay")
    assert "nobody is delaying" in trio().play("delay", "set Ana out", "heal Ana 5").refusal("act Ana")


@pytest.mark.parametrize(("rules", "refused"), [("group-grapple", True), ("combined", False)])
def test_an_old_school_fighter_who_delays_and_then_joins_a_pile_has_had_his_turn(rules, refused):
    bout = orcs(rules).play("delay", *["grapple Ana with Bo", 2] * refused)
    assert bout.refuses("act Bo") == refused


def test_another_action_costs_the_turn_a_hold_and_the_chance_to_wait():
    bout = clinch(hold=holding("hammerlock", 1)).play("other shouts")
    assert (bout.asks, bout.conditions("Ana")) == ("Bo: move", {"grappling"})


def test_setting_a_pin_ends_the_pin_that_he_had_on_his_partner():
    bout = clinch().play("set Bo pinned", "set Ana pinned")
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == ({"grappling", "pinned"}, {"grappling"})
    assert bout.play("set Ana holding Bo in hammerlock 2").conditions("Ana") == {"grappling", "holding"}


@pytest.mark.parametrize(
    ("before", "typed", "why"),
    [
        ("set Bo out", "set Bo prone", "Bo is out: heal him first"),
        ("set Bo fled", "set Bo prone", "Bo has fled: clear that first"),
        ("set Bo paralyzed", "clear Bo prone", "Bo is paralyzed: clear that first"),
        ("set Bo asleep 1", "clear Bo prone", "Bo is asleep: clear that first"),
        ("set Bo asleep 1", "set Ana grappling Bo", "Bo is asleep"),
        ("set Bo prone", "set Ana holding Bo", "Ana knows no holds"),
    ],
)
def test_a_condition_that_cannot_be_is_refused(before, typed, why):
    assert why in trio().play(before).refusal(typed)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("set Ana pinned", "has no condition pinned"),
        ("clear Ana pinned", "has no condition pinned"),
    ],
)
def test_an_old_school_game_has_no_pins(typed, why):
    assert why in trio(old_school).refusal(typed)


def test_a_pile_that_is_set_ends_the_grapples_of_its_holders():
    bout = orcs("combined", grappling=[["Bo", "Di"]]).play("set Ana held by Bo, Cy")
    assert (bout.conditions("Bo"), bout.conditions("Di")) == ({"holding"}, set())


def test_a_pile_stands_through_an_edit_of_a_holder_and_a_grapple_beside_it():
    bout = orcs("combined", held={"Ana": ["Bo"]}).play("edit Bo ac=12", "set Cy grappling Di")
    assert (bout.conditions("Bo"), bout.conditions("Cy")) == ({"holding"}, {"grappling"})
    assert bout.refuses("set Bo grappling Di")


def test_one_who_joins_with_no_hit_points_is_out():
    assert trio().play("add Di hp=0 max_hp=5 ac=10").conditions("Di") == {"out"}


def test_removing_a_fighter_leaves_the_next_roll_of_another_its_modifier():
    assert trio().play("next Ana +2", "remove Cy", "punch").needs() == 15 - 6 - 2


def test_a_new_old_school_order_lasts_if_the_old_one_was_given_for_the_fight():
    assert trio(old_school).play("order Cy").turns(4) == ["Ana", "Cy", "Bo", "Cy"]


@pytest.mark.parametrize(
    ("overrides", "reached"), [(["damage Cy 50"], False), (["damage Cy 50", "heal Cy 45"], True)]
)
def test_a_cure_reaches_the_fallen_only_while_the_game_master_leaves_him_alive(overrides, reached):
    party = plain("Ana", side="Party", actions="Cure: heal 5"), plain("Bo"), plain("Cy", side="Party", hp=5)
    assert d20(*party).play("damage Cy 6", *overrides).refuses("use Cure on Cy") != reached


def test_finishing_a_fight_during_initiative_ends_it():
    bout = trio(initiative=True)
    bout.fight.answer("finish")
    assert bout.asks is None


def test_only_one_who_has_delayed_can_act_out_of_turn():
    assert trio().play("delay").refuses("act Cy")


def test_a_delay_in_a_rolled_old_school_order_lets_him_act_next():
    bout = trio(old_school, initiative=True).play(6, 4, 2, "delay", "act Ana")
    assert (bout.turns(3), bout.asks) == (["Bo", "Ana", "Cy"], "Ana: 1d6")


def test_another_action_is_a_first_move_after_which_he_cannot_wait():
    bout = ScriptedFight(plain("Ana", feats=["Calm"], concentration=6), plain("Bo"))
    assert "wait" not in bout.play("other shouts", "end").options


def test_under_combined_a_hold_with_a_name_is_a_martial_artists_and_no_pile():
    bout = orcs("combined").play("set Bo held by Ana in hammerlock")
    assert bout.conditions("Bo") == {"grappling", "held"}
    assert not bout.refuses("set Ana grappling Bo")


def test_the_log_tells_that_a_holder_who_is_set_on_another_lets_go():
    bout = orcs("group-grapple", held={"Ana": ["Bo"]})
    assert len(bout.told("set Di held by Bo")) == 2


def test_one_who_is_no_longer_bound_is_said_to_be_back():
    assert "Cy is back in the fight" in trio().play("set Cy bound").told("clear Cy bound")


def test_the_log_tells_only_once_that_a_fighter_is_out():
    bout = trio().play("set Cy out")
    assert len(bout.told("damage Cy 1")) == 1


def test_a_new_order_does_not_name_one_who_was_removed():
    assert "Cy" not in " ".join(trio().play("remove Cy").told("order Bo"))


def test_the_first_of_a_group_who_is_in_the_fight_rolls_its_initiative():
    orcs = plain("Orc", count=3)
    bout = d20(plain("Ana"), orcs, initiative=True, rulings={"initiative": "by-group"})
    bout.fight.answer("remove Orc 1")
    assert bout.asked(1, 20, "end") == ["Ana: 1d20", "Orc 2: 1d20", "Orc 2: move"]


@pytest.mark.parametrize(
    ("rules", "override", "why"),
    [
        ("martial-arts", SetCondition(1, "prone", move="hammerlock"), "prone names nobody else"),
        ("martial-arts", SetCondition(1, "asleep", number=-1), "sleep needs a length"),
        ("martial-arts", SetCondition(2, "held", (0, 1)), "name the one other fighter"),
        ("combined", SetCondition(0, "held", (2, 3), move="hammerlock"), "name the one other fighter"),
        ("combined", SetCondition(0, "held"), "name the one other fighter"),
        ("combined", SetCondition(2, "held", (0,), number=1), "a pile has no move and no count"),
        ("group-grapple", SetCondition(2, "held", (0,), move="grapple"), "a pile has no move and no count"),
    ],
)
def test_a_condition_with_parts_that_do_not_fit_it_is_refused(rules, override, why):
    with pytest.raises(IllegalAnswerError, match=why):
        overridden(state_of(orcs(rules).fight), override, [])


def test_a_grapplers_partner_does_not_stand_in_for_two_who_are_named():
    assert clinch(None, None, plain("Cy")).refuses("set Bo held by Ana, Cy in hammerlock")


def test_the_holders_of_a_pile_are_told_in_listed_order():
    bout = old_school(plain("Ana"), plain("Orc", count=8), order=["Ana", *(f"Orc {n}" for n in range(1, 9))])
    assert "Orc 1 and Orc 8" in bout.told("set Ana held by Orc 8, Orc 1")[-1]


def test_one_who_joins_during_initiative_comes_last_of_those_whom_an_order_leaves_out():
    bout = trio(initiative=True)
    bout.fight.answer("add Di hp=5 ac=10")
    assert "Order: Bo, Ana, Cy, Di" in bout.fight.answer("order Bo")


def test_an_old_school_order_is_forgotten_when_its_round_ends():
    bout = trio(old_school, initiative=True).play(2, 4, 6, "end", "end", "end")
    assert "Order: Bo, Ana, Cy" in bout.fight.answer("order Bo")


def test_a_newcomer_goes_last_if_he_is_to_follow_one_who_has_no_place_in_the_order():
    bout = old_school(plain("Ana"), plain("Bo"), plain("Cy", hp=0, max_hp=5), initiative=True).play(6, 4)
    assert bout.play("add Di hp=5 ac=10 after=Cy").turns(3) == ["Ana", "Bo", "Di"]


def test_initiative_does_not_name_one_who_was_removed():
    bout = trio(initiative=True)
    bout.fight.answer("remove Bo")
    assert "Order: Ana, Cy" in bout.told(20, 1)


def test_a_delay_moves_him_in_a_rolled_old_school_order():
    bout = trio(old_school, initiative=True).play(6, 4, 2, "delay", "act Ana")
    assert state_of(bout.fight).board.turn.order == (1, 0, 2)


def test_the_modifier_for_a_next_roll_leaves_the_fight_with_its_fighter():
    assert state_of(trio().play("next Cy +2", "remove Cy").fight).board.next_roll == ()


def test_an_override_after_the_end_does_not_tell_the_victory_again():
    bout = d20(plain("Ana"), plain("Bo")).play("set Bo out")
    assert not any("Victory" in line for line in bout.fight.answer("damage Ana 1"))


def test_a_move_is_cancelled_when_its_maker_is_dazed_before_its_die():
    assert "cancelled" in " ".join(trio().play("punch Bo").fight.answer("set Ana dazed"))


def test_no_sleep_die_is_rolled_by_a_holder_who_is_put_out_before_it():
    bout = clinch(None, None, plain("Cy"), hold=holding("sleeper-hold", 2)).play("sleeper-hold", 13, 1)
    bout.fight.answer("damage Ana 100")
    assert bout.asks == "Bo: move"
