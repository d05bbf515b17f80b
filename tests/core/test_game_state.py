"""A search steps through a fight by the answers of fighters and of chance."""

from scripted_fights import d20, plain

from hiptoss import Fight
from hiptoss.core.machine import Action
from hiptoss.rules.context import Cache
from hiptoss.table.fight import state_of


def test_chance_answers_a_roll_with_a_grade_and_damage_with_an_amount_but_never_picks_a_move():
    state = state_of(d20(plain("Ana"), plain("Bo")).fight)
    assert state.chance_outcomes() == []
    rolling = state.child(Action("punch", 1))
    hits = {grade: chance for grade, chance in rolling.chance_outcomes() if grade.verdict.succeeded}
    assert round(sum(hits.values()) * 20) == 6
    hit = rolling.child(rolling.question.grade(15))
    assert hit.chance_outcomes() == [(1, 1 / 3), (2, 1 / 3), (3, 1 / 3)]
    assert hit.child(2).healths[1].hp == 98


def test_a_fighter_has_legal_actions_at_a_move_and_at_a_reply_and_chance_has_none():
    state = state_of(d20(plain("Ana"), plain("Bo")).fight)
    assert set(state.legal_actions()) == {Action("punch", 1), Action("grab", 1), Action("end")}
    assert state.child(Action("punch", 1)).legal_actions() == []
    duel = Fight("duel", dice="typed")
    for answer in (15, 8, "end", "punch", 18):
        duel.answer(answer)
    assert sorted(state_of(duel).legal_actions()) == list(duel.question.options)
    assert {"block", "none"} <= set(duel.question.options)


def test_a_long_search_does_not_keep_every_result():
    cache = Cache()
    assert all(cache.store(key, -key) == -key for key in range(60_000))
    assert len(cache) < 50_000
