"""Defines a fighter's sheet: the numbers as they are printed, whatever the rule set."""

import builtins
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, get_args

from hiptoss.core import limits
from hiptoss.core.dice import Dice
from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.input_model import InputModel, ParseResult, list_of
from hiptoss.core.text import quoted
from hiptoss.core.values import (
    comma_separated,
    dice,
    flag,
    input_error,
    integer,
    is_none,
    line_text,
    list_items,
    name_text,
    one_of,
    signed,
    text,
)
from hiptoss.rulebook.model import SIZES, DiceText, Rulebook
from hiptoss.sheets.weapon import (
    Weapon,
    WeaponLike,
    edited_weapon,
    read_routine,
    read_weapon,
    written_routine,
)

ModifierTarget = Literal["attack", "damage", "ac", "grapple", "reflex"]

_OLD_SCHOOL_PIVOT = 19  # a descending AC or a THAC0, and its ascending twin, add up to this
# When an edit sets the first key, the second would hide it or clash with it.
_DISPLACES = {"descending_ac": "ac", "thac0": "base_attack", "weapon": "routine", "routine": "weapon"}
_WOUNDS_WORDS = {"hp": "wounds", "max_hp": "max_wounds", "ac": "defense"}
_WOUNDS_ADVICE = {"hp": "Add them, like wounds = 12, beside vitality = 20", "ac": "Add it, like defense = 14"}

_size = one_of("a size", SIZES, {size[0]: size for size in SIZES})
_score = integer(0, limits.MAX_SCORE)


def _base_attack(value: object) -> int:
    """Read `6`, or `"+6/+1"` as a sheet prints it."""
    if not isinstance(value, str) or "/" not in value:
        return signed(value)
    first, *further = map(signed, line_text(value).split("/"))
    if further != list(range(first - 5, 0, -5))[:3]:
        raise input_error(
            f"the further attacks in {quoted(value)} do not follow from {first:+}",
            "Give the first number only. The keys attacks and routine change how many he makes",
        )
    return first


def _feats(value: object) -> tuple[str, ...]:
    lines = list_of(text(limits.MAX_DESCRIPTION_LENGTH, lines=True), limits.MAX_FEATS)(value)
    feats = [feat for line in lines for feat in comma_separated(line) if not is_none(feat)]
    return tuple(map(line_text, list_items(feats, limits.MAX_FEATS)))


def _bare_dice(value: object) -> Dice:
    found = dice(value)
    if found.groups and found.bonus:
        raise input_error(f"{found} has a bonus, and Strength is added for you", f'Write "{found.bare}"')
    return found


class StandingModifier(InputModel):
    """A standing modifier adds to one of a fighter's figures."""

    to: Annotated[ModifierTarget, one_of("something that a modifier adds to", get_args(ModifierTarget))]
    amount: Annotated[int, signed]
    note: Annotated[str, line_text] = ""

    SAMPLE: ClassVar[str] = '{ to = "attack", amount = 1, note = "blessed" }'
    ADVICE: ClassVar[Mapping[str, str]] = {
        "to": 'Say what it adds to, like to = "attack"',
        "amount": "Add it, like amount = -2",
    }


