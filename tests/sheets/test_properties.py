"""What holds for any sheet and any dice."""

import json
import re
import tomllib

from hypothesis import given, settings
from hypothesis import strategies as st

from hiptoss.core.dice import Dice
from hiptoss.core.errors import DiceError, ScenarioError
from hiptoss.sheets import Fighter, Scenario, Start
from hiptoss.sheets.sheet_texts import sheet_texts

quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)

names = st.text("aZ9 å'\"\\,#=[]{}“€", min_size=1, max_size=12).filter(str.strip)
bonuses = st.integers(-20, 20)
groups = st.dictionaries(st.integers(1, 100), st.integers(1, 10), min_size=1, max_size=3)
dice = st.builds(lambda counts, bonus: Dice(tuple((n, s) for s, n in counts.items()), bonus), groups, bonuses)
modifiers = st.fixed_dictionaries({"to": st.just("ac"), "amount": bonuses}, optional={"note": names})
kinds = st.sampled_from(["fire", "cold iron", "magic", "holy", "negative energy"])
damage = st.builds("{} {}".format, dice, kinds | st.just(""))
effects = st.fixed_dictionaries(
    {"condition": st.just("dizzy"), "note": st.just("") | names},
    optional={"damage": damage, "heal": dice, "rounds": dice, "kind": kinds, "modifiers": modifiers},
)
actions = st.builds(
    dict.__or__,
    effects,
    st.fixed_dictionaries(
        {"name": names, "save": st.just("will"), "dc": st.integers(1, 30)},
        optional={"uses": st.integers(1, 3), "targets": st.integers(1, 3), "free": st.booleans()},
    ),
)
weapons = st.fixed_dictionaries(
    {"damage": dice},
    optional={
        "name": names,
        "threat": st.integers(15, 20),
        "light": st.booleans(),
        "kinds": st.lists(kinds, max_size=2),
        "extra": damage,
        "on_hit": effects,
        "grab": st.booleans(),
    },
)
fighters = st.fixed_dictionaries(
    {"name": names, "hp": st.integers(1, 99), "ac": bonuses},
    optional={
        "count": st.integers(1, 3),
        "thac0": bonuses,
        "lethal": st.booleans(),
        "weapon": weapons | st.lists(weapons, max_size=3),
        "modifiers": st.lists(modifiers, max_size=2),
        "actions": actions,
        "resist": st.dictionaries(kinds, st.integers(1, 9), max_size=2),
        "dr": st.lists(st.builds("{}/{}".format, st.integers(1, 9), kinds), max_size=2),
        "notes": st.lists(names, max_size=2),
    },
)
keys = st.sampled_from([*Fighter.model_fields, *Start.model_fields, "damage", "holder", "move", "Ana"])
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just("Ana"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@quick
@given(fighters, st.text("a \n\t\"'\\", max_size=20))
def test_a_scenario_survives_being_written_and_read(fighter, description):
    scenario = Scenario(
        rules="group-grapple",
        description=description,
        house_rules={"conditions": {"dizzy": {"attack": -1}}},
        fighters=[fighter, {"name": "Old Bo", "hp": 1, "ac": 10}],
        start={"held": {"Old Bo": fighter["name"]}},
    )
    assert Scenario.from_dict(tomllib.loads(scenario.to_toml())) == scenario
    assert Scenario.from_dict(json.loads(json.dumps(scenario.to_dict()))) == scenario


@quick
@given(fighters)
def test_a_sheet_survives_being_written_as_cells_of_text(keys):
    """A name inside a line of text cannot hold a double quote."""
    fighter = Fighter.from_dict(
        json.loads(re.sub(r'\\(["\\])|\\u201c', "'", json.dumps(Fighter(**keys).to_dict())))
    )
    assert Fighter.from_dict(sheet_texts(fighter)) == fighter


@quick
@given(st.dictionaries(keys, anything, max_size=2), st.dictionaries(keys, anything, max_size=1))
def test_any_value_is_either_read_or_refused_printably(sheet, start):
    fighters = [{"name": "Ana", "hp": 9, "ac": 9} | sheet, {"name": "Bo", "hp": 9, "ac": 9}]
    try:
        scenario = Scenario(fighters=fighters, start=start)
    except ScenarioError as error:
        found = error.mistakes
    else:
        found = ()
        assert Scenario.from_dict(scenario.to_dict()) == scenario
    assert all(mistake.place and "\x1b" not in str(mistake) for mistake in found)


@quick
@given(dice, st.sampled_from([str.upper, str.lower]), st.sampled_from(["", " "]), st.sampled_from("-−–"))
def test_dice_mean_the_same_in_any_spelling(meant, case, space, minus):
    typed = case(str(meant)).replace("+", f"{space}+{space}").replace("-", f"{space}{minus}{space}")
    assert Dice.parse(typed) == meant


@quick
@given(st.text("0123456789dD+-% x", max_size=12))
def test_any_text_is_either_dice_or_refused(typed):
    try:
        found = Dice.parse(typed)
    except DiceError:
        return
    assert Dice.parse(str(found)) == found
