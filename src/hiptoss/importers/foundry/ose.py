"""This module reads an actor of Foundry's Old-School Essentials system."""

import re

from hiptoss.core.dice import Dice
from hiptoss.core.errors import DiceError
from hiptoss.core.limits import MAX_ATTACKS, MAX_DESCRIPTION_LENGTH
from hiptoss.importers import html_text
from hiptoss.importers.foundry.records import Record
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.old_school.attack_text import OldSchoolAttack, OldSchoolDamage
from hiptoss.importers.old_school.checks import BOTH_ACS, THAC0_PLUS_BONUS, UNARMORED, check_figures
from hiptoss.importers.old_school.defenses import read_traits
from hiptoss.importers.old_school.editions import BASIC_EXPERT
from hiptoss.importers.old_school.hit_dice import read_hit_dice, set_level, set_mean_hit_points
from hiptoss.importers.old_school.morale import read_morale
from hiptoss.importers.old_school.saves import read_saves
from hiptoss.importers.old_school.traits import Trait, traits_in
from hiptoss.importers.old_school.weapons import add_weapons
from hiptoss.rulebook import builtin

_SAVES = ("death", "wand", "paralysis", "breath", "spell")
_LABELS = {
    "ac": "ascending AC",
    "descending_ac": "descending AC",
    "base_attack": "attack bonus",
    "thac0": "THAC0",
}
_LINK = re.compile(r"@\w+\[[^][]*\]\{([^{}]*)\}")
_UNGROUPED = ("", "transparent", "white")  # the colors of attacks that belong to no routine


def is_actor(actor: Record) -> bool:
    return actor.system.at("thac0") is not None and actor.system.at("hp") is not None


def creature(actor: Record, line: int, options: ImportOptions) -> FoundCreature:
    sheet = actor.system
    found = FoundCreature("Foundry VTT (OSE)", "old-school", line, {"name": actor.text("name")})
    found.set_size(None, options)
    _read_health(found, sheet)
    stored = {
        "ac": sheet.number("aac.value"),
        "descending_ac": sheet.number("ac.value"),
        "thac0": sheet.number("thac0.value"),
        "base_attack": sheet.number("thac0.bba"),
        "attack_bonus": sheet.number("thac0.mod.melee") or None,
        **{score: sheet.number(f"scores.{score}.value") or None for score in ("str", "dex", "con")},
    }
    found.keys |= {key: value for key, value in stored.items() if value is not None}
    if actor.text("type") == "character":
        _read_worn_armor(found, actor)
    _drop_stale(found, "ac", "descending_ac", BOTH_ACS, (0, UNARMORED))
    _drop_stale(found, "base_attack", "thac0", THAC0_PLUS_BONUS, (0,))
    traits = _traits(actor)
    _read_weapons(found, actor, traits)
    saves = [sheet.number(f"saves.{save}.value") for save in _SAVES]
    read_saves(found, " ".join(map(str, saves)) if all(saves) else "", BASIC_EXPERT)
    if sheet.number("details.morale") != 0:  # a blank sheet's
        read_morale(found, sheet.text("details.morale"))
    read_traits(found, traits)
    if spells := ", ".join(item.text("name") for item in actor.items("spell")):
        found.note(f"Spells: {spells}")
    if actor.text("type") != "character":
        check_figures(found, read_hit_dice(sheet.text("hp.hd")), sheet.text("hp.hd"))
    return found


def _traits(actor: Record) -> list[Trait]:
    """Returns the actor's abilities or, if it has none as items, what its description says."""
    listed = [(item.text("name"), _paragraphs(item, "description")) for item in actor.items("ability")]
    if listed or actor.text("type") == "character":
        return [Trait(name, " ".join(text)) for name, text in listed]
    return traits_in(_paragraphs(actor, "details.biography"))


def _paragraphs(record: Record, path: str) -> list[str]:
    html = _LINK.sub(r"\1", record.system.text(path)[:MAX_DESCRIPTION_LENGTH])
    return [line.text for line in html_text.lines(html) if line.text and not line.cells] if html else []


def _read_health(found: FoundCreature, sheet: Record) -> None:
    hit_dice = read_hit_dice(sheet.text("hp.hd"))
    if level := sheet.number("details.level"):
        found.keys["level"] = level
    set_level(found, hit_dice, sheet.text("hp.hd"))
    found.keys |= sheet.hit_points("hp")
    set_mean_hit_points(found, hit_dice)


