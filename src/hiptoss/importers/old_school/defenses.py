"""This module puts a creature's traits on his sheet: defenses as keys, and what else matters as notes."""

import re
from collections.abc import Iterable, Sequence

from hiptoss.core.text import quoted
from hiptoss.importers import vocabulary
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.old_school.traits import SPECIAL, Trait, sentences
from hiptoss.importers.reports import some_of

# Damage reduction that no blow gets past stands for "hit only by".
_IMPASSABLE = 100
_UNDEAD_IMMUNITIES = ("poison", "sleep", "paralyzed", "charm")

_HARMED = r"(?:harmed|hit|hurt|damaged|struck|injured|wounded|affected)"
_WEAPON_WORDS = r"(?:(?:silver\w*|magic\w*|enchanted|cold iron|\+\d|or|and|better|greater|an?),? ){1,7}"
_HIT_ONLY_BY = re.compile(
    rf"(?:(?:can|may) )?(?:only (?:be )?{_HARMED}|(?:be )?{_HARMED} only) (?:by|with) "
    rf"(?=[^.;]{{0,30}}(?:silver|magic|enchant|iron|\+\d|fire))(?:{_WEAPON_WORDS}?(?:weapons?|attacks?|magic))?"
    r"(?: or magic\b)?"
    rf"|(?:only )?{_WEAPON_WORDS}weapons? (?:(?:is |are )?(?:required |needed )?to (?:be )?(?:hit|harm)"
    r"|required|needed)"
    rf"|only {_WEAPON_WORDS}weapons? (?:can |will )?(?:hit|harm|hurt|affect|damage)"
)
_NOT_BY_NORMAL_WEAPONS = re.compile(
    rf"(?:immune to|immunity to|invulnerable to|un(?:harmed|affected) by|(?:cannot be|not) {_HARMED} by)"
    r" (?:all )?(?:non-? ?magic(?:al)?|normal|mundane|ordinary)(?:,? (?:or |and )?non-?\w+)?"
    r" (?:weapons?|attacks|damage)|mundane damage immunity"
)
_BYPASSES = {
    "silver": r"(?<!even )(?<!including )silver",
    "cold iron": r"(?:cold|cold[- ]\w+)[- ]iron",
    "magic": r"(?<!non-)(?<!non)magic|enchanted|\+\d (?:or|weapon|magic)",
}
_IMMUNE_TO = re.compile(
    r"\b(?:immun(?:e|ity|ities) to|(?:unharmed|unaffected|not affected|not harmed) by|impervious to"
    r"|(?<!\w )immun(?:e|ity|ities):(?! (?:immune|un|not))"
    r"|(?:takes? |suffers? )?no damage from) "
    r"((?:e\.g\.|(?! but | except| although| however| save"
    r"| and (?:are|is|can|ha[sv]|may|suffer|take))[^.;])+)"
)
_NAMED_IMMUNITY = re.compile(r"\b(\w+) immunity\b")
_ITEM_END = re.compile(r"(,? and |,? n?or |[,/()])")
_FILLER = re.compile(
    r"\be\.g\.|\b(?:all|any|the|of|from|to|forms?|effects?|damage|attacks?|spells?|magics?|magical|based|such"
    r"|as|including|type|person)\b|-(?=based)"
)
_OLD_WORDS = {"hold": "paralysis", "heat": "fire", "ice": "cold"}

_NOT_ITSELF = re.compile(
    r"\b(?:victims?|characters?|targets?|anyone|who|wearer|if|when|while|unless|leaders?|chief\w*)\b"
    r"|\b(?:not|never|no longer)(?: \w+)? $"
)
_ITSELF = re.compile(
    r"\b(?:they|their|it|its|he|she|these|this)\b|(?:^|[,;:(] ?|\band )(?:(?:are|is|also) )*$"
)
_DETERMINERS = ("", "a", "an", "the", "all", "and", "undead")
_IS_UNDEAD = re.compile(
    r"(?:^|\b(?:are|is|as with all|like all|like other|being) (?:an? )?)"
    r"(?:(?!not )[\w-]+,? ){0,2}undead\b(?!-)"
)
_NEAR_UNDEAD = re.compile(r"\b(?:turn|control|command|vs|versus|against|hate|detect|repel|animate|creat)\w*")
_UNDEAD_NAME = re.compile(
    r"\b(?:skeleton|zombie|ghoul|ghast|wight|wraith|mumm(?:y|ie)|spect(?:re|er)|vampire|lich|ghost|banshee)"
    r"e?s?(?:$|,| \(| (?:warrior|archer|guard|knight|lord|spawn))"
)
_REGAINED = re.compile(
    r"(\d{1,2}) ?(?:hp|hit points?|points?)\b[^.]{0,30}?(?:/|per|each|a|every) ?(?:\w+ )?(?:round|rd|r)\b"
    r"|regenerat\w+:? \(?(\d{1,2})(?![\d%]|d\d|[^.,;]{0,25}(?:turn|hour|day| rounds))"
)
_STOPS_REGENERATION = re.compile(r"not\b|n't\b|except|unless|only|stop|prevent")

