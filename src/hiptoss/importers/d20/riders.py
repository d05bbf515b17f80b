"""This module reads what rides on a hit: further damage, poison and the like, a grab or a trip."""

import re
from collections.abc import Mapping
from itertools import pairwise

from hiptoss.importers.d20.abilities import Abilities, note_on, summary_of
from hiptoss.importers.d20.attack_text import DICE, mask_brackets
from hiptoss.importers.d20.effects import AFFLICTIONS, ROLL, read_outcome, read_save
from hiptoss.importers.model import FoundCreature, WeaponKeys
from hiptoss.importers.vocabulary import damage_kind, is_natural, number, singular
from hiptoss.rulebook.vocabulary import SIZES

_MAY_BE_LISTED_APART = ("grab", "trip", "paralysis", *AFFLICTIONS)
_SEPARATOR = re.compile(r"(?<= )(?:plus|and) |, |\+ ?(?=\d+d\d)")
_AROUND_NAME = re.compile(r"^(?:improved |\d+(?:d\d+)? )+| ?\(.*")
_EXTRA = re.compile(rf"({DICE}) ?(?:points? of )?(?!damage$)([a-z]+(?: energy)?)?(?: ?damage)?")
_PHYSICAL = re.compile(r"(?:(?:bludgeoning|piercing|slashing)(?: or |/)?)+(?: damage)?")
_RANGE = re.compile(r"(?:range )?\d+ ?(?:ft|feet|m\b|')")
_USUALLY_FORTITUDE = re.compile(r"poison|disease|paraly|stun|nause|sicken|petrif")
_ON_A_HIT = re.compile(r"\b(?:hit|struck|injury)\b|^\(.*dc")
_ONLY_SOMETIMES = re.compile(r"\btwice\b|\bboth\b|critical hit")
_RELATIVE_SIZE = re.compile(r"(one|two|three) sizes? (?:categor\w+ )?(larger|smaller)")
_NAMED_SIZE = re.compile(rf"(?:\(|up to |an? )({'|'.join(SIZES)})(?:-sized?)?(?:\)| or smaller| size)")


def add_riders(
    found: FoundCreature, abilities: Abilities, weapons: list[WeaponKeys], printed: Mapping[str, str]
) -> None:
    """Adds its riders to each weapon. `printed` has what follows its damage in the block, by its name."""
    riders = {weapon["name"]: _split(printed.get(weapon["name"], "")) for weapon in weapons}
    _attach_listed(found, abilities, riders)
    for weapon in weapons:
        for rider in riders[weapon["name"]]:
            _add_rider(found, abilities, weapon, rider)
    for name in {_name(rider) for listed in riders.values() for rider in listed}:
        if not damage_kind(name):
            abilities.take(_item_pattern(name))


def _split(riders: str) -> list[str]:
    separators = [each.span() for each in _SEPARATOR.finditer(mask_brackets(riders.lower()))]
    pieces = [riders[start:end] for (_, start), (end, _) in pairwise([(0, 0), *separators, (len(riders), 0)])]
    return [rider for piece in pieces if (rider := piece.strip(" ,.").lower())]


def _name(rider: str) -> str:
    return _AROUND_NAME.sub("", rider).strip() or rider


def _item_pattern(name: str) -> str:
    """It matches `poison (DC 14)` in a list of abilities, but not `poison cloud`."""
    return rf"(?:improved (?=grab))?{re.escape(name)}(?= ?\(| dc| \d|:|$)"


def _details(abilities: Abilities, name: str) -> str:
    """Returns all that the block says of an ability, in its lists and in the prose."""
    listed = [match.string[match.end() :] for match in abilities.find(_item_pattern(name))]
    return " ".join([*listed, abilities.description(name)]).strip()


def _attach_listed(found: FoundCreature, abilities: Abilities, riders: dict[str, list[str]]) -> None:
    """D&D 3.5 lists improved grab apart from the attacks, and only the prose says which of them has it."""
    natural = [name for name in riders if is_natural(name)]
    attached = {_name(rider) for listed in riders.values() for rider in listed}
    for ability in (each for each in _MAY_BE_LISTED_APART if each not in attached):
        is_listed = bool(abilities.find(_item_pattern(ability)))
        if not is_listed and (abilities.shares_prose or ability not in AFFLICTIONS):
            continue
        # One that is listed under a name of its own still begins like "Disease: bite".
        sentences = _details(abilities, ability).lower().split(". ")[: 1 if ability == "grab" else 2]
        text = ". ".join(sentences)[: None if is_listed else 30]
        words = {singular(word) for word in re.findall(r"\w+", text)}
        names = [name for name in riders if singular(name.lower().rpartition(" ")[2]) in words]
        if ability in ("grab", "trip"):
            may_guess = bool(natural)
        else:
            may_guess = len(natural) == 1 and bool(_ON_A_HIT.search(text))
        # The text may name an attack that the rules cannot play.
        if not names and is_listed and may_guess and not any(map(is_natural, words - {"touch"})):
            names = [_likeliest(natural, ability, abilities)]
            if len(natural) > 1:
                found.remark(
                    "assumed",
                    "",
                    f"the {ability} goes with his {names[0]}, as the block names no attack for it",
                )
        for name in names:
            riders[name].append(ability)


