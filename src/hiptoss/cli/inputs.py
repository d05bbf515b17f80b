"""Opens the scenario or saved fight that a command names, and passes its warnings on."""

from pathlib import Path
from typing import TYPE_CHECKING

from hiptoss.cli import streams
from hiptoss.core.errors import JobError
from hiptoss.sheets import Scenario
from hiptoss.table.loading import load_scenario

if TYPE_CHECKING:
    from hiptoss.table.referee import Referee


def read_scenario(file: str, rules: str | None = None) -> Scenario:
    scenario = load_scenario(file).under(rules) if rules else load_scenario(file)
    streams.warn(*(f"{file}: {warning}" for warning in scenario.warnings))
    return scenario


def find_journal(file: str, rules: str | None) -> Path | None:
    """Returns the saved fight that FILE names, or None if it is to be read as a scenario."""
    from hiptoss.table.journal import saved_fights

    journal = saved_fights.find(file)
    if journal and rules:
        raise JobError("a saved fight keeps its rules: leave --rules out, or give a scenario")
    return journal


def read_journal(path: Path) -> "Referee":
    from hiptoss.table.referee import Referee  # `odds` starts faster without it

    referee = Referee.read(path)
    streams.warn(*referee.notices)
    return referee
