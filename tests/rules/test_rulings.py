"""Each ruling away from its default, worked out by hand. See `scripted_fights` for the fighters' numbers."""

import pytest
from scripted_fights import GRAPPLING, SWORD, ScriptedFight, artist, clinch, holding, old_school, plain

from hiptoss import Fight, ScenarioError
from hiptoss.cli.terminal import questions
from hiptoss.table.fight import state_of

TWICE = {"base_attack": 6}  # 8 on his first roll, and 3 on his second and on a counter
FREELY = {"waive_prerequisites": True}
BEFORE = {"reply-timing": "before-roll"}


def artists(rulings, ana=None, bo=None, **start):
    return ScriptedFight(ana or artist("Ana"), bo or artist("Bo"), rulings=rulings, **start)


def pile(rulings, *others, **start):
    orcs = [plain(name, side="Orcs", size="small") for name in ("Bo", "Cy")]
    return old_school(plain("Ana"), *orcs, *others, rulings=rulings, **start)


def test_before_roll_a_reply_is_picked_first_and_rolled_only_on_a_hit():
    bout = artists(BEFORE)
    assert bout.asked("punch", "block", 11) == ["Ana: move", "Bo: reply", "Ana: 1d20"]
    assert bout.asks == "Bo: move"
    assert bout.play("punch", "block", 12).needs() == 14  # 15, with +3 -2


def test_before_roll_no_reply_is_not_asked_for_again():
    assert artists(BEFORE).play("punch", "none", 12).asks == "Ana: 1d6"


def test_before_roll_the_terminal_says_that_the_blow_is_still_coming():
    heading, _ = questions.pending(state_of(artists(BEFORE).play("punch").fight)).menu(80, 20)
    assert heading.plain == "Ana's Punch is coming at Bo"


@pytest.mark.parametrize("rulings", [BEFORE, {"reply-target": "attacker-ac"}], ids=str)
def test_a_picked_reply_outlasts_a_reload_an_undo_and_an_override(rulings, tmp_path):
    answers = ("block", 12) if rulings == BEFORE else (12, "block")
    bout = artists(rulings).play("punch", answers[0])
    bout.fight.answer("modifier Bo +2 attack")
    bout.play(answers[1]).fight.save(tmp_path / "fight.jsonl")
    bout.fight.close()
    with Fight.resume(tmp_path / "fight.jsonl") as bout.fight:
        bout.fight.undo()
        assert bout.play(answers[1]).needs() == 12


def test_before_roll_a_reply_is_dropped_if_he_is_put_off_guard_before_the_die():
    bout = artists(BEFORE).play("punch", "block")
    bout.fight.answer("set Bo flat-footed")
    assert bout.play(12).asks == "Ana: 1d6"


def test_attacker_ac_is_the_mark_however_high_the_attack_was():
    bout = artists({"reply-target": "attacker-ac"}, artist("Ana", ac=11)).play("punch", 19, "block")
    assert bout.needs() == 10
    bout.fight.answer("edit Ana ac=13")
    assert bout.needs() == 12


@pytest.mark.parametrize(
    ("rulings", "first", "asked"),
    [
        ({}, (12, "block", 2, 1), "Bo: reply"),
        ({"replies-per-round": 1}, (12, "block", 2, 1), "Ana: 1d6"),
        ({"replies-per-round": 1}, (12, "none", 1), "Bo: reply"),
        ({"replies-per-round": 2}, (12, "block", 2, 1), "Bo: reply"),
    ],
)
def test_a_reply_counts_against_the_limit_when_it_is_rolled(rulings, first, asked):
    assert artists(rulings, artist("Ana", **TWICE)).play("punch", *first, "punch", 12).asks == asked


def test_a_reply_that_is_picked_but_never_rolled_is_not_spent():
    bout = artists(BEFORE | {"replies-per-round": 1}, artist("Ana", **TWICE))
    assert bout.play("punch", "block", 2, "punch").asks == "Bo: reply"


def test_replies_come_back_as_the_defenders_turn_starts():
    bout = artists({"replies-per-round": 1}).play("punch", 12, "block", 2, 1, "end")
    assert bout.play("punch", 12).asks == "Bo: reply"


