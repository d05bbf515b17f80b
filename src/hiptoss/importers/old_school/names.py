"""This module finds the name of a block's creature, and how many of them there are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hiptoss.importers.old_school.blocks import MAX_VALUE_LENGTH, OldSchoolBlock
from hiptoss.importers.text_lines import TextLine
from hiptoss.importers.vocabulary import NUMBER_WORDS

_HOW_MANY = rf"\d{{0,2}}d\d{{1,3}}(?:\+\d{{1,2}})?|\d{{1,3}}(?:-\d{{1,3}})?|{'|'.join(NUMBER_WORDS)}"
_COUNT_BEFORE = re.compile(rf"({_HOW_MANY})(?: ?[x×])? (?=[^\W\d])", re.IGNORECASE)
_COUNT_AFTER = re.compile(rf" ?\(({_HOW_MANY})\)| [x×] ?(\d{{1,3}})$", re.IGNORECASE)
_NOUN_PHRASE = re.compile(rf"(?<![\w'-])(?:(?P<count>{_HOW_MANY})|an?|the|some) (?=[^\W\d])", re.IGNORECASE)
_NOTE = re.compile(r" ?\(((?:[a-z/-]{1,12} ?\d|\d{1,4} ?hp)[^()]*)\)", re.IGNORECASE)
_WHERE = re.compile(r" (?:here|inside|within|present)$")  # as in "There are 6 goblins here"
_KEY_NUMBER = re.compile(r"[A-Z]?\d{1,3}[a-z]?[.):] ")
SUBHEADINGS = {"stats", "statistics", "stat block", "statblock", "combat", "combat stats", "description"}
SUBHEADINGS |= {"special", "abilities", "special abilities", "traits", "tactics"}
_SIZE_AND_KIND = re.compile(r"(?:Small|Medium|Large) [\w ]+-.*\b(?:Lawful|Neutral|Chaotic|Alignment)$")
_MAX_WORDS = 6


class CreatureTitle(NamedTuple):
    name: str  # empty if there is none
    line: int
    how_many: str = ""  # as printed: "6", "1d6"
    note: str = ""  # from brackets after the name: "Ftr3", "hp 4, 5"
    rows_above: int = 0  # how far above the block it stands


def read_title(block: OldSchoolBlock) -> CreatureTitle:
    if name := block.values.get("name"):
        return _parse_title(name, block.line)
    lead, above = block.lead, block.above
    last = above[-1] if above else TextLine(block.line, "")
    is_broken = lead[:1].islower() or lead == "(" or (not lead and last.text.endswith((":", "(")))
    if is_broken and not last.heading and not last.text.endswith("."):
        lead = f"{last.text[-MAX_VALUE_LENGTH:].rpartition('. ')[2]} {lead}"
    lead = lead.partition(";")[0].strip(" :(,.-[")
    if lead.count("(") > lead.count(")"):  # the block's own bracket, as in "Newts (2d4, AC 6"
        is_of_the_name = _COUNT_AFTER.search(f"{lead})") or _NOTE.search(f"{lead})")
        lead = f"{lead})" if is_of_the_name else lead.rpartition("(")[0].strip()
    if any(map(str.isalpha, lead)) and lead.lower() not in SUBHEADINGS:
        return _parse_title(_last_noun_phrase(lead), block.line)
    line = _name_above(above)
    if not line:
        return CreatureTitle("", block.line)
    rows_above = next(at for at, each in enumerate(reversed(above), 1) if each is line)
    return _parse_title(line.text, line.number)._replace(rows_above=rows_above)


def is_title(text: str) -> bool:
    return _is_short(text) and _is_in_title_case(text)


def _name_above(above: Sequence[TextLine]) -> TextLine | None:
    lines = [line for line in above if line.text and line.text.lower().strip(":") not in SUBHEADINGS]
    lines = [line for line in lines if not _SIZE_AND_KIND.match(line.text)]
    below = ""
    for line in reversed(lines):
        if line.heading or (line.bold and _is_short(line.text)):
            return line
        if is_title(line.text) and not below[:1].islower():
            return line
        below = line.text
    return next((line for line in lines[-1:] + lines[:1] if _is_short(line.text)), None)


def _is_short(text: str) -> bool:
    is_phrase = len(text.split()) <= _MAX_WORDS and not text.endswith((".", ",", ";")) and ": " not in text
    return is_phrase and any(map(str.isalpha, text)) and text[0].isalnum() and "](" not in text


def _is_in_title_case(text: str) -> bool:
    words = text.partition("(")[0].split()
    return not text[0].islower() and not any(word[0].islower() for word in words if len(word) > 3)


def _last_noun_phrase(lead: str) -> str:
    """Returns the creatures that a sentence ends with: `3 goblins`, of `Behind the door wait 3 goblins`."""
    if _is_in_title_case(lead) and len(lead.split()) <= _MAX_WORDS:
        return lead
    phrases = list(_NOUN_PHRASE.finditer(lead.partition("(")[0]))
    if not phrases:
        return " ".join(lead.split()[-_MAX_WORDS:]).removeprefix("and ")
    counted = [phrase for phrase in phrases if phrase["count"] and len(lead[phrase.end() :].split()) <= 3]
    return lead[counted[-1].start() :] if counted else lead[phrases[-1].end() :]


def _parse_title(text: str, line: int) -> CreatureTitle:
    if numbered := _KEY_NUMBER.match(text):
        text = text[numbered.end() :]
    how_many = ""
    if count := _COUNT_BEFORE.match(text) or _COUNT_AFTER.search(text):
        how_many = count[1] or count[2]
        text = text[: count.start()] + text[count.end() :]
    note = _NOTE.search(text)
    name = _WHERE.sub("", _NOTE.sub("", text)).replace("*", "").strip(" :,-")
    return CreatureTitle(name[:1].upper() + name[1:], line, how_many, note[1] if note else "")
