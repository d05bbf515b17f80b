"""This module cuts a text into blocks, one for each creature. Where the lines break does not matter."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hiptoss.importers.d20.labels import Stat, find_labels
from hiptoss.importers.document import TextLine

PARAGRAPH = "\f"  # in a value, where a blank line or a heading came; "\n" is where a line ended

_LONGEST_VALUE = 1500
_LONGEST_HEAD = 60  # lines: a description may come between the name and the numbers
_FARTHEST_FIELD = 6000  # characters from the one before, which a long list of spells may take
_MAX_LEADING = 8  # fields before the initiative
_ARMOR_WITHIN = 8  # fields after the initiative

_ARMOR = {Stat.ARMOR_CLASS, Stat.DEFENSE}
_OPENING = {Stat.HIT_DICE, Stat.HIT_POINTS, *_ARMOR}
_D20_ONLY = {Stat.INITIATIVE, Stat.REFLEX, Stat.BASE_ATTACK, Stat.VITALITY, Stat.FULL_ATTACK, Stat.CMB}
_D20_ONLY |= {Stat.BASE_AND_GRAPPLE}
_TOUCH = re.compile(r"\d.{0,150}?\b(?:touch|flat)", re.IGNORECASE | re.DOTALL)
_D20_HIT_DICE = re.compile(r"d\d.{0,60}\(\d[\d,]*\s?hp\)", re.IGNORECASE | re.DOTALL)
_ONLY_NUMBERS = re.compile(  # so that no other creature's name is among them
    r"(?:[-+\d\s/(),;:.d]|plus|each|hp|hd|str|ex|con|int|wis|cha|will|ft|squares)*", re.IGNORECASE
)
_AFTER_TITLE = re.compile(r"CR\s[-\d/]+\s$")
_SENTENCE_END = re.compile(r"(?<!ft)\.(?:\s|$)|\f|S(?i:tatistics\s+Str)")
_BROKEN_WORD = re.compile(r"[A-Za-z]-\n[a-z]")
_BROKEN_NUMBER = re.compile(r"(?:\d[-+/]|[-+]?/|\+)\n[-+x×\d]")


class D20Block(NamedTuple):
    head: list[TextLine]  # what comes before the first field, where the name and the size are
    fields: dict[Stat, str]  # as first printed
    text: str  # from the first field to the last
    line: int  # of the first field, in the file
    extent: range  # which of the given lines its fields take up
    doubt: str = ""  # about which creature each number belongs to


class _LabeledValue(NamedTuple):
    field: Stat
    start: int
    end: int
    value: str


class _JoinedText:
    """It holds the lines as one text, in which words and numbers that a line end broke are whole."""

    def __init__(self, lines: Sequence[TextLine]) -> None:
        self.lines = lines
        self._indices = [index for index, line in enumerate(lines) if line.text]
        self._starts: list[int] = []
        parts, length = [], 0
        for index, following in pairwise([*self._indices, len(lines) + 1]):
            part = lines[index].text + PARAGRAPH
            if following == index + 1 and not lines[following].heading:
                part = _line_with_ending(lines[index].text, lines[following].text)
            self._starts.append(length)
            parts.append(part)
            length += len(part)
        self.text = "".join(parts)

    def index(self, place: int) -> int:
        """Returns the index of the line that holds this place in the text."""
        return self._indices[bisect_right(self._starts, place) - 1]

    def between(self, start: int, end: int) -> list[TextLine]:
        """Returns the last lines between two places. One that began earlier counts if it is the only one."""
        last = bisect_right(self._starts, end) - 1
        first = max(min(bisect_right(self._starts, start - 1), last), last - _LONGEST_HEAD)
        whole = [self.lines[index] for index in self._indices[first:last]]
        part = self.text[max(start, self._starts[last], end - _LONGEST_VALUE) : end].strip()
        return [*whole, self.lines[self._indices[last]]._replace(text=part)] if part else whole


def _line_with_ending(line: str, following: str) -> str:
    separator = f"{line[-2:]}\n{following[0]}"
    if _BROKEN_WORD.match(separator):
        return line[:-1]
    return line if _BROKEN_NUMBER.search(separator) else line + "\n"


def find_blocks(lines: Sequence[TextLine]) -> Iterator[D20Block]:
    page = _JoinedText(lines)
    entries = _entries(page.text)
    taken_to = 0
    for start, stop in pairwise([*_block_starts(entries, page.text), len(entries)]):
        own = _until_next_creature(entries[start:stop])
        fields = _fields(own)
        if _is_d20(fields):
            first, last = own[0], own[-1]
            extent = range(page.index(first.start), page.index(last.start) + 1)
            text = page.text[first.start : last.end] + last.value.partition(PARAGRAPH)[0]
            yield D20Block(page.between(taken_to, first.start), fields, text, lines[extent[0]].number, extent)
            taken_to = last.end


def _entries(text: str) -> list[_LabeledValue]:
    """Pairs each label with the text after it. Labels within an aside are skipped."""
    entries, aside_ends = [], 0
    found = list(find_labels(text))
    for label, stop in zip(found, [*(label.start for label in found[1:]), len(text)], strict=False):
        if label.start < aside_ends:
            continue
        if label.field is Stat.ASIDE:
            end = _SENTENCE_END.search(text, label.end, label.end + _LONGEST_VALUE)
            aside_ends = end.start() if end else label.end
        entries.append(_LabeledValue(*label, text[label.end : min(stop, label.end + _LONGEST_VALUE)]))
    return entries


def _block_starts(entries: list[_LabeledValue], text: str) -> Iterator[int]:
    """Yields the index of each block's first entry, which is at most a few fields before its initiative.

    A block that was typed without an initiative begins at an armor class that has a touch AC.
    """
    seen: set[Stat] = set()
    earliest = 0
    for at, entry in enumerate(entries):
        if entry.field is Stat.INITIATIVE:
            begins = not earliest or Stat.INITIATIVE in seen or _armor_follows(entries, at)
        else:
            again = not earliest or bool(seen & _ARMOR)
            begins = entry.field in _ARMOR and again and bool(_TOUCH.match(entry.value))
        if begins:
            start = at
            while start > max(earliest, at - _MAX_LEADING) and _belongs_to_next(entries[start - 1], text):
                start -= 1
            yield start
            seen, earliest = set(), at + 1
        seen.add(entry.field)


def _armor_follows(entries: list[_LabeledValue], at: int) -> bool:
    following = (entry.field for entry in entries[at + 1 : at + 1 + _ARMOR_WITHIN])
    return next((field in _ARMOR for field in following if field in {Stat.INITIATIVE, *_ARMOR}), False)


def _belongs_to_next(entry: _LabeledValue, text: str) -> bool:
    """Tells whether the entry belongs with the next field, and not to whatever came before."""
    if entry.field is Stat.HIT_DICE and _D20_HIT_DICE.search(entry.value[:100]):
        return True
    if entry.field is Stat.HIT_POINTS and _AFTER_TITLE.search(text, max(0, entry.start - 12), entry.start):
        return True
    return entry.field not in _ARMOR and bool(_ONLY_NUMBERS.fullmatch(entry.value))


def _until_next_creature(entries: list[_LabeledValue]) -> list[_LabeledValue]:
    """Cuts the entries off where a description, or a creature from another game, begins."""
    seen = {entries[0].field}
    for at, (before, entry) in enumerate(pairwise(entries), 1):
        has_had = entry.field in seen or {entry.field, Stat.HIT_POINTS} <= {Stat.HIT_DICE, *seen}
        in_brackets = before.value.rfind("(") > before.value.rfind(")")  # swallow whole (AC 15, 11 hp)
        if entry.field in _OPENING and has_had and Stat.REFLEX in seen and not in_brackets:
            return entries[:at]
        if entry.start - before.end > _FARTHEST_FIELD:
            return entries[:at]
        seen.add(entry.field)
    return entries


def _fields(entries: list[_LabeledValue]) -> dict[Stat, str]:
    fields = {entries[0].field: entries[0].value}
    for before, entry in pairwise(entries):
        if before.field is entry.field is Stat.MELEE and len(fields[Stat.MELEE]) < _LONGEST_VALUE:
            so_far = fields[Stat.MELEE].rstrip()  # the later 3.5 layout gives each attack its own label
            fields[Stat.MELEE] = f"{so_far} {'' if so_far.endswith((' and', ' or')) else 'or '}{entry.value}"
        fields.setdefault(entry.field, entry.value)
    return fields


def _is_d20(fields: dict[Stat, str]) -> bool:
    """Asks for two signs of d20, as other games have an armor class, hit points and initiative too."""
    signs = len(_D20_ONLY.intersection(fields)) + 2 * bool(_TOUCH.match(fields.get(Stat.ARMOR_CLASS, "")))
    signs += bool(_D20_HIT_DICE.search(fields.get(Stat.HIT_DICE, "")[:100]))
    return signs >= 2 and len(fields.keys() & {*_OPENING, *_D20_ONLY}) >= 2
