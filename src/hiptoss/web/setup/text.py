"""These functions put sheets, rule sets and mistakes into words for someone who knows no scenario file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hiptoss.core.errors import HiptossError, Mistake, ScenarioError, listed
from hiptoss.rulebook import BUILTIN, STYLES, builtin
from hiptoss.sheets import Fighter
from hiptoss.sheets.fighter import all_attacks
from hiptoss.sheets.labels import FIELD_NAMES
from hiptoss.table.roster import Sheet

# Advice that speaks of a file's keys, and the same for a form.
_ON_A_PAGE = {
    "add waive_prerequisites = true": 'tick "Waive prerequisites"',
    "Add a [[fighters]] table": "Add a fighter",
    "write one table with a count": 'raise "How many"',
    "write count = ": 'set "How many" to ',
    'write on = "allies"': "aim it at allies",
    "max_hp": "full hit points",
    "Lower hp": "Lower the hit points",
    "and hp": "and hit points",
}
_ABILITY_KEYS = ("dr", "resist", "regeneration", "fast_healing", "constrict", "sneak", "rope")


class SheetSummary(NamedTuple):
    """A summary is what a card shows of a sheet."""

    name: str
    numbers: str
    chips: tuple[str, ...]  # his feats and abilities
    valid: bool
    side: str
    count_of: int


def sentence(text: object) -> str:
    words = str(text).rstrip()
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?")) else ".")


def advice(mistake: Mistake) -> str:
    words = str(mistake._replace(place=""))
    for in_a_file, on_a_page in _ON_A_PAGE.items():
        words = words.replace(in_a_file, on_a_page)
    return sentence(re.sub(r"(?<=like )\w+ = ", "", words))


def problem(error: HiptossError) -> str:
    return " ".join(map(advice, error.mistakes)) if isinstance(error, ScenarioError) else sentence(error)


def rules_name(name: str) -> str:
    words = name.replace("-starwars", ", Star Wars").replace("-", " ")
    return words[0].upper() + words[1:] if words.split()[0].isalpha() else words


def rule_set_groups() -> dict[str, list[str]]:
    """Returns the built-in rule sets under the headings that a list of them has."""
    groups: dict[str, list[str]] = {}
    for name in BUILTIN:
        game = "For d20 games" if builtin(name).host == "d20" else "For old-school games"
        groups.setdefault("Other fighting styles" if name in STYLES else game, []).append(name)
    return groups


def summary(sheet: Sheet) -> SheetSummary:
    parsed = Fighter.read(sheet)
    fighter = Fighter.partial(parsed)
    chips = (*fighter.feats, *dict.fromkeys(_abilities(fighter)))
    numbers = " · ".join(_numbers(fighter))
    return SheetSummary(
        sheet["name"], numbers, chips, not parsed.mistakes, fighter.side or "", fighter.count or 1
    )


def _abilities(fighter: Fighter) -> Iterator[str]:
    """Yields a word or two for each thing that he can do or withstand, besides plain blows."""
    for weapon in all_attacks(fighter):
        yield from ["grab"] * weapon.grab + ["trip"] * weapon.trip
        if weapon.on_hit and (word := weapon.on_hit.kind or weapon.on_hit.condition):
            yield f"{weapon.name}: {word}"
    yield from (action.name for action in fighter.actions)
    written = fighter.to_dict()
    for key in filter(written.get, _ABILITY_KEYS):
        yield FIELD_NAMES[key] if key == "rope" else f"{FIELD_NAMES[key]} {value_text(written[key])}"
    if fighter.immune:
        yield "immunities" if len(fighter.immune) > 2 else f"immune to {listed(fighter.immune)}"


def value_text(value: object) -> str:
    """Puts a plain value of a sheet, or a list or table of them, into one line."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {each}" for key, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def start_line(value: object) -> str:
    """Describes the value of one key of [start]."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {start_line(each)}" for key, each in value.items())
    if isinstance(value, list):
        return ", ".join(listed(each) if isinstance(each, list) else str(each) for each in value)
    return str(value)


def _numbers(fighter: Fighter) -> Iterator[str]:
    hp = f"{value_text([*fighter.hp_each] or fighter.hp)}{f'/{fighter.max_hp}' if fighter.max_hp else ''}"
    yield f"{hp} hp" if fighter.vitality is None else f"{fighter.vitality} vitality · {hp} wounds"
    descending = fighter.ac is None
    yield f"AC {fighter.descending_ac} [{fighter.armor_class}]" if descending else f"AC {fighter.ac}"
    by_thac0 = fighter.base_attack is None and fighter.thac0 is not None
    yield f"THAC0 {fighter.thac0}" if by_thac0 else f"base attack {fighter.attack_base:+}"
    if fighter.size != "medium":
        yield fighter.size
    for weapon in dict.fromkeys(all_attacks(fighter)):
        yield f"{weapon.name} {weapon.damage}"