def test_with_no_replies_a_round_nobody_is_asked():
    assert artists({"replies-per-round": 0}).play("punch", 12).asks == "Ana: 1d6"


@pytest.mark.parametrize(("focus", "needed"), [("hold", 16), ("throw", 15)])
def test_any_grapple_counter_answers_a_throw_with_the_focus_for_throws(focus, needed):
    bo = artist("Bo", f"Counter Focus ({focus})", **FREELY)
    bout = artists({"counter-choice": "any-grapple-counter"}, bo=bo, grappling=GRAPPLING)
    assert len(bout.play("medium-throw", 14).options - {"none", "block"}) == 8
    assert bout.play("knee-to-face").needs() == needed  # 16, with +3 -2 -1 for height


def test_any_grapple_counter_leaves_strikes_their_own_counters():
    bout = artists({"counter-choice": "any-grapple-counter"}).play("kick", 12)
    assert bout.options == {"none", "block", "leg-trip", "field-goal"}


def test_the_firemans_bonus_may_go_to_the_attack_roll():
    bout = clinch(rulings={"firemans-bonus": "attack"}, hold=holding("firemans-carry", 1))
    assert bout.play("firemans-carry").needs() == 10  # +3 -2 +4
    assert bout.play(10, 3).lost("Bo") == 5


@pytest.mark.parametrize("last", [1, 2, 5])
def test_a_hold_takes_effect_and_ends_at_the_count_that_the_table_picks(last):
    bout = clinch(rulings={"hold-rounds": last})
    for _ in range(last - 1):
        assert "held" in bout.play("hammerlock", 15, 1, "end").conditions("Bo")
    assert bout.play("hammerlock", 15, 1).conditions("Bo") == {"grappling", "hurt-right-arm"}
    assert bout.lost("Bo") == sum(3 + count for count in range(1, last + 1))


def test_where_holds_take_one_round_a_counters_hold_takes_effect_at_once():
    bout = artists({"hold-rounds": 1}, grappling=GRAPPLING).play("hammerlock", 13, "hammerlock", 19, 1)
    assert bout.conditions("Ana") == {"grappling", "hurt-right-arm"}


@pytest.mark.parametrize(
    ("ends", "counter", "needed"),
    [
        ("next-turn", ("punch", "over-shoulder"), 16),
        ("next-action", ("punch", "over-shoulder"), 12),
        ("next-action", ("kick", "leg-trip"), 12),
        ("as-written", ("punch", "over-shoulder"), 12),
        ("as-written", ("kick", "leg-trip"), 16),
    ],
)
def test_a_countered_attacker_stands_for_his_next_attack_only_where_the_ruling_says(ends, counter, needed):
    bout = artists({"prone-ends": ends}, artist("Ana", **TWICE), artist("Bo"))
    bout.play(counter[0], 7, counter[1], 19, 1, "punch")
    assert next(face for face in range(2, 21) if lands(bout, face)) == needed


def lands(bout, face):
    hit = bout.play(face).asks == "Bo: reply"
    bout.fight.undo()
    return hit


@pytest.mark.parametrize(
    "answers",
    [
        ("high-throw", 14, "flip-landing", 19),
        ("firemans-carry", 14, "knee-to-face", 19, 1),
        ("medium-tackle", 14, "belly-to-belly", 19, 1),
    ],
)
def test_the_grapple_may_stay_after_a_counter(answers):
    assert artists({}, grappling=GRAPPLING).play(*answers).conditions("Ana") == set()
    bout = artists({"after-counter": "grapple-stays"}, grappling=GRAPPLING).play(*answers)
    assert bout.conditions("Ana") == {"grappling"}


@pytest.mark.parametrize(("move", "needed", "damage"), [("medium-throw", 12, 7), ("low-throw", 13, 5)])
def test_a_feat_may_name_one_move(move, needed, damage):
    ana = artist("Ana", "Move Focus (Hiptoss)", "Move Specialization (medium-throw)", **FREELY)
    bout = clinch(ana, rulings={"feat-types": "move"})
    assert bout.play(move).needs() == needed
    assert bout.play(15, 1).lost("Bo") == damage


