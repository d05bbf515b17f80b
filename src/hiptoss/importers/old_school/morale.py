"""This module reads a morale score."""

import re

from hiptoss.core.text import quoted
from hiptoss.importers.model import FoundCreature

_MORALE = re.compile(r"(?:(?P<word>[a-z -]{3,20}) \()?(?P<score>\d\d?)(?P<range>-\d\d?)?(?![\d%]|d\d)\)?")
_NEVER_FLEES = re.compile(r"n/?a|-|none|nil|fearless|")


def read_morale(found: FoundCreature, printed: str, *, is_2d10: bool = False) -> None:
    """Reads a score for 2d6. AD&D's second edition rolls 2d10, so its score is scaled to the same odds."""
    text = printed.lower()
    morale = _MORALE.match(text)
    score = int(morale["score"]) if morale else 0
    if not morale or not 2 <= score <= 20:
        if not _NEVER_FLEES.fullmatch(text):
            found.note(f"Morale: {printed}")
        return
    if score > 12 or is_2d10 or morale["word"]:
        found.keys["morale"] = round(0.6 * score + 0.4)
        found.remark(
            "worked out",
            "morale",
            f"a morale of {found.keys['morale']} on 2d6, from {quoted(printed)} on 2d10",
        )
    else:
        found.keys["morale"] = score
    if (morale["range"] and not morale["word"]) or not re.fullmatch(r"\W*(?:al \w+)?", text[morale.end() :]):
        found.note(f"Morale: {printed}")
