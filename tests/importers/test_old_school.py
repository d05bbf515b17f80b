"""Old-school blocks of invented creatures are read in the layout of each game."""

import textwrap

import pytest

from hiptoss import Fighter, ScenarioError
from hiptoss.importers import ImportOptions, old_school, read_fighters
from hiptoss.importers.document import Document

ESSENTIALS = """\
## Mire Hound

Lean dogs that hunt at great speed. Attack boats and waders alike.

| Armour Class | 6 [13] |
| --- | --- |
| Hit Dice | 3+1* (14hp) |
| Attacks | 2 × claw (1d4), 1 × bite (1d8 + chill) |
| THAC0 | 16 [+3] |
| Morale | 8 |

- **Leader:** Has 5 Hit Dice and hp 30.
"""
LABYRINTH_LORD = """\
Mire Hound
No. Enc.: 1d6 (2d6)
Alignment: Neutral
Movement: 150' (50')
Armor Class: 6
Hit Dice: 3 + 1
Attacks: 3 (2 claws, bite)
Damage: 1d4/1d4/1d8
Save: F2
Morale: 8
Hoard Class: None
"""
SWORDS_AND_WIZARDRY = (
    "Mire Hound: HD 3+1; AC 6[13]; Atk 2 claws (1d4) and bite (1d8); Move 15; Save 14; AL N; CL/XP 3/60.\n"
)
BASIC_FANTASY = """\
Mire Hound
Armor Class: 14 (12)
Hit Dice: 3+1*
No. of Attacks: 2 claws, 1 bite + hug
Damage: 1d8 bite, 1d4 claw, 2d6 hug
Save As: Fighter: 3
"""
ADVANCED = """\
Mire Hound
FREQUENCY: Rare
ARMOR CLASS: 6
HIT DICE: 3+1
% IN LAIR: 10%
NO. OF ATTACKS: 3
DAMAGE/ATTACK: 1-4/1-4/1-8
SIZE: S (3' long)
"""
IN_PROSE = (
    "Under the pier sleeps a mire hound (AC 6, HD 3+1, #AT 3, D 1-4/1-4/1-8, Save F2, ML 8). It wakes.\n"
)
LAYOUTS = {
    "essentials": (ESSENTIALS, {"ac": 13, "descending_ac": 6, "thac0": 16, "base_attack": 3}),
    "labyrinth lord": (LABYRINTH_LORD, {"descending_ac": 6, "base_attack": 3}),
    "swords & wizardry": (SWORDS_AND_WIZARDRY, {"ac": 13, "descending_ac": 6, "base_attack": 3}),
    "basic fantasy": (BASIC_FANTASY, {"ac": 14, "base_attack": 3}),
    "advanced": (ADVANCED, {"descending_ac": 6, "base_attack": 3, "size": "small"}),
    "in prose": (IN_PROSE, {"descending_ac": 6, "base_attack": 3}),
}
FIGHTER_1 = (12, 13, 14, 15, 16)
ABILITIES = {
    "essentials": {"saves": FIGHTER_1, "morale": 8, "unarmed": False},
    "labyrinth lord": {"saves": FIGHTER_1, "morale": 8, "unarmed": False},
    "swords & wizardry": {"saves": (14,) * 5, "unarmed": False},
    "basic fantasy": {"saves": (11, 12, 14, 15, 16), "unarmed": False},
    "advanced": {"saves": (13, 15, 14, 16, 16)},
    "in prose": {"saves": FIGHTER_1, "morale": 8},
}


def wrapped(text, width):
    lines = text.splitlines()
    return "\n".join(line if line.startswith("|") else textwrap.fill(line, width) for line in lines)


SAVED_AND_TYPED = {
    "as printed": str,
    "capitals": str.upper,
    "small letters": str.lower,
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": lambda text: text.encode("utf-16"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "under a title": lambda text: f"Beasts of the Fen\n\n{text}",
    "tabs": lambda text: text.replace(": ", ":\t"),
    "typography": lambda text: text.replace("1-", "1–").replace(": ", ":\xa0"),
    "narrow column": lambda text: wrapped(text, 22),
    "wide column": lambda text: wrapped(text, 37),
    "web page": lambda text: text if "|" in text else f"<p>{text.replace(chr(10), '<br>')}</p>",
}


