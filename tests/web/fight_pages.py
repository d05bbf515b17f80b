"""These helpers open a fight in the browsers of its game master and players."""

import secrets

import pytest
from playwright.sync_api import Page, expect

from hiptoss import Fight, Scenario, load_scenario

expect.set_options(timeout=15_000)

ARTIST = {"ac": 12, "base_attack": 4, "str": 14, "feats": ["Martial Artist"]}


def scenario_of(*fighters, rules="martial-arts"):
    return Scenario.from_dict({"rules": rules, "title": "A test", "fighters": list(fighters)})


def sparring(hp=12):
    return scenario_of({"name": "Mei", "hp": hp, **ARTIST}, {"name": "Rook", "hp": hp, **ARTIST})


def connected(page: Page) -> Page:
    expect(page.locator("body")).to_have_attribute("data-connection", "online")
    return page


def asked(page: Page) -> str:
    return page.locator("#table").get_attribute("data-asked")


def press(page: Page, name: str, *, exact=False) -> None:
    page.get_by_role("button", name=name, exact=exact).click()


def answer(page: Page, selector: str) -> None:
    """Clicks, and waits for the next question."""
    before = asked(page)
    page.locator(selector).first.click()
    expect(page.locator("#table")).not_to_have_attribute("data-asked", before)


class BrowserFight:
    """`page` is the game master's. `lines` are played before anyone looks."""

    def __init__(self, server, open_page, scenario, *lines, dice="typed", **device):
        self.server, self._open_page = server, open_page
        name = f"fight-{secrets.token_hex(4)}"
        journal = server.home / "fights" / f"{name}.jsonl"
        journal.parent.mkdir(parents=True, exist_ok=True)
        scenario = load_scenario(scenario) if isinstance(scenario, str) else scenario
        with Fight(scenario, seed=1, dice=dice, save=journal) as fight:
            for line in lines:
                fight.answer(line)
        self.base = f"/fight/{name}"
        self.page = self.master(**device)

    def master(self, **device) -> Page:
        key = self.server.url.partition("?")[2]
        return connected(self._open_page(f"{self.server.origin}{self.base}?{key}", **device))

    def post(self, route, **body):
        return self.server.master.post(f"{self.base}/{route}", json=body).raise_for_status().json()

    def link(self, fighter) -> str:
        return self.post("seat", fighter=fighter)["link"]

    def seat(self, fighter, *, phone=True, **device) -> Page:
        return connected(self._open_page(self.link(fighter), phone=phone, **device))

    def say(self, *lines) -> None:
        """Types lines as from another of the game master's devices."""
        for line in lines:
            now = self.post("answer", question=asked(self.page), line=line)["question"]
            expect(self.page.locator("#table")).to_have_attribute("data-asked", now)

    def log(self) -> str:
        return self.server.master.get(f"{self.base}/log").text


@pytest.fixture
def begin(shared_server, open_page):
    return lambda *arguments, **options: BrowserFight(shared_server, open_page, *arguments, **options)
