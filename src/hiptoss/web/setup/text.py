"""These functions put sheets, rule sets and mistakes into words for someone who knows no scenario file."""

from collections.abc import Iterator
from typing import NamedTuple

from hiptoss.core.errors import Mistake, listed
from hiptoss.rulebook import BUILTIN
from hiptoss.sheets import Fighter
from hiptoss.table.roster import Sheet

# Advice that speaks of a file's keys, and the same for a form.
_ON_A_PAGE = {
    "add waive_prerequisites = true": 'tick "Waive prerequisites"',
    "Add a [[fighters]] table": "Add a fighter",
    "write one table with a count": 'raise "How many"',
    "max_hp": "full hit points",
    "Lower hp": "Lower the hit points",
    "and hp": "and hit points",
}


class SheetSummary(NamedTuple):
    name: str
    numbers: str
    feats: tuple[str, ...]
    valid: bool


def sentence(text: object) -> str:
    words = str(text).rstrip()
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?")) else ".")


def advice(mistake: Mistake) -> str:
    words = str(mistake._replace(place=""))
    for in_a_file, on_a_page in _ON_A_PAGE.items():
        words = words.replace(in_a_file, on_a_page)
    return sentence(words)


def rules_name(name: str) -> str:
    words = name.replace("-starwars", ", Star Wars").replace("-", " ")
    return words[0].upper() + words[1:] if words.split()[0].isalpha() else words


RULE_SETS = {name: rules_name(name) for name in BUILTIN}


def summary(sheet: Sheet) -> SheetSummary:
    reading = Fighter.read(sheet)
    fighter = Fighter.partial(reading)
    return SheetSummary(sheet["name"], " · ".join(_numbers(fighter)), fighter.feats, not reading.mistakes)


def start_line(value: object) -> str:
    """Describe the value of one key of [start]."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {start_line(each)}" for key, each in value.items())
    if isinstance(value, list):
        return ", ".join(listed(each) if isinstance(each, list) else str(each) for each in value)
    return str(value)


def _numbers(fighter: Fighter) -> Iterator[str]:
    hp = f"{fighter.hp}{f'/{fighter.max_hp}' if fighter.max_hp else ''}"
    yield f"{hp} hp" if fighter.vitality is None else f"{fighter.vitality} vitality · {hp} wounds"
    descending = fighter.ac is None
    yield f"AC {fighter.descending_ac} [{fighter.armor_class}]" if descending else f"AC {fighter.ac}"
    by_thac0 = fighter.base_attack is None and fighter.thac0 is not None
    yield f"THAC0 {fighter.thac0}" if by_thac0 else f"base attack {fighter.attack_base:+}"
    if fighter.size != "medium":
        yield fighter.size
    for weapon in dict.fromkeys([fighter.weapon] if fighter.weapon else fighter.routine):
        yield f"{weapon.name} {weapon.damage}"
