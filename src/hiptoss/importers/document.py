"""A document is a file or a paste, decoded once for all the readers."""

import re
from dataclasses import dataclass
from functools import cached_property

from hiptoss.core.files import file_error, plain_text, text_from_bytes
from hiptoss.importers import html_text, markdown_text
from hiptoss.importers.text_lines import TextLine

MAX_BYTES = 32_000_000
MAX_LINES = 2_000_000
_DEEPEST_PAGE = 5000
_ZIP = b"PK\x03\x04"
_COLOR_CODE = re.compile(rb"\x1b\[[0-9;]{0,40}m")  # in text that was saved from a terminal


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
        pasted = isinstance(data, str)
        data = data.encode(errors="replace") if isinstance(data, str) else data
        if data.startswith(_ZIP):
            return cls(data, "", source)
        plain = _COLOR_CODE.sub(b"", data)
        text = plain_text(plain.decode(), source) if pasted else text_from_bytes(plain, MAX_BYTES, source)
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
