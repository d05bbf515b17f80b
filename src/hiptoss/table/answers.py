"""These classes are everything that can be said to the referee. Fighters go by their numbers.

Journals store these as they are: a field may be added with a default, and none renamed.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from hiptoss.core.machine import Action
from hiptoss.rulebook.effects import ModifierTarget
from hiptoss.table.settings import DiceMode


@dataclass(frozen=True, slots=True)
class MoveAnswer:
    move: str
    target: int | None = None
    arm: str | None = None
    allies: tuple[int, ...] = ()
    using: str | None = None
    also: tuple[int, ...] = ()
    kind: Literal["move"] = "move"

    @staticmethod
    def of(action: Action) -> "MoveAnswer":
        return MoveAnswer(*action)

    @property
    def action(self) -> Action:
        return Action(self.move, self.target, self.arm, self.allies, self.using, self.also)


@dataclass(frozen=True, slots=True)
class ReplyAnswer:
    reply: str
    kind: Literal["reply"] = "reply"


@dataclass(frozen=True, slots=True)
class DiceAnswer:
    shown: tuple[int, ...] = ()  # each face, or their sum. With none, the program rolls
    kind: Literal["dice"] = "dice"


Amount = int | str  # a number, or dice that are rolled once for all whom the override names


@dataclass(frozen=True, slots=True)
class OnFighters:
    """This is the base of the overrides that apply to one fighter, and to any others in `also`."""

    fighter: int
    also: tuple[int, ...] = field(default=(), kw_only=True)

    @property
    def fighters(self) -> list[int]:
        return sorted({self.fighter, *self.also})


@dataclass(frozen=True, slots=True)
class Heal(OnFighters):
    amount: Amount
    kind: Literal["heal"] = "heal"


@dataclass(frozen=True, slots=True)
class Hurt(OnFighters):
    """A bare number is taken as it stands. With dice, a kind or a save, it meets the target's defenses."""

    amount: Amount
    lethal: bool = True
    damage_kind: str = ""
    save: str | None = None
    dc: int | None = None
    half: bool = False
    kind: Literal["damage"] = "damage"


@dataclass(frozen=True, slots=True)
class TempHitPoints(OnFighters):
    amount: Amount
    kind: Literal["temp"] = "temp"


@dataclass(frozen=True, slots=True)
class SetCondition(OnFighters):
    condition: str
    others: tuple[int, ...] = ()
    number: int | None = None  # turns of sleep, or a hold's count
    move: str | None = None  # which hold
    rounds: Amount | None = None
    label: bool = False  # `condition` is the game master's own words, and has no effect
    save: str | None = None
    dc: int | None = None
    kind: Literal["set"] = "set"


@dataclass(frozen=True, slots=True)
class ClearCondition(OnFighters):
    condition: str  # or a label, a modifier's note, or "modifiers"
    kind: Literal["clear"] = "clear"


@dataclass(frozen=True, slots=True)
class Modify(OnFighters):
    amount: Amount
    to: ModifierTarget | Literal["next"] = "attack"
    note: str = ""
    rounds: Amount | None = None
    kind: Literal["modifier"] = "modifier"


@dataclass(frozen=True, slots=True)
class Hide(OnFighters):
    kind: Literal["hide"] = "hide"


@dataclass(frozen=True, slots=True)
class Reveal(OnFighters):
    kind: Literal["reveal"] = "reveal"


@dataclass(frozen=True, slots=True)
class Delay:
    """Whoever is up waits, until `Act` brings him back."""

    kind: Literal["delay"] = "delay"


@dataclass(frozen=True, slots=True)
class Act:
    fighter: int
    kind: Literal["act"] = "act"


@dataclass(frozen=True, slots=True)
class PlainRoll:
    dice: str
    note: str = ""
    kind: Literal["roll"] = "roll"


@dataclass(frozen=True, slots=True)
class Edit(OnFighters):
    changes: dict[str, Any]  # keys of a sheet; `hp` is his present hit points
    kind: Literal["edit"] = "edit"


@dataclass(frozen=True, slots=True)
class Add:
    sheet: dict[str, Any]
    after: int | None = None
    hidden: bool = False
    kind: Literal["add"] = "add"


@dataclass(frozen=True, slots=True)
class Remove(OnFighters):
    kind: Literal["remove"] = "remove"


@dataclass(frozen=True, slots=True)
class Reorder:
    first: tuple[int, ...]
    kind: Literal["order"] = "order"


@dataclass(frozen=True, slots=True)
class Finish:
    winner: str | None = None
    kind: Literal["finish"] = "finish"


SideEffect = Heal | Hurt | SetCondition | ClearCondition | Modify | Remove | TempHitPoints | Hide | Reveal


@dataclass(frozen=True, slots=True)
class Other:
    """Spends the turn of whoever is up on something outside the rules, such as running away."""

    note: str = ""
    effects: tuple[Annotated[SideEffect, Field(discriminator="kind")], ...] = ()
    kind: Literal["other"] = "other"


@dataclass(frozen=True, slots=True)
class Reroll:
    """Takes play back to the latest roll that fits, with the dice moved on."""

    purpose: str | None = None
    fighter: int | None = None
    back: int = 0  # how many answers back that roll is; the referee fills it in
    kind: Literal["reroll"] = "reroll"


@dataclass(frozen=True, slots=True)
class Configure:
    """Changes who rolls, or hands sides to the program with a tactic, or takes them back with None."""

    dice: DiceMode | None = None
    auto: dict[str, str | None] = field(default_factory=dict)
    kind: Literal["configure"] = "configure"


Override = SideEffect | Edit | Add | Reorder | Finish | Other | Delay | Act | PlainRoll
Answer = MoveAnswer | ReplyAnswer | DiceAnswer | Override | Reroll | Configure
TaggedAnswer = Annotated[Answer, Field(discriminator="kind")]  # for reading one from JSON
