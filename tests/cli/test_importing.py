"""`import`, `sheet` and `roster`."""

import json
import tomllib
from pathlib import Path

import pytest

PARTY = "Name,Size,HP,AC,BAB,Str,Player\n=João,M,20,14,6,16,Kim\nPip,S,9,15,1,8,\nBo,M,lots,12,1,10,\n"


@pytest.fixture
def party(hiptoss):
    (hiptoss.folder / "party.csv").write_text(PARTY, encoding="utf-8")
    return "party.csv"


def test_the_tables_are_a_scenario_and_the_rest_goes_to_standard_error(hiptoss, party):
    done = hiptoss("import", party)
    assert 'left out: the column "Player"' in done.stderr
    assert "party.csv: Bo (roster, line 4) is not imported" in done.stderr
    found = hiptoss.json("import", "-", typed=PARTY.encode("utf-16"))
    assert found["fighters"] == tomllib.loads(done.stdout)["fighters"]
    assert [each["line"] for each in found["refused"]] == [4]
    (hiptoss.folder / "fight.toml").write_text(done.stdout, encoding="utf-8")
    assert list(hiptoss.json("play", "fight.toml", "--dice", "typed")["fighters"]) == ["=João", "Pip"]


def test_with_nobody_usable_it_fails_and_names_the_flag_that_helps(hiptoss):
    orc = "Name,HP,AC\nOrc,5,6"
    done = hiptoss("import", "-", typed=orc, status=2)
    assert (done.stdout, "--ac" in done.stderr) == ("", True)
    found = hiptoss.json("import", "-", "--ac", "descending", "--size", "Large", typed=orc)
    assert found["fighters"] == [{"name": "Orc", "size": "large", "hp": 5, "descending_ac": 6}]


def test_kept_fighters_are_never_overwritten_unasked_and_export_safely(hiptoss, party):
    hiptoss("import", party, "--keep")
    assert "--replace" in hiptoss("import", party, "--keep", status=2).stderr
    hiptoss("roster", "--remove", "pip", "--export", "out.csv")
    assert (hiptoss.folder / "out.csv").read_bytes().decode().split("\r\n")[1:] == [
        "'=João,medium,20,14,,6,16",
        "",
    ]
    assert "=João" in hiptoss("roster").stdout


def test_every_command_honours_from(hiptoss, party):
    fighters = "".join(f'[[fighters]]\nfrom = "{party}"\nname = "{name}"\n' for name in ("=João", "Pip"))
    (hiptoss.folder / "fight.toml").write_text(f'rules = "d20"\n{fighters}', encoding="utf-8")
    assert hiptoss.json("odds", "fight.toml", "Pip", "punch")["replies"]["none"]["lands"] != "0"
    played = hiptoss.json("play", "fight.toml", "--dice", "typed", typed=f"add Bo from={party} hp=7\n")
    assert played["fighters"]["Bo"]["hp"] == 7


def test_a_sheet_says_why_a_feat_is_closed(hiptoss, party):
    shown = " ".join(hiptoss("sheet", party, "Pip").stdout.split())
    assert "Grapple -4 base +1, Str -1, size -4" in shown
    assert "Martial Artist closed Needs Str 14 (the sheet has 8)" in shown
    refused = hiptoss("sheet", party, "Pip", "--feat", "martial artist", status=2).stderr
    assert "needs Str 14" in refused
    assert "--waive" in refused


def test_an_imported_fighter_becomes_a_martial_artist(hiptoss, party):
    hiptoss("sheet", party, "=João", "--feat", "martial artist", "--keep")
    printed = hiptoss("sheet", "=joão", "--feat", "Move Focus (kick)", "--toml").stdout
    assert tomllib.loads(printed)["fighters"][0]["feats"] == ["Martial Artist", "Move Focus (kick)"]


def test_a_folder_goes_into_the_roster_and_a_bad_file_loses_no_other(hiptoss, party):
    files = {
        "fen/imp.txt": "AC 7 [12], HD 1",
        "fen/deep/eel.md": "Eel: AC 7 [12], HD 2",
        "fen/book.pdf": "%PDF-1.7",
    }
    files |= {"fen/diary.md": "It rained.", "fen/.trash/old.md": "Old: AC 7 [12], HD 2", "fen/map.png": ""}
    for name, text in files.items():
        (hiptoss.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (hiptoss.folder / name).write_text(text, encoding="utf-8")
    done = hiptoss("import", "fen", party, "--keep", "--json")
    found = json.loads(done.stdout)
    assert [each["name"] for each in found["fighters"]] == ["imp", "Eel", "=João", "Pip"]
    assert [(Path(each["file"]).name, each["line"]) for each in found["refused"]] == [
        ("book.pdf", 0),
        (party, 4),
    ]
    assert all(words in done.stderr for words in ("diary.md", "this is a PDF", "Kept imp, Eel"))


@pytest.mark.parametrize(
    ("typed", "cause"), [("Name,HP,AC\nOrc,5,6", "ascending"), ("[[fighters]]\nhp = 9", "scenario")]
)
def test_with_json_refusals_are_listed_even_when_nobody_was_read(hiptoss, typed, cause):
    found = hiptoss.json("import", "-", typed=typed, status=2)
    assert found["fighters"] == []
    assert cause in found["refused"][0]["obstacles"][0]["cause"]


def test_a_sheet_shows_defenses_riders_and_notes(hiptoss):
    imp = "Imp: AC 7 [12], HD 2, Att sting (1d4 + paralysis), Save 14, Special: immune to fire, flies"
    shown = " ".join(hiptoss("sheet", "-", typed=imp).stdout.split())
    assert all(
        words in shown for words in ("Immune to fire", "paralyzed", "Notes Special: immune to fire, flies")
    )
