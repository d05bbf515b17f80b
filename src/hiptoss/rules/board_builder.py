"""Every change to a board goes through the builder, so that no condition outlives its source."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from hiptoss.core.events import Became, Ceased
from hiptoss.core.machine import Log
from hiptoss.rules.board import Condition, Flag, Hold, Status
from hiptoss.rules.context import Context


class BoardBuilder(Context):
    """A context whose board is being changed, with the log of those changes."""

    __slots__ = ("log",)
    log: Log

    def __getitem__(self, fighter: int) -> Status:
        return self.board.fighters[fighter]

    def set(self, fighter: int, **changes: Any) -> None:
        everyone = list(self.board.fighters)
        everyone[fighter] = replace(everyone[fighter], **changes)
        self.board = replace(self.board, fighters=tuple(everyone))

    def set_board(self, **changes: Any) -> None:
        self.board = replace(self.board, **changes)

    def set_turn(self, **changes: Any) -> None:
        self.board = replace(self.board, turn=replace(self.board.turn, **changes))

    def end_turn(self) -> None:
        self.set_turn(active=None, spent=0)

    def flag(self, fighter: int, flag: Flag) -> None:
        self.set(fighter, flags=self[fighter].flags | {flag})

    def unflag(self, fighter: int, *flags: Flag) -> None:
        if not self[fighter].flags.isdisjoint(flags):
            self.set(fighter, flags=self[fighter].flags.difference(flags))

    def set_conditions(self, fighter: int, conditions: Iterable[Condition]) -> None:
        self.set(fighter, conditions=tuple(sorted(conditions)))

    def give(self, fighter: int, condition: Condition, by: tuple[int, ...] = (), length: int = 0) -> None:
        """Gives a condition in place of any of that name. The log tells its `length`, if there is one."""
        others = [each for each in self[fighter].conditions if each.name != condition.name]
        if condition.rounds or condition not in self[fighter].conditions:
            self.log.append(Became(fighter, condition.name, by, number=length))
        self.set_conditions(fighter, [*others, condition])
        if self.totals(fighter).cannot_act:
            self.let_go(fighter)
            if (partner := self[fighter].grappling) is not None:
                self.end(partner, "pinned")

    def end(self, fighter: int, name: str) -> None:
        if self[fighter].has(name):
            self.set_conditions(fighter, (each for each in self[fighter].conditions if each.name != name))
            self.log.append(Ceased(fighter, name))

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
            unpinned = tuple([each for each in self[party].conditions if each.name != "pinned"])
            self.set(party, grappling=None, conditions=unpinned)
        self.log.append(Ceased(fighter, "grappling", (partner,)))

    def pin(self, victim: int, by: int) -> None:
        self.let_go(victim)
        self.give(victim, Condition("pinned"), (by,))

    def take_hold(self, holds: tuple[Hold, ...], name: str = "") -> None:
        """Puts these holds on their one victim, who lets go of his own."""
        victim, holders = holds[0].victim, tuple(hold.holder for hold in holds)
        self.let_go(victim)
        kept = [hold for hold in self.board.holds if hold.holder not in holders]
        self.set_board(holds=tuple(sorted([*kept, *holds])))
        self.log.append(Became(victim, "held", holders, name, holds[0].held_for))

    def pile_on(self, holders: tuple[int, ...], victim: int) -> None:
        self.end_grapple(victim)
        # Letting go and grabbing again must not keep him from ever acting.
        if not self.board.holders_of(victim) and "was-let-go" not in self[victim].flags:
            self.flag(victim, "newly-held")
        self.take_hold(tuple(Hold(holder, victim) for holder in holders))

    def let_go(self, holder: int) -> None:
        if hold := self.board.hold_by(holder):
            self._drop((holder,), hold.victim)

    def lose_hold(self, holder: int) -> None:
        """Ends a martial artist's hold, which has to be kept up. A place in a pile stays."""
        if (hold := self.board.hold_by(holder)) and hold.move:
            self.let_go(holder)

    def free(self, victim: int) -> None:
        if holders := self.board.holders_of(victim):
            self._drop(holders, victim)

    def _drop(self, holders: tuple[int, ...], victim: int) -> None:
        self.set_board(holds=tuple([hold for hold in self.board.holds if hold.holder not in holders]))
        if not self.board.holders_of(victim):
            self.unflag(victim, "newly-held")
        self.log.append(Ceased(victim, "held", holders))

    def knock_prone(self, fighter: int, *, rises: bool = False) -> None:
        self.give(fighter, Condition("prone"))
        (self.flag if rises else self.unflag)(fighter, "rises")
        self.end_grapple(fighter)

    def stand_up(self, fighter: int) -> None:
        self.unflag(fighter, "rises")
        self.end(fighter, "prone")

    def fall_asleep(self, fighter: int, turns: int) -> None:
        if turns > 0:  # he misses that many turns, and wakes as the next one starts
            self.give(fighter, Condition("asleep", turns + 1), length=turns)
            self.knock_prone(fighter)

    def take_damage(self, fighter: int) -> None:
        """Ends the conditions that any damage ends, such as sleep."""
        for name in self.totals(fighter).ended_by_damage:
            self.end(fighter, name)

    def go_out(self, fighter: int) -> None:
        self.log.append(Became(fighter, "out"))
        self.withdraw(fighter, "out")

    def untie(self, fighter: int) -> None:
        self.end_grapple(fighter)
        self.let_go(fighter)
        self.free(fighter)

    def withdraw(self, fighter: int, absence: str) -> None:
        self.untie(fighter)
        self.set(fighter, absence=absence, conditions=(), flags=frozenset(), replies_made=0)
