"""This module finds the labels of old-school blocks, and tells them from words of prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

ARMOR = frozenset({"ac", "aac", "dac"})

_SPELLINGS = {
    "name": "name",
    "ac": "armor class|armour class|ac|armor|armour",
    "aac": "aac|ascending ac|ascending armor class",
    "dac": "dac|descending ac|descending armor class",
    "hd": "hit dice|hit die|hitdice|hd",
    "level": "level|lvl|lv",
    "hp": "hit points|hitpoints|hp|hits",
    "thac0": "thac0|thaco|to hit ac 0",
    "bonus": "attack bonus|base attack bonus|base hit bonus|atk bonus|to hit|ab|bab|bhb",
    "attacks": "attacks|attack|att|atk|atks|at|#at|#att|#atk|#attacks|no of attacks|no attacks|no att"
    "|number of attacks|#of attacks|attack forms",
    "damage": "damage|dam|dmg|dm|dg|d|damage/attack|damage/attacks|dmg/attack|damage per attack",
    "size": "size|sz",
    "special": "special|special attacks|special attack|special defenses|special defences|special abilities"
    "|special qualities|sa|sd|sp",
    "move": "move|movement|mv|speed",
    "save": "save|saves|save as|saving throw|saving throws|sv|sav|st|s|jds",
    "morale": "morale|ml|mor|moral|m",
    "alignment": "alignment|al",
    "xp": "xp|xp value|level/xp|level/xp value",
    "challenge": "challenge level/xp|challenge level|cl/xp|hde/xp|cl",
    "appearing": "no appearing|number appearing|no enc|no encountered|number encountered|na|wandering group"
    "|lair group",
    "treasure": "treasure|treasure type|hoard class|tt|hc",
    "frequency": "frequency",
    "lore": "habitat|climate/terrain|activity cycle|in lair|lair probability|intelligence",
    "resistance": "magic resistance|mr",
    "type": "type",
    "d20": "base attack/grapple|base atk|challenge rating|flat-footed|fort|cmb|vp/wp",
}
_DROPPED = str.maketrans("", "", " \n._-")
_KEYS = {
    spelling.translate(_DROPPED): key
    for key, spellings in _SPELLINGS.items()
    for spelling in spellings.split("|")
}

# What has to follow a label that has no colon.
_NUMBER = re.compile(r"[-+]? ?\d")
_ANYTHING = re.compile(r"[\w(\[+-]")
_FOLLOWED_BY = {
    **dict.fromkeys(("aac", "dac", "thac0", "bonus", "hp", "level", "xp"), _NUMBER),
    "morale": re.compile(r"[-+]? ?\d|[a-z-]{4,20} \(\d", re.IGNORECASE),
    "ac": re.compile(r"[-+]? ?\d|-(?!\w)"),
    "hd": re.compile(r"<? ?\d|d\d|-(?!\w)", re.IGNORECASE),
    "damage": re.compile(r"\d|d\d|(?:by |as |per )?weapon", re.IGNORECASE),
    "name": re.compile(r"(?!)"),
    "save": re.compile(r"(?!(?:vs|versus|against|or|for|to|at|is|are|of|with)\b)[\w(\[+-]", re.IGNORECASE),
}
# Everyday words, which need a colon unless they begin a line or a clause.
_CAPITALS_ONLY = {"at", "sa", "sd", "sp", "st", "na", "mr", "dm"}
_WORDS = {"armor", "armour", "attack", "attacks", "damage", "hits", "level", "size", "special", "tohit", "d"}
_WORDS |= {"treasure", "attackbonus", "habitat", "inlair", "magicresistance", "type", "intelligence"}
_WORDS |= _CAPITALS_ONLY
_DICE = re.compile(r"\d+ ?[-d] ?\d|d\d|\d\b|by ", re.IGNORECASE)
_SHORT_FOR_DAMAGE = {"d", "dam", "dmg", "dg"}
_EFFECT = re.compile(r"[A-Za-z]{3}")  # in place of dice, as in "Dam poison"
_RANGE = re.compile(r"\d+[-d]\d")
# A single letter is a label only with a colon and such a value.
_AFTER_INITIAL = {"s": re.compile(r"[A-Z]{1,2} ?\d|N[MH]\b"), "m": re.compile(r"\d\d?\b(?!')")}


def _pattern(spelling: str) -> str:
    words = (re.escape(word) for word in spelling.split())
    return r"\.?[\s_-]?".join(words).replace(r"\#", r"\# ?").replace("/", r"\s?/\s?")


def _any_label() -> str:
    """Returns a pattern for every label, grouped by first letter so that most words fail at once."""
    by_initial: dict[str, list[str]] = {}
    for spelling in sorted("|".join(_SPELLINGS.values()).split("|"), key=len, reverse=True):
        by_initial.setdefault(spelling[0], []).append(_pattern(spelling))
    return "|".join(f"(?={re.escape(first)})(?:{'|'.join(rest)})" for first, rest in by_initial.items())


# A figure may touch its label, as in AC7, but D12 is a saving throw and 4hp is a value.
_LABEL = re.compile(
    rf"(?<![\w/#'])(?!d\d)({_any_label()})(?![^\W\d]|[/'])\.?( ?[:=])?\s{{0,3}}", re.IGNORECASE | re.ASCII
)


class OldSchoolLabel(NamedTuple):
    key: str
    spelling: str  # in lower case, with no spaces or stops: "hoardclass"
    start: int
    end: int  # where its value begins
    has_colon: bool
    before: str  # the last mark before it, spaces aside

    @property
    def follows_word(self) -> bool:
        return self.before.isalpha()


def key_of(cell: str) -> str | None:
    """Returns the key that a table's cell is the label of, if any."""
    return _KEYS.get(cell.rstrip(": ").lower().translate(_DROPPED))


def find_labels(text: str) -> Iterator[OldSchoolLabel]:
    for found in _LABEL.finditer(text):
        spelling = found[1].lower().translate(_DROPPED)
        if key := _KEYS.get(spelling):
            before = text[max(0, found.start() - 3) : found.start()].rstrip(" ")[-1:]
            label = OldSchoolLabel(key, spelling, found.start(), found.end(), bool(found[2]), before)
            if _is_label(label, text):
                yield label


def _is_label(label: OldSchoolLabel, text: str) -> bool:
    before = label.before
    if initial := _AFTER_INITIAL.get(label.spelling):
        return label.has_colon and before in ",;" and bool(initial.match(text, label.end))
    if label.has_colon:
        return label.spelling not in _WORDS or not label.follows_word or text[label.start].isupper()
    if label.spelling in _SHORT_FOR_DAMAGE and before in ",;\n" and _EFFECT.match(text, label.end):
        return text[label.start] == "D"
    if not _FOLLOWED_BY.get(label.key, _ANYTHING).match(text, label.end):
        return False
    if len(label.spelling) > 3 and text[label.start : label.end].rstrip().endswith("."):
        return False  # the end of a sentence, not an abbreviation
    if label.key == "hp" and before.isdigit() and "\n" in text[label.start : label.end]:
        return False  # the unit of the figure before it
    if label.spelling in _CAPITALS_ONLY and not text[label.start : label.start + 2].isupper():
        return False
    if label.spelling == "d":
        if before in ",;\n":
            return bool(_DICE.match(text, label.end))
        return text[label.start] == "D" and not label.follows_word and bool(_RANGE.match(text, label.end))
    if label.spelling in _WORDS:
        return before in ",;(\n" or (text[label.start].isupper() and not label.follows_word)
    return True
