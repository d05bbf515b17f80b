"""These checks compare what was read with the rest of the block, and doubt what does not add up."""

import re
from itertools import pairwise

from hiptoss.core.text import quoted
from hiptoss.importers.attack_totals import attack_totals, weapon_bonus
from hiptoss.importers.d20.attack_text import AttackText
from hiptoss.importers.model import FoundCreature
from hiptoss.rulebook import builtin

_BASE_AC = 10
_LOWEST_BONUS = -8  # on his best attack, as for two weapons, or for one that he is not proficient with
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_PART = re.compile(r"([-+]) ?(\d{1,2})\b")
_HAS_PARTS = re.compile(r"[-+] ?\d+ ?[a-z]|[a-z] [-+]\d")
_BETWEEN_PARTS = re.compile(r",|(?<=[a-z]) (?=[-+]\d+ [a-z])")
_CONDITIONAL = re.compile(r"\b(?:vs|against|when|while|with|if)\b")
_DAMAGE_IN_BRACKETS = re.compile(r"\((?:\d+d\d|\d+[-+)])")


def check_armor(found: FoundCreature, key: str, printed: str) -> None:
    """Checks the armor class against its parts, and its size modifier against his size."""
    armor = found.keys[key]
    for other in ("touch_ac", "flat_footed_ac"):
        if found.keys.get(other, armor) > armor:
            name = other.removesuffix("_ac").replace("_", "-")
            found.doubt(other, f"the {name} AC of {found.keys[other]} is above the AC of {armor}")
    if len(re.findall(r"\btouch:? \d", printed[:200])) > 1 and " or " not in printed[:200]:
        found.doubt(key, "several armor classes are printed: if creatures stood in columns, paste each alone")
    brackets = next((text for text in _BRACKETS.findall(printed[:250]) if _HAS_PARTS.search(text)), "")
    parts = [
        part for part in _BETWEEN_PARTS.split(brackets.partition(";")[0]) if not _CONDITIONAL.search(part)
    ]
    amounts = [_PART.search(part) for part in parts]
    if not brackets or not amounts or not all(amounts):
        return
    numbers = [int(amount[1] + amount[2]) for amount in amounts if amount]
    if (total := _BASE_AC + sum(numbers)) != armor:
        found.doubt(key, f"an AC of {armor} is printed, but its parts add up to {total}")
    for part, number in zip(parts, numbers, strict=True):
        if re.search(r"\bsize\b", part) and number != builtin("d20").sizes[found.keys["size"]].attack:
            found.doubt(
                "size",
                f"his AC has {number:+} for size, which is not that of a {found.keys['size']} creature",
            )


def check_attacks(found: FoundCreature, routines: list[list[AttackText]], main: list[AttackText]) -> None:
    """Checks the attacks against the printed base attack."""
    keys = found.keys
    level, key = keys.get("level"), found.main_attack_key
    if level and keys["base_attack"] > level:
        found.doubt(
            "base_attack", f"a base attack of {keys['base_attack']:+} is too high for {level} Hit Dice"
        )
    for attack in (attack for routine in routines for attack in routine):
        steps = {earlier - later for earlier, later in pairwise(attack.totals)}
        if not steps <= {0, 5}:
            found.doubt(key, f"the totals in {quoted(attack.text)} do not fall by 5 each")
        elif len(set(attack.totals)) > len(attack_totals(keys)) and "flurry" not in attack.name.lower():
            found.doubt(key, f"{quoted(attack.text)} has more attacks than his base attack gives")
    if not main:
        return
    best = max(main, key=lambda attack: attack.totals[0])
    enhancement = int(plus[1]) if (plus := re.search(r"\+(\d)\b", best.name)) else 0
    bonuses = [weapon_bonus(keys, best.totals[0] - enhancement, ranged=by_dex) for by_dex in (False, True)]
    most = 3 + keys["base_attack"] // 2  # what feats, class features and spells may add
    if min(bonuses) > most or bonuses[0] < _LOWEST_BONUS:
        usual = best.totals[0] - bonuses[0]
        text = f"{best.totals[0]:+} is printed for his {best.name.lower() or 'attack'}"
        found.doubt(key, f"{text}, but base attack, Strength and size give {usual:+}")


def check_all_were_read(found: FoundCreature, routines: list[list[AttackText]]) -> None:
    """Doubts each attack that has damage in brackets, and yet could not be read."""
    for attack in (attack for routine in routines for attack in routine):
        is_unread = (
            not attack.totals and _DAMAGE_IN_BRACKETS.search(attack.text) and "actions" not in found.keys
        )
        if is_unread or attack.unread:
            found.doubt("weapon", f"{quoted(attack.unread or attack.text)} could not be read as an attack")
        if attack.unread:
            found.note(attack.unread)
