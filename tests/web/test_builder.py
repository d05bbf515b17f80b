"""The builder and the roster keep what was entered, and say what they change."""

import json

import pytest
from web.html_forms import FormPage

from hiptoss.sheets import Fighter, scenario_from_bytes
from hiptoss.table.referee import Referee
from hiptoss.table.roster import Roster

AMBUSH = """
rules = "combined"
rulings = { size = "off" }
fighters = [{ name = "Ana", hp = 20, ac = 14 }, { name = "Bandit", count = 3, hp = [4, 5, 6], ac = 12 }]
"""
NEWT = "Newt: AC 6 [13], HD 2 (9hp), Att 1 x bite (1d8), THAC0 17"


def upload(server, text, name="fight.toml"):
    response = server.master.post("/setup/upload", files={"scenario": (name, text)}, follow_redirects=True)
    return FormPage(server.master, response)


def built(page):
    return scenario_from_bytes(page.press("Download as a scenario").content)


def sides(page):
    return [(fighter.name, fighter.side) for fighter in built(page).cast]


def with_fighter(page, name):
    return page.press("New fighter").press("Save fighter", {"name": name, "hp": "9", "ac": "12"})


@pytest.fixture
def ambush(shared_server):
    return upload(shared_server, AMBUSH)


@pytest.fixture
def new_fight(shared_server):
    return with_fighter(FormPage.at(shared_server, "/").press("Build a fight"), "Ana")


@pytest.fixture
def roster(shared_server):
    (shared_server.home / "roster.json").unlink(missing_ok=True)
    return Roster(shared_server.home / "roster.json")


def test_a_duplicate_joins_his_band_and_a_lone_fighter_gets_an_opponent(ambush, new_fight):
    assert sides(ambush.press("Duplicate: Bandit"))[-1] == ("Bandit 4", "Bandit")
    assert sides(new_fight.press("Duplicate: Ana")) == [("Ana", "Ana"), ("Ana 2", "Ana 2")]


def test_a_groups_own_hit_points_follow_its_count_and_come_back(ambush):
    for count, hit_points in ("1", [4]), ("5", [4, 5, 6, 4, 4]), ("2", [4, 5]):
        ambush = ambush.press("Duplicate: Ana", {"count.2": count})
        assert [each.hp for each in built(ambush).cast if each.side == "Bandit"] == hit_points


def test_an_older_tab_undoes_nothing_of_a_newer_one(shared_server, ambush):
    form = ambush.press("Edit: Ana")
    newer = FormPage.at(shared_server, ambush.url)
    newer.press("Handouts", {"title": "Dusk", "side.1": "Us", "rules": "d20", "ruling.rescue": "on"})
    form.press("Save fighter", {"hp": "21"})
    fight = built(ambush.press("Duplicate: Ana", {"description": "At the ford"}))
    assert (fight.title, fight.description, fight.rules) == ("Dusk", "At the ford", "d20")
    assert (fight.rulings["rescue"], fight.fighters[0].side, fight.fighters[0].hp) == ("on", "Us", 21)


def test_a_new_d20_fight_has_two_rulings_on_and_says_so(new_fight):
    page = with_fighter(new_fight, "Bo")
    assert "Rescue: on Throw size: one larger" in page.text
    assert built(page).rulings == {"rescue": "on", "throw-size": "one-larger"}
    page = page.press("To roster: Bo", {"rules": "group-grapple"})
    assert (built(page).rulings, built(page).warnings) == ({}, ())
    page = page.press("Duplicate: Bo", {"rules": "d20"}).press("Duplicate: Bo", {"ruling.rescue": "off"})
    assert built(page).rulings == {"throw-size": "one-larger"}


def test_an_example_an_upload_and_an_old_draft_keep_their_own_rulings(shared_server, ambush):
    assert built(FormPage.at(shared_server, "/").press("Edit first: A duel at dawn")).rulings == {}
    assert built(ambush).rulings == {"size": "off"}
    fighters = {"1": {"name": "Ana", "hp": 5, "ac": 9}, "2": {"name": "Bo", "hp": 5, "ac": 9}}
    old = {"top": {"rules": "d20", "rulings": {}}, "fighters": fighters, "last_number": 2, "auto": {}}
    (shared_server.home / "drafts" / "0a.json").write_text(json.dumps(old))
    assert built(FormPage.at(shared_server, "/setup/drafts/0a")).rulings == {}


@pytest.mark.parametrize(
    "text",
    [
        "{",
        '{"top": {"title": "Lost"}}',
        '{"top": {"rules": "d20", "rulings": 5}}',
        '{"fighters": {"1": {"hp": 3}}}',
    ],
)
def test_a_damaged_draft_does_not_take_the_home_page_with_it(shared_server, ambush, text):
    (shared_server.home / "drafts" / "0b.json").write_text(text)
    assert "Ana vs Bandit" in FormPage.at(shared_server, "/").text
    assert shared_server.master.get("/setup/drafts/0b").status_code == 404


def test_house_rules_that_are_picked_are_taken_at_start(shared_server, ambush):
    fight = ambush.press("Start the fight", files={"house_rules": ("ours.toml", 'extends = "combined"')})
    journal = shared_server.home / "fights" / f"{fight.url.path.rpartition('/')[2]}.jsonl"
    assert Referee.read(journal).state.rules.book.name == "ours"


def test_house_rules_that_change_the_game_or_are_overridden_say_so_before_the_start(ambush):
    ours = 'extends = "martial-arts"\nrulings = { size = "on" }'
    page = ambush.press("Start the fight", files={"house_rules": ("ours.toml", ours)})
    assert (
        "They extend Martial arts, so the fight is now under those rules, and no longer under Combined"
        in page.text
    )
    assert 'Size is "off" under Rulings, which overrides their "on".' in page.text


