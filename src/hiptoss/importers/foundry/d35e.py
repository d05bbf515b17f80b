"""This module reads an actor of Foundry's D35E system, which stores the totals that its sheet shows."""

from hiptoss.core.text import quoted
from hiptoss.importers.d20.defenses import read_defenses
from hiptoss.importers.d20.feats import note_feats, read_feats
from hiptoss.importers.d20.special_attacks import read_special_attacks
from hiptoss.importers.foundry.d35e_abilities import is_plain_feat, listed_abilities
from hiptoss.importers.foundry.d35e_attacks import read_attacks
from hiptoss.importers.foundry.records import Record
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.rulebook.vocabulary import SIZES

_SIZES = dict(zip(("fine", "dim", "tiny", "sm", "med", "lg", "huge", "grg", "col"), SIZES, strict=True))
_TOTALS = {
    "ac": "ac.normal",
    "touch_ac": "ac.touch",
    "flat_footed_ac": "ac.flatFooted",
    "base_attack": "bab",
    "grapple_bonus": "cmb",
    "fortitude": "savingThrows.fort",
    "reflex": "savingThrows.ref",
    "will": "savingThrows.will",
    "initiative": "init",
}


def is_actor(actor: Record) -> bool:
    return actor.system.at("attributes.ac.normal") is not None


def creature(actor: Record, line: int, options: ImportOptions) -> FoundCreature:
    sheet = actor.system
    found = FoundCreature("Foundry VTT (D35E)", "d20", line, {"name": actor.text("name")})
    found.set_size(_SIZES.get(sheet.text("traits.actualSize") or sheet.text("traits.size")), options)
    _set_key(found, "level", sheet.number("attributes.hd.total") or sheet.number("details.level.value"))
    found.keys |= sheet.hit_points("attributes.hp")
    for key, path in _TOTALS.items():
        _set_key(found, key, sheet.number(f"attributes.{path}.total"))
    if not found.keys.get("ac"):
        cause = "the export has no total for the armor class"
        found.refuse("ac", cause, "Open the actor's sheet in Foundry, and export it again")
    for score in ("str", "dex", "con"):
        # A creature with no such score is stored with 0.
        _set_key(found, score, sheet.number(f"abilities.{score}.total", f"abilities.{score}.value") or None)
    if ranks := sheet.number("skills.coc.rank"):
        found.keys["concentration"] = ranks
    abilities, riders = listed_abilities(actor), dict[str, str]()
    read_defenses(found, abilities)
    if actor.has_only_item_ids:
        text = "the export does not hold his weapons and feats: export the actor from within Foundry"
        found.remark("missing", "weapon", text)
    else:
        _read_feats(found, actor)
        riders = read_attacks(found, actor)
    read_special_attacks(found, abilities, riders)
    abilities.write_notes(found)
    return found


def _set_key(found: FoundCreature, key: str, value: int | None) -> None:
    if value is None:
        found.remark("missing", key, f"the actor has no figure for {quoted(key)}")
    else:
        found.keys[key] = value


def _read_feats(found: FoundCreature, actor: Record) -> None:
    read_feats(found, ", ".join(item.text("name") for item in actor.items("feat")))
    note_feats(found, [item.text("name") for item in actor.items("feat") if is_plain_feat(item)])
