"""Boxing, sumo and pro wrestling are solved as they are played, and none has one best move."""

from math import sqrt

import pytest

import hiptoss

EXAMPLES = ("prize-fight", "sumo-bout", "main-event")
FIGHTS = 20_000


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_solver_agrees_with_the_plain_solver(both_solvers, example):
    written = hiptoss.load_scenario(example).to_dict()
    # A weak blow may leave him standing, so that its effects follow. A high AC leaves few totals to reply to.
    written["fighters"] = [sheet | {"hp": 2, "str": 8, "ac": 22} for sheet in written["fighters"]]
    written["start"] = {"order": [sheet["name"] for sheet in written["fighters"]]}
    found, expected = both_solvers(hiptoss.Scenario.from_dict(written), endless=True)
    assert found == expected


@pytest.mark.parametrize("example", EXAMPLES)
def test_best_play_agrees_with_the_simulator_and_uses_every_family(example):
    fight = hiptoss.load_scenario(example)
    solution, sample = (
        hiptoss.solve(fight, workers=1),
        hiptoss.simulate(fight, FIGHTS, tactics="best", seed=1, workers=1),
    )
    for side, endings in solution.endings.items():
        for how, chance in endings.items():
            assert sample.endings[side][how] == pytest.approx(chance, abs=4.5 * sqrt(chance / FIGHTS))
    moves = fight.rulebook.moves
    for made in solution.moves.values():
        assert max(made.values()) < sum(made.values()) / 2
        used = {moves[name].family for name, times in made.items() if times > sum(made.values()) / 100}
        assert used == fight.rulebook.families.keys() - {"special", "pass"}
