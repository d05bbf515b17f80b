"""A block's fields as the keys of a sheet, with a remark for whatever was not simply read."""

import re
from functools import cache

from hiptoss.core.errors import listed
from hiptoss.core.text import quoted
from hiptoss.importers.attack_totals import weapon_bonus
from hiptoss.importers.d20 import arming, health
from hiptoss.importers.d20.attacks import Attack
from hiptoss.importers.d20.blocks import PARAGRAPH, Block
from hiptoss.importers.d20.identity import identify, size_in
from hiptoss.importers.d20.labels import Field
from hiptoss.importers.d20.run_together import UNPARTED
from hiptoss.importers.document import TextLine
from hiptoss.importers.model import FoundCreature, ImportOptions, Obstacle
from hiptoss.rulebook import builtin
from hiptoss.rulebook.model import SIZES

_FIGURE = r"([-+]? ?\d{1,4})(?![\dd])"
_FIRST_FIGURE = re.compile(_FIGURE)
_LAST_OF_PAIR = re.compile(r"(?:[-+]? ?\d+ ?/ ?)+(.*)")  # "+6/+9", or "+6/+1/+9" with the further attack
_CMB_TO_GRAPPLE = re.compile(rf"[(,;] ?{_FIGURE} [a-z, ]{{0,40}}?grappl")
_FURTHER_ACS = {
    key: re.compile(rf"\b{label}(?: ac)?:? (-?\d{{1,3}})\b|[,(] ?(\d{{1,3}}) {label}")
    for key, label in (("touch_ac", "touch"), ("flat_footed_ac", "(?:f ?lat[- ]{0,2}(?:footed)?|ff)"))
}
_SCORES = {"str": "Strength", "dex": "Dexterity", "con": "Constitution"}
_SCORE_ROW = re.compile(r"str\w* dex\w* con\w* int\w* wis\w* cha\w* ([-\d]+) ([-\d]+) ([-\d]+)")
_BRACKETS = re.compile(r"\([^()]*\)")
_PROTECTION = re.compile(
    r"\b(?:DR:? ?\d+(?:/[-\w]+(?: (?:and|or|iron)\b(?: [a-z]+)?)*)?|[Dd]amage reduction \d+[^,;\n\f]{0,30}"
    r"|[Rr]egeneration \d+|[Ff]ast healing \d+)"
)
_LEFT_OUT = {
    Field.RANGED: "ranged attacks",
    Field.SPECIAL_ATTACKS: "special attacks",
    Field.DEFENSIVE_ABILITIES: "defensive abilities",
    Field.SPECIAL_QUALITIES: "special qualities",
}
_LONGEST_QUOTE = 200


def read_block(block: Block, options: ImportOptions) -> FoundCreature:
    fields = {field: " ".join(value.lower().split()) for field, value in block.fields.items()}
    found = _begun(block)
    _size(found, block, options)
    health.read(found, fields, block.head)
    _armor(found, fields)
    _figure(found, "initiative", fields.get(Field.INITIATIVE), "initiative")
    _figure(found, "reflex", fields.get(Field.REFLEX), "Reflex save")
    _scores(found, fields.get(Field.ABILITIES, ""))
    _feats(found, fields.get(Field.FEATS, ""))
    routines = arming.printed_routines(block.fields)
    _base_attack(found, fields, arming.main_routine(routines))
    _grapple(found, fields)
    arming.arm(found, routines, block.fields)
    _left_out(found, block)
    return found


def _begun(block: Block) -> FoundCreature:
    name, count, line, sure = identify(block.head)
    is_star_wars = Field.VITALITY in block.fields
    found = FoundCreature(_source(block), "star-wars" if is_star_wars else "d20", line or block.line)
    found.keys["name"] = name or "Creature"
    if count and count > 1:
        found.keys["count"] = count
    if not name:
        found.remark("missing", "name", 'no name stands above the block, so he is called "Creature"')
    elif not sure:
        found.remark("assumed", "name", f"{quoted(name)}, from line {line}")
    if block.doubt:
        found.remark("assumed", "", f"{block.doubt}: check that each has his own numbers")
    return found


def _source(block: Block) -> str:
    if Field.VITALITY in block.fields:
        return "Star Wars d20"
    if Field.CMB in block.fields:
        return "Pathfinder 1e"
    has_base_attack = block.fields.keys() & {Field.BASE_ATTACK, Field.BASE_AND_GRAPPLE}
    return "D&D 3.0" if Field.DAMAGE in block.fields and not has_base_attack else "D&D 3.5"


def _size(found: FoundCreature, block: Block, options: ImportOptions) -> None:
    initial = block.fields.get(Field.SIZE, "?")[:1].lower()
    before_initiative = TextLine(block.line, " ".join(block.text[:200].partition("Init")[0].split()))
    printed = next((size for size in SIZES if size[0] == initial), None)
    size = printed or size_in(block.head) or size_in([before_initiative]) or options.size
    found.keys["size"] = size or "medium"
    if not size:
        found.remark("assumed", "size", "medium, as no size is printed. Grappling turns on it: give --size")


