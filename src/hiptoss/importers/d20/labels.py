"""This module finds the labels of d20 stat blocks, and tells them from the same words in a sentence."""

import re
import string
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple


class Stat(IntEnum):  # a plain Enum is slow to hash
    HIT_DICE = auto()
    HIT_POINTS = auto()
    VITALITY = auto()
    INITIATIVE = auto()
    SENSES = auto()
    AURA = auto()
    MASSIVE_DAMAGE = auto()
    SPEED = auto()
    ARMOR_CLASS = auto()
    DEFENSE = auto()
    BASE_ATTACK = auto()
    BASE_AND_GRAPPLE = auto()
    GRAPPLE = auto()
    CMB = auto()
    ATTACK = auto()
    FULL_ATTACK = auto()
    MELEE = auto()
    RANGED = auto()
    DAMAGE = auto()
    SPECIAL_ATTACKS = auto()
    SPECIAL_QUALITIES = auto()
    DEFENSIVE_ABILITIES = auto()
    IMMUNE = auto()
    RESIST = auto()
    WEAKNESSES = auto()
    SPELLS = auto()
    COMBAT_GEAR = auto()
    FORTITUDE = auto()
    REFLEX = auto()
    WILL = auto()
    ABILITIES = auto()
    FEATS = auto()
    SIZE = auto()
    ASIDE = auto()  # begins a sentence with a second set of numbers: without his spells, or when not raging
    ECOLOGY = auto()  # begins what follows the numbers: where he lives, or what his abilities mean
    OTHER = auto()  # of no use here, but it ends the field before it


class D20Label(NamedTuple):
    field: Stat
    start: int
    end: int  # where its value begins


_NUMBER = r"[-+]? ?\d"
_SIGNED = r"[-+] ?\d"
_AN_ATTACK = r"-(?!\d)|none|swarm|[^;.,]{0,60}?[-+] ?\d[-+/\d ]{0,40}(?:melee|ranged|touch|each|\()"
_AN_ATTACK += r"|[-+]\d+ [a-z ]{1,20}\(\d"
_WORDS = None  # anything may follow, so it takes a capital or a colon to make these labels

