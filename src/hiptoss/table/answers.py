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


@dataclass(frozen=True, slots=True)
class Heal:
    fighter: int
    amount: int
    kind: Literal["heal"] = "heal"


@dataclass(frozen=True, slots=True)
class Hurt:
    fighter: int
    amount: int
    lethal: bool = True
    kind: Literal["damage"] = "damage"


@dataclass(frozen=True, slots=True)
class SetCondition:
    fighter: int
    condition: str
    others: tuple[int, ...] = ()
    number: int | None = None  # turns of sleep, or a hold's count
    move: str | None = None  # which hold
    kind: Literal["set"] = "set"


@dataclass(frozen=True, slots=True)
class ClearCondition:
    fighter: int
    condition: str  # or "modifiers"
    kind: Literal["clear"] = "clear"


@dataclass(frozen=True, slots=True)
class Modify:
    fighter: int
    amount: int
    to: ModifierTarget | Literal["next"] = "attack"
    note: str = ""
    kind: Literal["modifier"] = "modifier"


@dataclass(frozen=True, slots=True)
class Edit:
    fighter: int
    changes: dict[str, Any]  # keys of a sheet; `hp` is his present hit points
    kind: Literal["edit"] = "edit"


@dataclass(frozen=True, slots=True)
class Add:
    sheet: dict[str, Any]
    after: int | None = None
    kind: Literal["add"] = "add"


@dataclass(frozen=True, slots=True)
class Remove:
    fighter: int
    kind: Literal["remove"] = "remove"


@dataclass(frozen=True, slots=True)
class Reorder:
    first: tuple[int, ...]
    kind: Literal["order"] = "order"


@dataclass(frozen=True, slots=True)
class Finish:
    winner: str | None = None
    kind: Literal["finish"] = "finish"


SideEffect = Heal | Hurt | SetCondition | ClearCondition | Modify | Remove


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


Override = SideEffect | Edit | Add | Reorder | Finish | Other
Answer = MoveAnswer | ReplyAnswer | DiceAnswer | Override | Reroll | Configure
TaggedAnswer = Annotated[Answer, Field(discriminator="kind")]  # for reading one from JSON
