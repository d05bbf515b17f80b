"""A file that is not a stat block, or is of another game, is named when it is refused."""

import io
import json
import pickle
import zipfile

import pytest

import hiptoss
from hiptoss.importers import NoStatBlockError, WrongFileError, read_fighters, refuse_as_scenario

IMP = "Imp: AC 7 [12], HD 1, Att 1 × bite (1d4), ML 7\n"
SCENARIO = '[[fighters]]\nname = "Ana"\nlevel = 4\nhp = 9\nac = 12\ncon = 15\n'
FIFTH = """Fen Imp
Small fiend, neutral evil
Armor Class 13
Hit Points 10 (3d4 + 3)
Senses darkvision 60 ft., passive Perception 9
Challenge 1/4 (50 XP)
"""
REVISED_FIFTH = "Fen Imp\nAC 13 Initiative +2 (12)\nHP 10 (3d6)\nCR 1/4 (XP 50; PB +2)\n"
SAGA = """Dock Guard CL 1
Medium Human nonheroic 4
Init +2; Senses Perception +9
Defenses Ref 16 (flat-footed 16), Fort 12, Will 10
hp 10; Threshold 12
Melee baton +4 (1d6+1)
Base Atk +3; Grp +4
"""


def zipped(name, text=""):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr(name, text)
    return saved.getvalue()


WRONG = [
    (SCENARIO, "scenario", "hiptoss play"),
    (json.dumps({"fighters": [{"name": "Ana", "hp": 9, "ac": 12}]}), "scenario", "this is a scenario"),
    (SCENARIO.encode("utf-16"), "scenario", "this is a scenario"),
    ('{"hiptoss-journal":1,"scenario":{"fighters":[]}}', "saved fight", "hiptoss play"),
    (FIFTH, "other game", "D&D 5e"),
    (REVISED_FIFTH, "other game", "D&D 5e"),
    (SAGA, "other game", "Saga Edition"),
    (b"%PDF-1.7\n", "pdf", "copy and paste"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old office", ".xlsx"),
    (zipped("word/document.xml"), "document", ".docx"),
    (b"{\\rtf1 Imp}", "document", "copy and paste"),
    (zipped("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), "ods", ".xlsx"),
    (b"\x89PNG\r\n", "picture", "picture"),
]


@pytest.mark.parametrize(("data", "kind", "words"), WRONG, ids=[kind for _, kind, _ in WRONG])
def test_a_wrong_file_is_named_with_what_to_do(data, kind, words):
    with pytest.raises(WrongFileError) as refused:
        read_fighters(data, "file")
    assert refused.value.kind == kind
    assert words in str(refused.value)
    assert str(pickle.loads(pickle.dumps(refused.value))) == str(refused.value)


def test_a_link_in_a_note_does_not_make_it_a_scenario():
    assert len(read_fighters(f"[[Fighter]]\n\n{IMP}")) == 1


def test_a_page_of_nothing_is_told_from_a_wrong_file():
    with pytest.raises(NoStatBlockError):
        read_fighters("It rained all day.")


def test_a_block_of_another_game_loses_no_other():
    first, fifth, last, saga = read_fighters(f"{IMP}\n## {FIFTH}\n{IMP}\n## {SAGA}")
    assert first.keys == last.keys == read_fighters(IMP)[0].keys
    assert [(each.source, len(each.obstacles)) for each in (fifth, saga)] == [
        ("D&D 5e", 1),
        ("Star Wars Saga Edition", 1),
    ]


@pytest.mark.parametrize(
    ("actor", "named"),
    [
        ({"_stats": {"systemId": "dnd5e"}, "system": {"hp": 9}}, "D&D 5e"),
        ({"system": {"abilities": {"str": {"value": 9, "proficient": 0}}}}, "D&D 5e"),
        ({"system": {"attributes": {"cmbAbility": "str", "ac": {"normal": {"total": 12}}}}}, "Pathfinder 1e"),
    ],
)
def test_a_foundry_actor_of_another_system_is_named(actor, named):
    (found,) = read_fighters(json.dumps({"name": "Imp", **actor}))
    assert named in found.obstacles[0].cause


def test_a_stat_block_that_is_opened_as_a_scenario_is_sent_to_the_importer(tmp_path):
    (tmp_path / "imp.txt").write_text(IMP, encoding="utf-8")
    with pytest.raises(WrongFileError, match=r"this is a stat block.*hiptoss import"):
        hiptoss.load_scenario(tmp_path / "imp.txt")


@pytest.mark.parametrize(
    "text",
    [SCENARIO + "= oops", "[[figters]]\nname = 'Ana'\nhp = 9\nac = 12\nthac0 = 19\nlevel = 2", "It rained."],
)
def test_a_broken_scenario_keeps_its_own_mistakes(text):
    assert refuse_as_scenario(text.encode()) is None
