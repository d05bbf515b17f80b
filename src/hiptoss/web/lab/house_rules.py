"""These two questions make house rules: one from a table that is edited or a file, and one by tuning."""

from collections.abc import Iterator
from typing import Any

from hiptoss import lab
from hiptoss.core import defaults
from hiptoss.lab import Study
from hiptoss.lab.scenario_edits import is_solvable_duel
from hiptoss.lab.studies.tune import is_attack, tunable_numbers
from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.diff import changes_between
from hiptoss.rulebook.merge import merged
from hiptoss.rulebook.vocabulary import MAX_AMOUNT
from hiptoss.sheets import Scenario
from hiptoss.sheets.house_rules import rules_from_text
from hiptoss.web.lab import fights
from hiptoss.web.lab.fields import (
    Answers,
    FormField,
    LabQuestion,
    NumberTable,
    choice,
    fault,
    number,
    options,
    play_fields,
)

_COLUMNS = {
    "moves": {"attack": "Attack roll", "damage": "Damage"},
    "counters": {"roll": "Roll", "damage": "Damage"},
    "blocks": {"roll": "Roll", "reflex": "Reflex roll"},
}


def comparison(scenario: Scenario) -> LabQuestion:
    about = "Change a number in the table, or bring a file. The fight is worked out with and without."
    hint = "Upload it, or paste its text. An upload comes first, and numbers changed above go on top of it."
    groups = {
        "A house-rule file": [FormField("rules", "House rules", "file", hint=hint)],
        "How it is played": play_fields(scenario),
    }
    return LabQuestion(
        "What do my house rules change?", about, groups, _compare, list(_tables(scenario.rulebook))
    )


def _tables(book: Rulebook) -> Iterator[NumberTable]:
    for section, columns in _COLUMNS.items():
        rows = []
        for key, row in getattr(book, section).items():
            used = (
                tunable_numbers(row)
                if section == "moves"
                else [each for each in columns if getattr(row, each) is not None]
            )
            name = f"{row.name} (vs {row.family})" if section == "counters" else row.name
            fields = {
                each: _bonus(
                    f"{section}.{key}.{each}", f"{name}: {columns[each].lower()}", getattr(row, each)
                )
                for each in used
            }
            if fields:
                rows.append((name, [fields.get(each) for each in columns]))
        if rows:
            yield NumberTable(section.capitalize(), list(columns.values()), rows)


def _bonus(key: str, label: str, now: int) -> FormField:
    return FormField(key, label, "number", f"{now:+}", allowed=range(-MAX_AMOUNT, MAX_AMOUNT + 1))


def _compare(scenario: Scenario, answers: Answers) -> Study:
    changes: dict[str, Any] = {}
    for field in (field for table in _tables(scenario.rulebook) for field in table.fields):
        if int(answers[field.key]) != int(field.default):
            section, row, key = field.key.split(".")
            changes.setdefault(section, {}).setdefault(row, {})[key] = int(answers[field.key])
    if answers["rules"].strip():
        rules = rules_from_text(answers["rules"], "house rules")
        variant: Any = rules._replace(book=merged(rules.book, changes))
    elif changes:
        variant = changes | {"name": "house rules", "about": ""}
    else:
        raise fault(rules="Change a number in the table, pick a file, or paste its text.")
    return lab.compare(scenario, variant, folder=None, **options(scenario, answers))


def tuning(scenario: Scenario, fighter: FormField) -> LabQuestion:
    book = scenario.rulebook
    about = "Small changes to the moves, under which best play uses every family of attacks."
    share = number("at-least", "Least share of the moves for each family (%)", defaults.LEAST_SHARE, 1, 100)
    others = {
        each.title: {
            f"{each.name}/{at}": f"{sheet.name}, in {each.title}"
            for at, sheet in enumerate(each.scenario.fighters)
        }
        for each in (*fights.set_ups(), *fights.examples().values())
        if is_solvable_duel(each.scenario) and not changes_between(book, each.scenario.rulebook)
    }
    groups = {
        "": [fighter, share],
        "Moves to leave alone": [
            FormField(f"keep-{key}", move.name, "tick")
            for key, move in book.moves.items()
            if is_attack(move) and tunable_numbers(move)
        ],
        "A second fighter": [choice("also", "The same rules must also suit", {"": {"": "Nobody"}} | others)],
    }
    return LabQuestion("What would make {} use every kind of attack?", about, groups, _tune)


def _tune(scenario: Scenario, answers: Answers) -> Study:
    keep = [
        f"{key}.{each}"
        for key in scenario.rulebook.moves
        if answers.get(f"keep-{key}")
        for each in _COLUMNS["moves"]
    ]
    also = []
    if answers["also"]:
        name, _, at = answers["also"].rpartition("/")
        other = fights.find(name).scenario
        also = [(other, other.fighters[int(at)].name)]
    return lab.tune(scenario, answers["fighter"], at_least=int(answers["at-least"]), keep=keep, also=also)
