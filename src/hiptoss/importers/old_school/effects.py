"""This module reads what follows a hit, such as poison or paralysis, and breath weapons."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from hiptoss.core.limits import MAX_LINE_LENGTH
from hiptoss.importers import vocabulary
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.old_school.attack_text import OldSchoolAttack, OldSchoolDamage, has_dice, read_damage
from hiptoss.importers.old_school.traits import SPECIAL, Trait, sentences

_BREATH_TARGETS = 4
_DRAGON_BREATHS = 3  # in a day

_DICE = r"\d{0,2}d\d{1,2}(?: ?[-+] ?\d{1,2}(?!d))?|\d{1,2}-\d{1,2}"
_RIDER_SEPARATOR = re.compile(r" ?(?:\+|\bplus\b|\band\b|,) ?(?![^()]*\))")
_EXTRA = re.compile(rf"({_DICE}) (?:points of )?([a-z]+)(?: damage)?")
_NO_RIDER = re.compile(r"(?:all|each|special|see .*|(?:or )?by weapon.*|(?:[^a-z]|d\d)*)")
# Each common rider has the words that tell of it, and the save that it usually allows.
_RIDERS = {
    "paralysis": (re.compile(r"paraly[sz]"), "paralysis"),
    "poison": (re.compile(r"poison|venom"), "death"),
    "petrification": (re.compile(r"petrif|to stone"), "paralysis"),
}
_SAVE = re.compile(r"\bsav(?:e|es|ing throw)\b[^.]{0,12}?\b(?:vs\.?|versus|against) (?:dragon )?([a-z]+)")
_SAVES = {"poi": "death", "dea": "death", "par": "paralysis", "pet": "paralysis", "sto": "paralysis"}
_SAVES |= {"tur": "paralysis", "bre": "breath", "spe": "spells", "mag": "spells", "wan": "wands"}
_BY_CHANCE = re.compile(r"%|-in-|chance")
_ROUNDS = re.compile(rf"\b({_DICE}|\d{{1,2}}) (?:melee |combat )?rounds?\b")
_OR_TAKE = re.compile(
    rf"\bor (?:take|suffer)s? (?:an additional )?({_DICE})(?![^.]*(?:per|each) (?:round|turn))"
)
_NOT_BY_A_HIT = re.compile(r"immun|unaffected|resist|gaze|breath|spit|gas|cloud|spray|aura|stench|\bray|\+\d")
_IMMUNITY_LIST = re.compile(r"(?<=immune to)[^,;.]*(?:, (?:and )?[\w-]+(?: magic| spells)?(?=[,;.]|$))*")
_DELIVERS_POISON = re.compile(r"sting|bite|fang")

_BREATHES = re.compile(r"(?<!vs\. )(?<!vs )(?<!versus )(?<!dragon )\bbreath(?!\w* (?:under)?(?:water|air))")
_BREATH_BY_NAME = {
    "red|gold|hell ?hound|chimera": "fire",
    "white": "cold",
    "blue": "electricity",
    "black": "acid",
}


def rider_keys(words: str, traits: Sequence[Trait]) -> dict[str, Any]:
    """Returns a weapon's `extra` and `on_hit` for the words after its damage, such as `1d6 fire + poison`."""
    keys: dict[str, Any] = {}
    effects = []
    for part in _RIDER_SEPARATOR.split(words):
        extra = _EXTRA.fullmatch(part)
        if extra and "extra" not in keys and (kind := vocabulary.damage_kind(extra[2])) and _dice(extra[1]):
            keys["extra"] = f"{_dice(extra[1])} {kind}"
        elif not _NO_RIDER.fullmatch(part):
            effects.append(part)
    return keys | ({"on_hit": _on_hit(", ".join(effects), traits)} if effects else {})


def common_rider(text: str) -> str:
    """Returns "paralysis", "poison" or "petrification" if the text names one."""
    return next((name for name, (words, _) in _RIDERS.items() if words.search(text)), "")


def implied_rider(attack: str, routine: Sequence[str], traits: Sequence[Trait], *, is_printed: bool) -> str:
    """Returns the rider that the traits give to a natural attack whose own line shows none.

    `routine` has the names of all the attacks, and `is_printed` says whether another of them shows a rider.
    """
    for trait in traits:
        is_list = trait.name == SPECIAL
        text = _IMMUNITY_LIST.sub("", str(trait).lower())
        for said in re.split("[,;] ", text) if is_list else sentences(text):
            rider = common_rider(said)
            if not rider or _NOT_BY_A_HIT.search(said) or not (trait.name or _SAVE.search(said)):
                continue
            named = [name for name in routine if name and name[:4].lower() in said.replace("bitten", "bite")]
            is_own = is_list or common_rider(trait.name.lower())
            if named or is_printed or not is_own:
                if attack in named:
                    return rider
            elif rider != "poison" or attack == max(routine, key=_poison_rank):
                return rider
    return ""


