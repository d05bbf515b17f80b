"""Scenario files, as people save them."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from hiptoss import simulate
from hiptoss.core.errors import ScenarioError
from hiptoss.sheets import Scenario, examples, load_scenario

FIGHT = """\
[[fighters]]
name = "Åsa “Ox” O’Mal"  # “quoted” in a remark
hp = 20
ac = 14
base_attack = -1
lethal = true

[[fighters]]
name = "Bo"
hp = 9
ac = 12
weapon = { damage = "1d6+1" }
"""
EXPECTED = Scenario.from_dict(tomllib.loads(FIGHT))


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(content, name="fight.toml"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_scenario(name)

    return load


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_any_usual_encoding_gives_the_same_fight(load, encoding, line_end):
    assert load(FIGHT.replace("\n", line_end).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("proper", "typed"),
    [
        ('"Bo"', "“Bo”"),
        ('"Bo"', "‘Bo’"),
        ("hp = 9", "HP\xa0=\xa09"),
        ("base_attack = -1", "Base Attack = −1"),
        ("true", "True"),
        ("true", "yes"),
        ('"1d6+1"', "1D6 + 1"),
    ],
)
def test_a_slip_with_only_one_meaning_is_read(load, proper, typed):
    assert load(FIGHT.replace(proper, typed)) == EXPECTED


@pytest.mark.parametrize(
    ("proper", "typed", "message"),
    [
        ('"Bo"', "Bo", "line 9: a value cannot be read.*double quotes"),
        ('"Bo"', '"Bo', "line 9: a text is not closed"),
        ("hp = 9", "hp: 9", "line 10: .*key = value"),
        ("hp = 9", "hp = 9\nhp = 8", "line 11: a key is given twice"),
        ("[[fighters]]", "[fighters]", "line 8: .*double brackets"),
        (" }", "", "line 12: a table is not closed"),
        ("hp = 9", "hp = 9\nspead = 1", 'fighter "Bo", spead: there is no such key'),
    ],
)
def test_a_mistake_names_the_file_and_the_place(load, proper, typed, message):
    with pytest.raises(ScenarioError, match=f"^fight.toml: {message}"):
        load(FIGHT.replace(proper, typed))


@pytest.mark.parametrize(
    ("first", "place"),
    [("hp = twenty", "line 3"), ("hp: 20", "line 3"), ('from = "no.txt"', "from"), ('hp = "x"', "hp")],
)
@pytest.mark.parametrize(("second", "other_place"), [("hp = nine", "line 10"), ("hp = 0", '"Bo", hp')])
def test_a_mistake_in_one_fighter_hides_none_in_another(load, first, place, second, other_place):
    with pytest.raises(ScenarioError) as refused:
        load(FIGHT.replace("hp = 20", first).replace("hp = 9", second))
    places = [mistake.place for mistake in refused.value.mistakes]
    assert len(places) == 2
    assert all(any(each.endswith(wanted) for each in places) for wanted in (place, other_place))


def test_a_broken_line_above_the_fighters_is_not_followed_by_mistakes_that_it_caused(load):
    with pytest.raises(ScenarioError) as refused:
        load(f'rules = group-grapple\n{FIGHT}[start]\nheld = {{ Bo = ["Åsa “Ox” O’Mal"] }}')
    assert [mistake.place for mistake in refused.value.mistakes] == ["line 1"]


def test_a_scenario_pasted_with_its_code_fence_is_read(load):
    assert load(f"```toml\n{FIGHT}```\n") == EXPECTED


def test_json_has_the_same_shape(load):
    assert load(json.dumps(EXPECTED.to_dict()), "fight.json") == EXPECTED


def test_a_key_given_twice_in_json_is_a_mistake(load):
    with pytest.raises(ScenarioError, match='fighter "Bo", hp: it is given twice'):
        load(json.dumps(EXPECTED.to_dict()).replace('"hp": 9', '"hp": 9, "hp": 90'))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        pytest.param(" \n", "empty", id="empty"),
        pytest.param(b"PK\x03\x04\x00\x00", "not plain text", id="a word processor's file"),
        pytest.param('{"fighters": [1,]}', "line 1: this is not valid JSON", id="a trailing comma"),
        pytest.param("#" * 1_000_001, "1,000,000 bytes", id="too large"),
        pytest.param("a = " + "[" * 100_000, "nested", id="deep TOML"),
        pytest.param('{"a": ' + "[" * 900_000, "nested", id="deep JSON"),
        pytest.param("a." * 400_000 + "a = 1", "nested", id="an endless key"),
        pytest.param("a = " + "9" * 9000, "digits", id="an endless number"),
        pytest.param("[[fighters]]\n" * 201, "limit is 200", id="too many fighters"),
        pytest.param("[[fighters]]\n" * 200, "were not read", id="too many mistakes"),
    ],
)
def test_what_is_no_scenario_is_refused(load, content, words):
    with pytest.raises(ScenarioError, match=words):
        load(content)


def test_a_file_wins_over_an_example_of_its_name(load):
    assert load(FIGHT, "duel") == EXPECTED


def test_a_folder_does_not_hide_an_example(load):
    Path("goblins").mkdir()
    assert load_scenario("goblins").rules == "group-grapple"


@pytest.mark.parametrize(("typed", "meant"), [("figth.toml", "fight.toml"), ("goblin", "goblins")])
def test_a_missing_file_suggests_the_nearest_file_or_example(load, typed, meant):
    load(FIGHT)
    with pytest.raises(ScenarioError, match=f'no such file. Did you mean "{meant}"'):
        load_scenario(typed)


@pytest.mark.parametrize("name", examples())
def test_each_example_describes_itself_and_has_no_warning(name):
    scenario = load_scenario(examples()[name])
    assert scenario.title
    assert scenario.description
    assert scenario.warnings == ()


def test_the_manuals_scenario_loads_and_is_written_back_as_it_stands(load):
    manual = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text(encoding="utf-8")
    shown = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    assert load(shown).to_toml() == shown


def test_the_kobolds_can_capture_the_party():
    result = simulate(load_scenario("kobolds"), fights=6, tactics={"Kobolds": "grappler"}, seed=1, workers=1)
    assert result.endings["Kobolds"]["capture"] > 0


def test_the_page_on_encounters_opens_with_a_scenario_that_loads(load):
    manual = (Path(__file__).parents[2] / "docs" / "encounters.md").read_text(encoding="utf-8")
    assert load(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]).warnings == ()
