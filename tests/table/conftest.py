import pytest

from hiptoss import Fight, Scenario


@pytest.fixture
def fight_of():
    """Begins a fight with typed dice, in listed order. Each fighter is a name or a few keys of a sheet."""

    def begin(*fighters, rules="martial-arts", start=None, ordered=True, **options):
        sheets = [
            {"hp": 20, "ac": 10, "waive_prerequisites": True} | ({"name": f} if isinstance(f, str) else f)
            for f in fighters
        ]
        order = {"order": [sheet["name"] for sheet in sheets]} if ordered else {}
        scenario = Scenario(rules=rules, fighters=sheets, start=order | (start or {}))
        return Fight(scenario, **{"dice": "typed", "seed": 1} | options)

    return begin


@pytest.fixture
def say():
    """Gives answers in turn, and returns the new lines of the log as one text."""
    return lambda fight, *answers: "\n".join(line for answer in answers for line in fight.answer(answer))
