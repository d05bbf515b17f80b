"""The lab: a sweep of hit points against one solve, a second core, memory over many cells, and tuning."""

import json
import tempfile
from pathlib import Path

from measure import HIPTOSS, heading, in_turns, peak_megabytes, row, run, timed

import hiptoss

ARTIST = {"hp": 45, "ac": 16, "base_attack": 6, "str": 16, "reflex": 7, "feats": ["Martial Artist"]}
DUEL = hiptoss.Scenario(fighters=[{"name": "Ana", **ARTIST}, {"name": "Bo", **ARTIST}])
LEVEL_3 = ARTIST | {"level": 3, "hp": 24, "ac": 14, "base_attack": 3, "dex": 15, "reflex": 5}
SIMULATED = ["duel", "--simulate", "--tactics", "basic"]


def main():
    heading("The lab")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return [hit_points(folder), second_core(folder), memory(folder), tuning(folder)]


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
    few, many = (
        peak_megabytes(sweep(folder, *study, f"Rook.ac={span}"), with_workers=True)
        for span in ("14", "5..24")
    )
    measured = f"{few:.0f} MB for 20 cells, {many:.0f} MB for 400"
    return row("memory of a sweep, its worker included", measured, "10% more", many <= 1.1 * few)


def tuning(folder):
    file = folder / "level-3.toml"
    mirror = hiptoss.Scenario(fighters=[{"name": name, **LEVEL_3} for name in ("Ana", "Bo")])
    file.write_text(mirror.to_toml(), encoding="utf-8")
    command = [
        *HIPTOSS,
        "lab",
        "tune",
        file,
        "Ana",
        "--at-least",
        "5",
        "--workers",
        "2",
        "--json",
        "--save-in",
    ]
    seconds, printed = timed(lambda: run([*command, tempfile.mkdtemp(dir=folder)]))
    least = min(each["after"]["value"] for each in json.loads(printed)["rows"])
    peak = peak_megabytes([*command, tempfile.mkdtemp(dir=folder)], with_workers=True)
    measured = f"{seconds:.0f} s and {peak:.0f} MB; the rarest family is {least:.1%}"
    met = seconds <= 300 and peak <= 1000 and least >= 0.05
    return row("`tune --at-least 5` of a level 3 mirror match, two cores", measured, "5 minutes, 1 GB", met)
