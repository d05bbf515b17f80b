"""This module gathers what is said of a creature beside its figures: named traits, and sentences of prose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hiptoss.importers.old_school.blocks import OldSchoolBlock
from hiptoss.importers.old_school.names import SUBHEADINGS, CreatureTitle, is_title
from hiptoss.importers.text_lines import TextLine

SPECIAL = "Special"
MAX_LINES = 80  # of description under one block
_MAX_LENGTH = 3000  # of one paragraph

_NAMED = re.compile(r"[^\w(]{0,4}([^\W\d][\w '/;-]{0,60}+(?:\([^()]{1,30}\))?): +(\S.*)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[Vv]s\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bft\.) +(?=[A-Z\d])")
_NOTHING = re.compile(r"(?:none|nil|n/a|-|standard|see below|see description)?\.?", re.IGNORECASE)
_SEE_MAIN_ENTRY = re.compile(r"see (?:the )?main entry\.?", re.IGNORECASE)


class Trait(NamedTuple):
    """A trait with no name is one sentence of prose, which may be about anyone."""

    name: str
    text: str

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def listed_traits(block: OldSchoolBlock) -> list[Trait]:
    """Returns the traits that stand among the block's own figures."""
    labels = {"special": SPECIAL, "resistance": "Magic resistance", "type": "Type"}
    traits = [Trait(label, block.values.get(key, "")) for key, label in labels.items()]
    traits = [Trait(name, "; ".join(filter(_says_something, text.split("; ")))) for name, text in traits]
    asides = re.findall(r"\(([^\d()]{10,})\)", block.values.get("ac", ""))
    return [trait for trait in traits if trait.text] + traits_in([*asides, *block.remainders])


def described_traits(
    block: OldSchoolBlock, title: CreatureTitle, lines: Sequence[TextLine], end: int
) -> list[Trait]:
    """Returns the traits in the text around a block. `end` is the row where the next creature begins."""
    above = [*block.above]
    if title.rows_above:
        above = above[len(above) - title.rows_above + 1 :]
    else:  # the name opens the block's own line, and may also head a description
        heads = [at for at, line in enumerate(above) if line.text.lower() == title.name.lower()]
        above = above[heads[-1] + 1 :] if heads else []
    last = min(end, block.row + MAX_LINES)
    # A trait that stands among the figures must not run on into the text under them.
    bottom = min(last, max(block.rows, default=block.row) + 1)
    among = [lines[row] for row in range(block.row + 1, bottom) if row not in block.rows]
    # In an adventure, the next paragraph after a one-line block is about something else.
    is_inline = not title.rows_above and not above and len(block.rows) < len(block.values)
    return [
        *traits_below(above),
        *traits_below(among),
        *traits_below(lines[bottom:last], is_inline=is_inline),
    ]


def traits_below(lines: Sequence[TextLine], *, is_inline: bool = False) -> list[Trait]:
    return traits_in(_paragraphs(lines, is_inline=is_inline))


def traits_in(paragraphs: Iterable[str]) -> list[Trait]:
    traits: list[Trait] = []
    for paragraph in paragraphs:
        if not (named := _NAMED.fullmatch(paragraph)):
            traits += [Trait("", sentence) for sentence in sentences(paragraph) if sentence]
        elif _says_something(named[2]):
            traits.append(Trait(named[1].strip(), named[2]))
    return traits


def with_main_entries(traits: list[Trait], earlier: dict[str, str]) -> Iterator[Trait]:
    """Replaces "See main entry" with what an earlier entry says of it, as Old-School Essentials does."""
    for trait in traits:
        if _SEE_MAIN_ENTRY.fullmatch(trait.text):
            yield from (Trait(name, earlier.get(name.lower(), trait.text)) for name in trait.name.split("; "))
        else:
            yield trait


def named_texts(lines: Iterable[TextLine]) -> dict[str, str]:
    """Returns the text of each named trait in some lines, by its name in lower case."""
    named = filter(None, (_NAMED.fullmatch(line.text[:_MAX_LENGTH]) for line in lines if ": " in line.text))
    return {each[1].lower(): each[2] for each in named if not _SEE_MAIN_ENTRY.fullmatch(each[2])}


def _says_something(text: str) -> bool:
    return not _NOTHING.fullmatch(text)


def _paragraphs(lines: Sequence[TextLine], *, is_inline: bool = False) -> Iterator[str]:
    """Joins wrapped lines, up to the next heading or title."""
    paragraph, has_gap = "", False
    for line in lines:
        text = line.text[:_MAX_LENGTH]
        if text.lower().strip(":") in SUBHEADINGS or line.cells or text.startswith("```"):
            text = ""
        elif line.heading or (
            is_title(text) and ". " not in text and not line.bold and paragraph[-1:] in ("", ".") and has_gap
        ):
            break
        if paragraph.endswith(":") and not text:  # a trait's name may stand on a line of its own
            continue
        is_named = bool(_NAMED.match(text))
        goes_on = paragraph and text and not is_named and not line.bold and len(paragraph) < _MAX_LENGTH
        if goes_on and not paragraph.endswith("."):
            paragraph = paragraph[:-1] + text if re.search(r"[a-z]-$", paragraph) else f"{paragraph} {text}"
            continue
        if is_inline and has_gap and text and not is_named:
            break
        yield paragraph
        paragraph, has_gap = text, not text or (has_gap and is_inline)
    yield paragraph
