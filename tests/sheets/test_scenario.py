"""Whole scenarios: the cast, the rule set, and the starting position."""

import pytest

from hiptoss.core.errors import ScenarioError
from hiptoss.rulebook import builtin
from hiptoss.sheets import Fighter, Scenario, Start, StartHold

ANA = {"name": "Ana", "hp": 20, "ac": 14, "str": 14, "base_attack": 1, "feats": ["Martial Artist"]}
GUARDS = {"name": "Guard", "count": 2, "hp": 9, "ac": 12}
RAT = {"name": "Rat", "hp": 2, "ac": 12}
FALLEN = {"name": "Cy", "hp": -1, "max_hp": 8, "ac": 10}
EVERYONE = [ANA, GUARDS, RAT, FALLEN]
GRAPPLE = {"grappling": [["Ana", "Rat"]]}


def mistakes(**written):
    with pytest.raises(ScenarioError) as refused:
        Scenario.from_dict({"fighters": EVERYONE} | written)
    return refused.value.mistakes


def test_the_cast_has_counts_expanded_and_sides_filled_in():
    scenario = Scenario(fighters=[Fighter(**ANA, count=1), GUARDS, RAT | {"side": "GUARD."}])
    assert [(fighter.name, fighter.side, fighter.count) for fighter in scenario.cast] == [
        ("Ana", "Ana", None),
        ("Guard 1", "Guard", None),
        ("Guard 2", "Guard", None),
        ("Rat", "Guard", None),
    ]


@pytest.mark.parametrize("name", ["<b>O'Mal & Co</b>", "[red]Åsa", "=João", 'Bo "2", Jr.', "Ana Maria"])
def test_a_name_is_kept_as_typed(name):
    assert Scenario(fighters=[ANA, RAT | {"name": name}]).cast[1].name == name


@pytest.mark.parametrize(
    ("written", "key", "words"),
    [
        ({"fighters": None}, "fighters", "[[fighters]]"),
        ({"fighters": ANA}, "fighters", "[[fighters]]"),
        ({"fighters": [GUARDS]}, "fighters", "two sides"),
        ({"fighters": [ANA, "Bo"]}, "", 'fighter 2: "Bo" is not a table'),
        ({"fighters": [GUARDS, RAT | {"name": "guard  2"}]}, "name", 'already called "Guard 2"'),
        ({"fighters": [ANA, GUARDS | {"count": 200}]}, "fighters", "limit is 200"),
        ({"rules": "marital-arts"}, "rules", 'Did you mean "martial-arts"?'),
        ({"rulings": {"reply-timing": "sooner"}}, "rulings.reply-timing", "after-roll or before-roll"),
        ({"rulings": {"held-ac": False}}, "rulings.held-ac", "a number from -20 to 20"),
        ({"rulings": {"critical": "confirm"}}, "rulings.critical", 'Did you mean "criticals"?'),
    ],
)
def test_a_scenario_that_cannot_be_played_is_refused(written, key, words):
    [mistake] = mistakes(**written)
    assert mistake.key == key
    assert words in str(mistake)


def test_all_mistakes_are_reported_together():
    found = mistakes(
        rules="martial-art",
        fighters=[ANA | {"hp": "many", "str": 9}, RAT | {"weapon": {"damage": "1q6"}}],
        start={"order": 3.5, "prone": ["Anna"]},
    )
    assert [(mistake.fighter, mistake.key) for mistake in found] == [
        (None, "rules"),
        (0, "hp"),
        (0, "feats"),
        (1, "weapon.damage"),
        (None, "start.order.1"),
        (None, "start.prone"),
    ]


@pytest.mark.parametrize("slip", [{"str": "strong"}, {"str": None, "strenght": 14}, {"name": None}])
def test_one_slip_is_one_mistake(slip):
    start = GRAPPLE | {"order": ["Ana", "Rat"], "hold": {"holder": "Ana", "move": "hammerlock"}}
    assert len(mistakes(fighters=[ANA | slip, RAT], start=start)) == 1


