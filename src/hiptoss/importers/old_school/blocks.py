"""This module finds where each block begins and ends, and which words are the value of each label."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from hiptoss.importers.old_school.labels import ARMOR, OldSchoolLabel, find_labels, key_of
from hiptoss.importers.text_lines import TextLine

MAX_VALUE_LENGTH = 400
_MAX_STRAY_LINES = 4  # between two labels of one block
_MAX_LINES_ABOVE = 60  # in which a name is looked for
_ONCE_EACH = {"name", "ac", "aac", "dac", "hd", "hp", "thac0", "attacks", "damage"}

_OTHER_LABEL = re.compile(r"[^\W\d][\w ./'-]{0,30}:(?: |$)|% |```")
_FULL_STOP = re.compile(r"(?<![A-Z][a-z])(?<!\b[A-Z])(?<!\bvs)(?<!Mrs)(?<!Int)[.!?] (?=[A-Z\d])")
_UNFINISHED = re.compile(r"(?:[,+/&×(\[]|\w-|\b(?:or|and|by|plus|x))$", re.IGNORECASE)
_TICK_BOXES = re.compile(r"[\d ]*+[☐□❑○][\d ☐□❑○]*+")
_LISTS = {"special", "attacks", "damage", "save", "name", "hp"}  # values that may hold a semicolon
_FURTHER_WORDS = re.compile(r"; (?![A-Z]{1,2}\d\d?$)(?![^()]*\))|(?<=\d), (?=[a-z]{3})(?![^()]*\))")
_SCORES = re.compile(r"; (?=(?:Str|STR) \d)")  # they follow any label, and have none of their own
_ABOUT_THEM = re.compile(r"(?<=\. )(?:They|It|He|She|Their|Its)\b(?:vs\.|[^.])*\.?")
_BRACKET = re.compile(r"[()\[\]]")


@dataclass
class OldSchoolBlock:
    """A block is one creature's text, cut up by its labels."""

    line: int
    lead: str  # what stands before its first label, on the same line
    above: Sequence[TextLine]  # back to the block before
    values: dict[str, str] = field(default_factory=dict)  # by the key of each label
    spellings: set[str] = field(default_factory=set)
    row: int = 0  # the index of its first line
    rows: set[int] = field(default_factory=set)  # of all the lines that hold its figures
    remainders: list[str] = field(default_factory=list)  # the words that follow a value on its line


class _FieldText(NamedTuple):
    """This is a label with the text from there to the next label."""

    label: OldSchoolLabel
    row: int  # the index of the line that its value begins on
    pieces: list[str]  # one for each line


def find_blocks(lines: Sequence[TextLine]) -> Iterator[OldSchoolBlock]:
    """Yields every run of labels that belong together, be it a creature or not."""
    text = "\n".join(line.text for line in lines)
    starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
    before = None
    for run in _runs(_entries(text, starts, lines), lines):
        if len(run) == 1:  # a word of prose, which must not hide the heading above it
            continue
        first = run[0].label
        row = bisect_right(starts, first.start) - 1
        if before and before.row == row and len(before.pieces) == 1:
            lead = _after_block(before.pieces[0][-MAX_VALUE_LENGTH:])
        else:
            lead = text[max(starts[row], first.start - MAX_VALUE_LENGTH) : first.start]
        top = max(before.row + 1 if before else 0, row - _MAX_LINES_ABOVE)
        block = OldSchoolBlock(lines[row].number, _FULL_STOP.split(lead)[-1].strip(), lines[top:row], row=row)
        for entry in run:
            _add(block, entry, lines[entry.row].text, is_last=entry is run[-1])
        yield block
        before = run[-1]


