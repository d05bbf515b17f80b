"""The rules ask for these rolls. Damage is one expression, which can be rolled or summed exactly."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache, partial
from typing import NamedTuple

from hiptoss.core.dice import D20, Dice, Distribution


class Modifier(NamedTuple):
    source: str
    amount: int


Modifiers = tuple[Modifier, ...]


def itemized(*items: tuple[str, int]) -> Modifiers:
    """Returns the items that make a difference."""
    return tuple([Modifier(*item) for item in items if item[1]])


def total(modifiers: Modifiers) -> int:
    return sum([amount for _, amount in modifiers])


class Purpose(StrEnum):
    INITIATIVE = "initiative"
    SIDE_INITIATIVE = "side-initiative"
    ATTACK = "attack"
    REPLY = "reply"
    CONFIRM = "confirm"
    CHECK = "check"
    DAMAGE = "damage"
    REFLEX = "reflex"
    SLEEP = "sleep"
    SAVE = "save"
    TRIP = "trip"
    HEALING = "healing"
    DURATION = "duration"
    MORALE = "morale"
    PLAIN = "plain"


class Verdict(StrEnum):
    NONE = ""
    MISS = "miss"
    TIE = "tie"
    HIT = "hit"
    THREAT = "threat"
    CRITICAL = "critical"

    @property
    def succeeded(self) -> bool:
        return self is Verdict.HIT or self is Verdict.THREAT or self is Verdict.CRITICAL


class Grade(NamedTuple):
    """A grade is all that the rules learn from a roll. Faces of one grade are the same in effect."""

    verdict: Verdict
    total: int = 0


class TargetNumber(NamedTuple):
    """A roll has to reach this number, which belongs to its `owner`."""

    owner: int
    label: str
    base: int
    modifiers: Modifiers = ()

    @property
    def value(self) -> int:
        return self.base + total(self.modifiers)


class Roll(NamedTuple):
    fighter: int
    purpose: Purpose
    modifiers: Modifiers = ()
    against: TargetNumber | None = None
    dice: Dice = D20
    threat: int = 0  # the least face that threatens a critical hit; 0 for never
    naturals: bool = True
    tie: Verdict = Verdict.HIT
    keeps_total: bool = False  # the total of a success matters later, as the number that a reply has to reach
    sure_critical: bool = False  # a natural 20 that threatens needs no confirmation
    name: str = ""  # of the move, where nobody would call its roll an attack

    def grade(self, shown: int) -> Grade:
        return self._numbers().grade(shown)

    def grades(self) -> tuple[tuple[Grade, int], ...]:
        """Returns each result that differs in effect, with the number of ways to roll it."""
        return _grades(self._numbers())

    def _numbers(self) -> "_RollNumbers":
        return _RollNumbers(
            self.dice,
            total(self.modifiers),
            self.against and self.against.value,
            self.threat,
            self.naturals,
            self.tie,
            self.keeps_total,
            self.sure_critical,
        )


class _RollNumbers(NamedTuple):
    """Many rolls share these bare numbers."""

    dice: Dice
    bonus: int
    needed: int | None
    threat: int
    naturals: bool
    tie: Verdict
    keeps_total: bool
    sure_critical: bool

    def grade(self, shown: int) -> Grade:
        rolled = shown + self.bonus
        if self.needed is None:
            return Grade(Verdict.NONE, rolled)
        if self.naturals and shown in (1, 20):
            verdict = Verdict.HIT if shown == 20 else Verdict.MISS
        elif rolled == self.needed:
            verdict = self.tie
        else:
            verdict = Verdict.HIT if rolled > self.needed else Verdict.MISS
        if verdict is not Verdict.HIT:
            return Grade(verdict)
        if 0 < self.threat <= shown:
            verdict = Verdict.CRITICAL if self.sure_critical and shown == 20 else Verdict.THREAT
        return Grade(verdict, rolled * self.keeps_total)


@lru_cache(maxsize=4096)
def _grades(numbers: _RollNumbers) -> tuple[tuple[Grade, int], ...]:
    ways: dict[Grade, int] = {}
    for shown, weight in numbers.dice.distribution().items():
        grade = numbers.grade(shown)
        ways[grade] = ways.get(grade, 0) + weight
    return tuple(ways.items())


class Damage(NamedTuple):
    """Damage is dice and bonuses, at least 1, less a block's Reflex roll or a save's half, less defenses."""

    dealer: int
    victim: int
    dice: Dice
    modifiers: Modifiers = ()
    lethal: bool = True
    critical: bool = False
    reflex: Modifiers | None = None  # the victim's, if he blocked
    sneak: Dice = Dice()  # rolled with the other dice, and never multiplied
    halved: bool = False
    kind: str = ""  # for the log
    reduction: int = 0  # what the victim's defenses take off
    defense: str = ""  # which of them does

    def multiplied(self, multiplier: int) -> "Damage":
        modifiers = tuple(Modifier(source, amount * multiplier) for source, amount in self.modifiers)
        return self._replace(dice=self.dice.times(multiplier), modifiers=modifiers, critical=True)

    def __str__(self) -> str:
        return str(self._blow() if self._blow().groups else self.amount(()))

    def rolls(self) -> tuple[Roll, ...]:
        """Returns what has to be rolled, in order."""
        rolls = []
        if (dice := self._blow().bare).groups:
            modifiers = itemized(("", self.dice.bonus)) + self.modifiers
            rolls.append(Roll(self.dealer, Purpose.DAMAGE, modifiers, dice=dice))
        if self.reflex is not None:
            rolls.append(Roll(self.victim, Purpose.REFLEX, self.reflex))
        return tuple(rolls)

    def amount(self, shown: Sequence[int]) -> int:
        """Returns the damage dealt, given what each of `rolls()` showed."""
        blow, reflex = self._blow(), 0 if self.reflex is None else shown[-1] + total(self.reflex)
        return _dealt(self.halved, self.reduction, (shown[0] if blow.groups else 0) + blow.bonus, reflex)

    def distribution(self) -> Distribution:
        reflex = Dice() if self.reflex is None else Dice(D20.groups, total(self.reflex))
        return _distribution(self._blow(), reflex, self.halved, self.reduction)

    def _blow(self) -> Dice:
        groups = self.dice.groups
        if self.sneak.groups:
            counts = Counter[int]()
            for count, sides in groups + self.sneak.groups:
                counts[sides] += count
            groups = tuple((count, sides) for sides, count in counts.items())
        return Dice(groups, self.dice.bonus + total(self.modifiers))


def _dealt(halved: bool, reduction: int, blow: int, reflex: int) -> int:
    return max(0, max(1, blow) // (1 + halved) - max(0, reflex) - reduction)


@lru_cache(maxsize=4096)
def _distribution(blow: Dice, reflex: Dice, halved: bool, reduction: int) -> Distribution:
    return blow.distribution().combined(reflex.distribution(), partial(_dealt, halved, reduction))
