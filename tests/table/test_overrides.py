"""The game master steps in: between moves, in the middle of one, and during initiative."""

import pytest

from hiptoss import AnswerError, Fight, IllegalAnswerError, Question
from hiptoss.table import referee

ANA = {"name": "Ana", "feats": ["Martial Artist"]}
BO = {"name": "Bo", "feats": ["Martial Artist"]}
BEAR = {"name": "Bear", "routine": [{"name": "claw", "damage": "1d4", "count": 2}, "bite 1d8"]}
ORCS = {"name": "Orc", "count": 3}
SLEEPER = {"grappling": [["Ana", "Bo"]], "hold": {"holder": "Ana", "move": "sleeper-hold", "count": 2}}


def test_a_hit_deals_at_least_1(fight_of, say):
    fight = fight_of({"name": "Ana", "str": 2}, "Bo")
    say(fight, "punch", 19, 1)
    assert fight.fighters["Bo"].hp == 19


@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
@pytest.mark.parametrize(("bonus", "die", "verdict"), [(20, 1, "miss"), (-20, 20, "hit")])
def test_a_1_always_misses_and_a_20_always_hits(fight_of, say, rules, bonus, die, verdict):
    fight = fight_of({"name": "Ana", "attack_bonus": bonus, "weapon": "club 1d6"}, "Bo", rules=rules)
    assert f"AC 10: {verdict}" in say(fight, "attack", die)


def test_added_dice_are_read_and_limited_as_a_scenarios_are(fight_of, say):
    fight = fight_of("Ana", "Bo")
    for dice, why in (("9999999d999999999", "limit"), ("1q6", "1d6")):
        with pytest.raises(AnswerError, match=why):
            fight.answer(f"edit Ana weapon.damage={dice}")
    assert "d6 2 +3 = 5" in say(fight, "edit Ana weapon.damage=D6 + 3", "attack", 15, 2)


@pytest.mark.parametrize(
    "gone", ["remove Orc 1", "damage Orc 1 20", "set Orc 1 asleep 2", "edit Orc 1 side=X"]
)
def test_a_holder_who_is_taken_out_loses_his_hold_and_the_others_keep_theirs(fight_of, say, gone):
    fight = fight_of("Ana", ORCS, rules="group-grapple", start={"held": {"Ana": ["Orc 1", "Orc 2"]}})
    assert "Orc 1 loses the hold on Ana" in say(fight, gone)
    assert [fight.fighters[name].conditions for name in ("Ana", "Orc 2")] == [("held",), ("holding",)]


def test_sleep_counts_the_sleepers_own_turns_and_a_newcomer_ticks_no_timer(fight_of, say):
    fight = fight_of("Ana", "Bo", "Cy")
    say(fight, "end", "set Ana asleep 1", "add Dog hp=6 ac=13 after=Bo")
    assert fight.active == "Bo"
    say(fight, "end")
    assert fight.active == "Dog"
    assert "Ana is asleep, and misses the turn" in say(fight, "end", "end")
    assert "Ana wakes" in say(fight, "end", "end", "end")
    assert (fight.round, fight.active) == (3, "Ana")


def test_calm_lasts_to_the_start_of_his_third_turn(fight_of, say):
    fight = fight_of("Ana", "Bo")
    say(fight, "set Ana calm", *["end"] * 5)
    assert fight.fighters["Ana"].conditions == ("calm",)
    assert "Ana is not calm any more" in say(fight, "end")


def test_removing_the_last_in_the_order_on_his_turn_begins_the_next_round(fight_of, say):
    fight = fight_of("A", "B", "C")
    say(fight, "end", "end", "remove C")
    assert (fight.round, fight.active, list(fight.fighters)) == (2, "A", ["A", "B"])


