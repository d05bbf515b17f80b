"""Writes a scenario as a person would: a section for each fighter, and a line for each key."""

from collections.abc import Iterator, Mapping
from typing import Any

import tomli_w

_WIDTH = 100


def as_toml(scenario: Mapping[str, Any]) -> str:
    sections = [("", {key: value for key, value in scenario.items() if isinstance(value, str)})]
    for key, value in scenario.items():
        if isinstance(value, list):
            sections += [(f"[[{key}]]\n", table) for table in value]
        elif key == "house_rules":
            sections.append((tomli_w.dumps({key: value}), {}))
        elif isinstance(value, dict):
            sections.append((f"[{key}]\n", value))
    return "\n".join(heading + "".join(_lines(table)) for heading, table in sections)


def _lines(table: Mapping[str, object]) -> Iterator[str]:
    for key, value in table.items():
        line = _pair(key, value)
        if len(line) > _WIDTH and isinstance(value, list):
            line = "\n".join([f"{key} = [", *(f"    {_inline(item)}," for item in value), "]"])
        yield f"{line}\n"


def _pair(key: str, value: object) -> str:
    return f"{tomli_w.dumps({key: 0}).rpartition(' = ')[0]} = {_inline(value)}"


def _inline(value: object) -> str:
    """tomli-w spells each single value; left to itself it would spread a weapon over a section."""
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(key, item) for key, item in value.items())} }}"
    return tomli_w.dumps({"_": value}, multiline_strings=True).removeprefix("_ = ").removesuffix("\n")
