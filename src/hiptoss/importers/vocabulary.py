"""This module knows what the words of a stat block mean, whichever game it comes from."""

import re
from collections.abc import Iterator, Mapping

from hiptoss.rulebook.kinds import WEAPON_KINDS, known_word

_LIGHT = re.compile(
    r"\b(?:light (?!flail)|short ?sword|hand ?axe|throwing axe|(?:vibro)?dagger|knife|kukri|kama|nunchaku"
    r"|sai\b|siangham|sickle|sap\b|gauntlet|armor spike|starknife|cestus|brass knuckle|dogslicer"
    r"|wakizashi|gladius)"
)
_NATURAL = re.compile(
    r"\b(?:arm|beak|bite|butt|claw|fang|foreclaw|gore|hoof|hoove|horn|mandible|pincer|pseudopod|quill"
    r"|rake|ram|slam|slap|snake|(?<!armor )spike|stamp|sting|stinger|tail|talon|tendril|tentacle|tongue|touch"
    r"|tusk|vine|wing)s?$"
)
_RANGED = re.compile(
    r"\b(?:(?:long|short|cross)?bow|sling|arrow|bolt|dart|javelin|rock|boulder|thrown|hurled|missile"
    r"|shuriken|blowgun|pistol|revolver|rifle|musket|blaster)s?\b"
)

# Each table maps a word of the sheet to the pattern of its spellings.
_WEAPON_KINDS = {
    "bludgeoning": r"bite|slam|slap|tail$|tentacle|tendril|hoof|hoove|stamp|wing|butt|\bram\b|\barm\b|vine"
    r"|pseudopod|pincer|unarmed|fist|punch\b|kick|flurry|club|mace|hammer|maul|flail|staff|\bsap\b|sling"
    r"|rock|boulder|morning ?star|nunchaku|baton|cudgel|knuckle|cestus|(?<!spiked )(?:gauntlet|shield)",
    "piercing": r"bite|claw|gore|horn|tusk|sting|beak|fang|mandible|quill|spike|spear|javelin|lance|trident"
    r"|pike|pick|rapier|short ?sword|dagger|knife|morning ?star|bow\b|arrow|bolt|dart|shuriken|halberd"
    r"|scythe|ranseur|siangham|gladius|harpoon|pitchfork",
    "slashing": r"bite|claw|talon|rake|axe|(?<!short )(?<!short)sword|scimitar|falchion|glaive|guisarme"
    r"|halberd|scythe|sickle|kukri|kama|dagger|knife|whip|katana|wakizashi|cutlass|sab(?:er|re)|blade"
    r"|slicer|chopper|machete|cleaver|urgrosh|bardiche",
    "magic": r"(?<![\w/])\+\d|\bmagic",
    "silver": r"\bsilver|\bmithral",
    "cold iron": r"\bcold[- ]iron",
    "adamantine": r"\badamantine",
    "good": r"\bholy\b",
    "evil": r"\bunholy\b",
    "lawful": r"\baxiomatic",
    "chaotic": r"\banarchic",
}
_DAMAGE_KINDS = {
    "acid": r"acid",
    "cold": r"cold(?![- ]iron)|frost",
    "electricity": r"elec(?:tric(?:ity|al)?)?|lightning|shock",
    "fire": r"fire|flam(?:es?|ing)",
    "sonic": r"sonic",
    "force": r"force",
    "negative energy": r"negative energy",
    "positive energy": r"positive energy",
}
_CONDITIONS = {
    "paralyzed": r"paraly[sz]\w*",
    "stunned": r"stun(?:s|ned|ning)?",
    "dazed": r"daz(?:e[ds]?|ing)",
    "shaken": r"shaken",
    "sickened": r"sicken(?:s|ed|ing)?",
    "entangled": r"entangl\w+",
}
# These kinds of effect are d20's own. The sheet's reader knows the other words, in all their spellings.
_EFFECT_KINDS = re.compile(
    r"(mind.?(?:affecting|influencing)|energy drain|petrification|charm|compulsion|death|polymorph)"
    r"(?: (?:effects?|spells?))?"
)
_ANY_WEAPON_KIND = {kind: re.compile(pattern) for kind, pattern in _WEAPON_KINDS.items()}
_LIST_SEPARATOR = re.compile(r"[,;] ?(?:and |or )?| and | or ")

