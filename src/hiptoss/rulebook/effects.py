"""Defines the one shape of an effect, be it a spell, a breath, a potion, a poisoned bite or an override."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, NamedTuple, get_args

from pydantic import model_serializer

from hiptoss.core.dice import Dice
from hiptoss.core.errors import listed
from hiptoss.core.input_model import DiceText, InputModel, ParseResult, kept_as_text, list_of
from hiptoss.core.limits import MAX_MODIFIER, MAX_MODIFIERS
from hiptoss.core.text import quoted, slug
from hiptoss.core.values import (
    dice,
    dice_for,
    flag,
    input_error,
    integer,
    line_text,
    name_text,
    one_of,
    signed,
    split_text,
)
from hiptoss.rulebook.kinds import damage_kind, immunity

ModifierTarget = Literal["attack", "damage", "ac", "grapple", "reflex", "saves", "fortitude", "will"]

D20_SAVES = ("fortitude", "reflex", "will")
OLD_SCHOOL_SAVES = ("death", "wands", "paralysis", "breath", "spells")
_IN_D20 = {
    "death": "fortitude",
    "paralysis": "fortitude",
    "breath": "reflex",
    "wands": "reflex",
    "spells": "will",
}
_IN_OLD_SCHOOL = {"fortitude": "death", "reflex": "breath", "will": "spells"}

_SHORT_SAVES = {"fort": "fortitude", "ref": "reflex"}
_DAMAGE = re.compile(r"(?P<dice>.*?[\d%)])\s+(?P<kind>(?!d ?\d)[^\W\d].*)", re.IGNORECASE)
_MODIFIER = re.compile(
    r'(?P<amount>[-+−–]? ?\d+) (?:to )?(?P<to>armou?r class|\S+)(?: "?(?P<note>.*?)"?)?', re.I
)

save_name = one_of(
    "a kind of save",
    D20_SAVES + OLD_SCHOOL_SAVES,
    _SHORT_SAVES
    | dict.fromkeys(("poison", "death-ray"), "death")
    | dict.fromkeys(("petrification", "paralyzation"), "paralysis")
    | {"wand": "wands", "dragon-breath": "breath", "spell": "spells", "magic": "spells"},
)
modifier_target = one_of(
    "something that a modifier adds to",
    get_args(ModifierTarget),
    _SHORT_SAVES
    | dict.fromkeys(("attacks", "hit", "to-hit", "atk"), "attack")
    | dict.fromkeys(("armor-class", "armour-class", "defense", "defence"), "ac")
    | {"dmg": "damage", "save": "saves", "saving-throws": "saves"},
)


def d20_save(name: str) -> str:
    """Returns the d20 save that stands for a save of either host."""
    return _IN_D20.get(name, name)


def old_school_save(name: str) -> str:
    """Returns the old-school save that stands for a save of either host."""
    return _IN_OLD_SCHOOL.get(name, name)


class DamageDice(NamedTuple):
    """This is damage that is not physical, such as `5d6 fire`. Its kind may be empty."""

    dice: Dice
    kind: str = ""

    def __str__(self) -> str:
        return f"{self.dice} {self.kind}".rstrip()


def damage_dice(value: object) -> DamageDice:
    """Reads dice or a number, with at most one kind after them."""
    written = str(value) if isinstance(value, DamageDice) else value
    found = _DAMAGE.fullmatch(line_text(written)) if isinstance(written, str) else None
    if not found:
        return DamageDice(dice(written))
    rolled, kind = dice(found["dice"]), "" if slug(found["kind"]) == "damage" else damage_kind(found["kind"])
    if kind == "nonlethal":
        raise input_error("this damage is always lethal", "Take nonlethal out")
    return DamageDice(rolled, kind)


DamageText = Annotated[DamageDice, kept_as_text(damage_dice)]


class StandingModifier(InputModel):
    """A standing modifier adds to one of a fighter's figures."""

    to: Annotated[ModifierTarget, modifier_target]
    amount: Annotated[int, signed]
    note: Annotated[str, line_text] = ""

    SAMPLE: ClassVar[str] = '{ to = "attack", amount = 1, note = "blessed" }'
    ADVICE: ClassVar[Mapping[str, str]] = {
        "to": 'Say what it adds to, like to = "attack"',
        "amount": "Add it, like amount = -2",
    }

    @classmethod
    def _from_text(cls, line: str) -> dict[str, object]:
        if found := _MODIFIER.fullmatch(line):
            return dict(found.groupdict())
        raise input_error(f"{quoted(line)} cannot be read as a modifier", 'Write it like "+2 ac cover"')

    def to_text(self) -> str:
        return f"{self.amount:+} {self.to} {in_quotes(self.note) if self.note else ''}".rstrip()


