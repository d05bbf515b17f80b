"""A party fights beasts for three rounds, on a laptop and two phones, and the overrides are counted.

It is too slow for every run of the tests, so it is run by name: pytest -s tests/web/encounter_trial.py
"""

# ruff: noqa: F811 (fixtures are imported, then named as arguments)

import re
from collections import Counter

from playwright.sync_api import expect
from web.browser import chromium, open_page  # noqa: F401
from web.fight_pages import asked, begin  # noqa: F401
from web.test_pages_encounter import ENCOUNTER, HILD, OSRIC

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
