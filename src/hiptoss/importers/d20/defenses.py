"""This module puts damage reduction, resistances, immunities and healing on the sheet."""

import re

from hiptoss.core.errors import ScenarioError
from hiptoss.importers.d20.abilities import Abilities, note_on
from hiptoss.importers.model import FoundCreature
from hiptoss.importers.vocabulary import TYPE_IMMUNITIES, damage_kinds, immunities
from hiptoss.rulebook.kinds import WEAPON_KINDS
from hiptoss.sheets.defenses import read_defense

ALIGNMENTS = ("good", "evil", "lawful", "chaotic")

_UNTIL_USED_UP = r" \(\d+ (?:points|hp)\)"  # the limit of a spell like stoneskin, seldom reached in one fight
_KIND = r"(?:cold.?iron|[a-z]+)"
_REDUCTION = re.compile(
    rf"(?P<amount>\d+)(?: ?/ ?(?P<bypass>-|\+\d|(?!immune|resist|defen){_KIND}(?: (?:and|or) {_KIND})*)?)?"
    rf"(?: weapons?)?\)?(?P<limit>{_UNTIL_USED_UP})? ?(?P<rest>.*)",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"[(/]|(?:vs|against|only|while|when|in|if)\b", re.IGNORECASE)
_IMMUNITY = r"(?:immun(?:e|ity|ities):? (?:to )?|not subject to )(.+)|([-\w ]+) immunity$"
_TYPE_NOTES = {
    "fire": "vulnerable to cold",
    "cold": "vulnerable to fire",
    "incorporeal": "incorporeal: ordinary weapons do not harm him, and he cannot be grappled or tripped",
    "swarm": "swarm: he cannot be grappled or tripped, and weapons harm him little or not at all",
}


def read_defenses(found: FoundCreature, abilities: Abilities) -> None:
    """Takes each defense from `abilities`. One that the sheet cannot hold whole also becomes a note."""
    _damage_reduction(found, abilities)
    _resistances(found, abilities)
    _immunities(found, abilities)
    for match in abilities.take(r"fast healing:? \(?([1-9]\d{0,2})\)?(.*)"):
        found.keys.setdefault("fast_healing", int(match[1]))
        if match[2] or re.search(r"\bonly\b", abilities.description("fast healing")):
            found.note(note_on(match[0], "" if match[2] else abilities.description("fast healing")))
    for match in abilities.take(r"regenerat(?:ion|es?):? \(?([1-9]\d{0,2})\)?(.*)")[:1]:
        _regeneration(found, int(match[1]), match[2] or abilities.description("regeneration"))


def _damage_reduction(found: FoundCreature, abilities: Abilities) -> None:
    reductions = list[str]()
    for match in abilities.take(rf"(?:dr|damage reduction):? ?\(?({_REDUCTION.pattern})"):
        bypass = (match["bypass"] or "-").lower()
        if found.game == "star-wars":  # there, armor does nothing for his vitality
            found.note(f"DR {match[1]}, against wounds only")
            continue
        try:
            reduction = read_defense(f"{match['amount']}/{'magic' if bypass.startswith('+') else bypass}")
        except ScenarioError:
            reduction = None
        if reduction and not _CONDITION.match(match["rest"]):
            reductions.append(str(reduction))
            abilities.add(match["rest"])  # the next item, with no comma before it
        if not reduction or _CONDITION.match(match["rest"]) or match["limit"]:
            found.note(f"DR {match[1]}")
        if bypass.startswith("+"):
            found.remark("assumed", "dr", f"any magic weapon overcomes DR {match[1]}")
    if reductions := list(dict.fromkeys(reductions)):
        found.keys["dr"] = reductions[0] if len(reductions) == 1 else reductions


def _resistances(found: FoundCreature, abilities: Abilities) -> None:
    for match in abilities.take(r"resist(?:ances?)?:? (?:to )?(.*)"):
        amounts = re.findall(r"([a-z ,]+?) \(?([1-9]\d{0,2})\b\)?", text := match[1].lower())
        resisted = {kind: int(amount) for kinds, amount in amounts for kind in damage_kinds(kinds)}
        is_plain = not re.search(r"[-+]|\((?!\d+\))", text)
        if resisted and is_plain:
            found.keys["resist"] = found.keys.get("resist", {}) | resisted
        is_all_known = all(damage_kinds(kinds) for kinds, _ in amounts) and re.search(r"\d\)?$", text)
        if not (resisted and is_plain and is_all_known):
            found.note(note_on(match[0]))


def _immunities(found: FoundCreature, abilities: Abilities) -> None:
    names = "|".join([*TYPE_IMMUNITIES, "incorporeal"])
    traits = abilities.take(rf"(?:immune to )?({names})(?: (?:traits|type|subtype|immunities|qualities))$")
    traits += abilities.take(r"(undead|construct|plant|ooze|elemental|vermin|incorporeal)$")  # as 3.0 has it
    types = list(dict.fromkeys([*abilities.types, *(match[1].lower() for match in traits)]))
    immune = list[str]()
    for match in abilities.take(_IMMUNITY):
        printed = match[1] or match[2]
        known, rest = immunities(re.sub(rf"{_UNTIL_USED_UP}$", "", printed))
        is_conditional = "(" in "".join(rest) or "except" in printed
        immune += [] if is_conditional else known
        if rest or "(" in printed:
            found.note(f"immune to {printed}")
    for name in types:
        implied = TYPE_IMMUNITIES.get(name, ())
        # Pathfinder lets critical hits harm these three.
        is_exempt = abilities.is_pathfinder and name in ("undead", "construct", "plant")
        immune += [word for word in implied if not (is_exempt and word == "criticals")]
        if name in _TYPE_NOTES:
            found.note(_TYPE_NOTES[name])
            abilities.take(_TYPE_NOTES[name].replace("vulnerable", r"vulnerab\w+") + "$")
    if abilities.take("amorphous$") or (abilities.is_pathfinder and "incorporeal" in types):
        immune.append("criticals")
    found.add_immunities(immune)
    if "undead" in types or "construct" in types:
        found.keys["dead_at"] = 0


def _regeneration(found: FoundCreature, amount: int, text: str) -> None:
    sentence = next((each for each in text.lower().split(". ") if "damage" in each), text.lower())
    sentence = re.split(r"; see|\bexcept\b|\bonly (?:if|in|wh)", sentence)[0]
    kinds = [*damage_kinds(sentence), *re.findall(rf"\b({'|'.join(WEAPON_KINDS)})", sentence)]
    bypass = (" and " if "-aligned silver" in sentence else " or ").join(dict.fromkeys(kinds))
    if not bypass and re.search(r"\bno (?:form|kind)\b|\bnothing\b|\bnone\b", sentence):
        bypass = "-"
    elif not bypass:
        # A fiend's or an angel's regeneration mostly yields to what overcomes his damage reduction.
        reduction = found.keys.get("dr", "")
        is_aligned = isinstance(reduction, str) and any(word in reduction for word in ALIGNMENTS)
        bypass = reduction.partition("/")[2] if is_aligned else "fire or acid"
        found.remark(
            "assumed", "regeneration", f"{bypass} stops his regeneration, as the block does not say what does"
        )
    found.keys["regeneration"] = f"{amount}/{bypass}"
    if (text and not kinds) or re.search(r"\b(?:only|except|see)\b", text):
        found.note(note_on(f"regeneration {amount}", text.strip(" ()")))
