"""The fields of a question's form, and reading what was typed in them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import Literal, NamedTuple

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.web.refusals import RefusedError
from hiptoss.web.setup.text import sentence

Answers = Mapping[str, str]


class Field(NamedTuple):
    key: str
    label: str
    kind: Literal["choice", "number", "file"]
    default: str = ""
    hint: str = ""
    options: Mapping[str, Mapping[str, str]] = {}  # the words for each value, under their heading
    allowed: range = range(0)


def choice(key: str, label: str, options: Mapping[str, Mapping[str, str]], hint: str = "") -> Field:
    """The first is the default."""
    options = {heading: group for heading, group in options.items() if group}
    return Field(
        key, label, "choice", next(value for group in options.values() for value in group), hint, options
    )


def number(key: str, label: str, default: int, least: int, most: int, hint: str = "") -> Field:
    return Field(key, label, "number", str(default), hint, allowed=range(least, most + 1))


def fault(**faults: str) -> RefusedError:
    return RefusedError(HTTPStatus.UNPROCESSABLE_ENTITY, "the study is not ready", faults)


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """A refusal is laid at this field's door."""
    try:
        yield
    except ScenarioError as error:
        raise fault(**{key: "\n".join(map(_said, error.mistakes))}) from None
    except HiptossError as error:
        raise fault(**{key: sentence(error)}) from None


def checked(fields: Sequence[Field], typed: Answers) -> Answers:
    answers = {field.key: typed.get(field.key, field.default) for field in fields}
    faults = {}
    for field in fields:
        value = answers[field.key]
        if field.kind == "choice" and not any(value in group for group in field.options.values()):
            faults[field.key] = "Pick one from the list."
        elif field.kind == "file" and not value.strip():
            faults[field.key] = "Pick a file, or paste its text."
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


def _said(mistake: object) -> str:
    """A mistake begins with a file's key, which a capital would misspell."""
    return str(mistake).rstrip(".") + "."
