"""Lists what differs between two rule sets, for people to read."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from hiptoss.rulebook.merge import as_data
from hiptoss.rulebook.model import Rulebook


class RuleChange(NamedTuple):
    place: str
    was: Any  # None for what is added
    now: Any  # None for what is removed

    @property
    def description(self) -> str:
        _, was, now = self
        if isinstance(was, dict) or isinstance(now, dict):
            return f"{'added' if was is None else 'removed'} {(now or was).get('name', '')}".rstrip()
        if isinstance(was, list) and isinstance(now, list):
            gained = [f"gains {value_in_words(each)}" for each in now if each not in was]
            lost = [f"loses {value_in_words(each)}" for each in was if each not in now]
            return ", ".join(gained + lost) or "in another order"
        return f"{value_in_words(was)} -> {value_in_words(now)}"


def changes_between(base: Rulebook, book: Rulebook) -> list[RuleChange]:
    found = _differences(as_data(base), as_data(book), "")
    return [change for change in found if change.place not in ("name", "about")]


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], place: str) -> Iterator[RuleChange]:
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if isinstance(was, dict) and isinstance(now, dict):
            yield from _differences(was, now, f"{place}{key}.")
        elif was != now:
            yield RuleChange(place + key, was, now)


def value_in_words(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key} {each}" for key, each in value.items())
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
