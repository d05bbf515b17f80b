"""A d20 creature's abilities reach the sheet where the rules can play them, and his notes where not."""

import pytest

from hiptoss import Fighter
from hiptoss.importers import read_fighters
from hiptoss.sheets.fighter import carried_weapons

SRD = """Mire Thing
Large {kind}
Hit Dice: {hit_dice}
Initiative: +1
Armor Class: {armor}
Base Attack/Grapple: +4/+12
Full Attack: {attack}
Special Attacks: {special}
Special Qualities: {qualities}
Saves: Fort +8, Ref +3, Will +2
Abilities: Str 18, Dex 12, Con 16, Int 2, Wis 10, Cha 6
Environment: Marshes

{prose}
"""
PATHFINDER = """Mire Thing CR 4
N Large {kind}
Init +1; Senses scent
AC {armor}
hp 45 (6d8+18)
Fort +8, Ref +3, Will +2
{qualities}
Melee {attack}
Special Attacks {special}
Str 18, Dex 12, Con 16, Int 2, Wis 10, Cha 6
Base Atk +4; CMB +9; CMD 20
Special Abilities
{prose}
"""
USUAL = {
    "kind": "aberration",
    "hit_dice": "6d8+18 (45 hp)",
    "armor": "16 (-1 size, +1 Dex, +6 natural), touch 10, flat-footed 15",
    "attack": "2 claws +7 melee (1d6+4) and bite +2 melee (1d8+2)",
    "special": "-",
    "qualities": "",
    "prose": "",
}
LIFELESS = {"poison", "sleep", "paralyzed", "stunned", "mind-affecting"}


def creature(layout=SRD, **changes):
    (found,) = read_fighters(layout.format(**USUAL | changes))
    assert not found.obstacles
    return found


def sheet(layout=SRD, **changes):
    return creature(layout, **changes).keys


def biting(rider, layout=PATHFINDER, **changes):
    return sheet(layout, attack=f"bite +7 (1d8+4{rider})", **changes)


def remarks(found, basis):
    return [remark.text for remark in found.remarks if remark.basis == basis]


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Damage reduction 10/cold iron and good, scent", {"dr": "10/cold iron and good"}),
        ("DR 4/ Immune sleep", {"dr": "4/-", "immune": ["sleep"]}),
        ("DR 5/silver weapons\nImmune to fire", {"dr": "5/silver", "immune": ["fire"]}),
        ("DR 5/—", {"dr": "5/-"}),
        ("DR 10/evil, 10/bludgeoning", {"dr": ["10/evil", "10/bludgeoning"]}),
        ("Damage Reduction (4/-)", {"dr": "4/-"}),
        ("damage reduction 15/+1", {"dr": "15/magic"}),
        ("resistance to acid 5, cold 10, and fire 5", {"resist": {"acid": 5, "cold": 10, "fire": 5}}),
        ("acid, cold, and fire resistance 20", {"resist": {"acid": 20, "cold": 20, "fire": 20}}),
        ("immunity to fire, sleep, and stunning, scent", {"immune": ["fire", "sleep", "stunned"]}),
        ("poison immunity", {"immune": ["poison"]}),
        ("Immune to critical hits. Not subject to flanking.", {"immune": ["criticals", "flanked"]}),
        ("fast healing 3", {"fast_healing": 3}),
        ("regeneration 5 (cold iron, good spells)", {"regeneration": "5/cold iron or good"}),
    ],
)
def test_defenses_are_read_however_they_are_worded(printed, expected):
    keys = sheet(qualities=printed)
    assert {key: keys.get(key) for key in expected} == expected
    assert "notes" not in keys


@pytest.mark.parametrize(
    "printed",
    [
        "DR 10/magic (against arrows only)",
        "DR 5/good and silver or magic",
        "immune to magic",
        "immune to slashing damage",
        "immune to fire (except in water)",
        "DR 2/- vs. small weapons",
        "DR/5 magic",
        "resist level drain",
        "spell resistance 18",
        "vulnerability to sunlight",
    ],
)
def test_a_defense_that_the_rules_lack_is_a_note_and_no_more(printed):
    keys = sheet(qualities=printed)
    assert keys["notes"] == [printed]
    assert not keys.keys() & {"dr", "immune", "resist"}


