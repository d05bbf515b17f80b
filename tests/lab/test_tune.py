"""Tuning finds small changes under which best play uses every family, and `solve` agrees with it."""

import json
import subprocess
import sys
from threading import Event

import pytest
from typer.testing import CliRunner

from hiptoss import HiptossError, lab, solve
from hiptoss.cli.app import app
from hiptoss.lab.report.findings import finding
from hiptoss.lab.studies.local_search import LocalSearch
from hiptoss.lab.study import best_so_far

pytestmark = pytest.mark.usefixtures("worked")

# With no grappling a duel is solved in moments. As it stands, a boot is always better than a punch.
BRAWL = {
    "families": {"boot": {}},
    "moves": {"grab": False, "boot": {"name": "Boot", "family": "boot", "damage": 1, "attack": 1}},
}


@pytest.fixture
def brawl(scuffle):
    return lambda hp=12: scuffle({"hp": hp}, {"hp": hp}, house_rules=BRAWL)


def shares(scenario, text, tmp_path, name="Ana"):
    (tmp_path / "tuned.toml").write_text(text, encoding="utf-8")
    moves = solve(scenario.under(str(tmp_path / "tuned.toml"))).moves[name]
    return {family: moves.get(family, 0) / sum(moves.values()) for family in ("punch", "boot")}


def test_the_file_gives_the_shares_that_the_result_shows(brawl, tmp_path):
    fight = brawl()
    result = lab.tune(fight, "Ana", at_least=10).run()
    found = shares(fight, result.house_rules, tmp_path)
    assert {row["family"]: row["after"].value for row in result.rows} == pytest.approx(found)
    assert min(found.values()) >= 0.1 > result.rows[0]["before"].value
    assert 1 <= len(result.changes) <= 2
    assert "every family reaches that share" in finding(result)


@pytest.mark.parametrize(
    ("keep", "untouched"),
    [("punch", "Punch"), ("moves.Boot.attack", "Boot's attack"), ("attack", "attack roll")],
)
def test_numbers_that_are_kept_are_left_alone(brawl, keep, untouched):
    result = lab.tune(brawl(), at_least=10, keep=[keep], tries=60).run()
    assert untouched not in " ".join(result.changes)
    assert {row["status"] for row in result.rows} == {"reached"}


def test_one_file_serves_several_duels(brawl, tmp_path):
    short, long = brawl(), brawl(20)
    result = lab.tune(short, "Ana", at_least=15, also=[(long, "Bo")]).run()
    assert [row["fighter"] for row in result.rows] == ["Ana", "Ana", "Bo", "Bo"]
    for fight, name in ((short, "Ana"), (long, "Bo")):
        assert min(shares(fight, result.house_rules, tmp_path, name).values()) >= 0.15


def test_a_share_that_cannot_be_reached_gives_the_nearest_and_says_so(brawl):
    result = lab.tune(brawl(), at_least=60, tries=24).run()
    assert finding(result).startswith("That share was not reached")
    assert "more than 100%" in result.notes[-1]
    assert min(row["after"].value for row in result.rows) > 0.25


def test_rules_that_are_balanced_already_are_not_changed(scuffle, worked):
    result = lab.tune(scuffle(house_rules={"moves": {"grab": False}})).run()
    assert (result.changes, len(worked)) == ((), 2)
    assert finding(result).startswith("Nothing needs to change")


def test_a_search_that_was_stopped_goes_on_by_the_same_path(brawl, worked, tmp_path):
    study, stop = lab.tune(brawl(), at_least=10), Event()
    with pytest.raises(lab.StoppedError):
        study.run(stop=stop, progress=lambda _: len(worked) > 3 and stop.set())
    assert "the rarest family is punch, at 0.0%" in best_so_far(study)
    resumed = study.run()
    assert len(worked) == len(set(worked))
    assert resumed == study.run(save_in=tmp_path / "afresh")


def test_the_search_crosses_a_plateau_and_takes_back_what_it_does_not_need():
    def measure(first, second, third):
        share = 0.2 if first - second >= 4 else 0.0
        return share, 1 - share

    search, batch = LocalSearch(0.1, 2, [[0], [1], [0]]), [(0, 0, 0)]
    while batch:
        for point in batch:
            search.record(point, measure(*point), in_use={1})
        batch = search.next_batch()
    assert search.reaches(search.best)
    assert sum(map(abs, search.best)) == 4


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        (lambda: lab.tune("goblins"), "only for a duel"),
        (lambda: lab.tune("duel", "Zed"), "Zed"),
        (lambda: lab.tune("duel", at_least=0), "above 0"),
        (lambda: lab.tune("duel", at_least=float("nan")), "above 0"),
        (lambda: lab.tune("duel", keep=["kik"]), 'Did you mean "kick"'),
        (lambda: lab.tune("duel", keep=["kick.height"]), "kick.damage"),
        (lambda: lab.tune("duel", keep=[""]), "kick.damage"),
        (lambda: lab.tune("duel", tries=9999), "give 1 to 9,998"),
    ],
)
def test_bad_input_is_refused_before_any_work(plan, said):
    with pytest.raises(HiptossError, match=said):
        plan()


def test_duels_under_different_rules_are_not_tuned_together(scuffle):
    with pytest.raises(HiptossError, match="different rules"):
        lab.tune("duel", also=[(scuffle(), "Ana")])


def test_the_command_writes_the_file_and_replaces_only_its_own(brawl, tmp_path):
    fight, mine = tmp_path / "fight.toml", tmp_path / "mine.toml"
    fight.write_text(brawl().to_toml())
    lab.tune(brawl(), "Ana", at_least=10).run(save_in=tmp_path / "cells")  # spares the command a worker
    tune = ["lab", "tune", str(fight), "Ana", "--at-least", "10%", "--save-in", str(tmp_path / "cells")]
    command = [sys.executable, "-m", "hiptoss", *tune, "--out", mine, "--json"]
    first = subprocess.run(command, capture_output=True, text=True)
    assert "Best so far" in first.stderr
    assert json.loads(first.stdout)["house_rules"] == mine.read_text()
    assert subprocess.run([*command, "--replace"], capture_output=True).returncode == 0
    assert "never overwritten" in str(
        CliRunner().invoke(app, [*tune, "--out", str(fight), "--replace"]).exception
    )
