"""A rating says how hard a fight is for one side."""

import pytest
from scripted_fights import SWORD, ScriptedFight, plain, scenario

import hiptoss
from hiptoss.analysis.ranking import estimated
from hiptoss.analysis.smart.tactic import Smart
from hiptoss.forecast.rating import even_counts, ratings
from hiptoss.table.advice.hints import hints
from hiptoss.table.advice.jobs import job_of


def fighter(name, side, **keys):
    return plain(name, side=side, hp=12, ac=12, base_attack=2, weapon=SWORD) | keys


def rate(*fighters, **asked):
    return hiptoss.rate(scenario(*fighters, rules="d20"), **{"fights": 200, "workers": 1} | asked)


def test_a_mirror_match_is_even_and_the_other_side_has_the_rest():
    pair = fighter("Ana", "Party"), fighter("Orc", "Foes")
    ours, theirs = rate(*pair), rate(*pair, party="foes")
    assert (ours.party, theirs.party, ours.verdict) == ("Party", "Foes", "an even fight")
    assert ours.win + theirs.win == pytest.approx(1)
    assert ours.anyone_out == pytest.approx(theirs.win)
    assert ours.intervals["win"][0] < 0.5 < ours.intervals["win"][1]


def test_dropping_and_dying_are_told_apart():
    club = {
        "weapon": None,
        "unarmed_damage": "2d20",
        "feats": ["Improved Unarmed Strike"],
        "hp": 500,
        "ac": 40,
    }
    knocked_out = rate(fighter("Ana", "Party"), fighter("Ogre", "Foes", **club), fights=20)
    killed = rate(fighter("Ana", "Party"), fighter("Ogre", "Foes", **club | {"weapon": "axe 40"}), fights=20)
    assert (knocked_out.anyone_out, knocked_out.anyone_dead, knocked_out.hp_lost) == (1, 0, 1)
    assert (killed.win, killed.anyone_dead, killed.verdict) == (0, 1, "an almost certain defeat")


def test_one_who_drops_and_is_healed_has_still_dropped():
    dart = {"name": "Dart", "damage": 2, "uses": 1}
    cleric = fighter("Ana", "Party", hp=200, ac=40, actions=[{"name": "Cure", "heal": 50}])
    imp = fighter("Imp", "Foes", hp=40, weapon="pin 1", attack_bonus=-30, initiative=40, actions=[dart])
    rating = rate(cleric, fighter("Bo", "Party", hp=2, max_hp=50, ac=40), imp, fights=10)
    assert (rating.win, rating.anyone_out, rating.anyone_dead) == (1, 1, 0)


def test_the_order_of_listing_changes_a_rating_only_by_chance():
    party = [fighter("Ana", "Party", hp=25), fighter("Bo", "Party", hp=14, weapon="axe 2d6")]
    foes = [
        fighter("Tank", "Foes", hp=30, weapon="stick 1d3"),
        fighter("Killer", "Foes", hp=9, weapon="axe 2d6+4"),
    ]
    one, other = (rate(*party, *listed, fights=400).intervals["win"] for listed in (foes, foes[::-1]))
    assert one[0] < other[1]
    assert other[0] < one[1]


def test_notes_are_listed_as_ignored_once_for_a_group():
    fang = {"name": "fang", "damage": "1d4", "on_hit": {"note": "1d6 Con"}}
    foes = fighter("Troll", "Foes", notes=["rend 2d6+9"]), fighter("Asp", "Foes", count=2, weapon=fang)
    assert rate(fighter("Ana", "Party"), *foes, fights=1).to_dict()["ignored"] == [
        "Troll: rend 2d6+9",
        "Asp: fang, 1d6 Con",
    ]


def test_ratings_sharpen_and_end_in_the_rating():
    fight = scenario(fighter("Ana", "Party"), fighter("Orc", "Foes"), rules="d20")
    *rough, last = ratings(fight, fights=120, workers=1)
    assert [each.fights for each in rough] == [50, 100]
    assert last == hiptoss.rate(fight, fights=120, workers=1)


