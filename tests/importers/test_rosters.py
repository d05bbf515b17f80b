"""Rosters are read as spreadsheets save them, and as people type them."""

import csv
import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from hiptoss import Fighter, ScenarioError, import_fighters
from hiptoss.importers.rosters.export import as_csv

PARTY = """Name,Hit Points,AC,BAB,Str,Ref,Size,Weapon,Damage,Crit
Åsa,45,16,+6,16,7,M,longsword,1d8+3,19-20/x2
Mud Hulk,52,9,3,21,-1,Large,slam,2d6+7,x3
"""
ASA = Fighter(name="Åsa", hp=45, ac=16, base_attack=6, str=16, reflex=7, weapon="longsword 1d8+3 19-20")
HULK = Fighter(
    name="Mud Hulk", hp=52, ac=9, base_attack=3, str=21, reflex=-1, size="large", weapon="slam 2d6+7 x3"
)


def read(text, **options):
    return import_fighters(text.encode(), **options)


def only(text, **options):
    [fighter] = read(text, **options).fighters
    return fighter.to_dict()


def workbook(**sheets):
    book, saved = Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def rezipped(data, change):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "worksheets/" in name else old.read(name))
    return packed.getvalue()


SAVED = {
    "plain": PARTY.encode(),
    "semicolons, by Excel": ("sep=;\r\n" + PARTY.replace(",", ";").replace("\n", "\r\n")).encode("cp1252"),
    "Unicode text": PARTY.replace(",", "\t").encode("utf-16"),
    "title and empty rows": ("The party, spring\n,,,\n" + PARTY.replace("\n", "\n,,,\n\n")).encode(),
    "loud headings": PARTY.replace("Hit Points,AC,BAB", "H.P., ARMOUR CLASS ,Base Atk.").encode("utf-8-sig"),
    "typography": PARTY.replace("-", "–").replace("16,7", "16 (+3),7.0").encode(),
    "forced text": PARTY.replace("19-20/x2", '"=""19-20"""').encode(),
    "workbook": workbook(Notes=[["Bring dice"]], Party=[["Spring"], [], *csv.reader(PARTY.splitlines())]),
}


@pytest.mark.parametrize("saved", SAVED)
def test_however_it_is_saved_it_holds_the_same_fighters(saved):
    assert import_fighters(SAVED[saved]) == ((ASA, HULK), (), ())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Bo,lots,12,10", '"lots" is not a whole number'),
        ("Bo,—,12,10", "hp: it is missing"),
        ("Bo,1,5,12,10", "more cells than there are headings"),
        ("Bo,12-Jan,12,10", "has made a date of it"),
        ("Bo,=4+5,12,10", "a formula"),
        ("Bo,9,12,+3", "is a modifier"),
        ("Bo,16²,12,10", "is not a whole number"),
        ('Bo,"9,12,10', "is not a whole number"),
    ],
)
def test_a_bad_row_names_its_line_and_loses_no_other(row, cause):
    imported = read(f"Name,HP,AC,Str\nAna,9,12,10\n{row}\nCy,9,12,10\n")
    assert [fighter.name for fighter in imported.fighters] == ["Ana", "Cy"]
    assert "Bo (roster, line 3)" in imported.refusals[0]
    assert cause in imported.refusals[0]


def test_a_dash_is_not_a_zero():
    imported = read("Name,HP,AC,Con,Ref,Dex\nWight,9,12,—,-,14")
    assert (imported.fighters[0].con, imported.fighters[0].reflex) == (10, None)
    assert "Con is a dash" in " ".join(imported.remarks)


def test_all_that_is_left_out_is_said_to_be():
    imported = read('Name,HP,AC,Player,Feats\nHeroes\nAna,9,12,Kim,"Cleave, Calm"\nTotal,9,12')
    assert [fighter.feats for fighter in imported.fighters] == [("Calm",)]
    assert all(word in imported.remarks[-1] for word in ('"Player"', "Cleave", '"Heroes"', '"Total"'))


