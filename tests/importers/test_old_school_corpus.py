"""Published blocks and actors attack in play as they are printed. The figures are model-labelled."""

import json
import re

import pytest

from hiptoss import Fight, Fighter, Scenario
from hiptoss.core.dice import Dice

# Each attack of a turn: its total, its damage and, in d20, its least threat.
# Where a block prints no total, it is the game's for those Hit Dice, or the sum of an actor's stored parts.
PRINTED = {
    "oldschool/ose-ape-white.md": "+3 1d4, +3 1d4",
    "oldschool/ose-mule.md": "+1 1d4",
    "oldschool/ose-skeleton.md": "+0 1d6",
    "oldschool/ose-wraith.md": "+3 1d6",
    "oldschool/ose-giant-bat.md": "+1 1d4",
    "oldschool/ose-line-air-elemental.md": "+11 3d8",
    "oldschool/ose-line-albus.md": "+4 1d4, +4 1d4, +4 1d8",
    "oldschool/ose-line-camel.md": "+1 1, +1 1d4",
    "oldschool/ose-line-carbuncle.md": "+0 1d3",
    "oldschool/ose-line-edgar.md": "+6 2d8, +6 1d6",
    "oldschool/ose-line-esmis-mer.md": "+2 1d4",
    "oldschool/ose-line-swarm-of-spiders.md": "+3 2",
    "oldschool/bfrpg-crocodile-giant.txt": "+11 3d8",
    "oldschool/bfrpg-giant-cloud.txt": "+10 6d6",
    "oldschool/bfrpg-owlbear.txt": "+5 1d8, +5 1d8, +5 1d8",
    "oldschool/bfrpg-unicorn.txt": "+4 1d8, +4 1d8, +7 1d6+3",
    "oldschool/bfrpg-wyvern.txt": "+7 2d8, +7 1d6",
    "oldschool/bfrpg-line-ghouls.txt": "+2 1d4, +2 1d4, +2 1d4",
    "oldschool/bfrpg-line-orc-chief.txt": "+4 1d8+1",
    "oldschool/bfrpg-line-smith.txt": "+0 1d6+1",
    "oldschool/bfrpg-yaml-cave-bear.md": "+7 1d8, +7 1d8, +7 2d6",
    "oldschool/bfrpg-yaml-giant-frog.md": "+2 1d4+1",
    "oldschool/bfrpg-yaml-stone-giant.md": "+8 3d6",
    "oldschool/bx-line-unnamed-hd-16-ac-2.txt": "+11 3d8",
    "oldschool/dd-owlbear.txt": "+4 1d8, +4 1d8, +4 1d8",
    "foundry/ose-ogre.json": "+4 1d10",
    "foundry/ose-troll.json": "+6 1d6, +6 1d6, +6 1d10",
    "foundry/ose-ghoul.json": "+1 1d3, +1 1d3, +1 1d3",
    "foundry/d35e-2020-wolf.json": "+2 1d6+1 20",
    "foundry/d35e-2020-ghoul.json": "+3 1d6+1 20, +3 1d6+1 20, +3 1d6+1 20",
    "foundry/d35e-2020-giant-frost.json": "+18 1d8+9 20, +18 1d8+9 20",
}
FACES = range(2, 21)


def turn_in_play(found):
    """Returns each attack as the dice reveal it: its total, its damage and any least threat."""
    ac = found.keys["base_attack"] + 13
    fighters = [found.keys | {"name": "Beast", "count": None}, {"name": "Post", "hp": 1000, "ac": ac}]
    rules = "d20" if found.game == "d20" else "group-grapple"
    start = {"order": ["Beast", "Post"]}
    fight = Fight(Scenario.from_dict({"rules": rules, "fighters": fighters, "start": start}), dice="typed")
    attacks = []
    while fight.active == "Beast":
        fight.answer("attack")
        hp = fight.fighters["Post"].hp
        asked = {face: asked_after(fight, face) for face in FACES}
        least_hit = min(face for face in FACES if asked[face])
        threats = [face for face in FACES if asked[face] == "1d20"]
        fight.answer(least_hit)
        dice = Dice.parse(fight.question.dice).bare if fight.question.kind == "roll" else Dice()
        if dice.groups:
            fight.answer(sum(dice.sides))
        while fight.question.kind == "roll":  # the post resists whatever follows the hit
            sides = Dice.parse(fight.question.dice).sides
            fight.answer(sum(sides) if fight.question.fighter == "Post" else len(sides))
        damage = dice._replace(bonus=hp - fight.fighters["Post"].hp - sum(dice.sides))
        attacks.append(" ".join([f"{ac - least_hit:+}", str(damage), *map(str, threats[:1])]))
    return ", ".join(attacks)


