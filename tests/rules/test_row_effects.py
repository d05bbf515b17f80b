"""What house rules may give a move or a counter: dice, effects, named needs, uses and an ending."""

from random import Random

import pytest
from random_fights import random_answer
from scripted_fights import DAGGER, GRAPPLING, SWORD, ScriptedFight, artist, clinch, d20, holding, plain

import hiptoss
from hiptoss.table.display.menu import move_menu, reply_menu
from hiptoss.table.fight import state_of

HIT, MISS = 19, 2
DAZE = {"condition": "dazed", "rounds": 1}
STANCE = {"procedure": "none", "deals": "nothing"}


def with_move(*others, ana=None, bo=None, rules="d20", start=(), **keys):
    """Ana is up, and knows the move Trick. It deals 1d3 unless the keys say otherwise."""
    rows = {"moves": {"trick": {"name": "Trick", "family": "tricks"} | keys}, "families": {"tricks": {}}}
    fighters = ana or plain("Ana"), bo or plain("Bo"), *others
    return ScriptedFight(*fighters, rules=rules, house_rules=rows, **dict(start))


def with_counter(**keys):
    """Ana's punch has hit Bo with a total of 15, and he may answer with Duck."""
    rows = {"counters": {"duck": {"name": "Duck", "family": "punch"} | keys}}
    return ScriptedFight(artist("Ana"), artist("Bo"), house_rules=rows).play("punch", 12)


@pytest.mark.parametrize(("deals", "lost"), [("unarmed", 7 + 2 + 1), ("flat", 7 + 1)])
def test_a_moves_own_dice_take_the_place_of_the_fighters(deals, lost):
    bout = with_move(ana=plain("Ana", str=14), dice="2d4", damage=1, deals=deals).play("trick", HIT)
    assert (bout.asks, bout.play(7).lost("Bo")) == ("Ana: 2d4", lost)


@pytest.mark.parametrize("threat", [18, "18-20"])
@pytest.mark.parametrize(("face", "asked"), [(17, "Ana: 1d3"), (18, "Ana: 1d20")])
def test_a_move_threatens_on_its_own_range(threat, face, asked):
    assert with_move(threat=threat).play("trick", face).asks == asked


def test_a_counter_has_its_own_dice_and_threat_range():
    assert with_counter(dice="1d12", threat=19).asked("duck", 19, 19, 2)[2:] == ["Bo: 1d20", "Bo: 2d12"]


@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
@pytest.mark.parametrize(("face", "conditions"), [(HIT, (set(), {"shaken"})), (MISS, ({"sickened"}, set()))])
def test_one_effect_follows_a_hit_and_another_a_miss(rules, face, conditions):
    bout = with_move(rules=rules, deals="nothing", on_hit="shaken", on_miss="sickened, on self")
    bout.play("trick", face)
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == conditions


@pytest.mark.parametrize(("save", "asked"), [(11, "Ana: move"), (12, "Bo: move")])
def test_a_save_stops_the_effect(save, asked):
    bout = with_move(on_hit=DAZE | {"save": "will", "dc": 12})
    assert bout.play("trick", HIT, 1, save).asks == asked


def test_a_timer_set_by_a_move_that_ends_the_turn_runs_to_the_givers_next_turn():
    bout = with_move(**STANCE, effects=["end-turn"], on_hit={"modifiers": "+4 ac", "rounds": 1})
    assert bout.play("trick", "punch").needs() == 19
    assert bout.play(MISS, "end", "punch").needs() == 15


@pytest.mark.parametrize("answers", [(MISS,), (12, "block", HIT, 1, 1), (12, "counter-punch", HIT, 1)])
def test_a_move_that_is_blocked_or_countered_has_missed(answers):
    rows = {"moves": {"punch": {"on_hit": "shaken", "on_miss": {"condition": "prone", "on": "self"}}}}
    bout = ScriptedFight(artist("Ana"), artist("Bo"), house_rules=rows).play("punch", *answers)
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == ({"prone"}, set())


def test_a_lost_check_is_a_miss():
    bout = with_move(procedure="check", on_miss="blessed").play("trick", 2, 19)
    assert bout.conditions("Bo") == {"blessed"}


