"""These are the questions that can be asked of a fight, and the study that answers each."""

from collections.abc import Iterator
from itertools import product

from hiptoss import lab
from hiptoss.core import defaults
from hiptoss.lab import Study
from hiptoss.lab.scenario_edits import is_solvable_duel
from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.sheets import Scenario
from hiptoss.sheets.labels import FIELD_NAMES
from hiptoss.web.lab import house_rules
from hiptoss.web.lab.fields import (
    Answers,
    FormField,
    LabQuestion,
    choice,
    errors_at,
    fault,
    number,
    options,
    play_fields,
)
from hiptoss.web.setup.text import rules_name

MAX_STEPS = 40  # of one number: the server plans the study itself, between the taps of a fight

_SHEET_NUMBERS = "hp vitality ac descending_ac base_attack thac0 level str dex con reflex count".split()  # noqa: SIM905
_ENCOUNTER_NUMBERS = ("fortitude", "will", "regeneration", "fast_healing", "morale")  # where a sheet has them
_NUMBERS_TRIED = {"hold-rounds": (1, 2, 3, 4, 5), "replies-per-round": (0, 1, 2), "held-ac": (0, 1, 2, 4)}


def questions(scenario: Scenario) -> dict[str, LabQuestion]:
    """Lists the questions that make sense for this fight. Their keys are in addresses."""
    return dict(_questions(scenario))


def _questions(scenario: Scenario) -> Iterator[tuple[str, LabQuestion]]:
    play = {"How it is played": play_fields(scenario)}
    names = {sheet.name: sheet.name for sheet in scenario.fighters}
    fighter = choice("fighter", "Fighter", {"": names})
    if scenario.rulebook.feats:
        about = "What each feat adds to the chance to win this fight."
        yield "feats", LabQuestion("Which feat should {} take?", about, {"": [fighter], **play}, _feats)
        about = "The feats that do most together."
        fields = [fighter, number("feats", "Feats to add", defaults.FEATS_TO_ADD, 1, 6)]
        yield "build", LabQuestion("What is the best build for {}?", about, {"": fields, **play}, _build)

    about = "The same fight under each reading of an unclear rule, or under another rule set."
    fields = [choice("ruling", "Ruling or rule set", _rulings(scenario))]
    yield "ruling", LabQuestion("What does a ruling change?", about, {"": fields, **play}, _ruling)
    yield "house-rules", house_rules.comparison(scenario)

    crowd_first = sorted(scenario.fighters, key=lambda sheet: sheet.count or 1)[::-1]
    crowds = {sheet.name: _plural(sheet.name, sheet.side) for sheet in crowd_first}
    about = "The chance to win as one side grows. How it fights can matter as much."
    fields = [choice("fighter", "Who comes in numbers", {"": crowds}), number("most", "Try up to", 8, 2, 20)]
    yield "mob", LabQuestion("How many {} does it take?", about, {"": fields + play_fields(scenario)}, _mob)

    about = "The chance to win as hit points, level or another number changes. Or two at once."
    numbers = _numbers(scenario)
    groups = {
        "": [choice("first", "Number to change", numbers), *_span("first", 5, 50, 5)],
        "A second number": [
            choice("second", "Also change", {"": {"": "Nothing"}} | numbers),
            *_span("second", 5, 50, 5),
        ],
    }
    yield "sweep", LabQuestion("What if the numbers were different?", about, groups | play, _sweep)

    if is_solvable_duel(scenario):
        about = "Which moves and counters best play uses, and what it would cost to lose each."
        yield "balance", LabQuestion("Is every move worth having?", about, {"": [fighter]}, _balance)
        yield "tune", house_rules.tuning(scenario, fighter)


def _plural(name: str, side: str | None) -> str:
    return side if side and side.casefold() == f"{name}s".casefold() else f"like {name}"


def _rulings(scenario: Scenario) -> dict[str, dict[str, str]]:
    book = scenario.rulebook
    has = book.subjects
    return {
        "Rulings": {
            key: key.replace("-", " ").capitalize() for key, each in RULINGS.items() if has[each.about]
        },
        "Rule sets": {name: rules_name(name) for name in BUILTIN if builtin(name).name != book.name},
    }


