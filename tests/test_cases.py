"""Results worked out by a separate implementation of the rules."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import hiptoss


def cases(*kinds):
    files = (Path(__file__).parent / "cases" / f"{kind}.jsonl" for kind in kinds)
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    return pytest.mark.parametrize("case", list(map(json.loads, lines)), ids=lambda case: case["name"])


@cases("fights", "encounter-fights")
def test_a_scripted_fight_asks_the_same_questions_and_ends_in_the_same_place(case):
    fight = hiptoss.Fight(hiptoss.Scenario.from_dict(case["scenario"]), dice="typed")
    for answer, expected in zip(case["answers"], case["asks"], strict=True):
        question = fight.question
        assert f"{question.fighter}: {question.dice or question.kind}" == expected
        fight.answer(answer)
    found = fight.to_dict()
    found["fighters"] = {
        name: {"hp": each["hp"], "conditions": each["conditions"]} for name, each in found["fighters"].items()
    }
    assert found == case["expect"]


@cases("odds", "encounter-odds")
def test_the_odds_of_a_move_are_exact(case):
    words, attack, allies = list(case["args"]), 1, []
    while len(words) > 2 and words[-2].startswith("--"):
        value, flag = words.pop(), words.pop()
        if flag == "--with":
            allies.append(value)
        elif flag == "--using":
            words[1] += f" using {value}"
        else:
            attack = int(value)
    found = hiptoss.odds(hiptoss.Scenario.from_dict(case["scenario"]), *words, attack=attack, allies=allies)
    assert {reply: odds._asdict() for reply, odds in found.items()} == {
        reply: {key: Fraction(value) for key, value in odds.items()}
        for reply, odds in case["expect"]["replies"].items()
    }


@cases("duels", "groups")
def test_the_chances_of_a_whole_fight_are_exact(case):
    tactics, asked = {}, {}
    for flag, value in zip(case["args"][::2], case["args"][1::2], strict=True):
        if flag == "--tactics":
            side, _, tactic = value.rpartition("=")
            tactics[side or "all"] = tactic
        else:
            asked[flag.removeprefix("--")] = int(value) if flag == "--rounds" else value
    found = hiptoss.solve(hiptoss.Scenario.from_dict(case["scenario"]), tactics=tactics, **asked)
    for key, expected in case["expect"].items():
        assert getattr(found, key) == pytest.approx(expected, abs=1e-8)
