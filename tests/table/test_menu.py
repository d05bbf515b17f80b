"""A menu promises only what the rules will do."""

import pytest

from hiptoss import Scenario
from hiptoss.table.advice.odds_queries import start_state
from hiptoss.table.display.menu import move_menu


@pytest.mark.parametrize(
    ("rules", "size", "bite", "effect", "gist"),
    [
        ("d20", "medium", "grab", "grab up to small", ""),
        ("d20", "large", "grab", "grab up to medium", "grab"),
        ("d20", "small", "grab large", "grab up to large", "grab"),
        ("d20", "fine", "grab", "", ""),
        ("d20", "medium", "trip", "trip", "trip"),
        ("group-grapple", "large", "grab", "", ""),
        ("group-grapple", "large", "trip", "", ""),
    ],
)
def test_a_bite_says_whom_it_can_grab(rules, size, bite, effect, gist):
    beast = {"name": "Beast", "hp": 9, "ac": 10, "size": size, "weapon": f"bite 1d8 {bite}"}
    scenario = Scenario(rules=rules, fighters=[beast, {"name": "Hero", "hp": 9, "ac": 10}])
    item = next(item for item in move_menu(start_state(scenario, "Beast")) if item.action.move == "attack")
    assert (item.effect, item.gist) == (effect, gist)
