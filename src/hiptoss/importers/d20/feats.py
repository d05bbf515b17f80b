"""This module puts a creature's feats on his sheet, or in his notes if the rules do not use them."""

import re
from functools import cache

from hiptoss.importers.d20.abilities import note_on
from hiptoss.importers.model import FoundCreature
from hiptoss.rulebook import builtin

_NEXT_LINE = re.compile(r"(?<=[\w)])\n(?!Attack\b|\().*", re.DOTALL)
# Any other feat is counted in his printed figures, or is of no use in a fight.
_FEATS_FOR_NOTES = re.compile(
    r"\b(?:power attack|cleave|combat (?:reflexes|expertise)|dodge|mobility|spring attack|flyby|awesome blow"
    r"|(?:improved|greater) (?:trip|disarm|feint|sunder|bull rush|overrun|grapple)|whirlwind attack|snatch"
    r"|(?:point.blank|precise|rapid) shot|manyshot|deadly aim|vital strike|stunning fist|deflect arrows"
    r"|blind.fight|diehard|two-weapon|\w+ critical\b(?<!improved critical)|critical focus|spirited charge"
    r"|step up|lunge|brawl|martial arts|arcane strike|dazzling display|\w+ style|trample|ride-by)",
    re.IGNORECASE,
)


@cache
def known_feats() -> dict[str, re.Pattern[str]]:
    """Returns the feats of plain d20 only, as a namesake of a martial-arts feat would be another feat."""
    names = [feat.name for feat in builtin("d20").feats.values()]
    return {name: re.compile(rf"\b{re.escape(name.lower())}b?\b") for name in names}  # B marks a bonus feat


def read_feats(found: FoundCreature, printed: str) -> None:
    if feats := [name for name, pattern in known_feats().items() if pattern.search(printed.lower())]:
        found.keys["feats"] = feats


def note_feats(found: FoundCreature, feats: list[str]) -> None:
    """Notes the feats that are used in a fight, but not by these rules."""
    played = tuple(name.lower() for name in found.keys.get("feats", []))
    # After the last one may come the next line of the page.
    feats = [*feats[:-1], *(_NEXT_LINE.sub("", last) for last in feats[-1:])]
    feats = [feat for feat in (" ".join(feat.split()) for feat in feats) if _FEATS_FOR_NOTES.search(feat)]
    noted = found.keys.get("notes", [])  # some blocks list feats among the special attacks too
    if feats := [feat for feat in feats if not feat.lower().startswith(played) and feat.lower() not in noted]:
        found.note(note_on("feats", ", ".join(feats)))
