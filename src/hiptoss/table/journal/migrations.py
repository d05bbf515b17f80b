"""Puts what format 1 of the journal stored into today's shape, as it is read."""

from typing import Any

import msgspec

from hiptoss.rulebook import Rulebook, builtin
from hiptoss.rulebook.vocabulary import CALM_TURNS
from hiptoss.rules.board import Condition, Status


def migrated_status(status: dict[str, Any]) -> dict[str, Any]:
    """Returns a status in today's shape. Format 1 had a field of its own for each condition and flag."""
    if not (old := {key: status[key] for key in status.keys() - Status.__struct_fields__}):
        return status
    calm, sleep_turns, arms = old.pop("calm", 0), old.pop("sleep_turns", 0), old.pop("hurt_arms", ())
    timers = {"flat-footed": 1, "prone": 0, "pinned": 0, "asleep": sleep_turns + 1}
    present = {key.replace("_", "-") for key, value in old.items() if value}
    conditions = [Condition(name, rounds) for name, rounds in timers.items() if name in present]
    conditions += [Condition(f"hurt-{arm}-arm") for arm in arms]
    conditions += [Condition("calm", calm)] * (0 < calm <= CALM_TURNS)
    return {key: value for key, value in status.items() if key in Status.__struct_fields__} | {
        "absence": next((why for why in ("removed", "out") if why in present), ""),
        "conditions": msgspec.to_builtins(sorted(conditions)),
        "flags": [*present - {*timers, "removed", "out"}, *["waited"] * (calm > CALM_TURNS)],
    }


def migrated_rulebook(book: Rulebook) -> Rulebook:
    """Adds the moves that only a sheet with actions or rope opens, for a fighter who joins an old fight."""
    today = builtin("d20" if book.host == "d20" else "group-grapple")
    moves = {name: move for name, move in today.moves.items() if move.only_with and name not in book.moves}
    families = {move.family: today.families[move.family] for move in moves.values()}
    data = book.model_dump(mode="json", exclude_defaults=True)
    for key, rows in (("moves", moves), ("families", families)):
        for name, row in rows.items():
            data.setdefault(key, {}).setdefault(name, row.model_dump(mode="json", exclude_defaults=True))
    return Rulebook.model_validate(data)
