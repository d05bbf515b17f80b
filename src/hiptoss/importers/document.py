"""A document is a file or a paste, decoded once for all the readers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.text import printable
from hiptoss.importers import html_text, markdown_text
from hiptoss.importers.text_lines import TextLine
from hiptoss.sheets.text_files import text_from_bytes

__all__ = ["MAX_BYTES", "Document", "TextLine", "file_error"]

MAX_BYTES = 32_000_000
MAX_LINES = 2_000_000
_DEEPEST_PAGE = 5000
_ZIP = b"PK\x03\x04"
_COLOR_CODE = re.compile(r"\x1b\[[0-9;]{0,40}m")  # in text that was saved from a terminal
_SAMPLE = 100_000  # bytes that are enough to guess an encoding from


@dataclass(frozen=True)
class Document:
    data: bytes  # as it came
    text: str  # decoded, with plain line ends and no color codes; empty for a workbook
    source: str = ""  # a name for messages

    @classmethod
    def of(cls, data: bytes | str, source: str = "") -> "Document":
        """Refuses what is too large, and what is neither text nor a workbook."""
        if len(data) > MAX_BYTES:
            raise file_error(source, "the file is too large", f"The limit is {MAX_BYTES:,} bytes: split it")
        if isinstance(data, str):
            data = data.encode(errors="replace")
        text = "" if data.startswith(_ZIP) else _COLOR_CODE.sub("", _decoded(data, source))
        if text.count("\n") > MAX_LINES:
            raise file_error(source, "the file is too long", f"The limit is {MAX_LINES:,} lines: split it")
        return cls(data, text, source)

    @cached_property
    def lines(self) -> list[TextLine]:
        """Returns the lines of the text without their HTML or Markdown."""
        if not html_text.is_html(self.text):
            return list(markdown_text.lines(self.text))
        if html_text.depth(self.text) > _DEEPEST_PAGE:
            raise file_error(self.source, "the page's tags nest too deeply", "Copy the text from a browser")
        return html_text.lines(self.text)

    def keeping(self, lines: Iterable[TextLine]) -> "Document":
        """Returns the same file with other lines, which is what one reader leaves for the next."""
        rest = Document(self.data, self.text, self.source)
        vars(rest)["lines"] = list(lines)
        return rest


def file_error(source: str, cause: str, fix: str) -> ScenarioError:
    """Returns the error that refuses a whole file."""
    return ScenarioError([Mistake("", cause, fix)], printable(source))


def _decoded(data: bytes, source: str) -> str:
    try:
        return text_from_bytes(data, MAX_BYTES, source)
    except ScenarioError:
        from charset_normalizer import from_bytes  # slow to import, and seldom needed

        guess = from_bytes(data[:_SAMPLE]).best()
        if guess is None:
            raise
        return text_from_bytes(data.decode(guess.encoding, "replace").encode(), MAX_BYTES, source)
