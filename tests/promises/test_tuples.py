"""Programs unpack the public named tuples, so these never gain a field."""

import copy
import pickle
from pathlib import Path

import pytest
from promises.surface import python

import hiptoss

PROMISED = (Path(__file__).parent / "promised.txt").read_text(encoding="utf-8").splitlines()
COPIES = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


def test_no_promised_tuple_has_gained_a_field():
    fields = [line for line in python() if " at " in line and "(" not in line]
    assert len(fields) > 20
    assert [line for line in fields if line.rpartition(".")[0] in PROMISED and line not in PROMISED] == []


@pytest.mark.parametrize("copied", COPIES)
def test_temporary_hit_points_are_beside_a_standings_tuple(copied):
    fight = hiptoss.Fight("goblins", dice="typed")
    fight.answer("temp Edda 5")
    edda = copied(fight.fighters["Edda"])
    assert edda == ("Edda", "Edda", 18, 18, (), 0, 0, None, None, None)
    assert (type(edda), edda.temp_hp) == (hiptoss.Standing, 5)


def test_a_reason_is_beside_a_hints_tuple():
    sheets = [{"name": name, "hp": 1, "ac": 11, "weapon": "club 1d6"} for name in "AB"]
    with hiptoss.Fight(hiptoss.Scenario(rules="d20", fighters=sheets, start={"order": ["A", "B"]})) as fight:
        best = fight.hint()[0]
    assert best == (best.answer, best.name, best.chance, best.trials)
    assert best.why
    assert [(copied(best).why, copied(best).close) for copied in COPIES] == [(best.why, True)] * len(COPIES)