def only_creature(text, **options):
    (found,) = read_fighters(text, options=ImportOptions(**options))
    return found


def damages(found):
    weapons = found.keys.get("routine") or filter(None, [found.keys.get("weapon")])
    return [weapon["damage"] for weapon in weapons for _ in range(weapon.get("count", 1))]


def remarks_on(found, basis, key):
    return " ".join(remark.text for remark in found.remarks if remark[:2] == (basis, key))


@pytest.mark.parametrize("variant", SAVED_AND_TYPED)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_fighter_however_it_is_saved(layout, variant):
    text, own = LAYOUTS[layout]
    found = only_creature(SAVED_AND_TYPED[variant](text))
    numbers = {key: value for key, value in found.keys.items() if key not in ("name", "routine", "notes")}
    numbers["saves"] = Fighter.from_dict(found.keys).saves
    assert found.keys["name"].lower() == "mire hound"
    assert (
        numbers
        == {"size": "medium", "level": 3, "hp": 14, "printed_for": "old-school"} | own | ABILITIES[layout]
    )
    assert not any(remark.basis == "doubtful" for remark in found.remarks)
    assert damages(found) == ["1d4", "1d4", "1d8"]
    assert not found.obstacles


@pytest.mark.parametrize("between", ["", "\n"])
def test_blocks_in_one_file_take_nothing_from_each_other(between):
    texts = [text for text, _ in LAYOUTS.values()] * 2
    assert [found.keys for found in read_fighters(between.join(texts))] == [
        only_creature(text).keys for text in texts
    ]


def test_hit_points_that_open_a_block_are_not_given_to_the_one_before():
    first, second = read_fighters(
        f"{SWORDS_AND_WIZARDRY}Reeve (Ftr4): HP 25; AC 4[15]; Atk mace (1d6); Save 11"
    )
    assert first.keys["hp"] == 14
    assert (second.keys["name"], second.keys["level"], second.keys["hp"], second.line) == ("Reeve", 4, 25, 2)


def test_a_sentence_may_hold_two_groups():
    eels, newts = read_fighters(
        "4. Cistern. In the water are three eels (AC 7, HD 1, hp 3, 4, 8, D 1-4, ML 7) and 2 cave newts "
        "(AC 5; HD 2; hp 9 each; D 2-8; ML 9). Their mother has hp 30."
    )
    assert [(f.keys["name"], f.keys["count"], f.keys["hp"]) for f in (eels, newts)] == [
        ("Eels", 3, 5),
        ("Cave newts", 2, 9),
    ]
    assert eels.keys["hp_each"] == [3, 4, 8]
    assert "hp_each" not in newts.keys


def test_a_number_appearing_that_is_dice_is_left_to_roll():
    found = only_creature("2d4 Fen Imps: AC 13, HD 1, #At 1 fork, Dam 1d6")
    assert "count" not in found.keys
    assert "2d4" in remarks_on(found, "assumed", "count")


def test_a_table_gives_a_creature_for_each_column():
    lesser, greater = read_fighters(
        "| | Fen Cat | Fen Lion |\n|-|-|-|\n| Armor Class: | 6 | 4 |\n| Hit Dice: | 2 | 5 |\n"
        "| Attacks: | 1 (bite) | |\n| Damage: | 1d6 | 2d6 |\n| Hoard Class: | VI | VI |"
    )
    assert [(f.keys["name"], f.keys["descending_ac"], damages(f)) for f in (lesser, greater)] == [
        ("Fen Cat", 6, ["1d6"]),
        ("Fen Lion", 4, ["2d6"]),
    ]


def test_a_table_gives_a_creature_for_each_row():
    table = "| Beast | AC | HD |\n|-|-|-|\n| Eel | 7 [12] | 1 |\n| Pike | 13 | 2 |"
    rows = old_school.read(table, Document.of(table).lines, ImportOptions())
    assert [(f.keys["name"], f.keys["ac"], f.line) for f in rows] == [("Eel", 12, 3), ("Pike", 13, 4)]


def test_columns_that_a_paste_has_run_together_are_refused():
    (obstacle,) = only_creature("Fen Cat Fen Lion\nArmor Class: 13 15\nHit Dice: 2 5+1").obstacles
    assert "side by side" in obstacle.cause