_BEARS_ON_A_FIGHT = re.compile(
    r"damage|\bsav(?:e|es|ing)\b|immun|unharmed|unaffected|to[- ]hit|attack (?:roll|bonus)|morale|surpris"
    r"|initiative|regenerat|paraly|poison|venom|petrif|drain|invisib|swallow|constrict|\bhugs?\b|\bspell"
    r"|breath|\bgaze|\bcharm|penalty|\brounds?\b|\bAC\b|hit points?|\dd\d+ hp|be (?:hit|harmed)"
    r"|turned|resist|\bstr \d",
    re.IGNORECASE,
)
_OF_ITS_LEADERS = re.compile(r"^(?:One out of every|For every|In (?:\w+ )?lairs).{0,150}(?:Hit Dice|HD)")
_NOT_ITS_FIGHT = re.compile(
    r"lair|treasure|hoard|\btrap|train|language|castle|guard|mount(?:s|ed)?\b|rider|carry|leader|chief|\bking"
    r"|captain|young|female|\bpets?\b|compan|\bcamps?\b|wagon|pack animal|domestic|mercenar|trib(?:e|al)|sack"
    r"|diet|organi[sz]ation|climate|terrain|habitat|society|ecology|source|equipment|description|^type$"
    r"|attack/defense modes|\bmines|\beggs?\b",
    re.IGNORECASE,
)


def read_traits(found: FoundCreature, traits: Sequence[Trait]) -> None:
    """Reads the defenses, and makes a note of each trait that says more than the keys now hold."""
    passed_over = [trait for trait in traits if _is_of_others(trait)]
    own = [trait for trait in traits if not _is_of_others(trait)]
    _read_undead(found, traits)
    _read_regeneration(found, own)
    for trait in own:
        rest = _read_immunities(found, trait, _read_weapon_immunity(found, trait))
        says_more = re.search(r"[^\W\d]{4}|str \d", re.sub(r"^special|immunity|they|also", "", rest))
        if says_more and (trait.name or _BEARS_ON_A_FIGHT.search(trait.text)):
            found.note(str(trait))
    if names := dict.fromkeys(trait.name or "Leaders" for trait in passed_over if trait.name != "Type"):
        found.remark("left out", "", f"the text about {some_of([*map(quoted, names)], 12)}")


def _is_of_others(trait: Trait) -> bool:
    """Tells whether a trait is about leaders, pets, a lair or the like, and not about his own fight."""
    return bool(_NOT_ITS_FIGHT.search(trait.name) if trait.name else _OF_ITS_LEADERS.search(trait.text))


def hit_only_by(found: FoundCreature, kinds: Iterable[str]) -> None:
    """Lets only these kinds of weapon harm the creature, beside any that were read before."""
    said = " ".join([found.keys.get("dr", ""), *kinds])
    found.keys["dr"] = f"{_IMPASSABLE}/{' or '.join(kind for kind in _BYPASSES if kind in said) or '-'}"
    text = f"damage reduction {_IMPASSABLE}, since ordinary weapons cannot harm him"
    found.remark("worked out", "dr", text)


def _read_weapon_immunity(found: FoundCreature, trait: Trait) -> str:
    """Returns the trait in lower case, without the words that were understood."""
    whole = text = str(trait).lower()
    for pattern, implied in ((_NOT_BY_NORMAL_WEAPONS, ["magic"]), (_HIT_ONLY_BY, [])):
        if (said := pattern.search(text)) and _is_of_itself(found, text[: said.start()]):
            hit_only_by(
                found, implied + [kind for kind, words in _BYPASSES.items() if re.search(words, whole)]
            )
            # No key tells a +1 weapon from a +3 one, so that stays as a note.
            text = text if re.search(r"\+[2-9]", said[0]) else text.replace(said[0], "")
    return text


