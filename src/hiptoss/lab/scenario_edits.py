"""These functions find a scenario's sides and sheets, and copy it with one thing changed."""

from collections.abc import Mapping
from typing import Any

from hiptoss.core.errors import listed
from hiptoss.rulebook import builtin
from hiptoss.rulebook.merge import difference, merged
from hiptoss.sheets import Scenario
from hiptoss.table.parser import name_lookup


def title_of(scenario: Scenario) -> str:
    return scenario.title or f"{sides_of(scenario)[0]} against {listed(sides_of(scenario)[1:])}"


def sides_of(scenario: Scenario) -> list[str]:
    return list(dict.fromkeys(sheet.side or sheet.name for sheet in scenario.cast))


def sheet_named(scenario: Scenario, typed: str | None) -> int:
    """Return the number of his sheet, which a group shares. With no name, it is the first."""
    labels = {number: (sheet.name,) for number, sheet in enumerate(scenario.fighters)}
    return 0 if typed is None else name_lookup.pick(typed, labels, "fighter")


def side_of(scenario: Scenario, number: int) -> str:
    first = scenario.cast[sum(sheet.count or 1 for sheet in scenario.fighters[:number])]
    return first.side or first.name


def with_sheet(scenario: Scenario, number: int, changes: Mapping[str, object]) -> Scenario:
    written = scenario.to_dict()
    written["fighters"][number] = scenario.fighters[number].edited(changes).to_dict()
    return Scenario.from_dict(written, rulebook=scenario.rulebook)


def with_rules(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """`changes` are as in a house-rule file, and outrank the scenario's own rulings."""
    house_rules = difference(builtin(scenario.rules), merged(scenario.rulebook, changes))
    return Scenario.from_dict(scenario.to_dict() | {"house_rules": house_rules, "rulings": None})
