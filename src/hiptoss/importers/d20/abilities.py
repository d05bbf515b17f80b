"""This module gathers the abilities that a block lists, and the prose that describes them."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from hiptoss.core.limits import MAX_LINE_LENGTH
from hiptoss.importers.d20.attack_text import mask_brackets
from hiptoss.importers.d20.blocks import PARAGRAPH
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.vocabulary import damage_kinds, immunities

_LONGEST_HEADING, _LONGEST_DESCRIPTION = 100, 900
_ENERGY = r"(?:acid|cold|electricity|fire|sonic)"
_DEFENSE = r"\b(?:(?:dr|sr|damage reduction|spell resistance|regeneration|fast healing|hardness):? ?[(/]?\d)"
FIRST_DEFENSE = re.compile(rf"{_DEFENSE}|\bimmun(?:e|ity) to|\bresistance to|\bvulnerab", re.IGNORECASE)
_SEPARATOR = re.compile(
    rf"(;|(?<!ft)(?<!vs)(?<!lbs)\.(?: |$))|,(?!\d{{3}})|(?<!and) (?={_DEFENSE}|vulnerab\w+ to)", re.IGNORECASE
)
_SOURCE_TAG = re.compile(r"\[[A-Z][A-Z\d, ]*\]")  # Hero Lab's note of the book that has the rule
_MARK = re.compile(r" ?\((?:Ex|Su|Sp|Ps)(?:(?: or|,|/) ?(?:Ex|Su|Sp))?\)", re.IGNORECASE)
_HEADING = re.compile(r"(?:(?<=\. )[A-Z][\w ]{0,25}\n)?(?:[^\n\f.,;()]|\([^()\n]*\))*$")
_SUFFIXED_RESISTANCE = re.compile(
    rf"\b((?:(?:{_ENERGY}, )*{_ENERGY},? and )?{_ENERGY}) resistance (\d+)", re.I
)
_LIST_OPENING = re.compile(r"(immun)(?:e|ity|ities)\b|(resist)(?:ances?)?\b|(dr|damage reduction)\b", re.I)
_SENTENCE = re.compile(r"(?<!ft)(?<!vs)\. ")
_FIGURES = re.compile(r"\bDC:? ?\d|\dd\d", re.IGNORECASE)
# These need no note: there is no map, nothing is hidden from the senses, and the figures count the rest.
_NO_BEARING = re.compile(
    r"[-\s]*$|none$|defenses?$|see (?:text|below|above)$|also see text|dark ?vision|low-? ?light"
    r"|(?:keen )?scent|blind ?s|tremorsense|telepathy|tongues|see in darkness|keen s|all-around vision"
    r"|amphibious|hold breath|water (?:breathing|dependen)|\w+ empathy|trap ?(?:sense|finding)|track\b"
    r"|stonecunning|bardic knowledge|(?:elf|orc) blood|weapon familiarity|aura of (?:good|evil|law|chaos)"
    r"|woodland stride|trackless step|nature sense|fast movement|armor training|weapon training|flurry of"
    r"|rock throwing|oversized weapon|undersized weapon|aquatic|weapon finesse|racial modifiers"
    r"|aura$|\([^()]*\):$|code of conduct|empathic link",
    re.IGNORECASE,
)


@dataclass
class Abilities:
    """A reader takes from `items` what it can put on the sheet. What is left becomes notes."""

    items: list[str] = field(default_factory=list)
    prose: str = ""
    types: list[str] = field(default_factory=list)  # his type, and then his subtypes
    is_pathfinder: bool = False
    shares_prose: bool = False  # with other creatures
    _described: set[str] = field(default_factory=set)

    def add(self, text: str, label: str = "") -> None:
        """Adds each item of a list. `label`, such as "immune to", goes before each up to a semicolon."""
        text = " ".join(_MARK.sub("", _SOURCE_TAG.sub("", text.strip().partition(PARAGRAPH)[0])).split())
        self.items += _items(_SUFFIXED_RESISTANCE.sub(_resist_each, text), label)

    def find(self, pattern: str) -> list[re.Match[str]]:
        """Returns a match for each item that begins with the pattern."""
        return list(filter(None, map(_compiled(pattern).match, self.items)))

    def take(self, pattern: str) -> list[re.Match[str]]:
        """Returns what `find` does, and removes those items."""
        matches = self.find(pattern)
        for match in matches:
            self.items.remove(match.string)
        return matches

    def description(self, name: str) -> str:
        """Returns what the prose says under a heading like `Poison (Ex)`, or an empty string."""
        for heading, text in self._descriptions:
            word = _compiled(rf"(?<!immunity to )\b{re.escape(name)}\b(?! use)")
            if word.search(heading) or word.match(text):
                self._described.add(heading)
                figures = re.findall(r"\(.*\)|(?<=: ).*", heading)  # Hero Lab puts some there
                return " ".join([*figures, text]).strip()
        return ""

    def write_notes(self, found: FoundCreature) -> None:
        """Notes each item that no reader took, and each unlisted ability that has dice or a DC."""
        for item in self.items:
            if not _NO_BEARING.match(item):
                summary = summary_of(self.description(re.split(r" [-+(\d]", item)[0]))
                found.note(note_on(item, "" if _FIGURES.search(item) else summary))
        for heading, text in () if self.shares_prose else self._descriptions:
            name = " ".join(heading.split()[-4:])
            if heading not in self._described and (summary := summary_of(text)):
                found.note(note_on(name, summary))

    @cached_property
    def _descriptions(self) -> list[tuple[str, str]]:
        marks = list(_MARK.finditer(self.prose))
        spans = [(max(0, mark.start() - _LONGEST_HEADING), mark.start()) for mark in marks]
        headings = [next(_HEADING.finditer(self.prose, *span)) for span in spans]
        descriptions = []
        for at, (mark, heading) in enumerate(zip(marks, headings, strict=True)):
            following = headings[at + 1] if at + 1 < len(marks) else None
            end = min(following.start() if following else len(self.prose), mark.end() + _LONGEST_DESCRIPTION)
            text = self.prose[mark.end() : end].lstrip(":. \n\f").partition(PARAGRAPH)[0]
            # Early Hero Lab marks the items of a list too.
            is_listed = text.startswith((",", ";")) or self.prose.endswith("),", 0, heading.start())
            if heading[0].strip() and not is_listed:
                descriptions.append((" ".join(heading[0].split()), " ".join(text.split())))
        return descriptions


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def summary_of(description: str) -> str:
    """Returns the sentences that have a DC or dice."""
    summary = ". ".join(filter(_FIGURES.search, _SENTENCE.split(description))).rstrip(".")
    return re.sub(r"^\(([^()]*)\)$", r"\1", summary)


def note_on(name: str, details: str = "") -> str:
    """Returns a note of one line. The ability's name is put in lower case, unless it is like `SR`."""
    words, figures = re.split(r"(?=[(\d])|$", name, maxsplit=1)
    text = re.sub(r"\b[A-Z][a-z]+", lambda word: word[0].lower(), words) + figures
    text += f": {details}" if details else ""
    if len(text) > MAX_LINE_LENGTH:
        return textwrap.shorten(text, MAX_LINE_LENGTH, placeholder=" ...")
    return text


