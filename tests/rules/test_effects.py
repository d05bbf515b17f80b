"""An action is an effect: it hurts, heals or gives a condition, unless a save stops it."""

import pytest
from scripted_fights import SWORD, ScriptedFight, d20, old_school, plain

import hiptoss
from hiptoss.core.machine import Action
from hiptoss.rules.legality import refusal
from hiptoss.table.fight import state_of

HIT, MISS = 19, 2
SPELLS = (
    "Blast: 3 fire, 2 targets; Dart: 1; Bless: blessed, on allies; Cure: heal 5; Drain: heal 1, on enemies"
)


def caster(actions, game=d20, ana=(), **bo):
    """Ana is up, with her ally Di, against Bo and Cy."""
    party = plain("Ana", side="Party", actions=actions, **dict(ana)), plain("Di", side="Party")
    return game(party[0], plain("Bo", side="Foes", **bo), plain("Cy", side="Foes"), party[1])


def test_targets_save_in_the_listed_order_however_they_are_named():
    bout = caster("Blast: 6 fire, reflex 12 half, 2 targets")
    assert bout.asked("use Blast on Cy, Bo", 12, 11) == ["Ana: move", "Bo: 1d20", "Cy: 1d20"]
    assert (bout.lost("Bo"), bout.lost("Cy")) == (3, 6)


@pytest.mark.parametrize("game", [d20, old_school])
@pytest.mark.parametrize(("to", "needed"), [("saves", 14), ("will", 14), ("fortitude", 16)])
def test_a_modifier_helps_the_save_that_it_names(game, to, needed):
    bout = caster("Fear: shaken, will 16", game).play(f"modifier Bo +2 {to}", "use Fear on Bo")
    assert bout.needs() == needed


def test_the_log_tells_an_actions_targets_its_note_and_who_is_immune():
    bout = caster('Gas: sickened for 2, kind poison, note "1d6 Con", 2 targets', immune="poison")
    assert bout.told("use Gas on Bo, Cy")[:-1] == [
        "Ana: Gas on Bo and Cy",
        "Bo is not affected (immune: poison)",
        "Cy is sickened for 2 rounds",
        "Cy is affected: 1d6 Con",
    ]


def test_one_who_is_immune_to_a_condition_is_said_to_be():
    bout = caster("Fear: shaken", immune="shaken")
    assert (bout.told("use Fear on Bo")[1], bout.conditions("Bo")) == (
        "Bo is not affected (immune: shaken)",
        set(),
    )


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("use Dart on Bo, Cy", "Dart takes one target, and 2 are named"),
        ("use Blast on Bo, Cy, Di", "Blast takes at most 2 targets, and 3 are named"),
        ("use Dart on Di", "Ana can use it only on an enemy"),
        ("use Bless on Bo", "Ana can use it only on an ally"),
    ],
)
def test_an_action_takes_only_so_many_targets_of_the_side_that_it_is_for(answer, why):
    assert why in caster(SPELLS).refusal(answer)


@pytest.mark.parametrize("answer", ["use Dart on Bo", "use Drain on Bo", "use Bless on Di"])
def test_only_a_cure_for_allies_reaches_one_who_is_out(answer):
    bout = caster(SPELLS).play("set Bo out", "set Di out")
    assert "is not in the fight" in bout.refusal(answer)
    assert bout.play("use Cure on Di").conditions("Di") == {"prone"}


@pytest.mark.parametrize(("before", "after"), [(-1, -1 - 3 + 1), (-8, -8 - 3)])
def test_an_action_that_hurts_and_heals_does_both_to_a_fallen_ally_unless_it_kills_him(before, after):
    bout = caster("Sear: 3 fire, heal 1").play(f"damage Di {100 - before}", "use Sear on Di")
    assert bout.hp("Di") == after


def test_an_action_whose_uses_are_cut_below_those_spent_has_none_left():
    bout = caster("Dart: 1, 2 uses")
    for _ in range(2):
        bout.play("use Dart on Bo").turns(3)
    assert "use" not in bout.play('edit Ana actions="Dart: 1, 1 use"').options


