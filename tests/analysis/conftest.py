"""Small fights, and rule sets cut down so that every question of a fight can be listed."""

import plain_solver
import pytest

import hiptoss
from hiptoss.rulebook import Rulebook, builtin


@pytest.fixture(scope="session")
def duel():
    """Ana against Bo. `grants` are a Martial Artist's only special moves; `rows` alter the rule set."""

    def build(
        ana=(), bo=(), *others, rules="martial-arts", grants=None, counters=None, rows=(), rulings=(), **start
    ):
        book = builtin(rules).model_dump()
        book["rulings"] = dict(rulings)
        if grants is not None:
            book["feats"]["martial-artist"]["grants"] = grants
            for move in book["moves"].keys() - builtin("d20").moves.keys() - {*grants, "wait"}:
                if book["moves"][move]["family"] not in ("pile", "break-free"):
                    del book["moves"][move]
            book["counters"] = {name: book["counters"][name] for name in counters or ()}
        for path, value in dict(rows).items():
            table, row, key = path.split(".")
            book[table][row][key] = value
        usual = {"hp": 4, "ac": 14, "base_attack": 1, "str": 12, "waive_prerequisites": True}
        sheets = [{"name": "Ana"} | dict(ana), {"name": "Bo"} | dict(bo), *others]
        written = {"rules": rules, "fighters": [usual | sheet for sheet in sheets], "start": start}
        return hiptoss.Scenario.from_dict(written, rulebook=Rulebook.model_validate(book))

    return build


@pytest.fixture(scope="session")
def both_solvers():
    """The chances that `solve` finds, and the plain solver's, ready to be compared."""

    def solve(fight, tactics="best", plain=None, endless=False, **asked):
        solution = hiptoss.solve(fight, tactics=tactics, workers=1, **asked)
        found = solution.win | {"reached": solution.reached or 0, "stalemate": solution.stalemate}
        assert sum(found.values()) == pytest.approx(1, abs=1e-10)
        for side, endings in solution.endings.items():
            assert sum(endings.values()) == pytest.approx(found[side], abs=1e-8)
        return found, pytest.approx(
            plain_solver.chances(fight, plain or tactics, endless=endless, **asked), abs=1e-8
        )

    return solve