def _resist_each(printed: re.Match[str]) -> str:
    """Rewrites D&D 3.0's `cold and fire resistance 20` as `resist cold and fire 20`."""
    return f"; resist {' and '.join(damage_kinds(printed[1]))} {printed[2]};"


def _items(text: str, label: str) -> Iterator[str]:
    """Yields items that stand alone: `immunity to acid, and cold` gives `immune to cold` as its second."""
    start, is_labeled = 0, bool(label)
    for separator in [*_SEPARATOR.finditer(mask_brackets(text)), None]:
        printed = text[start : separator.start() if separator else None].strip()
        item = printed.removeprefix("and ")
        if opening := _LIST_OPENING.match(item):
            label, is_labeled = ("immune to", "resist", "DR")[(opening.lastindex or 1) - 1], False
        elif item.lower() in ("", "-", "none"):
            item = ""
        elif (
            label and not FIRST_DEFENSE.match(item) and (is_labeled or item != printed or _fits(item, label))
        ):
            item = f"{label} {item}"
        if item:
            yield item
        if separator:
            start = separator.end()
            if separator[1] or (not is_labeled and re.search(r"\band ", printed)):
                label = ""


def _fits(item: str, label: str) -> bool:
    """Tells whether an item goes on with the list that the label began."""
    if label == "immune to":
        return not immunities(item)[1]
    return bool(re.fullmatch(r"\d+/.*" if label == "DR" else rf"{_ENERGY} \d+", item.lower()))
