"""Reads weapons and a beast's routine, from a table or from text like `longsword 1d8+2 19-20/x2`."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from hiptoss.core.dice import Dice
from hiptoss.core.input_model import DiceText, InputModel, ParseResult, list_of, named_list_of
from hiptoss.core.limits import LOWEST_THREAT, MAX_ATTACKS, MAX_MULTIPLIER, MAX_WEAPONS
from hiptoss.core.text import folded, plain, quoted, slug
from hiptoss.core.values import (
    dice,
    flag,
    input_error,
    integer,
    is_none,
    list_items,
    name_text,
    one_of,
    signed,
    split_text,
)
from hiptoss.rulebook.effects import DICE_IN_TEXT, WORD_IN_TEXT, DamageText, Effect, damage_dice, in_quotes
from hiptoss.rulebook.kinds import DAMAGE_KINDS, ENERGY_KINDS, known_word
from hiptoss.rulebook.vocabulary import SIZES
from hiptoss.sheets.defenses import read_kinds

read_size = one_of("a size", SIZES, {size[0]: size for size in SIZES})

_TERM = r"(?:(?:\d+[ ]?)?d\d+|\d+)"
_PLAIN_NAME = r"(?:[^\W\d]|[ '’.&]|-(?!\d))*?"
_AS_TEXT = re.compile(
    rf"""(?:(?P<count>\d+)\ ?[x×]?\ (?!d\d)(?=[^\W\d]|"))?
    (?:"(?P<quoted>[^"]+)"|(?P<name>{_PLAIN_NAME}))[ :,(]*
    (?<!\w)(?P<damage>{_TERM}(?:\ ?[-+−–]\ ?[-−–]?{_TERM})*)(?P<rest>(?:[ ,/()].*)?)""",
    re.VERBOSE | re.IGNORECASE,
)
_FLAGS = ("light", "ranged", "grab", "trip")
_KEYWORD = rf"(?:{'|'.join(_FLAGS)}|not|on|and|plus|bonus|kind|x\d)\b"
_DETAIL = re.compile(
    rf"""on[ -]hit:?\ ?(?:\((?P<on_hit>(?:"[^"]*"|[^()"])*)\)|(?P<rider>.+))
    | (?:plus|extra)\ (?P<extra>{DICE_IN_TEXT}(?:\ (?!{_KEYWORD}){WORD_IN_TEXT})?)
    | (?P<threat>\d+\ ?[-−–—]\ ?20|20) | (?P<multiplier>[x×]\ ?\d+) | bonus\ (?P<bonus>[-+−–]?\d+)
    | (?P<heavy>not\ light) | (?:plus\ )?grab\ (?:up\ to\ )?(?P<grab_size>{"|".join(SIZES)})\b
    | kind\ (?P<kind>{WORD_IN_TEXT})
    | (?:(?:plus|and)\ (?=grab|trip))?(?P<word>cold\ iron|[^ ,/()]+)""",
    re.VERBOSE | re.IGNORECASE,
)


def _threat(value: object) -> int:
    lowest = re.sub(r" ?- ?20$", "", plain(value)) if isinstance(value, str) else value
    return integer(LOWEST_THREAT, 20)(lowest)


def _multiplier(value: object) -> int:
    return integer(1, MAX_MULTIPLIER)(folded(value).strip("x× ") if isinstance(value, str) else value)


def _own_damage(value: object) -> Dice:
    if isinstance(value, str) and (found := damage_dice(value)).kind:
        raise input_error(
            f"{quoted(value)} has a kind after its dice",
            f'Write damage = "{found.dice}" and kinds = ["{found.kind}"], or use extra for a further roll',
        )
    return dice(value)


class Weapon(InputModel):
    """A weapon is what a fighter strikes with, claws and bites included."""

    name: Annotated[str, name_text] = "weapon"
    damage: Annotated[DiceText, _own_damage]
    threat: Annotated[int, _threat] = 20
    multiplier: Annotated[int, _multiplier] = 2
    bonus: Annotated[int, signed] = 0
    light: Annotated[bool, flag] = False
    kinds: Annotated[tuple[str, ...], read_kinds] = ()
    ranged: Annotated[bool, flag] = False
    extra: Annotated[DamageText | None, damage_dice] = None
    on_hit: Annotated[Effect | None, Effect.from_dict] = None
    grab: Annotated[bool, flag] = False
    grab_size: Annotated[str | None, read_size] = None  # None: one size below the attacker
    trip: Annotated[bool, flag] = False

    SAMPLE: ClassVar[str] = '{ name = "longsword", damage = "1d8+2", threat = 19 }'
    ALIASES: ClassVar[Mapping[str, str]] = {
        "dmg": "damage",
        "threat-range": "threat",
        "crit-range": "threat",
        "crit-multiplier": "multiplier",
        "kind": "kinds",
        "damage-type": "kinds",
        "missile": "ranged",
        "extra-damage": "extra",
        "improved-grab": "grab",
    }
    ADVICE: ClassVar[Mapping[str, str]] = {
        "damage": 'Add it, like damage = "1d8+2"',
        "count": "For several attacks, write routine = [...] in place of weapon",
        "range": "There is no map. Write ranged = true for a missile weapon",
        **dict.fromkeys(("constrict", "sneak"), "It is a key of the fighter, not of his weapon"),
        **dict.fromkeys(("save", "dc", "condition", "rounds"), f"Put it inside on_hit = {Effect.SAMPLE}"),
    }

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            name: str = ...,
            damage: Dice | str | int,
            threat: int | str = ...,
            multiplier: int | str = ...,
            bonus: int = ...,
            light: bool = ...,
            kinds: Sequence[str] = ...,
            ranged: bool = ...,
            extra: str | int | None = ...,
            on_hit: Effect | Mapping[str, object] | str | None = ...,
            grab: bool = ...,
            grab_size: str | None = ...,
            trip: bool = ...,
        ) -> None: ...

    @classmethod
    def read(cls, written: object) -> ParseResult:
        parsed = super().read(written)
        values = parsed.values
        if values.get("grab") and values.get("trip"):
            parsed.refuse("trip", "one attack cannot both grab and trip", "Keep one of the two")
        if "grab_size" in values and not values.get("grab") and "grab" not in parsed.unread:
            parsed.refuse("grab_size", "this attack does not grab", "Add grab = true, or take grab_size out")
        return parsed

    @classmethod
    def _from_text(cls, line: str) -> dict[str, object]:
        unreadable = input_error(
            f"{quoted(line)} cannot be read as a weapon",
            'Write its name and damage, then any of the rest, like "dagger 1d4+2 19-20/x2 bonus +1 light"'
            ' or "bite 1d6+3 piercing plus 1d4 acid grab"',
        )
        found = _AS_TEXT.fullmatch(line)
        if not found:
            raise unreadable
        keys: dict[str, object] = {key: found[key] for key in ("name", "damage", "count") if found[key]}
        kinds = []
        for detail in _DETAIL.finditer(found["rest"]):
            key, value = str(detail.lastgroup).replace("rider", "on_hit"), detail[str(detail.lastgroup)]
            word = folded(value) if key == "word" else ""
            if key == "kind" or known_word(word) in DAMAGE_KINDS:
                kinds.append(value)
            elif key == "heavy":
                keys["light"] = False
            elif (word or key) in keys or (word and word not in _FLAGS):
                raise unreadable
            else:
                keys[word or key] = bool(word) or value
        if kinds and known_word(kinds[0]) in ENERGY_KINDS and found["damage"].lower().count("d") > 1:
            raise input_error(
                f"{quoted(line)} does not say how much of the damage is {kinds[0]}",
                f'Write "plus" before a further roll, like "sword 1d8+2 plus 1d6 {kinds[0]}"',
            )
        implied = {"name": found["quoted"], "kinds": kinds, "grab": "grab_size" in keys}
        return keys | {key: value for key, value in implied.items() if value}


class _RoutineEntry(Weapon):
    light: Annotated[bool, flag] = True
    count: Annotated[int, integer(1, MAX_ATTACKS)] = 1


WeaponLike = Weapon | Mapping[str, object] | str


def read_weapon(value: object) -> Weapon | tuple[Weapon, ...] | None:
    """Reads what stands under `weapon`: one weapon, or a routine if it is a list."""
    if isinstance(value, list | tuple):
        return read_routine(value)
    return None if is_none(value) else Weapon.from_dict(value)


def read_weapons(value: object) -> tuple[Weapon, ...]:
    """Reads the weapons among which a fighter picks."""
    return named_list_of(Weapon.from_dict, MAX_WEAPONS)(split_text(value))


def read_routine(value: object) -> tuple[Weapon, ...]:
    """Reads each attack of a routine, with counts expanded."""
    attacks = sum(list_of(_attacks, MAX_ATTACKS)(split_text(value)), ())
    list_items(attacks, MAX_ATTACKS)
    return attacks


def written_routine(routine: tuple[Weapon, ...]) -> list[dict[str, Any]]:
    """Returns what `read_routine` would read back."""
    return [
        _RoutineEntry.model_construct(**dict(weapon), count=len(list(same))).to_dict()
        for weapon, same in groupby(routine)
    ]


def weapon_text(weapon: Weapon) -> str:
    """Returns one line, such as `bite 1d6+3 piercing grab`, which `from_dict` reads back."""
    critical = (
        weapon.threat < 20 and f"{weapon.threat}-20",
        weapon.multiplier != 2 and f"x{weapon.multiplier}",
    )
    is_plain = (
        re.fullmatch(_PLAIN_NAME, weapon.name) and weapon.name[0].isalpha() and slug(weapon.name) != "x"
    )
    parts = (
        weapon.name if is_plain else in_quotes(weapon.name),
        weapon.damage,
        "/".join(part for part in critical if part),
        weapon.bonus and f"bonus {weapon.bonus:+}",
        *(kind if kind in DAMAGE_KINDS else f"kind {kind}" for kind in weapon.kinds),
        weapon.extra and f"plus {weapon.extra.dice} {slug(weapon.extra.kind)}".rstrip(),
        *(key for key in _FLAGS if getattr(weapon, key)),
        weapon.grab_size,
        weapon.on_hit and f"on hit ({weapon.on_hit.to_text()})",
    )
    return " ".join(str(part) for part in parts if part)


def routine_text(routine: tuple[Weapon, ...]) -> str:
    """Returns one line, such as `2 claw 1d4+2, bite 1d6 bonus -5`, which `read_routine` reads back."""
    lines = []
    for weapon, same in groupby(routine):
        count, line = len(list(same)), weapon_text(weapon.model_copy(update={"light": False}))
        lines.append(f"{f'{count} ' if count > 1 else ''}{line}{'' if weapon.light else ' not light'}")
    return ", ".join(lines)


def _attacks(value: object) -> tuple[Weapon, ...]:
    keys = dict(value if isinstance(value, Weapon) else _RoutineEntry.from_dict(value))
    if keys["ranged"]:
        raise input_error(
            "a routine has no ranged attacks", "List this one under weapons, beside the routine"
        )
    count: int = keys.pop("count", 1)
    return (Weapon.model_construct(**keys),) * count
