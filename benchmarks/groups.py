"""How well the tactic smart plays, and how long a rating and a hint take."""

import json
import runpy
import tempfile
from pathlib import Path

from measure import HIPTOSS, ROOT, heading, peak_megabytes, row, timed

import hiptoss

given_away = runpy.run_path(str(ROOT / "tests/given_away.py"))["given_away"]


def fighter(name, side, hp, ac, base_attack, **keys):
    return {"name": name, "side": side, "hp": hp, "ac": ac, "base_attack": base_attack} | keys


def fight(*fighters, rules="d20", **keys):
    return hiptoss.Scenario.from_dict({"rules": rules, "fighters": list(fighters)} | keys)


def small_fights():
    """Yields fights that can be solved. Smart was tuned on the cases and the examples only."""
    for line in (ROOT / "tests/cases/groups.jsonl").read_text(encoding="utf-8").splitlines():
        yield json.loads(line)["name"], hiptoss.Scenario.from_dict(json.loads(line)["scenario"])
    yield from ((name, hiptoss.load_scenario(name)) for name in ("duel", "wrestler-vs-swordsman"))
    yield "a wolf and a snake", fight(
        fighter("Ranger", "A", 18, 15, 3, str=14, weapons=["sword 1d8+2", "knife 1d4+2 light"]),
        fighter("Wolf", "B", 7, 13, 1, str=13, unarmed=False, routine=["bite 1d6+1 trip"]),
        fighter("Snake", "B", 8, 13, 2, str=15, constrict="1d3+2", routine=["bite 1d3 grab medium"]),
    )  # fmt: skip
    yield "a sneak and a skeleton", fight(
        fighter("Thief", "A", 8, 14, 1, sneak="1d6", weapon="dagger 1d4 light piercing"),
        fighter("Priest", "A", 9, 15, 1, weapon="mace 1d6+1 bludgeoning"),
        fighter("Bones", "B", 7, 13, 1, dr="3/bludgeoning", weapon="blade 1d6"),
        fighter("Cultist", "B", 7, 12, 1, weapon="knife 1d4+1 light"),
    )  # fmt: skip
    yield "a ghoul", fight(
        fighter("Guard", "A", 7, 14, 1, count=2, weapon="spear 1d6+1"),
        fighter("Ghoul", "B", 13, 14, 2, weapon="claw 1d4+1 light on hit (paralyzed for 2, fortitude 12)"),
    )  # fmt: skip


def party_against(*foes):
    party = [each.to_dict() for each in hiptoss.load_scenario("beasts").fighters if each.side == "Party"]
    written = {"rules": "martial-arts", "rulings": {"rescue": "on", "throw-size": "one-larger"}}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "fight.json")
        others = [{"from": name, "side": "Foes", "count": count} for name, count in foes]
        file.write_text(json.dumps(written | {"fighters": party + others}), encoding="utf-8")
        return hiptoss.load_scenario(file)


def gain_over(tactic, scenario, fights=300):
    """Returns how much more often each side wins with smart than with the tactic, which the others keep."""
    usual = hiptoss.simulate(scenario, fights, tactics=tactic, seed=1).wins
    for side in usual:
        smart = hiptoss.simulate(scenario, fights, tactics={"all": tactic, side: "smart"}, seed=1).wins
        yield (smart[side] - usual[side]) / fights


def main():
    heading("Groups")
    met = []
    for name, scenario in small_fights():
        lost = given_away(scenario, fights=150)
        points = " and ".join(f"{100 * each:.1f}" for each in lost)
        met.append(row(f"smart against best, {name}", f"gives away {points} points", "5", max(lost) <= 0.05))

    seven = party_against(("bear", 1), ("constrictor", 1), ("wolf", 2), ("skeleton", 2), ("ghoul", 1))
    varied = [*map(hiptoss.load_scenario, ("tavern-brawl", "goblins", "beasts", "kobolds")), seven]
    for tactic in ("basic", "greedy"):
        gains = [100 * gain for scenario in varied for gain in gain_over(tactic, scenario)]
        measured = (
            f"{sum(gains) / len(gains):+.0f} points a side, from {min(gains):+.0f} to {max(gains):+.0f}"
        )
        met.append(row(f"smart in place of {tactic}", measured, "more", sum(gains) > 0))

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "seven.toml")
        file.write_text(seven.to_toml(), encoding="utf-8")
        seconds, megabytes = timed(lambda: peak_megabytes([*HIPTOSS, "rate", file], with_workers=True))
    met.append(
        row(
            "`rate`, four against seven",
            f"{seconds:.1f} s, {megabytes:.0f} MB",
            "about 5 s, 500 MB",
            seconds < 6 and megabytes < 500,
        )
    )

    with hiptoss.Fight(
        party_against(("guard", 6), ("archer", 4), ("wolf", 4), ("ogre", 1), ("hedge mage", 1)), seed=1
    ) as crowd:
        times = []
        while len(times) < 6 and crowd.question:
            seconds, hints = timed(crowd.hint)
            times.append(seconds)
            crowd.answer(hints[0].answer)
    first, *later = times
    measured = f"{first:.1f} s for the first, then {sum(later) / len(later):.1f} s"
    return [*met, row("a hint among 20 fighters", measured, "about 2 s", first < 2.5)]