def test_a_rating_stops_once_each_chance_is_within_three_points():
    even = rate(fighter("Ana", "Party"), fighter("Orc", "Foes"), fights=None)
    certain = rate(fighter("Ana", "Party", hp=500), fighter("Orc", "Foes"), fights=None)
    assert (even.fights > 1000, certain.fights) == (True, 150)
    for rating in (even, certain):
        assert all(high - low <= 0.06 for low, high in rating.intervals.values())


def test_a_crowd_is_rated_from_fewer_fights(monkeypatch):
    monkeypatch.setattr("hiptoss.forecast.rating._MAX_EFFORT", 400)
    crowds = ((fighter("Ana", "Party"), fighter("Orc", "Foes", count=count)) for count in (1, 3, 9))
    assert [rate(*crowd, fights=None).fights for crowd in crowds] == [100, 25, 20]


def test_a_fight_that_cannot_end_is_no_defeat():
    rating = rate(fighter("Ana", "Party", dr="50/-"), fighter("Golem", "Foes", dr="50/-"), fights=2)
    assert (rating.win, rating.stalemate, rating.verdict) == (0, 1, "a likely stalemate")
    assert "Nobody wins in 100 rounds  100.0%" in repr(rating)


@pytest.mark.parametrize(
    ("foe", "said"),
    [({"morale": 7}, "Morale"), ({"regeneration": "1/fire"}, "Regeneration"), ({"hp": 9000}, "more lives")],
)
def test_a_rating_says_what_smart_does_not_weigh(foe, said):
    ana = fighter("Ana", "Party", hp=100)
    assert rate(ana, fighter("Orc", "Foes"), fights=5).cautions == ()
    rating = rate(ana, fighter("Orc", "Foes", **foe), fights=5)
    assert len(rating.cautions) == 1
    assert said in repr(rating)


@pytest.mark.parametrize(("name", "party"), [("Orc", "Party"), ("orc", "Foes")])
def test_as_many_of_the_same_make_it_even(name, party):
    fight = scenario(fighter("Hero", "Party", count=3), fighter("Orc", "Foes"), rules="d20")
    *_, (count, win) = even_counts(fight, name, party, workers=1)
    assert (count, win) == (3, pytest.approx(0.5, abs=0.12))


def test_what_cannot_be_rated_is_refused():
    over = ScriptedFight(fighter("Ana", "Party"), fighter("Orc", "Foes")).play("finish Party").fight
    with pytest.raises(hiptoss.JobError, match="is over"):
        hiptoss.rate(over)
    with pytest.raises(hiptoss.JobError, match="fights is 0"):
        hiptoss.rate("duel", fights=0)
    with pytest.raises(hiptoss.UnknownAnswerError, match="Elves"):
        hiptoss.rate("duel", "Elves")


def test_a_group_is_told_that_fixed_tactics_go_by_listed_order():
    group = scenario(fighter("Ana", "Party"), fighter("Orc", "Foes", count=2), rules="d20")
    told = [
        "listed" in repr(hiptoss.simulate(group, 5, tactics=name, workers=1)) for name in ("basic", "smart")
    ]
    assert told == [True, False]


def test_a_hint_does_not_say_that_a_harmless_blow_wears_anyone_down(monkeypatch):
    monkeypatch.setattr("hiptoss.analysis.ranking._ROLLOUTS", 0)
    golems = fighter("Golem", "Foes", count=2, dr="50/-")
    state = ScriptedFight(fighter("Ana", "Party"), golems, rules="d20").fight._referee.state
    ranked = estimated(job_of(state), Smart(state.rules, state.position, state.healths), seed=1)
    assert {hint.why for hint in hints(state, ranked) if hint.answer.startswith("attack")} == {""}


def test_a_hint_in_a_crowd_says_why_and_when_it_is_too_close_to_call():
    fight = ScriptedFight(
        fighter("Ana", "Party", hp=40), *(fighter(n, "Foes", hp=2) for n in "XY"), rules="d20"
    ).fight
    with fight:
        first, second, *_, last = fight.hint()
    assert (first.answer, first.why, first.exact) == ("attack X", "48% to drop X", False)
    assert (second.answer, second.close, last.close) == ("attack Y", True, False)