def _add(block: OldSchoolBlock, entry: _FieldText, line: str, *, is_last: bool) -> None:
    """Gives the block a label's value, and keeps the words after that value for his traits."""
    key = entry.label.key
    value, remainder, height = _value(entry, is_last=is_last)
    block.spellings.add(entry.label.spelling)
    # A label may also turn up in a trait below the figures, such as "Leader: has hp 30".
    is_in_trait = (
        entry.row > block.row and _OTHER_LABEL.match(line) and not key_of(line.partition(":")[0].lstrip("% "))
    )
    special = value if key == "special" else ""
    if more := (_SCORES if key in _LISTS else _FURTHER_WORDS).search(value):
        value, words = value[: more.start()], value[more.end() :]
        if is_last and not words.endswith(":") and not is_in_trait:
            special = words
        else:
            remainder = f"{words}. {remainder}"
    if remainder.startswith((")", "]")):  # the prose around a block in brackets is seldom about the creature
        remainder = " ".join(_ABOUT_THEM.findall(remainder))
    if (key == "special" or key not in block.values) and not is_in_trait:
        block.rows.update(range(entry.row, entry.row + height))
        block.remainders += filter(None, [remainder.strip(" .,;")])
    if special:
        block.values["special"] = f"{block.values.get('special', '')}; {special}"[: 4 * MAX_VALUE_LENGTH]
    block.values.setdefault(key, value)


def _entries(text: str, starts: Sequence[int], lines: Sequence[TextLine]) -> Iterator[_FieldText]:
    def entry(label: OldSchoolLabel, end: int) -> _FieldText:
        return _FieldText(label, bisect_right(starts, label.end) - 1, text[label.end : end].split("\n"))

    last = None
    found = [*find_labels(text)]
    for label, following in zip(found, [*(label.start for label in found[1:]), len(text)], strict=False):
        if lines[bisect_right(starts, label.start) - 1].heading and label.key not in {"ac", "hd"}:
            continue
        if last and _is_aside(text, last.end, label.start, following):
            continue
        if label.key == "hd" and label.before.isdigit() and label.end == following:
            continue  # the end of a name, as in "Swarm, 2 HD: AC 7"
        if last and last.key == "special" and _is_in_a_sentence(text, last, label):
            continue
        if last:
            yield entry(last, label.start)
        last = label
    if last:
        yield entry(last, len(text))


def _is_aside(text: str, value: int, label: int, following: int) -> bool:
    """Tells whether a label stands in brackets within another's value: `AC 5 (AC 7 from behind)`."""
    if label - value > MAX_VALUE_LENGTH:
        return False
    is_open = text.rfind("(", value, label) > text.rfind(")", value, label)
    return is_open and text.find(")", label, following) >= 0


def _is_in_a_sentence(text: str, last: OldSchoolLabel, label: OldSchoolLabel) -> bool:
    """Tells whether a label is a word of the value before it, as in `Special: cannot move in daylight`."""
    is_on_its_line = label.start - last.end < MAX_VALUE_LENGTH and "\n" not in text[last.end : label.start]
    return is_on_its_line and not label.has_colon and text[label.start].islower() and label.before != ";"


def _runs(entries: Iterator[_FieldText], lines: Sequence[TextLine]) -> Iterator[list[_FieldText]]:
    """Groups labels into blocks. A repeated label is the next block's, from the last likely name on."""
    run: list[_FieldText] = []
    seen: set[str] = set()
    titled = 0
    for entry in entries:
        label, cut = entry.label, 0
        has_armor = not seen.isdisjoint(ARMOR)
        if run and (_ends_block(run[-1], label, lines) or (not has_armor and _is_prose(run[-1]))):
            cut = len(run)
        elif run:
            if has_armor and _may_hold_name(run[-1]):
                titled = len(run)
            if _kind(label) in seen:
                cut = titled or (len(run) if label.key in _ONCE_EACH else 0)
        if cut:
            yield run[:cut]
            run, titled = run[cut:], 0
            seen = {_kind(kept.label) for kept in run}
            if label.key in seen & _ONCE_EACH:
                yield run
                run, seen = [], set()
        if run or label.key in _ONCE_EACH or not label.follows_word:
            run.append(entry)
            seen.add(_kind(label))
    if run:
        yield run


def _kind(label: OldSchoolLabel) -> str:
    """Returns what two labels must share for the second to count as a repetition."""
    return label.key if label.key in _ONCE_EACH else label.spelling


def _is_prose(entry: _FieldText) -> bool:
    """Tells whether a sentence ends after a label with no colon, which then was only a word."""
    ends = (piece.rstrip().endswith(".") or _FULL_STOP.search(piece) for piece in entry.pieces)
    return not entry.label.has_colon and any(ends)


