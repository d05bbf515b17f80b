"""The saves, defenses, riders and notes of invented old-school creatures reach their sheets."""

import pytest

from hiptoss import Fight, Fighter, Scenario
from hiptoss.importers import read_fighters
from hiptoss.sheets.fighter import all_attacks, carried_weapons
from hiptoss.sheets.weapon import weapon_text

UNDEAD = ("poison", "sleep", "paralyzed", "charm")


def found_in(text):
    (found,) = read_fighters(text)
    assert not found.obstacles
    return found


def sheet_of(text):
    return Fighter.from_dict(found_in(text).keys)


def imp(figures):
    return sheet_of(f"Imp: AC 7 [12], HD 4, {figures}")


def described(text, attacks="1 × bite (1d6)", name="Fen Giant"):
    return sheet_of(f"## {name}\n\nArmor Class: 5 [14]\nHit Dice: 4\nAttacks: {attacks}\nMorale: 8\n\n{text}")


def doubts(text):
    return [remark.key for remark in found_in(text).remarks if remark.basis == "doubtful"]


@pytest.mark.parametrize(
    ("printed", "saves"),
    [
        ("SV D8 W9 P10 B13 S12 (Dwarf 1)", (8, 9, 10, 13, 12)),
        ("SV B15 D12 P14 W13 S16", (12, 13, 14, 15, 16)),
        ("Saves 9/10/11/12/13", (9, 10, 11, 12, 13)),
        ("Saves: Breath 9, Poison 8, Petrify 10, Wands 7, Spells 12", (8, 7, 10, 9, 12)),
        ("Save 13", (13,) * 5),
        ("Save F7", (8, 9, 10, 10, 12)),
        ("Save F7, Hoard Class: VI", (8, 9, 10, 9, 12)),
        ("Dam 1d6, Sv F7", (10, 11, 12, 14, 15)),
        ("Dam 1d6, Sv F1 (+ Dwarf bonuses)", (8, 9, 10, 12, 13)),
        ("Save As: Magic-User: 6", (11, 12, 11, 14, 12)),
        ("Save as 5th level cleric", (9, 10, 12, 14, 12)),
        ("Save As: 4", (10, 11, 12, 13, 14)),
        ("Save NM", (14, 15, 16, 17, 18)),
        ("SV 0 human", (14, 15, 16, 17, 18)),
        ("Damage/Attack: 1-6", (13, 15, 14, 16, 16)),
    ],
)
def test_saves_are_read_or_looked_up_in_the_table_of_their_game(printed, saves):
    assert imp(printed).saves == saves


@pytest.mark.parametrize(
    ("printed", "morale", "notes"),
    [
        ("ML 7", 7, ()),
        ("ML 7 (9 with its queen)", 7, ("Morale: 7 (9 with its queen)",)),
        ("Morale: Steady (11-12)", 7, ()),
        ("ML Average-Steady (10-12)", 6, ()),
        ("ML 17", 11, ()),
        ("Morale: 60%", None, ("Morale: 60%",)),
        ("Morale: N/A", None, ()),
    ],
)
def test_morale_is_a_score_for_2d6_or_else_a_note(printed, morale, notes):
    assert (imp(printed).morale, imp(printed).notes) == (morale, notes)


@pytest.mark.parametrize(
    ("text", "immune"),
    [
        ("Special: immune to cold, lightning and fire, poison bite", ("cold", "electricity", "fire")),
        ("Special: immune to sleep, acid spit, fire aura", ("sleep",)),
        ("- **Spell immunity:** Unaffected by sleep and hold spells.", ("sleep", "paralyzed")),
        ("- **Fire immunity:** See main entry.", ("fire",)),
        ("Fen giants are immune to all ice or cold-based\nattacks, but fear fire.", ("cold",)),
        ("They are immune to poison and take double damage from fire.", ("poison",)),
        ("Fire giants are immune to fire.", ()),
        ("Elves are immune to sleep.", ()),
        ("They are not immune to fire.", ()),
        ("They are immune to normal fire.", ()),
        ("A victim who drinks its blood is immune to poison.", ()),
        ("- **Leader:** Immune to fire.", ()),
        ("- **Undead:** Make no noise.", UNDEAD),
        ("Fen giants are bloated undead.", UNDEAD),
        ("They are not undead, and can turn undead.", ()),
    ],
)
def test_an_immunity_is_read_only_if_it_is_the_creatures_own(text, immune):
    assert described(text).immune == immune