@pytest.mark.parametrize(("answers", "shaken"), [((HIT,), "Ana"), ((MISS, 1), "Bo")])
def test_a_counter_has_effects_on_success_and_on_failure(answers, shaken):
    bout = with_counter(on_hit="shaken", on_miss="shaken, on self").play("duck", *answers)
    assert [name for name in ("Ana", "Bo") if bout.conditions(name)] == [shaken]


def test_no_hold_is_taken_once_an_effect_has_ended_the_grapple():
    rows = {"counters": {"knee-to-face": {"on_miss": "prone, on self"}}}
    bout = clinch(bo=artist("Bo"), house_rules=rows).play("sleeper-hold", HIT, "knee-to-face", MISS, 1)
    assert (bout.conditions("Ana"), bout.conditions("Bo")) == (set(), set())


def test_an_attack_of_opportunity_has_its_moves_effects_and_spends_a_use():
    rows = {"moves": {"attack": {"on_hit": "shaken", "uses": 1}}}
    bout = ScriptedFight(plain("Ana"), plain("Bo", weapon=SWORD), rules="d20", house_rules=rows)
    assert bout.play("punch", HIT, 1, MISS).conditions("Ana") == {"shaken"}
    assert "attack" not in bout.options
    assert bout.play("end", "punch", HIT).asks == "Bo: 1d3"


def test_an_effect_can_end_a_condition():
    bout = with_move(**STANCE, on_hit={"clears": "shaken"})
    bout.fight.answer("set Ana shaken")
    assert bout.play("trick").conditions("Ana") == set()


@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
@pytest.mark.parametrize(
    ("need", "who", "before"),
    [
        ("shaken", "Ana", False),
        ("not-shaken", "Ana", True),
        ("target-shaken", "Bo", False),
        ("target-not-shaken", "Bo", True),
    ],
)
def test_a_need_names_a_condition_of_either_fighter_or_its_absence(rules, need, who, before):
    bout = with_move(rules=rules, needs=[need])
    assert ("trick" in bout.options) == before
    bout.fight.answer(f"set {who} shaken")
    assert ("trick" in bout.options) != before


@pytest.mark.parametrize(
    ("need", "open_after"),
    [("after-punch", [False, True, False]), ("not-after-punch", [True, False, True])],
)
def test_a_need_names_his_last_move_even_if_it_missed(need, open_after):
    bout, seen = with_move(needs=[need]), []
    for answers in ((), ("punch", MISS, "end"), ("end", "end")):
        seen.append("trick" in bout.play(*answers).options)
    assert seen == open_after


def test_a_need_names_a_family_of_the_targets_last_move():
    bout = with_move(needs=["target-after-pass"])
    assert "trick" not in bout.options
    assert "trick" in bout.play("end").options


def test_a_refusal_says_which_need_is_not_met():
    with pytest.raises(hiptoss.IllegalAnswerError, match="Trick needs Bo to be prone"):
        with_move(needs=["target-prone"]).fight.answer("trick")
    with pytest.raises(hiptoss.IllegalAnswerError, match="Trick has to follow Punch by Ana"):
        with_move(needs=["after-punch"]).fight.answer("trick")


def test_a_counter_is_offered_only_where_its_needs_are_met():
    bout = with_counter(needs=["blessed"])
    assert "duck" not in bout.options
    bout.fight.answer("set Bo blessed")
    assert "duck" in bout.options


def test_a_use_is_spent_hit_or_miss_and_undo_gives_it_back():
    bout = with_move(uses=1).play("trick", MISS, "end")
    assert "trick" not in bout.options
    for _ in range(3):
        bout.fight.undo()
    assert "trick" in bout.options


def test_a_counters_use_is_spent_when_it_is_rolled():
    assert "duck" not in with_counter(uses=1).play("duck", MISS, 1, "end", "punch", 12).options


def test_an_override_does_not_cancel_the_last_use_of_a_move_that_follows_another():
    bout = with_move(uses=1, needs=["after-punch"]).play("punch", MISS, "end", "trick")
    bout.fight.answer("damage Bo 1")
    assert bout.play(HIT, 2).lost("Bo") == 3


def test_a_free_move_spends_no_attack():
    bout = with_move(**STANCE, free=True, uses=1, on_hit="blessed").play("trick")
    assert (bout.asks, "trick" in bout.options, bout.play("punch").needs()) == ("Ana: move", False, 14)


