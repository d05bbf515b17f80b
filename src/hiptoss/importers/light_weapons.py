"""The weapons that can be used in a grapple. No stat block says which they are."""

import re

_LIGHT = re.compile(
    r"\b(?:light (?!flail)|short ?sword|hand ?axe|throwing axe|(?:vibro)?dagger|knife|kukri|kama|nunchaku"
    r"|sai\b|siangham|sickle|sap\b|gauntlet|armor spike|starknife|cestus|brass knuckle|dogslicer"
    r"|wakizashi|gladius)"
)


def is_light(name: str) -> bool:
    return bool(_LIGHT.search(name.lower()))
