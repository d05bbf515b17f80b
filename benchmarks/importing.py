"""Importing: the time and the memory for a file of many stat blocks."""

import json
import tempfile
from pathlib import Path

from measure import HIPTOSS, heading, peak_megabytes, row, run, timed

BLOCKS = (
    """## Bog Lurker {number}

| | Large Giant |
|---|---|
| **Hit Dice:** | 8d8+24 ({hp} hp) |
| **Initiative:** | +1 |
| **Speed:** | 30 ft. (6 squares), swim 20 ft. |
| **Armor Class:** | 17 (–1 size, +1 Dex, +7 natural), touch 10, flat-footed 16 |
| **Base Attack/Grapple:** | +6/+19 |
| **Attack:** | Falchion +11 melee (2d6+7/18–20) or rock +6 ranged (1d8+5) |
| **Full Attack:** | Falchion +11/+6 melee (2d6+7/18–20) or rock +6 ranged (1d8+5) |
| **Space/Reach:** | 10 ft./10 ft. |
| **Special Attacks:** | Drag under |
| **Special Qualities:** | Damage reduction 5/cold iron, low-light vision |
| **Saves:** | Fort +9, Ref +3, Will +2 |
| **Abilities:** | Str 20, Dex 12, Con 16, Int 6, Wis 10, Cha 7 |
| **Skills:** | [Hide](skills#hide) +2, [Listen](skills#listen) +4, [Swim](skills#swim) +13 |
| **Feats:** | Improved Grapple, Power Attack, Weapon Focus (falchion) |
| **Environment:** | Temperate marshes |
| **Challenge Rating:** | 5 |
""",
    """**Reed Stalker {number} CR 4**
**XP 1,200**
N Medium aberration
**Init** +2; **Senses** darkvision 60 ft., scent; Perception +9
DEFENSE
**AC** 15, touch 12, flat-footed 13 (+2 Dex, +3 natural)
**hp** {hp} (8d8+8)
**Fort** +4, **Ref** +4, **Will** +5
OFFENSE
**Speed** 40 ft.
**Melee** 2 claws +8 (1d4+2), bite +8 (1d6+2 plus poison)
STATISTICS
**Str** 14, **Dex** 15, **Con** 12, **Int** 3, **Wis** 10, **Cha** 6
**Base Atk** +6; **CMB** +8 (+12 grapple); **CMD** 20
**Feats** Dodge, Improved Initiative, Skill Focus (Stealth)
""",
    """Mud Imp {number}
Armor Class: 6
Hit Dice: 3+1 ({hp} hp)
Attacks: 2 claws or 1 sling
Damage: 1d4/1d4 + poison or 1d4
Save: F3
Morale: 8

Mud imps lurk in ditches, and surprise on 1-3. Anyone who is clawed must save vs. poison or
be sickened for 1d4 rounds. They are immune to cold, and can only be harmed by silver weapons.
""",
)


def main():
    heading("Importing")
    with tempfile.TemporaryDirectory() as folder:
        few, many = (bestiary(Path(folder), blocks) for blocks in (1000, 10_000))
        short = min(seconds(few, 1000) for _ in range(3))
        long, peak = seconds(many, 10_000), peak_megabytes(command(few))
    return [
        row("`import` of 1,000 blocks, the whole command", f"{short:.1f} s", "3 s", short <= 3),
        row("its memory", f"{peak:.0f} MB", "150 MB", peak < 150),
        row(
            "10,000 blocks",
            f"{long / short:.1f} times as long ({long:.1f} s)",
            "11 times",
            long <= 11 * short,
        ),
    ]


def bestiary(folder, blocks):
    path = folder / f"{blocks}.md"
    texts = (BLOCKS[n % len(BLOCKS)].format(number=f"No{n}", hp=10 + n % 15) for n in range(blocks))
    path.write_text("\n".join(texts), encoding="utf-8")
    return path


def command(path):
    return [*HIPTOSS, "import", path, "--json"]


def seconds(path, blocks):
    taken, printed = timed(lambda: run(command(path)))
    numbers = [fighter["name"].split()[-1] for fighter in json.loads(printed)["fighters"]]
    assert numbers == [f"No{n}" for n in range(blocks)]
    return taken
