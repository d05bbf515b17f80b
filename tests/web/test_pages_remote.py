"""A player who is not in the room learns of his turn, and everyone can pass things on in a chat."""

import re

from playwright.sync_api import expect
from web.browser import chromium, open_page  # noqa: F401
from web.fight_pages import ARTIST, begin, press, sparring  # noqa: F401

from hiptoss import Scenario

# ruff: noqa: F811

# A headless browser has no tab in front, so the page is told that it is behind one.
GO_TO_ANOTHER_TAB = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
COUNT_NOTES = """() => {
  const start = OscillatorNode.prototype.start;
  document.body.dataset.notes = 0;
  OscillatorNode.prototype.start = function (when) { document.body.dataset.notes++; start.call(this, when); };
}"""


def ambush():
    sides = {"Mei": "Mei", "Ogre": "Ogre", "Lurker": "Shadows"}
    fighters = [{"name": name, "side": side, "hp": 137, **ARTIST} for name, side in sides.items()]
    return Scenario.from_dict({"fighters": fighters, "start": {"order": list(sides)}})


def clipboard(page):
    page.context.grant_permissions(["clipboard-read"])
    return page.evaluate("navigator.clipboard.readText()")


def test_a_seat_in_another_tab_shows_its_turn_in_the_title_and_rings_only_if_asked_to(begin):
    table = begin(ambush(), "end", "hide Lurker")
    mei = table.seat(0)
    mei.evaluate(COUNT_NOTES)
    mei.evaluate(GO_TO_ANOTHER_TAB)
    expect(mei).to_have_title("Mei · Mei vs Ogre · hiptoss")
    table.say("end", "end")
    expect(mei).to_have_title("● Your turn · Mei · Mei vs Ogre · hiptoss")
    expect(mei.locator("body")).to_have_attribute("data-notes", "0")

    press(mei, "Ring when it is my turn")  # it rings once, to be heard
    table.say("end", "hide Ogre")
    expect(mei).to_have_title("Mei · Mei · hiptoss")
    expect(mei.locator("body")).to_have_attribute("data-notes", "2")
    table.say("end", "end")
    expect(mei.locator("body")).to_have_attribute("data-notes", "4")
    mei.reload()
    expect(mei.locator("#sound")).to_have_attribute("aria-pressed", "true")


def test_the_game_master_copies_a_link_and_sees_who_is_connected(begin):
    table = begin(sparring())
    mei = table.seat(0)
    expect(table.page.locator("#presence")).to_have_text("Mei is connected")
    press(table.page, "Seats")
    press(table.page, "Copy the link")
    assert clipboard(table.page) == mei.url
    mei.close()
    expect(table.page.locator("#presence")).to_have_text("Mei is away")


def test_the_text_for_a_chat_has_no_secrets_even_when_the_game_master_copies_it(begin):
    table = begin(ambush(), "punch Ogre", "17", "none", "3", "end", "punch Mei", "2", "hide Lurker")
    assert "Lurker: Punch on Mei" in table.log()
    press(table.page, "Copy the last exchange")
    text = clipboard(table.page)
    assert text.startswith("Mei: Punch on Ogre\n")
    assert re.findall(r"\d+", text) == re.findall(r"Ogre takes (\d+)", table.log())
    assert "Lurker" not in text


def test_a_page_whose_updates_are_held_back_says_so(begin):
    mei = begin(sparring()).seat(0)
    mei.clock.install()
    mei.route("**/stream?lean", lambda _: None)  # as a proxy does that waits for the stream's end
    mei.reload()
    mei.clock.fast_forward(13_000)
    expect(mei.locator("#connection")).to_contain_text("turn off its buffering")
