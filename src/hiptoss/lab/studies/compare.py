"""This study plays the same fights under different rules."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, Unpack

from hiptoss.core.errors import JobError
from hiptoss.core.text import slug
from hiptoss.lab.cells import CellResult
from hiptoss.lab.options import PlayAndStopKeywords, StudyOptions
from hiptoss.lab.results import CHANCE, Axis, Column, Figure, RowValue
from hiptoss.lab.scenario_edits import sides_of, title_of, with_rules
from hiptoss.lab.studies.sweep_parameters import number_or_word
from hiptoss.lab.study import Evaluate, Result, Study, check_size
from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.diff import changes_between
from hiptoss.sheets import Scenario
from hiptoss.table.fight import ScenarioLike, as_scenario

AS_WRITTEN = "as-written"
_MAX_TOLD = 5  # changes

RulesVariant = str | os.PathLike[str] | Mapping[str, Any]


def compare(
    scenarios: ScenarioLike | Sequence[ScenarioLike],
    rules: RulesVariant | Sequence[RulesVariant],
    *,
    folder: Path | None = Path(),
    **options: Unpack[PlayAndStopKeywords],
) -> Study:
    """Compare each of `rules` with the first of them; or, if there is only one, with the scenario's own.

    Each is a rule set, a house-rule file, a ruling (`"hold-rounds=2"`), several of those with commas between,
    or the table that a house-rule file would hold. Such files are looked for in `folder`, unless it is None.
    """
    play, fights = StudyOptions(**options), [*map(as_scenario, _several(scenarios))]
    variants = _several(rules)
    if not (fights and variants):
        raise JobError("a comparison takes a fight, and the rules to try it under")
    variants = [AS_WRITTEN] * (len(variants) == 1) + variants
    check_size(len(fights) * len(variants))
    tried = [_under(fight, variant, folder) for fight, variant in product(fights, variants)]
    cells = [cell.but(detailed=True) for cell in play.cells(tried)]
    titles, labels = _told_apart([*map(title_of, fights)]), _told_apart([*map(_label, variants)])
    title = f"Rules compared: {titles[0] if len(fights) == 1 else f'{len(fights)} fights'}"

    def make_result(evaluate: Evaluate) -> Result:
        results, rows = evaluate(cells), list[dict[str, RowValue]]()
        measure, first = "reached" if play.until else "win", Figure(0.0)
        for at, result in enumerate(results):
            fight, variant = divmod(at, len(labels))
            side, chances = sides_of(fights[fight])[0], result.chances()
            chances["win"] = chances[f"win:{side}"]
            first = first if variant else chances[measure]
            change = chances[measure] - first if variant else None
            names = {"fight": titles[fight], "rules": labels[variant], "side": side}
            rows.append({**names, **chances, "change": change, "rounds": result.length})
        columns = (
            *(Column(key, key.capitalize(), "text") for key in ("fight", "rules", "side")),
            *play.columns(results, CHANCE, Column("change", "Change", "points")),
            Column("rounds", "Rounds", "mean"),
        )
        chance = f"to reach {play.until}" if play.until else "to win"
        notes = [f"Change is in points of the chance {chance}, from the rules {labels[0]}."]
        for at, label in enumerate(labels[1:], 1):
            notes += _what_changed(label, tried[0].rulebook, tried[at].rulebook, results[0], results[at])
        notes += [each for fight in tried for each in fight.warnings]
        return Result(
            "compare",
            title,
            play.settings(cells[0], results),
            (Axis("fight", titles), Axis("rules", labels)),
            columns,
            measure,
            tuple({column.key: row[column.key] for column in columns} for row in rows),
            tuple(dict.fromkeys(notes)),
        )

    return Study(title, cells, make_result)


def _what_changed(
    label: str, old: Rulebook, new: Rulebook, before: CellResult, after: CellResult
) -> Iterator[str]:
    """Say what changed in the first fight. A change to both sides' moves may show only in their use."""
    changes = changes_between(old, new)
    told = [f"{change.place} {change.description}" for change in changes[:_MAX_TOLD]]
    more = f"; and {len(changes) - _MAX_TOLD} more" * (len(changes) > _MAX_TOLD)
    yield f"Changed in {label}: {'; '.join(told) or 'nothing'}{more}."
    rows = new.moves | new.counters
    places = (change.place.split(".") for change in changes[:_MAX_TOLD] if after.usage)
    for key in dict.fromkeys(place[1] for place in places if place[0] in ("moves", "counters")):
        if key in rows:
            was, now = (sum(use.taken for use in each.usage if use.id == key) for each in (before, after))
            yield f"Uses of {rows[key].name} in an average fight go from {was:.2f} to {now:.2f} in {label}."


def _several(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | os.PathLike | Mapping | Scenario) else list(given)


def _under(scenario: Scenario, variant: RulesVariant, folder: Path | None) -> Scenario:
    changes = dict(variant) if isinstance(variant, Mapping) else _changes(variant)
    base = changes.pop("extends", AS_WRITTEN)
    if slug(str(base)) != AS_WRITTEN:
        scenario = Scenario.from_dict(
            scenario.to_dict() | {"rules": base, "house_rules": None}, folder=folder
        )
    return with_rules(scenario, changes) if changes else scenario


def _changes(variant: str | os.PathLike[str]) -> dict[str, Any]:
    """Write `judo,hold-rounds=2` as a house-rule file would put it."""
    if not isinstance(variant, str) or "=" not in variant:
        return {"extends": os.fspath(variant)}
    parts = [part.partition("=") for part in variant.split(",")]
    rulings = {key.strip(): number_or_word(value.strip()) for key, equals, value in parts if equals}
    base = ",".join(key for key, equals, _ in parts if not equals).strip()
    return {"extends": base or AS_WRITTEN, "rulings": rulings}


def _label(variant: RulesVariant) -> str:
    if isinstance(variant, Mapping):
        return str(variant.get("name", "house rules"))
    return "as written" if slug(os.fspath(variant)) == AS_WRITTEN else os.fspath(variant)


def _told_apart(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        f"{name} ({names[: at + 1].count(name)})" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    )
