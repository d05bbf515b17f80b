"""Parses a table of keys and values to its end, so that all its mistakes are reported together."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from hiptoss.core.dice import Dice
from hiptoss.core.errors import Mistake, ScenarioError, listed
from hiptoss.core.limits import MAX_KEYS, MAX_NAME_LENGTH, MAX_NOTE_LENGTH
from hiptoss.core.text import nearest, printable, quoted, slug
from hiptoss.core.values import (
    Reader,
    describe,
    input_error,
    is_record,
    list_items,
    straight_quotes,
    text,
)

T = TypeVar("T")


def kept_as_text(read: Reader[object]) -> GetPydanticSchema:
    """Tells pydantic that a value, such as dice, is read by this function and written as text."""
    schema = core_schema.no_info_plain_validator_function(
        read,
        json_schema_input_schema=core_schema.str_schema(),
        serialization=core_schema.to_string_ser_schema(when_used="always"),
    )
    return GetPydanticSchema(lambda *_: schema.copy())


DiceText = Annotated[Dice, kept_as_text(lambda value: Dice.parse(str(value)))]


class ParseResult:
    """A parse result holds the values that were understood, and the mistakes."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.mistakes: list[Mistake] = []
        # Keys that were given but not understood. Checks pass over them, so that one slip is one mistake.
        self.unread: set[str] = set()

    def has(self, key: str) -> bool:
        return key in self.values or key in self.unread

    def refuse(self, key: str, cause: str, fix: str = "") -> None:
        self.mistakes.append(Mistake(key, cause, fix, key=key))

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Records whatever the block refuses as a mistake under `key`, and goes on."""
        try:
            yield
        except ScenarioError as error:
            self.unread.add(key)
            for mistake in error.mistakes:
                self.refuse(f"{key}.{mistake.key}" if mistake.key else key, mistake.cause, mistake.fix)

    def checked_values(self, source: str = "") -> dict[str, Any]:
        """Returns the values, or raises the mistakes if there are any."""
        if self.mistakes:
            raise ScenarioError(self.mistakes, source)
        return self.values


class InputModel(BaseModel):
    """People write this model by hand. The function in a field's `Annotated` reads that key's value."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    SAMPLE: ClassVar[str]  # shown to whoever wrote something else in the table's place
    ALIASES: ClassVar[Mapping[str, str]] = {}  # by slug
    ADVICE: ClassVar[Mapping[str, str]] = {}  # by slug: the fix for a key that is missing, or misplaced
    _KEYS_ADVICE: ClassVar[str] = ""  # the fix for any other unknown key, if there are too many keys to list

    @classmethod
    def from_dict(cls, written: object) -> Self:
        """Reads keys and values as a person wrote them. A `ScenarioError` holds every mistake."""
        return cls.model_construct(**cls._checked(written))

    def to_dict(self) -> dict[str, Any]:
        """Returns the keys that differ from their default, fit for JSON and for `from_dict`."""
        values = vars(self)
        return {key: _written(values[key]) for key, usual in _defaults(type(self)) if values[key] != usual}

    @classmethod
    def _from_text(cls, line: str) -> object:
        """Returns the keys that a line of text stands for. Only some models can be written so."""
        return line

    @classmethod
    def key_for(cls, typed: str) -> str | None:
        """Returns the key that `Hit Points`, `BAB` or `max-hp` stands for."""
        return _spellings(cls).get(slug(typed).replace("-", ""))

    @classmethod
    def read(cls, written: object) -> ParseResult:
        """Reads each key by itself. A subclass adds the checks that take several keys."""
        parsed = ParseResult()
        spelled: dict[str, str] = {}
        for typed, value in table_items(as_table(cls, written), cls.SAMPLE):
            key = cls.key_for(typed)
            if key is None:
                cls._refuse_unknown(typed, parsed)
            elif key in spelled:
                both = "" if typed == spelled[key] else f", as {quoted(spelled[key])} and {quoted(typed)}"
                parsed.refuse(key, f"it is given twice{both}", "Keep one")
            else:
                spelled[key] = typed
                if not _blank(value):
                    with parsed.at(key):
                        parsed.values[key] = _readers(cls)[key](value)
        for key in _required(cls):
            if key in cls.ADVICE and not parsed.has(key):  # for any other, the model has its own check
                parsed.refuse(key, "it is missing", cls.ADVICE[key])
        return parsed

    @classmethod
    def _refuse_unknown(cls, typed: str, parsed: ParseResult) -> None:
        spellings = {key: key for key in cls.model_fields} | dict(cls.ALIASES)
        fix = cls.ADVICE.get(slug(typed))
        if not fix and (close := nearest(typed, spellings)):
            parsed.unread.add(spellings[close])
            fix = f'Did you mean "{spellings[close]}"?'
        fix = fix or (cls._KEYS_ADVICE or f"Use {listed(list(cls.model_fields), 'or')}")
        parsed.refuse(as_key(typed), "there is no such key", fix)

    @model_validator(mode="before")
    @classmethod
    def _before_pydantic(cls, written: object) -> dict[str, Any]:
        return cls._checked(written)

    @classmethod
    def _checked(cls, written: object) -> dict[str, Any]:
        return cls.read(written).checked_values()