def test_a_block_in_yaml_is_named_by_its_own_key():
    found = only_creature(
        'name: Fen Cat\nac: 5 [14]\nhit_dice: 2\nattack: "1 bite"\ndamage: "1d6"\ntraits:\n - name: Purr'
    )
    assert (found.keys["name"], found.keys["ac"], damages(found)) == ("Fen Cat", 14, ["1d6"])


@pytest.mark.parametrize(
    ("printed", "ascending", "descending"),
    [
        ("AC 7 [12]", 12, 7),
        ("AC 12 [7]", 12, 7),
        ("AC -2[21]", 21, -2),
        ("AC 7 (12)", 12, 7),
        ("AC 7/12", 12, 7),
        ("AC 7, AAC 12", 12, 7),
        ("AC 15 (13)", 15, None),
        ("AC 0", None, 0),
        ("AC 7, THAC0 19", None, 7),
        ("AC 5 (AC 7 from behind), THAC0 19", None, 5),
        ("AC 10, THAC0 20", None, 10),
        ("AC 7, Save F1, ML 8", None, 7),
    ],
)
def test_each_form_of_armor_class_that_is_printed_is_kept(printed, ascending, descending):
    keys = only_creature(f"Imp: HD 1, {printed}").keys
    assert (keys.get("ac"), keys.get("descending_ac")) == (ascending, descending)


@pytest.mark.parametrize("printed", ["AC 7", "AC 10, Save F1", "AC 4, Save F1, ML +1"])
def test_an_armor_class_that_could_run_either_way_waits_for_the_flag(printed):
    text = f"Imp: HD 1, {printed}"
    (obstacle,) = only_creature(text).obstacles
    assert obstacle.key == "ac"
    assert "--ac" in obstacle.fix
    assert "ac" in only_creature(text, ac="ascending").keys
    assert "descending_ac" in only_creature(text, ac="descending").keys


@pytest.mark.parametrize(
    ("hit_dice", "level", "hp", "bonus"),
    [
        ("1-1", 1, 3, 0),
        ("½", 1, 2, 0),
        ("1 hp", 1, 1, 0),
        ("1d4 hit points", 1, 2, 0),
        ("1-6 hp", 1, 3, 0),
        ("1+1", 1, 5, 1),
        ("2d6", 2, 7, 1),
        ("6**+1", 6, 28, 6),
        ("9", 9, 40, 7),
        ("8+1d4", 8, 38, 7),
        ("30", 30, 135, 14),
    ],
)
def test_hit_points_and_attack_are_worked_out_from_hit_dice(hit_dice, level, hp, bonus):
    found = only_creature(f"Imp: AC 7 [12], HD {hit_dice}")
    assert [found.keys[key] for key in ("level", "hp", "base_attack")] == [level, hp, bonus]
    assert "B/X" in remarks_on(found, "worked out", "base_attack")


@pytest.mark.parametrize(
    ("labels", "bonus"), [("Save 3; CL/XP 12/2000", 12), ("Dam 1d6, Sv F12", 10), ("Damage/Attack: 1-6", 10)]
)
def test_each_game_has_its_own_attack_bonus(labels, bonus):
    assert only_creature(f"Imp: AC 7 [12], HD 12, {labels}").keys["base_attack"] == bonus


