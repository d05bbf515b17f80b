"""House rules as people write them, and what to tell them when the shape is wrong."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from hiptoss.core.errors import Mistake, listed
from hiptoss.core.text import nearest, plain, printable, quoted, slug
from hiptoss.rulebook import model
from hiptoss.rulebook.rulings import RULINGS

_ROWS: tuple[type[BaseModel], ...] = (
    model.Size,
    model.Family,
    model.Move,
    model.Counter,
    model.Block,
    model.Feat,
    model.FeatBonus,
    model.Prerequisites,
    model.Preference,
    model.Rulebook,
)
_SECTIONS = dict(zip(("sizes", "families", "moves", "counters", "blocks", "feats"), _ROWS, strict=False))
_FIELDS = {name: field for row in _ROWS for name, field in row.model_fields.items()}
_FLAGS = {name for row in _ROWS for name, field in row.model_fields.items() if field.annotation is bool}
_KEYS = {slug(name): name for name in (*_FIELDS, *get_args(model.Score))}
_PROSE = ("name", "about", "sleep", "unarmed")
_DEEPEST = 6


def is_flag(key: str) -> bool:
    return key in _FLAGS


def suggestion(typed: str, known: Iterable[str]) -> str:
    choices = list(known)
    if close := nearest(typed, choices):
        return f'Did you mean "{close}"?'
    return f"Pick {listed(choices, 'or')}." if 0 < len(choices) <= 25 else "Check its spelling."


def respelled(
    written: Mapping[str, Any], mistakes: list[Mistake], place: tuple[str, ...] = ()
) -> dict[str, Any]:
    """Keys and words in any letter case, numbers as text, and a lone word for a list of one."""
    found: dict[str, Any] = {}
    for typed, value in written.items():
        # The second level holds the names of rows, which are free.
        key = slug(str(typed)) if len(place) == 1 else _KEYS.get(slug(str(typed)), slug(str(typed)))
        if key in found:
            mistakes.append(Mistake(_dotted((*place, key)), "it is given twice", "Keep one"))
        found[key] = _value(value, mistakes, (*place, key))
    return found


def _value(value: object, mistakes: list[Mistake], place: tuple[str, ...]) -> object:
    key = place[-1]
    if len(place) > _DEEPEST:
        return None
    if place[0] == "rulings" and isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        return respelled(value, mistakes, place)
    if isinstance(value, list | tuple):
        return [_value(item, mistakes, (*place, "")) for item in value]
    if not isinstance(value, str) or key in _PROSE:
        return value
    if re.fullmatch(r"[-+]?[0-9]{1,9}", plain(value)):
        return int(plain(value))
    if is_flag(key) and slug(value) in ("yes", "no", "true", "false"):
        return slug(value) in ("yes", "true")
    listing = (
        len(place) > 2 and key in _FIELDS and getattr(_FIELDS[key].annotation, "__origin__", None) is tuple
    )
    return [slug(value)] if listing or (key, len(place)) == ("needs", 3) else slug(value)


def mistakes_of(error: ValidationError) -> Iterator[Mistake]:
    seen = set()
    for fault in error.errors():
        path = [part for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
        path = path[:2] if path[:1] == ["rulings"] else path
        place, given = _dotted(path), fault["input"]
        if (place, repr(given)) not in seen:
            seen.add((place, repr(given)))
            yield Mistake(place, *_explained(fault, path), key=place)


def _explained(fault: Any, path: list[str]) -> tuple[str, str]:
    kind, context, given = fault["type"], fault.get("ctx", {}), fault["input"]
    shown = quoted(given) if isinstance(given, str) else printable(str(given).lower()[:40])
    if path[0] == "rulings" and len(path) == 2:
        ruling = RULINGS.get(path[1])
        if not ruling:
            return "there is no such ruling", suggestion(path[1], RULINGS)
        numbers = [f"a number from {ruling.numbers[0]} to {ruling.numbers[-1]}"] if ruling.number else []
        return f"{shown} is not one of its values", f"Pick {listed([*ruling.words, *numbers], 'or')}."
    match kind:
        case "extra_forbidden":
            row = model.Rulebook if len(path) == 1 else _SECTIONS.get(path[0]) if len(path) == 3 else None
            return "there is no such key", suggestion(path[-1], row.model_fields if row else _FIELDS)
        case "missing":
            return "it is missing", "Add it"
        case "literal_error":
            what = "an effect" if path[-1] in ("effects", "finish") else "a word"
            return f"{shown} is not {what} that hiptoss knows", suggestion(
                str(given), re.findall(r"'(.*?)'", context["expected"])
            )
        case "greater_than_equal" | "less_than_equal":
            return f"{shown} is out of range", f"The limit is {context.get('le', context.get('ge'))}"
        case "too_long" | "string_too_long":
            return "it is too long", f"The limit is {context['max_length']}"
        case "string_pattern_mismatch" | "string_too_short":
            return f"{shown} cannot be used here", "Use letters, digits and hyphens, and begin with a letter"
        case "value_error":
            return str(context["error"]), ""
    wanted = {"int": "a whole number", "bool": "true or false", "string": "text", "tuple": "a list"}
    return (
        f"{shown} does not fit",
        f"Write {wanted.get(kind.partition('_')[0], 'a table of keys and values')}",
    )


def _dotted(path: Iterable[str]) -> str:
    return printable(".".join(filter(None, path))[:200])