def read_modifiers(value: object) -> tuple[StandingModifier, ...]:
    return list_of(StandingModifier.from_dict, MAX_MODIFIERS)(split_text(value))


def in_quotes(words: str) -> str:
    """Quotes a name or a note for a line of text, where it cannot hold double quotes of its own."""
    return '"' + re.sub('["“”]', "'", words) + '"'


def _condition(value: object) -> str:
    return slug(name_text(value)).replace("paralysed", "paralyzed")


class Effect(InputModel):
    """An effect hurts, heals or lays a condition on its target, unless he saves."""

    damage: Annotated[DamageText | None, damage_dice] = None
    heal: Annotated[DiceText | None, dice_for("healing")] = None
    condition: Annotated[str | None, _condition] = None
    rounds: Annotated[DiceText | None, dice_for("time")] = None  # None: for the rest of the fight
    modifiers: Annotated[tuple[StandingModifier, ...], read_modifiers] = ()
    save: Annotated[str | None, save_name] = None
    dc: Annotated[int | None, integer(1, MAX_MODIFIER)] = None
    half: Annotated[bool, flag] = False
    kind: Annotated[str | None, immunity] = None
    note: Annotated[str, line_text] = ""

    SAMPLE: ClassVar[str] = '{ condition = "paralyzed", rounds = "1d4", save = "fortitude", dc = 12 }'
    ALIASES: ClassVar[Mapping[str, str]] = {
        "dmg": "damage",
        "heals": "heal",
        "healing": "heal",
        "duration": "rounds",
        "modifier": "modifiers",
        "saving-throw": "save",
    }
    # It has to have one of these keys. Each stands with its words for a message.
    RESULTS: ClassVar[Mapping[str, str]] = {
        "damage": "damage",
        "heal": "heal",
        "condition": "a condition",
        "modifiers": "modifiers",
        "note": "a note",
    }

    if TYPE_CHECKING:

        def __init__(self, **keys: object) -> None: ...

    @classmethod
    def read(cls, written: object) -> ParseResult:
        parsed = super().read(written)

        def given(*keys: str) -> bool:
            return any(parsed.values.get(key) or key in parsed.unread for key in keys)

        if not given(*cls.RESULTS):
            parsed.refuse("", "it does nothing", f"Give it {listed(list(cls.RESULTS.values()), 'or')}")
        elif given("rounds") and not given("condition", "modifiers"):
            parsed.refuse("rounds", "nothing here lasts", "Add a condition or modifiers, or take rounds out")
        elif given("half") and not given("damage"):
            parsed.refuse("half", "there is no damage to halve", "Add damage, or take half out")
        if given("dc", "half") and not given("save"):
            parsed.refuse("save", "it is missing", 'Say which save it allows, like save = "reflex"')
        return parsed

    @classmethod
    def _from_text(cls, line: str) -> dict[str, object]:
        return effect_keys(line)

    def to_text(self) -> str:
        """Returns one line, such as `5d6 fire, reflex 15 half`, which `from_dict` reads back."""
        save = (self.save, self.dc, self.half and "half")
        parts = (
            self.damage and str(self.damage).replace("cold iron", "cold-iron"),
            self.heal and f"heal {self.heal}",
            self.condition,
            *(modifier.to_text() for modifier in self.modifiers),
        )
        lasting = ", ".join(filter(None, parts)) + (f" for {self.rounds}" if self.rounds else "")
        rest = (
            " ".join(map(str, filter(None, save))),
            self.kind and f"kind {slug(self.kind)}",
            self.note and f"note {in_quotes(self.note)}",
        )
        return ", ".join(filter(None, (lasting, *rest)))


