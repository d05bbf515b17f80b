"""Defines a fighter's sheet: the numbers as they are printed, whatever the rule set."""

import builtins
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, get_args

from hiptoss.core import limits
from hiptoss.core.dice import Dice
from hiptoss.core.errors import ScenarioError
from hiptoss.core.input_model import DiceText, InputModel, ParseResult, list_of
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
    split_text,
    text,
    unsigned,
)
from hiptoss.rulebook.effects import OLD_SCHOOL_SAVES, StandingModifier, old_school_save, read_modifiers
from hiptoss.sheets.actions import SpecialAction, read_actions
from hiptoss.sheets.defenses import (
    USUAL_SAVE,
    DefenseText,
    read_defense,
    read_dr,
    read_immunities,
    read_resistances,
    read_saves,
)
from hiptoss.sheets.edits import edited_keys
from hiptoss.sheets.fighter_checks import WOUNDS_WORDS, check_keys, place_on_sheet
from hiptoss.sheets.weapon import (
    Weapon,
    WeaponLike,
    read_routine,
    read_size,
    read_weapon,
    read_weapons,
    written_routine,
)

Host = Literal["d20", "old-school"]

FURTHER_ATTACK = 5  # each attack of a d20 turn is this much lower than the last
_OLD_SCHOOL_PIVOT = 19  # a descending AC or a THAC0, and its ascending twin, add up to this

_score = unsigned(0, limits.MAX_SCORE, "Give the score itself: 16 for a modifier of +3")
_hit_points = integer(-limits.MAX_HIT_POINTS, limits.MAX_HIT_POINTS)


def iterative_bases(first: int) -> list[int]:
    """Returns the base of each attack of a d20 turn: +11 gives +11, +6 and +1."""
    return [first, *range(first - FURTHER_ATTACK, 0, -FURTHER_ATTACK)][:4]


def _base_attack(value: object) -> int:
    """Reads `6`, or `"+6/+1"` as a sheet prints it."""
    if not isinstance(value, str) or "/" not in value:
        return signed(value)
    first, *further = map(signed, line_text(value).split("/"))
    if [first, *further] != iterative_bases(first):
        raise input_error(
            f"the further attacks in {quoted(value)} do not follow from {first:+}",
            "Give the first number only. The keys attacks and routine change how many he makes",
        )
    return first


def _hp_each(value: object) -> tuple[int, ...]:
    if isinstance(value, str) and re.fullmatch(r"\s*\d{1,2},\d{3}\s*", value):
        raise input_error(
            f"{quoted(value)} could be one number or two", "Take the comma out, or put a space after it"
        )
    return list_of(_hit_points, limits.MAX_FIGHTERS)(split_text(value))


def _hp(value: object) -> int | tuple[int, ...]:
    is_list = "," in value if isinstance(value, str) else isinstance(value, list | tuple)
    return (is_list and _hp_each(value)) or _hit_points(value)


def _notes(value: object) -> tuple[str, ...]:
    texts = list_of(text(limits.MAX_NOTES * limits.MAX_NOTE_LENGTH, lines=True), limits.MAX_NOTES)(value)
    lines = [line.replace("\t", " ") for each in texts for line in each.split("\n") if line.strip()]
    return list_of(text(limits.MAX_NOTE_LENGTH), limits.MAX_NOTES)(lines)


def _unarmed(value: object) -> bool:
    try:
        return flag(value)
    except ScenarioError as error:
        raise input_error(
            error.mistakes[0].cause, "Write true or false; dice go under unarmed_damage"
        ) from None


def _sneak(value: object) -> Dice:
    found = dice(value)
    if found.bonus:
        raise input_error(f"{found} is not dice alone", 'Write them like "3d6"')
    return found


def _feats(value: object) -> tuple[str, ...]:
    lines = list_of(text(limits.MAX_DESCRIPTION_LENGTH, lines=True), limits.MAX_FEATS)(value)
    feats = [feat for line in lines for feat in comma_separated(line) if not is_none(feat)]
    return tuple(map(line_text, list_items(feats, limits.MAX_FEATS)))


def _bare_dice(value: object) -> Dice:
    found = dice(value)
    if found.groups and found.bonus:
        raise input_error(f"{found} has a bonus, and Strength is added for you", f'Write "{found.bare}"')
    return found