def test_whoever_waits_again_is_not_calm_until_his_next_turn():
    bout = with_move(**STANCE, effects=["calm"]).play("trick", "end")
    assert bout.conditions("Ana") == {"calm"}
    assert bout.play("trick").conditions("Ana") == set()


def test_an_ending_wins_the_fight_whatever_the_hit_points():
    bout = with_move(deals="nothing", on_hit={"ending": "Ring out"}).play("trick")
    assert bout.fight.answer(HIT)[-2:] == ["Bo loses by ring-out", "Victory for Ana, by ring-out"]
    assert (bout.conditions("Bo"), bout.lost("Bo")) == ({"beaten"}, 0)
    bout.fight.answer("clear Bo beaten")
    assert bout.asks == "Bo: move"


def test_an_ending_takes_only_its_victim_out_of_a_larger_fight():
    bout = with_move(plain("Cy"), deals="nothing", on_hit={"ending": "ring-out"}).play("trick Bo", HIT)
    assert bout.asks == "Cy: move"
    assert bout.refuses("punch Bo")


def test_a_hold_can_end_in_a_submission_at_its_last_count():
    rows = {"moves": {"hammerlock": {"on_finish": {"ending": "submission"}}}}
    bout = clinch(house_rules=rows, rulings={"hold-rounds": 2}).play("hammerlock", HIT, 1, "end")
    assert bout.play("hammerlock", HIT, 1).conditions("Bo") == {"beaten"}


def test_no_effect_follows_a_knockout():
    assert with_move(bo=plain("Bo", hp=1), on_hit="1d6, on self").play("trick", HIT, 1).asks is None


def test_a_move_that_heals_is_simulated_and_not_solved():
    fight = with_move(**STANCE, uses=1, on_hit="heal 5").fight
    with pytest.raises(hiptoss.HiptossError, match="Ana heals with Trick"):
        hiptoss.solve(fight)


@pytest.mark.parametrize("example", ["prize-fight", "sumo-bout", "main-event"])
def test_a_saved_fight_keeps_uses_the_last_move_and_the_ending(example, tmp_path):
    journal, random = tmp_path / "fight.jsonl", Random(1)
    with hiptoss.Fight(hiptoss.load_scenario(example), seed=1) as fight:
        fight.save(journal)
        while fight.question:
            fight.answer(random_answer(random, state_of(fight)))
    with hiptoss.Fight.resume(journal) as resumed:
        assert state_of(resumed).board == state_of(fight).board


def test_menus_explain_a_rows_effects_threat_and_uses():
    bout = with_move(on_hit=DAZE | {"save": "will", "dc": 12}, on_miss="prone, on self", threat=19, uses=2)
    item = next(item for item in move_menu(state_of(bout.fight)) if item.name == "Trick")
    assert (item.gist, item.effect) == (
        "dazed",
        "threat 19-20, 2 left, foe is dazed for 1 round (Will 12 negates); if it fails, you are prone",
    )
    replies = reply_menu(state_of(with_counter(on_hit={"ending": "fall"}, uses=1).fight))
    assert replies[-1].effect == "1 left, foe loses by fall"


@pytest.mark.parametrize(("foe", "first"), [({"hp": 1}, []), ({}, ["200, on self"])])
def test_an_effect_needs_both_its_user_and_its_target_in_the_fight(foe, first):
    bout = with_move(plain("Cy"), bo=plain("Bo", **foe), on_hit=[*first, "1d6"])
    assert bout.play("trick Bo", HIT, 1).asks.endswith("move")


def test_a_free_move_or_action_does_not_count_as_his_last_move_but_any_other_action_does():
    ana = plain("Ana", base_attack=6, actions="Shout: shaken, free; Dart: 1")
    rows = {
        "stance": STANCE | {"name": "Stance", "family": "pass", "free": True, "uses": 1, "on_hit": "blessed"}
    }
    rows["kick"] = {"name": "Kick", "family": "punch", "needs": ["after-punch"]}
    bout = ScriptedFight(ana, plain("Bo"), rules="d20", house_rules={"moves": rows})
    assert "kick" in bout.play("punch", MISS, "stance", "use Shout").options
    assert (
        "kick" not in bout.play("end", "end", "punch", MISS, "punch", MISS, "end", "use Dart", "end").options
    )
    assert "kick" not in bout.play("punch", MISS, "punch", MISS, "end", "other shouts", "end").options