@pytest.mark.parametrize(("name", "immune"), [("Bog Zombies", UNDEAD), ("Vampire Bat", ())])
def test_the_best_known_undead_are_told_by_their_names(name, immune):
    assert described("", name=name).immune == immune


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Special: hit only by magic or silver weapons", ("silver", "magic")),
        ("Special Defenses: +1 or better weapon to hit", ("magic",)),
        ("Special: immune to non-magical weapons", ("magic",)),
        ("- **Mundane damage immunity:** Only harmed by silver weapons or magic.", ("silver", "magic")),
        ("It can only be harmed by cold iron weapons.", ("cold iron",)),
        ("It can only be harmed by fire.", ()),
    ],
)
def test_hit_only_by_is_damage_reduction_that_no_other_blow_gets_past(text, kinds):
    assert [tuple(each) for each in described(text).dr] == [(100, kinds, False)]


@pytest.mark.parametrize(
    ("mark", "dr"), [("(s)", "silver or magic"), ("†", "silver or magic"), ("‡", "magic")]
)
def test_basic_fantasy_marks_the_armor_class_instead(mark, dr):
    assert found_in(f"Imp: AC 15 {mark}, HD 2, #At 1 bite, Dam 1d6, Sv F2").keys["dr"] == f"100/{dr}"


@pytest.mark.parametrize(
    ("text", "regeneration"),
    [
        ("Special: regenerates 2 hp/round", "2/-"),
        ("Special: regeneration 4", "4/-"),
        (
            "- **Regeneration:** 3 rounds after a wound, regains 2hp per round.\n"
            "- **Cold:** Cannot regenerate damage from it.",
            "2/cold",
        ),
        ("It regenerates 1 hit point per day.", "None"),
    ],
)
def test_regeneration_has_its_rate_and_what_stops_it(text, regeneration):
    assert str(described(text).regeneration) == regeneration


@pytest.mark.parametrize(
    ("attacks", "text", "effects"),
    [
        ("claw (1d4 + paralysis)", "- **Paralysis:** For 2d4 turns.", ["paralyzed, paralysis 12"]),
        (
            "claw (1d4 + paralysis)",
            "Its victim must save vs. Spells or be paralyzed for 1d6 rounds.",
            ["paralyzed for 1d6, spells 12"],
        ),
        (
            "claw (1d4), sting (1d4 + poison)",
            "- **Poison:** Save vs poison or take 2d6.",
            [None, '2d6, death 12, kind poison, note "Poison: Save vs poison or take 2d6."'],
        ),
        ("claw (1d4), bite (1d6)", "Special: paralyzing touch", ["paralyzed, paralysis 12"] * 2),
        ("claw (1d4), bite (1d6)", "Special: venom", [None, 'death 12, kind poison, note "venom"']),
        ("claw (1d4), bite (1d6)", "Special: paralyzing gaze, immune to poison", [None, None]),
        ("claw (1d4)", "Special: immune to sleep, poisons, and cold", [None]),
        ("touch (1d4 + energy drain)", "", ['note "energy drain"']),
        ("2 × tentacle (paralysis)", "", ["paralyzed, paralysis 12"] * 2),
        ("bite (1d6 + 2d8 hug)", "", [None]),
    ],
)
def test_a_rider_follows_the_hit_with_its_save(attacks, text, effects):
    made = all_attacks(described(text, attacks))
    assert [attack.on_hit and attack.on_hit.to_text() for attack in made] == effects


def test_a_further_roll_of_energy_is_extra_damage():
    assert str(imp("Atk slam (1d6 plus 1d4 acid)").weapon.extra) == "1d4 acid"


@pytest.mark.parametrize(
    ("name", "attacks", "text", "damage", "uses"),
    [
        (
            "Ash Hound",
            "bite (1d6) or breath (3d6)",
            "- **Breath:** A cone of fire, twice a day.",
            "3d6 fire",
            2,
        ),
        ("Ash Hound", "bite (1d6)", "Special: breathes frost (2-12), immune to fire", "2d6 cold", None),
        ("Ash Hound", "bite (1d6)", "Special: breathes fire (10hp)", "10 fire", None),
        ("Blue Dragon", "[2 × claw (1d4), bite (2d6)] or breath", "", "18 electricity", 3),
    ],
)
def test_a_breath_is_an_action_with_a_save_for_half(name, attacks, text, damage, uses):
    (breath,) = described(text, attacks, name).actions
    assert (str(breath.damage), breath.save, breath.half, breath.uses) == (damage, "breath", True, uses)


