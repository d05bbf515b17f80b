"""The part of a question's form that says how its fights are played."""

from collections import Counter

from hiptoss.lab.options import Options
from hiptoss.lab.scenario_edits import sides_of
from hiptoss.sheets import Scenario
from hiptoss.web.lab.fields import Answers, Field, choice, number

_TACTICS = {
    "": "Best play in a duel, else basic",
    "basic": "Basic: plain attacks",
    "grappler": "Grappler: grabs and holds",
    "greedy": "Greedy: the most damage now",
    "random": "Random: anything legal",
}


def play_fields(scenario: Scenario, *, piling: bool = False) -> list[Field]:
    """With `piling` a mob starts as grapplers, or the rules about piles would never come up."""
    members = Counter(fighter.side for fighter in scenario.cast)
    fields = [
        choice(f"tactic-{at}", f"Tactic for {side}", {"": _TACTICS})._replace(
            default="grappler" if piling and scenario.rulebook.has_piles and members[side] > 1 else ""
        )
        for at, side in enumerate(sides_of(scenario))
    ]
    hint = "For each case that cannot be solved exactly"
    return [*fields, number("fights", "Fights to simulate", 2000, 100, 100_000, hint)]


def options(scenario: Scenario, answers: Answers) -> Options:
    tactics = {side: answers[f"tactic-{at}"] for at, side in enumerate(sides_of(scenario))}
    return {
        "tactics": {side: each for side, each in tactics.items() if each},
        "fights": int(answers["fights"]),
    }
