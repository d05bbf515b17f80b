"""Every change to a board goes through the builder, so that no condition outlives its source."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from hiptoss.core.events import Became, Ceased, Expired, Modified
from hiptoss.core.machine import Log
from hiptoss.rules.board import NEXT_PLACE, ROUNDS, Absence, Condition, Flag, Hold, Status
from hiptoss.rules.context import Context

PINNED = Condition("pinned")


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
        """Gives a condition in place of any like it. The log tells its `length`, if there is one."""
        conditions = self[fighter].conditions
        if condition.kind == "modifier":
            self.log.append(Modified(fighter, condition.name, length, condition.modifiers))
        elif condition.rounds or condition not in conditions:
            self.log.append(Became(fighter, condition.name, by, number=length))
        self.set_conditions(
            fighter, [*(each for each in conditions if not each.is_like(condition)), condition]
        )
        totals = self.totals(fighter)
        if totals.cannot_act:
            self.let_go(fighter)
            if (partner := self[fighter].grappling) is not None:
                self.end(partner, "pinned")
        if totals.helpless and condition.name != "prone":
            self.knock_prone(fighter)

    def give_for(self, fighter: int, condition: Condition, rounds: int | None) -> None:
        """Gives a condition for that many rounds, or for the fight, unless he has it for longer already."""
        if rounds is not None:
            if rounds <= 0:
                return
            turn, by_rounds = self.board.turn, self.book.host != "d20"
            clock = ROUNDS if by_rounds else NEXT_PLACE if turn.active is None else turn.active
            condition = replace(condition, rounds=rounds + by_rounds, clock=clock)  # and the rest of this one
        old = next((each for each in self[fighter].conditions if each.is_like(condition)), None)
        if old is None or not condition.rounds or 0 < old.rounds <= condition.rounds:
            self.give(fighter, condition, length=rounds or 0)

    def end(self, fighter: int, name: str) -> None:
        if condition := self[fighter].has(name):
            self.take_away(fighter, [condition])

    def take_away(self, fighter: int, ended: list[Condition]) -> None:
        self.set_conditions(fighter, (each for each in self[fighter].conditions if each not in ended))
        self.log_ended(fighter, ended)

    def log_ended(self, fighter: int, ended: list[Condition]) -> None:
        self.log += [(Expired if each.kind == "modifier" else Ceased)(fighter, each.name) for each in ended]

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
            unpinned = tuple([each for each in self[party].conditions if each != PINNED])
            self.set(party, grappling=None, conditions=unpinned)
        self.log.append(Ceased(fighter, "grappling", (partner,)))

    def pin(self, victim: int, by: int) -> None:
        self.let_go(victim)
        self.give(victim, PINNED, (by,))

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

    def go_out(self, fighter: int, *, dead: bool = False) -> None:
        """Puts him out. One who is out already can still be killed."""
        absence = self[fighter].absence
        if not absence or (dead and absence == "out"):
            self.log.append(Became(fighter, "out"))
            self.withdraw(fighter, "dead" if dead else "out")

    def revive(self, fighter: int) -> None:
        """Brings one who was out back into the fight, prone."""
        self.set(fighter, absence="", conditions=(Condition("prone"),))
        self.unflag(fighter, "past-regenerating")
        self.log.append(Ceased(fighter, "out"))

    def leave_fight(self, fighter: int, how: Absence, ending: str = "") -> None:
        """Takes him out of the fight as one who is bound, has fled, has surrendered or is beaten."""
        self.log.append(Became(fighter, how, how=ending))
        self.withdraw(fighter, how)
        self.set(fighter, ending=ending)

    def untie(self, fighter: int) -> None:
        self.end_grapple(fighter)
        self.let_go(fighter)
        self.free(fighter)

    def withdraw(self, fighter: int, absence: Absence) -> None:
        self.untie(fighter)
        self.set(fighter, absence=absence, conditions=())
        self.unflag(fighter, "rises", "waited", "delaying")
