"""This module cuts a text into blocks, one for each creature. Where the lines break does not matter."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hiptoss.importers.d20.labels import D20Label, Stat, find_labels
from hiptoss.importers.text_lines import TextLine

PARAGRAPH = "\f"  # in a value, where a blank line or a heading came; "\n" is where a line ended

_LONGEST_VALUE = 1500
_LONGEST_HEAD = 60  # lines: a description may come between the name and the numbers
_FARTHEST_FIELD = 6000  # characters from the one before, which a long list of spells may take
_MAX_LEADING = 8  # fields of a block that may come before its initiative
_ARMOR_WITHIN = 8  # fields after its initiative, in which a block has its armor class
_LONGEST_PROSE = 30_000  # characters after a block, in which his abilities may be described

_ARMOR = {Stat.ARMOR_CLASS, Stat.DEFENSE}
_OPENING = {Stat.HIT_DICE, Stat.HIT_POINTS, *_ARMOR}
_D20_ONLY = {Stat.INITIATIVE, Stat.REFLEX, Stat.BASE_ATTACK, Stat.VITALITY, Stat.FULL_ATTACK, Stat.CMB}
_D20_ONLY |= {Stat.BASE_AND_GRAPPLE}
# These may be printed more than once, and count only among the numbers, not in the prose after them.
_LISTS = {Stat.SPECIAL_ATTACKS, Stat.SPECIAL_QUALITIES, Stat.DEFENSIVE_ABILITIES, Stat.IMMUNE, Stat.RESIST}
_LISTS |= {Stat.AURA, Stat.WEAKNESSES, Stat.COMBAT_GEAR, Stat.SPELLS, Stat.RANGED}
_ATTACKS = {Stat.ATTACK, Stat.FULL_ATTACK, Stat.MELEE, Stat.RANGED}
_TOUCH = re.compile(r"\d.{0,150}?\b(?:touch(?:\sac)?:?\s?-?\d+\b|flat.{0,2}foot)", re.IGNORECASE | re.DOTALL)
_D20_HIT_DICE = re.compile(r"d\d.{0,60}\(\d[\d,]*\s?hp\)", re.IGNORECASE | re.DOTALL)
_ONLY_NUMBERS = re.compile(  # so that no other creature's name is among them
    r"(?:[-+\d\s/(),;:.d]|plus|and|each|hp|hd|str|ex|con|int|wis|cha|will|ft|squares)*", re.IGNORECASE
)
_ONE_CLAUSE = re.compile(r"[^.:\f]{1,60};\s")  # "hp 13 (now 6); " in a paragraph
_AFTER_TITLE = re.compile(r"CR\s[-\d/]+\s$")
_SENTENCE_END = re.compile(r"(?<!ft)\.(?:\s|$)|\f|S(?i:tatistics\s+Str)")
_CLOSING_BRACKET = re.compile(r"[^()\f]{0,150}\)")
_STRAY_DEFENSE = re.compile(r"[^;\f]{0,60}[;\n\f]\s?([DS]R:?\s\d[^\f]*)")  # "Reach 5 ft.; DR 5/magic"
_CASTER = re.compile(r"(?<=\S)\s(?:[A-Z][a-z]+ ){1,3}\Z")  # the "Wizard" of "Wizard Spells Prepared"
_NEW_SUBJECT = re.compile(r"(?<![,;])\n(?=[A-Z])|(?<!ft)(?<!vs)\.\s(?=[A-Z\d])")
_BROKEN_WORD = re.compile(r"[A-Za-z]-\n[a-z]")
_BROKEN_NUMBER = re.compile(r"(?:\d[-+/]|[-+]?/|\+)\n[-+x×\d]|[A-Za-z]/\n")


class D20Block(NamedTuple):
    """A block is one creature's text, cut up by its labels."""

    head: list[TextLine]  # what comes before the first field, where the name and the size are
    fields: dict[Stat, str]  # as first printed
    text: str  # from the first field to the last
    line: int  # of the first field, in the file
    extent: range  # which of the given lines its fields take up
    prose: str = ""  # from the first field to the next block, with what describes his abilities
    shares_prose: bool = False  # with the other columns of a table
    name: str | None = None  # where the layout leaves no doubt of it
    doubt: str = ""  # about which creature each number belongs to


class _LabeledValue(NamedTuple):
    field: Stat
    start: int
    end: int
    value: str


class _JoinedText:
    """This holds the lines as one text, in which words and numbers that a line end broke are whole."""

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
    """Returns the line with its line end, or without one where it has broken a word or a number."""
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
            prose_end = entries[stop].start if stop < len(entries) else len(page.text)
            prose = page.text[first.start : min(prose_end, last.end + _LONGEST_PROSE)]
            head = page.between(taken_to, first.start)
            yield D20Block(head, fields, text, lines[extent[0]].number, extent, prose)
            taken_to = last.end


