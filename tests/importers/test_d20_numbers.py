"""A d20 block's numbers reach the sheet as printed, and what was not simply read gets a remark."""

import pytest

from hiptoss import Fighter
from hiptoss.importers import read_fighters
from hiptoss.rulebook import builtin
from hiptoss.rules.baseline import Baseline

BLOCK = """Reed Stalker CR 4
N {size} aberration
Init +2; Senses scent
AC 15, touch 12, flat-footed 13
hp {hp}
Fort +4, Ref +4, Will +5
Melee {melee}
{extra}
{scores}, Int 3, Wis 10, Cha 6
Base Atk +6; {grapple}
"""
USUAL = {
    "size": "Medium",
    "hp": "44 (8d8+8)",
    "melee": "bite +8 (1d6+3)",
    "extra": "",
    "scores": "Str 14, Dex 15, Con 12",
    "grapple": "Grp +8",
}
THIRD_EDITION = """Reed Stalker
Medium-Size Beast
Hit Dice: 4d10+4 (26 hp)
Initiative: +2 (Dex)
Speed: 30 ft.
AC: 15 (+2 Dex, +3 natural)
Attacks: 2 claws +5 melee, bite +0 melee
Damage: Claw 1d4+2, bite 1d8+1 and poison
Face/Reach: 5 ft. by 5 ft./5 ft.
Saves: Fort +5, Ref +6, Will +1
Abilities: Str 14, Dex 15, Con 12, Int 2, Wis 10, Cha 6
"""
STAR_WARS = """Dock Enforcer: Male Human Soldier 3/Scout 1; Init +1 (Dex); Defense 15 (+4 class, +1 Dex);
DR 2; Spd 10 m; VP/WP {points}; Atk +6 melee (2d6+2, vibroblade) or +4 ranged (3d6, blaster pistol);
SV Fort +4, Ref +3, Will +1; SZ M; FP 1; DSP 0; Rep +1; Str 15, Dex 12, Con 12, Int 10, Wis 9, Cha 8.
Equipment: Vibroblade, comlink.
"""


def stalker(**changes):
    (found,) = read_fighters(BLOCK.format(**USUAL | changes))
    assert not found.obstacles
    return found


def attack_rolls(found):
    baseline = Baseline(Fighter.from_dict(found.keys), builtin("d20"))
    return [
        f"{baseline.attempt('attack', at, weapon=weapon).roll:+} {weapon.damage} "
        f"{weapon.threat} x{weapon.multiplier}"
        for at, weapon in enumerate(baseline.stats.weapons[: len(baseline.stats.bases)])
    ]


def remarks(found, basis):
    return " | ".join(f"{remark.key}: {remark.text}" for remark in found.remarks if remark.basis == basis)


@pytest.mark.parametrize(
    ("melee", "expected"),
    [
        ("bite +8 (1d6+3)", ["+8 1d6+3 20 x2"]),
        ("mwk rapier +9/+4 (1d6+2/18-20)", ["+9 1d6+2 18 x2", "+4 1d6+2 18 x2"]),
        ("+1 keen, flaming pick +9 (1d6+3/19-20/×4 plus 1d6 fire)", ["+9 1d6+3 19 x4"]),
        ("axe +8 (1d8+1d6 cold/x3)", ["+8 1d8 20 x3"]),
        ("axe +8 (1d8 + 2, crit 19-20 x3)", ["+8 1d8+2 19 x3"]),
        ("axe +8 (1d8+2/20/x3)", ["+8 1d8+2 20 x3"]),
        ("2 claws +8 (1d4+2), bite +3 (1d6+1)", ["+8 1d4+2 20 x2"] * 2 + ["+3 1d6+1 20 x2"]),
        ("2 claws +8 each (1d4+2) and\nMelee bite +3 (1d6)", ["+8 1d4+2 20 x2"] * 2 + ["+3 1d6 20 x2"]),
        ("flurry of blows +6/+6/+1 (1d8+2)", ["+6 1d8+2 20 x2"] * 2 + ["+1 1d8+2 20 x2"]),
        ("2 kukris +6/+6 (1d4/18-20)", ["+6 1d4 18 x2"] * 2),
        ("touch +8 (1d4 Wisdom drain) or slam +7 (1d4)", ["+7 1d4 20 x2"]),
        ("bite +8 (1d6+3 plus 1 Con)", ["+8 1d6+3 20 x2"]),
        ("+8 melee (1d8+2, lance, or 1d6+2/18-20, scimitar)", ["+8 1d8+2 20 x2"]),
        ("axe +8 (1d8+2, 19-20x3, slashing)", ["+8 1d8+2 19 x3"]),
        ("Claw x2 (Stalker) +8 x2 (1d4+2/20/x2)", ["+8 1d4+2 20 x2"] * 2),
        ("claws (2) +8 (1d4+2)", ["+8 1d4+2 20 x2"] * 2),
        ("+8 slam (2d8+2)", ["+8 2d8+2 20 x2"]),
        ("+8 melee (half-spear 1d6-2)", ["+8 1d6-2 20 x2"]),
        ("+8 melee shock 1d8", ["+8 1d8 20 x2"]),
        ("peck -1 (1)", ["-1 1 20 x2"]),
    ],
)
def test_attacks_play_as_they_are_printed(melee, expected):
    assert attack_rolls(stalker(melee=melee)) == expected