def _ends_block(entry: _FieldText, following: OldSchoolLabel, lines: Sequence[TextLine]) -> bool:
    """Tells whether this value is followed by a heading, prose, or the name of another creature."""
    pieces = entry.pieces
    if len(pieces) > _MAX_LINES_ABOVE or len(strays := _unlabeled_lines(entry)) > _MAX_STRAY_LINES:
        return True
    if any(line.heading for line in lines[entry.row + 1 : entry.row + len(pieces)]):
        return True
    if any(stray.endswith(":") or (stray.endswith(".") and stray[0].isupper()) for stray in strays):
        return True
    if (closing := _closing(joined := " ".join(pieces))) is not None:
        # Each one's hit points may follow the brackets that hold the rest.
        return following.key != "hp" or bool(joined[closing + 1 :].strip(" ,;:."))
    *earlier, lead = _FULL_STOP.split(pieces[-1].rstrip())
    if lead.endswith((":", "(", "[")):
        return True
    begins_sentence = bool(earlier) or (len(pieces) > 1 and lead[:1].isupper())
    begins_sentence |= any(map(_OTHER_LABEL.match, pieces[1:]))
    is_prose = begins_sentence and not following.has_colon and following.key in _ONCE_EACH
    return is_prose and not lead.endswith((",", ";", ")"))


def _unlabeled_lines(entry: _FieldText) -> list[str]:
    """Returns the whole lines after a value that no label accounts for."""
    return [
        piece
        for piece in entry.pieces[1:-1]
        if piece and not _TICK_BOXES.fullmatch(piece) and not (_OTHER_LABEL.match(piece) and piece[-1] != ":")
    ]


def _may_hold_name(entry: _FieldText) -> bool:
    strays = _unlabeled_lines(entry)
    return any(
        line in strays and not line[0].islower() and not _is_unfinished(above) and not _is_unfinished(line)
        for above, line in pairwise(filter(None, entry.pieces))
    )


def _is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text.rstrip()[-5:]))


def _closing(text: str) -> int | None:
    """Returns where the bracket closes that a whole block stands in."""
    depth = 0
    for bracket in _BRACKET.finditer(text):
        depth += 1 if bracket[0] in "([" else -1
        if depth < 0:
            return bracket.start()
    return None


def _after_block(text: str) -> str:
    """Returns the end of a line's text, past the value that closes the block before."""
    if (closing := _closing(text)) is not None:
        return text[closing + 1 :].lstrip(" .,;")
    *earlier, last = re.split(r"[.;] ", text)
    return last if earlier else text.partition(" ")[2]


def _value(entry: _FieldText, *, is_last: bool) -> tuple[str, str, int]:
    """Returns a label's value, what follows it on the same line, and how many lines it takes."""
    text, *further = entry.pieces
    height = 1
    for piece in further:
        if len(text) > MAX_VALUE_LENGTH or _OTHER_LABEL.match(piece):
            break
        text = text.rstrip()
        is_open = _is_unfinished(text) or text.count("(") > text.count(")")
        may_end = is_last or (entry.label.key == "morale" and piece and text)
        if may_end and not (is_open or _continues_value(piece)):
            break
        is_split_word = text.endswith("-") and text[-2:-1].isalpha() and piece[:1].islower()
        text = text[:-1] + piece if is_split_word else f"{text} {piece}"
        height += 1
    value = _FULL_STOP.split(text[:MAX_VALUE_LENGTH])[0]
    value = value[: _closing(value)]
    remainder = text[len(value) : 5 * MAX_VALUE_LENGTH]
    value = value.rstrip(" ,;.|(").lstrip(" |")
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1] if is_quoted else value, remainder, height


def _continues_value(line: str) -> bool:
    """Tells whether a line that follows a block's last value is still part of it."""
    if _TICK_BOXES.fullmatch(line):
        return True
    return bool(re.match(r"[a-z(\[+/]|\d+(?:d\d| ?×| [a-z])", line)) and not line.rstrip().endswith(
        (":", "(")
    )
