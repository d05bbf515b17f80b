"""A whole encounter can be run from the pages: spells, weapons, monsters and their secrets."""

# ruff: noqa: F811 (fixtures are imported, then named as arguments)

import re
from collections import Counter
from pathlib import Path

from playwright.sync_api import expect
from web.browser import chromium, open_page, serious_faults  # noqa: F401
from web.fight_pages import answer, asked, begin, press  # noqa: F401

from hiptoss import Scenario, load_scenario

ENCOUNTER = load_scenario(Path(__file__).with_name("party_and_beasts.toml"))
HILD, OSRIC, MAUD, PIP, BEAR, TROLL = range(6)


def led_by(*first):
    order = dict.fromkeys((*first, *(fighter.name for fighter in ENCOUNTER.cast)))
    return Scenario.from_dict(ENCOUNTER.to_dict() | {"start": {"order": list(order)}})


def test_a_fireball_on_four_is_three_taps_on_a_phone_and_one_undo(begin):
    table = begin(led_by("Osric"), dice="rolled")
    osric, before = table.seat(OSRIC), table.log()
    press(osric, "Fireball")
    press(osric, "4 × Skeleton")
    expect(osric.get_by_role("checkbox", name="Troll")).to_be_disabled()
    assert serious_faults(osric) == []
    answer(osric, "dialog[open] .primary")
    assert [f"Skeleton {number} takes" in table.log() for number in range(1, 5)] == [True] * 4
    expect(osric.locator(f"#card-{OSRIC}")).to_contain_text("Fireball (1 left)")
    table.say("undo")
    assert table.log() == before


def test_a_player_picks_a_weapon_and_only_the_game_master_sees_notes_and_defenses(begin):
    table = begin(led_by("Hild", "Troll"), "set Troll shaken")
    hild = table.seat(HILD)
    press(hild, "Target Troll")
    expect(table.page.locator(f"#card-{TROLL} .traits")).to_be_visible()
    expect(table.page.locator(f"#card-{TROLL}")).to_contain_text("4/fire or acid")
    expect(table.page.locator(f"#card-{TROLL} .numbers")).to_contain_text("Attack+7/+7")
    answer(hild, ".option:has-text('flail')")
    table.say("1", "end")
    assert "Hild: flail on Troll" in table.log()
    expect(table.page.locator("#notes")).to_contain_text("he rends")
    assert "fire or acid" not in hild.content()
    table.post("settings", revealed=True)
    expect(hild.locator(f"#card-{TROLL}")).to_contain_text("4/fire or acid")
    assert "rends" not in hild.content()


def test_a_player_delays_comes_back_and_does_something_else_from_his_phone(begin):
    table = begin(led_by("Hild", "Troll", "Wolf"))
    hild = table.seat(HILD)
    answer(hild, "#delay")
    expect(hild.locator("#prompt")).to_have_text("Waiting for Troll's move")
    answer(hild, "#delaying button")
    table.say("end")
    press(hild, "Something else")
    hild.fill("#other-note", "bars the door")
    answer(hild, "dialog[open] .primary")
    expect(hild.locator("#prompt")).to_have_text("Waiting for Wolf's move")
    expect(hild.locator("#toast")).to_be_empty()
    assert "Hild: bars the door" in table.log()


# What each fighter means to do in rounds 1, 2 and 3: a button, and on whom.
PLANS = {
    "Hild": [("longsword", "Troll"), ("flail", "Skeleton 1"), ("longsword", "Troll")],
    "Osric": [("Fireball", "4 × Skeleton"), ("Acid dart", "Troll"), ("Acid dart", "Troll")],
    "Maud": [("Bless", ""), ("mace", "Ghoul"), ("Cure", "Pip")],
    "Pip": [("shortbow", "Wolf"), ("dagger", "Beaked bear"), ("dagger", "Beaked bear")],
    "Beaked bear": [("Attack", "Hild"), ("Attack", "Osric"), ("Attack", "Osric")],
    "Troll": [("Attack", "Hild")] * 3,
    "Ghoul": [("Attack", "Maud")] * 3,
    "Wolf": [("Attack", "Pip")] * 3,
    "Snake": [("Attack", "Pip")] * 3,
    "Skeleton": [("Attack", "Maud")] * 3,
}


def make_move(page, button, target):
    """Taps the planned move, or else what a grapple leaves. Returns the taps that it took."""
    taps = []

    def tap(locator):
        page.evaluate("document.body.classList.remove('settling')")  # no need to wait out a double tap
        taps.append(locator.first.click())

    before, token = asked(page), page.locator("#mat [aria-pressed=false]", has_text=target)
    if target and token.count():
        tap(token)
        expect(page.locator("#picked")).to_contain_text(target)
    offered = [page.locator("#question button", has_text=each) for each in (button, "Escape", "End turn")]
    tap(next(each for each in offered if each.count()))
    if "×" in target and page.locator("dialog[open]").count():
        tap(page.locator("dialog[open] .groups button"))
    if page.locator("dialog[open]").count():
        tap(page.locator("dialog[open] :is(.primary, .option)"))
    expect(page.locator("#table")).not_to_have_attribute("data-asked", before)
    return len(taps)


def test_three_rounds_against_beasts_need_an_override_in_at_most_one_turn_in_ten(begin):
    table = begin(ENCOUNTER, dice="rolled")
    phones = {"Hild": table.seat(HILD), "Osric": table.seat(OSRIC)}
    turns, overruled, attacks = set(), set(), []
    while (now := re.match(r"Round (\d): (.+)'s turn", table.page.inner_text("#heading"))) and now[1] != "4":
        turn, name = now.groups(), now[2]
        button, target = PLANS[name.rstrip(" 1234")][int(now[1]) - 1]
        # The rules know neither where anyone stands, nor what the troll's note says.
        if turn == ("2", "Pip") and turn not in turns:
            table.say("set Beaked bear flanked for 2")
            overruled.add(turn)
        turns.add(turn)
        page = phones.get(name, table.page)
        expect(page.locator("#table")).to_have_attribute("data-asked", asked(table.page))
        taps = make_move(page, button, target)
        expect(table.page.locator("#table")).to_have_attribute("data-asked", asked(page))
        attacks += [taps] * (button not in ("Fireball", "Bless", "Cure"))
        so_far = table.log().rpartition("Troll's turn")[2]
        if name == "Troll" and so_far.count("Troll's attack") == so_far.count("Troll's damage") == 2:
            table.say("damage Hild 2d6+8")
            overruled.add(turn)
    print(
        f"{len(overruled)} of {len(turns)} turns needed an override; taps for an attack: {Counter(attacks)}"
    )
    assert len(turns) >= 25
    assert len(overruled) <= len(turns) / 10
    assert max(attacks) == 2
