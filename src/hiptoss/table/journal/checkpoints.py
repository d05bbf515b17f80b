"""A checkpoint is saved as its difference from the one before, so that a long fight of many stays small."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import compress
from operator import ne
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace
from pydantic import TypeAdapter

from hiptoss.core.machine import FightOver, Health
from hiptoss.rules.board import Board, Hold, NextRollModifier, Status, Turn
from hiptoss.rules.machine import Rules
from hiptoss.rules.stats import Stats
from hiptoss.sheets import Fighter
from hiptoss.table.journal.migrations import migrated_status
from hiptoss.table.state import Checkpoint

T = TypeVar("T")

_BOARD: dict[str, Any] = {
    "holds": tuple[Hold, ...],
    "next_roll": tuple[NextRollModifier, ...],
    "called": FightOver | None,
}


@cache
def validator(shape: Any) -> Callable[[Any], Any]:
    """Returns a function that checks JSON data against a type, and builds it."""
    return TypeAdapter(shape).validate_python


def given_fields(record: Any) -> dict[str, Any]:
    """Returns a named tuple's fields, but for those at their default."""
    defaults = record._field_defaults
    return {
        key: value for key, value in record._asdict().items() if key not in defaults or defaults[key] != value
    }


def difference(old: Checkpoint | None, new: Checkpoint) -> dict[str, Any]:
    """Returns the `state` of a journal's line."""
    old = old or _blank(new.rules)
    found: dict[str, Any] = {"round": new.round, "rolls": new.rolls}
    found |= {
        key: getattr(new.board, key) for key in _BOARD if getattr(new.board, key) != getattr(old.board, key)
    }
    before = asdict(old.board.turn)
    turn = {key: value for key, value in asdict(new.board.turn).items() if value != before[key]}
    if "waiting" in turn and new.board.turn.waiting == _last(new.board.turn.order, len(turn["waiting"])):
        turn["waiting"] = len(turn["waiting"])
    if turn:
        found["turn"] = turn
    if new.hidden != old.hidden:
        found["hidden"] = sorted(new.hidden)
    if len(new.healths) != len(old.healths):
        found["count"] = len(new.healths)
    fighters: defaultdict[int, dict[str, Any]] = defaultdict(dict)
    for at, stats in _changed(old.rules.all_stats, new.rules.all_stats):
        fighters[at]["sheet"] = stats.sheet.to_dict()
    for at, status in _changed(old.board.fighters, new.board.fighters):
        fighters[at]["status"] = msgspec.to_builtins(status, order="deterministic")
    for at, health in _changed(old.healths, new.healths):
        fighters[at]["health"] = given_fields(health)
    return found | {"fighters": dict(sorted(fighters.items()))} if fighters else found


def _changed(old: tuple[T, ...], new: tuple[T, ...]) -> list[tuple[int, T]]:
    """Returns the items that are different or have been added, each with its place."""
    if new == old:
        return []
    places = [*compress(range(len(new)), map(ne, old, new)), *range(len(old), len(new))]
    return [(at, new[at]) for at in places]


def patched(old: Checkpoint | None, patch: dict[str, Any], opening: Rules) -> Checkpoint:
    """Undoes `difference`. Raises on data of the wrong shape."""
    rules, board, old_healths, _, _, hidden = old or _blank(opening)
    patch = {"next_roll" if key == "nudges" else key: value for key, value in patch.items()}  # format 1
    count = patch.get("count", len(old_healths))
    sheets: dict[int, Stats | Fighter] = {}
    statuses, healths = list(board.fighters[:count]), list(old_healths[:count])
    for key, changed in patch.get("fighters", {}).items():
        at = int(key)
        if "sheet" in changed:
            sheets[at] = Fighter.from_dict(changed["sheet"])
        if "status" in changed:
            statuses[at : at + 1] = [msgspec.convert(migrated_status(changed["status"]), Status)]
        if "health" in changed:
            healths[at : at + 1] = [validator(Health)(changed["health"])]
    if sheets or count != len(rules.all_stats):
        rules = Rules(
            rules.book, [sheets[at] if at in sheets else rules.all_stats[at] for at in range(count)]
        )

    for at in map(int, patch.get("fighters", ())):
        if statuses[at].absence == "out" and rules.health.absence(healths[at]) == "dead":  # format 1
            statuses[at] = replace(statuses[at], absence="dead")

    # What has not changed is shared with the checkpoint before, or a long fight would fill the memory.
    turn = asdict(board.turn) | patch.get("turn", {})
    if isinstance(turn["waiting"], int):
        turn["waiting"] = _last(tuple(turn["order"]), turn["waiting"])
    checked = msgspec.convert(turn, Turn)
    changes = {key: validator(shape)(patch[key]) for key, shape in _BOARD.items() if key in patch}
    board = replace(
        board,
        fighters=_shared(tuple(statuses), board.fighters),
        turn=replace(checked, order=_shared(checked.order, board.turn.order)),
        **changes,
    )
    _check_numbers(board, count, len(healths))
    round_, rolls = int(patch["round"]), int(patch["rolls"])
    hidden = validator(frozenset[int])(patch["hidden"]) if "hidden" in patch else hidden
    return Checkpoint(rules, board, _shared(tuple(healths), old_healths), round_, rolls, hidden)


def _shared(new: tuple[Any, ...], old: tuple[Any, ...]) -> tuple[Any, ...]:
    return old if new == old else new


def _check_numbers(board: Board, count: int, healths: int) -> None:
    named = [*board.turn.order, *board.turn.waiting, board.turn.active or 0]
    named += [party for hold in board.holds for party in hold[:2]]
    named += [status.grappling for status in board.fighters if status.grappling]
    if not (len(board.fighters) == healths == count and min(named) >= 0 and max(named) < count):
        raise ValueError("a fighter who is not in the fight")


def _last(order: tuple[int, ...], count: int) -> tuple[int, ...]:
    return order[len(order) - count :]


def _blank(rules: Rules) -> Checkpoint:
    return Checkpoint(rules, Board(()), (), 0, 0)