class Fighter(InputModel):
    """A sheet describes one fighter, or `count` alike. A key left as None is worked out by the rules."""

    # The field `str` hides the type of that name in this class.
    name: Annotated[builtins.str, name_text]
    side: Annotated[builtins.str | None, name_text] = None
    count: Annotated[int | None, integer(1, limits.MAX_FIGHTERS)] = None
    level: Annotated[int, integer(0, limits.MAX_LEVEL)] = 1
    size: Annotated[builtins.str, _size] = "medium"
    hp: Annotated[int, integer(-limits.MAX_HIT_POINTS, limits.MAX_HIT_POINTS)]
    max_hp: Annotated[int | None, integer(1, limits.MAX_HIT_POINTS)] = None
    nonlethal: Annotated[int, integer(0, 2 * limits.MAX_HIT_POINTS)] = 0  # of the hit points already lost
    vitality: Annotated[int | None, integer(0, limits.MAX_HIT_POINTS)] = None  # in front of `hp`
    max_vitality: Annotated[int | None, integer(0, limits.MAX_HIT_POINTS)] = None
    ac: Annotated[int | None, signed] = None
    descending_ac: Annotated[int | None, signed] = None
    touch_ac: Annotated[int | None, signed] = None
    flat_footed_ac: Annotated[int | None, signed] = None
    base_attack: Annotated[int | None, _base_attack] = None
    thac0: Annotated[int | None, signed] = None
    attack_bonus: Annotated[int, signed] = 0
    grapple_bonus: Annotated[int | None, signed] = None
    str: Annotated[int, _score] = 10
    dex: Annotated[int, _score] = 10
    con: Annotated[int, _score] = 10
    reflex: Annotated[int | None, signed] = None
    initiative: Annotated[int | None, signed] = None
    concentration: Annotated[int, _score] = 0
    feats: Annotated[tuple[builtins.str, ...], _feats] = ()
    weapon: Annotated[Weapon | None, read_weapon] = None
    routine: Annotated[tuple[Weapon, ...], read_routine] = ()
    unarmed_damage: Annotated[DiceText | None, _bare_dice] = None
    attacks: Annotated[int | None, integer(1, limits.MAX_ATTACKS)] = None
    lethal: Annotated[bool, flag] = False
    waive_prerequisites: Annotated[bool, flag] = False
    modifiers: Annotated[
        tuple[StandingModifier, ...], list_of(StandingModifier.from_dict, limits.MAX_MODIFIERS)
    ] = ()

    SAMPLE: ClassVar[builtins.str] = '[[fighters]], with name = "Ana", hp = 20 and ac = 14 on the lines below'
    ALIASES: ClassVar[Mapping[builtins.str, builtins.str]] = {
        "team": "side",
        "hit-points": "hp",
        "max-hit-points": "max_hp",
        "wounds": "hp",
        "wound-points": "hp",
        "wp": "hp",
        "max-wounds": "max_hp",
        "vitality-points": "vitality",
        "vp": "vitality",
        "defense": "ac",
        "defence": "ac",
        "armor-class": "ac",
        "armour-class": "ac",
        "ascending-ac": "ac",
        "touch": "touch_ac",
        "flat-footed": "flat_footed_ac",
        "bab": "base_attack",
        "base-attack-bonus": "base_attack",
        "thaco": "thac0",
        "grapple": "grapple_bonus",
        "strength": "str",
        "dexterity": "dex",
        "constitution": "con",
        "ref": "reflex",
        "reflex-save": "reflex",
        "init": "initiative",
        "feat": "feats",
    }
    ADVICE: ClassVar[Mapping[builtins.str, builtins.str]] = {
        "name": 'Add it, like name = "Ana"',
        "hp": "Add the hit points, like hp = 20",
        "damage": 'Write weapon = { damage = "1d8" }, or unarmed_damage for bare hands',
        "attack": "Write base_attack, or attack_bonus for magic and the like",
        **dict.fromkeys(("rules", "title", "description"), "Move it above the first [[fighters]]"),
        **dict.fromkeys(("order", "prone", "grappling", "hold", "held"), "Put it under a [start] line"),
        **dict.fromkeys(
            ("int", "wis", "cha", "intelligence", "wisdom", "charisma", "fort", "fortitude", "will", "speed"),
            "These rules do not use it: take it out",
        ),
    }

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            name: builtins.str,
            hp: int,
            feats: Sequence[builtins.str] = ...,
            weapon: WeaponLike | Sequence[WeaponLike] | None = ...,
            routine: Sequence[WeaponLike] = ...,
            unarmed_damage: Dice | builtins.str | int | None = ...,
            modifiers: Sequence[StandingModifier | Mapping[builtins.str, object]] = ...,
            **keys: int | builtins.str | None,
        ) -> None: ...

    @property
    def armor_class(self) -> int:
        """Return the ascending armor class, whichever way it was written."""
        return self.ac if self.ac is not None else _OLD_SCHOOL_PIVOT - (self.descending_ac or 0)

    @property
    def attack_base(self) -> int:
        """Return the base attack, whichever way it was written."""
        if self.base_attack is not None:
            return self.base_attack
        return 0 if self.thac0 is None else _OLD_SCHOOL_PIVOT - self.thac0

    def as_written(self) -> dict[builtins.str, Any]:
        """Return `to_dict`, but give a sheet with vitality the words of its own game."""
        words = {} if self.vitality is None else _WOUNDS_WORDS
        return {words.get(key, key): value for key, value in self.to_dict().items()}

    def edited(self, changes: Mapping[builtins.str, object]) -> Self:
        """Return a copy with these keys changed. Values may be text as typed; None or "none" clears a key."""
        whole_keys: dict[builtins.str, object] = {}
        weapon_keys: dict[builtins.str, object] = {}
        for typed, value in changes.items():
            outer, dot, inner = typed.partition(".")
            if dot and self.key_for(outer) == "weapon":
                weapon_keys[inner] = None if is_none(value) else value
            else:
                whole_keys[typed] = None if is_none(value) else value
        spelled = {self.key_for(typed): typed for typed in whole_keys}
        displaced = {
            _DISPLACES.get(key) for key, typed in spelled.items() if key and whole_keys[typed] is not None
        }
        kept = {key: value for key, value in self.to_dict().items() if key not in {*spelled, *displaced}}
        written = kept | whole_keys
        if weapon_keys:
            typed = spelled.get("weapon", "weapon")
            written[typed] = edited_weapon(written.get(typed), weapon_keys)
        return self.from_dict(written)

    def to_dict(self) -> dict[builtins.str, Any]:
        return super().to_dict() | ({"routine": written_routine(self.routine)} if self.routine else {})

    @classmethod
    def read(cls, written: object) -> ParseResult:
        parsed = super().read(written)
        if not parsed.has("ac") and not parsed.has("descending_ac"):
            parsed.refuse("ac", "it is missing", "Add it, like ac = 14, or descending_ac if lower is better")
        _check_wounds(parsed)
        _check_vitality(parsed)
        _check_numbered_name(parsed)
        _check_routine(parsed)
        return parsed

    @classmethod
    def partial(cls, parsed: ParseResult) -> Self:
        """Return what could be read of a sheet, with stand-ins for what it must have."""
        stand_ins: dict[builtins.str, Any] = {"name": "", "hp": 1}
        return cls.model_construct(**stand_ins | parsed.values)

    @classmethod
    def _checked(cls, written: object) -> dict[builtins.str, Any]:
        parsed = cls.read(written)
        if parsed.mistakes:
            raise ScenarioError(place_on_sheet(parsed.mistakes, parsed.values.get("name")))
        return parsed.values