@pytest.mark.parametrize(("counter", "needed"), [("leg-trip", 14), ("field-goal", 14)])
def test_a_feat_may_name_one_counter(counter, needed):
    bout = artists({"feat-types": "move"}, bo=artist("Bo", "Counter Focus (Leg Trip)", **FREELY))
    assert bout.play("kick", 12, counter).needs() == needed  # 15, with +3 -3 +1, or +3 -2


def test_a_feat_for_the_move_kick_does_not_help_the_rest_of_its_family():
    changes = {"moves": {"knee": {"name": "Knee", "family": "kick"}}}
    ana = artist("Ana", "Move Focus (kick)", **FREELY)
    bout = ScriptedFight(ana, plain("Bo"), rulings={"feat-types": "move"}, house_rules=changes)
    assert bout.play("knee").needs() == 12


def test_where_feats_name_moves_a_family_is_refused():
    with pytest.raises(ScenarioError, match='cannot be taken for "throw"'):
        artists({"feat-types": "move"}, artist("Ana", "Move Focus (throw)", **FREELY))


def test_an_automatic_critical_is_a_martial_artists_natural_20_and_nothing_else():
    rulings, keen = {"criticals": "automatic"}, SWORD | {"threat": 19}
    assert ScriptedFight(artist("Ana"), plain("Bo"), rulings=rulings).play("punch", 20, 7).lost("Bo") == 11
    assert artists(rulings).play("punch", 12, "counter-punch", 20).asks == "Bo: 2d6"
    for ana, face in ((artist("Ana", weapon=keen), 19), (plain("Ana", weapon=keen), 20)):
        assert ScriptedFight(ana, plain("Bo"), rulings=rulings).play("attack", face).asks == "Ana: 1d20"


@pytest.mark.parametrize(("size", "needed"), [("on", 16), ("off", 14)])
def test_size_may_count_for_nothing_in_a_pile(size, needed):
    assert pile({"size": size}).play("end", "grapple Ana with Cy").needs() == needed


@pytest.mark.parametrize(("first", "round_"), [("next-round", 2), ("next-turn", 1)])
def test_a_victim_may_struggle_in_the_round_that_he_is_grabbed(first, round_):
    bout = pile({"first-escape": first}, order=["Bo", "Cy", "Ana"]).play("grapple Ana with Cy", 19)
    assert (bout.fight.round, bout.asks) == (round_, "Ana: move" if round_ == 1 else "Bo: move")


@pytest.mark.parametrize(("penalties", "needed"), [("once-per-source", 19), ("worst-only", 17)])
def test_only_the_worst_penalty_may_count_and_bonuses_stay(penalties, needed):
    bout = pile({"penalties": penalties}, held={"Ana": ["Bo", "Cy"]}, prone=["Ana"])
    assert bout.play("escape").needs() == needed  # +2 size, -2 holders, -4 prone


@pytest.mark.parametrize(("answers", "needed"), [(("attack Ana",), 12), (("grapple Ana",), 15)])
def test_held_ac_helps_an_outsiders_attack_and_not_the_pile(answers, needed):
    order = ["Di", "Ana", "Bo", "Cy"]
    bout = pile(
        {"held-ac": 3}, plain("Di", side="Orcs", size="small"), held={"Ana": ["Bo", "Cy"]}, order=order
    )
    assert bout.play(*answers).needs() == needed


def test_a_bonus_of_1_stays_beside_the_worst_penalty():
    mob = plain("Bo", side="Orcs", size="small"), plain("Cy", side="Orcs")
    bout = old_school(*mob, plain("Ana"), rulings={"penalties": "worst-only"})
    assert bout.play("grapple with Cy").needs() == 16  # -2 size, +1 ally


def test_with_two_replies_a_round_the_third_attack_cannot_be_answered():
    bout = ScriptedFight(artist("Ana", base_attack=11), artist("Bo"), rulings={"replies-per-round": 2})
    assert bout.play(*["punch", 19, "block", 1, 1] * 2, "punch", 19).asks == "Ana: 1d6"