@pytest.mark.parametrize(
    ("printed", "weapons"),
    [
        ("#At 1 spear or 1 shortbow, Dam 1d6", ["spear 1d6 piercing", "shortbow 1d6 piercing ranged"]),
        ("#AT 1, D 1-8 (axe) or 1-4 (sling)", ["axe 1d8 slashing", "sling 1d4 bludgeoning ranged"]),
        ("Atk weapon or club (1d8)", ["weapon 1d8", "club 1d8 bludgeoning"]),
        ("Atk +1 mace (1d6+1)", ["mace 1d6+1 bonus +1 bludgeoning magic"]),
        ("Att 1 × bite per pack (1d6)", ["bite per pack 1d6 bludgeoning piercing slashing light"]),
        ("Att 1 × crossbow (1d6)", ["crossbow 1d6 piercing ranged"]),
        ("#At 1 mace or charm, Dam 1d6", ["mace 1d6 bludgeoning"]),
    ],
)
def test_other_weapons_and_missiles_are_carried(printed, weapons):
    assert [weapon_text(weapon) for weapon in carried_weapons(imp(printed))] == weapons


def test_only_a_beast_has_no_punch():
    assert (imp("Att bite (1d6)").unarmed, imp("Att bite (1d6) or club (1d6)").unarmed) == (False, True)


def test_what_bears_on_a_fight_and_has_no_key_is_a_note():
    text = (
        "It sings at dusk. It surprises on 1-4.\n\n"
        "- **Swallow:** On a 20.\n- **Lair:** A cave.\n- **Cold immunity:** Unharmed by cold."
    )
    assert described(text, "bite (1d6), gaze (charm)").notes == (
        "Attacks as printed: bite (1d6), gaze (charm)",
        "It surprises on 1-4.",
        "Swallow: On a 20.",
    )


def test_a_word_of_an_ability_is_not_taken_for_a_label():
    special = "Special: +2 save versus poison, cannot move by day"
    assert sheet_of(f"Imp: HD 1; AC 7[12]; Atk claw (1d4); Save 17; {special}").notes == (special,)


def test_the_prose_of_an_adventure_is_not_the_creatures():
    sheet = sheet_of(
        "A newt (AC 6, HD 1, #AT 1, D 1-4, ML 7) lurks here. The needle is deadly (save vs. poison). "
        "It is immune to fire.\n\nThe statue is immune to cold, and does 2d6 damage."
    )
    assert (sheet.immune, sheet.weapon.on_hit, sheet.notes) == (("fire",), None, ())


def test_the_columns_of_a_table_share_the_description_under_it():
    creatures = read_fighters(
        "| | Ash Wolf | Ice Wolf |\n|-|-|-|\n| Armor Class: | 13 | 15 |\n| Hit Dice: | 2 | 5 |\n\n"
        "They are immune to sleep. Ash wolves are immune to fire. Ice wolves are immune to cold."
    )
    assert [found.keys["immune"] for found in creatures] == [["sleep", "fire"], ["sleep", "cold"]]


def test_a_traits_name_may_stand_on_a_line_of_its_own():
    assert described("**Pure Iron:**\n\nIt burns them.").notes == ("Pure Iron: It burns them.",)


@pytest.mark.parametrize(
    ("text", "name", "level"),
    [
        ("Newt (Int. Low; AL LE; AC 6; HD 2; #AT 1; Dmg 1-6)", "Newt", 2),
        ("Fen Hag\nMedium Fairy—Sentient—Chaotic\nLevel 5 AC 15 HP 22 Morale 9", "Fen Hag", 5),
        ("Reeve: AC 4, F3, hp 17, #AT 1, D 1-8, ML 9", "Reeve", 3),
    ],
)
def test_what_stands_between_the_name_and_the_figures_is_no_part_of_the_name(text, name, level):
    assert (sheet_of(text).name, sheet_of(text).level) == (name, level)


def test_a_main_entry_speaks_for_those_under_it():
    block = "AC 5 [14], HD 2, Att 1 × bite (1d6)\n\n- **Ward; Hug:** See main entry.\n"
    page = f"# Fen Kin\n\n- **Ward:** Only harmed by silver.\n\n## Eft\n\n{block}\n## Newt\n\n{block}"
    assert [found.keys["dr"] for found in read_fighters(page)] == ["100/silver"] * 2
    unrelated = f"## Eft\n\nAC 5 [14], HD 2\n\n- **Ward:** Only harmed by silver.\n\n## Newt\n\n{block}"
    assert ["dr" in found.keys for found in read_fighters(unrelated)] == [True, False]


