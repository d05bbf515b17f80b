"""The lab: a sweep of hit points against one solve, a second core, and memory over many cells."""

import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from measure import HIPTOSS, heading, in_turns, row, run

import hiptoss

ARTIST = {"hp": 45, "ac": 16, "base_attack": 6, "str": 16, "reflex": 7, "feats": ["Martial Artist"]}
DUEL = hiptoss.Scenario(fighters=[{"name": "Ana", **ARTIST}, {"name": "Bo", **ARTIST}])
SIMULATED = ["duel", "--simulate", "--tactics", "basic"]


def main():
    heading("The lab")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return [hit_points(folder), second_core(folder), memory(folder)]


def sweep(folder, *arguments):
    """The command, with no saved cell to start from."""
    return [*HIPTOSS, "lab", "sweep", *arguments, "--json", "--save-in", tempfile.mkdtemp(dir=folder)]


def hit_points(folder):
    file = folder / "duel.toml"
    file.write_text(DUEL.to_toml(), encoding="utf-8")
    swept, solved = in_turns(
        lambda: run(sweep(folder, file, "Ana.hp=6..45", "Bo.hp=6..45")),
        lambda: run([*HIPTOSS, "solve", file]),
        repeats=3,
    )
    measured = f"{swept / solved:.2f} times ({swept:.1f} s and {solved:.1f} s)"
    work = "a 40 by 40 sweep of hit points against one `solve` at 45 each, whole commands"
    return row(work, measured, "1.5 times", swept <= 1.5 * solved)


def second_core(folder):
    study = [*SIMULATED, "Mei.ac=5..20", "--fights", "10000000"]
    one, two = in_turns(
        lambda: run(sweep(folder, *study, "--workers", "1")),
        lambda: run(sweep(folder, *study, "--workers", "2")),
        repeats=3,
    )
    measured = f"{one / two:.2f} times ({one:.1f} s and {two:.1f} s)"
    return row(
        "a simulated sweep of 16 cells, two cores against one", measured, "1.6 times", one >= 1.6 * two
    )


def memory(folder):
    study = [*SIMULATED, "Mei.ac=5..24", "--fights", "1000", "--workers", "1"]
    few, many = (peak_megabytes(sweep(folder, *study, f"Rook.ac={span}")) for span in ("14", "5..24"))
    measured = f"{few:.0f} MB for 20 cells, {many:.0f} MB for 400"
    return row("memory of a sweep, its worker included", measured, "10% more", many <= 1.1 * few)


def peak_megabytes(command):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        parent, peak = psutil.Process(process.pid), 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children())))
            time.sleep(0.05)
    assert process.returncode == 0, command
    return peak / 1e6