def test_rules_and_rulings_take_any_spelling():
    scenario = Scenario(rules="Group Grapple", rulings={"Hold Rounds": "3", "size": True}, fighters=EVERYONE)
    assert scenario.rulebook == builtin("group-grapple")
    assert scenario.rulings == {"hold-rounds": 3, "size": "on"}


def test_a_given_rulebook_stands_in_for_the_named_one():
    scenario = Scenario.from_dict({"rules": "gone.toml", "fighters": EVERYONE}, rulebook=builtin("d20"))
    assert (scenario.rules, scenario.rulebook.name) == ("gone.toml", "d20")


def test_a_fight_that_is_already_won_loads_with_a_warning():
    [warning] = Scenario(fighters=[ANA, FALLEN]).warnings
    assert "over before it starts" in warning


def test_the_start_has_exact_names_and_ids():
    start = {
        "Order": ["rat", "guard", "ANA"],
        "prone": "guard 2",
        "grappling": ["ana", "rat"],
        "hold": {"holder": "ana", "move": "Fireman’s Carry", "count": "2"},
    }
    assert Scenario(fighters=EVERYONE, start=start).start == Start(
        order=["Rat", "Guard 1", "Guard 2", "Ana", "Cy"],
        prone=["Guard 2"],
        grappling=[["Ana", "Rat"]],
        hold=StartHold(holder="Ana", move="firemans-carry", count=2),
    )


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ({"order": ["Ana", "Guard"]}, 'leaves out "Rat"'),
        ({"order": ["Ana", "Guard", "Rat", "ana"]}, '"Ana" is listed twice'),
        ({"order": ["Anna", "Guard", "Rat"]}, 'Did you mean "Ana"?'),
        ({"prone": ["Cy"]}, "starts out"),
        ({"grappling": [["Ana"]]}, "two fighters"),
        ({"grappling": [["Ana", "Guard"]]}, "two fighters"),
        ({"grappling": [["Guard 1", "Guard 2"]]}, "same side"),
        ({"grappling": [["Ana", "Rat"], ["Ana", "Guard 1"]]}, "in two grapples"),
        ({"hold": {"holder": "Ana", "move": "hammerlock"}}, "in no grapple"),
        (GRAPPLE | {"hold": {"holder": "Rat", "move": "hammerlock"}}, "needs Martial Artist"),
        (GRAPPLE | {"hold": {"holder": "Ana", "move": "kick"}}, "not a hold"),
        (GRAPPLE | {"hold": {"holder": "Ana", "move": "hammerlock", "count": 3}}, "1 and 2"),
        (GRAPPLE | {"hold": {"holder": "Ana", "move": "sleeper-hold", "arm": "left"}}, "Take arm out"),
        ({"held": {"Ana": ["Rat"]}}, "no such thing"),
    ],
)
def test_a_d20_start_has_to_be_a_legal_position(start, words):
    [mistake] = mistakes(start=start)
    assert words in str(mistake)


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (GRAPPLE, "no such thing"),
        ({"held": {"Ana": []}}, "nobody holds"),
        ({"held": {"Guard 1": ["Guard 2"]}}, "his own side"),
        ({"held": {"Ana": ["Guard 1", "Rat"]}}, "two sides"),
        ({"held": {"Ana": ["Rat"], "Guard 1": ["Rat"]}}, "a holder twice"),
        ({"held": {"Ana": ["Guard 1"], "ANA": ["Guard 2"]}}, "held twice"),
        ({"held": {"Ana": ["Rat"], "Rat": ["Guard 1"]}}, "both hold and be held"),
    ],
)
def test_an_old_school_start_has_to_be_a_legal_position(start, words):
    [mistake] = mistakes(rules="group-grapple", start=start)
    assert words in str(mistake)


def test_a_group_may_hold_a_victim_by_its_name():
    scenario = Scenario(rules="group-grapple", fighters=EVERYONE, start={"held": {"ana": "guard"}})
    assert scenario.start.held == {"Ana": ("Guard 1", "Guard 2")}
