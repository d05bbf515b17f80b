"""The builder's gauge gives what `rate` gives, and works only while a page asks for it."""

import time

import psutil
from playwright.sync_api import expect
from web.browser import chromium, open_page, serious_faults, spills_sideways  # noqa: F401

from hiptoss import Scenario, rate

HERO = {"name": "Hero", "hp": 5, "ac": 14, "base_attack": 4, "weapon": "sword 1d8"}
RAT = {"name": "Rat", "hp": 1, "ac": 10, "weapon": "bite 1d4", "morale": 12, "notes": ["Spreads <fever>"]}


def draft_of(server, scenario):
    files = {"scenario": ("fight.toml", scenario.to_toml())}
    return server.master.post("/setup/upload", files=files).headers["location"]


def test_the_gauge_rates_a_fight_and_makes_it_even(shared_server, open_page):  # noqa: F811
    scenario = Scenario(rules="d20", fighters=[HERO, RAT])
    page = open_page(shared_server.url, phone=True)
    page.goto(shared_server.origin + draft_of(shared_server, scenario))
    gauge, rating = page.get_by_role("region", name="How hard is it?"), rate(scenario, workers=1)
    expect(gauge).to_contain_text(f"From {rating.fights:,} fights, with", timeout=60_000)
    chances = [f"{chance:.0%}" for chance in (rating.win, rating.anyone_out, rating.anyone_dead)]
    expect(gauge.locator(".chance b")).to_have_text(chances)
    expect(gauge).to_contain_text(rating.verdict, ignore_case=True)
    expect(gauge).to_contain_text(rating.cautions[0])
    expect(gauge).to_contain_text("Ignored: Rat: Spreads <fever>")
    assert (serious_faults(page), spills_sideways(page)) == ([], False)

    gauge.get_by_role("button", name="How many of Rat make it even?").click()
    gauge.get_by_role("button", name="Make it ").click(timeout=60_000)
    expect(gauge).to_contain_text("An even fight", timeout=60_000)
    page.get_by_label("How many").last.fill("1")
    expect(gauge.locator(".chance b")).to_have_text(chances)


def test_a_rating_ends_when_its_draft_changes_and_when_nobody_asks(server):
    armies = [HERO | {"count": 40, "hp": 500}, RAT | {"count": 40, "hp": 500}]
    draft = draft_of(server, Scenario(rules="d20", fighters=armies))

    def workers():
        return set(psutil.Process(server.pid).children(recursive=True))

    def wait_until(condition, *, asking):
        deadline = time.monotonic() + 30
        while not (result := condition()):
            assert time.monotonic() < deadline
            if asking:
                assert 'data-rating="running"' in server.master.get(f"{draft}/gauge").text
            time.sleep(0.05)
        return result

    first = wait_until(workers, asking=True)
    server.master.post(draft, data={"count.2": "41"})
    wait_until(lambda: (now := workers()) and not now & first, asking=True)
    wait_until(lambda: not workers(), asking=False)


def test_the_gauge_shows_no_slim_chance_as_none_and_says_whose_spells_it_ignored(shared_server):
    witch = RAT | {"name": "Witch", "weapon": "bite 2d6", "notes": ["cackles", "spells: fireball"]}
    scenario = Scenario(rules="d20", fighters=[HERO | {"hp": 7}, witch])
    draft, deadline = draft_of(shared_server, scenario), time.monotonic() + 60
    while 'data-rating="finished"' not in (gauge := shared_server.master.get(f"{draft}/gauge").text):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert "Ignored: the spells of Witch, and 1 more" in gauge
    assert 0 < rate(scenario, workers=1).anyone_dead < 0.005
    assert "<b>&lt;1%</b>" in gauge
