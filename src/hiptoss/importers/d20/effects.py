"""This module reads an ability's save, and what comes of failing it, from its text in lower case."""

import re
from typing import Any

from hiptoss.importers.vocabulary import condition_in

AFFLICTIONS = ("poison", "disease")
ROLL = r"\d+d\d+(?: ?[-+] ?\d+(?![\dd]))?"
ROUNDS = r"(?:rounds?|rds?)\b"
TO_AN_ABILITY = (
    r" ?(?:points? of )?(?:temporary |permanent )?"
    r"(?:str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence)?|wis(?:dom)?|cha(?:risma)?)\b"
)

_SAVES = {"fort": "fortitude", "ref": "reflex", "will": "will"}
_SAVE = r"\b(fort|ref|will)(?:itude|lex)?\b"
_DC = r"\bdc:? ?([1-9]\d?)\b(?! ?\+)"  # not "DC 10 + half his Hit Dice"
_SAVE_AND_DC = re.compile(rf"{_DC}\)?,? {_SAVE}|{_SAVE}(?! (?:be|take|suffer)\b)[a-z (,]{{0,25}}{_DC}")
_BARE_DC = re.compile(rf"{_DC}(?! [a-z ]{{1,20}} check)")
_CLAUSE_END = re.compile(r"(?<!ft)\. |\bsuccess|; (?:on|if|those|creatures)")
_RECHARGE = re.compile(r"(?:every|once|usable) [^,;]*")
_DURATION = re.compile(rf"({ROLL}|\d+|one) {ROUNDS}")
_OUTLASTS_A_FIGHT = re.compile(r"minute|hour|\bday|permanent")
_SYMPTOMS = re.compile(r"\b(?:damage|effect):? ([^;.]+?)(?:[;.)]|, sec| cure |$)")
_ABILITY_DAMAGE = re.compile(rf"(\d+(?:d\d+)?{TO_AN_ABILITY})")
_SHORT_ABILITY = re.compile(r"\b(?:str|dex|con|int|wis|cha)\b")
_LONGEST_SYMPTOMS = 80


def read_save(text: str, usual: str = "") -> dict[str, Any]:
    """Returns `save` and `dc`, or nothing. `usual` is the save that a bare DC stands for, if any does."""
    if named := _SAVE_AND_DC.search(text):
        return {"save": _SAVES[named[2] or named[3]], "dc": int(named[1] or named[4])}
    bare = _BARE_DC.search(text)
    return {"save": usual, "dc": int(bare[1])} if bare and usual else {}


def read_outcome(name: str, text: str) -> dict[str, Any]:
    """Returns the keys of an effect: a condition where the rules have it, and else a note for the log."""
    kind = {"kind": name} if name in AFFLICTIONS else {}
    if kind:
        symptoms = _SYMPTOMS.search(text) or _ABILITY_DAMAGE.search(text)
        text = symptoms[1].strip()[:_LONGEST_SYMPTOMS] if symptoms and symptoms[1] != "none" else name
        note = _SHORT_ABILITY.sub(lambda ability: ability[0].title(), text)
    else:
        text, note = next(filter(_BARE_DC.search, _CLAUSE_END.split(text)), ""), name
    condition = None if name == "disease" else condition_in(f"{name} {text}")  # a disease takes days
    text = _RECHARGE.sub("", text)
    if condition and (rounds := _DURATION.search(text)):
        return kind | {"condition": condition, "rounds": rounds[1].replace("one", "1").replace(" ", "")}
    if condition and _OUTLASTS_A_FIGHT.search(text):
        return kind | {"condition": condition}
    return kind | {"note": note}  # to guess how long a condition lasts would decide the fight
