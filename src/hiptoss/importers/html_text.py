"""This module breaks a web page, or a piece of one, into lines as a browser would."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hiptoss.importers.text_lines import TextLine, normalize_text, row

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {*_HEADINGS, "p", "div", "br", "hr", "li", "dt", "pre", "table", "caption", "tr", "td", "th"}
_BLOCKS |= {"ul", "ol", "dl", "section", "article", "blockquote", "header", "footer", "center"}
_UNSEEN = ["head", "script", "style", "nav", "noscript", "template", "select", "svg"]
_NEVER_NESTED = {"br", "hr", "img", "input", "link", "meta", "col", "p", "li", "dt", "dd", "tr", "td", "th"}
_ORDINALS = ("st", "nd", "rd", "th")
_MAX_SPAN = 30
_MAX_BREAKS_IN_CELL = 3  # a cell with more is page layout, and holds a whole block

_OPENING = re.compile(rf"<(?:{'|'.join(sorted(_BLOCKS))})(?=[\s/>])", re.IGNORECASE)
_BEGINS_WITH_TAG = re.compile(r"\s*<(?:[!?]|[a-z]\w*[\s/>])", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([A-Za-z]\w*)")
_TABLE_ROW = re.compile(r"</tr>", re.IGNORECASE)


def is_html(text: str) -> bool:
    """Tells HTML from Markdown, which may hold a stray tag too and must keep its line ends."""
    if _TABLE_ROW.search(text):
        return True
    return bool(_BEGINS_WITH_TAG.match(text) and _OPENING.search(text)) and "**" not in text[:2000]


def depth(text: str) -> int:
    """Estimates how deep the tags nest. The parser's time grows with the square of that."""
    deepest = open_tags = 0
    for tag in _TAG.finditer(text):
        if tag[2].lower() not in _NEVER_NESTED:
            open_tags = max(0, open_tags + (-1 if tag[1] else 1))
            deepest = max(deepest, open_tags)
    return deepest


def lines(text: str) -> list[TextLine]:
    page = LexborHTMLParser(_numbered(text))
    page.strip_tags(_UNSEEN)
    builder = _LineBuilder()
    if page.body:
        builder.read(page.body)
    return builder.lines


def _numbered(text: str) -> str:
    """Marks each block with its line, because the parser forgets where a tag stood."""
    return "\n".join(
        _OPENING.sub(rf'\g<0> data-line="{number}" ', line + " ") if "<" in line else line
        for number, line in enumerate(text.split("\n"), 1)
    )


class _LineBuilder:
    """A builder gathers runs of text until a block begins or ends."""

    def __init__(self) -> None:
        self.lines: list[TextLine] = []
        self._runs: list[str] = []
        self._number = 1
        self._heading = 0
        self._all_bold = True

    def read(self, root: LexborNode) -> None:
        # A stack, since a page may nest deeper than Python recurses. None closes a block.
        stack: list[tuple[LexborNode | None, bool, bool]] = [(None, False, False), (root, False, False)]
        while stack:
            node, bold, preformatted = stack.pop()
            if node is None:
                self._end_line()
            elif node.tag == "-text":
                self._add(node.text_content or "", bold, preformatted)
            elif node.tag != "sup" or node.text() in _ORDINALS:
                if node.tag in _BLOCKS:
                    self._begin(node)
                    if node.tag == "tr" and (cells := _cells(node)):
                        self.lines.append(row(self._number, cells))
                        continue
                    stack.append((None, False, False))
                elif node.tag == "dd":
                    self._runs.append(" ")
                bold, preformatted = bold or node.tag in ("b", "strong"), preformatted or node.tag == "pre"
                stack += [(child, bold, preformatted) for child in [*node.iter(include_text=True)][::-1]]

    def _add(self, text: str, bold: bool, preformatted: bool) -> None:
        first, *further = text.split("\n") if preformatted else [text]
        self._runs.append(first)
        self._all_bold &= bold or not text.strip()
        for line in further:
            self._end_line()
            self._number += 1
            self._runs.append(line)
            self._all_bold = bold

    def _begin(self, block: LexborNode) -> None:
        self._end_line()
        self._number = max(self._number, _number_in(block, "data-line"))
        self._heading = _HEADINGS.get(block.tag or "", 0)
        if block.tag in ("p", "table", "hr") and self.lines and self.lines[-1].text:
            self.lines.append(TextLine(self._number, ""))

    def _end_line(self) -> None:
        if text := normalize_text("".join(self._runs)):
            self.lines.append(TextLine(self._number, text, self._heading, self._all_bold))
        self._runs, self._heading, self._all_bold = [], 0, True


def _cells(tr: LexborNode) -> list[str]:
    """Returns a row's cells, or none if it only lays out the page. A wide cell fills each of its columns."""
    cells: list[str] = []
    for cell in tr.iter():
        runs, breaks = [], 0
        for node in _inside(cell):
            breaks += node.tag in _BLOCKS
            if node.tag == "table" or breaks > _MAX_BREAKS_IN_CELL:
                return []
            runs.append(" " if node.tag in _BLOCKS else node.text_content or "")
        cells += [normalize_text("".join(runs))] * min(max(1, _number_in(cell, "colspan")), _MAX_SPAN)
    return cells[:1] if len(set(cells)) == 1 else cells


def _inside(cell: LexborNode) -> Iterator[LexborNode]:
    stack = [*cell.iter(include_text=True)][::-1]
    while stack:
        node = stack.pop()
        if node.tag != "sup" or node.text() in _ORDINALS:
            yield node
            stack += [*node.iter(include_text=True)][::-1]


def _number_in(node: LexborNode, attribute: str) -> int:
    value = node.attributes.get(attribute) or ""
    return int(value) if value.isdecimal() and len(value) < 10 else 0
