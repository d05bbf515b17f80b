"""Release 1 itself wrote the data folder in release-1-data, and what `expected.json` says of its fights."""

import json
import shutil
from pathlib import Path

import pytest
from web.clients import Client, stranger
from web.conftest import Server

import hiptoss
from hiptoss import lab

DATA = Path(__file__).parent / "release-1-data"
EXPECTED = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def home(tmp_path):
    return shutil.copytree(DATA, tmp_path / "home")


def in_first_keys(fight):
    state = fight.to_dict()
    assert [how.pop("temp_hp") for how in state["fighters"].values()] == [0] * len(state["fighters"])
    return state


@pytest.mark.parametrize("name", EXPECTED)
def test_a_fight_that_stopped_in_an_awkward_place_goes_on_as_it_would_have(name, home):
    journal, expected = home / "fights" / f"{name}.jsonl", EXPECTED[name]
    with hiptoss.Fight.resume(journal) as fight:
        assert (in_first_keys(fight), fight.warnings) == (expected["saved"], ())
        for answer in expected["answers"]:
            fight.answer(answer)
        assert in_first_keys(fight) == expected["later"]
    with hiptoss.Fight.resume(journal) as fight:
        assert (in_first_keys(fight), fight.warnings) == (expected["later"], ())


@pytest.mark.parametrize(
    ("typed", "name"),
    [("roll", "Roll"), ("use", "Use the furniture"), ("bind", "Bind"), ("Rescue", "Rescue")],
)
def test_a_house_rules_move_keeps_a_name_that_hiptoss_has_since_taken(typed, name):
    fight = hiptoss.Fight(DATA / "words-fight.toml", dice="typed")
    assert fight.answer(typed) == [f"Ana: {name} on Bear"]


def test_a_study_under_house_rules_with_a_move_and_a_counter_is_answered_from_its_cells(home):
    cells = {file: file.read_bytes() for file in (home / "study").iterdir()}
    study = lab.sweep(
        DATA.with_name("release-1") / "scenario.toml", {"Åsa.ac": [15]}, simulate=True, fights=5
    )
    study.run(workers=1, save_in=home / "study")
    assert {file: file.read_bytes() for file in (home / "study").iterdir()} == cells


def test_the_web_table_keeps_its_key_its_seats_and_its_drafts(home):
    server = Server(home)
    try:
        assert "the-master-key-for-tests" in server.url
        assert server.master.get("/fight/comings-and-goings").status_code == 200
        with stranger(server.origin) as phone:
            edda, dog, screen = (
                Client(phone, f"/seat/the-seat-of-{who}-for-tests") for who in ("Edda", "Dog", "Shared")
            )
            end = {"kind": "move", "move": "end"}
            assert [seat.answer(end).status_code for seat in (dog, edda, dog)] == [403, 200, 200]
            assert "Goblin 1 takes 30 damage, down to -26 hp" in screen.log  # the numbers were revealed
        draft = "/setup/drafts/0123456789ab"
        assert "Rat" in server.master.get(draft).text
        begun = server.master.post(draft, data={"do": "start"}, follow_redirects=True)
        assert "Use the furniture" in begun.text
    finally:
        server.stop()
