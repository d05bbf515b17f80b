"""These players and game masters speak plain HTTP, and read their streams."""

import re
import tomllib
from contextlib import contextmanager
from itertools import count, islice

import httpx

from hiptoss import Scenario
from hiptoss.table.referee import Referee

OGRE = """
title = "The ogre"

[[fighters]]
name = "Mei"
level = 6
hp = 900
ac = 16
base_attack = 6
str = 16
feats = ["Martial Artist"]

[[fighters]]
name = "Ogre"
hp = 137
ac = 43
base_attack = 29
reflex = 47
waive_prerequisites = true
feats = ["Improved Unarmed Strike", "Improved Grapple"]
attack_bonus = 31
unarmed_damage = "2d6"

[start]
order = ["Mei", "Ogre"]
"""
MEI, THE_OGRE = 0, 1
PUNCH = {"kind": "move", "move": "punch"}

_numbers = count(1)


class Client:
    """A client is one viewer of one fight."""

    def __init__(self, http, base):
        self.http = http
        self.base = base

    def get(self, route="", **options):
        return self.http.get(self.base + route, **options)

    def post(self, route, **body):
        return self.http.post(f"{self.base}/{route}", json=body)

    @contextmanager
    def stream(self, query=""):
        """Yields each event as its name and its text."""
        with self.http.stream("GET", f"{self.base}/stream{query}") as response:
            assert response.status_code == 200
            yield _events(response.iter_lines())

    def live(self):
        with self.stream() as events:
            return next(events)[1]

    @property
    def asked(self):
        return re.search(r'data-asked="([^"]+)"', self.live())[1]

    @property
    def log(self):
        return self.get("/log").text

    def answer(self, answer):
        return self.post("answer", question=self.asked, answer=answer)

    def say(self, *lines):
        asked = self.asked
        for line in lines:
            reply = self.post("answer", question=asked, line=line)
            assert reply.status_code == 200, reply.text
            asked = reply.json()["question"]

    def seat(self, fighter):
        """Returns a phone, which has none of the game master's cookies."""
        link = httpx.URL(self.post("seat", fighter=fighter).json()["link"])
        return Client(stranger(self.http.base_url), link.path)


def stranger(origin):
    return httpx.Client(base_url=origin, trust_env=False, timeout=30, verify=False)  # no certificates to load


def saved_fight(server, scenario=OGRE, **settings):
    """Begins a fight as the terminal would, and returns the game master's client for it."""
    name = f"fight-{next(_numbers)}"
    path = server.home / "fights" / f"{name}.jsonl"
    Referee.begin(Scenario.from_dict(tomllib.loads(scenario)), seed=1, save=path, **settings).close()
    master = Client(server.master, f"/fight/{name}")
    master.journal = path
    return master


def until(events, wanted):
    """Returns the text of the first event that has that in it. Beats bound the wait."""
    beats = 0
    for name, text in events:
        if wanted in text:
            return text
        beats += name == "beat"
        assert beats < 20, f"{wanted} never came"
    raise AssertionError(f"the stream ended before {wanted}")


def why_ended(events, kind="closed"):
    """Returns why the stream was closed or paused, or None if it just ended."""
    return dict(islice(events, 20)).get(kind)


def _events(lines):
    name, data = "", []
    for line in lines:
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line:
            data.append(line.removeprefix("data: "))
        else:
            yield name, "\n".join(data)
            data = []
