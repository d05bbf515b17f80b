"""This module reads the name, the head count and the size, which come before a block's fields."""

import re
from typing import NamedTuple

from hiptoss.core.limits import MAX_NAME_LENGTH
from hiptoss.importers.text_lines import TextLine
from hiptoss.rulebook.vocabulary import SIZES

_SIZE = rf"({'|'.join(SIZES)})(?:-sized?)?"
_TYPES = (
    "aberration|animal|beast|construct|deathless|dragon|elemental|fey|giant|humanoid|magical beast"
    "|monstrous humanoid|ooze|outsider|plant|shapechanger|undead|vermin"
)
_WORD_START = r"(?:\b|(?<=[a-z])(?=(?-i:[A-Z])))"  # a paste may glue a heading to the line below it
SIZE_AND_TYPE = re.compile(rf"{_WORD_START}{_SIZE}[ /,]{{1,3}}(?:{_TYPES})\b", re.IGNORECASE)
_TYPE_AND_SUBTYPES = re.compile(
    rf"{_SIZE}[ /,]{{1,3}}(?:[a-z]+ )??({_TYPES})\b(?: ?[(\[]([^()]{{1,100}})[)\]])?", re.IGNORECASE
)
_SIZE_ALONE = re.compile(rf"(?:^|\bsize(?:/type)?:? |[;:] |\b(?:[LNC][GNE]|N) ){_SIZE}\b", re.IGNORECASE)
_SIZE_LABEL = re.compile(r"(?:size(?: ?/ ?| and )type|size|type):?$|(?<!\S)(?:[LNC][GNE]|N)$", re.IGNORECASE)
_RATING = re.compile(r"(?:CR|\bcr):? ?(?:\d|-)")
_CLASSES = re.compile(r"(?:[-\w]+ )?(?:fe)?male [^:]*\d:$", re.IGNORECASE)  # "Male elf rogue 5:"
_NAME_AND_COLON = re.compile(r"(?!size|type|name|source|xp)([^:;]{1,90}):(?: |$)", re.IGNORECASE)
_NO_NAME = re.compile(
    r"(?:xp|source|size|type|cr|male|female|always|usually|often)\b|.*(?:[.!?:;]|[a-z] \d+)$", re.IGNORECASE
)
_UNDER_NAME = re.compile(  # "XP 400", or his race and classes
    r"(?:xp|source|male|female)\b[^.]*$|[-a-z]+ [-a-z ()]+ \d{1,2}(?:/[^.]*| \([^.]*)?$", re.IGNORECASE
)
_AROUND_NAME = re.compile(r"^(?:name: |creature: |srd:)| ?\[\w+\]$| \(3\.5e \w+\)$", re.IGNORECASE)
# His race and classes: ", male human War1", ": Human Ftr2/Rog1" or " (Strong Ordinary 1/Tough Ordinary 1)".
_AFTER_NAME = re.compile(
    r"[,:] (?:fe)?male\b.*|[,:] [a-z][-a-z/ ]* ?\d{1,2}\b(?!-).*"
    r"|(?<=\S) \([a-z][-a-z ]+ \d{1,2}(?:/[^()]*)?\)",
    re.IGNORECASE,
)
_COUNT_IN_BRACKETS = re.compile(r" ?\([x×]?(\d{1,3})\)")
_HEAD_COUNT = re.compile(r"(\d{1,3}) ?[x×]? (\D.*)|(.*?) [x×] ?(\d{1,3})")
_SENTENCE = re.compile(r"^.*[a-z)]{3}[.!?] ")
_TITLE_WITHIN = 7  # lines of the first field
_MAX_WORDS = 9


class BlockHeader(NamedTuple):
    name: str  # empty if there is none
    head_count: int | None
    line: int | None
    sure: bool  # False if the name was not where names are


def find_size(head: list[TextLine]) -> str | None:
    near = [line.text for line in head[-_TITLE_WITHIN:]]
    if with_type := SIZE_AND_TYPE.findall(" ".join(near)):
        return str(with_type[-1]).lower()
    alone = [
        size for text in near[-2:] if not _RATING.search(text[-8:]) for size in _SIZE_ALONE.findall(text)
    ]
    return str(alone[-1]).lower() if alone else None