def as_table(model: type[InputModel], written: object) -> object:
    """Returns the keys of an instance, or of a line of text. Anything else is left as it is."""
    if isinstance(written, str):
        return model._from_text(" ".join(straight_quotes(text(MAX_NOTE_LENGTH)(written)).split()))
    return written.to_dict() if isinstance(written, model) else written


def table_items(written: object, sample: str, most: int = MAX_KEYS) -> list[tuple[str, object]]:
    """Returns the keys and values of what has to be a table."""
    if not isinstance(written, Mapping):
        raise input_error(f"{describe(written)} is not a table of keys and values", f"Write it like {sample}")
    found = list(written.items())
    if len(found) > most:
        raise input_error(f"{len(found):,} keys are too many", f"The limit is {most}")
    return [(key if isinstance(key, str) else describe(key), value) for key, value in found]


def list_of(read: Reader[T], most: int) -> Reader[tuple[T, ...]]:
    """Returns a reader of lists. A mistake's key is the number of its entry, from 1."""

    def read_all(value: object) -> tuple[T, ...]:
        parsed = ParseResult()
        for number, item in enumerate(list_items(value, most), 1):
            with parsed.at(str(number)):
                parsed.values[str(number)] = read(item)
        return tuple(parsed.checked_values().values())

    return read_all


def named_list_of(read: Reader[Any], most: int) -> Reader[tuple[Any, ...]]:
    """Returns a reader of lists whose entries are picked by name, and so have to differ in it."""

    def read_all(value: object) -> tuple[Any, ...]:
        found = list_of(read, most)(value)
        names = [slug(entry.name) for entry in found]
        if twin := next((entry for entry in found if names.count(slug(entry.name)) > 1), None):
            raise input_error(f"two are called {quoted(twin.name)}", "Give each a name of its own")
        return found

    return read_all


def as_key(typed: str) -> str:
    """Makes a user's own key fit to be a mistake's place."""
    return printable(typed[:MAX_NAME_LENGTH]) or '""'


def _blank(value: object) -> bool:
    """A null, or a form's empty field, is a key left out."""
    return value is None or (isinstance(value, str) and not value.strip())


@cache
def _spellings(model: type[InputModel]) -> dict[str, str]:
    spellings = {key: key for key in model.model_fields} | dict(model.ALIASES)
    return {slug(spelling).replace("-", ""): key for spelling, key in spellings.items()}


@cache
def _defaults(model: type[InputModel]) -> list[tuple[str, object]]:
    return [(key, field.get_default(call_default_factory=True)) for key, field in model.model_fields.items()]


@cache
def _required(model: type[InputModel]) -> list[str]:
    return [key for key, field in model.model_fields.items() if field.is_required()]


@cache
def _readers(model: type[InputModel]) -> dict[str, Reader[object]]:
    """A field with no reader is left as written, for its model's own `read`."""
    return {
        key: next(filter(callable, field.metadata), lambda value: value)
        for key, field in model.model_fields.items()
    }


def _written(value: object) -> object:
    match value:
        case InputModel():
            return value.to_dict()
        case tuple() if is_record(value):
            return str(value)
        case tuple():
            return [_written(item) for item in value]
        case dict():
            return {key: _written(item) for key, item in value.items()}
    return value