@pytest.mark.parametrize(
    ("table", "armor"),
    [
        ("AC,THAC0\nOrc,5,6,19", (None, 6)),
        ("AC,BAB\nOrc,5,6,1", (6, None)),
        ("AC,THAC0\nOrc,5,13,19", (13, None)),
        ("AC\nOrc,5,6 [13]", (13, 6)),
        ("AC,AAC\nOrc,5,6,13", (13, 6)),
    ],
)
def test_the_way_that_ac_runs_follows_from_the_row(table, armor):
    sheet = only(f"Name,HP,{table}")
    assert (sheet.get("ac"), sheet.get("descending_ac")) == armor


def test_a_bare_low_ac_is_asked_about():
    assert "--ac" in read("Name,HP,AC\nOrc,5,6").refusals[0]
    assert only("Name,HP,AC\nOrc,5,6", ac="descending")["descending_ac"] == 6


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        ("Attack\nOrc,5,13,16,+4", {"base_attack": 1}),
        ("BAB,Attack Bonus\nOrc,5,13,16,2,+6", {"base_attack": 2, "attack_bonus": 1}),
        (
            "BAB,Attack\nOrc,5,13,16,2,axe +6 (1d12+4/x3)",
            {
                "base_attack": 2,
                "printed_for": "d20",
                "weapon": {"name": "axe", "damage": "1d12+4", "multiplier": 3, "bonus": 1},
            },
        ),
    ],
)
def test_an_attack_is_the_whole_total(table, keys):
    assert only(f"Name,HP,AC,Str,{table}") == {"name": "Orc", "hp": 5, "ac": 13, "str": 16, **keys}


def test_hit_dice_give_the_level_the_mean_hit_points_and_the_attack():
    assert only("Monster,HD,AC\nGnasher,4+1,14") == {
        "name": "Gnasher",
        "level": 4,
        "hp": 19,
        "ac": 14,
        "base_attack": 4,
    }


def test_every_sheet_of_a_workbook_is_read_and_a_dated_threat_range_is_restored():
    headings = ["Name", "HP", "AC", "Damage", "Crit"]
    data = workbook(
        Us=[headings, ["Ana", 9.0, 12, "1d6", datetime(2024, 12, 20), "a note beside the table"]],
        Them=[headings, ["Bo", 9, 12, "1d6", datetime(2020, 1, 19)], ["Cy", datetime(2024, 3, 9), 12]],
    )
    imported = import_fighters(data)
    assert [fighter.weapon.threat for fighter in imported.fighters] == [12, 19]
    assert imported.refusals[0].startswith('Cy (roster, sheet "Them", line 3)')


def test_a_formula_counts_by_its_result_and_never_as_empty():
    unsaved = workbook(Us=[["Name", "HP", "AC", "Str"], ["Ana", 9, 12, "=9+9"]])
    assert "a formula with no result" in import_fighters(unsaved).refusals[0]
    saved = rezipped(unsaved, lambda xml: xml.replace(b"<v />", b"<v></v>").replace(b"<v><", b"<v>18<"))
    assert import_fighters(saved).fighters[0].str == 18


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: rezipped(data, lambda xml: xml + b" " * 26_000_000), "too large once unpacked"),
        (lambda data: rezipped(data, lambda xml: xml[:-40]), "not a workbook"),
        (lambda data: data[:900], "not a workbook"),
        (lambda _: b"Name,HP,AC\n" + b"a,1,12\n" * 50_001, "too many rows"),
    ],
)
def test_a_damaged_or_outsize_file_is_refused(spoil, cause):
    with pytest.raises(ScenarioError, match=cause):
        import_fighters(spoil(workbook(Us=[["Name", "HP", "AC"], ["Ana", 9, 12]])))