@pytest.mark.parametrize(
    ("layout", "kind", "immune", "dead_at"),
    [
        (SRD, "Undead", LIFELESS | {"criticals", "nonlethal", "disease"}, 0),
        (PATHFINDER, "construct", LIFELESS | {"nonlethal", "disease"}, 0),
        (PATHFINDER, "ooze", LIFELESS | {"criticals", "flanked"}, None),
        (SRD, "Giant (Fire)", {"fire"}, None),
        (SRD, "Dragon (Cold)", {"sleep", "paralyzed", "cold"}, None),
        (SRD, "Animal", set(), None),
    ],
)
def test_a_type_brings_the_immunities_of_its_own_game(layout, kind, immune, dead_at):
    keys = sheet(layout, kind=kind)
    assert (set(keys.get("immune", ())), keys.get("dead_at")) == (immune, dead_at)


@pytest.mark.parametrize(
    ("qualities", "prose", "regeneration", "is_assumed"),
    [
        (
            "",
            "Regeneration (Ex): Cold and acid harm it for lasting damage. Fire does not.",
            "cold or acid",
            False,
        ),
        ("", "Regeneration (Ex): No form of attack deals it lasting damage.", "-", False),
        ("", "", "fire or acid", True),
        (", damage reduction 10/good", "", "good", True),
    ],
)
def test_what_overcomes_regeneration_is_read_or_assumed_aloud(qualities, prose, regeneration, is_assumed):
    found = creature(qualities=f"Regeneration 5{qualities}", prose=prose)
    assert found.keys["regeneration"] == f"5/{regeneration}"
    assert bool(remarks(found, "assumed")) is is_assumed


@pytest.mark.parametrize(
    ("prose", "grabbing", "size"),
    [
        ("", "claw", None),
        ("Improved Grab (Ex): It has to hit with its bite. Its claws then rake.", "bite", None),
        ("Improved Grab (Ex): It has to hit a foe of any size with a claw.", "claw", "colossal"),
        ("Improved Grab (Ex): It has to bite a foe of up to one size larger.", "bite", "huge"),
        ("Improved Grab (Ex): It has to bite a Small or smaller foe.", "bite", "small"),
    ],
)
def test_improved_grab_goes_with_the_attack_that_its_text_names(prose, grabbing, size):
    found = creature(special="Improved grab", prose=prose)
    assert [(each["name"], each.get("grab_size")) for each in found.keys["routine"] if "grab" in each] == [
        (grabbing, size)
    ]
    assert bool(remarks(found, "assumed")) is not bool(prose)


@pytest.mark.parametrize(("special", "size"), [("-", "large"), ("grab (Huge)", "huge")])
def test_a_pathfinder_grab_takes_foes_of_his_own_size(special, size):
    keys = biting(" plus grab", special=special)
    assert (keys["weapon"]["grab"], keys["weapon"]["grab_size"], keys.get("notes")) == (True, size, None)


def test_a_trip_goes_with_the_bite():
    assert [each.get("trip") for each in sheet(special="Trip")["routine"]] == [None, True]
    assert biting(" plus trip")["weapon"]["trip"]


@pytest.mark.parametrize(
    ("special", "prose", "constrict"),
    [
        ("constrict (claw, 2d6+4)", "", "2d6+4"),
        ("Constrict 1d8 + 6 plus 1d6 acid", "", "1d8+6"),
        ("Constrict", "Constrict (Ex): Its coils deal 2d4+1 points of damage.", "2d4+1"),
        ("Constrict, improved grab", "", "1d6+4"),
    ],
)
def test_constriction_deals_what_is_printed_or_else_the_grabs_damage(special, prose, constrict):
    assert sheet(special=special, prose=prose)["constrict"] == constrict


