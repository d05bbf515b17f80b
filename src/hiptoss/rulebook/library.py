"""The rule sets that come with hiptoss. One may extend another, and states only what differs."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from hiptoss.rulebook.model import Rulebook

BUILTIN = ("d20", "martial-arts", "group-grapple")


@cache
def builtin(name: str) -> Rulebook:
    """The resolved rule set of that name, which is one of `BUILTIN`."""
    return Rulebook.model_validate(_resolved(name))


def _resolved(name: str) -> dict[str, Any]:
    own = tomllib.loads((Path(__file__).parent / "builtin" / f"{name}.toml").read_text(encoding="utf-8"))
    parent = own.pop("extends", None)
    return _laid_over(_resolved(parent), own) if parent else own


def _laid_over(parent: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    return parent | {
        key: _laid_over(parent[key], value) if isinstance(value, dict) and key in parent else value
        for key, value in own.items()
    }