def test_the_order_in_which_uses_were_spent_makes_no_new_position():
    def after(first, second):
        bout = d20(plain("Ana", actions="Dart: 1, 1 use; Jab: 1, 1 use"), plain("Bo"))
        return state_of(bout.play(first, "end", second).fight).board

    assert after("use Dart", "use Jab") == after("use Jab", "use Dart")


def test_a_fighter_may_still_wait_after_a_free_action_but_not_after_a_blow():
    calm = plain("Ana", base_attack=6, feats=["Calm"], concentration=6, actions="Shout: shaken, free")
    bout = ScriptedFight(calm, plain("Bo"))
    assert "wait" in bout.play("use Shout").options
    assert "wait" not in bout.play("punch", MISS).options


def test_an_action_that_fells_a_foe_tests_the_morale_of_his_side():
    bout = d20(
        plain("Ana", actions="Dart: 1"), *(plain(n, side="Foes", hp=1, morale=7) for n in ("Bo", "Cy"))
    )
    assert bout.play("use Dart on Bo").asks == "Cy: 2d6"


def test_each_modifier_of_an_effect_goes_to_its_own_figure_and_by_its_own_note():
    rage = 'Rage: +2 attack, +4 damage "fury" for 1, on self, free'
    bout = d20(plain("Ana", actions=rage, weapon=SWORD), plain("Bo"))
    assert bout.told("use Rage")[1:] == [
        "Ana gets Rage (+2 attack) for 1 round",
        "Ana gets fury (+4 damage) for 1 round",
    ]
    assert (bout.conditions("Ana"), bout.play("attack").needs(), bout.play(HIT, 1).lost("Bo")) == (
        set(),
        13,
        5,
    )
    assert bout.told("end")[2:] == ["Ana's Rage ends", "Ana's fury ends", "Ana's turn"]


@pytest.mark.parametrize("note", ["prone", "asleep", "stunned"])
def test_a_modifier_that_is_named_like_a_condition_is_only_a_modifier(note):
    bout = d20(plain("Ana", actions=f'Hex: -1 attack "{note}"'), plain("Bo", immune="stunned"))
    assert bout.play("use Hex", "punch").needs() == 16


@pytest.mark.parametrize(
    ("first", "second", "lasts"),
    [("for 1", "", True), ("", "for 1", True), ("for 3", "for 1", True), ("for 1", "for 1", False)],
)
def test_a_condition_given_twice_keeps_the_longer_timer(first, second, lasts):
    bout = d20(plain("Ana"), plain("Bo")).play(f"set Bo shaken {first}", f"set Bo shaken {second}")
    assert ("shaken" in bout.play("end", "end").conditions("Bo")) == lasts


def test_the_log_tells_a_timer_each_time_it_is_set_and_once_when_it_runs_out():
    bout = d20(plain("Ana"), plain("Bo"))
    assert bout.told("set Bo dazed for 2") == bout.told("set Bo dazed for 2") == ["Bo is dazed for 2 rounds"]
    assert bout.told("end")[1:] == ["Bo is dazed, and misses the turn", "Round 2", "Ana's turn"]
    assert bout.told("end")[2:] == ["Round 3", "Bo is not dazed any more", "Ana's turn"]


def test_a_timer_set_during_initiative_belongs_to_whoever_goes_first():
    bout = d20(plain("Ana"), plain("Bo"), initiative=True)
    bout.fight.answer("set Ana shaken for 1")
    assert "shaken" in bout.play(1, 20, "end").conditions("Ana")
    assert bout.play("end").conditions("Ana") == set()


def test_a_timer_set_during_initiative_leaves_other_conditions_their_own_clocks():
    bout = d20(plain("Ana"), plain("Bo"), plain("Cy"), initiative=True)
    bout.fight.answer("set Ana shaken for 1")
    assert bout.play(10, 20, 1, "end").conditions("Ana") == {"shaken"}


def test_one_who_is_helpless_stays_down_even_if_he_can_act():
    rows = {"conditions": {"hogtied": {"helpless": True}}}
    bout = d20(plain("Ana"), plain("Bo"), house_rules=rows).play("set Bo hogtied", "end")
    assert (bout.asks, bout.conditions("Bo")) == ("Bo: move", {"hogtied", "prone"})


