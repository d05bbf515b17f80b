"""Published stat blocks give their expected values, and play as they are printed."""

import textwrap

import pytest

from hiptoss import Fight, Scenario
from hiptoss.core.rolls import total
from hiptoss.importers import read_fighters
from hiptoss.importers.document import Document
from hiptoss.table.fight import state_of

D20_FAMILIES = ("srd35/", "pf1/")
RULES = {"d20": "d20", "old-school": "group-grapple"}

# Model-labelled, by reading each block. Every attack of a turn: total, damage, least threat, multiplier.
PRINTED = {
    "srd35/aasimar.md": [(2, "1d8+1", 19, 2)],
    "srd35/angel-solar.md": [(bonus, "3d6+18", 19, 2) for bonus in (35, 30, 25, 20)],
    "srd35/barghest-columns.html": [(9, "1d6+3", 20, 2), *[(4, "1d4+1", 20, 2)] * 2],
    "srd35/bugbear.md": [(5, "1d8+2", 20, 2)],
    "srd35/cat.md": [*[(4, "1d2-4", 20, 2)] * 2, (-1, "1d3-4", 20, 2)],
    "srd35/centaur.md": [(7, "2d6+6", 19, 2), *[(3, "1d6+2", 20, 2)] * 2],
    "srd35/drider.md": [(3, "1d6+2", 19, 2), (3, "1d6+1", 19, 2), (1, "1d4+1", 20, 2)],
    "srd35/dwarf-columns.md": [(3, "1d10+1", 20, 3)],
    "srd35/efreeti.md": [(15, "1d8+6", 20, 2)] * 2,
    "srd35/frost-giant-columns.html": [(18, "3d6+13", 20, 3), (13, "3d6+13", 20, 3)],
    "srd35/grick.md": [*[(3, "1d4+2", 20, 2)] * 4, (-2, "1d3+1", 20, 2)],
    "srd35/grimlock.html": [(4, "1d8+3", 20, 3)],
    "srd35/horned-devil-cornugon.md": [
        *[(bonus, "2d6+15", 20, 2) for bonus in (25, 20, 15)],
        (22, "2d8+5", 20, 2),
        (22, "2d6+5", 20, 2),
    ],
    "srd35/kobold.md": [(1, "1d6-1", 20, 3)],
    "srd35/kolyarut.md": [(13, "1d8+5", 19, 2), (8, "1d8+5", 19, 2)],
    "srd35/nightcrawler.md": [(29, "4d6+21", 19, 2), (24, "2d8+11", 19, 2)],
    "srd35/nixie.html": [(4, "1d4-2", 19, 2)],
    "srd35/orc.md": [(4, "2d4+4", 18, 2)],
    "srd35/troglodyte.md": [(1, "1d6", 20, 2), *[(-1, "1d4", 20, 2)] * 2],
    "srd35/tyrannosaurus.html": [(20, "3d6+13", 20, 2)],
    "pf1/axe-lord.md": [(bonus, "1d10+9", 19, 3) for bonus in (27, 22, 17, 12)],
    "pf1/constable.md": [(8, "1d8+4", 20, 3)],
    "pf1/cutthroat-lawyer.md": [(6, "1d6-1", 18, 2), (1, "1d6-1", 18, 2)],
    "pf1/dire-crocodile.md": [(18, "3d6+13", 19, 2), (13, "4d8+6", 20, 2)],
    "pf1/goblin.md": [(2, "1d4", 19, 2)],
    "pf1/harpy.md": [(8, "1d8+1", 20, 2), (3, "1d8+1", 20, 2), *[(3, "1d6", 20, 2)] * 2],
    "pf1/ogre.md": [(7, "2d8+7", 20, 2)],
    "pf1/orc.html": [(5, "2d4+4", 18, 2)],
    "pf1/saint.md": [(bonus, "1d6+3", 15, 2) for bonus in (15, 10, 5)],
    "pf1/tengu.md": [(3, "1d4+1", 19, 2), (-2, "1d3", 20, 2)],
    "pf1/viking.md": [(16, "1d8+9", 19, 3), (11, "1d8+9", 19, 3)],
}


def numbers(creatures):
    return [
        {key: value for key, value in found.keys.items() if key not in ("name", "notes")}
        for found in creatures
    ]


def test_every_d20_block_gives_its_expected_values(expected, imported):
    for file in filter(lambda file: file.startswith(D20_FAMILIES), expected):
        for wanted, found in zip(expected[file], imported[file], strict=True):
            got = {key: found.keys.get(key) for key in wanted}
            assert got["name"].casefold() == wanted["name"].casefold(), file
            assert got | {"name": wanted["name"]} == wanted, file
            assert not found.obstacles, file


def test_a_block_pasted_from_a_pdf_gives_the_same_numbers(statblocks, imported):
    for file, creatures in imported.items():
        if file.startswith(D20_FAMILIES) and len(creatures) == 1:
            text = " ".join(line.text for line in Document.of((statblocks / file).read_bytes()).lines)
            for paste in (textwrap.fill(text, 38), textwrap.fill(text, 61), text):
                assert numbers(read_fighters(paste)) == numbers(creatures), file


def test_blocks_give_the_same_fighters_together_as_apart(statblocks, imported):
    files = sorted(
        (file for file in imported if file.startswith(D20_FAMILIES) and file.endswith(".md")),
        key=lambda file: file.partition("/")[2],
    )
    together = read_fighters(b"\n\n".join((statblocks / file).read_bytes() for file in files))
    assert [found.keys for found in together] == [found.keys for file in files for found in imported[file]]


@pytest.mark.parametrize("file", PRINTED)
def test_attacks_are_rolled_as_the_block_prints_them(imported, file):
    sheet = imported[file][0].keys
    fighters = [sheet, {"name": "Post", "hp": 10_000, "ac": -20, "size": "colossal"}]  # too large to grab
    start = {"order": [sheet["name"], "Post"]}
    fight = Fight(Scenario.from_dict({"rules": "d20", "fighters": fighters, "start": start}), dice="typed")
    rolled = []
    while fight.active == sheet["name"]:
        fight.answer("attack")
        roll = state_of(fight).question
        fight.answer(2)
        damage = state_of(fight).position.scene.ask().dice
        fight.undo()
        fight.answer(20)
        fight.answer(20)
        critical = state_of(fight).position.scene.ask().dice
        fight.answer(len(critical.sides))
        if fight.question.kind == "roll":  # for the fire or the lightning that rides on the hit
            fight.answer(1)
        rolled.append(
            (total(roll.modifiers), str(damage), roll.threat, len(critical.sides) / len(damage.sides))
        )
    assert rolled == PRINTED[file]


def test_every_imported_fighter_finishes_a_fight(imported):
    champion = {"name": "Champion", "hp": 400, "ac": 12, "base_attack": 20, "weapon": "maul 2d6+30 magic"}
    for file, creatures in imported.items():
        for found in creatures:
            scenario = Scenario.from_dict({"rules": RULES[found.game], "fighters": [found.keys, champion]})
            assert Fight(scenario, seed=1, auto="all").winner, file