def test_an_obsidian_note_has_its_traits_and_the_attacks_of_its_actions():
    sheet = sheet_of(
        "```statblock\nlayout: OSE\nname: Fen Wisp\nac: 4(15)\nhit_dice: 3D8\nthaco: 17 (+2)\n"
        "jds: [12,13,14,15,16,(3)]\nmoral: 9\nloot: [[Hoards#F (rich)|F]]\n"
        'traits:\n  - name: Chill\n    desc: "Immune to cold. Attack: AC 9 by day."\n'
        "actions:\n  - name: 2x Touch\n    desc: D20 to hit, 2 (1d4) damage\n```"
    )
    assert (sheet.name, sheet.ac, sheet.saves[0], sheet.morale, sheet.immune) == (
        "Fen Wisp",
        15,
        12,
        9,
        ("cold",),
    )
    assert [str(attack.damage) for attack in sheet.routine] == ["1d4", "1d4"]


def test_blocks_with_few_separators_are_read_whole():
    mudlings, newts, porter, dog = read_fighters(
        "Mudling (5) [AL C, MV 60' (20'), AC 6, HD 1-1, #AT 1 (weapon), DM 1d6 or weapon, THAC0: 19, "
        "SV 0 human, ML 7] HP: 5, 6, 1, 7, 6.\n\n"
        "2. Cave Newts (2d4, AC: 6, HD: 1+1, ATT: 1d6, Mv: 60 (20), S: F1, M: 7)\n\n"
        '**The Grey Porter** AC 6 MV 6" HD 9 D 2-16/2-16 XP 2000\n\n'
        "Reed Dog HD 5 AC 6 1d8 F5 MV 12 ML 8 XP 500; howls"
    )
    assert (mudlings.keys["hp_each"], mudlings.keys["weapon"]["damage"]) == ([5, 6, 1, 7, 6], "1d6")
    assert (newts.keys["name"], newts.keys["morale"], newts.keys["saves"]["death"]) == ("Cave Newts", 7, 12)
    assert [(each["count"], each["damage"]) for each in porter.keys["routine"]] == [(2, "2d8")]
    assert (dog.keys["weapon"]["damage"], dog.keys["saves"]["death"]) == ("1d8", 10)
    assert dog.keys["notes"] == ["Special: howls"]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Imp: AC 7 [12], HD 2 (9hp), THAC0 18 [+1], #AT 3 (claws, bite), D 1d4/1d4/1d6", []),
        ("Imp (Lesser): AC 9 [10], HD 10 (25hp), THAC0 17 [+2]", []),
        ("Imp: AC 7 [12], HD 2 (90hp)", ["hp"]),
        ("3 Imps: AC 7 [12], HD 2, hp 4, 5", ["hp"]),
        ("Imp: AC 7 [15], HD 2", ["ac"]),
        ("Imp: AC 7, AAC 15, HD 2", ["ac"]),
        ("Imp: AC 7 [12], HD 2, THAC0 8", ["thac0"]),
        ("Imp: AC 7 [12], HD 2, THAC0 18 [+4]", ["base_attack"]),
        ("Imp: AC 7 [12], HD 2, #AT 3, D 1d4/1d8", ["routine"]),
        ("Imp: AC 7 [12], HD 2, #AT 1, D 1d4/1d8", ["weapon"]),
        ("Imp: AC 7 [12], HD 2, #AT 3 (claw, bite), D 1d4/1d8", ["routine"]),
        ("Imp: AC 7 [12], HD 2, Save 2", ["saves"]),
        ("## Imp [see page 4]\nAC 7 [12], HD 2", ["name"]),
        ("## Room 4: Imp\nAC 7 [12], HD 2", ["name"]),
    ],
)
def test_a_block_that_does_not_add_up_is_doubted_and_a_clean_one_is_not(text, keys):
    assert doubts(text) == keys


@pytest.mark.parametrize("rules", ["group-grapple", "martial-arts"])
def test_a_creature_with_abilities_can_fight_under_either_host(rules):
    found = found_in("Imp: AC 7 [12], HD 4, Att sting (1d4 + paralysis) or breath (2d6), Save 14, ML 7")
    fighters = [found.keys, {"name": "Ana", "hp": 20, "ac": 12, "weapon": "axe 1d8"}]
    assert Fight(Scenario.from_dict({"rules": rules, "fighters": fighters}), seed=1, auto="all").winner
