"""These are the fields of a question's form, and the reading of what was typed in them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Literal, NamedTuple

from hiptoss.core import defaults
from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.lab import Study
from hiptoss.lab.options import PlayKeywords
from hiptoss.lab.scenario_edits import sides_of
from hiptoss.sheets import Scenario
from hiptoss.web.refusals import RefusedError
from hiptoss.web.setup.text import sentence

Answers = Mapping[str, str]

_TACTICS = {
    "": "Best play in a duel, else basic",
    "basic": "Basic: plain attacks",
    "smart": "Smart: picks targets and uses actions (slow)",
    "best": "Best: exact, for a small fight of two sides",
    "grappler": "Grappler: grabs and holds",
    "greedy": "Greedy: the most damage now",
    "random": "Random: anything legal",
}


class FormField(NamedTuple):
    key: str
    label: str
    kind: Literal["choice", "number", "file", "tick"]
    default: str = ""
    hint: str = ""
    options: Mapping[str, Mapping[str, str]] = {}  # the words for each value, under their heading
    allowed: range = range(0)


class NumberTable(NamedTuple):
    """A section of the rules is shown as a table to edit. A field's key is that of its number in a file."""

    heading: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[FormField | None]]]  # a name, and a field for each column that applies

    @property
    def fields(self) -> list[FormField]:
        return [field for _, row in self.rows for field in row if field]


class LabQuestion(NamedTuple):
    wording: str  # with a {} for the fighter's name
    about: str
    groups: dict[str, list[FormField]]  # those under a heading are folded away
    study: Callable[[Scenario, Answers], Study]
    tables: Sequence[NumberTable] = ()

    def plan(self, scenario: Scenario, answers: Answers) -> Study:
        with errors_at(self.fields[0].key):
            return self.study(scenario, answers)

    @property
    def fields(self) -> list[FormField]:
        groups = (*self.groups.values(), *(table.fields for table in self.tables))
        return [field for group in groups for field in group]

    @property
    def words(self) -> str:
        return self.as_asked({field.key: field.default for field in self.fields})

    def as_asked(self, answers: Answers) -> str:
        for field in self.fields:
            if field.key == "fighter":
                return self.wording.format(field.options[""][answers["fighter"]])
        return self.wording


def choice(key: str, label: str, options: Mapping[str, Mapping[str, str]], hint: str = "") -> FormField:
    """The first is the default."""
    options = {heading: group for heading, group in options.items() if group}
    return FormField(
        key, label, "choice", next(value for group in options.values() for value in group), hint, options
    )


def number(key: str, label: str, default: int, least: int, most: int, hint: str = "") -> FormField:
    return FormField(key, label, "number", str(default), hint, allowed=range(least, most + 1))


def fault(**faults: str) -> RefusedError:
    return RefusedError(HTTPStatus.UNPROCESSABLE_ENTITY, "the study is not ready", faults)


@contextmanager
def errors_at(key: str) -> Iterator[None]:
    """Shows any refusal as a mistake in this field."""
    try:
        yield
    except RefusedError:
        raise
    except ScenarioError as error:  # a mistake begins with a file's key, which a capital would misspell
        lines = (line if line.endswith((".", "?")) else f"{line}." for line in map(str, error.mistakes))
        raise fault(**{key: "\n".join(lines)}) from None
    except HiptossError as error:
        raise fault(**{key: sentence(error)}) from None


def checked(fields: Sequence[FormField], typed: Answers) -> Answers:
    answers = {field.key: typed.get(field.key, field.default) for field in fields}
    faults = {}
    for field in fields:
        value = answers[field.key]
        if field.kind == "choice" and not any(value in group for group in field.options.values()):
            faults[field.key] = "Pick one from the list."
        elif field.kind == "number":
            try:
                whole = int(value.replace(",", "") if field.allowed[-1] > 999 else value)
            except ValueError:
                whole = field.allowed.stop
            answers[field.key] = str(whole)
            if whole not in field.allowed:
                faults[field.key] = f"Give a whole number from {field.allowed[0]:,} to {field.allowed[-1]:,}."
    if faults:
        raise fault(**faults)
    return answers


def play_fields(scenario: Scenario) -> list[FormField]:
    fields = [
        choice(f"tactic-{at}", f"Tactic for {side}", {"": _TACTICS})
        for at, side in enumerate(sides_of(scenario))
    ]
    hint = "For each case that cannot be solved exactly"
    return [*fields, number("fights", "Fights to simulate", defaults.FIGHTS, 100, 100_000, hint)]


def options(scenario: Scenario, answers: Answers) -> PlayKeywords:
    tactics = {side: answers[f"tactic-{at}"] for at, side in enumerate(sides_of(scenario))}
    return {
        "tactics": {side: each for side, each in tactics.items() if each},
        "fights": int(answers["fights"]),
    }
