"""A whole encounter can be run from the pages: spells, weapons, monsters and their secrets."""

# ruff: noqa: F811 (fixtures are imported, then named as arguments)

from pathlib import Path

from playwright.sync_api import expect
from web.browser import chromium, open_page, serious_faults  # noqa: F401
from web.fight_pages import answer, begin, press  # noqa: F401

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
    expect(osric.locator(f"#card-{OSRIC}")).not_to_contain_text("2 uses")
    table.say("undo")
    assert table.log() == before


def test_a_player_picks_a_weapon_and_only_the_game_master_sees_notes_and_defenses(begin):
    table = begin(led_by("Hild", "Troll"), "set Troll shaken")
    hild = table.seat(HILD)
    press(hild, "Target Troll")
    expect(table.page.locator(f"#card-{TROLL} .traits")).to_be_visible()
    expect(table.page.locator(f"#card-{TROLL}")).to_contain_text("4/fire or acid")
    expect(table.page.locator(f"#card-{TROLL} .numbers")).to_contain_text("+7/+7")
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