NUMBER_WORDS = (
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"
)  # fmt: skip
_NUMBERS = {
    word: n for words in (NUMBER_WORDS, ("once", "twice", "thrice")) for n, word in enumerate(words, 1)
}
# An hour or a minute is as good as a day, since it outlasts a fight.
_USES = re.compile(
    rf"\b([1-9]\d?|{'|'.join(_NUMBERS)})(?: ?(?:times?|[x×]))? ?(?:/|per|an?|each|every) ?(?:day|hour|minute)"
)

_LIFELESS = ("poison", "sleep", "paralyzed", "stunned", "criticals")
# What a d20 creature's type or subtype implies.
TYPE_IMMUNITIES = {
    "undead": (*_LIFELESS, "nonlethal", "disease", "mind-affecting"),
    "construct": (*_LIFELESS, "nonlethal", "disease", "mind-affecting"),
    "plant": (*_LIFELESS, "mind-affecting"),
    "ooze": (*_LIFELESS, "flanked", "mind-affecting"),
    "elemental": (*_LIFELESS, "flanked"),
    "dragon": ("sleep", "paralyzed"),
    "vermin": ("mind-affecting",),
    "swarm": ("criticals", "flanked"),
    "fire": ("fire",),
    "cold": ("cold",),
}


def is_light(name: str) -> bool:
    """Tells whether a weapon can be used in a grapple, which no stat block says."""
    return bool(_LIGHT.search(name.lower()))


def is_natural(name: str) -> bool:
    """Tells whether a weapon is a part of the body, such as a claw."""
    return bool(_NATURAL.search(name.lower()))


def is_ranged(name: str) -> bool:
    return bool(_RANGED.search(name.lower()))


def singular(name: str) -> str:
    for plural, one in (("hooves", "hoof"), ("knives", "knife"), ("ches", "ch"), ("ss", "ss"), ("s", "")):
        if name.lower().endswith(plural):
            return name[: -len(plural)] + one
    return name


def number(word: str) -> int | None:
    """Reads `3`, `three` or `thrice`."""
    return int(word) if word.isdecimal() else _NUMBERS.get(word.lower())


def daily_uses(text: str) -> int | None:
    """Returns the number in a phrase like `3/day` or `twice per day`, if the text has one."""
    uses = _USES.search(text)
    return number(uses[1]) if uses else None


def weapon_kinds(name: str) -> list[str]:
    """Returns the kinds of damage that a weapon's name implies, such as slashing, magic and silver."""
    return [kind for kind, pattern in _ANY_WEAPON_KIND.items() if pattern.search(name.lower())]


def damage_kind(text: str) -> str:
    """Returns the first kind of energy that the text names, or an empty string."""
    return next(_words_in(text, _DAMAGE_KINDS), "")


def damage_kinds(text: str) -> list[str]:
    return list(dict.fromkeys(_words_in(text, _DAMAGE_KINDS)))


def condition_in(text: str) -> str | None:
    """Returns the first condition that the text names: "paralysis" gives "paralyzed"."""
    return next(_words_in(text, _CONDITIONS), None)


def immunities(text: str) -> tuple[list[str], list[str]]:
    """Splits a list like `fire, critical hits and magic` into the sheet's words and what has none."""
    known, rest = list[str](), list[str]()
    for item in filter(None, (item.strip(" .") for item in _LIST_SEPARATOR.split(text.lower()))):
        if " " in item and all(map(damage_kind, item.split())):  # the commas were lost
            known += damage_kinds(item)
            continue
        word = known_word(re.sub(r"^all | (?:attacks|spells)$", "", item))
        if effect := _EFFECT_KINDS.fullmatch(item):
            word = "mind-affecting" if item.startswith("mind") else effect[1]
        # On a sheet, an immunity stops no weapon, and no spell as such.
        if word and word not in WEAPON_KINDS:
            known.append(word)
        else:
            rest.append(item)
    return known, rest


def _words_in(text: str, spellings: Mapping[str, str]) -> Iterator[str]:
    words = list(spellings)
    pattern = "|".join(rf"\b({spelling})\b" for spelling in spellings.values())
    return (words[(found.lastindex or 1) - 1] for found in re.finditer(pattern, text.lower()))
