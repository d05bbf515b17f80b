"""Release 2 itself wrote the data folder in release-2, and all that `expected.json` says of it."""

import json
import shutil
from pathlib import Path

import pytest
from web.clients import Client, stranger
from web.conftest import Server

import hiptoss
from hiptoss import lab
from hiptoss.table.roster import Roster

DATA = Path(__file__).parent / "release-2"
EXPECTED = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def home(tmp_path):
    return shutil.copytree(DATA, tmp_path / "home")


def in_keys_of(then, now):
    """Leaves out the keys that a later release has added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: in_keys_of(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(in_keys_of, then, now))
    return now


def assert_holds(then, now):
    assert in_keys_of(then, now) == then


@pytest.mark.parametrize("name", EXPECTED["fights"])
def test_a_fight_opens_whole_goes_on_as_it_would_have_and_can_be_undone_to_its_start(name, home):
    journal, expected = home / "fights" / f"{name}.jsonl", EXPECTED["fights"][name]
    (home / "house.toml").unlink()
    with hiptoss.Fight.resume(journal) as fight:
        assert (fight.warnings, len(fight.log())) == ((), expected["lines"])
        assert_holds(expected["saved"], fight.to_dict())
        for answer in expected["answers"]:
            fight.answer(answer)
    with hiptoss.Fight.resume(journal) as fight:
        assert_holds(expected["later"], fight.to_dict())
        with pytest.raises(hiptoss.IllegalAnswerError, match="nothing to undo"):  # noqa: PT012
            while True:
                fight.undo()


@pytest.mark.parametrize("name", EXPECTED["scenarios"])
def test_a_scenario_opens_with_every_key_and_every_house_rule(name):
    scenario = hiptoss.load_scenario(DATA / name)
    assert scenario.warnings == ()
    assert_holds(EXPECTED["scenarios"][name], scenario.to_dict())


def test_a_roster_opens_with_every_key_and_with_two_removed_namesakes(home):
    roster = Roster(home / "roster.json")
    roster.restore("Cur", new_name="Pup")
    roster.restore("Cur")
    assert roster.fighter("Pup").hp == 2
    assert_holds(EXPECTED["roster"], {name: roster.fighter(name).to_dict() for name in EXPECTED["roster"]})


@pytest.mark.parametrize(
    ("kind", "how"), [("exact", {}), ("simulated", {"tactics": "greedy", "simulate": True, "fights": 20})]
)
def test_a_saved_study_is_answered_from_its_cells(kind, how, home):
    cells = {file: file.read_bytes() for file in (home / "study").iterdir()}
    result = lab.sweep(home / "study.toml", {"Ash.hp": [5, 6]}, **how).run(workers=1, save_in=home / "study")
    assert [row["win:Ash"].value for row in result.rows] == pytest.approx(EXPECTED["study"][kind])
    assert {file: file.read_bytes() for file in (home / "study").iterdir()} == cells


def test_the_web_table_keeps_its_key_its_seats_its_secrets_and_its_drafts(home):
    server = Server(home)
    try:
        assert "the-master-key-for-tests" in server.url
        assert "Ghoul" in server.master.get("/fight/overrides").text
        with stranger(server.origin) as phone:
            seats = [
                Client(phone, f"/seat/the-seat-of-{who}-for-tests") for who in ("Wren", "Ghoul", "Shared")
            ]
            pages = [seat.live() for seat in seats]
        assert ["Mire Hulk" in page for page in pages] == [True, True, True]
        assert ["Ghoul" in page for page in pages] == [False, True, False]  # he joined hidden
        begun = server.master.post("/setup/drafts/abcdef012345", data={"do": "start"}, follow_redirects=True)
        assert begun.url.path.startswith("/fight/")
        assert "Mire Hulk" in begun.text
    finally:
        server.stop()
