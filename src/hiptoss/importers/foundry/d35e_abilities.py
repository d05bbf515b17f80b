"""This module words a D35E actor's defenses and abilities as a stat block lists them."""

import re
from collections.abc import Iterator

from hiptoss.importers.d20.abilities import Abilities
from hiptoss.importers.d20.blocks import PARAGRAPH
from hiptoss.importers.foundry.records import Record
from hiptoss.importers.markdown_text import strip_markup

# Where the sheet keeps a number, and how a block prints it. Later versions keep a total beside it.
_NUMBERS = {
    "regeneration {}": ("traits.regenTotal", "traits.regen"),
    "fast healing {}": ("traits.fastHealingTotal", "traits.fastHealing"),
    "SR {}": ("attributes.sr.total",),
    "sneak attack {}d6": ("attributes.sneakAttackDiceTotal",),
}
_LONGEST_PROSE = 20_000


def is_plain_feat(item: Record) -> bool:
    """D35E stores special abilities as feats too."""
    return item.system.text("featType") in ("", "feat")


def listed_abilities(actor: Record) -> Abilities:
    sheet, special = actor.system, [item for item in actor.items("feat") if not is_plain_feat(item)]
    # An item may quote the general rule, whose examples have figures that are not his.
    prose = [
        f"{item.text('name')} {_text(item.system, 'description.value').partition('Format:')[0]}"
        for item in special
    ]
    types = [
        _words(sheet.text("attributes.creatureType")),
        *["incorporeal"] * (sheet.at("traits.incorporeal") is True),
    ]
    # The actor's notes are mostly his page of the book, with its other creatures.
    abilities = Abilities(
        [], PARAGRAPH.join(prose) or _text(sheet, "details.notes.value"), types, shares_prose=not prose
    )
    for form, paths in _NUMBERS.items():
        if amount := sheet.number(*paths):
            abilities.add(form.format(amount) + _lethal_kinds(sheet) * form.startswith("regen"))
    abilities.add(sheet.text("traits.dr").removeprefix("DR "), "DR")
    abilities.add(sheet.text("traits.eres"), "resist")
    for key, label in (("di", "immune to"), ("ci", "immune to"), ("dv", "vulnerable to")):
        chosen = [_words(str(word)) for word in sheet.each(f"traits.{key}.value")]
        abilities.add(", ".join([*chosen, sheet.text(f"traits.{key}.custom").replace(";", ",")]), label)
    for item in (*_reductions(sheet), *_energies(sheet), *(item.text("name") for item in special)):
        abilities.add(item)
    return abilities


def _text(record: Record, path: str) -> str:
    html = record.text(path)[:_LONGEST_PROSE]
    return PARAGRAPH.join(map(strip_markup, html.replace("</p>", ". ").replace("</", " </").split("</div>")))


def _words(identifier: str) -> str:
    """Turns `mindAffecting` or `energy-fire` into plain words."""
    return (
        re.sub(r"(?<=[a-z])(?=[A-Z])", " ", identifier.removeprefix("energy-"))
        .lower()
        .replace("coldiron", "cold iron")
    )


def _rows(sheet: Record, combined: str, own: str) -> list[Record]:
    return [Record(row) for row in sheet.each(combined) or sheet.each(own)]


def _reductions(sheet: Record) -> Iterator[str]:
    if amount := sheet.number("combinedDR.any", "damageReduction.any"):
        yield f"DR {amount}/-"
    rows = _rows(sheet, "combinedDR.types", "damageReduction.types")
    either = [row for row in rows if row.at("or") and row.number("value")]
    if either:
        yield f"DR {either[0].number('value')}/{' or '.join(_words(row.text('uid')) for row in either)}"
    for row in rows:
        if row.at("immunity"):
            yield f"only {_words(row.text('uid'))} weapons harm him"
        elif row.number("value") and not row.at("or"):
            yield f"DR {row.number('value')}/{_words(row.text('uid'))}"


def _energies(sheet: Record) -> Iterator[str]:
    for row in _rows(sheet, "combinedResistances", "energyResistance"):
        kind = _words(row.text("uid"))
        for flag, words in (
            ("immunity", "immune to"),
            ("vulnerable", "vulnerable to"),
            ("half", "half damage from"),
        ):
            if row.at(flag):
                yield f"{words} {kind}"
        if amount := row.number("value"):
            yield f"resist {kind} {amount}"


def _lethal_kinds(sheet: Record) -> str:
    rows = _rows(sheet, "combinedResistances", "energyResistance") + _rows(
        sheet, "combinedDR.types", "damageReduction.types"
    )
    kinds = " or ".join(_words(row.text("uid")) for row in rows if row.at("lethal"))
    return kinds and f" ({kinds})"