def test_one_whom_a_condition_forbids_all_moves_may_still_end_his_turn():
    rows = {"conditions": {"webbed": {"forbids": ["moves"]}}}
    bout = d20(plain("Ana", actions="Dart: 1"), plain("Bo"), house_rules=rows).play("set Ana webbed")
    assert (bout.options, bout.refusal("punch")) == ({"end"}, "Ana is webbed")


def test_a_move_is_cancelled_if_its_actor_is_dazed_before_its_die():
    bout = d20(plain("Ana"), plain("Bo")).play("punch")
    bout.fight.answer("set Ana dazed")
    assert bout.asks == "Bo: move"


@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ({"regeneration": "3/fire"}, "Ana regenerates"),
        ({"fast_healing": 3}, "Ana has fast healing"),
        ({"actions": "Dart: 1; Cure: heal 5"}, "Ana heals with Cure"),
        ({"weapons": ["sting 1d3 on hit (shaken)", "wand 1d3 on hit (heal 1)"]}, "Ana heals with his wand"),
    ],
)
def test_a_fight_with_healing_is_not_solved_and_the_refusal_names_the_healer(sheet, why):
    with pytest.raises(hiptoss.HiptossError, match=why):
        hiptoss.solve(d20(plain("Ana", **sheet), plain("Bo")).fight)


def test_one_who_is_out_has_no_turn_and_a_sleeper_is_said_to_wake():
    bout = d20(plain("Ana"), plain("Bo"), plain("Cy"), plain("Di")).play("set Bo out", "set Cy asleep 1")
    assert bout.told("end")[1:] == ["Cy is asleep, and misses the turn", "Di's turn"]
    assert bout.told("end", "end")[3:] == ["Ana: End turn", "Cy's turn", "Cy wakes", "Cy stands up"]


def test_a_target_who_flees_while_he_rolls_his_save_is_not_hurt():
    bout = caster("Blast: 6 fire, reflex 12").play("use Blast on Bo")
    bout.fight.answer("set Bo fled")
    assert (bout.asks, bout.lost("Bo")) == ("Cy: move", 0)


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (Action("use", 1, using="Zap"), 'Ana has no action "Zap"'),
        (Action("use", 1, using="Blast", also=(1,)), "Bo is named twice"),
        (Action("use", 1, "left", using="Dart"), "Dart takes only targets"),
        (Action("use", 1, allies=(3,), using="Dart"), "Dart takes only targets"),
        (Action("attack", 1, using="axe"), 'Ana has no weapon "axe"'),
    ],
)
def test_the_rules_themselves_refuse_an_action_that_no_menu_offers(action, why):
    state = state_of(caster(SPELLS, ana={"weapon": SWORD}).fight)
    assert why in refusal(state.rules.context(state.board), 0, action)


@pytest.mark.parametrize(
    ("free", "why"), [("", "Dart cannot be used in a grapple or a pile"), (", free", None)]
)
def test_use_is_closed_only_if_every_action_is(free, why):
    state = state_of(caster(f"Dart: 1; Jab: 1{free}").play("set Ana grappling Bo").fight)
    assert refusal(state.rules.context(state.board), 0, Action("use")) == why


def test_a_roll_lists_a_condition_by_the_name_of_its_row():
    rows = {"conditions": {"seeing-red": {"name": "Seeing Red", "attack": 2}}}
    bout = d20(plain("Ana"), plain("Bo"), house_rules=rows).play("set Ana seeing-red")
    assert "+2 Seeing Red" in bout.told("punch", MISS)[1]


def test_the_end_of_being_flat_footed_goes_unsaid():
    assert d20(plain("Ana"), plain("Bo"), initiative=True).told(20, 1)[-1] == "Ana's turn"


def test_a_lasting_modifier_that_is_named_like_a_condition_does_not_make_the_condition_last():
    actions = [{"name": "dazed", "modifiers": "-1 attack"}]
    bout = d20(plain("Ana", actions=actions), plain("Bo")).play("use dazed")
    assert bout.play("other trips; set Bo dazed for 2; set Ana paralyzed").asks == "Bo: move"