def test_the_program_keeps_a_side_that_is_renamed_or_grows_into_a_group(new_fight):
    page = with_fighter(new_fight, "Bo").press("To roster: Ana", {"auto.Bo": "best"})
    assert page.press("Duplicate: Bo", {"side.2": "Them"}).value("auto.Them") == "smart"


def test_ready_foes_join_one_side_and_a_second_press_adds_one_more(new_fight):
    page = new_fight.press("Add: Guard").press("Add: Bear").press("Add: Guard")
    assert sides(page)[1:] == [("Guard 1", "Foes"), ("Guard 2", "Foes"), ("Bear", "Foes")]


def test_foes_who_come_first_are_not_taken_for_the_party(shared_server):
    page = FormPage.at(shared_server, "/").press("Build a fight").press("Add: Guard")
    page = with_fighter(with_fighter(page, "Ana"), "Bo").press("Add: Bear")
    assert sides(page) == [("Guard", "Foes"), ("Ana", "Party"), ("Bo", "Party"), ("Bear", "Foes")]
    assert page.value("party") == "Party"


@pytest.mark.parametrize(
    ("text", "side"),
    [(f"{NEWT}\n\n{NEWT.replace('Newt', 'Toad')}", "Foes"), (NEWT, ""), ("Name,HP,AC\nBo,9,12\nCy,9,12", "")],
    ids=["monsters", "a duel", "a party's spreadsheet"],
)
def test_only_the_monsters_of_an_encounter_are_offered_the_side_of_the_foes(new_fight, text, side):
    assert new_fight.press("Paste a stat block").press("Read it", {"text": text}).value("side") == side


def test_allies_from_the_roster_stay_on_the_side_that_was_typed(roster, ambush):
    roster.add_many([Fighter(name=name, hp=9, ac=12) for name in ("Bo", "Zoë")])
    page = ambush.press("From the roster").press("Add to the fight: Bo", {"side": "Ana"})
    assert "Zoë has joined the fight, on the side Ana" in page.press("Add to the fight: Zoë").text
    assert sides(ambush)[-2:] == [("Bo", "Ana"), ("Zoë", "Ana")]


def test_a_group_in_the_roster_shows_its_side_and_count(shared_server, roster, ambush):
    roster.add(Fighter(name="Zoë", hp=9, ac=12, count=3, side="Clones"))
    assert "A group of 3 · Side: Clones" in FormPage.at(shared_server, "/roster?q=zoe").text
    assert "Add all 3" in ambush.press("From the roster").text
    form = FormPage.at(shared_server, "/roster/fighter?name=Zoë")
    assert not form.tree.css("[type=hidden][name=count], [type=hidden][name=side]")
    form.press("Save fighter", {"count": "", "side": ""})
    assert roster.sheet("Zoë") == {"name": "Zoë", "hp": 9, "ac": 12}


def test_two_removed_namesakes_can_both_be_restored(shared_server, roster):
    for hp in 11, 22:
        roster.add(Fighter(name="Brann", hp=hp, ac=12))
        FormPage.at(shared_server, "/roster").press("Remove: Brann")
    page = FormPage.at(shared_server, "/roster")
    page.tree.css_first("[name=restore]").decompose()  # which leaves the button of the older one
    page.press("Restore: Brann").press("Restore: Brann")
    assert [(sheet["name"], sheet["hp"]) for sheet in roster.sheets()] == [("Brann", 11), ("Brann 2", 22)]


def test_an_updated_spreadsheet_replaces_the_rosters_fighters_on_request(shared_server, roster):
    roster.add(Fighter(name="Ana", hp=1, ac=10))
    files = {"file": ("party.csv", "Name,HP,AC\nAna,20,14\nBo,9,12")}
    review = FormPage.at(shared_server, "/roster/import").press("Read it", files=files)
    review.press("Keep only the new ones")
    assert [sheet["hp"] for sheet in roster.sheets()] == [1, 9]
    assert "2 fighters are saved" in review.press("Keep all 2, replacing 1 in the roster").text
    assert [sheet["hp"] for sheet in roster.sheets()] == [20, 9]


def test_a_scenario_in_the_import_box_is_offered_as_a_fight(shared_server):
    refused = FormPage.at(shared_server, "/roster/import").press("Read it", {"text": AMBUSH})
    assert "This is a scenario" in refused.text
    assert built(refused.press("Open it as a fight")) == scenario_from_bytes(AMBUSH.encode())


def test_what_is_uploaded_in_place_of_a_scenario_is_named(shared_server):
    review = upload(shared_server, NEWT, "newt.txt")
    assert "is a stat block or a roster, not a scenario" in review.text
    assert "Newt 9 hp" in review.press("Add to the fight: Newt").text
    assert "this is a PDF" in upload(shared_server, "%PDF-1.4", "newt.pdf").text


def test_a_paste_is_taken_up_to_the_limit_and_a_larger_one_returns_to_its_page(shared_server, ambush):
    box = f"{ambush.url.path}/import"
    for size, words in (1_900_000, "What was read"), (2_100_000, "That is too large"):
        files = {"text": (None, "Name,HP,AC\nAna,20,14\n" + (" " * 999 + "\n") * (size // 1000))}
        response = shared_server.master.post(
            box, files=files, headers={"accept": "text/html"}, follow_redirects=True
        )
        assert (response.url.path, words in FormPage(None, response).text) == (box, True)
