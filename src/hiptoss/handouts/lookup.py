"""This module finds the rules and the fighter that someone means by a name or a file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.core.limits import MAX_FILE_BYTES
from hiptoss.core.text import quoted, slug
from hiptoss.core.values import suggestion
from hiptoss.rulebook import BUILTIN, Rulebook
from hiptoss.sheets import Fighter, Scenario, check_fighter, examples, read_text
from hiptoss.sheets.house_rules import load_rules
from hiptoss.sheets.syntax import parse
from hiptoss.table.journal import saved_fights
from hiptoss.table.loading import load_scenario
from hiptoss.table.parser import name_lookup
from hiptoss.table.roster import Roster


class RulesSource(NamedTuple):
    base: str  # the built-in rule set that `book` is made from
    book: Rulebook
    scenario: Scenario | None = None

    def fighter(self, who: Fighter | str) -> Fighter:
        if isinstance(who, str):
            who = _in_scenario(who, self.scenario) if self.scenario else _in_roster(who)
        check_fighter(who, self.book)
        return who


def find_rules(source: Scenario | str | os.PathLike[str]) -> RulesSource:
    """Finds the rules of a scenario, a file of either kind, a rule set's name or an example's."""
    if isinstance(source, Scenario):
        return RulesSource(source.rules, source.rulebook, source)
    typed = os.fspath(source)
    if os.path.isfile(typed):  # noqa: PTH113 (it never raises)
        if saved_fights.is_journal(Path(typed)):
            raise HiptossError(f"{typed} is a saved fight: give its scenario, or its rules")
        if _has_fighters(typed):
            return find_rules(load_scenario(typed))
        # With no suffix and no folder, it would be taken for a rule set's name.
        rules = load_rules(typed if Path(typed).suffix else str(Path(typed).absolute()), Path())
        return RulesSource(rules.base, rules.book)
    if slug(typed) in examples():
        return find_rules(load_scenario(typed))
    try:
        rules = load_rules(typed, None)
    except ScenarioError:
        fix = suggestion(typed, [*BUILTIN, *examples()], "`hiptoss rules` and `hiptoss examples` list them")
        raise HiptossError(f"{quoted(typed)} is not a file, a rule set or an example. {fix}") from None
    return RulesSource(rules.base, rules.book)


def _has_fighters(file: str) -> bool:
    try:
        written = parse(read_text(file, MAX_FILE_BYTES))
    except ScenarioError:
        return False  # either reader will say what is wrong
    return isinstance(written, Mapping) and "fighters" in map(Scenario.key_for, written)


def _in_scenario(name: str, scenario: Scenario) -> Fighter:
    """`Guard` is the sheet of all the guards, and `Guard 2` that of one."""
    groups = {at: (each.name,) for at, each in enumerate(scenario.fighters)}
    members = {at: (each.name,) for at, each in enumerate(scenario.cast)}
    if found := name_lookup.exact_matches(name, members):
        return scenario.cast[found[0]]
    return scenario.fighters[name_lookup.pick(name, groups, "fighter")]


def _in_roster(name: str) -> Fighter:
    sheets = Roster().sheets()
    if not sheets:
        raise HiptossError(f"the roster is empty: name the scenario that {quoted(name)} is in")
    names = {at: (sheet["name"],) for at, sheet in enumerate(sheets)}
    return Fighter.from_dict(sheets[name_lookup.pick(name, names, "fighter in the roster")])
