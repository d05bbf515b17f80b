"""A referee and exact odds for unarmed fights in tabletop role-playing games.

The names in `__all__` and in `lab.__all__` are the public API. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hiptoss.core.version import __version__ as __version__

if TYPE_CHECKING:
    from hiptoss import lab as lab
    from hiptoss.analysis.odds import Odds
    from hiptoss.core.errors import (
        AmbiguousAnswerError,
        AnswerError,
        HiptossError,
        IllegalAnswerError,
        JobError,
        JournalError,
        ScenarioError,
        TooLargeError,
        UnknownAnswerError,
    )
    from hiptoss.forecast import Rating, Simulation, Situation, Solution, rate, simulate, solve
    from hiptoss.handouts import handout
    from hiptoss.sheets import Fighter, Scenario, Weapon
    from hiptoss.table.advice.hints import Hint
    from hiptoss.table.display.views import Question, Standing
    from hiptoss.table.fight import Fight, odds
    from hiptoss.table.loading import Imported, import_fighters, load_scenario


__all__ = [
    "AmbiguousAnswerError",
    "AnswerError",
    "Fight",
    "Fighter",
    "Hint",
    "HiptossError",
    "IllegalAnswerError",
    "Imported",
    "JobError",
    "JournalError",
    "Odds",
    "Question",
    "Rating",
    "Scenario",
    "ScenarioError",
    "Simulation",
    "Situation",
    "Solution",
    "Standing",
    "TooLargeError",
    "UnknownAnswerError",
    "Weapon",
    "handout",
    "import_fighters",
    "load_scenario",
    "odds",
    "rate",
    "simulate",
    "solve",
]

# Loaded on first use, so that each command pays only for what it needs.
_HOMES = ("core.errors", "table.loading", "sheets", "table.fight", "handouts", "forecast")


def __getattr__(name: str) -> Any:
    if name == "lab":
        return import_module("hiptoss.lab")
    if name in __all__:
        for home in _HOMES:
            if found := getattr(import_module(f"hiptoss.{home}"), name, None):
                return found
    raise AttributeError(f"module 'hiptoss' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
