"""The JSON Schemas in schemas/."""

import json
import tomllib
from pathlib import Path

import pytest
from example_house_rules import DOJO, DUEL
from jsonschema import Draft7Validator

from hiptoss import load_scenario
from hiptoss.rulebook import BUILTIN
from hiptoss.rulebook.library import builtin_path
from hiptoss.sheets import examples

TEXTS = {
    kind: (Path(__file__).parents[2] / "schemas" / f"{kind}.schema.json").read_text(encoding="utf-8")
    for kind in ("scenario", "house-rules")
}
FIGHTER = '[[fighters]]\nname = "Ana"\nac = 12\n'


def faults(kind, text):
    validator = Draft7Validator(json.loads(TEXTS[kind]))
    return [error.message for error in validator.iter_errors(tomllib.loads(text))]


@pytest.mark.parametrize("kind", TEXTS)
def test_the_shipped_schemas_are_current(run, kind):
    Draft7Validator.check_schema(json.loads(TEXTS[kind]))
    assert run("rules", "--schema", kind) == TEXTS[kind], f"write it again: hiptoss rules --schema {kind}"


@pytest.mark.parametrize("name", examples())
def test_every_example_fits(name):
    assert not faults("scenario", examples()[name].read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", BUILTIN)
def test_every_rule_set_fits_but_for_extending_nothing(name):
    found = faults("house-rules", builtin_path(name).read_text(encoding="utf-8"))
    assert set(found) <= {"'extends' is a required property"}


def test_what_hiptoss_writes_and_what_the_manual_prints_fit(folder):
    assert not faults("house-rules", DOJO)
    assert not faults("scenario", DUEL)
    assert not faults("scenario", load_scenario("fight.toml").to_toml())
    assert not faults("scenario", '[[fighters]]\nname = "Ana"\nvitality = 9\nwounds = 9\ndefense = 12')


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("scenario", FIGHTER),
        ("scenario", FIGHTER + 'hp = "many"'),
        ("scenario", FIGHTER + "hp = 5\nspeed = 30"),
        ("scenario", FIGHTER + 'hp = 5\nsize = "big"'),
        ("scenario", FIGHTER + 'hp = 5\n[rulings]\ncriticals = "never"'),
        ("house-rules", 'extends = "karate"'),
        ("house-rules", 'extends = "judo"\nmoves.kick.effects = ["explode"]'),
        ("house-rules", 'extends = "judo"\nmoves.kick.damage = 500'),
        ("house-rules", 'extends = "judo"\nmoves.kick.dammage = 2'),
    ],
)
def test_a_plain_mistake_does_not_fit(kind, text):
    assert faults(kind, text)


def test_a_json_file_may_name_its_schema(run, folder):
    for file, text in (("rules.json", DOJO), ("fight.json", DUEL)):
        (folder / file).write_text(json.dumps({"$schema": "./any.schema.json"} | tomllib.loads(text)))
        assert "Headbutt" in run("rules", file)