class Fighter(InputModel):
    """A sheet describes one fighter, or `count` alike. A key left as None is worked out by the rules."""

    # The field `str` hides the type of that name in this class.
    name: Annotated[builtins.str, name_text]
    side: Annotated[builtins.str | None, name_text] = None
    count: Annotated[int | None, integer(1, limits.MAX_FIGHTERS)] = None
    level: Annotated[int, integer(0, limits.MAX_LEVEL)] = 1
    size: Annotated[builtins.str, read_size] = "medium"
    hp: Annotated[int, _hp]
    hp_each: Annotated[tuple[int, ...], _hp_each] = ()  # one for each of `count`, in place of `hp`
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
    fortitude: Annotated[int | None, signed] = None
    will: Annotated[int | None, signed] = None
    saves: Annotated[tuple[int, ...], read_saves] = ()  # none, or one for each of `OLD_SCHOOL_SAVES`
    initiative: Annotated[int | None, signed] = None
    concentration: Annotated[int, integer(0, limits.MAX_SCORE)] = 0
    feats: Annotated[tuple[builtins.str, ...], _feats] = ()
    weapon: Annotated[Weapon | None, read_weapon] = None
    routine: Annotated[tuple[Weapon, ...], read_routine] = ()
    weapons: Annotated[tuple[Weapon, ...], read_weapons] = ()  # see `carried_weapons`
    # The host whose printed attack totals these weapons were worked out from.
    printed_for: Annotated[Host | None, one_of("a kind of game", get_args(Host))] = None
    unarmed: Annotated[bool, _unarmed] = True
    unarmed_damage: Annotated[DiceText | None, _bare_dice] = None
    attacks: Annotated[int | None, integer(1, limits.MAX_ATTACKS)] = None
    lethal: Annotated[bool, flag] = False
    waive_prerequisites: Annotated[bool, flag] = False
    modifiers: Annotated[tuple[StandingModifier, ...], read_modifiers] = ()
    constrict: Annotated[DiceText | None, dice] = None
    sneak: Annotated[DiceText | None, _sneak] = None
    rope: Annotated[bool, flag] = False
    actions: Annotated[tuple[SpecialAction, ...], read_actions] = ()
    dr: Annotated[tuple[DefenseText, ...], read_dr] = ()
    resist: Annotated[tuple[tuple[builtins.str, int], ...], read_resistances] = ()
    immune: Annotated[tuple[builtins.str, ...], read_immunities] = ()
    regeneration: Annotated[DefenseText | None, read_defense] = None
    fast_healing: Annotated[int, integer(0, limits.MAX_HIT_POINTS)] = 0
    dead_at: Annotated[int | None, integer(-limits.MAX_HIT_POINTS, 0)] = None
    morale: Annotated[int | None, unsigned(2, 12, "Give the score that 2d6 is rolled against, like 7")] = None
    notes: Annotated[tuple[builtins.str, ...], _notes] = ()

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
        "fort": "fortitude",
        "fort-save": "fortitude",
        "fortitude-save": "fortitude",
        "will-save": "will",
        "save": "saves",
        "saving-throws": "saves",
        "sneak-attack": "sneak",
        "action": "actions",
        "damage-reduction": "dr",
        "resistance": "resist",
        "resistances": "resist",
        "immunity": "immune",
        "immunities": "immune",
        "regen": "regeneration",
        "ml": "morale",
        "note": "notes",
    }
    ADVICE: ClassVar[Mapping[builtins.str, builtins.str]] = {
        "name": 'Add it, like name = "Ana"',
        "damage": 'Write weapon = { damage = "1d8" }, or unarmed_damage for bare hands',
        "attack": "Write base_attack, or attack_bonus for magic and the like",
        **dict.fromkeys(("rules", "title", "description"), "Move it above the first [[fighters]]"),
        **dict.fromkeys(("order", "prone", "grappling", "hold", "held"), "Put it under a [start] line"),
        **dict.fromkeys(
            ("int", "wis", "cha", "intelligence", "wisdom", "charisma", "speed"),
            "These rules do not use it: take it out, or put it in notes",
        ),
        **dict.fromkeys(
            ("ranged", "grab", "improved-grab", "grab-size", "trip", "on-hit", "extra", "kinds"),
            'It is a key of a weapon, like weapon = { damage = "1d6", grab = true }',
        ),
        **dict.fromkeys(("spell", "spells", "breath"), f"Write actions = [{SpecialAction.SAMPLE}]"),
    }
    _KEYS_ADVICE: ClassVar[builtins.str] = (
        "Take it out, or put it in notes. The manual's page on scenarios lists the keys"
    )

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            name: builtins.str,
            hp: int | Sequence[int],
            feats: Sequence[builtins.str] = ...,
            weapon: WeaponLike | Sequence[WeaponLike] | None = ...,
            routine: Sequence[WeaponLike] = ...,
            weapons: Sequence[WeaponLike] = ...,
            actions: Sequence[SpecialAction | Mapping[builtins.str, object] | builtins.str] = ...,
            unarmed_damage: Dice | builtins.str | int | None = ...,
            modifiers: Sequence[StandingModifier | Mapping[builtins.str, object]] = ...,
            **keys: object,
        ) -> None: ...

    @property
    def armor_class(self) -> int:
        """Returns the ascending armor class, whichever way it was written."""
        return self.ac if self.ac is not None else _OLD_SCHOOL_PIVOT - (self.descending_ac or 0)

    @property
    def attack_base(self) -> int:
        """Returns the base attack, whichever way it was written."""
        if self.base_attack is not None:
            return self.base_attack
        return 0 if self.thac0 is None else _OLD_SCHOOL_PIVOT - self.thac0

    @property
    def _usual_nonlethal(self) -> int:
        return (self.max_hp or self.hp) - self.hp if self.regeneration else 0

    def as_written(self) -> dict[builtins.str, Any]:
        """Returns `to_dict`, but gives a sheet with vitality the words of its own game."""
        words = {} if self.vitality is None else WOUNDS_WORDS
        return {words.get(key, key): value for key, value in self.to_dict().items()}

    def edited(self, changes: Mapping[builtins.str, object]) -> Self:
        """Returns a copy with these keys changed. Values may be typed text; None or "none" clears a key."""
        sheet = self.to_dict() | ({"saves": self._named_saves} if self.saves else {})
        return self.from_dict(edited_keys(sheet, changes, self.key_for))

    def to_dict(self) -> dict[builtins.str, Any]:
        written = super().to_dict()
        if self.routine:
            written["routine"] = written_routine(self.routine)
        if self.saves:
            written["saves"] = self._named_saves if len(set(self.saves)) > 1 else self.saves[0]
        if len(self.dr) == 1:
            written["dr"] = written["dr"][0]
        if self.resist:
            written["resist"] = dict(self.resist)
        if self.nonlethal == self._usual_nonlethal:
            written.pop("nonlethal", None)
        else:
            written["nonlethal"] = self.nonlethal
        return written

    @property
    def _named_saves(self) -> dict[builtins.str, int]:
        return dict(zip(OLD_SCHOOL_SAVES, self.saves, strict=True))

    @classmethod
    def read(cls, written: object) -> ParseResult:
        parsed = super().read(written)
        check_keys(parsed)
        return parsed

    @classmethod
    def partial(cls, parsed: ParseResult) -> Self:
        """Returns what could be read of a sheet, with stand-ins for what it must have."""
        stand_ins: dict[builtins.str, Any] = {"name": "", "hp": 1}
        return cls.model_construct(**stand_ins | parsed.values)

    @classmethod
    def _checked(cls, written: object) -> dict[builtins.str, Any]:
        parsed = cls.read(written)
        if parsed.mistakes:
            raise ScenarioError(place_on_sheet(parsed.mistakes, parsed.values.get("name")))
        return parsed.values


