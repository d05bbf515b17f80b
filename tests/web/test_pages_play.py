"""Fights can be played through the pages."""

# ruff: noqa: F811 (fixtures are imported, then named as arguments)

import re
import tomllib

from playwright.sync_api import expect
from web.browser import chromium, open_page  # noqa: F401
from web.fight_pages import (  # noqa: F401
    ARTIST,
    BrowserFight,
    answer,
    asked,
    begin,
    connected,
    press,
    scenario_of,
    sparring,
)


def face(number):
    return f".pad button:text-is('{number}')"


def test_a_game_master_and_two_phones_play_a_duel_to_its_end(begin):
    table = begin(sparring(hp=12), "15", "8", "end", "end")
    mei, rook = table.seat(0), table.seat(1)
    for page, tap in [
        (mei, "#move-kick"),
        (mei, face(14)),
        (rook, "#reply-block"),
        (rook, face(2)),
        (mei, face(6)),
        (table.page, "#move-end"),  # the game master answers for Rook
        (mei, "#move-punch"),
        (mei, face(15)),
        (rook, "#reply-none"),
        (mei, face(4)),
    ]:
        expect(page.locator(tap)).to_be_visible()
        answer(page, tap)
    for page in (table.page, mei, rook):
        expect(page.locator("#prompt")).to_contain_text("Victory for Mei")
    expect(rook.locator("#spoken")).to_contain_text("Rook is out")

    with table.page.expect_download() as download:
        table.page.get_by_role("link", name="Download as a scenario").click()
    fighters = tomllib.loads(download.value.path().read_text(encoding="utf-8"))["fighters"]
    assert [each["hp"] for each in fighters] == [12, -3]


def test_with_rolled_dice_a_punch_its_reply_and_the_damage_take_two_taps(begin):
    table = begin(sparring(hp=40), "order Mei", "clear Rook flat-footed", "next Mei +20", dice="rolled")
    if "Rook" in table.page.locator("#prompt").inner_text():
        table.say("end")
    answer(table.page, "#move-punch")
    answer(table.page, "#reply-none")
    expect(table.page.locator("#lines")).to_contain_text("Rook takes")
    expect(table.page.locator("#prompt")).to_have_text("What does Rook do?")


def test_goblins_pile_on_with_the_allies_who_are_ticked(begin):
    page = begin("goblins", "1", "6").page
    expect(page.locator("#move-grapple [data-figure=chance]")).to_have_text("40%")
    page.click("#move-grapple")
    chance = page.locator("dialog[open] [data-figure=chance]")
    expect(chance).to_have_text("40%")
    page.get_by_role("checkbox", name="Goblin 4").uncheck()
    expect(chance).to_have_text("35%")
    answer(page, "dialog[open] .option")
    answer(page, face(19))
    expect(page.locator(".hold-group .holders .who")).to_have_text(["Goblin 1", "Goblin 2", "Goblin 3"])
    expect(page.locator("#card-0")).to_contain_text("held by Goblin 1, Goblin 2 and Goblin 3")


def test_each_target_has_its_own_chance(begin):
    foes = ({"name": name, "side": "Foes", "hp": 5, "ac": ac} for name, ac in (("Rat", 11), ("Knight", 21)))
    page = begin(scenario_of({"name": "Mei", "hp": 9, **ARTIST}, *foes), "20", "1", "2").page
    expect(page.locator("#against")).to_have_text("Figures against Rat")
    page.click("#move-punch")
    expect(page.locator("dialog[open] [data-figure=chance]")).to_have_text(["80%", "30%"])


def test_a_tap_on_the_mat_picks_the_target_and_he_stays_picked(begin):
    foes = ({"name": name, "side": "Foes", "hp": 50, "ac": ac} for name, ac in (("Rat", 11), ("Knight", 21)))
    table = begin(scenario_of({"name": "Mei", "hp": 9, **ARTIST}, *foes), "20", "1", "2")
    mei = table.seat(0)
    press(mei, "Target Knight")
    expect(table.page.locator("#move-punch [data-figure=chance]")).to_have_text("30%")
    expect(mei.locator("#picked")).to_contain_text("Knight")
    answer(mei, "#move-punch")
    table.say("2", "end", "end")
    answer(mei, "#move-kick")
    assert {"Mei: Punch on Knight", "Mei: Kick on Knight"} <= set(table.log().splitlines())
    table.say("2", "damage Knight 50", "end")
    expect(mei.locator("#prompt")).to_have_text("What does Mei do?")
    expect(mei.locator("#picked, #mat button")).to_have_count(0)