def test_an_export_imports_back_with_every_key():
    fighters = (
        ASA.edited({"weapon.name": "+1 sword", "weapon.bonus": -1, "weapon.light": True, "attack_bonus": 2}),
        HULK.edited({"base_attack": None, "reflex": None, "feats": ["Move Focus (kick, hold)", "Calm"]}),
        Fighter(name="Rat", hp=1, max_hp=4, nonlethal=2, descending_ac=12, thac0=19, count=3, side="@home"),
        Fighter(name="Bear", hp=9, ac=12, routine=["2 claws 1d4", "bite 1d8"], attacks=2, lethal=True),
        Fighter(name="Total", hp=9, ac=12, unarmed_damage=2, modifiers=[{"to": "ac", "amount": -1}]),
        Fighter(name="Sam", hp=9, ac=12, weapon="fist 1d4+1"),
    )
    assert import_fighters(as_csv(each.to_dict() for each in fighters).encode()).fighters == fighters


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.text("=+-@';,\" aã1", min_size=1, max_size=8).filter(str.strip))
def test_no_name_is_exported_as_a_formula_and_each_comes_back(name):
    fighter = Fighter(name=name, hp=9, ac=12)
    text = as_csv([fighter.to_dict()])
    [_, (cell, *_)] = csv.reader(io.StringIO(text))
    assert not any(part.lstrip().startswith(tuple("=+-@")) for part in cell.split(";"))
    assert import_fighters(text.encode()).fighters == (fighter,)


def test_a_total_beside_an_unreadable_bonus_is_refused():
    assert "attack_bonus" in read("Name,HP,AC,BAB,Attack,attack_bonus\nOrc,5,13,1,+6,lots").refusals[0]


WITCH = Fighter(
    name="Witch",
    count=3,
    hp=5,
    hp_each=[4, 5, 6],
    ac=12,
    fortitude=-1,
    will=4,
    saves=[11, 12, 13, 14, 15],
    weapon="claw 1d4 slashing magic plus 1d6 cold grab large on hit (paralyzed for 1d4, fortitude 12)",
    weapons=["sling 1d4 ranged", {"name": 'the "hook"', "damage": "1d6", "trip": True}],
    printed_for="d20",
    unarmed=False,
    constrict="1d3+4",
    sneak="2d6",
    rope=True,
    actions=[
        "Blast: 5d6 fire, reflex 15 half, 4 targets, 1 use",
        {"name": "Jeer; twice", "note": 'says "boo", and more', "free": True},
    ],
    dr=["5/silver or magic", "2/-"],
    resist={"fire": 10, "cold": 5},
    immune=["sleep", "criticals"],
    regeneration="3/fire or acid",
    fast_healing=2,
    dead_at=-5,
    morale=7,
    notes=["=hates cats; -2 by day", "-", "[flies]", "[flies]"],
)


@pytest.mark.parametrize("key", [None, *sorted(WITCH.to_dict().keys() - {"name", "count", "hp", "ac"})])
def test_an_export_imports_back_with_the_keys_of_a_whole_encounter(key):
    sheet = {
        each: value
        for each, value in WITCH.to_dict().items()
        if key is None or each in ("name", "count", "hp", "ac", key)
    }
    assert import_fighters(as_csv([sheet]).encode()).fighters == (Fighter.from_dict(sheet),)


def test_a_single_spare_weapon_and_a_ranged_one_come_back_as_they_were():
    fighters = (
        Fighter(name="Ana", hp=9, ac=12, weapons=["club 1d6"]),
        Fighter(name="Bo", hp=9, ac=12, weapon="bow 1d8 ranged", saves=14),
    )
    assert import_fighters(as_csv(each.to_dict() for each in fighters).encode()).fighters == fighters


