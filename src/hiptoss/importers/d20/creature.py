"""This module turns a block's fields into a sheet's keys, with a remark on whatever was not simply read."""

import re

from hiptoss.core.errors import listed
from hiptoss.core.text import quoted
from hiptoss.importers.attack_totals import weapon_bonus
from hiptoss.importers.d20 import checks, hit_points, weapons
from hiptoss.importers.d20.attack_text import AttackText
from hiptoss.importers.d20.blocks import D20Block
from hiptoss.importers.d20.columns import UNKNOWN_CELL
from hiptoss.importers.d20.defenses import read_defenses
from hiptoss.importers.d20.feats import known_feats, read_feats
from hiptoss.importers.d20.header import BlockHeader, find_size, read_header
from hiptoss.importers.d20.labels import Stat
from hiptoss.importers.d20.lists import add_other_notes, listed_abilities
from hiptoss.importers.d20.special_attacks import read_special_attacks
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.text_lines import TextLine
from hiptoss.rulebook import builtin
from hiptoss.rulebook.vocabulary import SIZES

_NUMBER = r"([-+]? ?\d{1,4})(?![\dd])"
_LEADING_NUMBER = re.compile(_NUMBER)
_LAST_OF_PAIR = re.compile(r"(?:[-+]? ?\d+ ?/ ?)+(.*)")  # "+6/+9", or "+6/+1/+9" with the further attack
_CMB_TO_GRAPPLE = re.compile(rf"[(,;] ?{_NUMBER} [a-z, ]{{0,40}}?grappl")
_OTHER_ACS = {
    key: re.compile(rf"\b{label}(?: ac)?:? (-?\d{{1,3}})\b|[,(] ?(\d{{1,3}}) {label}")
    for key, label in (("touch_ac", "touch"), ("flat_footed_ac", "(?:flat[- ]{0,2}(?:footed)?|ff)"))
}
_SCORES = {"str": "Strength", "dex": "Dexterity", "con": "Constitution"}
_SCORE_ROW = re.compile(r"str\w* dex\w* con\w* int\w* wis\w* cha\w* ([-\d]+) ([-\d]+) ([-\d]+)")
_BRACKETS = re.compile(r"\([^()]*\)")
_SAVES = {"fortitude": Stat.FORTITUDE, "reflex": Stat.REFLEX, "will": Stat.WILL}


def read_block(block: D20Block, options: ImportOptions) -> FoundCreature:
    fields = {field: " ".join(value.lower().split()) for field, value in block.fields.items()}
    found = _new_creature(block)
    found.set_size(_printed_size(block), options)
    hit_points.read(found, fields, block.head)
    _armor(found, fields)
    _read_number(found, "initiative", fields.get(Stat.INITIATIVE), "initiative")
    for key, stat in _SAVES.items():
        _read_number(found, key, fields.get(stat), f"{key.title()} save")
    _scores(found, fields.get(Stat.ABILITIES, ""))
    _feats(found, fields.get(Stat.FEATS, ""))
    routines = weapons.printed_routines(block.fields)
    main = weapons.main_routine(routines)
    is_printed = _base_attack(found, fields, main)
    _grapple(found, fields)

    abilities = listed_abilities(found, block)
    read_defenses(found, abilities)
    read_special_attacks(found, abilities, weapons.add_weapons(found, routines, abilities.is_pathfinder))
    abilities.write_notes(found)
    add_other_notes(found, block)
    if main and Stat.DAMAGE in fields and "(" not in main[0].text:
        text = "a threat on 20 for double damage, unless the Damage line gives another"
        found.remark("assumed", found.main_attack_key, text)
    checks.check_all_were_read(found, routines)
    if is_printed:
        checks.check_attacks(found, routines, main)
    return found


def _new_creature(block: D20Block) -> FoundCreature:
    given = None if block.name is None else BlockHeader(block.name, None, block.line, sure=True)
    name, count, line, sure = given or read_header(block.head)
    is_star_wars = Stat.VITALITY in block.fields
    found = FoundCreature(_source(block), "star-wars" if is_star_wars else "d20", line or block.line)
    found.set_name(name, count)
    if name and not sure:
        found.remark("assumed", "name", f"the name {quoted(name)}, from line {line}")
    if block.doubt:
        found.doubt("", f"{block.doubt}: check that each has his own numbers")
    return found


def _source(block: D20Block) -> str:
    if Stat.VITALITY in block.fields:
        return "Star Wars d20"
    if Stat.MASSIVE_DAMAGE in block.fields:
        return "d20 Modern"
    if Stat.CMB in block.fields:
        return "Pathfinder 1e"
    has_base_attack = block.fields.keys() & {Stat.BASE_ATTACK, Stat.BASE_AND_GRAPPLE}
    return "D&D 3.0" if Stat.DAMAGE in block.fields and not has_base_attack else "D&D 3.5"


