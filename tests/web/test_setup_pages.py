"""The set-up pages in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from web.browser import chromium, open_page, serious_faults, spills_sideways  # noqa: F401

from hiptoss.sheets import Scenario, load_scenario

AWKWARD = "<b>O'Mal & Co</b>"
EVERY_KEY = {
    "name": AWKWARD,
    "side": "Us",
    "count": 2,
    "level": 3,
    "size": "large",
    "hp": 9,
    "max_hp": 20,
    "nonlethal": 2,
    "ac": 15,
    "descending_ac": 4,
    "touch_ac": 11,
    "flat_footed_ac": 0,
    "base_attack": 0,
    "thac0": 18,
    "attack_bonus": 1,
    "grapple_bonus": 7,
    "str": 12,
    "dex": 13,
    "con": 14,
    "reflex": 2,
    "initiative": -1,
    "concentration": 6,
    "feats": ["Move Focus (kick)", "Calm"],
    "unarmed_damage": "1d8",
    "attacks": 2,
    "routine": [
        {"name": "claw", "damage": "1d4", "count": 2},
        {"damage": "1d6+1", "threat": 19, "light": False},
    ],
    "lethal": True,
    "waive_prerequisites": True,
    "modifiers": [{"to": "ac", "amount": -1, "note": "cursed"}],
}


@pytest.fixture
def page(shared_server, open_page):  # noqa: F811
    return open_page(shared_server.url, phone=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fill(page, fields):
    for label, value in fields.items():
        page.get_by_role("textbox", name=label, exact=True).fill(value)


def upload(page, text):
    page.get_by_label("Upload a scenario").set_input_files(
        {"name": "mine.toml", "mimeType": "text/plain", "buffer": text.encode()}
    )


def faults(page):
    page.wait_for_load_state()
    return serious_faults(page) + ["spills sideways"] * spills_sideways(page)


def test_a_fight_is_built_from_nothing_to_its_first_question(page):
    press(page, "Build a fight")
    expect(page.get_by_role("button", name="New fighter")).to_be_in_viewport(ratio=1)
    fill(page, {"Title": "Ambush"})
    page.get_by_label("Rules", exact=True).select_option(label="Group grapple")
    page.get_by_label("We roll real dice").check()
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    expect(page.locator("#rules-hint")).to_contain_text("old-school")
    page.reload()
    expect(page.get_by_label("Title")).to_have_value("Ambush")
    for name, count in ("Edda", ""), ("Goblin", "3"):
        press(page, "New fighter")
        fill(page, {"Name": name, "Hit points": "8", "Descending AC": "6", "THAC0": "19", "How many": count})
        page.get_by_label("A weapon").check()
        fill(page, {"Damage": "1d6"})
        press(page, "Save fighter")
    page.get_by_label("Who plays Goblin").select_option("grappler")
    assert faults(page) == []
    press(page, "Start the fight")
    expect(page.get_by_role("main")).to_contain_text("Goblin 3")
    expect(page.get_by_role("main")).to_contain_text(re.compile("initiative", re.IGNORECASE))


def test_the_feat_tree_opens_as_the_numbers_change_and_outlives_a_reload(page):
    press(page, "Build a fight")
    press(page, "New fighter")
    artist, focus = (page.get_by_role("group", name=name) for name in ("Martial Artist", "Move Focus"))
    fill(page, {"Strength": "13", "Base attack": "+3"})
    expect(artist).to_contain_text("Needs Str 14 (the sheet has 13).")
    fill(page, {"Strength": "14"})
    expect(artist.get_by_text("Open", exact=True)).to_be_visible()
    expect(focus).to_contain_text("Needs Martial Artist.")
    artist.get_by_role("checkbox").check()
    page.reload()
    expect(focus.get_by_text("Open", exact=True)).to_be_visible()


def test_a_refused_form_keeps_what_was_typed_and_marks_each_fault(page):
    press(page, "Build a fight")
    press(page, "New fighter")
    page.get_by_text("More numbers").click()
    fill(page, {"Name": AWKWARD, "Hit points": "lots", "Unarmed damage": "1q6"})
    page.get_by_role("checkbox", name="Calm").check()
    press(page, "Save fighter")
    expect(page.get_by_role("alert")).to_contain_text("Calm needs Concentration 6")
    expect(page.get_by_label("Name", exact=True)).to_have_value(AWKWARD)
    marked = page.locator("[aria-invalid=true]:visible")
    assert marked.evaluate_all("all => all.map(field => field.value)") == ["lots", "", "1q6"]
    expect(marked.first).to_have_accessible_description(re.compile("not a whole number. Write one from"))
    assert faults(page) == []


def test_an_upload_lists_all_its_mistakes(page):
    upload(page, 'fighters = [{ name = "Ana", hp = "x", ac = 1 }, { name = "Bo", hp = 3, acc = 1 }]')
    expect(page.get_by_role("alert").get_by_role("listitem")).to_have_count(2)
    assert faults(page) == []


@pytest.mark.parametrize("rules", ["martial-arts", "group-grapple"])
def test_every_key_comes_through_upload_form_and_download(page, rules):
    foe = {"name": "Foe", "hp": 5, "ac": 9}
    scenario = Scenario(rules=rules, fighters=[EVERY_KEY, foe], start={"prone": "Foe"})
    upload(page, scenario.to_toml())
    press(page, f"Edit: {AWKWARD}")
    press(page, "Save fighter")
    with page.expect_download() as download:
        press(page, "Download as a scenario")
    assert load_scenario(download.value.path()) == scenario


def test_the_roster_keeps_finds_changes_and_gives_back_fighters(page):
    press(page, "Edit first: A duel at dawn")
    for name in "Mei", "Rook":
        press(page, f"To roster: {name}")
    builder = page.url
    page.get_by_role("link", name="Roster").click()
    page.get_by_role("searchbox").fill("roo")
    press(page, "Search")
    expect(page.get_by_role("heading", level=3)).to_have_text(["Rook"])
    page.get_by_role("link", name="Edit: Rook").click()
    fill(page, {"Name": AWKWARD})
    page.keyboard.press("Enter")
    press(page, f"Remove: {AWKWARD}")
    expect(page.get_by_role("heading", level=3)).to_have_text(["Mei"])
    assert faults(page) == []
    press(page, "Put back")
    expect(page.get_by_role("heading", level=3)).to_have_text([AWKWARD, "Mei"])
    page.goto(builder)
    press(page, "From the roster")
    press(page, "Add to the fight: Mei")
    page.get_by_role("link", name="Done").click()
    expect(page.get_by_role("heading", level=3)).to_have_text(["Mei", "Rook", "Mei 2"])


def test_two_tabs_on_one_draft_keep_each_others_changes(page):
    press(page, "Edit first: A duel at dawn")
    older, newer = page, page.context.new_page()
    newer.goto(older.url)
    for tab, fields in (older, {"Title": "Dusk"}), (newer, {"Title": "Noon"}):
        fill(tab, fields)
        expect(tab.locator("form[aria-busy]")).to_have_count(0)
    older.get_by_label("We roll real dice").check()
    expect(older.locator("form[aria-busy]")).to_have_count(0)
    newer.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(newer.get_by_label("We roll real dice")).to_be_checked()
    expect(newer.get_by_label("Title")).to_have_value("Noon")