@pytest.mark.parametrize("melee", ["swarm (2d6 plus poison)", "touch +8 (1d6 Str)", "bite +8 (1d6\ufffd2)"])
def test_an_attack_that_cannot_be_played_gives_no_weapon_and_says_so(melee):
    found = stalker(melee=melee)
    assert attack_rolls(found) == []
    assert "no weapon" in remarks(found, "missing")
    assert melee in found.keys["notes"]


@pytest.mark.parametrize(("name", "light"), [("bite", True), ("mwk dagger", True), ("light flail", False)])
def test_natural_and_light_weapons_are_light(name, light):
    assert Fighter.from_dict(stalker(melee=f"{name} +8 (1d6)").keys).weapon.light is light


def test_an_unarmed_strike_gives_its_dice_to_bare_hands():
    assert stalker(melee="unarmed strike +8/+3 (1d10+2)").keys["unarmed_damage"] == "1d10"


def test_nothing_is_dropped_unsaid():
    found = stalker(
        hp="44 (8d8+8); fast healing 2; DR 5/cold iron",
        melee="bite +8 (1d6+3 plus poison) or tail +8 (1d4)",
        extra="Special Attacks constrict (1d6)",
    )
    assert (found.keys["fast_healing"], found.keys["dr"], found.keys["constrict"]) == (
        2,
        "5/cold iron",
        "1d6",
    )
    assert found.keys["notes"] == ["bite plus poison"]
    assert [weapon["name"] for weapon in found.keys["weapons"]] == ["tail"]


def test_a_dash_is_not_a_zero():
    found = stalker(scores="Str —, Dex 15, Con —", grapple="Grp —")
    assert not found.keys.keys() & {"str", "con", "grapple_bonus"}
    assert remarks(found, "missing").count("a dash") == 3


@pytest.mark.parametrize(
    ("size", "cmb", "grapple"),
    [
        ("Medium", "+8", 8),
        ("Large", "+9", 12),
        ("Small", "+7 (+9 trip, +11 grapple)", 8),
        ("Huge", "+10", 16),
    ],
)
def test_a_cmb_becomes_a_grapple_bonus_with_the_larger_size_modifier(size, cmb, grapple):
    found = stalker(size=size, grapple=f"CMB {cmb}; CMD 20 (24 vs. grapple)")
    assert found.keys["grapple_bonus"] == grapple
    assert "CMB" in remarks(found, "worked out")


@pytest.mark.parametrize(
    ("printed", "hp", "level"),
    [
        ("1,044 (80d8+684)", 1044, 80),
        ("44 (8 HD; 2d8+6d10+2)", 44, 8),
        ("44 each (2d8+2 plus 6d10)", 44, 8),
        ("44 (3d8+5d6+12); regeneration 5", 44, 8),
        ("44 (4d8+8 (giant) plus 2d12+4 (Bbn2))", 44, 6),
        ("2 (1/2 d8)", 2, 1),
    ],
)
def test_level_sums_every_group_of_hit_dice(printed, hp, level):
    keys = stalker(hp=printed).keys
    assert (keys["hp"], keys["level"]) == (hp, level)


def test_hit_points_that_are_not_printed_are_the_mean():
    (found,) = read_fighters(THIRD_EDITION.replace(" (26 hp)", ""))
    assert found.keys["hp"] == 26
    assert "mean" in remarks(found, "worked out")


def test_a_third_edition_block_has_its_damage_apart_and_no_base_attack():
    (found,) = read_fighters(THIRD_EDITION)
    assert attack_rolls(found) == ["+5 1d4+2 20 x2", "+5 1d4+2 20 x2", "+0 1d8+1 20 x2"]
    assert (found.source, found.keys["base_attack"]) == ("D&D 3.0", 3)
    assert "base_attack" in remarks(found, "worked out")


@pytest.mark.parametrize(("points", "vitality"), [("20/12", 20), ("0/12", 0), ("—/12", 0)])
def test_a_star_wars_block_has_defense_vitality_and_wounds(points, vitality):
    (found,) = read_fighters(STAR_WARS.format(points=points))
    expected = {"name": "Dock Enforcer", "level": 4, "defense": 15, "vitality": vitality, "wounds": 12}
    assert found.game == "star-wars"
    assert found.keys.items() >= expected.items()
    assert not found.keys.keys() & {"ac", "hp"}
    assert found.keys["weapon"] == {"name": "vibroblade", "damage": "2d6+2", "kinds": ["slashing"]}
    assert found.keys["notes"] == ["DR 2, against wounds only"]
