"""This module undoes what spreadsheets do to a cell's text, and keeps them from running it."""

import re
from typing import NamedTuple

from hiptoss.core.text import folded

MAX_COLUMNS = 256
UNCALCULATED = "=?"  # stands for a formula that was saved without its result

# After a semicolon too, where a spreadsheet that parts cells with them would begin a new one.
_BEFORE_A_FORMULA = r"(?=['\s]*[-+=@－＋＝＠])"
_UNGUARDED = re.compile(rf"(^|;){_BEFORE_A_FORMULA}")
_GUARDED = re.compile(rf"(^|;)'{_BEFORE_A_FORMULA}")
_FORCED_TEXT = re.compile(r'="([^"]*)"')
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(rf"\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}|\d\d?[- ](?:{_MONTH})\w*|(?:{_MONTH})\w*[- ]\d+")
_LONGEST_GUARDED = 5000


class RosterRow(NamedTuple):
    line: int  # from 1
    cells: list[str]


def escape_formula(text: str) -> str:
    """Puts an apostrophe before whatever a spreadsheet would take for a formula."""
    return _UNGUARDED.sub(r"\1'", text)


def unescape_cell(cell: str) -> str:
    """Returns what was meant by `'=João` or by `="19-20"`."""
    cell = cell.strip()
    if forced := _FORCED_TEXT.fullmatch(cell):
        return forced[1].strip()
    return _GUARDED.sub(r"\1", cell) if "'" in cell and len(cell) <= _LONGEST_GUARDED else cell


def is_dash(cell: str) -> bool:
    return folded(cell) in ("-", "--", "---", "n/a", "na", "none", "nil")


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(folded(cell)) is not None
