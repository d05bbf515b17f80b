"""Whole commands, against the same commands in the first release. It needs this repository's history."""

import io
import os
import subprocess
import tarfile
import tempfile
from pathlib import Path

from measure import HIPTOSS, ROOT, forget, heading, in_turns, row, timed

import hiptoss

RELEASE_1 = "f3f9867"

BRAWL = [
    "simulate",
    "tavern-brawl",
    "--fights",
    "5000",
    "--tactics",
    "greedy",
    "--workers",
    "1",
    "--seed",
    "1",
]


class Program:
    """One version of hiptoss, with a cache of its own."""

    def __init__(self, source, cache):
        self.cache = cache
        self.environment = os.environ | {"PYTHONPATH": str(source), "HIPTOSS_CACHE": str(cache)}

    def run(self, *arguments, unseen=False):
        if unseen:
            forget(self.cache)
        command = [*HIPTOSS, *arguments]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, check=True
        ).stdout


def programs(folder):
    """Returns the first release and the present one."""
    archive = subprocess.run(["git", "archive", RELEASE_1, "src"], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
    return Program(folder / "src", folder / "old-cache"), Program(ROOT / "src", folder / "new-cache")


def faster(work, old, new, target):
    return row(
        work, f"{old / new:.1f} times ({new:.2f} s and {old:.2f} s)", f"{target} times", old >= target * new
    )


def main():
    heading(f"Whole commands against commit {RELEASE_1}")
    with tempfile.TemporaryDirectory() as name:
        both = programs(Path(name))

        def seconds(work, repeats=7):
            return in_turns(*(lambda each=each: work(each) for each in both), repeats=repeats)

        first, answers = zip(
            *(timed(lambda each=each: each.run("solve", "duel")) for each in both), strict=True
        )
        assert answers[0] == answers[1]
        unseen = seconds(lambda each: each.run("solve", "duel", unseen=True))
        files = {each: with_other_hit_points(Path(name)) for each in both}
        return [
            faster("`solve duel`, not seen before", *unseen, 2),
            faster("the same again", *seconds(lambda each: each.run("solve", "duel")), 5),
            faster("with other hit points", *seconds(lambda each: each.run("solve", next(files[each]))), 5),
            faster(
                "`lab feats duel Mei`",
                *seconds(lambda each: each.run("lab", "feats", "duel", "Mei", unseen=True), 3),
                4,
            ),
            faster(
                "`simulate tavern-brawl`, 5,000 greedy fights, one core",
                *seconds(lambda each: each.run(*BRAWL), 3),
                10,
            ),
            faster("compiling before the first `solve`", first[0] - unseen[0], first[1] - unseen[1], 2),
        ]


def with_other_hit_points(folder):
    written = hiptoss.load_scenario("duel").to_dict()
    for change in (-3, -2, -1, 1, 2, 3, 4):
        fighters = [sheet | {"hp": sheet["hp"] + change} for sheet in written["fighters"]]
        file = folder / f"duel{change}.toml"
        file.write_text(
            hiptoss.Scenario.from_dict(written | {"fighters": fighters}).to_toml(), encoding="utf-8"
        )
        yield file