def test_a_number_is_never_given_to_a_second_fighter(fight_of, say):
    fight = fight_of("Ana", ORCS)
    say(fight, "remove Orc 2", "damage Orc 3 5", "add orc", "add Orc 9", "add Orc count=2")
    assert list(fight.fighters)[1:] == ["Orc 1", "Orc 3", "Orc 4", "Orc 9", "Orc 10", "Orc 11"]
    assert fight.fighters["Orc 4"][1:3] == ("Orc", 20)
    with pytest.raises(IllegalAnswerError, match="count=N"):
        fight.answer("add Orc 2")


def test_undoing_a_knockout_brings_back_the_hold_and_the_fight(fight_of, say):
    fight = fight_of(ANA, BO | {"hp": 2}, start=SLEEPER)
    say(fight, "sleeper", 15, "none")
    before = fight.to_dict()
    say(fight, 6)
    assert fight.winner == "Ana"
    fight.undo()
    assert fight.to_dict() == before
    assert fight.fighters["Bo"].conditions == ("grappling", "held")


@pytest.mark.parametrize(
    ("blows", "fate", "below"),
    [
        (["20"], "knocked out", 0),
        (["45 nonlethal"], "knocked out", 25),
        (["15", "15 non-lethal"], "knocked out", 10),
        (["29"], "dying", 9),
        (["30"], "dead", 10),
    ],
)
def test_only_lethal_damage_leaves_a_fighter_dying_or_dead(fight_of, say, blows, fate, below):
    fight = fight_of("Ana", "Bo")
    assert f"Bo is out: {fate}" in say(fight, *(f"damage Bo {blow}" for blow in blows))
    bo = fight.fighters["Bo"]
    assert (bo.hp, bo.fate, bo.below_zero) == (0, fate, below)


def test_healing_stops_at_the_maximum_and_can_reopen_a_fight(fight_of, say):
    fight = fight_of("Ana", "Bo")
    say(fight, "set Bo out")
    assert fight.question is None
    say(fight, "heal Bo 99")
    assert (fight.fighters["Bo"].hp, fight.winner, fight.active) == (20, None, "Ana")


@pytest.mark.parametrize(
    ("typed", "condition"),
    [
        *((name, name) for name in ("prone", "flat-footed", "calm", "hurt-left-arm")),
        ("hurt right arm", "hurt-right-arm"),
        ("asleep for 2 Rounds", "asleep"),
        ("grappling with Ana", "grappling"),
        ("held by Ana in hammerlock 2", "held"),
        ("holding Ana in sleeper", "holding"),
    ],
)
def test_a_condition_is_set_and_cleared(fight_of, say, typed, condition):
    fight = fight_of(ANA, BO, "Cy")
    say(fight, f"set Bo {typed}")
    assert condition in fight.fighters["Bo"].conditions
    say(fight, f"clear Bo {condition}")
    assert condition not in fight.fighters["Bo"].conditions


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("set Bo asleep", "needs a length"),
        ("set Bo held", "name the one other"),
        ("set Bo held by Ana", "name the hold"),
        ("set Bo pinned", "needs a grapple"),
        ("set Bo grappling Bo", "not an enemy"),
        ("clear Bo prone", "does not have"),
        ("heal Bo -5", "give 1 to"),
        ("modifier Bo +500", "1 to 200"),
        ("edit Bo name=ana", "taken"),
        ("edit Bo armour=3", "armour"),
        ("add Dog", "hp"),
        ("order Bo, Bo", "each once"),
        ("other flees; remove Ana; heal Ana 2", "removed"),
        ("other fireball; damge Bo 5", "not an effect"),
        ("other fireball; damage Cyd 5", "no fighter"),
        ("other set fire to the barn", "in quotes"),
        ("other caf\udce9", "cannot be shown"),
        ("reroll", "no roll"),
    ],
)
def test_an_override_that_makes_no_sense_is_refused_with_the_reason(fight_of, typed, why):
    fight = fight_of(ANA, BO)
    before = fight.to_dict(), fight.log()
    with pytest.raises(AnswerError, match=why):
        fight.answer(typed)
    assert (fight.to_dict(), fight.log()) == before