def test_a_move_that_no_need_asks_about_leaves_no_trace_on_the_board():
    assert (
        state_of(with_move().play("trick", MISS).fight).board == state_of(with_move().play("end").fight).board
    )


def test_a_counters_use_is_spent_when_it_succeeds_too():
    assert "duck" not in with_counter(uses=1).play("duck", HIT, "end", "punch", 12).options


def test_a_counter_that_heals_is_simulated_and_not_solved():
    with pytest.raises(hiptoss.HiptossError, match="Ana heals with Duck"):
        hiptoss.solve(with_counter(on_hit=["shaken", "heal 5, on self"]).fight)


def test_a_holds_last_count_has_the_effects_of_any_count_too():
    rows = {"moves": {"hammerlock": {"on_hit": "shaken", "on_finish": "sickened"}}}
    bout = clinch(house_rules=rows, rulings={"hold-rounds": 1}).play("hammerlock", HIT, 1)
    assert {"shaken", "sickened"} <= bout.conditions("Bo")


def test_a_counters_hold_that_ends_at_once_has_the_effects_of_its_last_count():
    rows = {"moves": {"hammerlock": {"on_finish": "sickened"}}}
    bout = clinch(bo=artist("Bo"), house_rules=rows, rulings={"hold-rounds": 1})
    assert "sickened" in bout.play("sleeper-hold", 13, "hammerlock", HIT, 1).conditions("Ana")


@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
def test_a_move_with_a_weapon_adds_its_own_numbers_and_may_end_the_turn(rules):
    ana = plain("Ana", routine=[SWORD | {"count": 2}])
    bout = with_move(
        ana=ana, rules=rules, deals="weapon", needs=["weapon"], attack=-2, damage=3, effects=["end-turn"]
    )
    assert (bout.told("trick")[0], bout.needs()) == ("Ana: Trick (sword) on Bo", 17)
    assert (bout.play(HIT, 1).lost("Bo"), bout.asks) == (4, "Bo: move")


def test_no_hold_is_taken_by_one_whom_an_effect_has_dazed():
    rows = {"moves": {"sleeper-hold": {"on_miss": DAZE}}}
    bout = clinch(bo=artist("Bo"), house_rules=rows).play("sleeper-hold", 13, "hammerlock", HIT, 1)
    assert bout.conditions("Ana") == {"grappling"}


def test_a_house_rules_feat_adds_to_armor_class():
    rows = {"feats": {"dodge": {"name": "Dodge", "bonuses": [{"to": "ac", "amount": 1}]}}}
    assert (
        ScriptedFight(plain("Ana"), plain("Bo", feats=["Dodge"]), house_rules=rows).play("punch").needs()
        == 16
    )


def test_a_house_rules_feat_adds_to_an_old_school_attack():
    rows = {"feats": {"keen": {"name": "Keen", "bonuses": [{"to": "attack", "amount": 2}]}}}
    bout = ScriptedFight(plain("Ana", feats=["Keen"]), plain("Bo"), rules="group-grapple", house_rules=rows)
    assert bout.play("attack").needs() == 13


def test_the_order_in_which_uses_were_spent_leaves_no_trace_on_the_board():
    rows = {"moves": {"punch": {"uses": 2}, "grab": {"uses": 2}}}
    one, other = (
        state_of(d20(plain("Ana", base_attack=6), plain("Bo"), house_rules=rows).play(*moves).fight).board
        for moves in (("punch", MISS, "grab", MISS), ("grab", MISS, "punch", MISS))
    )
    assert one == other


def test_only_a_game_with_an_ending_has_fighters_who_are_beaten():
    with pytest.raises(hiptoss.AnswerError, match='no condition "beaten"'):
        with_move(on_hit="shaken").play("set Bo beaten")
    assert not with_move(on_hit={"ending": "fall"}, on_miss="shaken").refuses("set Bo beaten")


def test_a_countered_move_misses_only_once():
    rows = {"moves": {"punch": {"on_miss": "7, on self"}}, "counters": {"counter-punch": {"roll": 0}}}
    bout = ScriptedFight(artist("Ana"), artist("Bo"), house_rules=rows)
    assert bout.play("punch", 12, "counter-punch", HIT, 1).lost("Ana") == 7 + 3