def test_the_game_master_sees_whether_numbers_are_revealed(begin):
    page = begin(sparring(), "15", "8").page
    page.keyboard.press("s")
    pressed = page.locator("#seats [aria-pressed=true]")
    expect(pressed).to_have_text("Hide enemies' numbers")
    press(page, "Reveal all")
    expect(pressed).to_have_text("Reveal all")


def test_a_phone_waits_for_a_fight_that_was_put_away_even_if_it_is_reloaded(begin):
    table = begin(sparring(), "15", "8")
    mei, rook = table.seat(0), table.seat(1)
    table.post("put-away")
    expect(rook.locator("#connection")).to_contain_text("put this fight away")
    mei.reload()
    expect(mei.locator("h1")).to_have_text("Waiting for the table")
    table.page = table.master()
    table.say("damage Rook 5")
    expect(connected(rook).locator("#card-1 .points b")).to_have_text("7")
    expect(connected(mei).locator("#card-1 .points")).to_have_text("hurt")


def test_a_hold_is_pictured_with_its_arm_and_count(begin):
    table = begin(sparring(hp=40), "15", "8", "set Mei grappling Rook")
    table.page.click("#move-hammerlock")
    answer(table.page, "[data-arm=left]")
    table.say("18", "3")
    hold = table.page.get_by_role("group", name="Mei holds Rook: Hammerlock, left arm, 1 of 3")
    expect(hold.locator(".reached")).to_have_text(["1"])


def test_a_question_outlasts_a_reload_and_a_restart_of_the_server(begin):
    table = begin(sparring(), "15", "8", "end", "end", "kick", "14")
    rook = table.seat(1)
    rook.reload()
    expect(connected(rook).locator("#prompt")).to_contain_text("How does Rook reply?")
    table.server.stop(kill=True)
    expect(rook.locator("#connection")).to_contain_text("Offline")
    rook.click("#reply-none")
    expect(rook.locator("#toast")).to_contain_text("did not answer")
    table.server.start()
    answer(connected(rook), "#reply-none")
    expect(table.page.locator("#prompt")).to_contain_text("Mei's damage")


def test_a_phone_that_lost_its_signal_catches_up_by_itself(begin):
    table = begin(sparring(), "15", "8")
    rook = table.seat(1)
    rook.context.set_offline(True)
    expect(rook.locator("#connection")).to_contain_text("Offline")
    table.say("end")
    rook.context.set_offline(False)
    expect(rook.locator("#prompt")).to_have_text("What does Rook do?")
    expect(rook.locator("#connection")).to_be_empty()


def test_a_double_tap_counts_once(begin):
    table = begin(sparring(), "15", "8", double_taps=True)
    table.page.locator("#move-end").dblclick(delay=40)
    expect(table.page.locator("#prompt")).to_have_text("What does Rook do?")
    answer(table.page, "#move-kick")
    assert "Round 2" not in table.log()


def test_a_player_cannot_answer_for_another_fighter(begin):
    table = begin(sparring(), "15", "8")
    rook = table.seat(1)
    expect(rook.locator("#prompt")).to_have_text("Waiting for Mei's move")
    expect(rook.locator("#live button")).to_have_count(0)
    expect(rook.locator(".masthead a")).to_have_count(0)
    body = {"question": asked(rook), "answer": {"kind": "move", "move": "end"}}
    assert rook.request.post(f"{rook.url}/answer", data=body).status == 403
    assert rook.request.get(table.server.origin + table.base).status == 403


def test_a_monsters_hit_points_are_in_nothing_that_a_phone_receives(begin):
    ogre = {"name": "Ogre", "hp": 7137, "ac": 10}
    table = begin(scenario_of({"name": "Mei", "hp": 20, **ARTIST}, ogre), "15", "8")
    mei = table.seat(0)
    received = []
    network = mei.context.new_cdp_session(mei)
    network.on("Network.eventSourceMessageReceived", lambda event: received.append(event["data"]))
    network.send("Network.enable")
    received.append(mei.reload().text())
    connected(mei)
    table.say("punch", "15", "5")
    expect(mei.locator("#lines")).to_contain_text("Ogre takes 7")
    expect(mei.locator("#card-1 .points")).to_have_text("hurt")
    received.append(mei.request.get(f"{mei.url}/log").text())
    assert sum("Ogre takes 7" in text for text in received) >= 2
    assert [text for text in received if "7137" in text or "7130" in text] == []

    press(table.page, "Seats")
    press(table.page, "Reveal all")
    expect(mei.locator("#card-1 .points")).to_contain_text("7130/7137")


