"""Loads the rule sets that come with hiptoss. Most extend another, and state only what differs."""

import tomllib
from functools import cache
from pathlib import Path

from hiptoss.rulebook.merge import merged
from hiptoss.rulebook.model import Rulebook

STYLES = ("boxing", "sumo", "pro-wrestling")  # samples of what house rules can do; lists show them last
BUILTIN = (
    *("d20", "martial-arts", "group-grapple", "martial-arts-starwars", "combined", "judo", "balanced"),
    *STYLES,
)


def builtin_path(name: str) -> Path:
    return Path(__file__).parent / "builtin" / f"{name}.toml"


@cache
def builtin(name: str) -> Rulebook:
    """Returns the resolved rule set of that name, which is one of `BUILTIN`."""
    own = tomllib.loads(builtin_path(name).read_text(encoding="utf-8"))
    parent = own.pop("extends", None)
    return merged(builtin(parent) if parent else None, own)
