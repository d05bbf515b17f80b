"""This module reads plain text and Markdown alike, because a paste is often half of each."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from hiptoss.importers.text_lines import TextLine, normalize_text, row

_QUOTED = re.compile(r"(?: {0,3}>)+ ?")
_HEADING = re.compile(r"(#{1,6}) ")
_BULLET = re.compile(r"[-*•] +(?=[^\W\d]|[*\[])")
_BOLD = re.compile(r"(\*\*|__|''')[^*_]+\1:?")
_PIPE = re.compile(r"(?<!\\)\|")
_ENTITY = re.compile(r"&#?\w{1,8};")
_MAX_COLUMNS = 30
_RULE_MARKS = "-=_*|:+ \t"

# Each pattern stops at the next mark that could begin it again, so that a long line takes linear time.
_MARKUP = (
    ("[[", re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]"), r"\1"),
    ("](", re.compile(r"!?\[([^\[\]]*)\]\((?![-+]?\d)(?:[^()]|\([^()]*\))*+\)"), r"\1"),
    ("{", re.compile(r"\{[#.][^{}]*\}"), ""),
    ("^", re.compile(r"\[\^\w{1,9}\]|\^(?!st|nd|rd|th)[\w,]{1,3}\^"), ""),
    ("<", re.compile(r"<sup>(?!st|nd|rd|th)[^<>]*</sup>", re.IGNORECASE), ""),
    ("<", re.compile(r"<br ?/?>", re.IGNORECASE), " "),
    ("<", re.compile(r"</?[A-Za-z][^<>]*>"), ""),
    ("\\", re.compile(r"\\(?=[^\w\s]|_| |$)"), ""),
    ("*", re.compile(r"(?<!\d)\*|\*(?!\d)"), ""),
    ("_", re.compile(r"(?<![^\W_])_|_(?![^\W_])"), ""),
    ("''", re.compile(r"'''|(?<!\d)''"), ""),
)


def lines(text: str) -> Iterator[TextLine]:
    """Yields each line of the text without its markup."""
    raws = [*text.split("\n"), ""]
    columns: list[int] = []  # where each begins, in a table that is laid out with spaces
    for number, (raw, below) in enumerate(pairwise(raws), 1):
        if _is_rule(raw):
            columns = _columns(raw) if below.strip() else []
            if "|" not in raw:
                yield TextLine(number, "")
        elif not raw.strip():
            yield TextLine(number, "")
        elif laid_out := (columns or (_columns(below) if _is_rule(below) else [])):
            cells = _cut(raw, laid_out)
            yield row(number, cells) if cells else _line(number, raw, below)
        else:
            yield _line(number, raw, below)


def _line(number: int, raw: str, below: str) -> TextLine:
    if quote := _QUOTED.match(raw):
        raw = raw[quote.end() :]
    bare = raw.strip()
    if "|" in bare and (bare.startswith("|") or " | " in bare):
        cells = _PIPE.split(bare.removeprefix("|").removesuffix("|"))
        return row(number, [strip_markup(cell) for cell in cells])
    if heading := _HEADING.match(bare):
        return TextLine(number, strip_markup(bare[heading.end() :].rstrip("#")), len(heading[1]))
    if "\t" in raw.rstrip():
        return row(number, [strip_markup(cell) for cell in raw.rstrip().split("\t")])
    if bullet := _BULLET.match(bare):
        bare = bare[bullet.end() :]
    underlined = below.startswith("===") and _is_rule(below)
    return TextLine(number, strip_markup(bare), int(underlined), bool(_BOLD.fullmatch(bare)))


def strip_markup(text: str) -> str:
    for mark, pattern, replacement in _MARKUP:
        if mark in text:
            text = pattern.sub(replacement, text)
    return normalize_text(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def _is_rule(raw: str) -> bool:
    return not raw.strip(_RULE_MARKS) and len(raw.strip()) >= 3 and raw.strip("| \t") != ""


def _columns(rule: str) -> list[int]:
    starts = [] if rule.strip("- ") else [run.start() for run in re.finditer("-{3,}", rule)]
    return starts if len(starts) > 1 else []


def _cut(raw: str, columns: list[int]) -> list[str]:
    """Returns the cells of a row that is laid out with spaces, or none if it runs across the columns."""
    if len(columns) > _MAX_COLUMNS or any(raw[start - 1 : start].strip() for start in columns[1:]):
        return []
    return [strip_markup(raw[start:end]) for start, end in pairwise([0, *columns[1:], len(raw)])]