def _printed_size(block: D20Block) -> str | None:
    initial = block.fields.get(Stat.SIZE, "?")[:1].lower()
    before_initiative = TextLine(block.line, " ".join(block.text[:200].partition("Init")[0].split()))
    printed = next((size for size in SIZES if size[0] == initial), None)
    return printed or find_size(block.head) or find_size([before_initiative])


def _armor(found: FoundCreature, fields: dict[Stat, str]) -> None:
    key = "defense" if found.game == "star-wars" else "ac"
    value = fields.get(Stat.ARMOR_CLASS) or fields.get(Stat.DEFENSE, "")
    if (armor := _number(value)) is None:
        label = "Defense" if key == "defense" else "AC"
        found.refuse(key, f"no {label} could be read", f'Add it, like "{label} 15"')
        return
    found.keys[key] = armor
    for further, pattern in _OTHER_ACS.items():
        if printed := pattern.search(value):
            found.keys[further] = int(printed[1] or printed[2])
        elif key == "ac":
            name = further.removesuffix("_ac").replace("_", "-")
            found.remark("missing", further, f"no {name} AC is printed, so the rules work one out")
    if re.search(r"\bor \d", _BRACKETS.sub("", value[:200])):
        found.remark("assumed", key, f"an AC of {armor}, the first of those printed")
    checks.check_armor(found, key, value)


def _number(value: str) -> int | None:
    figure = _LEADING_NUMBER.match(value)
    return _integer(figure[1]) if figure else None


def _integer(figure: str) -> int:
    return int(figure.replace(" ", ""))


def _read_number(found: FoundCreature, key: str, value: str | None, label: str) -> None:
    if (figure := _number(value or "")) is not None:
        found.keys[key] = figure
    else:
        cause = "is a dash" if value and value.startswith("-") else "was not found"
        found.remark("missing", key, f"the {label} {cause}, so the rules work one out")


def _scores(found: FoundCreature, value: str) -> None:
    if in_a_row := _SCORE_ROW.match(_BRACKETS.sub("", value).replace("  ", " ")):
        value = "str {} dex {} con {}".format(*in_a_row.groups())
    for key, name in _SCORES.items():
        # Hero Lab prints "Str 18/22" for a score that gear or a spell has raised.
        score = re.search(rf"\b{key}[a-z]*[:,]? ?(?:(?:\d{{1,2}}/)?(\d{{1,3}})\b|-(?!\d))", value[:120])
        if score and score[1]:
            found.keys[key] = int(score[1])
        else:
            cause = f"he has no {name} (a dash)" if score else f"no {name} was found"
            found.remark("missing", key, f"{cause}, so it adds nothing, as a score of 10 would")


def _feats(found: FoundCreature, value: str) -> None:
    read_feats(found, value)
    if value == UNKNOWN_CELL:
        text = f"his feats, which ran together with another column's: look for {listed([*known_feats()])}"
        found.remark("missing", "feats", text)


def _base_attack(found: FoundCreature, fields: dict[Stat, str], main: list[AttackText]) -> bool:
    """Sets the base attack, and tells whether the block prints it."""
    printed = _number(fields.get(Stat.BASE_AND_GRAPPLE) or fields.get(Stat.BASE_ATTACK, ""))
    if printed is not None:
        found.keys["base_attack"] = printed
    elif main:
        total = main[0].totals[0]
        base = max(0, min(weapon_bonus(found.keys, total), found.keys.get("level", total)))
        found.keys["base_attack"] = base
        how = f"a base attack of {base:+}, from his attack at {total:+}, his Strength, his size and his level"
        found.remark("worked out", "base_attack", how)
    else:
        found.remark("missing", "base_attack", "no base attack and no attack were found, so he attacks at +0")
    return printed is not None


def _grapple(found: FoundCreature, fields: dict[Stat, str]) -> None:
    if (cmb := _number(fields.get(Stat.CMB, ""))) is not None:
        _grapple_from_cmb(found, cmb, fields[Stat.CMB])
        return
    pair = _LAST_OF_PAIR.match(fields.get(Stat.BASE_AND_GRAPPLE, ""))
    value = pair[1] if pair else fields.get(Stat.GRAPPLE) or fields.get(Stat.CMB)
    _read_number(found, "grapple_bonus", value, "grapple bonus")


def _grapple_from_cmb(found: FoundCreature, cmb: int, value: str) -> None:
    """Swaps the size modifier in a CMB, which is the attack roll's with its sign turned, for 3.5's."""
    if to_grapple := _CMB_TO_GRAPPLE.search(value[:120]):
        cmb = _integer(to_grapple[1])
    size = builtin("d20").sizes.get(found.keys["size"]) or builtin("d20").sizes["medium"]
    found.keys["grapple_bonus"] = bonus = cmb + size.attack + size.grapple
    how = f"a grapple bonus of {bonus:+}, from the CMB of {cmb:+}{' to grapple' if to_grapple else ''}"
    if size.grapple:
        how += f", with {size.grapple:+} for size in place of Pathfinder's {-size.attack:+}"
    found.remark("worked out", "grapple_bonus", how)