def _entries(text: str) -> list[_LabeledValue]:
    """Pairs each label with the text after it. Labels within an aside or a list's brackets are skipped."""
    labels, aside_ends = list[D20Label](), 0
    for label in find_labels(text):
        if label.start < aside_ends or (labels and _is_in_brackets(label, labels[-1], text)):
            continue
        if label.field is Stat.ASIDE:
            end = _SENTENCE_END.search(text, label.end, label.end + _LONGEST_VALUE)
            aside_ends = end.start() if end else label.end
        labels.append(label)
    return [
        _LabeledValue(*label, text[label.end : min(stop, label.end + _LONGEST_VALUE)])
        for label, stop in zip(labels, [*(label.start for label in labels[1:]), len(text)], strict=False)
    ]


def _is_in_brackets(label: D20Label, before: D20Label, text: str) -> bool:
    """Tells whether it is like the AC in `swallow whole (2d6 acid, AC 15, 11 hp)`."""
    if before.field not in _LISTS and before.field not in _ATTACKS:
        return False
    since = text[max(before.end, label.start - 150) : label.start]
    return since.rfind("(") > since.rfind(")") and bool(_CLOSING_BRACKET.match(text, label.start))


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
    if entry.field in (Stat.HIT_DICE, Stat.HIT_POINTS) and _ONE_CLAUSE.fullmatch(entry.value):
        return True
    return entry.field not in _ARMOR and bool(_ONLY_NUMBERS.fullmatch(entry.value))


def _until_next_creature(entries: list[_LabeledValue]) -> list[_LabeledValue]:
    """Cuts the entries off where a description, or a creature from another game, begins."""
    seen = {entries[0].field}
    for at, (before, entry) in enumerate(pairwise(entries), 1):
        has_had = entry.field in seen or {entry.field, Stat.HIT_POINTS} <= {Stat.HIT_DICE, *seen}
        has_had |= entry.field in _ARMOR and bool(seen & _ARMOR)
        in_brackets = before.value.rfind("(") > before.value.rfind(")")  # swallow whole (AC 15, 11 hp)
        if entry.field in _OPENING and has_had and Stat.REFLEX in seen and not in_brackets:
            return entries[:at]
        if entry.start - before.end > _FARTHEST_FIELD:
            return entries[:at]
        seen.add(entry.field)
    return entries


def _fields(entries: list[_LabeledValue]) -> dict[Stat, str]:
    """Returns the value of each label. A repeated list or attack line is joined to the first."""
    fields, in_prose = dict[Stat, str](), False
    for at, (stat, _, _, value) in enumerate(entries):
        in_prose |= stat is Stat.ECOLOGY and Stat.ABILITIES in fields
        if stat in _LISTS and in_prose:
            continue
        if at + 1 == len(entries) and stat in _LISTS:  # what follows may be the next creature's name
            value = _NEW_SUBJECT.split(value, maxsplit=1)[0]
        elif at + 1 < len(entries) and entries[at + 1].field is Stat.SPELLS:
            value = _CASTER.sub("", value)
        if (
            stat is Stat.ATTACK
            and at
            and entries[at - 1].field is Stat.FULL_ATTACK
            and not fields[Stat.FULL_ATTACK]
        ):
            stat = Stat.FULL_ATTACK  # "Full Atk: Atk +7 melee"
        if stat is Stat.OTHER and not in_prose and (stray := _STRAY_DEFENSE.match(value)):
            stat, value = Stat.DEFENSIVE_ABILITIES, stray[1]
        so_far = fields.get(stat)
        if not so_far:
            fields[stat] = value
        elif len(so_far) > _LONGEST_VALUE:
            continue
        elif stat in _ATTACKS:
            if entries[at - 1].field in _ATTACKS and not in_prose:  # some give each attack its own label
                so_far = so_far.rstrip()
                fields[stat] = f"{so_far} {'' if so_far.endswith((' and', ' or')) else 'or '}{value}"
        elif stat in _LISTS:
            first = so_far.strip() if stat is Stat.SPELLS else so_far.strip().partition(PARAGRAPH)[0]
            fields[stat] = f"{first}; {value.lstrip()}"
    return fields


def _is_d20(fields: dict[Stat, str]) -> bool:
    """Asks for two signs of d20, as other games have an armor class, hit points and initiative too."""
    signs = len(_D20_ONLY.intersection(fields)) + 2 * bool(_TOUCH.match(fields.get(Stat.ARMOR_CLASS, "")))
    signs += bool(_D20_HIT_DICE.search(fields.get(Stat.HIT_DICE, "")[:100]))
    return signs >= 2 and len(fields.keys() & {*_OPENING, *_D20_ONLY}) >= 2