@pytest.mark.parametrize(
    ("rider", "extra", "notes"),
    [
        (" plus 1d6 fire", "1d6 fire", None),
        ("+2d6 cold/19-20", "2d6 cold", None),
        (" and 1 acid damage", "1 acid", None),
        (" plus 1d6 fire plus 1d6 sonic", "1d6 fire", ["bite plus 1d6 sonic"]),
        (" plus 2d6 vs. evil", None, ["bite plus 2d6 vs. evil"]),
        (" plus 1d4 bleed", None, ["bite plus 1d4 bleed"]),
    ],
)
def test_energy_on_a_hit_is_extra_damage(rider, extra, notes):
    keys = biting(rider)
    assert (keys["weapon"].get("extra"), keys.get("notes")) == (extra, notes)


POISON = {"save": "fortitude", "dc": 16, "kind": "poison", "note": "1d4 Str"}
PARALYSIS = {"save": "fortitude", "dc": 14, "condition": "paralyzed", "rounds": "1d4+1"}


@pytest.mark.parametrize(
    ("rider", "special", "prose", "on_hit"),
    [
        (
            "poison",
            "-",
            "Poison (Ex): Injury, Fortitude DC 16, initial damage 1d4 Str, secondary none.",
            POISON,
        ),
        ("poison", "-", "Poison (Ex) Bite—injury; save Fort DC 16; effect 1d4 Str; cure 1 save.", POISON),
        ("poison", "-", "Poison: Bite (DC 16) (Ex) save Fort DC 16; freq 1/rd; effect 1d4 Str.", POISON),
        ("poison", "poison (DC 16, 1d4 Str)", "", POISON),
        ("poison (DC 16, 1d4 Str)", "-", "", POISON),
        ("paralysis", "paralysis (1d4+1 rounds, DC 14)", "", PARALYSIS),
        (
            "paralysis",
            "-",
            "Paralysis (Su)\nMake a DC 14 Fortitude save or freeze for 1d4+1 rounds.",
            PARALYSIS,
        ),
        ("poison and paralysis", "poison (DC 16), paralysis (1d4+1 rounds, DC 14)", "", PARALYSIS),
        (
            "dread",
            "-",
            "Dread (Su) Its victim is shaken for 10 minutes unless he makes a DC 13 Will save.",
            {"save": "will", "dc": 13, "condition": "shaken"},
        ),
        (
            "disease",
            "-",
            "Marsh Ague (Ex): Disease—bite, Fortitude DC 12, incubation 1 day, damage 1d3 Con.",
            {"save": "fortitude", "dc": 12, "kind": "disease", "note": "1d3 Con"},
        ),
    ],
)
def test_a_rider_has_the_save_that_its_text_gives(rider, special, prose, on_hit):
    assert biting(f" plus {rider}", special=special, prose=prose)["weapon"]["on_hit"] == on_hit


@pytest.mark.parametrize(
    ("rider", "prose"),
    [
        ("poison", ""),
        ("poison", "Poison (Ex) The Fortitude save is DC 10 + half its Hit Dice."),
        ("stun", "Stun (Su) One whom it bites twice makes a DC 15 Fortitude save or is stunned for 1 round."),
        ("energy drain", "Energy Drain (Su) A DC 14 Fortitude save on the next day lifts it."),
        ("curse", "Curse (Su) A DC 20 caster level check lifts it."),
    ],
)
def test_a_rider_with_no_save_on_the_hit_is_a_note(rider, prose):
    keys = biting(f" plus {rider}", prose=prose)
    assert "on_hit" not in keys["weapon"]
    assert keys["notes"][0].startswith(f"bite plus {rider}")


@pytest.mark.parametrize("source", ["Those hit by its tentacle", "Those who meet its gaze"])
def test_a_listed_ability_rides_only_on_the_attack_that_has_it(source):
    prose = f"Paralysis (Ex): {source} make a DC 13 Fortitude save or freeze for 2d4 rounds."
    keys = biting("", SRD, special="Paralysis", prose=prose)
    assert "on_hit" not in keys["weapon"]
    assert keys["notes"][0].startswith(f"paralysis: {source}")