def find_types(text: str) -> list[str]:
    """Returns the type and the subtypes in the last phrase like `Large undead (cold, incorporeal)`."""
    phrases = _TYPE_AND_SUBTYPES.findall(text.lower())
    return [phrases[-1][1], *filter(None, map(str.strip, phrases[-1][2].split(",")))] if phrases else []


def read_header(head: list[TextLine]) -> BlockHeader:
    title = _before_rating(head) or _before_colon(head) or _above_size(head)
    sure = title is not None
    title = title or _nearest_heading(head)
    if title is None:
        return BlockHeader("", None, None, sure=False)
    name = _AROUND_NAME.sub("", _SENTENCE.sub("", title.text[-2 * MAX_NAME_LENGTH :])).strip(" :;,-")
    name, count = name.removesuffix("(").strip(), None
    if in_brackets := _COUNT_IN_BRACKETS.search(name):
        name, count = name.replace(in_brackets[0], "", 1), int(in_brackets[1])
    name = _AFTER_NAME.sub("", name).strip(" :;,")
    if group := _HEAD_COUNT.fullmatch(name):
        name, count = group[2] or group[3], int(group[1] or group[4])
    if len(words := name.split()) > _MAX_WORDS:
        name, sure = " ".join(words[-_MAX_WORDS:]), False
    return BlockHeader(name[: MAX_NAME_LENGTH - 4].strip(), count, title.number, sure)


def _before_rating(head: list[TextLine]) -> TextLine | None:
    """Finds the name in `Ogre CR 3` or `Ogre: CR 3; Large giant`."""
    for at in reversed(range(len(head))[-_TITLE_WITHIN:]):
        if rating := _RATING.search(head[at].text):
            before = head[at].text[: rating.start()].strip()
            if at and before.count(")") > before.count("("):  # the title began on the line above
                before = f"{head[at - 1].text} {before}"
            if before and not _CLASSES.match(before):
                return head[at]._replace(text=_without_size(before))
            above = [line for line in head[:at] if not _CLASSES.match(line.text)]
            return _above_size(above) or (head[at]._replace(text=before) if before else None)
    return None


def _without_size(title: str) -> str:
    """Finds the name in `Ghouls (6) Medium undead;`, but keeps the whole of `Large Elemental`."""
    name = title.partition(";")[0] if title.endswith(";") else title
    size = SIZE_AND_TYPE.search(name)
    is_apart = size and size.start() and (title.endswith(";") or size[0].split()[-1].islower())
    return name[: size.start()] if size and is_apart else name


def _before_colon(head: list[TextLine]) -> TextLine | None:
    """Finds the name in `Trooper: Human Thug 4;`, where the fields follow on."""
    if head and head[-1].text.endswith((";", ":", ",")):
        for line in reversed(head[-3:]):
            if name := _NAME_AND_COLON.match(line.text):
                return line._replace(text=name[1])
    return None


def _above_size(head: list[TextLine]) -> TextLine | None:
    """Finds the name just before `Large Giant`, or just before the fields if no size is printed."""
    above = list(head)
    for at in reversed(range(len(head))[-3:]):
        if sizes := [*SIZE_AND_TYPE.finditer(head[at].text)]:
            above = [*head[:at], head[at]._replace(text=head[at].text[: sizes[-1].start()].strip())]
            break
    while above and (bare := _SIZE_LABEL.sub("", above[-1].text).strip()) != above[-1].text:
        above[-1] = above[-1]._replace(text=bare)
    above = [line for line in above if line.text and not _SIZE_LABEL.fullmatch(line.text)]
    while len(above) > 1 and not above[-1].heading and _UNDER_NAME.match(above[-1].text):
        above.pop()
    if not above or not (above[-1].heading or _may_be_name(_SENTENCE.sub("", above[-1].text[-200:]))):
        return None
    # A race is headed "Orc", and its table "Orc, 1st-Level Warrior".
    if len(above) > 1 and not above[-1].heading and above[-1].text.startswith(f"{above[-2].text},"):
        return above[-2]
    return above[-1]


def _nearest_heading(head: list[TextLine]) -> TextLine | None:
    marked = [line for line in head if line.heading] or [line for line in head if line.bold]
    names = [line for line in marked or head if _may_be_name(line.text)]
    return names[-1] if names else None


def _may_be_name(text: str) -> bool:
    return len(text.split()) <= _MAX_WORDS and any(map(str.isalpha, text)) and not _NO_NAME.match(text)
