"""The web table: the time from an answer to the last of its fight's screens, and the server's memory.

Each fight is watched by its game master, the shared screen and six phones, and gets an answer about
once a second, which is several times the pace of a real table. All of it runs over loopback,
first directly and then through a reverse proxy.
"""

import asyncio
import os
import re
import runpy
import ssl
import statistics
import subprocess
import tempfile
import time
from contextlib import AsyncExitStack, closing, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import httpx
import psutil
from measure import HIPTOSS, ROOT, heading, row

import hiptoss
from hiptoss.sheets import load_scenario
from hiptoss.table.referee import Referee

# The tests' proxy is loaded by its path, as their package has the name of this module.
CADDY, MISSING, Proxy = map(
    runpy.run_path(str(ROOT / "tests/web/proxy.py")).get, ("CADDY", "MISSING", "Proxy")
)

FIGHTS, PHONES, ANSWERS = 10, 6, 15  # answers for each fight, in each of two runs
EXAMPLES = ("tavern-brawl", "goblins")


def main():
    hiptoss.solve("duel").to_dict()  # compiles the kernels, so that a solve is what runs beside the fights
    heading("The web table")
    met = measure("", 100)
    if not CADDY:
        return [*met, row("through Caddy, with TLS", MISSING, "150 ms", False)]
    with tempfile.TemporaryDirectory() as folder, closing(Proxy(Path(folder))) as proxy:
        return met + measure("through Caddy, with TLS: ", 150, proxy)


def measure(route, target, proxy=None):
    with tempfile.TemporaryDirectory() as home:
        scripts = [
            saved_fight(Path(home), n, sturdy(EXAMPLES[n % len(EXAMPLES)], hp=500)) for n in range(FIGHTS)
        ]
        scripts.append(saved_fight(Path(home), FIGHTS, crowd()))
        save(Path(home), "duel", sturdy("duel", hp=150))
        with serving(home, proxy) as (address, server):
            playing = asyncio.wait_for(play(address, server, scripts), 240)
            crowded, quiet, solving, megabytes = asyncio.run(playing)
    return [
        delays(f"{route}an answer to all 8 screens, in one fight of 20 fighters", crowded, target),
        delays(f"{route}an answer to all 8 screens, in {FIGHTS} fights at once", quiet, target),
        delays(f"{route}the same while a duel is being solved", solving, target),
        row(f"{route}the server's memory, solver aside", f"{megabytes:.0f} MB", "200 MB", megabytes < 200),
    ]


def delays(work, seconds, target):
    median, late = statistics.median(seconds) * 1000, statistics.quantiles(seconds, n=20)[-1] * 1000
    measured = f"{late:.0f} ms at the 95th percentile, {median:.0f} ms median"
    return row(work, measured, f"{target} ms", late < target)


def sturdy(example, hp):
    written = load_scenario(example).to_dict()
    return hiptoss.Scenario.from_dict(written | {"fighters": [f | {"hp": hp} for f in written["fighters"]]})


def save(home, name, scenario, seed=0):
    Referee.begin(scenario, seed=seed, save=home / "fights" / f"{name}.jsonl").close()


def crowd():
    heroes = {"name": "Hero", "side": "Heroes", "count": 4, "str": 14, "feats": ["Martial Artist"]}
    guards = {"name": "Guard", "side": "Guards", "count": 16, "weapon": {"damage": "1d6"}}
    sheets = [each | {"hp": 500, "ac": 12, "base_attack": 4} for each in (heroes, guards)]
    return hiptoss.Scenario(rules="martial-arts", fighters=sheets)


def saved_fight(home, number, scenario):
    """Returns random legal answers for it: the same seed rolls the same dice here as in the server."""
    save(home, number, scenario, seed=number)
    random, fight, script = Random(number), hiptoss.Fight(scenario, seed=number), []
    while len(script) < 2 * ANSWERS:
        line = random.choice(fight.question.options)
        try:
            fight.answer(line)
        except hiptoss.AmbiguousAnswerError as error:
            line += f" {random.choice(error.candidates)}"
            fight.answer(line)
        script.append(line)
    return script, len(scenario.cast)


class Address(NamedTuple):
    origin: str
    key: str
    tls: ssl.SSLContext | None


