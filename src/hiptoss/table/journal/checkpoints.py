"""A checkpoint is saved as its difference from the one before, so that a long fight of many stays small."""

from collections.abc import Callable
from functools import cache
from typing import Any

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

_BOARD: dict[str, Any] = {
    "holds": tuple[Hold, ...],
    "next_roll": tuple[NextRollModifier, ...],
    "called": FightOver | None,
}


@cache
def reader(shape: Any) -> Callable[[Any], Any]:
    """Checks JSON data against a type, and builds it."""
    return TypeAdapter(shape).validate_python


def fields(record: Any) -> dict[str, Any]:
    """Returns a named tuple's fields, but for those at their default."""
    defaults = record._field_defaults
    return {
        key: value for key, value in record._asdict().items() if key not in defaults or defaults[key] != value
    }


def difference(old: Checkpoint | None, new: Checkpoint) -> dict[str, Any]:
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
    fighters: dict[str, dict[str, Any]] = {}
    for at, (stats, status) in enumerate(zip(new.rules.all_stats, new.board.fighters, strict=True)):
        changed, known = {}, at < len(old.healths)
        if old.rules.all_stats[at : at + 1] != (stats,):
            changed["sheet"] = stats.sheet.to_dict()
        if not known or status != old.board.fighters[at]:
            changed["status"] = msgspec.to_builtins(status, order="deterministic")
        if not known or new.healths[at] != old.healths[at]:
            changed["health"] = fields(new.healths[at])
        fighters |= {str(at): changed} if changed else {}
    return found | {"fighters": fighters} if fighters else found


def patched(old: Checkpoint | None, patch: dict[str, Any], opening: Rules) -> Checkpoint:
    """Undoes `difference`. Raises on data of the wrong shape."""
    rules, board, old_healths, _, _, hidden = old or _blank(opening)
    patch = {"next_roll" if key == "nudges" else key: value for key, value in patch.items()}  # format 1
    count = patch.get("count", len(old_healths))
    cast: dict[int, Stats | Fighter] = {}
    statuses, healths = list(board.fighters[:count]), list(old_healths[:count])
    for key, changed in patch.get("fighters", {}).items():
        at = int(key)
        if "sheet" in changed:
            cast[at] = Fighter.from_dict(changed["sheet"])
        if "status" in changed:
            statuses[at : at + 1] = [msgspec.convert(migrated_status(changed["status"]), Status)]
        if "health" in changed:
            healths[at : at + 1] = [reader(Health)(changed["health"])]
    if cast or count != len(rules.all_stats):
        rules = Rules(rules.book, [cast[at] if at in cast else rules.all_stats[at] for at in range(count)])

    for at in map(int, patch.get("fighters", ())):
        if statuses[at].absence == "out" and rules.health.absence(healths[at]) == "dead":  # format 1
            statuses[at] = replace(statuses[at], absence="dead")

    # What has not changed is shared with the checkpoint before, or a long fight would fill the memory.
    turn = asdict(board.turn) | patch.get("turn", {})
    if isinstance(turn["waiting"], int):
        turn["waiting"] = _last(tuple(turn["order"]), turn["waiting"])
    checked = msgspec.convert(turn, Turn)
    changes = {key: reader(shape)(patch[key]) for key, shape in _BOARD.items() if key in patch}
    board = replace(
        board,
        fighters=_shared(tuple(statuses), board.fighters),
        turn=replace(checked, order=_shared(checked.order, board.turn.order)),
        **changes,
    )
    _check_numbers(board, count, len(healths))
    round_, rolls = int(patch["round"]), int(patch["rolls"])
    hidden = reader(frozenset[int])(patch["hidden"]) if "hidden" in patch else hidden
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