def test_a_seat_is_given_by_qr_code_and_says_so_when_revoked(begin, open_page):
    table = begin(sparring(), "15", "8")
    press(table.page, "Seats")
    press(table.page, "Show the code for Mei")
    expect(table.page.get_by_alt_text("QR code for Mei")).to_be_visible()
    mei = open_page(table.page.locator("#seat-0 a").get_attribute("href"), phone=True)
    expect(table.page.locator("#seat-0")).to_contain_text("✓ Connected")
    press(table.page, "Revoke for Mei")
    expect(mei.locator("#connection")).to_contain_text("game master")
    expect(mei.locator("#question")).to_be_hidden()


def test_a_fight_can_be_played_undone_and_redone_by_keyboard(begin):
    page = begin(sparring(), "15", "8").page
    prompt = page.locator("#prompt")
    page.keyboard.press(page.locator("#move-kick kbd").inner_text())
    expect(prompt).to_contain_text("Roll d20")
    page.keyboard.type("25\n")
    expect(page.locator("#dice-shown")).to_have_attribute("aria-invalid", "true")
    page.fill("#dice-shown", "2")
    page.keyboard.press("Enter")
    expect(prompt).to_have_text("What does Rook do?")
    expect(prompt).to_be_focused()
    page.keyboard.press("u")
    expect(prompt).to_contain_text("Roll d20")
    page.keyboard.press("U")
    expect(prompt).to_have_text("What does Rook do?")


def test_the_next_question_can_be_answered_before_the_reply_to_the_last_is_back(begin):
    page, held = begin(sparring(), "15", "8").page, []
    page.route("**/answer", lambda route: held.append(route.fetch()), times=1)
    page.keyboard.press(page.locator("#move-kick kbd").inner_text())
    expect(page.locator("#prompt")).to_contain_text("Roll d20")
    page.keyboard.type("2\n")
    expect(page.locator("#prompt")).to_have_text("What does Rook do?", timeout=5_000)
    assert len(held) == 1


def test_a_group_has_a_chance_to_win_hints_that_say_why_and_a_smart_side(server, open_page):
    orcs = {"name": "Orc", "side": "Orcs", "count": 2, "hp": 3, "ac": 10}
    al = {"name": "Al", "hp": 9, "ac": 10, "weapon": "club 1d6"}
    table = BrowserFight(server, open_page, scenario_of(al, orcs, rules="d20"), "20", "2", "1")
    page = table.page
    expect(page.locator("#chances")).to_contain_text("simulated fights", timeout=60_000)
    expect(page.locator("#chances .chances span")).to_have_text(["Al", "Orcs"])
    press(page, "Best move")
    expect(page.locator("#advice .option .effect").first).to_contain_text("Orc")
    expect(page.locator("#advice")).to_contain_text("close call")  # the orcs are alike
    table.post("settings", auto={"Orcs": "smart"})
    table.post("answer", question=asked(page), line="end")
    expect(page.locator("#lines")).to_contain_text(re.compile("Orc 1: (Punch|Grab) on Al"))
    table.post("answer", question=asked(page), line="finish")
    expect(page.locator("#question")).to_contain_text("The fight is over")
    expect(page.locator("#chances")).not_to_contain_text("best play")


def test_a_duel_shows_the_chance_to_win_its_graph_and_the_best_move(server, open_page):
    fighters = ({"name": name, "hp": 5, "ac": 10} for name in ("Al", "Bo"))
    table = BrowserFight(server, open_page, scenario_of(*fighters, rules="d20"))
    table.say("15", "8")
    # The first solve on a machine compiles the solver.
    expect(table.page.locator("#chances .chances")).to_contain_text("%", timeout=180_000)
    table.say("punch", "15", "2")
    expect(table.page.locator("#chances .graph")).to_be_visible()
    press(table.page, "Best move")
    answer(table.page, "#advice button")
    expect(table.page.locator("#advice")).to_have_count(0)
