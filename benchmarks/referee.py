"""The referee: start-up, the time to an answer and to a menu, and memory in a long fight."""

import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from random import Random

from measure import HIPTOSS, heading, in_turns, peak_megabytes, row, run, timed

import hiptoss
from hiptoss.core.machine import MoveChoice
from hiptoss.table.display import menu
from hiptoss.table.parser import commands
from hiptoss.table.referee import Referee

ANSWERS = 5000
ARTIST = {"hp": 10_000, "ac": 16, "base_attack": 6, "str": 16, "reflex": 7, "feats": ["Martial Artist"]}
LONG_DUEL = hiptoss.Scenario(fighters=[{"name": "Ana", **ARTIST}, {"name": "Bo", **ARTIST}])


def main():
    heading("The referee")
    typed, seconds = long_fight()
    return [start_up(), answers(seconds), menus(), crowded_menu(), memory(typed)]


def start_up():
    odds, imports = in_turns(
        lambda: run([*HIPTOSS, "odds", "duel", "Mei", "kick"]),
        lambda: run([sys.executable, "-c", "import typer, rich.console, pydantic"]),
        repeats=15,
    )
    measured = f"{odds / imports:.1f} times ({odds * 1000:.0f} ms and {imports * 1000:.0f} ms)"
    return row(
        "`odds`, the whole command, against importing its libraries", measured, "3 times", odds <= 3 * imports
    )


def long_fight():
    """Random legal answers, and the time that each took to read, play and narrate."""
    random, fight, typed, seconds = Random(1), hiptoss.Fight(LONG_DUEL, seed=1), [], []
    for _ in range(ANSWERS + 50):
        typed.append(random.choice(fight.question.options))
        seconds.append(timed(lambda: fight.answer(typed[-1]))[0])
    return typed, seconds


def answers(seconds):
    early, late = (statistics.median(part) * 1000 for part in (seconds[:100], seconds[-100:]))
    measured = f"{early:.2f} ms at the start, {late:.2f} ms around the 5,000th"
    return row("an answer, disk aside", measured, "20 ms", max(early, late) < 20)


def menus():
    grapple = LONG_DUEL.to_dict() | {"start": {"order": ["Ana", "Bo"], "grappling": [["Ana", "Bo"]]}}
    state = Referee.begin(hiptoss.Scenario.from_dict(grapple)).state
    assert isinstance(state.question, MoveChoice)
    seconds, items = timed(lambda: menu.move_menu(state))
    return row(
        f"a first menu of {len(items)} moves with odds", f"{seconds * 1000:.0f} ms", "100 ms", seconds < 0.1
    )


def crowded_menu():
    """The slowest first menu of the bundled encounter's party, with wolves added until there are 20."""
    written = hiptoss.load_scenario("beasts").to_dict()
    written["fighters"][-1] |= {"count": 14, "hp_each": None}
    slowest = 0
    for sheet in written["fighters"][:4]:
        referee = Referee.begin(hiptoss.Scenario.from_dict(written), dice="typed")
        referee.answer(commands.read(referee.state, f"order {sheet['name']}"))
        assert len(referee.state.present) == 20
        slowest = max(slowest, timed(partial(menu.move_menu, referee.state))[0])
    return row("a first menu with 20 fighters", f"{slowest * 1000:.0f} ms", "100 ms", slowest < 0.1)


def memory(typed):
    with tempfile.TemporaryDirectory() as name:
        scenario, script = Path(name, "long.toml"), Path(name, "answers.txt")
        scenario.write_text(LONG_DUEL.to_toml(), encoding="utf-8")
        script.write_text("\n".join(typed), encoding="utf-8")
        with script.open() as stdin:
            play = [*HIPTOSS, "play", scenario, "--seed", "1", "--save", Path(name, "long.jsonl")]
            peak = peak_megabytes(play, stdin)
    return row("memory of `play` over 5,000 answers", f"{peak:.0f} MB", "100 MB", peak < 100)