def test_a_counter_that_heals_does_not_stop_the_solver_if_nobody_can_reply():
    rows = {"counters": {"counter-punch": {"on_hit": "heal 5, on self"}}}
    assert (
        state_of(ScriptedFight(plain("Ana"), plain("Bo"), house_rules=rows).fight).rules.why_health_rises()
        is None
    )


def test_a_hold_has_its_plain_effects_at_its_last_count_too():
    rows = {"moves": {"sleeper-hold": {"effects": ["hold", "hurt-arm"]}}}
    bout = clinch(house_rules=rows, rulings={"hold-rounds": 1}).play("sleeper-hold", HIT, 1, 1)
    assert "hurt-right-arm" in bout.conditions("Bo")


def test_sleep_dice_are_not_rolled_for_a_counters_hold_that_does_not_end_in_sleep():
    rows = {"moves": {"hammerlock": {"sleep": "1d6"}}}
    bout = clinch(bo=artist("Bo"), house_rules=rows, rulings={"hold-rounds": 1})
    assert bout.play("sleeper-hold", 13, "hammerlock", HIT, 1).asks == "Bo: move"


def test_a_move_is_not_rolled_against_one_whose_attack_of_opportunity_has_put_him_out():
    rows = {"moves": {"attack": {"on_hit": "200, on self"}}}
    bout = d20(plain("Ana"), plain("Bo", weapon=SWORD), plain("Cy"), house_rules=rows)
    assert bout.play("punch Bo", HIT, 1).asks == "Cy: move"


@pytest.mark.parametrize(
    ("keys", "dice", "rolled"),
    [
        ({"procedure": "grab", "needs": ["grapple"]}, (HIT, HIT, MISS), "1d12"),
        ({"procedure": "check", "needs": ["grapple", "weapon"], "deals": "weapon"}, (HIT, MISS), "1d4"),
    ],
)
def test_wrestling_deals_the_damage_of_a_grabbing_weapon_unless_the_move_has_its_own(keys, dice, rolled):
    ana = plain("Ana", weapons=[DAGGER, {"name": "tail", "damage": "1d12", "grab": True}])
    bout = with_move(ana=ana, start={"grappling": GRAPPLING}, **keys)
    assert bout.play("trick", *dice).asks == f"Ana: {rolled}"


@pytest.mark.parametrize(
    "keys",
    [{}, {"procedure": "pile", "deals": "weapon", "effects": ["pile-on"], "needs": ["target-unclaimed"]}],
)
def test_only_an_attack_with_a_weapon_lets_an_old_school_routine_go_on(keys):
    bout = with_move(ana=plain("Ana", routine=[SWORD | {"count": 2}]), rules="group-grapple", **keys)
    assert bout.play("trick", MISS).asks == "Bo: move"


@pytest.mark.parametrize("keys", [{"attack": 1}, {"damage": 1}, {"effects": ["prone"]}])
def test_a_move_that_adds_anything_to_a_weapon_is_told_by_its_own_name(keys):
    bout = with_move(ana=plain("Ana", weapon=SWORD), deals="weapon", needs=["weapon"], **keys)
    assert bout.told("trick")[0] == "Ana: Trick (sword) on Bo"


def test_a_menu_names_a_plain_attack_as_well_as_its_weapon():
    assert move_menu(state_of(with_move(ana=plain("Ana", weapon=SWORD)).fight))[0].name == "Attack (sword)"


@pytest.mark.parametrize(("in_piles", "needed"), [(True, 17), (False, 15)])
def test_a_condition_hinders_an_old_school_grapple_only_if_it_counts_in_piles(in_piles, needed):
    rows = {"conditions": {"slippery": {"grapple": -2, "in_piles": in_piles}}}
    bout = ScriptedFight(plain("Ana"), plain("Bo"), rules="group-grapple", house_rules=rows)
    assert bout.play("set Ana slippery", "grapple").needs() == needed


def test_a_counter_with_the_lock_that_he_already_has_keeps_the_same_arm():
    rows, hold = (
        {"families": {"hold": {"despite": ["held"]}}},
        holding("hammerlock", 1, holder="Bo", arm="left"),
    )
    bout = clinch(bo=artist("Bo"), house_rules=rows, hold=hold).play("sleeper-hold", 13, "hammerlock", HIT, 1)
    assert [hold.arm for hold in state_of(bout.fight).board.holds] == ["left"]
