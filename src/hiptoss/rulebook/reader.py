"""Reads house rules as people write them, and words pydantic's errors for those people."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, get_args, get_origin

from pydantic import ValidationError

from hiptoss.core.errors import Mistake, ScenarioError, listed
from hiptoss.core.input_model import list_of
from hiptoss.core.limits import MAX_ROW_EFFECTS
from hiptoss.core.text import plain, printable, slug
from hiptoss.core.values import describe, suggestion
from hiptoss.rulebook import model
from hiptoss.rulebook.effects import RowEffect
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.rulebook.vocabulary import MAX_ROWS, Score

_FIELDS = {name: field for row in model.Row.__subclasses__() for name, field in row.model_fields.items()}
_KEYS = {slug(name): name for name in (*_FIELDS, *get_args(Score))}
_PROSE = ("name", "about", "sleep", "dice", "unarmed", "gained", "lost")
# What people mean by a key that a row does not have. The printed tables head the first two with "Roll".
_MEANT = {"roll": "attack", "attack": "roll", "to-hit": "attack", "against": "family", "defense": "ac"}
_DEEPEST = 6
_LARGEST = 10**18


def is_flag(place: Sequence[str]) -> bool:
    """Tells whether `false` is a value there. Anywhere else it removes something."""
    return _kind(place) is bool


def _kind(place: Sequence[str]) -> Any:
    """Returns the type that belongs at a place, if the place is known."""
    kind: Any = model.Rulebook
    for key in place:
        if get_origin(kind) is dict:
            kind = get_args(kind)[1]
        elif field := getattr(kind, "model_fields", {}).get(key):
            kind = field.annotation
        elif get_origin(kind) is tuple and not key:
            kind = get_args(kind)[0]
        else:
            return None
    return kind


def normalized(
    written: Mapping[str, Any], mistakes: list[Mistake], place: tuple[str, ...] = ()
) -> dict[str, Any]:
    """Accept keys and words in any letter case, numbers as text, and a lone word for a list of one."""
    found: dict[str, Any] = {}
    if len(written) > 2 * MAX_ROWS:  # room to remove every row and add as many
        mistakes.append(Mistake(dotted(place), "it has too many keys", f"The limit is {MAX_ROWS}"))
        return found
    for typed, value in written.items():
        # The second level holds the names of rows, which are free.
        key = slug(str(typed)) if len(place) == 1 else _KEYS.get(slug(str(typed)), slug(str(typed)))
        if key in found:
            mistakes.append(Mistake(dotted((*place, key)), "it is given twice", "Keep one"))
        found[key] = _value(value, mistakes, (*place, key))
    return found


def _value(value: object, mistakes: list[Mistake], place: tuple[str, ...]) -> object:
    key = place[-1]
    if len(place) > _DEEPEST:
        return None
    if isinstance(value, int) and abs(value) > _LARGEST:  # Python refuses to print the longest
        return _LARGEST if value > 0 else -_LARGEST
    if place[0] == "rulings" and len(place) == 2 and isinstance(value, bool):
        return "on" if value else "off"
    if _kind((*place, "")) is RowEffect and value is not False:
        return _effects(value, mistakes, place)
    if get_origin(_kind(place)) is tuple and isinstance(value, str | Mapping):
        value = [value]
    if isinstance(value, Mapping):
        return normalized(value, mistakes, place)
    if isinstance(value, list | tuple):
        if len(value) > MAX_ROWS:
            mistakes.append(Mistake(dotted(place), "the list is too long", f"The limit is {MAX_ROWS}"))
            return []
        return [_value(item, mistakes, (*place, "")) for item in value]
    if not isinstance(value, str):
        return value
    if key in _PROSE:
        return value.strip()
    if re.fullmatch(r"[-+]?[0-9]{1,9}", plain(value)):
        return int(plain(value))
    if is_flag(place) and slug(value) in ("yes", "no", "true", "false"):
        return slug(value) in ("yes", "true")
    return slug(value)


def _effects(value: object, mistakes: list[Mistake], place: tuple[str, ...]) -> list[dict[str, Any]]:
    """Reads effects just as a sheet's are read."""
    try:
        found = list_of(RowEffect.from_dict, MAX_ROW_EFFECTS)(value)
    except ScenarioError as error:
        for each in error.mistakes:
            within = each.key.split(".")[not isinstance(value, list | tuple) :]  # a lone one has no number
            mistakes.append(Mistake(dotted((*place, *within)), each.cause, each.fix))
        return []
    return [effect.to_dict() for effect in found]