def _read_worn_armor(found: FoundCreature, actor: Record) -> None:
    """Works out a character's AC as Foundry does, since an export may store the blank sheet's."""
    if actor.has_only_item_ids:
        found.remark("assumed", "ac", "the stored AC, since the export does not hold his armor")
        return
    worn = [item.system for item in actor.items("armor") if item.system.at("equipped")]
    suits = [_suit(found, piece) for piece in worn if piece.text("type").lower() != "shield"]
    shields = [_shield(piece) for piece in worn if piece.text("type").lower() == "shield"]
    dexterity = builtin("group-grapple").ability_modifier(found.keys.get("dex", 10))
    tweak = actor.system.number("aac.mod") or actor.system.number("ac.mod") or 0
    armor = max(suits, default=UNARMORED) + max(shields, default=0) + dexterity + tweak
    if worn or found.keys.get("ac", 0) in (0, UNARMORED):
        found.keys |= {"ac": armor, "descending_ac": BOTH_ACS - armor}
        found.remark("worked out", "ac", f"an AC of {armor}, from his armor, shield and Dexterity")


def _suit(found: FoundCreature, piece: Record) -> int:
    """Returns a suit's ascending AC. A world fills in one form, and the other stays that of no armor."""
    up, down = piece.number("aac.value") or UNARMORED, piece.number("ac.value")
    from_down = UNARMORED if down is None else BOTH_ACS - down
    if UNARMORED not in (up, from_down) and up != from_down:
        found.doubt("ac", f"his armor's two armor classes, {down} and [{up}], disagree")
    return from_down if up == UNARMORED else up


def _shield(piece: Record) -> int:
    """Returns a shield's bonus. The form that was never filled in holds 9 or 10, as for a suit."""
    stored = (abs(piece.number(path) or 0) for path in ("aac.value", "ac.value"))
    return next((bonus for bonus in stored if 0 < bonus < UNARMORED - 1), 1)


def _drop_stale(
    found: FoundCreature, ascending: str, descending: str, total: int, blank: tuple[int, ...]
) -> None:
    """Drops the one of two forms of a figure that was never filled in, as a sheet shows only one."""
    up, down = found.keys.get(ascending), found.keys.get(descending)
    if up is None or down is None or up + down == total:
        return
    kept, stale = (descending, ascending) if up in blank else (ascending, descending)
    del found.keys[stale]
    text = (
        f"the {_LABELS[kept]} of {found.keys[kept]} is right, though the actor's {_LABELS[stale]} disagrees"
    )
    found.remark("assumed", kept, text)


def _read_weapons(found: FoundCreature, actor: Record, traits: list[Trait]) -> None:
    """A monster's attacks of one color are a routine. Every other weapon stands alone."""
    routines: dict[object, list[OldSchoolAttack]] = {}
    is_character = actor.text("type") == "character"
    weapons = sorted(actor.items("weapon"), key=lambda weapon: not weapon.system.at("equipped"))
    for at, weapon in enumerate(weapons):
        pattern = weapon.system.text("pattern")
        routine = routines.setdefault(at if is_character or pattern in _UNGROUPED else pattern, [])
        routine.append(_attack(weapon, actor))
    if not add_weapons(found, [*routines.values()], 0, traits):
        each = (", ".join(attack.printed for attack in routine) for routine in routines.values())
        found.note(f"Attacks: {' or '.join(each)}")
    if not found.is_armed:
        why = "the export does not hold his items" if actor.has_only_item_ids else "the actor has no weapon"
        found.remark("missing", "weapon", f"{why}, so he fights unarmed")


def _attack(weapon: Record, actor: Record) -> OldSchoolAttack:
    name, item = weapon.text("name")[:40] or "weapon", weapon.system
    times = min(max(1, item.number("counter.max") or 1), MAX_ATTACKS + 1)
    rider = ""
    if save := item.text("save"):  # the ability that allows the same save says what it is for
        same = (each.text("name") for each in actor.items("ability") if each.system.text("save") == save)
        rider = f"{next(same, '').lower() or {'death': 'poison'}.get(save, save)} (save vs {save})"
    dice = _dice(item.text("damage"))
    printed = f"{times} × {name}" + (f" ({dice})" if dice else "")
    damage = dice and OldSchoolDamage(dice, "", effects=rider)
    is_missile = bool(item.at("missile") and not item.at("melee"))
    return OldSchoolAttack(printed, name, times, damage, item.number("bonus") or 0, is_missile=is_missile)


def _dice(text: str) -> Dice | None:
    """Returns a weapon's damage, or None for an attack that deals none."""
    try:
        dice = Dice.parse(text)
    except DiceError:
        return None
    return dice if dice.mean > 0 else None
