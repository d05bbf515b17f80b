"""Rulings, house rules and handouts on the web."""

import pytest
from example_house_rules import DOJO, DUEL
from web.clients import MEI, OGRE, THE_OGRE, Client, saved_fight

from hiptoss.sheets import scenario_from_bytes


@pytest.fixture
def draft(shared_server):
    files = {"scenario": ("duel.toml", DUEL.replace("dojo.toml", "d20"))}
    page = shared_server.master.post("/setup/upload", files=files, follow_redirects=True)
    return Client(shared_server.master, page.url.path)


def press(draft, do, files=None, route="", **fields):
    return draft.http.post(draft.base + route, data={"do": do, **fields}, files=files, follow_redirects=True)


def upload(draft, text):
    return press(draft, "house-rules", {"house_rules": ("dojo.toml", text)})


def built(draft):
    return scenario_from_bytes(press(draft, "download").content)


def test_a_move_and_a_counter_from_a_file_reach_the_table_and_its_handouts(draft):
    upload(draft, DOJO)
    assert "Iron Skin" in draft.get("/fighter").text
    assert "Headbutt" in draft.get("/handouts/1").text
    master = Client(draft.http, press(draft, "start", dice="typed").url.path)
    assert "Headbutt" in master.live()
    master.say("headbutt Bo", "10")
    assert "Duck and Trip" in master.live()
    assert "| Duck and Trip |" in master.get("/handouts/rules?format=markdown").text


def test_an_upload_cannot_have_a_file_read(draft, tmp_path):
    (tmp_path / "dojo.toml").write_text(DOJO, encoding="utf-8")
    refused = upload(draft, f"extends = '{tmp_path / 'dojo.toml'}'")
    assert refused.status_code == 422
    assert "none can be opened from here" in refused.text
    assert not built(draft).house_rules


def test_house_rules_that_do_not_fit_another_rule_set_can_be_removed(draft):
    upload(draft, DOJO)
    assert "no such row to change" in press(draft, "start", rules="group-grapple").text
    press(draft, "plain-rules")
    assert built(draft).rulebook.name == "group-grapple"


def test_only_rulings_that_differ_from_the_house_rules_are_kept(draft):
    upload(draft, DOJO)
    press(draft, "save", **{"ruling.hold-rounds": "2", "ruling.criticals": "automatic", "ruling.size": "?"})
    assert built(draft).rulings == {"criticals": "automatic"}
    assert "needs no second roll" in draft.get("/handouts/rules").text


def test_the_star_wars_form_takes_vitality_wounds_and_defense(draft):
    assert "Vitality" not in draft.get("/fighter").text
    press(draft, "save", rules="martial-arts-starwars")
    assert all(f">{label}<" in draft.get("/fighter").text for label in ("Vitality", "Wounds", "Defense"))
    press(draft, "save", route="/fighter?number=1", name="Ana", vitality="30", hp="12", ac="15")
    assert (built(draft).fighters[0].vitality, built(draft).fighters[0].hp) == (30, 12)


def test_a_seat_gets_the_reference_and_only_its_own_cards(shared_server):
    master = saved_fight(shared_server)
    seat, screen = master.seat(MEI), master.seat(None)
    assert "137" in master.get(f"/handouts/{THE_OGRE}").text
    assert "Ogre" not in seat.get("/handouts").text
    for viewer, statuses in ((seat, [200, 200, 404]), (screen, [200, 404, 404])):
        assert [
            viewer.get(f"/handouts/{which}").status_code for which in ("rules", MEI, THE_OGRE)
        ] == statuses


def test_a_seats_handouts_tell_nothing_of_the_foes_nor_the_game_masters_notes(shared_server):
    secrets = OGRE.replace("hp = 137", 'hp = 137\nregeneration = "5/fire"').replace(
        "hp = 900", 'hp = 900\nnotes = ["Cursed"]'
    )
    master = saved_fight(shared_server, secrets)
    for viewer, knows in ((master, True), (master.seat(MEI), False)):
        assert ("Regeneration" in viewer.get("/handouts/rules").text) == knows
        assert ("Cursed" in viewer.get(f"/handouts/{MEI}").text) == knows


def test_cards_from_a_fight_have_the_hit_points_of_the_moment(shared_server):
    master = saved_fight(shared_server)
    master.say("damage Mei 5", "edit Mei str=18", "heal Mei 5")
    assert "**Hit points:** 900\n" in master.get(f"/handouts/{MEI}?format=markdown").text


def test_a_served_handout_has_no_inline_style(shared_server):
    seat = saved_fight(shared_server).seat(MEI)
    assert "<style" not in seat.get("/handouts/rules").text
    assert "@page" in seat.http.get("/static/handout.css").text
