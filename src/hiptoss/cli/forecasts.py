"""Finds the fight, reads the tactics and prints the result, for `solve`, `simulate` and `rate`."""

from collections.abc import Iterable

from hiptoss.cli import inputs, streams
from hiptoss.cli.show import reports
from hiptoss.cli.show.screen import Screen
from hiptoss.forecast.query import starting_point
from hiptoss.forecast.report import Section
from hiptoss.table.parser import name_lookup
from hiptoss.table.state import State


def opened(file: str, rules: str | None) -> State:
    """Returns a scenario at its start, or a saved fight as it stands."""
    if journal := inputs.find_journal(file, rules):
        return inputs.read_journal(journal).state
    return starting_point(inputs.read_scenario(file, rules))


def tactics_by_side(state: State, flags: Iterable[str]) -> dict[str, str]:
    """Reads flags of the form `NAME` or `SIDE=NAME`. A side's name may itself hold `=`."""
    parts = (flag.rpartition("=") for flag in flags)
    given = [(streams.as_typed(side), tactic.strip()) for side, _, tactic in parts]
    return name_lookup.by_side(state, dict(given))


def show(result: list[Section] | dict[str, object]) -> None:
    if isinstance(result, dict):
        streams.say_json(result)
    else:
        reports.show(Screen(), result)
