"""A scenario or the command `add` takes a fighter `from` a file."""

import subprocess
import sys

import pytest

import hiptoss
from hiptoss.sheets import scenario_from_bytes
from hiptoss.table.fight import state_of
from hiptoss.table.parser import commands
from hiptoss.table.roster import Roster

BEASTS = (
    "Name,HP,AC,BAB,Attack,Damage,Habitat\nBog Troll,30,15,4,+6,1d8+2,fen\nFen Rat,3,13,0,,,\nImp,,12,1,,,"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HIPTOSS_HOME", str(tmp_path / "home"))
    (tmp_path / "night").mkdir()
    (tmp_path / "night" / "beasts.csv").write_text(BEASTS)
    return tmp_path / "night"


@pytest.fixture
def scenario(folder):
    def written(keys, file="beasts.csv"):
        path = folder / "fight.toml"
        path.write_text(f'fighters = [{{ name = "Ana", hp = 9, ac = 12 }}, {{ from = "{file}", {keys} }}]')
        return path

    return written


def test_the_keys_beside_from_override_and_the_attack_stays_as_printed(scenario):
    troll = hiptoss.load_scenario(scenario('name = "bog troll", HP = 12, size = "L"')).fighters[1]
    assert (troll.hp, troll.ac, troll.size) == (12, 15, "large")
    assert troll.weapon.bonus == 6 - 4 + 1


def test_a_doubt_is_a_warning_until_a_key_settles_it(scenario):
    [warning] = hiptoss.Fight(scenario('name = "Fen Rat"')).warnings
    assert warning.startswith("Fen Rat, from beasts.csv: assumed: no size")
    assert hiptoss.Fight(scenario('name = "Fen Rat", size = "tiny"')).warnings == ()


def test_a_doubt_stays_under_other_rules(scenario):
    [warning] = hiptoss.load_scenario(scenario('name = "Fen Rat"')).under("combined").warnings
    assert warning.startswith("Fen Rat, from beasts.csv: assumed: no size")


def test_a_key_fills_what_the_file_lacks(scenario):
    assert hiptoss.load_scenario(scenario('name = "Imp", hp = 4')).fighters[1].hp == 4


@pytest.mark.parametrize(
    ("keys", "file", "message"),
    [
        ('name = "Imp"', "beasts.csv", "beasts.csv: line 4: hp: it is missing"),
        ("count = 2", "beasts.csv", 'Pick one by name: "Bog Troll", "Fen Rat" or "Imp"'),
        ('name = "Fen Bat"', "beasts.csv", 'Did you mean "Fen Rat"'),
        ('name = "Fen Rat", hpp = 2', "beasts.csv", 'hpp: there is no such key. Did you mean "hp"'),
        ("count = 2", "gone.txt", "fighter 2, from: .*gone.txt: there is no such file"),
        ("count = 2", ".", "it is not a file"),
    ],
)
def test_a_mistake_names_the_cause_and_the_fix(scenario, keys, file, message):
    with pytest.raises(hiptoss.ScenarioError, match=message):
        hiptoss.load_scenario(scenario(keys, file))


def test_a_journal_holds_the_fighter_and_not_his_file(scenario, folder):
    path = scenario('name = "Bog Troll"')
    loaded = hiptoss.load_scenario(path)
    hiptoss.Fight(path, save="fight.jsonl", dice="typed").close()
    (folder / "beasts.csv").unlink()
    with hiptoss.Fight.resume("fight.jsonl") as fight:
        assert fight.fighters["Bog Troll"].hp == 30
    assert scenario_from_bytes(loaded.to_toml().encode()) == loaded


def test_neither_an_upload_nor_a_line_from_the_web_reads_a_file(scenario):
    with pytest.raises(hiptoss.ScenarioError, match="no other file is read"):
        scenario_from_bytes(scenario('name = "Bog Troll"', "night/beasts.csv").read_bytes())
    with pytest.raises(hiptoss.IllegalAnswerError, match="no file is read"):
        commands.read(state_of(hiptoss.Fight("duel")), "add Bog Troll FROM=night/beasts.csv")


def test_a_scenario_without_from_does_not_load_the_readers():
    program = "import sys, hiptoss; hiptoss.Fight('duel'); sys.exit('hiptoss.importers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_add_takes_a_fighter_from_a_file():
    fight = hiptoss.Fight("duel")
    fight.answer("add Bog Troll from=night/beasts.csv side=Rook hp=20")
    assert fight.fighters["Bog Troll"].hp == 20
    assert "Habitat" in fight.warnings[-1]


def test_add_takes_a_fighter_from_the_roster_unless_it_is_given_a_whole_sheet():
    Roster().add_many([hiptoss.Fighter(name=name, hp=17, ac=12, str=18) for name in ("Edda", "Dog")])
    fight = hiptoss.Fight("duel")
    fight.answer("add edda side=Mei")
    fight.answer("add Dog hp=6 ac=13")
    joined = [(each.name, each.hp, each.str) for each in fight.to_scenario().fighters[2:]]
    assert sorted(joined) == [("Dog", 6, 10), ("Edda", 17, 18)]


def test_a_fighter_from_a_stat_block_has_its_abilities(scenario, folder):
    (folder / "imps.txt").write_text(
        "Imps: AC 7 [12], HD 1, hp 3, 5, Att sting (1d4 + poison), Save 14, ML 7"
    )
    imps = hiptoss.load_scenario(scenario('size = "small"', "imps.txt")).fighters[1]
    assert (imps.hp_each, imps.morale, imps.weapon.on_hit.save) == ((3, 5), 7, "death")