def carried_weapons(sheet: Fighter) -> tuple[Weapon, ...]:
    """Returns the weapons that he may pick by name: `weapon` first, and then `weapons`."""
    if not sheet.weapon:
        return sheet.weapons
    return (sheet.weapon, *(each for each in sheet.weapons if each != sheet.weapon))


def all_attacks(sheet: Fighter) -> tuple[Weapon, ...]:
    """Returns the attacks of his routine, and then the weapons that he carries."""
    return sheet.routine + carried_weapons(sheet)


def save_number(sheet: Fighter, name: str) -> int:
    """Returns what an old-school save has to reach. A d20 save's name is read across."""
    return sheet.saves[OLD_SCHOOL_SAVES.index(old_school_save(name))] if sheet.saves else USUAL_SAVE


def group_members(group: Fighter) -> list[Fighter]:
    """Returns a sheet for each of `count`, with his own hit points, and a number if there are several."""
    count, sheets = group.count or 1, []
    for number, hp in enumerate(group.hp_each or [group.hp] * count, 1):
        name = f"{group.name} {number}" if count > 1 else group.name
        own = {"name": name, "hp": hp, "hp_each": (), "count": None}
        if group.regeneration and group.nonlethal == group._usual_nonlethal:
            own["nonlethal"] = (group.max_hp or hp) - hp
        sheets.append(group.model_copy(update=own))
    return sheets