def asked_after(fight, face):
    """Returns the dice that follow this face of an attack roll, or true for a hit that needs none."""
    hp = fight.fighters["Post"].hp
    fight.answer(face)
    dice = fight.question.dice or fight.fighters["Post"].hp < hp
    fight.undo()
    return dice


@pytest.mark.parametrize("file", PRINTED)
def test_an_imported_fighter_attacks_as_printed(imported, file):
    (found,) = imported[file]
    assert turn_in_play(found) == PRINTED[file]


IMMUNITIES = {
    "fire": "fire",
    "cold": "cold",
    "lightning": "electricity",
    "poison": "poison",
    "sleep": "sleep",
}
IMMUNITIES |= {"charm": "charm", "hold": "paralyzed"}


@pytest.fixture(scope="module")
def corpus(statblocks, expected, imported):
    """Returns each old-school file's text, its expected values, and what was imported from it."""
    return {
        file.partition("/")[2]: ((statblocks / file).read_text(encoding="utf-8"), wanted, imported[file])
        for file, wanted in expected.items()
        if re.match("oldschool/|foundry/ose", file)
    }


def printed_saves_and_defenses(text, found):
    """Yields each that plain patterns find in the raw text, and whether it is on the sheet."""
    sheet = Fighter.from_dict(found.keys)
    actor = json.loads(text) if text.startswith("{") else None
    text = re.sub(r'\]\([^"]*"[^"]*"\)|[*\[]', "", text)
    five = re.search(r"D(\d+) W(\d+) P(\d+) B(\d+) S(\d+)|jds: (\d+), (\d+), (\d+), (\d+), (\d+)", text)
    if actor:
        saves = (actor.get("system") or actor["data"])["saves"]
        if all(numbers := tuple(int(each["value"]) for each in saves.values())):  # a blank sheet has zeros
            yield "saves", sheet.saves == numbers
    elif five:
        yield "saves", sheet.saves == tuple(int(number) for number in five.groups() if number)
    elif re.search(r"Save As: |Save:? F\d|Sv [FN]", text):
        yield "saves", ("worked out", "saves") in [remark[:2] for remark in found.remarks]
    for word, kind in IMMUNITIES.items():
        if re.search(rf"(?i)(?:immune to|unharmed by|resistant to)(?:e\.g\.|[^.])*\b{word}", text):
            yield kind, kind in sheet.immune or kind in dict(sheet.resist)
    if re.search(r"(?i)\d \([ms]\)|only (?:be )?(?:harmed|hit) by|mundane damage immunity", text):
        yield "hit only by", any("magic" in each.kinds for each in sheet.dr)
    if re.search(r"(?i)(?:half|½|1/2) damage from", text):
        yield "half damage", any(each.amount < 100 for each in sheet.dr)
    if "regenerat" in text.lower():
        yield "regeneration", bool(sheet.regeneration)


def test_every_old_school_block_gives_its_expected_values(corpus):
    for file, (_, expected, creatures) in corpus.items():
        for wanted, found in zip(expected, creatures, strict=True):
            got = {key: str(found.keys.get(key)).casefold() for key in wanted}
            assert got == {key: str(value).casefold() for key, value in wanted.items()}, file
            assert not found.obstacles, file


def test_nearly_all_printed_saves_and_defenses_are_on_the_sheet(corpus):
    """Run with -s to see the figures."""
    counted = [
        (file, what, is_there)
        for file, (text, _, [found]) in corpus.items()
        for what, is_there in printed_saves_and_defenses(text, found)
    ]
    missed = [(file, what) for file, what, is_there in counted if not is_there]
    bare = sum("notes" not in found.keys for _, _, [found] in corpus.values())
    print(
        f"{len(counted) - len(missed)} of {len(counted)}; missed: {missed}; no notes: {bare} of {len(corpus)}"
    )
    assert len(counted) > len(corpus)
    assert len(missed) <= 0.05 * len(counted), missed


def test_only_the_blocks_that_disagree_with_themselves_are_doubted(corpus):
    doubted = [
        file
        for file, (_, _, [found]) in corpus.items()
        if any(each.basis == "doubtful" for each in found.remarks)
    ]
    assert doubted == ["ose-line-grabbing-vines.md"]  # THAC0 14 [+3]
