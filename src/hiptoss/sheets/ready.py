"""Offers the bundled foes and actions, which a fight can take as they are or start from."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from hiptoss.core.text import slug
from hiptoss.sheets.actions import SpecialAction, read_actions
from hiptoss.sheets.fighter import Fighter


@cache
def ready_foes() -> dict[str, Fighter]:
    """Returns the fighters of the example `foes`, by name. None has a side or a count."""
    return {table["name"]: Fighter.from_dict(table) for table in _bundled("examples/foes.toml")["fighters"]}


def ready_foe(name: str) -> Fighter | None:
    """Returns the ready foe of that name, however it is cased and spaced."""
    return next((foe for known, foe in ready_foes().items() if slug(known) == slug(name)), None)


@cache
def ready_actions() -> tuple[SpecialAction, ...]:
    return read_actions(_bundled("ready_actions.toml")["actions"])


def _bundled(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))