def test_another_action_spends_the_whole_turn_and_is_undone_as_one(fight_of, say):
    fight = fight_of({"name": "Ana", "base_attack": 11}, "Bo", "Cy")
    log = say(fight, 'other "set fire to the barn; run"; damage Bo 7; set Cy prone')
    assert log.startswith("Ana: set fire to the barn; run")
    assert (fight.active, fight.fighters["Bo"].hp, fight.fighters["Cy"].conditions) == ("Bo", 13, ("prone",))
    fight.undo()
    assert (fight.active, fight.fighters["Bo"].hp, fight.fighters["Cy"].conditions) == ("Ana", 20, ())


def test_a_new_order_gives_nobody_a_second_turn(fight_of, say):
    fight = fight_of("A", "B", "C")
    log = say(fight, "end", "order A, C", "end", "end", "end", "end")
    assert [line[0] for line in log.splitlines() if line.endswith("turn") and "'s" in line] == list("BCACB")


@pytest.mark.parametrize(("typed", "winner"), [("finish", None), ("End the fight bo", "Bo")])
def test_the_game_master_may_call_the_fight(fight_of, say, typed, winner):
    fight = fight_of("Ana", "Bo")
    say(fight, "punch", typed)
    assert (fight.question, fight.winner) == (None, winner)


def test_an_edit_keeps_the_wounds(fight_of, say):
    fight = fight_of("Ana", "Bo")
    say(fight, "damage Bo 5 nonlethal", "edit Bo ac=18 name=Big Bo")
    assert fight.fighters["Big Bo"][1:6] == ("Bo", 15, 20, (), 5)


@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
def test_a_beast_makes_each_attack_of_its_routine(fight_of, say, rules):
    fight = fight_of(BEAR, "Ana", rules=rules)
    log = say(fight, "claw", 15, 4, "attack", 2, "bite", 15, 8)
    assert [line.split()[1] for line in log.splitlines() if " on " in line] == ["claw", "claw", "bite"]
    assert (fight.active, fight.fighters["Ana"].hp) == ("Ana", 8)


def test_dice_that_have_fallen_stand_and_those_to_come_use_the_new_numbers(fight_of, say):
    fight = fight_of("Ana", "Bo")
    say(fight, "punch", 10, "edit Bo ac=30", "modifier Ana +4 damage rage")
    assert "d3 2 +4 rage = 6" in say(fight, 2)
    assert "+2 GM = 12 against AC 10" in say(fight, "punch", "modifier Bo +2", 10)


def test_damage_dice_stand_while_the_blocker_is_healed(fight_of, say):
    fight = fight_of(ANA, BO)
    say(fight, "kick", 12, "block", 19, 6, "heal Bo 1")
    assert "Bo takes 5 nonlethal damage through the block" in say(fight, 5)


@pytest.mark.parametrize("typed", ["remove Bo", "damage Bo 20", "edit Bo side=Ana", "edit Ana weapon=none"])
def test_a_move_that_can_no_longer_be_made_is_cancelled_and_spends_nothing(fight_of, say, typed):
    fight = fight_of({"name": "Ana", "weapon": "club 1d6"}, "Bo", "Cy")
    assert "cancelled" in say(fight, "attack Bo", 15, typed)
    assert fight.question[:2] == ("move", "Ana")


@pytest.mark.parametrize("answers", [[], ["block"], ["block", 19], ["leg-trip", 19]])
def test_play_goes_on_when_an_edit_takes_the_reply_away(fight_of, say, answers):
    fight = fight_of(ANA, BO)
    say(fight, "kick", 12, *answers, "edit Bo feats=none")
    assert fight.question == Question("roll", "Ana", dice="1d6")


def test_damage_that_has_been_rolled_lands_in_full_when_an_edit_takes_the_block_away(fight_of, say):
    fight = fight_of(ANA, BO)
    say(fight, "kick", 12, "block", 19, 4)
    log = say(fight, "edit Bo feats=none")
    assert "Bo takes" in log
    assert "through the block" not in log


def test_a_hit_stands_when_its_target_can_no_longer_reply(fight_of, say):
    fight = fight_of(ANA, BO)
    say(fight, "kick", 12, "set Bo flat-footed")
    assert fight.question == Question("roll", "Ana", dice="1d6")


