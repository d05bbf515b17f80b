"""A skirmish is a few fighters of a fight, taken out of it with their grapples and conditions.

A search can afford to look some rounds ahead in one. Like fighters in like positions share a skirmish.
"""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from msgspec.structs import replace

from hiptoss.core.machine import Machine, Position, SkirmishKey
from hiptoss.rules.board import FLAT_FOOTED, OWN_TURNS, ROUNDS, Board, Condition, Flag, Hold, Status, Turn
from hiptoss.rules.context import Context
from hiptoss.rules.stats import Stats

_NO_PART_IN_A_MOVE = {"name", "hp", "max_hp", "nonlethal", "vitality", "max_vitality", "initiative", "notes"}
_FORGOTTEN = frozenset[Flag](
    ("acted", "used-free-action", "delaying", "resuming", "checked-first-loss", "checked-half-lost")
)
_LONG_TIMER = 3  # stands for any timer of more than one round
_FEW_MOVES = 11
_PLAIN = Status()


class RulesSkirmishes:
    """This is the `Skirmishes` of `core.machine`, for one fight."""

    def __init__(self, everyone: Context, make_machine: Callable[[list[Stats]], Machine]) -> None:
        self._everyone, self._make_machine = everyone, make_machine
        sheets = [[v for k, v in stats.sheet if k not in _NO_PART_IN_A_MOVE] for stats in everyone.all_stats]
        self.kinds = tuple(sheets.index(sheet) for sheet in sheets)
        self._stats = {kind: _for_a_skirmish(everyone.all_stats[kind]) for kind in set(self.kinds)}
        self._machines: dict[tuple[int, ...], Machine] = {}
        self._stances: dict[Status, Status] = {}

    def readiness(self, board: Board) -> list[int]:
        context = Context(self._everyone.book, self._everyone.all_stats, board, self._everyone.cache)
        return [
            0 if status.absence else 1 if status.conditions and context.totals(fighter).cannot_act else 2
            for fighter, status in enumerate(board.fighters)
        ]

    def has_many_moves(self, kind: int) -> bool:
        return len(self._stats[kind].moves) > _FEW_MOVES

    def tied_to(self, board: Board, fighter: int) -> tuple[int, ...]:
        partner = board.fighters[fighter].grappling
        if partner is not None or not board.holds:
            return (fighter,) if partner is None else (fighter, partner)
        victim = hold.victim if (hold := board.hold_by(fighter)) else fighter
        return tuple(dict.fromkeys((fighter, *board.holders_of(victim), victim)))

    def key(
        self, kinds: Sequence[int], board: Board, fighters: Sequence[int], joining: int = 0
    ) -> SkirmishKey:
        stances = []
        for fighter in fighters:
            status = board.fighters[fighter] if fighter >= 0 else _PLAIN
            stance = self._stances.get(status) or self._stance(status)
            stances.append(
                stance
                if status.grappling is None
                else replace(stance, grappling=fighters.index(status.grappling))
            )
        holds: tuple[Hold, ...] = ()
        if board.holds:
            among = (hold for hold in board.holds if hold.holder in fighters)
            holds = tuple(
                sorted(Hold(fighters.index(h.holder), fighters.index(h.victim), *h[2:]) for h in among)
            )
        first, turn = fighters[0], board.turn
        spent = 0 if first < 0 else turn.spent if turn.active == first else None
        own_kinds = tuple([kinds[fighter] if fighter >= 0 else ~fighter for fighter in fighters])
        return SkirmishKey(own_kinds, tuple(stances), holds, spent, joining)

    def set_up(self, key: SkirmishKey) -> tuple[Machine, Board]:
        if key.kinds not in self._machines:
            self._machines[key.kinds] = self._make_machine([self._stats[kind] for kind in key.kinds])
        # One holder acts for a whole pile, so the others need no turns.
        leaders = {hold.victim: hold.holder for hold in reversed(key.holds) if not hold.move}
        followers = {hold.holder for hold in key.holds if not hold.move} - set(leaders.values())
        followers |= set(range(1, 1 + key.joining))
        order = tuple(fighter for fighter in range(len(key.kinds)) if fighter not in followers)
        turn = Turn(
            order, True, active=None if key.spent is None else 0, spent=key.spent or 0, waiting=order[1:]
        )
        return self._machines[key.kinds], Board(key.statuses, key.holds, turn)

    def principals(self, board: Board) -> tuple[int, ...]:
        return board.turn.order

    def choice(self, machine: Any, board: Board) -> Position:
        position: Position = machine.with_fighter_up(board, 0)
        return position

    def wasted(self, board: Board, *, whole_turn: bool) -> Board:
        turn = (
            replace(board.turn, active=None, spent=0)
            if whole_turn
            else replace(board.turn, spent=board.turn.spent + 1)
        )
        return replace(board, turn=turn)

    def simplified(self, board: Board) -> Board:
        forgotten = _FORGOTTEN | {"may-wait", "opportunity-spent"}
        plain = (
            replace(s, used=(), flags=s.flags - forgotten) if s.used or s.flags else s for s in board.fighters
        )
        return replace(board, fighters=tuple(plain))

    def without_background(self, board: Board, before: Board) -> Board:
        if not any(status.conditions for status in before.fighters):
            return board
        everyone = []
        for status, old in zip(board.fighters, before.fighters, strict=True):
            background = [each for each in old.conditions if self._is_mild(each)]
            kept = tuple([each for each in status.conditions if not any(map(each.is_like, background))])
            everyone.append(status if kept == status.conditions else replace(status, conditions=kept))
        return replace(board, fighters=tuple(everyone))

    def _is_mild(self, condition: Condition) -> bool:
        """Says whether it only changes some numbers, for a while."""
        row = self._everyone.book.conditions.get(condition.name)
        if condition.kind or not row or condition == FLAT_FOOTED:
            return True
        return condition.name in self._everyone.book.given_conditions and not (
            row.cannot_act or row.helpless or row.forbids
        )

    def _stance(self, status: Status) -> Status:
        """Returns a status with less detail, so that more positions share a skirmish."""
        clock = 0 if self._everyone.book.host == "d20" else ROUNDS
        conditions = [
            replace(
                each,
                rounds=_LONG_TIMER if each.rounds > 1 else 1,
                clock=clock if each.clock != OWN_TURNS else OWN_TURNS,
            )
            if each.rounds
            else each
            for each in status.conditions
            if each.kind != "label"
        ]
        stance = Status(
            status.absence,
            tuple(sorted(conditions)),
            None,
            status.flags - _FORGOTTEN,
            status.replies_made,
            last_move=status.last_move,
        )
        self._stances[status] = stance
        return stance


def _for_a_skirmish(stats: Stats) -> Stats:
    """Leaves out morale and natural healing, which depend on the whole side and on hit points."""
    plain = copy(stats)
    plain.sheet = stats.sheet.model_copy(update={"morale": None})
    plain.heals_himself = False
    return plain