def _conditions(value: object) -> tuple[str, ...]:
    return list_of(_condition, MAX_MODIFIERS)(split_text(value))


def _ending(value: object) -> str:
    word = slug(name_text(value))
    if not word[:1].isalpha() or word in ("called", "deadlock") or isinstance(value, bool):
        raise input_error(f"{quoted(word)} cannot be a way to win", 'Name it, like ending = "submission"')
    return word


_recipient = one_of("someone whom it can be on", ("target", "self"), {"foe": "target", "you": "self"})


class RowEffect(Effect):
    """This is an effect of a move or a counter. It can also end conditions, or its victim's fight."""

    on: Annotated[Literal["target", "self"] | None, _recipient] = None  # None: the target, if there is one
    clears: Annotated[tuple[str, ...], _conditions] = ()
    ending: Annotated[str | None, _ending] = None  # he is beaten, and this word says how

    RESULTS: ClassVar[Mapping[str, str]] = {**Effect.RESULTS, "clears": "clears", "ending": "an ending"}

    @model_serializer
    def _as_written(self) -> dict[str, object]:
        return self.to_dict()


_TERM = r"(?:\d*d\d+|\d+)"
DICE_IN_TEXT = rf"{_TERM}(?:(?:[-+−–]|\ [-+−–]\ )-?{_TERM})*"  # in `1d6 +2 attack`, the +2 is no part of it
WORD_IN_TEXT = r"[^\W\d][\w-]*"
_SAVE = "|".join((*D20_SAVES, *OLD_SCHOOL_SAVES, *_SHORT_SAVES))
_KEYWORD = rf"(?:{_SAVE}|save|dc|half|heals?|for|kind|note|on|free|and)(?![\w-])"
_PART = re.compile(
    rf"""(?: (?P<targets>\d+)\ targets? | (?P<uses>\d+)\ uses? | (?P<free>free) | on\ (?P<on>\w+)
    | heals?\ (?P<heal>{DICE_IN_TEXT}) | for\ (?P<rounds>{DICE_IN_TEXT})(?:\ rounds?)?
    | (?:save\ (?:vs\.?\ )?|(?=(?:{_SAVE})\b))(?P<save>\w+)(?:\ save)?
        (?:\ (?P<number>\d+)(?!\ (?:target|use)))?
    | dc\ ?(?P<dc>\d+) | (?:for\ )?(?P<half>half) | and | negates
    | kind\ (?P<kind>{WORD_IN_TEXT}) | note\ "(?P<note>[^"]*)"
    | (?P<modifiers>[-+−–]\d+\ (?:to\ )?(?:armou?r\ class|\w+)(?:\ "[^"]*")?)
    | (?P<damage>{DICE_IN_TEXT}(?:\ (?!{_KEYWORD}){WORD_IN_TEXT}(?![\w-]|\ for\b))?(?:\ damage)?)
    | (?P<condition>{WORD_IN_TEXT})
    )(?:[ ,]+|$)""",
    re.VERBOSE | re.IGNORECASE,
)


def effect_keys(line: str) -> dict[str, object]:
    """Turns a line like `paralyzed for 1d4, fortitude 12` into keys. It may have an action's keys too."""
    keys: dict[str, object] = {}
    modifiers, at = [], 0
    while at < len(line):
        part = _PART.match(line, at)
        found = {key: value for key, value in part.groupdict().items() if value} if part else {}
        if "number" in found:
            found["dc"] = found.pop("number")
        if not part or keys.keys() & found:
            raise input_error(
                f"{quoted(line)} cannot be read from {quoted(line[at:])} on",
                'Write it like "5d6 fire, reflex 15 half", "heal 1d8+2" or "stunned for 2, will 13"',
            )
        if "modifiers" in found:
            modifiers.append(found.pop("modifiers"))
        keys |= {key: key in ("half", "free") or value for key, value in found.items()}
        at = part.end()
    return keys | {"modifiers": modifiers}