def test_each_column_takes_the_prose_under_its_own_name():
    table = "".join(
        f"| {label} | {value} | {value} |\n"
        for label, _, value in (line.partition(": ") for line in SRD.format(**USUAL).splitlines()[2:11])
    ).replace("(1d8+2)", "(1d8+2 plus poison)")
    prose = "Poison (Ex): Fortitude DC 12.\n\n## Elder\n\nPoison (Ex): Fortitude DC 17.\n"
    both = read_fighters(f"| | Young | Elder |\n| | Large Vermin | Large Vermin |\n{table}\n{prose}")
    assert [found.keys["routine"][1]["on_hit"]["dc"] for found in both] == [12, 17]


@pytest.mark.parametrize(
    ("special", "prose", "action"),
    [
        (
            "breath weapon (40-ft. cone, 6d6 fire damage, Reflex DC 17 for half, usable every 1d4 rounds)",
            "",
            {"save": "reflex", "dc": 17, "damage": "6d6 fire", "half": True, "targets": 4, "uses": 2},
        ),
        (
            "Breath weapon",
            "Breath Weapon (Su): Every 1d4+1 rounds, 3/day, a 60-foot line of acid: 4d4, Reflex half DC 14.",
            {"save": "reflex", "dc": 14, "damage": "4d4 acid", "half": True, "targets": 3, "uses": 3},
        ),
        (
            "breath weapon (once per hour, 15-ft. cone, sickened for 2 rounds, Fortitude DC 13 negates)",
            "",
            {"save": "fortitude", "dc": 13, "condition": "sickened", "rounds": "2", "targets": 2, "uses": 1},
        ),
    ],
)
def test_a_breath_weapon_is_an_action(special, prose, action):
    found = creature(special=special, prose=prose)
    assert found.keys["actions"] == [{"name": "breath weapon"} | action]
    assert "no map" in remarks(found, "assumed")[0]


def test_a_swarm_hurts_without_a_roll():
    keys = sheet(kind="Vermin (Swarm)", attack="Swarm (2d6)")
    assert (keys["actions"], keys["unarmed"]) == ([{"name": "swarm", "damage": "2d6"}], False)


@pytest.mark.parametrize(
    ("layout", "changes", "name", "kinds"),
    [
        (SRD, {}, "+1 silvered morningstar", {"bludgeoning", "piercing", "magic", "silver"}),
        (SRD, {}, "+3 holy short sword", {"piercing", "magic", "good"}),
        (PATHFINDER, {}, "+3 short sword", {"piercing", "magic", "silver", "cold iron"}),
        (SRD, {"kind": "Outsider (Evil)"}, "glaive", {"slashing", "evil"}),
        (SRD, {"qualities": "DR 5/magic"}, "slam", {"bludgeoning", "magic"}),
        (SRD, {"qualities": "DR 5/magic"}, "club", {"bludgeoning"}),
    ],
)
def test_a_weapon_has_the_kinds_that_overcome_damage_reduction(layout, changes, name, kinds):
    assert set(sheet(layout, attack=f"{name} +7 melee (1d8+4)", **changes)["weapon"]["kinds"]) == kinds


def test_other_weapons_stand_beside_the_main_one():
    found = creature(attack="Spear +7 melee (2d6+6) or 2 slams +7 melee (1d4+4) or spear +5 ranged (2d6+4)")
    weapons = carried_weapons(Fighter.from_dict(found.keys))
    assert [(each.name, each.ranged, each.bonus) for each in weapons] == [
        ("spear", False, 0),
        ("slam", False, 0),
        ("thrown spear", True, 1),
    ]
    assert found.keys["notes"] == ["or 2 slams +7 melee (1d4+4)"]
    assert "attacks at +7, not at the printed +7/+7" in remarks(found, "assumed")[0]


@pytest.mark.parametrize(
    ("kind", "attack", "has_fists"),
    [
        ("Animal", "-", False),
        ("Outsider", "Bite +7 melee (1d8+4)", False),
        ("Giant", "-", True),
        ("Undead", "Axe +7 melee (1d8+4)", True),
    ],
)
def test_a_beast_does_not_punch(kind, attack, has_fists):
    assert Fighter.from_dict(sheet(kind=kind, attack=attack)).unarmed is has_fists


