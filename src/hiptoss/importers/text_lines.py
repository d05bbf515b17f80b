"""The readers work on lines whose markup and typography have been taken off."""

import re
from typing import NamedTuple


class TextLine(NamedTuple):
    number: int  # in the file, from 1; the lines made of one line of HTML share it
    text: str  # empty for a blank line or a rule; a table row's cells are joined by spaces
    heading: int = 0  # the level of a heading, from 1
    bold: bool = False  # the whole line is in bold
    cells: tuple[str, ...] = ()  # of a table row, empty ones included


# Not NFKC, which would turn 1d6² into 1d62 and 2½ into 21/2.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹣－\x96\x97", "-")
    | dict.fromkeys("‘’ʼ′", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff⁰¹²³⁴⁵⁶⁷⁸⁹ᴮ†‡", "")
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | {"½": " 1/2", "⅓": " 1/3", "¼": " 1/4", "¾": " 3/4", "⅙": " 1/6", "⅛": " 1/8", "⁄": "/"}
    | {"✕": "×", "⨯": "×", "＋": "+"}
    | {"\uf0b4": "×", "\uf0d7": "×", "\uf02b": "+", "\uf02d": "-"}  # where the Symbol font keeps them
)
_HYPHENATED = re.compile("\xad$")  # a soft hyphen shows where it has broken a word
_MISDECODED = re.compile("â€[“”™‘]|âˆ’|Ã—|Â[\xa0½]")  # UTF-8 that has been through Windows-1252
# A PDF may leave a space within or after a ligature, as in "f lat" and "Refl ex", or in dice, as in "2d 6".
_STRAY_SPACE = re.compile(
    r" (?:(?<=[ﬁﬂﬃﬄ] )(?=[a-z])|(?<=(?<![\w'-])f )(?=[il][a-z])|(?<=(?<![\w-])f[il] )(?=[a-z])"
    r"|(?<=[Rr]ef )(?=lex)|(?<=[Rr]efl )(?=ex)|(?<=\dd )(?=\d))"
)
_DASHES = re.compile(r"--+")  # pandoc's way to write a long one


def normalize_text(text: str) -> str:
    """Returns the text with plain letters, dashes and quotes, and single ordinary spaces."""
    text = _STRAY_SPACE.sub("", text)
    if not text.isascii():
        text = _MISDECODED.sub(lambda garbled: garbled[0].encode("cp1252").decode(), text)
        text = _HYPHENATED.sub("-", text).translate(_TYPOGRAPHY)
    return " ".join(_DASHES.sub("-", text).split())


def row(number: int, cells: list[str]) -> TextLine:
    """Returns the line for one row of a table."""
    return TextLine(number, " ".join(filter(None, cells)), cells=tuple(cells))