def _numbers(scenario: Scenario) -> dict[str, dict[str, str]]:
    """Lists the numbers that can be swept. Of two ways to write one number, the sheet's own is offered."""
    found = {}
    for sheet in scenario.fighters:
        unused = {"ac" if sheet.ac is None else "descending_ac", "base_attack" if sheet.thac0 else "thac0"}
        unused |= {"vitality"} if sheet.vitality is None else set()
        unused |= set() if scenario.rulebook.host == "d20" else {"dex", "con", "reflex"}
        now = {key: getattr(sheet, key, None) for key in _SHEET_NUMBERS if key not in unused}
        now |= {key: value for key in _ENCOUNTER_NUMBERS if (value := getattr(sheet, key))}
        now |= {"dr": sheet.dr[0]} if sheet.dr else {}
        words = {key: FIELD_NAMES[key] for key in now}
        for kind, amount in sheet.resist:
            now[f"resist.{kind}"], words[f"resist.{kind}"] = amount, f"resistance to {kind}"
        for action, key in product(sheet.actions, ("dc", "uses", "targets")):
            if (value := getattr(action, key)) and "." not in action.name:
                now[f"{action.name}.{key}"], words[f"{action.name}.{key}"] = value, f"{action.name}'s {key}"
        found[sheet.name] = {
            f"{sheet.name}.{key}": f"{sheet.name}: {words[key]}" + f" (now {value})" * (value is not None)
            for key, value in now.items()
        }
    return found


def _span(key: str, first: int, last: int, step: int) -> list[FormField]:
    return [
        number(f"{key}-from", "From", first, -99, 999),
        number(f"{key}-to", "To", last, -99, 999),
        number(f"{key}-step", "In steps of", step, 1, 999),
    ]


def _feats(scenario: Scenario, answers: Answers) -> Study:
    return lab.feats(scenario, answers["fighter"], **options(scenario, answers))


def _build(scenario: Scenario, answers: Answers) -> Study:
    return lab.build(scenario, answers["fighter"], feats=int(answers["feats"]), **options(scenario, answers))


def _balance(scenario: Scenario, answers: Answers) -> Study:
    return lab.balance(scenario, answers["fighter"])


def _ruling(scenario: Scenario, answers: Answers) -> Study:
    key = answers["ruling"]
    variants = [key]
    if key in RULINGS:
        values = [scenario.rulebook.rulings.written()[key], *RULINGS[key].words, *_NUMBERS_TRIED.get(key, ())]
        variants = [f"{key}={value}" for value in dict.fromkeys(values)]
    return lab.compare(scenario, variants, folder=None, **options(scenario, answers))


def _mob(scenario: Scenario, answers: Answers) -> Study:
    over = {f"{answers['fighter']}.count": range(1, int(answers["most"]) + 1)}
    return lab.sweep(scenario, over, **options(scenario, answers))


def _sweep(scenario: Scenario, answers: Answers) -> Study:
    if answers["first"] == answers["second"]:
        raise fault(second="That is the first number again. Pick another.")
    over = {answers[key]: _steps(scenario, answers, key) for key in ("first", "second") if answers[key]}
    return lab.sweep(scenario, over, **options(scenario, answers))


def _steps(scenario: Scenario, answers: Answers, key: str) -> range:
    first, last, step = (int(answers[f"{key}-{part}"]) for part in ("from", "to", "step"))
    steps = range(first, last + 1, step)
    if not steps:
        raise fault(**{f"{key}-to": f"Give {first} or more."})
    if len(steps) > MAX_STEPS:
        raise fault(**{f"{key}-step": f"That makes {len(steps)} steps. The limit here is {MAX_STEPS}."})
    for end, value in (("from", steps[0]), ("to", steps[-1])):
        with errors_at(f"{key}-{end}"):
            lab.sweep(scenario, {answers[key]: [value]})
    return steps
