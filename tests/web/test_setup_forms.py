"""The set-up pages as plain forms, with no script."""

import html
import json

import pytest

from hiptoss.sheets import Fighter, load_scenario, scenario_from_bytes
from hiptoss.table.roster import Roster

GATE = """
title = "Ås \\"gate\\"; <b>x</b>"
rulings = { reply-timing = "after-roll" }
fighters = [
    { name = "Mei", hp = 26, ac = 14, base_attack = 4, str = 14, feats = "Martial Artist" },
    { name = "Sentry", side = "Watch", count = 2, hp = 9, ac = 15 },
]
start = { grappling = [["Mei", "Sentry 1"]], hold = { holder = "Mei", move = "hammerlock", arm = "left" } }
"""


@pytest.fixture
def post(shared_server):
    return lambda url, **fields: shared_server.master.post(url, data=fields, follow_redirects=True)


def upload(server, text):
    return server.master.post("/setup/upload", files={"scenario": ("gate.toml", text)}, follow_redirects=True)


@pytest.fixture
def draft(shared_server):
    return upload(shared_server, GATE).url.path


def test_an_upload_keeps_all_its_keys_through_the_builder(post, draft):
    download = post(draft, do="download")
    assert scenario_from_bytes(download.content) == scenario_from_bytes(GATE.encode())
    assert download.headers["content-disposition"] == (
        "attachment; filename=\"fight.toml\"; filename*=UTF-8''%C3%A5s-gate-b-x-b.toml"
    )


def test_the_starting_position_follows_a_new_name(post, draft):
    post(f"{draft}/fighter?number=2", do="save", name="Guard", count="2", hp="9", ac="15")
    assert scenario_from_bytes(post(draft, do="download").content).start.grappling == (("Mei", "Guard 1"),)


def test_a_starting_position_that_no_longer_fits_can_be_dropped(post, draft):
    refused = post(draft, do="start", rules="d20")
    assert (refused.status_code, "The fight is not ready" in refused.text) == (422, True)
    post(draft, do="drop:hold")
    assert post(draft, do="start").url.path.startswith("/fight")


def test_a_double_tap_on_remove_removes_one_and_he_can_be_put_back(post, draft):
    for action in ("duplicate:2", "remove:1", "remove:1", "restore"):
        post(draft, do=action)
    fighters = scenario_from_bytes(post(draft, do="download").content).fighters
    assert [fighter.name for fighter in fighters] == ["Sentry", "Sentry 3", "Mei"]


def test_the_builder_keeps_a_bad_count_and_marks_it(post, draft):
    page = post(draft, do="start", **{"count.2": "lots"}).text
    assert 'value="lots"' in page
    assert '"lots" is not a whole number' in html.unescape(page)


def test_an_example_starts_in_one_tap_and_can_be_resumed(post):
    fight = post("/", do="start:goblins").url.path
    name = fight.strip("/").rpartition("/")[2]
    assert f"resume:{name}" in post("/", do="nothing").text
    assert post("/", do=f"resume:{name}").url.path == fight


def test_no_request_names_a_file(post, shared_server, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(load_scenario("duel").to_toml(), encoding="utf-8")
    assert [post("/", do=f"{verb}:{path}").status_code for verb in ("start", "edit", "resume")] == [
        422,
        422,
        404,
    ]
    assert "none can be opened" in upload(shared_server, f"rules = {json.dumps(str(path))}{GATE}").text


def test_a_namesake_in_the_roster_is_replaced_only_on_request(post, draft, shared_server):
    roster = Roster(shared_server.home / "roster.json")
    roster.add(Fighter(name="Sentry", hp=1, ac=1))
    assert "already has a fighter" in post(draft, do="keep:2").text
    assert roster.fighter("Sentry").hp == 1
    post(draft, do="overwrite:2")
    assert roster.sheet("Sentry") == {"name": "Sentry", "hp": 9, "ac": 15}


def test_a_failed_write_is_shown_and_keeps_what_was_typed(post, draft, shared_server):
    (shared_server.home / "drafts" / f".{draft.rpartition('/')[2]}.json.new").mkdir()
    for page in post(draft, title="Zed"), post(f"{draft}/fighter", do="save", name="Zed", hp="3", ac="9"):
        assert page.status_code == 507
        assert "cannot write" in page.text.lower()
        assert 'value="Zed"' in page.text
    assert "Zed" not in shared_server.master.get(draft).text


def test_a_draft_outlives_a_restart_and_a_damaged_roster_is_reported(server):
    draft = upload(server, GATE).url.path
    (server.home / "roster.json").write_text("{")
    server.restart()
    assert "Sentry" in server.master.get(draft).text
    assert "is damaged" in server.master.get("/roster").text
    assert "is damaged" in server.master.post(draft, data={"do": "keep:1"}).text


def test_a_stored_sheet_with_a_mistake_says_so_before_it_is_saved_over(shared_server):
    roster = Roster(shared_server.home / "roster.json")
    roster.add(Fighter(name="Ogre", hp=29, ac=16, weapon="club 2d8"))
    roster.path.write_text(roster.path.read_text().replace("2d8", "2q8"))
    page = shared_server.master.get("/roster/fighter?name=Ogre").text
    assert "This sheet has mistakes" in page
    assert "2q8" in page
