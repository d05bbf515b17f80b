"""These functions find a scenario's sides and sheets, and copy it with one thing changed."""

from collections.abc import Mapping, Sequence
from typing import Any

from hiptoss.core.errors import JobError, listed
from hiptoss.rulebook import builtin
from hiptoss.rulebook.merge import difference, merged
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.sheets.fighter_list import cast_of
from hiptoss.table.parser import name_lookup


def title_of(scenario: Scenario) -> str:
    return scenario.title or f"{sides_of(scenario)[0]} against {listed(sides_of(scenario)[1:])}"


def sides_of(scenario: Scenario) -> list[str]:
    return list(dict.fromkeys(sheet.side or sheet.name for sheet in scenario.cast))


def told_apart(names: Sequence[str]) -> tuple[str, ...]:
    """Numbers the names that repeat, as in `Mei (1)` and `Mei (2)`."""
    return tuple(
        f"{name} ({names[: at + 1].count(name)})" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    )


def is_solvable_duel(scenario: Scenario) -> bool:
    return len(scenario.cast) == 2 and not Opening.of(scenario).rules.why_health_rises()


def check_duel(scenario: Scenario, study: str) -> None:
    if len(scenario.cast) != 2 or any(sheet.hp <= 0 for sheet in scenario.cast):
        raise JobError(f"{study} counts the moves of best play, and does so only for a duel: give it one")
    if healing := Opening.of(scenario).rules.why_health_rises():
        raise JobError(
            f"{study} needs best play, which is known only where hit points just fall, and {healing}"
        )


def sheet_named(scenario: Scenario, typed: str | None) -> int:
    """Returns the number of his sheet, which a group shares. With no name, it is the first."""
    labels = {number: (sheet.name,) for number, sheet in enumerate(scenario.fighters)}
    return 0 if typed is None else name_lookup.pick(typed, labels, "fighter")


def side_of(scenario: Scenario, number: int) -> str:
    first = scenario.cast[sum(sheet.count or 1 for sheet in scenario.fighters[:number])]
    return first.side or first.name


def with_sheet(scenario: Scenario, number: int, changes: Mapping[str, object]) -> Scenario:
    written, old = scenario.to_dict(), scenario.fighters[number]
    new = old.edited(changes)
    written["fighters"][number] = new.to_dict()
    if new.count != old.count and "start" in written:
        old_names, new_names = ([each.name for each in cast_of([sheet])] for sheet in (old, new))
        written["start"] = _regrouped(written["start"], old_names, new_names)
    return Scenario.from_dict(written, rulebook=scenario.rulebook)


def _regrouped(start: Mapping[str, Any], old: Sequence[str], new: Sequence[str]) -> dict[str, Any]:
    """Fits [start] to a group of another size. Newcomers stand free, and act after the last of the group."""
    renamed = dict.fromkeys(old, "") | dict(zip(old, new, strict=False))

    def left(names: Sequence[str]) -> list[str]:
        return list(filter(None, (renamed.get(name, name) for name in names)))

    fitted: dict[str, Any] = {
        key: left(names) for key, names in start.items() if key not in ("grappling", "hold", "held")
    }
    if (order := fitted.get("order")) and len(new) > len(old):
        after = 1 + max(map(order.index, left(old)))
        order[after:after] = new[len(old) :]
    fitted["grappling"] = [pair for pair in map(left, start.get("grappling", ())) if len(pair) == 2]
    piles = ((left([victim]), left(holders)) for victim, holders in start.get("held", {}).items())
    fitted["held"] = {victim[0]: holders for victim, holders in piles if victim and holders}
    for holder in left([start["hold"]["holder"]]) if "hold" in start else ():
        if any(holder in pair for pair in fitted["grappling"]):
            fitted["hold"] = start["hold"] | {"holder": holder}
    return fitted


def with_rules(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """`changes` are as in a house-rule file, and outrank the scenario's own rulings."""
    house_rules = difference(builtin(scenario.rules), merged(scenario.rulebook, changes))
    return Scenario.from_dict(scenario.to_dict() | {"house_rules": house_rules, "rulings": None})
