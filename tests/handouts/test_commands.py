"""`hiptoss rules` and `hiptoss handout`, and house rules from a file to a fight."""

import json
from typing import get_args

import pytest
from example_house_rules import PAGE

from hiptoss import Fight, Fighter, HiptossError, ScenarioError, handout, solve
from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.rulebook.vocabulary import MoveEffect, Need
from hiptoss.table.roster import Roster


def test_the_rules_are_listed_with_each_ruling_and_its_gap(run):
    listing = run("rules")
    assert all(name in listing for name in (*BUILTIN, "Hiptoss", "Field Goal", "Kick Block", "Calm"))
    assert all(ruling.gap in listing for ruling in RULINGS.values())


def test_a_house_rule_file_is_shown_with_what_it_changes(run):
    listing = run("rules", "dojo.toml")
    assert all(each in listing for each in ("3 -> 5", "added Headbutt", "removed Double Leg", "2 (switched)"))
    for file in ("dojo.toml", "fight.toml"):
        found = json.loads(run("rules", file, "--json"))
        assert {"place": "moves.high-throw.damage", "was": 3, "now": 5} in found["changes"]
        assert found["rulings"]["hold-rounds"]["value"] == 2


def test_a_mistake_is_named_with_its_place(run, folder):
    (folder / "bad.toml").write_text('extends = "judo"\nmoves.kick.effects = ["explode"]')
    with pytest.raises(ScenarioError, match=r"bad\.toml: moves\.kick\.effects"):
        run("rules", "bad.toml")
    with pytest.raises(HiptossError, match='Did you mean "judo"'):
        run("handout", "jud")


@pytest.mark.parametrize("name", BUILTIN)
def test_a_copied_rule_set_is_a_house_rule_file_with_the_same_moves(run, name):
    run("rules", name, "--copy", "mine.toml")
    found = json.loads(run("rules", "mine.toml", "--json"))
    assert found["name"] == "mine"
    assert found["moves"] == json.loads(run("rules", name, "--json"))["moves"]
    assert list(found["feats"]) == list(builtin(name).feats)


def test_a_handout_goes_to_a_new_file_in_the_format_of_its_name(run, folder):
    run("handout", "goblins", "Goblin 2", "--out", "goblin.md")
    assert (folder / "goblin.md").read_text(encoding="utf-8").startswith("# Goblin 2\n")
    with pytest.raises(HiptossError, match="add --replace"):
        run("handout", "judo", "--out", "goblin.md")
    assert run("handout", "judo") == handout("judo")


def test_with_no_scenario_a_name_is_looked_for_in_the_roster(run):
    Roster().add(Fighter(name="Kim", hp=9, ac=12, base_attack=1, str=14, feats=["Martial Artist"]))
    assert "### O Goshi" in run("handout", "judo", "kim", "--markdown")


def test_a_move_and_a_counter_from_a_file_are_printed(run):
    for page in (run("handout", "dojo.toml"), run("handout", "fight.toml", "Ana")):
        assert all(name in page for name in ("Headbutt", "Duck and Trip", "O Goshi"))
        assert "Double Leg Takedown" not in page


def test_a_move_and_a_counter_from_a_file_are_played_even_after_it_is_deleted(folder):
    with Fight("fight.toml", dice="typed", save="saved.jsonl") as fight:
        fight.answer("headbutt Bo")
        fight.answer(10)
    (folder / "dojo.toml").unlink()
    with Fight.resume("saved.jsonl") as fight:
        for answer in ("duck", 19, 1):
            fight.answer(answer)
        assert fight.fighters["Ana"].hp == 6 - (1 + 2 + 1)


def test_a_move_and_a_counter_from_a_file_are_solved(folder):
    solution = solve("fight.toml")
    assert "headbutt Bo" in [hint.answer for hint in solution.openings["Ana"]]
    assert solution.replies["Bo"]["duck"] > 0


def test_the_manual_has_the_whole_vocabulary():
    assert [word for word in (*get_args(Need), *get_args(MoveEffect)) if f"`{word}`" not in PAGE] == []