@contextmanager
def serving(home, proxy):
    command = [
        *HIPTOSS,
        "serve",
        "--no-browser",
        "--port",
        "0",
        *(["--public-url", proxy.origin] if proxy else []),
    ]
    environment = os.environ | {"HIPTOSS_HOME": home}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            port, key = re.search(r":(\d+)/\?key=(\S+)", process.stdout.readline()).groups()
            address = Address(f"http://127.0.0.1:{port}", key, None)
            if proxy:
                proxy.start(port)
                address = Address(proxy.origin, key, proxy.trust)
            yield address, psutil.Process(process.pid)
        finally:
            process.terminate()


class Screen:
    """A bare connection: eighty of httpx's, in one process, would take longer than the server does."""

    async def watch(self, request, tls, stack):
        self._reader, writer = await asyncio.open_connection(
            request.url.host, request.url.port, ssl=tls, limit=2**20
        )
        stack.callback(writer.close)
        headers = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        # Under HTTP/1.1 a proxy might begin a new chunk in the middle of the question's id.
        writer.write(f"GET {request.url.path}?lean HTTP/1.0\r\n{headers}\r\n".encode())
        return self

    async def shown(self, asked=r'[^"]+'):
        """Reads on to the end of the update that shows that question, and returns its id."""
        wanted = f'data-asked="({asked})"'.encode()
        while not (found := re.search(wanted, await self._reader.readuntil(b"\n\n"))):
            pass
        return found[1].decode()


class Table:
    def __init__(self, address, name, stack):
        self._address, self._base, self._stack = address, f"/fight/{name}", stack
        self._http = httpx.AsyncClient(
            base_url=address.origin, verify=address.tls or False, trust_env=False, timeout=60
        )

    async def sit(self, seats):
        await self._stack.enter_async_context(self._http)
        await self._http.get("/", params={"key": self._address.key})
        links = [(await self._post("seat", fighter=fighter))["link"] for fighter in seats]
        streams = [self._http.build_request("GET", f"{base}/stream") for base in (self._base, *links)]
        self._screens = [await Screen().watch(stream, self._address.tls, self._stack) for stream in streams]
        (self._asked,) = {await screen.shown() for screen in self._screens}
        return self

    async def say(self, line):
        start = time.perf_counter()
        self._asked = (await self._post("answer", question=self._asked, line=line))["question"]
        for screen in self._screens:
            await screen.shown(self._asked)
        return time.perf_counter() - start

    async def play(self, lines, random):
        seconds = []
        for line in lines:
            await asyncio.sleep(random.uniform(0, 2))
            seconds.append(await self.say(line))
        return seconds

    async def _post(self, route, **body):
        return (await self._http.post(f"{self._base}/{route}", json=body)).raise_for_status().json()


async def play(address, server, scripts):
    async def run(part):
        plays = (
            table.play(script[part], random) for table, (script, _) in zip(tables, scripts, strict=False)
        )
        return [each for seconds in await asyncio.gather(*plays) for each in seconds]

    def seated(number, stack):
        phones = (phone % scripts[number][1] for phone in range(PHONES))
        return Table(address, number, stack).sit([None, *phones])

    random = Random(1)
    async with AsyncExitStack() as stack:
        crowded = await (await seated(FIGHTS, stack)).play(scripts[FIGHTS][0], random)

    async with AsyncExitStack() as stack:
        tables = [await seated(number, stack) for number in range(FIGHTS)]
        quiet = await run(slice(ANSWERS))

        editing = asyncio.create_task(keep_solving(await Table(address, "duel", stack).sit([]), server))
        solving = await run(slice(ANSWERS, None))
        assert not editing.done(), editing.exception()
        assert server.children(), "no solver ran"
        editing.cancel()
        return crowded, quiet, solving, server.memory_info().rss / 1e6


async def keep_solving(duel, server):
    """Whenever the solver rests, a changed sheet makes it begin again."""
    before, worked, ac = 0, None, 10
    while True:
        await asyncio.sleep(0.2)
        newest = max(server.children(), key=psutil.Process.create_time, default=None)  # the others estimate
        with suppress(psutil.NoSuchProcess):
            before, worked = worked, newest and newest.cpu_times().user
        if worked == before:
            await duel.say(f"edit Rook ac={(ac := ac + 1)}")


if __name__ == "__main__":
    main()