@pytest.mark.parametrize("hit_dice", ["5-12", "5 to 8", "5, 6 or 7", "5/7/9 (22/31/40hp)"])
def test_a_choice_of_hit_dice_takes_the_first_and_says_so(hit_dice):
    found = only_creature(f"Imp: AC 7 [12], HD {hit_dice}")
    assert (found.keys["level"], found.keys["hp"]) == (5, 22)
    assert hit_dice in remarks_on(found, "assumed", "level")


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Att 1 × thrown rock (3d6) or 1 × club (2d8)", ["2d8"]),
        ("Att [2 × claw (1d4), 1 × bite (2d8)] or breath", ["1d4", "1d4", "2d8"]),
        ("Att 2x Claw (1d8) Bite (1d6)", ["1d8", "1d8", "1d6"]),
        ("Atk longbow x2 (1d6) or sword x2 (1d8)", ["1d8", "1d8"]),
        ("Atk 1 by weapon, usually spear (1d6) or flail (1d8)", ["1d6"]),
        ("Atk claw (1hp + level drain)", ["1"]),
        ("Atk touch (1d6 + 1 level)", ["1d6"]),
        ("Atk bite (1d6 + 1d4 fire)", ["1d6"]),
        ("#At 1 tongue or 1 bite, Dam grab or 1d4+1", ["1d4+1"]),
        ("#At 2 claws/1 bite, Dam 1d4 all", ["1d4"] * 3),
        ("#AT 3 (claws, bite), DG 1d3/1d6", ["1d3", "1d3", "1d6"]),
        ("#AT 4 (3 arms, beak), DG 1d4 (x3)/1d10", ["1d4", "1d4", "1d4", "1d10"]),
        ("#AT 2, D 2-8", ["2d4", "2d4"]),
        ("#AT 3, D 2-7/5-8/4-14", ["1d6+1", "1d4+4", "2d6+2"]),
        ("#AT 3/2, D 1-8+1", ["1d8+1"]),
        ("Att 4 × tendril (sleep)", []),
        ("Att —", []),
    ],
)
def test_the_main_melee_routine_is_matched_to_its_damage(printed, expected):
    found = only_creature(f"Imp: AC 7 [12], HD 1, {printed}, ML 7")
    assert damages(found) == expected
    assert bool(remarks_on(found, "missing", "weapon")) == (not expected)


@pytest.mark.parametrize(
    ("printed", "bonus"), [("+1 spear (1d6+1)", 1), ("horn (+3 to hit) (1d6)", 3), ("bite +5 (1d6)", 2)]
)
def test_a_bonus_to_hit_goes_to_the_weapon(printed, bonus):
    assert only_creature(f"Imp: AC 7 [12], HD 4, Atk {printed}").keys["weapon"]["bonus"] == bonus


def test_damage_by_weapon_is_said_to_be_assumed():
    found = only_creature("Imp: AC 7 [12], HD 1, Att weapon (by weapon + 1)")
    assert damages(found) == ["1d6+1"]
    assert remarks_on(found, "assumed", "weapon")


def test_what_is_not_the_main_attack_is_kept():
    found = only_creature("Imp: HD 1; AC 7[12]; Atk sting (1d4 + venom) or sling (1d4); Special: flies")
    assert found.keys["weapon"]["on_hit"] == {"save": "death", "dc": 10, "kind": "poison", "note": "venom"}
    assert [(each["name"], each["ranged"]) for each in found.keys["weapons"]] == [("sling", True)]
    assert found.keys["notes"] == ["Special: flies"]


def test_size_is_printed_or_else_the_flags_or_else_assumed():
    assert only_creature(ADVANCED, size="large").keys["size"] == "small"
    assert only_creature(LABYRINTH_LORD, size="large").keys["size"] == "large"
    assert not remarks_on(only_creature(ADVANCED), "assumed", "size")
    assert "--size" in remarks_on(only_creature(LABYRINTH_LORD), "assumed", "size")


@pytest.mark.parametrize(("printed", "key"), [("AC —, HD 1", "ac"), ("AC 7 [12], HD —", "hp")])
def test_a_dash_is_not_a_zero(printed, key):
    found = only_creature(f"Imp: {printed}, Att 1 × bite (1d4), ML 7")
    assert key not in found.keys
    assert [obstacle.key for obstacle in found.obstacles] == [key]


def test_a_fifth_edition_block_is_not_taken_for_an_old_one():
    with pytest.raises(ScenarioError, match="D&D 5e"):
        read_fighters(
            "Imp\nArmor Class 13\nHit Points 10 (3d4 + 3)\nSpeed 20 ft.\nMelee Weapon Attack: +5 to hit"
        )


@pytest.mark.parametrize(("weapon", "light"), [("dagger", True), ("short sword", True), ("spear", False)])
def test_a_dagger_or_a_short_sword_can_be_used_in_a_grapple(weapon, light):
    block = f"Bandit: AC 6; HD 1; hp 4; #AT 1; D 1-6 ({weapon}); ML 8"
    for text in (block, f"Name,HP,AC,Weapon,Damage\nBandit,4,13,{weapon},1d6"):
        (found,) = read_fighters(text)
        assert found.keys["weapon"].get("light", False) is light