@pytest.mark.parametrize(
    ("columns", "cells", "keys"),
    [
        ("Fort,Will,ML", "+3,(1),7.0", {"fortitude": 3, "will": -1, "morale": 7}),
        (
            "DR,Resist,Immunities",
            '5/magic,fire 10,"sleep, Critical hits"',
            {"dr": "5/magic", "resist": {"fire": 10}, "immune": ["sleep", "criticals"]},
        ),
        ("Save As", "F4", {"saves": {"death": 10, "wands": 11, "paralysis": 12, "breath": 13, "spells": 14}}),
        ("Death,Wands,Paralysis,Breath,Spells", "9,9,9,9,9", {"saves": 9}),
        ("Spells,Special,Notes", "sleep,flies,shy", {"notes": ["Special: flies", "shy", "Spells: sleep"]}),
        ("Weapons", "club 1d6", {"weapon": {"name": "club", "damage": "1d6"}}),
        ("Ranged", "bow 1d8", {"weapons": [{"name": "bow", "damage": "1d8", "ranged": True}]}),
        ("Weapon,Grab", "claw 1d4,yes", {"weapon": {"name": "claw", "damage": "1d4", "grab": True}}),
    ],
)
def test_the_columns_of_a_whole_encounter_are_read_as_people_head_them(columns, cells, keys):
    assert only(f"Name,HP,AC,{columns}\nAna,9,12,{cells}") == {"name": "Ana", "hp": 9, "ac": 12, **keys}


def test_a_cell_that_cannot_be_played_is_a_note_with_a_doubt():
    imported = read("Name,HP,AC,Morale,Ranged\nAna,9,12,high,+5")
    assert imported.fighters[0].notes == ("Morale: high", "Ranged: +5")
    assert imported.remarks[0].startswith('Ana: doubtful: Morale "high" is only a note')


def test_a_list_of_hit_points_is_a_group():
    sheet = only('Name,HP,AC\nRats,"4, 4, 1",12')
    assert (sheet["count"], sheet["hp"], sheet["hp_each"]) == (3, 3, [4, 4, 1])


def test_a_tall_cell_is_one_cell():
    verse = "\n".join(f"line {number}" for number in range(200))
    edda, bo = read(f'Name,Notes,HP,AC\nEdda,"{verse}",22,17\nBo,,9,12').fighters
    assert (edda.hp, " ".join(edda.notes).split(), bo.name) == (22, verse.split(), "Bo")


def test_cyrillic_names_in_a_windows_encoding_are_read():
    fighters = import_fighters("Name;HP;AC\nГоблин;9;12\nИван;8;13\n".encode("cp1251")).fighters
    assert [fighter.name for fighter in fighters] == ["Гоблин", "Иван"]


def party_workbook(change):
    book, saved = Workbook(), io.BytesIO()
    for row in (["Side", "Name", "HP", "AC"], ["Heroes", "Edda", 22, 17], [None, "Bo", 9, 12]):
        book.active.append(row)
    change(book, book.active)
    book.save(saved)
    return import_fighters(saved.getvalue())


def test_a_merged_cell_counts_for_all_its_rows():
    fighters = party_workbook(lambda _, sheet: sheet.merge_cells("A2:A9")).fighters
    assert [fighter.side for fighter in fighters] == ["Heroes", "Heroes"]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_passed_over_with_a_remark(state):
    imported = party_workbook(lambda book, sheet: setattr(book.copy_worksheet(sheet), "sheet_state", state))
    assert [fighter.name for fighter in imported.fighters] == ["Edda", "Bo"]
    assert '"Edda" and "Bo", hidden on sheet "Sheet Copy"' in " ".join(imported.remarks)


def test_a_hidden_row_is_passed_over_with_a_remark():
    imported = party_workbook(lambda _, sheet: setattr(sheet.row_dimensions[2], "hidden", True))
    assert [fighter.name for fighter in imported.fighters] == ["Bo"]
    assert '"Edda", hidden on sheet "Sheet"' in " ".join(imported.remarks)


@pytest.mark.parametrize("name", ["Old_x000D_\nEdda", "Old Edda_x000D_", "Old_x0009_Edda"])
def test_a_workbooks_escapes_are_no_part_of_a_name(name):
    assert party_workbook(lambda _, sheet: sheet.cell(2, 2, name)).fighters[0].name == "Old Edda"
