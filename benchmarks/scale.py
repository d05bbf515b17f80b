"""Ten times the usual size: time and memory may grow as the job does, and no faster."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

from measure import HIPTOSS, heading, peak_megabytes, row

import hiptoss
from hiptoss.table.roster import Roster

ARTIST = {"hp": 20, "ac": 16, "base_attack": 6, "str": 16, "reflex": 7, "feats": ["Martial Artist"]}
NOISE = 1.3


def main():
    heading("Ten times the size")
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        with patch.dict(os.environ, HIPTOSS_HOME=name):
            return [fighters(home), journals(home), *rosters(home)]


def crowd(size, rules, **sheet):
    sides = [{"name": name, "side": name, "count": size // 2, **sheet} for name in ("Red", "Blue")]
    return hiptoss.Scenario(rules=rules, fighters=sides)


def cost(*arguments):
    """The processor seconds and peak megabytes of a whole command."""
    before = os.times()
    peak = peak_megabytes([*HIPTOSS, *arguments], subprocess.DEVNULL)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, peak


def growth(work, small, large):
    measured = " and ".join(f"{seconds:.1f} s, {peak:.0f} MB" for seconds, peak in (small, large))
    met = all(after <= 10 * NOISE * before for before, after in zip(small, large, strict=True))
    return row(work, measured, "10 times", met)


def fighters(home):
    def played(size):
        scenario = home / f"{size}.json"
        scenario.write_text(json.dumps(crowd(size, "martial-arts", **ARTIST).to_dict()), encoding="utf-8")
        return cost("play", scenario, "--auto", "all", "--seed", "1")

    return growth("`play` to the end, 10 and 100 fighters", played(10), played(100))


def journals(home):
    """A journal cut after any answer is whole, so the short one is the start of the long one."""
    long = home / "long.jsonl"
    with hiptoss.Fight(crowd(20, "d20", hp=10_000, ac=10, base_attack=4), seed=1, auto="all") as fight:
        fight.save(long)
    lines = long.read_bytes().splitlines(keepends=True)

    def read(answers):
        assert len(lines) > answers
        journal = home / f"{answers}.jsonl"
        journal.write_bytes(b"".join(lines[: answers + 1]))
        return cost("log", journal)

    return growth("`log` of a journal, 5,000 and 50,000 answers", read(5_000), read(50_000))


def rosters(home):
    def costs(size):
        sheet = home / f"{size}.csv"
        rows = (f"Orc {number},medium,{5 + number % 40},13,1\n" for number in range(size))
        sheet.write_text("name,size,hp,ac,base_attack\n" + "".join(rows), encoding="utf-8")
        Roster().path.unlink(missing_ok=True)
        return cost("import", sheet, "--keep"), cost("roster"), cost("roster", "--remove", "Orc 7")

    works = ("`import --keep`", "`roster`", "`roster --remove`")
    return [
        growth(f"{work}, 1,000 and 10,000 fighters", small, large)
        for work, small, large in zip(works, costs(1_000), costs(10_000), strict=True)
    ]
