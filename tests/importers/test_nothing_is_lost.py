"""A printed figure reaches the sheet or its notes, however an adventure words it or a PDF damages it."""

import pytest

from hiptoss import Fighter
from hiptoss.importers import read_fighters

D20 = """Reed Stalker CR 4
N Medium aberration
Init +2
AC {ac}, touch 12, f lat-footed 13
hp {hp}
Fort {fort}, Ref +4, Will +5
{defenses}
Melee {melee}
{scores}, Dex 15, Con 12, Int 3, Wis 10, Cha 6
Base Atk +6; CMB +8
"""
USUAL = {
    "ac": "15",
    "hp": "44 (8d8+8)",
    "fort": "+4",
    "defenses": "",
    "melee": "bite +8 (1d6+3)",
    "scores": "Str 14",
}


def sheet_of(text):
    (found,) = read_fighters(text)
    assert not [remark for remark in found.remarks if remark.basis == "doubtful"]
    return Fighter.from_dict(found.keys)


def d20(**changes):
    return sheet_of(D20.format(**USUAL | changes))


def old_school(figures):
    return sheet_of(f"Imps: AC 6; {figures}; ML 8.")


@pytest.mark.parametrize("fire", ["ﬁ re", "fi re", "f ire"])
def test_a_space_that_a_pdf_leaves_at_a_ligature_is_closed(fire):
    sheet = d20(defenses=f"Resist cold 10 and {fire} 5", melee=f"bite +8 (1d 6+3 plus 1d4 {fire})")
    assert sheet.to_dict()["resist"] == {"cold": 10, "fire": 5}
    assert (str(sheet.weapon.damage), str(sheet.weapon.extra), sheet.flat_footed_ac) == (
        "1d6+3",
        "1d4 fire",
        13,
    )


def test_a_resistance_to_something_unknown_is_a_note():
    assert d20(defenses="Resist cold 10 and hellfrost 5").notes == ("resist cold 10 and hellfrost 5",)


@pytest.mark.parametrize("printed", ["44 (currently 31; 8d8+8)", "44 (8d8+8; currently 31)"])
def test_a_wounded_creature_starts_wounded(printed):
    sheet = d20(hp=printed)
    assert (sheet.hp, sheet.max_hp, sheet.level) == (31, 44, 8)


def test_each_end_of_a_double_weapon_has_its_own_damage():
    routine = d20(melee="quarterstaff +6/+6/+1 (1d6+2/1d6+1)").routine
    assert [(str(end.damage), end.extra) for end in routine] == [
        ("1d6+2", None),
        ("1d6+1", None),
        ("1d6+2", None),
    ]


@pytest.mark.parametrize(
    ("change", "note"),
    [
        ({"ac": "15 (19 with shield)"}, "AC 15 (19 with shield)"),
        ({"melee": "bite +8 (1d6+3) (+10 against elves)"}, "bite (+10 against elves)"),
        ({"fort": "+4 (+6 raging)"}, "Fort +4 (+6 raging)"),
        ({"hp": "44 (8d8+8) plus 8 temporary"}, "hit points: 44 (8d8+8) plus 8 temporary"),
        ({"scores": "Str 14 (18 raging)"}, "scores: Str 14 (18 raging)"),
    ],
)
def test_a_second_d20_figure_is_a_note_and_changes_nothing_else(change, note):
    assert d20(**change).to_dict() == d20().to_dict() | {"notes": [note]}


def test_race_and_classes_under_the_hit_points_are_no_ability():
    sheet = sheet_of(
        "Enforcer CR 4\nhp 38 (5 HD); DR 2/-\nMale hobgoblin fighter 5\nLE Small humanoid\nInit +2\n"
        "AC 18, touch 12, flat-footed 16\nFort +9, Ref +3, Will +2\nBase Atk +5; Grp +4\n"
        "Atk Options Cleave\nAbilities Str 16, Dex 14, Con 16\nFeats Cleave"
    )
    assert (sheet.size, sheet.to_dict()["dr"], sheet.notes) == ("small", "2/-", ("cleave",))


@pytest.mark.parametrize(
    ("figures", "each"), [("hp 5 (x2), 3 (x2)", [5, 5, 3, 3]), ("hp 7, 6(x2), 2", [7, 6, 6, 2])]
)
def test_hit_points_may_say_how_many_have_them(figures, each):
    (found,) = read_fighters(f"4 imps: AC 6; HD 1; {figures}; #AT 1; D 1-6; ML 8.")
    assert found.keys["hp_each"] == each


def test_hit_points_after_their_dice_count_before_the_mean():
    assert old_school("Level 4; HP 4d8 (22); Att club (1d6)").hp == 22


@pytest.mark.parametrize("rank", ["F 4", "Fighter 4"])
def test_a_class_and_level_need_no_label(rank):
    sheet = sheet_of(f"Captain Orlo (AC 1, {rank}, hp 27, #AT 1, D 1-8, ML 10)")
    assert (sheet.level, sheet.to_dict()["saves"]["death"], sheet.notes) == (4, 10, ())


def test_an_adventures_words_are_no_part_of_a_name_or_a_weapon():
    sheet = sheet_of("There are 6 imps here (AC 6, HD 1, #AT 1, D 3-10 due to strength and skill, ML 8).")
    assert (sheet.name, sheet.weapon.name, sheet.weapon.on_hit) == ("Imps", "attack", None)


def test_an_attack_at_a_bonus_adds_it():
    weapon = old_school("HD 3+1; #AT 1 at +2; D 1d8").weapon
    assert (weapon.name, weapon.bonus) == ("attack", 2)


@pytest.mark.parametrize(
    ("figures", "kept"),
    [
        ("HD 3; THAC0 16 (14 with his sword); D 1d8", "14 with his sword"),
        ("HD 3; hp 9/14; D 1d8", "9/14"),
        ("HD 3; #AT 1; D 1d10 or by weapon +6", "+6"),
        ("HD 3; #AT 1; D 1d6+1 (+2 when raging)", "+2 when raging"),
        ("HD 3; #AT 1; D 1d8 x2", "x2"),
        ("HD 3; #AT 1; D 1d8 + 2d8", "2d8"),
        ("HD 3; #AT 1; D 1d8+3; Str 18/51", "Str 18/51"),
    ],
)
def test_a_second_old_school_figure_is_a_note(figures, kept):
    (found,) = read_fighters(f"Imp: AC 6; {figures}; ML 8.")
    assert kept in " ".join(found.keys["notes"])
    assert "on_hit" not in found.keys["weapon"]


def test_a_touch_that_only_drains_is_still_an_attack():
    weapon = old_school("HD 3, #At 1 touch, Dam Energy drain (1 level)").weapon
    assert (str(weapon.damage), weapon.on_hit.note) == ("1", "energy drain (1 level)")


def test_an_unknown_label_does_not_swallow_the_description():
    sheet = sheet_of(
        "Fen Hulk\nArmour Class: 4\nHit Dice: 6\nHoard Chance: 40%\nAttacks: 1\nLevel/XP: 6/525\n"
        "It regenerates 3 hit points per round."
    )
    assert sheet.regeneration.amount == 3
