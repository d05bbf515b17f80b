"""What `solve` and `simulate` share: finding the fight, reading the tactics, and printing the result."""

from collections.abc import Iterable

from hiptoss.cli import streams
from hiptoss.cli.show import reports
from hiptoss.cli.show.screen import Screen
from hiptoss.core.errors import JobError
from hiptoss.forecast.report import Section
from hiptoss.rules.opening import Opening
from hiptoss.table.journal import saved_fights
from hiptoss.table.loading import load_scenario
from hiptoss.table.parser import name_lookup
from hiptoss.table.referee import EVERY_SIDE, Referee
from hiptoss.table.state import State


def opened(file: str, rules: str | None) -> State:
    """A scenario at its start, or a saved fight as it stands."""
    if journal := saved_fights.find(file):
        if rules:
            raise JobError("a saved fight keeps its rules: leave --rules out, or give a scenario")
        referee = Referee.read(journal)
        for notice in referee.notices:
            streams.warn(notice)
        return referee.state
    scenario = load_scenario(file).under(rules) if rules else load_scenario(file)
    for warning in scenario.warnings:
        streams.warn(f"{file}: {warning}")
    return State.first(Opening.of(scenario), [])


def tactics_by_side(state: State, flags: Iterable[str]) -> dict[str, str]:
    """Each is `NAME` or `SIDE=NAME`, and the second outranks the first. A side's name may hold `=`."""
    sides, general, own = state.rules.sides, {}, {}
    for flag in flags:
        typed, _, tactic = flag.rpartition("=")
        side = streams.as_typed(typed)
        if not side or (side.casefold() == EVERY_SIDE and side not in sides):
            general = dict.fromkeys(sides, tactic.strip())
        else:
            own[name_lookup.side_named(state, side)] = tactic.strip()
    return general | own


def show(result: list[Section] | dict[str, object]) -> None:
    if isinstance(result, dict):
        streams.say_json(result)
    else:
        reports.show(Screen(), result)
