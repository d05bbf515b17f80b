"""Piling on in a d20 game."""

import pytest
from scripted_fights import SWORD, ScriptedFight, artist, plain

from hiptoss import IllegalAnswerError
from hiptoss.cli.terminal import questions
from hiptoss.table.fight import state_of

HELD = {"Ana": ["Bo", "Cy"]}
ANA_FIRST = ["Ana", "Bo", "Cy", "Di"]


def mob(bo=(), cy=(), di=(), **start):
    orcs = [plain(name, side="Orcs", **dict(keys)) for name, keys in (("Bo", bo), ("Cy", cy), ("Di", di))]
    return ScriptedFight(*orcs, artist("Ana"), rules="combined", **start)


@pytest.mark.parametrize(
    ("typed", "needed"), [("grapple with Cy", 14), ("grapple with Cy, Di", 13), ("grapple", 13)]
)
def test_each_ally_adds_one_and_with_none_named_all_join(typed, needed):
    assert mob().play(typed).needs() == needed


def test_the_highest_level_leads():
    bout = mob({"base_attack": 5}, {"level": 2, "base_attack": 1}).play("grapple with Cy")
    assert (bout.asks, bout.needs()) == ("Cy: 1d20", 13)


def test_a_pile_gets_no_reply_and_spends_the_turns_of_all_in_it_and_the_victims_too():
    bout = mob().play("grapple with Cy", 14)
    assert (bout.lost("Ana"), bout.conditions("Ana"), bout.asks) == (1, {"held"}, "Di: move")
    assert (bout.play("end").asks, bout.fight.round) == ("Bo: move", 2)


def test_a_pile_takes_two_and_whoever_has_had_his_turn_cannot_join():
    bout = mob().play("end")
    assert bout.refuses("grapple with Bo")
    assert "grapple" not in bout.play("end").options


def test_a_last_holder_with_nobody_to_join_him_is_no_pile():
    bout = mob(held={"Ana": ["Di"]}).play("end", "end")
    assert bout.options == {"force-prone", "let-go", "end"}


def test_a_pile_takes_a_whole_turn():
    assert "grapple" not in mob({"base_attack": 6, "weapon": SWORD}).play("attack", 2).options


@pytest.mark.parametrize(("prone", "needed"), [([], 14), (["Ana"], 18)])
def test_breaking_free_is_at_minus_one_for_each_holder(prone, needed):
    bout = mob(held=HELD, order=ANA_FIRST, prone=prone)
    assert bout.options == {"break-free", "end"}
    assert bout.play("break-free").needs() == needed
    assert "held" not in bout.play(needed).conditions("Ana")


def test_holders_force_him_prone_and_he_stays_down():
    bout = mob(held=HELD).play("force-prone")
    assert bout.needs() == 14
    assert (bout.play(14, "end").asks, bout.conditions("Ana")) == ("Ana: move", {"held", "prone"})


def test_letting_go_is_free_and_opens_his_other_moves():
    bout = mob(held=HELD)
    assert bout.refuses("punch")
    assert "punch" in bout.play("let-go").options
    assert (bout.asks, bout.conditions("Ana")) == ("Bo: move", {"held"})


def test_nobody_in_a_pile_replies_or_strikes_first():
    bout = mob(held={"Ana": ["Cy", "Di"]})
    assert bout.asked("punch", 15, 1) == ["Bo: move", "Bo: 1d20", "Bo: 1d3"]


def test_a_pile_ends_the_victims_grapple():
    bout = mob(grappling=[["Ana", "Di"]]).play("grapple", 14)
    assert (bout.conditions("Ana"), bout.conditions("Di")) == ({"held"}, set())


def who_joins(bout):
    question = questions.pending(state_of(bout.fight)).read("grapple")
    return question, question.menu(80, 20)[0].plain


def test_the_terminal_does_not_offer_to_pile_on_alone():
    question, heading = who_joins(mob())
    assert heading == "Pile takes two or more, and lands 40% if all join"
    with pytest.raises(IllegalAnswerError, match="two or more"):
        question.read("none")


def test_the_terminal_counts_those_who_hold_him_already():
    _, heading = who_joins(mob(held={"Ana": ["Di"]}))
    assert heading == "Pile lands 35% with only those who hold him, and 40% if all join"


@pytest.mark.parametrize("rules", ["combined", "group-grapple"])
@pytest.mark.parametrize(("weapon", "logged"), [({"damage": "1d6"}, "Attack"), (SWORD, "sword")])
def test_the_log_calls_an_attack_by_its_weapon_if_that_has_a_name(rules, weapon, logged):
    fight = ScriptedFight(plain("Ana", weapon=weapon), plain("Bo"), rules=rules).fight
    assert fight.answer("attack") == [f"Ana: {logged} on Bo"]


def test_one_of_a_pair_who_has_had_his_turn_cannot_join_the_other():
    bout = ScriptedFight(plain("Bo", side="Orcs"), plain("Cy", side="Orcs"), artist("Ana"), rules="combined")
    assert "grapple" in bout.options
    assert "grapple" not in bout.play("end").options
