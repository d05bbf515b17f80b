"""Changing a board. Every change goes through here, so that no condition outlives its source."""

from typing import Any

from hiptoss.core.events import Became, Ceased
from hiptoss.core.machine import Log
from hiptoss.rules.board import Board, Hold, Status


class BoardBuilder:
    """The next board, in the making, and the log of how it came about."""

    __slots__ = ("board", "log")

    def __init__(self, board: Board, log: Log) -> None:
        self.board = board
        self.log = log

    def __getitem__(self, fighter: int) -> Status:
        return self.board.fighters[fighter]

    def __setitem__(self, fighter: int, status: Status) -> None:
        everyone = self.board.fighters
        self.board = Board((*everyone[:fighter], status, *everyone[fighter + 1 :]), *self.board[1:])

    def set(self, fighter: int, **changes: Any) -> None:
        self[fighter] = self[fighter]._replace(**changes)

    def set_turn(self, **changes: Any) -> None:
        self.board = self.board._replace(turn=self.board.turn._replace(**changes))

    def end_turn(self) -> None:
        self.set_turn(active=None, spent=0)

    def start_grapple(self, one: int, other: int) -> None:
        self.set(one, grappling=other)
        self.set(other, grappling=one)
        self.log.append(Became(one, "grappling", (other,)))

    def end_grapple(self, fighter: int) -> None:
        partner = self[fighter].grappling
        if partner is None:
            return
        for party in (fighter, partner):
            self.let_go(party)
            self.set(party, grappling=None, pinned=False)
        self.log.append(Ceased(fighter, "grappling", (partner,)))

    def pin(self, victim: int, by: int) -> None:
        self.let_go(victim)
        self.set(victim, pinned=True)
        self.log.append(Became(victim, "pinned", (by,)))

    def unpin(self, victim: int) -> None:
        if self[victim].pinned:
            self.set(victim, pinned=False)
            self.log.append(Ceased(victim, "pinned"))

    def take_hold(self, holds: tuple[Hold, ...], name: str = "") -> None:
        """All of `holds` are on one victim, who lets go of his own."""
        victim, holders = holds[0].victim, tuple(hold.holder for hold in holds)
        self.let_go(victim)
        kept = [hold for hold in self.board.holds if hold.holder not in holders]
        self.board = self.board._replace(holds=tuple(sorted([*kept, *holds])))
        self.log.append(Became(victim, "held", holders, name, holds[0].held_for))

    def let_go(self, holder: int) -> None:
        if hold := self.board.hold_by(holder):
            self._drop((holder,), hold.victim)

    def lose_hold(self, holder: int) -> None:
        """A martial artist's, which has to be kept up. A place in a pile stays."""
        if (hold := self.board.hold_by(holder)) and hold.move:
            self.let_go(holder)

    def free(self, victim: int) -> None:
        if holders := self.board.holders_of(victim):
            self._drop(holders, victim)

    def _drop(self, holders: tuple[int, ...], victim: int) -> None:
        self.board = self.board._replace(holds=tuple(h for h in self.board.holds if h.holder not in holders))
        if self[victim].newly_held and not self.board.holders_of(victim):
            self.set(victim, newly_held=False)
        self.log.append(Ceased(victim, "held", holders))

    def knock_prone(self, fighter: int, *, rises: bool = False) -> None:
        if not self[fighter].prone:
            self.log.append(Became(fighter, "prone"))
        self.set(fighter, prone=True, rises=rises)
        self.end_grapple(fighter)

    def stand_up(self, fighter: int) -> None:
        if self[fighter].prone:
            self.set(fighter, prone=False, rises=False)
            self.log.append(Ceased(fighter, "prone"))

    def fall_asleep(self, fighter: int, turns: int) -> None:
        if turns > 0:
            self.set(fighter, asleep=True, sleep_turns=turns)
            self.log.append(Became(fighter, "asleep", number=turns))
            self.knock_prone(fighter)
            self.let_go(fighter)

    def wake(self, fighter: int) -> None:
        if self[fighter].asleep:
            self.set(fighter, asleep=False, sleep_turns=0)
            self.log.append(Ceased(fighter, "asleep"))

    def hurt_arm(self, fighter: int, arm: str) -> None:
        if arm not in self[fighter].hurt_arms:
            self.set(fighter, hurt_arms=tuple(sorted((*self[fighter].hurt_arms, arm))))
            self.log.append(Became(fighter, f"hurt-{arm}-arm"))

    def go_out(self, fighter: int) -> None:
        self.log.append(Became(fighter, "out"))
        self.withdraw(fighter)

    def untie(self, fighter: int) -> None:
        self.end_grapple(fighter)
        self.let_go(fighter)
        self.free(fighter)

    def withdraw(self, fighter: int, *, removed: bool = False) -> None:
        self.untie(fighter)
        self[fighter] = Status(out=True, removed=removed)