@pytest.mark.parametrize(
    ("rules", "typed"), [("d20", "remove A"), ("d20", "edit A initiative=3"), ("group-grapple", "add A")]
)
def test_initiative_dice_that_have_fallen_stand(fight_of, say, rules, typed):
    fight = fight_of("A", "B", "C", rules=rules, ordered=False)
    say(fight, 5, 4, typed)
    assert fight.question.fighter == "C"


def test_whoever_joins_during_initiative_rolls_with_the_rest(fight_of, say):
    fight = fight_of("A", "B", ordered=False)
    say(fight, 5, "add C hp=5 ac=10")
    with pytest.raises(IllegalAnswerError, match="no order yet"):
        fight.answer("add C after=A")
    assert "Order: C, A, B" in say(fight, 5, 20)


@pytest.mark.parametrize("meanwhile", [[], ["heal Bo 1"]])
def test_a_next_roll_modifier_is_used_once(fight_of, say, meanwhile):
    fight = fight_of("Ana", "Bo")
    log = say(fight, "next Ana +2 flanking", "punch", 15, *meanwhile, 1, "end", "punch", 15)
    assert log.count("+2 flanking") == 1


def test_a_standing_modifier_lasts_until_it_is_cleared(fight_of, say):
    fight = fight_of("Ana", "Bo")
    miss = ("punch", 2, "end")
    assert (
        say(fight, "modifier Ana +1 blessed", *miss, *miss, "clear Ana mod", *miss).count("+1 blessed") == 2
    )


def test_a_reroll_takes_back_the_roll_and_all_that_came_of_it(fight_of, say):
    fight = fight_of("Ana", {"name": "Bo", "hp": 3})
    say(fight, "next Ana +2", "punch", 15, 3, "reroll Ana attack")
    assert (fight.winner, fight.fighters["Bo"].hp) == (None, 3)
    assert "d20 2 +2 GM" in say(fight, 2)


def test_a_roll_may_be_rerolled_any_number_of_times(fight_of, say):
    fight = fight_of(ANA, BO)
    say(fight, "kick", 15, "none")
    rolls = [say(fight, "roll", "reroll").splitlines()[0] for _ in range(60)]
    assert len(set(rolls)) == 6
    say(fight, "undo", "undo")
    assert say(fight, "roll").startswith(rolls[-1])


def test_rolled_dice_follow_from_the_seed_and_the_rolls_number(fight_of, say):
    def first_dice(seed, *answers):
        fight = fight_of(ANA, "Bo", dice="rolled", seed=seed)
        say(fight, *answers)
        return fight.log()[3].split()[3]

    assert all(first_dice(n, "punch") == first_dice(n, "kick", "undo", "grab") for n in range(5))
    assert len({first_dice(n, "punch") for n in range(5)}) > 1


def test_the_program_rolls_for_the_side_that_it_plays_and_undo_takes_that_back_too(fight_of, say):
    fight = fight_of("Ana", "Bo", auto="bo")
    before = fight.log()
    assert "Bo's attack: d20" in say(fight, "end")
    assert (fight.round, fight.question[:2]) == (2, ("move", "Ana"))
    fight.undo()
    assert fight.log() == before


def test_a_fight_that_nobody_can_finish_is_called_off(fight_of, monkeypatch):
    monkeypatch.setattr(referee, "MAX_ROUNDS_ALONE", 30)
    fight = fight_of({"name": "Ana", "hp": 9999}, {"name": "Bo", "hp": 9999}, auto="all")
    assert (fight.round, fight.question, fight.winner) == (31, None, None)
    assert "called off" in fight.log()[-1]


def test_a_fight_is_written_out_after_the_last_enemy_has_run_away(fight_of, say):
    fight = fight_of("Ana", "Bo")
    say(fight, "damage Ana 5", "remove Bo")
    assert Fight(fight.to_scenario()).fighters["Ana"].hp == 15
