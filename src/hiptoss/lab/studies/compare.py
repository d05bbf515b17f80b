"""This study plays the same fights under different rules."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, Unpack

from hiptoss.core.errors import JobError, listed
from hiptoss.core.text import slug
from hiptoss.lab.cells import CellResult
from hiptoss.lab.options import PlayAndStopKeywords, StudyOptions
from hiptoss.lab.results import CHANCE, Axis, Column, Figure, RowValue
from hiptoss.lab.rule_changes import changes_in_words, house_rule_file
from hiptoss.lab.scenario_edits import sides_of, title_of, told_apart, with_rules
from hiptoss.lab.studies.sweep_parameters import number_or_word
from hiptoss.lab.study import Evaluate, Result, Study, check_size
from hiptoss.rulebook import Rulebook, builtin
from hiptoss.rulebook.diff import changes_between
from hiptoss.sheets import Scenario
from hiptoss.sheets.house_rules import ResolvedRules
from hiptoss.table.fight import ScenarioLike, as_scenario

AS_WRITTEN = "as-written"
_USES = {"moves": "move", "counters": "reply"}
_UNUSED = 0.005  # times in an average fight

RulesVariant = str | os.PathLike[str] | Mapping[str, Any] | ResolvedRules


def compare(
    scenarios: ScenarioLike | Sequence[ScenarioLike],
    rules: RulesVariant | Sequence[RulesVariant],
    *,
    folder: Path | None = Path(),
    **options: Unpack[PlayAndStopKeywords],
) -> Study:
    """Compares each of `rules` with the first of them; or, if there is only one, with the scenario's own.

    Each is a rule set, a house-rule file, a ruling (`"hold-rounds=2"`), several of those with commas between,
    or the table that a house-rule file would hold. Such files are looked for in `folder`, unless it is None.
    """
    play, fights = StudyOptions(**options), [*map(as_scenario, _several(scenarios))]
    variants = _several(rules)
    if not (fights and variants):
        raise JobError("a comparison takes a fight, and the rules to try it under")
    if len(variants) == 1:
        variants.insert(0, AS_WRITTEN)
    check_size(len(fights) * len(variants))
    tried = [_under(fight, variant, folder) for fight, variant in product(fights, variants)]
    cells = [cell.but(detailed=True) for cell in play.cells(tried)]
    titles = told_apart([*map(title_of, fights)])
    labels = told_apart([_label(variant, fights[0], tried[at]) for at, variant in enumerate(variants)])
    subject = titles[0] if len(fights) == 1 else f"{len(fights)} fights"
    baseline = "the rules as written" if labels[0] == "as written" else labels[0]
    title = play.title(f"{subject}: {listed(labels[1:])} against {baseline}")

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
        notes = [f"Change is in points of the chance {chance}, compared with {baseline}."]
        notes += (old_warnings := _warnings(fights))
        changes = [each for each in _warnings(tried) if each not in old_warnings]
        for at, label in enumerate(labels[1:], 1):
            told = _what_changed(tried[0], tried[at])
            changes += [f"{label}: {each}" for each in told] if labels[2:] else told
            notes += _uses_changed(label, tried[0].rulebook, tried[at].rulebook, results[0], results[at])
        notes += play.notes(cells)
        if tried[0].rulebook.has_piles and set(cells[0].spec.tactics) == {"basic"}:
            notes.append(
                "Nobody piles on under basic tactics: to try rules about piles, give a mob grappler."
            )
        return Result(
            "compare",
            title,
            play.settings(cells[0], results),
            (Axis("fight", titles), Axis("rules", labels)),
            columns,
            measure,
            tuple({column.key: row[column.key] for column in columns} for row in rows),
            tuple(dict.fromkeys(notes)),
            tuple(dict.fromkeys(changes)),
            house_rule_file(tried[1]) if len(tried) == 2 else None,
        )

    return Study(title, cells, make_result)


def _warnings(fights: Sequence[Scenario]) -> list[str]:
    found = (each for fight in fights for each in fight.warnings)
    return [each[0].upper() + each[1:] + ("" if each.endswith("?") else ".") for each in found]


def _what_changed(old: Scenario, new: Scenario) -> list[str]:
    if old.rules == new.rules:
        return changes_in_words(old.rulebook, new.rulebook) or ["Nothing in the rules changes."]
    alike = old.rulebook.moves.keys() == new.rulebook.moves.keys()
    swap = f"The whole rule set changes, from {old.rules} to {new.rules}."
    return [swap, *changes_in_words(old.rulebook if alike else builtin(new.rules), new.rulebook)]


def _uses_changed(
    label: str, old: Rulebook, new: Rulebook, before: CellResult, after: CellResult
) -> Iterator[str]:
    """A change to both sides' moves may show only in how often best play uses them."""
    places = (change.place.split(".") for change in changes_between(old, new) if before.usage and after.usage)
    unused = []
    for section, key in dict.fromkeys((place[0], place[1]) for place in places if place[0] in _USES):
        if row := getattr(new, section).get(key):
            was, now = (
                sum(use.taken for use in each.usage if (use.kind, use.id) == (_USES[section], key))
                for each in (before, after)
            )
            if max(was, now) < _UNUSED:
                unused.append(row.name)
            else:
                formerly = f", in place of {was:.2f}" if key in getattr(old, section) else ""
                yield f"With {label}, {row.name} is used {now:.2f} times in an average fight{formerly}."
    if unused:
        yield f"With or without {label}, best play hardly ever uses {listed(unused, 'or')}."


def _several(given: Any) -> list[Any]:
    return (
        [given] if isinstance(given, str | os.PathLike | Mapping | Scenario | ResolvedRules) else list(given)
    )


def _under(scenario: Scenario, variant: RulesVariant, folder: Path | None) -> Scenario:
    if isinstance(variant, ResolvedRules):
        return scenario.under(variant)
    changes = dict(variant) if isinstance(variant, Mapping) else _changes(variant)
    if slug(base := str(changes.pop("extends", AS_WRITTEN))) != AS_WRITTEN:
        scenario = scenario.under(base, folder=folder)
    return with_rules(scenario, changes) if changes else scenario


def _changes(variant: str | os.PathLike[str]) -> dict[str, Any]:
    """Writes `judo,hold-rounds=2` as a house-rule file would put it."""
    if not isinstance(variant, str) or "=" not in variant:
        return {"extends": os.fspath(variant)}
    parts = [part.partition("=") for part in variant.split(",")]
    rulings = {key.strip(): number_or_word(value.strip()) for key, equals, value in parts if equals}
    base = ",".join(key for key, equals, _ in parts if not equals).strip()
    return {"extends": base or AS_WRITTEN, "rulings": rulings}


def _label(variant: RulesVariant, fight: Scenario, tried: Scenario) -> str:
    if isinstance(variant, ResolvedRules):
        name = variant.book.name
    elif isinstance(variant, Mapping):
        name = str(variant.get("name", "house rules"))
    else:
        name = "as written" if slug(os.fspath(variant)) == AS_WRITTEN else os.fspath(variant)
    # House rules for another game must not get the credit for that game's difference.
    if tried.rules != fight.rules and tried.house_rules and not slug(name).startswith(tried.rules):
        return f"{tried.rules} with {name}"
    return name
