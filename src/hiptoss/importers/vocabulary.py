"""This module knows what the words of a stat block mean, whichever game it comes from."""

import re

_LIGHT = re.compile(
    r"\b(?:light (?!flail)|short ?sword|hand ?axe|throwing axe|(?:vibro)?dagger|knife|kukri|kama|nunchaku"
    r"|sai\b|siangham|sickle|sap\b|gauntlet|armor spike|starknife|cestus|brass knuckle|dogslicer"
    r"|wakizashi|gladius)"
)


def is_light(name: str) -> bool:
    """Tells whether a weapon can be used in a grapple, which no stat block says."""
    return bool(_LIGHT.search(name.lower()))