def place_on_sheet(mistakes: Iterable[Mistake], name: str | None, index: int | None = None) -> list[Mistake]:
    """Place each mistake on its fighter's sheet: by his name, or else by his number in the file."""
    number = "" if index is None else f" {index + 1}"
    who = f"fighter {quoted(name)}" if name else f"fighter{number}"
    return [
        mistake._replace(place=f"{who}, {mistake.key}" if mistake.key else who, fighter=index)
        for mistake in mistakes
    ]


def reword_for_rules(book: Rulebook | None, mistakes: Iterable[Mistake]) -> list[Mistake]:
    """A key that a sheet lacks is asked for as that game calls it. `key` stays, for a form to mark."""
    words = _WOUNDS_ADVICE if book and book.health == "vitality-and-wounds" else {}
    return [
        mistake._replace(
            place=mistake.place.removesuffix(mistake.key) + _WOUNDS_WORDS[mistake.key], fix=words[mistake.key]
        )
        if mistake.key in words and mistake.cause == "it is missing"
        else mistake
        for mistake in mistakes
    ]


def _check_wounds(parsed: ParseResult) -> None:
    if "hp" not in parsed.values or "max_hp" in parsed.unread:
        return
    hp, nonlethal = parsed.values["hp"], parsed.values.get("nonlethal", 0)
    most = parsed.values.get("max_hp", hp)
    if most < 1:
        parsed.refuse("hp", f"{hp} is too few", "Give 1 or more, or add max_hp if he starts the fight out")
    elif hp > most:
        parsed.refuse("hp", f"{hp} is more than max_hp, which is {most}", "Lower hp or raise max_hp")
    elif nonlethal > most - hp:
        parsed.refuse(
            "nonlethal",
            f"{nonlethal} is more than the {most - hp} hit points that he has lost",
            "It is the part of the gap between max_hp and hp that was nonlethal",
        )


def _check_vitality(parsed: ParseResult) -> None:
    most = parsed.values.get("max_vitality")
    if most is not None and not parsed.has("vitality"):
        parsed.refuse("vitality", "it is missing", "Add how much he has now, or take max_vitality out")
    elif most is not None and parsed.values.get("vitality", 0) > most:
        parsed.refuse("vitality", f"it is more than max_vitality, which is {most}", "Lower it or raise that")


def _check_numbered_name(parsed: ParseResult) -> None:
    count = parsed.values.get("count", 1)
    if count > 1 and len(f"{parsed.values.get('name')} {count}") > limits.MAX_NAME_LENGTH:
        parsed.refuse(
            "name", "it is too long once numbered", f"The limit is {limits.MAX_NAME_LENGTH} characters"
        )


def _check_routine(parsed: ParseResult) -> None:
    values = parsed.values
    if values.get("weapon") and values.get("routine"):
        parsed.refuse(
            "routine", "he has both a weapon and a routine", "Keep one: a routine lists every attack"
        )
    elif isinstance(values.get("weapon"), tuple):
        values["routine"] = values.pop("weapon") or values.get("routine", ())
