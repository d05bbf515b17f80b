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
# These have conditions, timers, saves, an area spell, defenses and morale.
MONSTER = {
    "hp": 20,
    "ac": 14,
    "base_attack": 3,
    "weapon": "sword 1d8 on hit (shaken for 3, will 13)",
    "actions": ["Blast: 1d6 fire, sickened for 2, reflex 13 half, 4 targets, 1 use"],
    "dr": "1/silver",
    "fast_healing": 1,
    "morale": 12,
}
# The tactic takes an action first, so that each fighter casts his spell.
CASTING = {"tactics": {"basic": {"moves": ["use", "attack", "end"]}}}
NOISE = 1.3


def main():
    heading("Ten times the size")
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        with patch.dict(os.environ, HIPTOSS_HOME=name):
            return [*fighters(home), journals(home), *rosters(home)]


def crowd(size, rules, house_rules=None, **sheet):
    sides = [{"name": name, "side": name, "count": size // 2, **sheet} for name in ("Red", "Blue")]
    return hiptoss.Scenario(rules=rules, house_rules=house_rules or {}, fighters=sides)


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
    """A larger fight has more answers, so what has to stay level is the time of one."""
    scenario, journal = home / "crowd.json", home / "crowd.jsonl"

    def played(fight, *flags):
        """Returns the least seconds of three runs, the peak megabytes and the number of answers."""
        scenario.write_text(json.dumps(fight.to_dict()), encoding="utf-8")
        runs = []
        for _ in range(3):
            journal.unlink(missing_ok=True)
            runs.append(cost("play", scenario, "--seed", "1", "--save", journal, *flags))
        return *min(runs), journal.read_bytes().count(b'{"answer":')

    def compared(kind, rules, **sheet):
        start_up, _, _ = played(crowd(2, rules, **sheet), "--dice", "typed")
        figures, per_answer = [], []
        for size in (20, 200):
            seconds, peak, answers = played(crowd(size, rules, **sheet), "--auto", "all")
            figures.append(f"{seconds - start_up:.2f} s for {answers:,} answers, {peak:.0f} MB")
            per_answer.append((seconds - start_up) / answers)
        ratio = per_answer[1] / per_answer[0]
        measured = f"{' and '.join(figures)}: {ratio:.1f} times for an answer"
        return row(f"`play`, less start-up, 20 and 200 {kind}", measured, "about 1", ratio <= NOISE)

    return [
        compared("martial artists", "martial-arts", **ARTIST),
        compared("monsters with abilities", "d20", house_rules=CASTING, **MONSTER),
    ]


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