@pytest.mark.parametrize("printed", ["45, 38, 51", "45, 38 and 51", "45,38,51"])
def test_each_member_of_a_group_has_his_own_hit_points(printed):
    keys = sheet(PATHFINDER.replace("hp 45", f"hp {printed}"))
    assert (keys["count"], keys["hp"], keys["hp_each"]) == (3, 45, [45, 38, 51])


def test_what_else_bears_on_a_fight_is_noted():
    text = PATHFINDER.replace("Will +2", "Will +2; +4 vs. poison").replace(
        "Str 18", "Druid Spells Prepared (CL 2nd)\n1st—entangle (DC 12)\nStr 18"
    )
    text = text.replace("Melee", "Speed 10 ft., fly 40 ft.\nMelee").replace(
        "Special Abilities", "Feats Alertness, Cleave\nCombat Gear acid (2)\nSpecial Abilities"
    )
    prose = "Wail (Su) It is loud. All who hear make a DC 13 Will save or flee.\nSpines (Ex) They deal 1d4."
    assert sheet(text, special="rend (2 claws, 1d6+6), wail", prose=prose)["notes"] == [
        "rend (2 claws, 1d6+6)",
        "wail: All who hear make a DC 13 Will save or flee",
        "spines: They deal 1d4",
        "saves: +4 vs. poison",
        "fly 40 ft",
        "feats: Cleave",
        "combat gear: acid (2)",
        "spells: (CL 2nd) 1st-entangle (DC 12)",
    ]


@pytest.mark.parametrize(
    ("printed", "misprinted", "doubt"),
    [
        ("(45 hp)", "(145 hp)", "145 hit points are printed, but his Hit Dice give 24 to 66"),
        ("Class: 16", "Class: 19", "an AC of 19 is printed, but its parts add up to 16"),
        ("touch 10", "touch 18", "the touch AC of 18 is above the AC of 16"),
        ("Large", "Small", "his AC has -1 for size"),
        ("claws +7", "claws +17", "+17 is printed for his claw, but base attack, Strength and size give +7"),
        ("+4/+12", "+7/+12", "a base attack of +7 is too high for 6 Hit Dice"),
        ("2 claws +7", "Axe +7/+2", "has more attacks than his base attack gives"),
        ("2 claws +7", "Axe +7/+4", "do not fall by 5 each"),
        (" and bite", " bite", '"bite +2 melee (1d8+2)" could not be read as an attack'),
        ("bite +2 melee", "bite melee", '"bite melee (1d8+2)" could not be read as an attack'),
        (
            "Thing\nLarge aberration\nHit Dice: 6d8+18 (45 hp)",
            "Things (2)\nLarge ooze\nhp 4, 5, 6;",
            "2 of them",
        ),
    ],
)
def test_what_does_not_add_up_is_doubted(printed, misprinted, doubt):
    clean = SRD.format(**USUAL)
    assert remarks(read_fighters(clean)[0], "doubtful") == []
    (found,) = read_fighters(clean.replace(printed, misprinted))
    assert doubt in " ".join(remarks(found, "doubtful"))


@pytest.mark.parametrize(
    "changes",
    [
        {"hit_dice": "1d10+2 plus 3 (15 hp)", "attack": "-"},
        {"hit_dice": "1/4 d8-1 (1 hp)", "attack": "-"},
        {"armor": "16 (-1 size +1 Dex +6 natural)"},
        {"armor": "16 [-1 size, +1 Dex, +6 +1 breastplate]"},
        {"armor": "16 (size -1, Dex +1, natural +6; +2 vs. good)"},
        {"armor": "16, touch 10, flat-footed 15; Dodge (+1)"},
        {"attack": "Flurry of blows +5/+5 melee (1d8+4)"},
        {"attack": "+3 axe +11 melee (1d8+7)"},
    ],
)
def test_a_block_that_adds_up_raises_no_doubt(changes):
    text = SRD.replace("+4/+12", "+0/+8") if "hit_dice" in changes else SRD
    assert remarks(creature(text, **changes), "doubtful") == []
