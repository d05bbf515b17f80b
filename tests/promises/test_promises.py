"""What a release offered and saved keeps working. Add to these fixtures; never change or remove one."""

import json
import shutil
from pathlib import Path

import pytest
from promises.surface import surface

import hiptoss
from hiptoss import lab
from hiptoss.table.roster import Roster

HERE = Path(__file__).parent
JOURNALS = json.loads((HERE / "release-1/journals.json").read_text(encoding="utf-8"))


@pytest.fixture
def saved(tmp_path):
    return shutil.copytree(HERE / "release-1", tmp_path / "saved")


def test_every_name_argument_flag_key_and_route_that_was_promised_is_still_there():
    promised = set((HERE / "promised.txt").read_text(encoding="utf-8").splitlines())
    assert sorted(promised - surface()) == []


@pytest.mark.parametrize("name", JOURNALS)
def test_a_journal_opens_whole_and_can_be_undone_to_its_start(name, saved):
    (saved / "house.toml").unlink()
    with hiptoss.Fight.resume(saved / f"{name}.jsonl") as fight:
        now, then = fight.to_dict(), JOURNALS[name]["state"]
        assert fight.warnings == ()
        assert len(fight.log()) == JOURNALS[name]["lines"]
        assert all(now[key] == then[key] for key in ("round", "active", "winner", "prompt"))
        assert all(now["fighters"][who].items() >= how.items() for who, how in then["fighters"].items())
        with pytest.raises(hiptoss.IllegalAnswerError, match="nothing to undo"):  # noqa: PT012
            while True:
                fight.undo()


def test_a_scenario_and_its_house_rules_open(saved):
    scenario = hiptoss.load_scenario(saved / "scenario.toml")
    assert [each.name for each in scenario.cast] == ["Åsa", "Docker 1", "Docker 2", "Mastiff"]
    fight = hiptoss.Fight(scenario, dice="typed")
    assert "elbow" in fight.question.options
    assert fight.answer("elbow Mastiff") + fight.answer(10) == [
        "Åsa: Elbow on Mastiff",
        "Åsa's attack: d20 10 +6 base +3 Str -1 Elbow = 18 against AC 13: hit",
    ]


def test_a_roster_opens_with_those_who_were_removed(saved):
    roster = Roster(saved / "roster.json")
    roster.restore("Rat")
    assert {name: roster.fighter(name).hp for name in ("Åsa", "=Docker", "Rat")} == {
        "Åsa": 30,
        "=Docker": 9,
        "Rat": 1,
    }


def test_a_saved_study_is_answered_from_its_cells(saved):
    cells = {file: file.read_bytes() for file in (saved / "study").iterdir()}
    result = lab.sweep(saved / "study.toml", {"Edda.hp": [17, 18]}).run(save_in=saved / "study")
    assert [row["win:Edda"].value for row in result.rows] == pytest.approx([0.417, 0.455], abs=0.001)
    assert {file: file.read_bytes() for file in (saved / "study").iterdir()} == cells
