"""The fight's pages can be read and used by anyone, on any screen."""

# ruff: noqa: F811 (fixtures are imported, then named as arguments)

from playwright.sync_api import expect
from web.browser import chromium, open_page, serious_faults, spills_sideways  # noqa: F401
from web.fight_pages import ARTIST, begin, press, scenario_of  # noqa: F401

GRAPPLING = ("15", "8", "end", "end", "set Mei grappling Rook")


def test_axe_finds_no_serious_fault_on_the_game_masters_screen(begin):
    table = begin("duel", *GRAPPLING, "set Rook held by Mei in hammerlock 2")
    table.link(0)
    assert serious_faults(table.page) == []
    for key in "fsm":
        table.page.keyboard.press(key)
        expect(table.page.locator("dialog[open]")).to_be_visible()
        assert serious_faults(table.page) == []
        table.page.keyboard.press("Escape")


def test_axe_finds_no_serious_fault_on_a_phone_the_shared_screen_or_an_error(begin, open_page):
    table = begin("duel", *GRAPPLING, "kick", "15")
    rook = table.seat(1)
    assert serious_faults(rook) == []
    table.say("block")
    expect(rook.locator(".pad")).to_be_visible()
    assert serious_faults(rook) == []
    table.say("damage Rook 30")
    assert serious_faults(table.seat(None, phone=False)) == []
    assert serious_faults(open_page(table.server.origin)) == []


def test_a_laptop_shows_the_longest_menu_the_fighters_and_the_latest_log_at_once(begin):
    page = begin("duel", *GRAPPLING).page
    for part in ("#prompt", "#move-punch", "#move-end", "#card-0", "#card-1", "#lines li:last-child"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)


def test_twenty_fighters_are_all_on_the_mat_by_side_and_by_hold(begin):
    heroes = {"name": "Hero", "side": "Heroes", "count": 4, "hp": 30, **ARTIST}
    dead = {"name": "Skeleton", "side": "Undead", "count": 16, "hp": 6, "ac": 13}
    holds = ("set Hero 1 grappling Skeleton 1", "set Hero 2 held by Skeleton 2, Skeleton 3, Skeleton 4")
    table = begin(scenario_of(heroes, dead, rules="combined"), *holds, dice="rolled")
    for page in (table.page, table.seat(None, phone=False)):
        sizes = "groups => groups.map(group => group.querySelectorAll('.figure').length)"
        assert page.locator(".side-group, .hold-group").evaluate_all(sizes) == [2, 12, 4, 2]
        for name in page.locator("#mat .who").all():
            expect(name).to_be_in_viewport(ratio=0.95)
        assert page.locator("#mat .who").evaluate_all("all => all.every(x => x.scrollWidth <= x.clientWidth)")
    assert serious_faults(table.page) == []


def test_a_small_phone_breaks_no_word_and_shows_the_latest_line_above_the_menu(begin):
    mei = begin("duel", *GRAPPLING).seat(0)
    mei.set_viewport_size({"width": 320, "height": 568})
    expect(mei.locator("#latest")).to_have_text("Mei and Rook are grappling")
    expect(mei.locator("#latest")).to_be_in_viewport(ratio=1)
    heights = [mei.locator(f"#move-{move} .name").bounding_box()["height"] for move in ("hammerlock", "kick")]
    assert heights[0] == heights[1]


def test_a_phones_question_is_at_the_thumb_and_every_button_is_44_pixels(begin):
    mei = begin("duel", "15", "8").seat(0)
    expect(mei.locator("#move-end")).to_be_in_viewport(ratio=1)
    boxes = [button.bounding_box() for button in mei.locator("button:visible").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44
    assert mei.locator("#move-punch").bounding_box()["y"] > mei.viewport_size["height"] / 2


def test_a_closed_move_gives_its_reason_on_request(begin):
    page = begin("duel", "15", "8").page
    press(page, "Closed moves")
    expect(page.locator("#why .reasons > div", has_text="Hiptoss")).to_contain_text("grappl")


def test_names_are_text_and_a_hundred_fighters_fit_a_phone(begin):
    name = '<b>O\'Mal & "Co"</b> ' + "W" * 20
    orcs = {"name": "[red]Åsa", "side": "<i>Orcs", "count": 99, "hp": 5, "ac": 12}
    table = begin(scenario_of({"name": name, "hp": 40, **ARTIST}, orcs), f"order {name}")
    phone = table.seat(0)
    for page in (table.page, phone):
        expect(page.locator("#card-0 h3")).to_have_text(name)
        expect(page.locator("#cards > li")).to_have_count(100)
        assert not spills_sideways(page)
    phone.click("#move-kick")
    phone.locator("dialog[open] .option", has_text="[red]Åsa 99").click()
    expect(table.page.locator("#lines")).to_contain_text(f"{name}: Kick on [red]Åsa 99")
