"""Where a fight stands between moves, hit points aside."""

from typing import NamedTuple

from hiptoss.core.machine import FightOver
from hiptoss.core.rolls import Modifier

RIGHT, LEFT = ARMS = ("right", "left")
CALM_TURNS = 3


class Status(NamedTuple):
    out: bool = False
    removed: bool = False  # he keeps his number, and counts as out
    flat_footed: bool = False
    prone: bool = False
    rises: bool = False  # he stands before his next move, even within a turn
    asleep: bool = False
    sleep_turns: int = 0  # still to be missed
    grappling: int | None = None  # with whom
    pinned: bool = False  # by that partner
    hurt_arms: tuple[str, ...] = ()
    may_wait: bool = False
    calm: int = 0  # starts of his turn until Calm is over
    opportunity_spent: bool = False
    replies_made: int = 0  # counted only where a ruling limits them
    # The rest is for piles, and lasts until the round ends.
    acted: bool = False
    newly_held: bool = False
    was_let_go: bool = False
    grapple_damaged: bool = False

    @property
    def awake(self) -> bool:
        return not (self.out or self.asleep)

    @property
    def is_calm(self) -> bool:
        return 0 < self.calm <= CALM_TURNS


class Hold(NamedTuple):
    """One holder on one victim. A martial artist's has a move and a count; a place in a pile has neither."""

    holder: int
    victim: int
    move: str = ""
    held_for: int = 0
    arm: str | None = None


class Turn(NamedTuple):
    order: tuple[int, ...] = ()
    fixed: bool = False  # the order holds for the whole fight
    rolling: bool = False  # initiative is being rolled
    active: int | None = None
    spent: int = 0  # attacks
    waiting: tuple[int, ...] = ()  # whose turns are still to come this round


class NextRollModifier(NamedTuple):
    """The game master's modifier on a fighter's next roll."""

    fighter: int
    modifier: Modifier


class Board(NamedTuple):
    fighters: tuple[Status, ...]
    holds: tuple[Hold, ...] = ()  # sorted
    turn: Turn = Turn()
    nudges: tuple[NextRollModifier, ...] = ()
    called: FightOver | None = None  # the game master ended the fight

    def hold_by(self, holder: int) -> Hold | None:
        for hold in self.holds:
            if hold.holder == holder:
                return hold
        return None

    def holders_of(self, victim: int) -> tuple[int, ...]:
        return tuple([hold.holder for hold in self.holds if hold.victim == victim])

    def is_piled_on(self, victim: int) -> bool:
        return any(hold.victim == victim and not hold.move for hold in self.holds)

    def is_in_pile(self, fighter: int) -> bool:
        return any(not hold.move and fighter in hold[:2] for hold in self.holds)

    def opponent_of(self, fighter: int) -> int | None:
        """The only one whom he may target, if a grapple or a hold ties him to someone."""
        hold = self.hold_by(fighter)
        return hold.victim if hold else self.fighters[fighter].grappling

    def conditions(self, fighter: int) -> tuple[str, ...]:
        status = self.fighters[fighter]
        present = {
            "asleep": status.asleep,
            "calm": status.is_calm,
            "flat-footed": status.flat_footed,
            "grappling": status.grappling is not None,
            "held": bool(self.holders_of(fighter)),
            "holding": self.hold_by(fighter) is not None,
            "hurt-left-arm": LEFT in status.hurt_arms,
            "hurt-right-arm": RIGHT in status.hurt_arms,
            "out": status.out,
            "pinned": status.pinned,
            "prone": status.prone,
        }
        return tuple(name for name, applies in present.items() if applies)