def mistakes_of(error: ValidationError) -> Iterator[Mistake]:
    seen = set()
    for fault in error.errors():
        path = [part for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
        path = path[:2] if path[:1] == ["rulings"] else path
        place, given = dotted(path), fault["input"]
        if (place, repr(given)) not in seen:
            seen.add((place, repr(given)))
            cause, fix = _explained(fault, path)
            yield Mistake(place, cause, _better_fix(fault, path) or fix, key=place)


def _better_fix(fault: Any, path: list[str]) -> str:
    """Returns advice for the mistakes that people make most, where the general advice would mislead."""
    kind, given = fault["type"], fault["input"]
    match path:
        case [key] if key in RULINGS:
            return "Put it under the heading [rulings]"
        case [section] if kind == "dict_type" and isinstance(given, list):
            return f"Give each row a heading with a key of its own, like [{section}.my-key]"
        case ["moves" | "counters", _, "damage"] if re.match(r"\d*d\d", str(given)):
            return 'It is only a bonus: for 1d6+2, write dice = "1d6" and damage = 2'
        case ["counters", _, "family"] if kind == "missing":
            return 'Say which family of moves it answers, like family = "punch"'
        case ["conditions", _, "rounds" | "duration"]:
            return 'The move that gives it says how long it lasts, like on_hit = "dazed for 2"'
        case ["feats", _, "bonuses"] if kind == "model_type":
            return 'Write each like { to = "ac", amount = 1 }'
    return ""


def _explained(fault: Any, path: list[str]) -> tuple[str, str]:
    kind, context, given = fault["type"], fault.get("ctx", {}), fault["input"]
    shown = describe(given)
    if path[0] == "rulings" and len(path) == 2:
        ruling = RULINGS.get(path[1])
        if not ruling:
            return "there is no such ruling", suggestion(path[1], RULINGS)
        numbers = [f"a number from {ruling.numbers[0]} to {ruling.numbers[-1]}"] if ruling.number else []
        return f"{shown} is not one of its values", f"Pick {listed([*ruling.words, *numbers], 'or')}."
    match kind:
        case "extra_forbidden":
            row = _kind([*path[:-1], ""]) or _kind(path[:-1])
            keys = [*getattr(row, "model_fields", _FIELDS), *["feat"] * (row is model.Move)]
            meant = _MEANT.get(path[-1], "")
            return "there is no such key", suggestion(meant if meant in keys else path[-1], keys)
        case "missing":
            return "it is missing", "Add it"
        case "literal_error":
            words = re.findall(r"'(.*?)'", context["expected"])
            if path[-1] not in ("effects", "finish"):
                return f"{shown} is not a word that hiptoss knows", suggestion(str(given), words)
            fix = f'Use {listed(words, "or")}. To give a condition, write on_hit = "dazed for 1, will 12"'
            return f"{shown} is not an effect that hiptoss knows", suggestion(str(given), words, fix)
        case "greater_than_equal" | "less_than_equal":
            return f"{shown} is out of range", f"The limit is {context.get('le', context.get('ge'))}"
        case "too_long":
            return (
                "it has too many rows",
                f"The limit is {MAX_ROWS}, with those of the rules that are extended",
            )
        case "string_too_long":
            return "it is too long", f"The limit is {context['max_length']} characters"
        case "string_too_short":
            return "it is empty", "Write a name"
        case "string_pattern_mismatch":
            return f"{shown} cannot be used here", "Use letters, digits and hyphens, and begin with a letter"
        case "value_error":
            cause, _, fix = str(context["error"]).partition(": ")
            return cause, fix[:1].upper() + fix[1:]
    wanted = {"int": "a whole number", "bool": "true or false", "string": "text", "tuple": "a list"}
    return (
        f"{shown} does not fit",
        f"Write {wanted.get(kind.partition('_')[0], 'a table of keys and values')}",
    )


def dotted(path: Iterable[str]) -> str:
    return printable(".".join(filter(None, path))[:200])