# The field, its spellings, and how its value has to begin.
_VOCABULARY = (
    (Stat.HIT_DICE, "hit dice, hit die, hd", r"\(?\d"),
    (Stat.HIT_POINTS, "hp, hit points", r"\d"),
    (Stat.VITALITY, "vp/wp, vp / wp, vp/ wp, vitality/wounds, vitality/wound points", r"[-\d]"),
    (Stat.INITIATIVE, "init, init., initiative", _NUMBER),
    (Stat.SENSES, "senses", _WORDS),
    (Stat.AURA, "aura, auras", _WORDS),
    (Stat.MASSIVE_DAMAGE, "mas", r"[-\d]"),
    (Stat.SPEED, "speed, spd", r"\d|(?:fly|swim|burrow|climb) \d"),
    (Stat.ARMOR_CLASS, "ac, armor class, armour class", r"-?\d"),
    (Stat.DEFENSE, "defense, defence, def", r"\d"),
    (Stat.BASE_ATTACK, "base attack bonus, base attack, base atk, base atk., bab", _NUMBER),
    (Stat.BASE_AND_GRAPPLE, "base attack/grapple, base attack / grapple, base attack/ grapple", _NUMBER),
    (Stat.BASE_AND_GRAPPLE, "base atk/grapple, base atk/grp, bab/grapple, bab/grp, bab/grap", _NUMBER),
    (Stat.GRAPPLE, "grp, grap, grapple", rf"{_SIGNED}|0|-"),
    (Stat.CMB, "cmb", r"[-+\d]"),
    (Stat.ATTACK, "attack, attacks, atk, atks, single attack", _AN_ATTACK),
    (Stat.FULL_ATTACK, "full attack, full attacks, full atk", _AN_ATTACK),
    (Stat.FULL_ATTACK, "atk/full atk, attack/full attack", _AN_ATTACK),
    (Stat.MELEE, "melee", r"(?!touch \(|attack|weapon|or |and )[-+\w]"),
    (Stat.RANGED, "ranged", r"(?!touch \(|attack|weapon|or |and )[-+\w]"),
    (Stat.DAMAGE, "damage, dmg", r"(?!reduction)[-+a-z' ]{0,40}\d"),
    (Stat.SPECIAL_ATTACKS, "special attacks, special attack, sa, atk options, attack options", _WORDS),
    (Stat.SPECIAL_ATTACKS, "special actions", _WORDS),
    (Stat.SPECIAL_QUALITIES, "special qualities, special quality, sq, sa/sq, talents", _WORDS),
    (Stat.DEFENSIVE_ABILITIES, "defensive abilities, defensive ability, special defenses", _WORDS),
    (Stat.IMMUNE, "immune, immunities", _WORDS),
    (Stat.RESIST, "resist, resistances", _WORDS),
    (Stat.WEAKNESSES, "weaknesses, weakness, vulnerabilities", _WORDS),
    (Stat.SPELLS, "spell-like abilities, spells known, spells prepared, extracts prepared", _WORDS),
    (Stat.SPELLS, "psi-like abilities, powers known, psychic magic, force powers", _WORDS),
    (Stat.COMBAT_GEAR, "combat gear", _WORDS),
    (Stat.FORTITUDE, "fort, fortitude", _NUMBER),
    (Stat.REFLEX, "ref, reflex", rf"{_SIGNED}|\d{{1,2}}[,;] ?will|0|-"),
    (Stat.WILL, "will", rf"{_SIGNED}|\d{{1,2}}(?![\dd])"),
    (
        Stat.ABILITIES,
        "str, strength",
        r"[-\d][^a-z]{0,14}?(?:\([^()]{1,30}\)[^a-z]{0,3})?(?:dex|con|int)|dex\w* con",
    ),
    (Stat.FEATS, "feats, skills and feats, skills & feats, feats and skills", _WORDS),
    (Stat.SIZE, "sz", r"[fdtsmlhgc]"),
    (Stat.ASIDE, "base statistics, when not raging", _WORDS),
    (Stat.ECOLOGY, "ecology, special abilities, species traits, environment, climate/terrain", _WORDS),
    (Stat.ECOLOGY, "organization, treasure, advancement", _WORDS),
    (Stat.OTHER, "cmd, space, reach, space/reach, face/reach, face, fs, fs/reach, ap, rep", _NUMBER),
    (Stat.OTHER, "saves, sv, al, abilities, ability scores, skills, languages, racial modifiers", _WORDS),
    (Stat.OTHER, "offense, tactics, before combat, during combat, statistics", _WORDS),
    (Stat.OTHER, "challenge rating, alignment, level adjustment, allegiances, occupation", _WORDS),
    (Stat.OTHER, "other gear, gear, possessions, equipment", _WORDS),
)
_NO_LABELS = (
    *("touch ac", "footed ac", "reflex defense", "fortitude defense", "will defense", "immune to", "aura of"),
    *("resist energy", "resist elements", "sneak attack", "power attack", "iron will", "alignment channel"),
    *("flatfooted ac", "ff ac"),
)
_ALSO_WORDS = {"attack", "attacks", "melee", "ranged", "damage", "grapple"}
_ATTACK_LINES = {Stat.ATTACK, Stat.FULL_ATTACK}  # kept even if unreadable, so that it can be said

_MEANINGS = {
    spelling: (field, re.compile(value) if value else None)
    for field, spellings, value in _VOCABULARY
    for spelling in spellings.split(", ")
}
_SPELLINGS = "|".join(map(re.escape, sorted([*_MEANINGS, *_NO_LABELS], key=len, reverse=True)))
_CANDIDATE = re.compile(rf"\b({_SPELLINGS})(?![a-z])( ?[:=])? ?")
_ENDS_AN_ITEM = re.compile(r"[,)]|\((?:ex|su|sp)\)")  # "Spell-like abilities, stun" is a list
# One character for one, so that a place in the folded text is the same place in the text.
_FOLD = str.maketrans(string.ascii_uppercase + "\n\f", string.ascii_lowercase + "  ")


def find_labels(text: str) -> Iterator[D20Label]:
    folded, has_capitals = text.translate(_FOLD), not text.islower()
    for word in _CANDIDATE.finditer(folded):
        if word[1] not in _MEANINGS:
            continue
        (field, value), (start, end) = _MEANINGS[word[1]], word.span()
        if value and not value.match(folded, end) and not (word[2] and field in _ATTACK_LINES):
            continue
        if (value is _WORDS or word[1] in _ALSO_WORDS) and not word[2]:
            opens = text.endswith(("\n", "\f", "; "), 0, start)
            if not (text[start].isupper() if has_capitals else opens) or _ENDS_AN_ITEM.match(folded, end):
                continue
        yield D20Label(field, start, start if field is Stat.ABILITIES else end)


def stat_named(cell: str) -> Stat | None:
    """Returns the stat that a table's cell is the label of, if there is one."""
    meaning = _MEANINGS.get(cell.lower().rstrip(": "))
    return meaning[0] if meaning else None
