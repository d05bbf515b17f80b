"""Solutions, simulations and hints, from Python."""

import threading

import pytest

from hiptoss import Fight, Fighter, IllegalAnswerError, JobError, Scenario, simulate, solve


def duel(first="Ana", rules="d20", **more):
    """The plain d20 rules are the quickest to solve."""
    fighters = [Fighter(name=name, hp=8, ac=12, base_attack=4, **more) for name in (first, "Bo")]
    return Scenario(rules=rules, fighters=fighters, start={"order": [first, "Bo"]})


def chances(hints):
    return {hint.answer: hint.chance for hint in hints}


def test_a_journal_in_the_middle_of_a_roll_is_the_mean_of_what_the_die_can_show(tmp_path):
    with Fight(duel(), dice="typed", save=tmp_path / "f.jsonl") as fight:
        for answer in ("punch", 15):
            fight.answer(answer)
        assert fight.question.dice == "1d3"
        before, after = solve(tmp_path / "f.jsonl").win["Ana"], []
        for face in (1, 2, 3):
            fight.answer(face)
            after.append(solve(fight).win["Ana"])
            fight.undo()
    assert before == pytest.approx(sum(after) / 3)


def test_damage_dice_that_have_fallen_count_while_the_blockers_reflex_is_pending(tmp_path):
    found, artists = {}, duel(rules="martial-arts", feats=["Martial Artist"], waive_prerequisites=True)
    with Fight(artists, dice="typed", save=tmp_path / "f.jsonl") as fight:
        for answer in ("kick", 15, "block", 19):
            fight.answer(answer)
        for face in (1, 6):
            fight.answer(face)
            assert (fight.question.kind, fight.question.fighter) == ("roll", "Bo")
            found[face] = solve(tmp_path / "f.jsonl", tactics="basic").win["Ana"]
            fight.undo()
    assert found[6] > found[1]


@pytest.mark.parametrize("ending", ["damage Bo 20", "finish Ana"])
def test_a_finished_fight_is_certain(ending):
    fight = Fight(duel())
    fight.answer(ending)
    assert solve(fight).to_dict()["win"] == {"Ana": 1, "Bo": 0}
    assert simulate(fight, 5, tactics="best").wins == {"Ana": 5, "Bo": 0}
    assert "Nothing is left to chance" in repr(solve(fight))


def test_hints_agree_with_solve_and_follow_wounds_edits_and_undo():
    with Fight(duel()) as fight:
        first = fight.hint()
        assert all(hint.exact for hint in first)
        assert first[0].chance == pytest.approx(solve(duel()).win["Ana"])
        fight.answer("damage Ana 5")
        assert fight.hint()[0].chance == pytest.approx(solve(fight).win["Ana"])
        fight.answer("heal Ana 5")
        assert chances(fight.hint()) == pytest.approx(chances(first))
        fight.answer("edit Bo ac=18")
        assert fight.hint()[0].chance < first[0].chance
        fight.undo()
        assert chances(fight.hint()) == pytest.approx(chances(first))


def test_wounded_giants_are_advised_exactly_though_whole_they_would_not_fit():
    with Fight(duel(max_hp=10_000)) as fight:
        assert fight.hint()[0].exact


def test_a_roll_has_no_hint():
    fight = Fight(duel(), dice="typed")
    fight.answer("punch")
    with pytest.raises(IllegalAnswerError, match="not a hint"):
        fight.hint()


def test_best_plays_as_one_who_follows_every_hint():
    with Fight(duel(), seed=2) as advised, Fight(duel(), seed=2, auto={"all": "best"}) as played:
        while advised.question:
            advised.answer(advised.hint()[0].answer)
        assert advised.log() == played.log()


def test_a_tactic_that_cannot_go_to_a_worker_says_the_way_out():
    lock = threading.Lock()
    with pytest.raises(JobError, match="use one worker"):
        simulate(duel(), 2000, tactics=lambda situation: str(lock), workers=2)


def test_a_notebook_shows_names_as_text():
    scenario = duel("<b>O'Mal & Co</b>")
    for result in (solve(scenario), simulate(scenario, 20)):
        assert "&lt;b&gt;O&#x27;Mal &amp; Co" in result._repr_html_()
        assert "<b>" not in result._repr_html_()