def _read_immunities(found: FoundCreature, trait: Trait, text: str) -> str:
    """Returns the text without the lists that were understood whole."""
    for said in _IMMUNE_TO.finditer(text) if re.search("immun|harm|affect|imperv|no dam", text) else ():
        if _is_of_itself(found, said.string[: said.start()]):
            words, is_whole = _immunities(said[1], is_among_others=trait.name == SPECIAL)
            found.add_immunities(words)
            text = text.replace(said[0], "") if is_whole else text
    for said in _NAMED_IMMUNITY.finditer(text):
        if words := vocabulary.immunities(said[1])[0]:
            found.add_immunities(words)
            text = text.replace(said[0], "")
    return text


def _immunities(text: str, *, is_among_others: bool) -> tuple[list[str], bool]:
    """Returns the sheet's words for a list, and whether that is all of it.

    Among other abilities, the list ends with the item after "and", or with one that is not known.
    """
    words: list[str] = []
    is_whole, is_last = True, False
    pieces = _ITEM_END.split(text)
    for before, item in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if is_among_others and (not is_whole or (is_last and before == ",")):
            return words, False
        bare = " ".join(_FILLER.sub(" ", item).split())
        known, _ = vocabulary.immunities(_OLD_WORDS.get(bare, bare))
        words += known
        is_whole &= bool(known) or not item.strip()
        is_last = "and" in before
    return words, is_whole


def _is_of_itself(found: FoundCreature, before: str) -> bool:
    """Tells by the words that lead up to it whether a statement is about this creature."""
    before = re.split(r"[.;] ", before[-200:])[-1].rpartition(": ")[2]
    if _NOT_ITSELF.search(before.rpartition(", ")[2]) or re.match("(?:if|when|while) ", before):
        return False
    stems = {*map(_stem, re.findall(r"\w+", found.keys["name"].lower()))}
    words = ["", *re.findall(r"\w+", before)]
    for at, word in enumerate(words):
        if _stem(word) in stems:  # "fire giants" says nothing of a frost giant
            return words[at - 1] in _DETERMINERS or f"{words[at - 1]}, " in before
    return bool(_ITSELF.search(before))


def _stem(word: str) -> str:
    """Returns enough of a word to match "mummies" with "mummy", and "wolves" with "wolf"."""
    return re.sub("ves$", "f", word).removesuffix("s")[:4]


def _read_undead(found: FoundCreature, traits: Sequence[Trait]) -> None:
    said = [each for trait in traits if "undead" in str(trait).lower() for each in (trait.name, trait.text)]
    parts = [part.lower() for each in said for part in sentences(each)]
    parts += [
        item for trait in traits if trait.name == SPECIAL for item in re.split("[,;] ", trait.text.lower())
    ]
    claims = filter(None, map(_IS_UNDEAD.search, parts))
    if any(not _NEAR_UNDEAD.search(c[0]) and _is_of_itself(found, c.string[: c.start()]) for c in claims):
        found.add_immunities(_UNDEAD_IMMUNITIES)
    elif _UNDEAD_NAME.search(found.keys["name"].lower()) and not any("not undead" in part for part in parts):
        found.add_immunities(_UNDEAD_IMMUNITIES)
        found.remark(
            "assumed",
            "immune",
            "he is undead by his name, and so immune to poison, sleep, paralysis and charm",
        )


def _read_regeneration(found: FoundCreature, traits: Sequence[Trait]) -> None:
    texts = [text for trait in traits if "regenerat" in (text := str(trait).lower())]
    regained = next(filter(None, map(_REGAINED.search, texts)), None)
    if not regained:
        return
    limits = [part for text in texts for part in text.split(". ") if _STOPS_REGENERATION.search(part)]
    kinds = vocabulary.damage_kinds(" ".join(part for part in limits if "regenerat" in part))
    if not kinds and "troll" in found.keys["name"].lower():
        kinds = ["fire", "acid"]
        found.remark("assumed", "regeneration", "fire and acid stop his regeneration, as they do a troll's")
    found.keys["regeneration"] = f"{regained[1] or regained[2]}/{' or '.join(kinds) or '-'}"
