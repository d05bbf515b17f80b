import errno
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from hiptoss.core.errors import ScenarioError
from hiptoss.sheets import Fighter, examples, load_scenario
from hiptoss.table import roster as module
from hiptoss.table.roster import NameTakenError, Roster, RosterError, RosterFileError

# Never edit this: it is what version 1 wrote.
VERSION_1 = """{"format": "hiptoss-roster", "version": 1,
"fighters": [
{"name": "Åsa", "hp": 26, "ac": 14, "feats": ["Calm"], "routine": [{"damage": "1d4", "count": 2}]}
],
"removed": [
{"name": "Dog", "hp": 8, "descending_ac": 7}
]}
"""


@pytest.fixture
def roster(tmp_path, monkeypatch):
    monkeypatch.setenv("HIPTOSS_HOME", str(tmp_path))
    return Roster()


def fighter(name, hp=10):
    return Fighter(name=name, hp=hp, ac=12)


def names(sheets):
    return [sheet["name"] for sheet in sheets]


def test_a_fighter_comes_back_as_he_was_kept(roster):
    fighters = [fighter("<b>O'Mal & Co</b>"), *load_scenario(examples()["tavern-brawl"]).fighters]
    roster.add_many(fighters)
    assert [Roster().fighter(each.name.upper()) for each in fighters] == fighters


def test_version_1_opens_for_ever(roster):
    roster.path.write_text(VERSION_1, encoding="utf-8")
    roster.restore("dog")
    assert len(roster.fighter("åsa").routine) == 2
    assert roster.fighter("Dog").armor_class == 12


def test_the_documented_file_opens(roster):
    page = (Path(__file__).parents[2] / "docs" / "roster.md").read_text(encoding="utf-8")
    roster.path.write_text(re.search(r"```json(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    assert [roster.fighter(name).hp for name in names(roster.sheets())] == [4, 26]


def test_many_are_added_all_or_none_and_a_namesake_is_replaced_only_on_request(roster):
    roster.add(fighter("Mei"))
    with pytest.raises(NameTakenError, match="Mei"):
        roster.add_many([fighter("Rook"), fighter("MEI", hp=5)])
    assert names(roster.sheets()) == ["Mei"]
    roster.add_many([fighter("Rook"), fighter("MEI", hp=5)], replace=True)
    assert (names(roster.sheets()), roster.fighter("mei").hp) == (["MEI", "Rook"], 5)


def test_a_new_name_may_not_be_another_fighters(roster):
    roster.add_many([fighter("Mei"), fighter("Rook")])
    with pytest.raises(NameTakenError):
        roster.replace("Mei", fighter("rook"))
    roster.replace("Mei", fighter("Kit"))
    assert names(roster.sheets()) == ["Kit", "Rook"]


def test_the_last_removed_can_be_put_back(roster, monkeypatch):
    monkeypatch.setattr(module, "MAX_REMOVED", 2)
    roster.add_many(map(fighter, "ABC"))
    for name in "ABC":
        roster.remove(name)
    roster.restore("B")
    assert (names(roster.sheets()), names(roster.removed())) == (["B"], ["C"])
    with pytest.raises(RosterError, match="not among"):
        roster.restore("A")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "damaged"),
        (VERSION_1[:90], "damaged"),
        ("[" * 100_000, "damaged"),
        ('{"fighters": []}', "not a roster"),
        (VERSION_1.replace('"name": "Åsa", ', ""), "fighter 1 has no name"),
        (VERSION_1.replace("removed", "notes"), "no such key"),
        (VERSION_1.replace('"version": 1', '"version": 2'), "newer hiptoss"),
    ],
    ids=["empty", "cut", "nested", "foreign", "nameless", "unknown key", "newer"],
)
def test_a_damaged_or_newer_file_is_reported_and_never_overwritten(roster, text, cause):
    roster.path.write_text(text, encoding="utf-8")
    with pytest.raises(RosterFileError, match=cause):
        roster.add(fighter("Mei"))
    assert roster.path.read_text(encoding="utf-8") == text


def test_half_a_character_is_read_as_a_question_mark(tmp_path):
    roster = Roster(tmp_path / "roster.json")
    sheet = r'{"name": "Bo\ud800", "hp": 5, "ac": 10, "notes": ["\udc80"]}'
    roster.path.write_text(f'{{"format": "hiptoss-roster", "version": 1, "fighters": [{sheet}]}}')
    assert roster.sheets() == [{"name": "Bo?", "hp": 5, "ac": 10, "notes": ["?"]}]


def test_one_bad_sheet_is_kept_and_loses_no_other(roster):
    roster.path.write_text(VERSION_1.replace("26", '"lots"'), encoding="utf-8")
    roster.add(fighter("Mei"))
    assert (roster.fighter("Mei").hp, roster.sheet("Åsa")["hp"]) == (10, "lots")
    with pytest.raises(ScenarioError, match="lots"):
        roster.fighter("Åsa")


def test_a_failed_write_changes_nothing(roster, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    roster.add(fighter("Mei"))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RosterFileError, match="No space left"):
        roster.remove("Mei")
    assert names(roster.sheets()) == ["Mei"]


def test_two_programs_lose_none_of_each_others_fighters(roster):
    script = (
        "import sys; from hiptoss.sheets import Fighter; from hiptoss.table.roster import Roster\n"
        "for n in range(30): Roster().add(Fighter(name=f'{sys.argv[1]} {n}', hp=1, ac=1))"
    )
    programs = [subprocess.Popen([sys.executable, "-c", script, name]) for name in ("Orc", "Elf")]
    assert [program.wait() for program in programs] == [0, 0]
    assert len(roster.sheets()) == 60


def test_ten_thousand_fighters_are_searched_by_any_words_of_a_name(roster, monkeypatch):
    orc = fighter("Orc")
    roster.add_many(orc.model_copy(update={"name": f"Orc {n}"}) for n in range(10_000))
    assert names(roster.sheets("9876 ORC")) == ["Orc 9876"]
    monkeypatch.setattr(module, "MAX_KEPT", 10_000)
    with pytest.raises(RosterError, match="10,000 fighters"):
        roster.add(orc)


def test_two_removed_fighters_of_one_name_can_both_be_put_back(roster):
    for hp in (1, 2):
        roster.add(Fighter(name="Brann", hp=hp, ac=10))
        roster.remove("Brann")
    roster.restore("brann", older=1)
    with pytest.raises(NameTakenError):
        roster.restore("Brann")
    roster.restore("Brann", new_name="Young Brann")
    assert [(each["name"], each["hp"]) for each in roster.sheets()] == [("Brann", 1), ("Young Brann", 2)]


def test_a_search_sets_accents_aside(roster):
    roster.add_many([fighter("Zoë"), fighter("Zoe Two"), fighter("Bo")])
    assert names(roster.sheets("zoe")) == names(roster.sheets("ZOË")) == ["Zoë", "Zoe Two"]


def test_a_reader_waits_for_a_writer(roster, monkeypatch):
    roster.add(fighter("Bo"))
    monkeypatch.setattr(module, "_LOCK_TIMEOUT", 0)
    with FileLock(roster.path.with_name(".roster.json.lock")), pytest.raises(RosterFileError, match="being"):
        roster.sheets()