def _armor(found: FoundCreature, fields: dict[Field, str]) -> None:
    key = "defense" if found.game == "star-wars" else "ac"
    value = fields.get(Field.ARMOR_CLASS) or fields.get(Field.DEFENSE, "")
    if (armor := _number(value)) is None:
        label = "Defense" if key == "defense" else "AC"
        found.obstacles.append(Obstacle(key, f"no {label} could be read", f'Add it, like "{label} 15"'))
        return
    found.keys[key] = armor
    for further, pattern in _FURTHER_ACS.items():
        if printed := pattern.search(value):
            found.keys[further] = int(printed[1] or printed[2])
        elif key == "ac":
            found.remark("missing", further, "it is not printed, so the rules work it out from Dexterity")
    if re.search(r"\bor \d", _BRACKETS.sub("", value[:200])):
        found.remark("assumed", key, f"{armor}, the first of those printed")


def _number(value: str) -> int | None:
    figure = _FIRST_FIGURE.match(value)
    return _whole(figure[1]) if figure else None


def _whole(figure: str) -> int:
    return int(figure.replace(" ", ""))


def _figure(found: FoundCreature, key: str, value: str | None, label: str) -> None:
    if (figure := _number(value or "")) is not None:
        found.keys[key] = figure
    else:
        cause = "is a dash" if value and value.startswith("-") else "was not found"
        found.remark("missing", key, f"the {label} {cause}, so the rules work one out")


def _scores(found: FoundCreature, value: str) -> None:
    if in_a_row := _SCORE_ROW.match(_BRACKETS.sub("", value).replace("  ", " ")):
        value = "str {} dex {} con {}".format(*in_a_row.groups())
    for key, name in _SCORES.items():
        score = re.search(rf"\b{key}[a-z]*[:,]? ?(?:(\d{{1,3}})\b|-(?!\d))", value[:120])
        if score and score[1]:
            found.keys[key] = int(score[1])
        else:
            cause = f"he has no {name} (a dash)" if score else f"no {name} was found"
            found.remark("missing", key, f"{cause}, so it adds nothing, as a score of 10 would")


@cache
def _known_feats() -> dict[str, re.Pattern[str]]:
    """Those of the host game: a namesake of a martial-arts feat would be another feat."""
    names = [feat.name for feat in builtin("d20").feats.values()]
    return {name: re.compile(rf"\b{re.escape(name.lower())}b?\b") for name in names}  # B marks a bonus feat


def _feats(found: FoundCreature, value: str) -> None:
    if feats := [name for name, pattern in _known_feats().items() if pattern.search(value)]:
        found.keys["feats"] = feats
    elif value == UNPARTED:
        found.remark(
            "missing", "feats", f"they could not be told apart: look for {listed([*_known_feats()])}"
        )


def _base_attack(found: FoundCreature, fields: dict[Field, str], main: list[Attack]) -> None:
    if (
        printed := _number(fields.get(Field.BASE_AND_GRAPPLE) or fields.get(Field.BASE_ATTACK, ""))
    ) is not None:
        found.keys["base_attack"] = printed
    elif main:
        total = main[0].totals[0]
        base = max(0, min(weapon_bonus(found.keys, total), found.keys.get("level", total)))
        found.keys["base_attack"] = base
        how = f"{base:+}: the attack's {total:+} less Strength and size, kept between 0 and his level"
        found.remark("worked out", "base_attack", how)
    else:
        found.remark(
            "missing", "base_attack", "none was found, nor an attack to work it out from: +0 is used"
        )


def _grapple(found: FoundCreature, fields: dict[Field, str]) -> None:
    if (cmb := _number(fields.get(Field.CMB, ""))) is not None:
        _grapple_from_cmb(found, cmb, fields[Field.CMB])
        return
    pair = _LAST_OF_PAIR.match(fields.get(Field.BASE_AND_GRAPPLE, ""))
    value = pair[1] if pair else fields.get(Field.GRAPPLE) or fields.get(Field.CMB)
    _figure(found, "grapple_bonus", value, "grapple bonus")


def _grapple_from_cmb(found: FoundCreature, cmb: int, value: str) -> None:
    """A CMB is a grapple bonus but for size, which counts as on an attack roll with the sign turned."""
    if to_grapple := _CMB_TO_GRAPPLE.search(value[:120]):
        cmb = _whole(to_grapple[1])
    size = builtin("d20").sizes.get(found.keys["size"]) or builtin("d20").sizes["medium"]
    found.keys["grapple_bonus"] = bonus = cmb + size.attack + size.grapple
    how = f"{bonus:+}: the CMB of {cmb:+}{' to grapple' if to_grapple else ''}"
    if size.grapple:
        how += f", with {size.grapple:+} for size in place of Pathfinder's {-size.attack:+}"
    found.remark("worked out", "grapple_bonus", how)


def _left_out(found: FoundCreature, block: Block) -> None:
    said = ""
    for field, what in _LEFT_OUT.items():
        value = " ".join(block.fields.get(field, "").partition(PARAGRAPH)[0].split()).strip(" ;,.")
        if value.lower() not in ("", "-", "none"):
            shown = "" if value == UNPARTED else f": {quoted(value, _LONGEST_QUOTE)}"
            found.remark("left out", "", what + shown)
            said += shown
    for protection in _PROTECTION.findall(block.text)[:3]:
        if protection not in said:
            found.remark("left out", "", protection.replace("DR", "damage reduction"))
    if Field.SPELLS in block.fields:
        found.remark("left out", "", "spells and spell-like abilities")
    if Field.ASIDE in block.fields:
        found.remark(
            "left out", "", "his base statistics: the numbers are those with his spells or rage at work"
        )
