"""A user's text is escaped so that no spreadsheet takes it for a formula."""

import re

# After a semicolon too, where a spreadsheet that parts cells with them would begin a new one.
_BEFORE_A_FORMULA = r"(?=['\s]*[-+=@－＋＝＠])"
_UNGUARDED = re.compile(rf"(^|;){_BEFORE_A_FORMULA}")
_GUARDED = re.compile(rf"(^|;)'{_BEFORE_A_FORMULA}")
_LONGEST_GUARDED = 5000  # the pattern is slow on a very long run of apostrophes


def escape_formula(text: str) -> str:
    """Puts an apostrophe before whatever a spreadsheet would take for a formula."""
    return _UNGUARDED.sub(r"\1'", text)


def unescape_formula(cell: str) -> str:
    return _GUARDED.sub(r"\1", cell) if "'" in cell and len(cell) <= _LONGEST_GUARDED else cell
