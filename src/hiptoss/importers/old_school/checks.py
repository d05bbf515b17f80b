"""This module checks a creature's figures against each other, and doubts those that do not add up."""

from hiptoss.core.text import quoted
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.old_school.hit_dice import HitDice

UNARMORED = 10  # the worst descending AC, and the worst usual ascending one
THAC0_PLUS_BONUS = BOTH_ACS = 19  # what the two forms of each figure add up to in B/X
TWO_FORMS_ADD_UP_TO = (19, 20)  # in one game or another


def check_figures(found: FoundCreature, hit_dice: HitDice | None, printed: str) -> None:
    """Checks the two forms of AC and of attack, and what the Hit Dice allow. `printed` is their text."""
    keys = found.keys
    for up, down, what in (
        ("ac", "descending_ac", "armor classes"),
        ("base_attack", "thac0", "attack figures"),
    ):
        if up in keys and down in keys and keys[up] + keys[down] not in TWO_FORMS_ADD_UP_TO:
            found.doubt(
                up, f"the {what} {keys[down]} and [{keys[up]}] disagree, and the ascending one counts"
            )
    if not hit_dice or hit_dice.is_least:
        return
    if hit_dice.span and "hp" in keys:
        least, most = max(1, hit_dice.span[0]), hit_dice.span[1]
        points = keys.get("hp_each") or [keys.get("max_hp", keys["hp"])]
        if wrong := [each for each in points if not least <= each <= max(1, most)]:
            found.doubt("hp", f"Hit Dice {quoted(printed)} give {least} to {most} hit points, not {wrong[0]}")
    if "base_attack" in keys or "thac0" in keys:
        key = "base_attack" if "base_attack" in keys else "thac0"
        bonus = keys[key] if key == "base_attack" else THAC0_PLUS_BONUS - keys[key]
        # No game gives less than a magic-user gets, or much more than 1 for each die.
        if not min(5, (hit_dice.level - 2) // 4) <= bonus <= hit_dice.level + 4:
            found.doubt(key, f"an attack bonus of {bonus:+} does not fit Hit Dice {quoted(printed)}")