def save_dc(found: FoundCreature) -> int:
    """Returns the usual DC for the creature's level, which only the d20 rule sets use."""
    return 10 + int(found.keys.get("level", 1)) // 2


def add_breath(found: FoundCreature, attack: OldSchoolAttack | None, traits: Sequence[Trait]) -> bool:
    """Adds a breath weapon as an action, and tells whether its damage could be read."""
    said = [text for trait in traits if _BREATHES.search(text := str(trait).lower())]
    text, name = " ".join([attack.printed if attack else "", *said]), found.keys["name"].lower()
    clauses = [
        re.split(r"[,;.] (?![^()]*\))", part)[0] for each in said for part in _BREATHES.split(each)[1:]
    ]
    is_dragon = "dragon" in name or bool(re.search(r"equal to [^.]{0,40}hit points", text))
    printed = (attack and attack.damage) or next(filter(None, map(_breath_damage, clauses)), None)
    if not (printed or (is_dragon and (attack or said) and "hp" in found.keys)):
        return False
    by_name = (kind for names, kind in _BREATH_BY_NAME.items() if re.search(rf"\b(?:{names})\b", name))
    kind = vocabulary.damage_kind(" ".join([*clauses, text])) or next(by_name, "")
    damage = f"{printed.dice if printed else found.keys['hp']} {kind}".strip()
    action = {"name": "Breath", "damage": damage, "save": "breath", "dc": save_dc(found), "half": True}
    action["targets"] = _BREATH_TARGETS
    if uses := vocabulary.daily_uses(text) or (is_dragon and _DRAGON_BREATHS):
        action["uses"] = uses
    if re.search(r"\b(?:one|single) (?:target|opponent|victim|character)", text):
        action["targets"] = 1
    else:
        found.remark(
            "assumed", "actions", f"his breath catches up to {_BREATH_TARGETS} enemies, as there is no map"
        )
    if not printed:
        found.remark(
            "assumed", "actions", "his breath deals his full hit points in damage, even once he is hurt"
        )
    found.keys["actions"] = [action]
    return True


def _breath_damage(clause: str) -> OldSchoolDamage | None:
    """Reads dice, or a fixed number as in `fire (10hp)`."""
    return read_damage(clause if has_dice(clause) else "".join(re.findall(r"\((\d+ ?hp)\)", clause)[:1]))


def _on_hit(words: str, traits: Sequence[Trait]) -> dict[str, Any]:
    """Returns the effect for a rider's words, with the save and the outcome that the traits give it."""
    rider = common_rider(words)
    told = _told_of(
        _RIDERS[rider][0] if rider else re.compile(re.escape(words[:5])), traits, by_prose=bool(rider)
    )
    text = f"{words}. {told.lower()}"
    effect: dict[str, Any] = {}
    save = _SAVE.search(text)
    if (rider or save or "save" in words) and not (not rider and _BY_CHANCE.search(text)):
        effect["save"] = _SAVES.get(save[1][:3] if save else "") or (_RIDERS[rider][1] if rider else "death")
    outcome = _SAVE.sub("", text)
    if condition := vocabulary.condition_in(outcome if rider == "poison" else words):
        effect["condition"] = condition
        # A turn is ten minutes, and so outlasts any fight.
        if rounds := _ROUNDS.search(outcome):
            effect["rounds"] = _dice(rounds[1]) or "1"
    if rider in ("poison", "petrification"):
        effect["kind"] = rider
    if (damage := _OR_TAKE.search(text) or (rider and _EXTRA.match(words))) and _dice(damage[1]):
        effect["damage"] = _dice(damage[1])
    if rider != "paralysis":
        effect["note"] = textwrap.shorten(told or words, MAX_LINE_LENGTH, placeholder="...")
    return effect


def _told_of(words: re.Pattern[str], traits: Sequence[Trait], *, by_prose: bool) -> str:
    """Returns the sentence that says what a rider does: the first under its name, or one with its save."""
    for trait in traits:
        if words.search(trait.name.lower()) and "immun" not in trait.name.lower():
            return sentences(str(trait))[0]
    for trait in traits if by_prose else ():
        for said in (
            re.split(r"[,;] (?![^()]*\))", trait.text) if trait.name == SPECIAL else sentences(trait.text)
        ):
            text = said.lower()
            if words.search(text) and (trait.name == SPECIAL or "sav" in text) and "immun" not in text:
                return said
    return ""


def _dice(text: str) -> str:
    damage = read_damage(text)
    return str(damage.dice) if damage else ""


def _poison_rank(attack: str) -> tuple[bool, bool]:
    return "sting" in attack.lower(), bool(_DELIVERS_POISON.search(attack.lower()))