def _likeliest(natural: list[str], ability: str, abilities: Abilities) -> str:
    """Wolves and great cats seize with their jaws, and constrictors with what can coil."""
    likely = ["bite"] if ability == "trip" or abilities.find("rake") else ["tentacle", "tendril", "vine"]
    likely += ["tail"] * bool(abilities.find("constrict"))
    return next((name for name in natural if any(word in name.lower() for word in likely)), natural[0])


def _add_rider(found: FoundCreature, abilities: Abilities, weapon: WeaponKeys, rider: str) -> None:
    name, energy, extra = _name(rider), damage_kind(rider), _EXTRA.fullmatch(rider)
    if extra and "extra" not in weapon and (energy or ("d" in extra[1] and not extra[2])):
        weapon["extra"] = f"{extra[1].replace(' ', '')} {energy}".strip()
    elif _PHYSICAL.fullmatch(rider) or rider.removesuffix(" damage") == energy:
        others = [kind for kind in weapon.get("kinds", []) if not _PHYSICAL.fullmatch(kind)]
        weapon["kinds"] = [*([energy] if energy else re.findall(r"\w+ing", rider)), *others]
        if energy:
            found.note(f"{weapon['name']}: its damage is {energy}, but is played as a weapon's")
    elif name in ("nonlethal", "subdual"):
        found.note(f"{weapon['name']}: its damage is nonlethal, but is played as lethal")
    elif name == "trip" and "grab" not in weapon:
        weapon["trip"] = True
    elif not _RANGE.match(rider):
        details = " ".join([*re.findall(r"\(.*\)", rider), _details(abilities, name)]).strip()
        if name == "grab" and "trip" not in weapon:
            _add_grab(found, weapon, details.partition(". ")[0], abilities.is_pathfinder)
        elif not _add_effect(found, abilities, weapon, name, details):
            found.note(note_on(f"{weapon['name']} plus {rider.partition(' (')[0]}", summary_of(details)))


def _add_grab(found: FoundCreature, weapon: WeaponKeys, details: str, is_pathfinder: bool) -> None:
    """By default, Pathfinder grabs up to his own size, and 3.5 up to one size smaller, as the rules do."""
    own, text = SIZES.index(found.keys["size"]), details.lower()
    if relative := _RELATIVE_SIZE.search(text):
        largest = own + (number(relative[1]) or 0) * (1 if relative[2] == "larger" else -1)
    elif "any size" in text:
        largest = len(SIZES) - 1
    elif named := _NAMED_SIZE.search(text):
        largest = SIZES.index(named[1])
    else:
        largest = own if is_pathfinder or re.search(r"(?:own|same|its) size", text) else own - 1
    weapon["grab"] = True
    if largest != own - 1:
        weapon["grab_size"] = SIZES[min(max(largest, 0), len(SIZES) - 1)]
    if _ONLY_SOMETIMES.search(text):
        found.note(note_on("grab", details))


def _add_effect(
    found: FoundCreature, abilities: Abilities, weapon: WeaponKeys, name: str, details: str
) -> bool:
    """Gives the weapon an `on_hit` if the block prints a save for it, and tells whether it did."""
    text = details.lower()
    if name == "burn" and (dice := re.search(ROLL, text)):
        weapon.setdefault("extra", f"{dice[0]} fire")
    save = read_save(text, "fortitude" if _USUALLY_FORTITUDE.search(name) else "")
    # The save against an energy drain comes a day later, and one against burning only puts the fire out.
    if not save or name in ("energy drain", "burn") or _ONLY_SOMETIMES.search(text.partition("dc")[0]):
        return False
    effect, earlier = save | read_outcome(name, text), weapon.get("on_hit")
    # A weapon has only one `on_hit`, and a condition changes the fight most.
    if earlier and ("condition" in earlier or "condition" not in effect):
        return False
    if earlier:
        found.note(f"{weapon['name']} plus {earlier.get('kind') or earlier['note']}")
    weapon["on_hit"] = effect
    if abilities.shares_prose:
        found.remark("assumed", "", f"DC {save['dc']} for his {name}, from a text about several creatures")
    if "condition" not in effect or name == "poison" or "immun" in text:
        found.note(note_on(name, summary_of(details)))
    return True
