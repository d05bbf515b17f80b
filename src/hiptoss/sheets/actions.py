"""Defines what a fighter can do besides attack: a spell, a breath, a potion."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, get_args

from hiptoss.core.input_model import ParseResult, named_list_of
from hiptoss.core.limits import MAX_ACTIONS, MAX_FIGHTERS, MAX_USES
from hiptoss.core.text import quoted
from hiptoss.core.values import flag, input_error, integer, name_text, one_of, split_text
from hiptoss.rulebook.effects import Effect, effect_keys, in_quotes

Aim = Literal["enemies", "allies", "self"]

_aim = one_of(
    "someone that an action can be used on",
    get_args(Aim),
    dict.fromkeys(("enemy", "foe", "foes"), "enemies")
    | dict.fromkeys(("ally", "friend", "friends"), "allies")
    | dict.fromkeys(("me", "himself", "herself", "itself"), "self"),
)
_AS_TEXT = re.compile(r'(?:"(?P<quoted>[^"]+)"|(?P<name>[^:"]+)) ?: ?(?P<effect>.*)')


class SpecialAction(Effect):
    """A special action is an effect that a fighter brings about with the move `use`."""

    name: Annotated[str, name_text]
    targets: Annotated[int, integer(1, MAX_FIGHTERS)] = 1
    uses: Annotated[int | None, integer(1, MAX_USES)] = None  # in one fight; None: no limit
    free: Annotated[bool, flag] = False
    on: Annotated[Aim | None, _aim] = None

    SAMPLE: ClassVar[str] = (
        '{ name = "Fireball", damage = "5d6 fire", save = "reflex", dc = 15, targets = 4 }'
    )
    ADVICE: ClassVar[Mapping[str, str]] = {
        "name": 'Add it, like name = "Fireball"',
        "target": 'Write targets = 4 for how many, or on = "allies" for whom',
    }

    if TYPE_CHECKING:

        def __init__(self, *, name: str, **keys: object) -> None: ...

    @property
    def aimed_at(self) -> Aim:
        """Returns `on`, which by default is allies for an action that heals, and else enemies."""
        return self.on or ("allies" if self.heal else "enemies")

    @classmethod
    def read(cls, written: object) -> ParseResult:
        parsed = super().read(written)
        if parsed.values.get("on") == "self" and parsed.values.get("targets", 1) > 1:
            parsed.refuse(
                "targets", "an action on himself has one target", 'Take it out, or write on = "allies"'
            )
        return parsed

    @classmethod
    def _from_text(cls, line: str) -> dict[str, object]:
        if found := _AS_TEXT.fullmatch(line):
            return {"name": found["quoted"] or found["name"]} | effect_keys(found["effect"])
        raise input_error(
            f"{quoted(line)} does not say what it does",
            'Write it like "Fireball: 5d6 fire, reflex 15 half, 4 targets, 1 use"',
        )

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name} | super().to_dict()

    def to_text(self) -> str:
        parts = (
            super().to_text(),
            self.on and f"on {self.on}",
            self.targets > 1 and f"{self.targets} targets",
            self.uses and f"{self.uses} {'use' if self.uses == 1 else 'uses'}",
            self.free and "free",
        )
        name = in_quotes(self.name) if re.search('[:;"“”()[]', self.name) else self.name
        return f"{name}: {', '.join(str(part) for part in parts if part)}"


def read_actions(value: object) -> tuple[SpecialAction, ...]:
    """Reads a list of actions. In text, a semicolon or a new line parts them."""
    return named_list_of(SpecialAction.from_dict, MAX_ACTIONS)(split_text(value, ";"))
