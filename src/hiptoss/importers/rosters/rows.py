"""This module turns a row of a roster into a fighter."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from hiptoss.core.errors import listed
from hiptoss.core.limits import LOWEST_THREAT, MAX_DESCRIPTION_LENGTH
from hiptoss.core.text import folded, plain, quoted
from hiptoss.core.values import comma_separated
from hiptoss.importers.model import FoundCreature, ImportOptions
from hiptoss.importers.old_school.editions import BASIC_EXPERT
from hiptoss.importers.old_school.hit_dice import HitDice, read_hit_dice, set_level, set_mean_hit_points
from hiptoss.importers.rosters import abilities, equipment
from hiptoss.importers.rosters.abilities import RosterCell
from hiptoss.importers.rosters.cells import UNCALCULATED, RosterRow, is_dash, is_date
from hiptoss.importers.rosters.headings import Headings
from hiptoss.importers.text_lines import normalize_text
from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.sheets import Fighter
from hiptoss.sheets.feats import idle_feats

_WORDS = ("name", "side", "weapon", "feats", "routine", "modifiers")  # kept as typed
_SCORES = ("str", "dex", "con")
_SUMS = ("total", "totals", "sum", "subtotal", "grand total", "average")
# As in "16 (+3)", "1,200", "12,0" and "11 hp". Two plain numbers are left for `equipment` to tell apart.
_NUMBER = re.compile(
    r"([-+]?) ?(\d{1,2}[, ]\d{3}|\d{1,9})(?:[.,]0{1,2})?(?: ?hp)?(?: \((?!-?\d+\))[^()]*\))?"
)
_NEGATIVE = re.compile(r"\((\d{1,3})\)|(\d{1,3})-")  # two ways that spreadsheets write -1
_SCIENTIFIC = re.compile(r"-?\d(?:\.\d+)?[eE]\+?0?\d")
_SCORE = re.compile(r"(\d{1,3}) ?\( ?[-+]?\d+ ?\)")
_EACH_ONES_POINTS = re.compile(r"\d{1,5}(?:, \d{1,5})+|\d{1,2}(?:,\d{1,2}){2,}")
_ROLLED = re.compile(r"\d{0,3}d\d{1,2}(?: ?[-+] ?\d{1,3})?", re.IGNORECASE)


class RosterEntry(NamedTuple):
    row: RosterRow
    headings: Headings

    def under(self, meaning: str) -> str:
        pairs = zip(self.headings, self.row.cells, strict=False)
        return next((cell for column, cell in pairs if column.meaning == meaning), "")


def is_a_note(entry: RosterEntry) -> bool:
    """Tells whether a row is a section's title, a footnote or a row of sums."""
    filled = [cell for cell in entry.row.cells if cell]
    worded = sum(any(map(str.isalpha, cell)) for cell in filled)
    return len(filled) == 1 or (worded == 1 and folded(entry.under("name")).rstrip(":") in _SUMS)


def read_entries(entries: Sequence[RosterEntry], source: str, options: ImportOptions) -> list[FoundCreature]:
    upward = equipment.has_ascending_ac(entry.under("ac") for entry in entries)
    return [_fighter(entry, source, options, upward=upward) for entry in entries]


def _fighter(entry: RosterEntry, source: str, options: ImportOptions, *, upward: bool) -> FoundCreature:
    found = FoundCreature(source, "d20", entry.row.line)
    cells, further = _cells(entry, found)
    weapon = {meaning: cells.pop(meaning) for meaning in equipment.COLUMNS if meaning in cells}
    if re.search(r"[^\W\d]", cells.get("attacks", "")):
        weapon.setdefault("attack", cells.pop("attacks"))
    if weapon.keys().isdisjoint(("weapon", "attack")) and "routine" not in cells:
        # Under the heading "Weapons", people also write the only one.
        for cell in [cell for cell in further if cell.meaning == "weapons" and _is_one_weapon(cell, entry)]:
            weapon["weapon"] = cell.text
            further.remove(cell)
    printed_dice = cells.pop("hit_dice", "")
    found.keys = {meaning: _value(meaning, cell) for meaning, cell in cells.items()}
    _read_hit_points(found)
    hit_dice = _read_hit_dice(found, printed_dice) if printed_dice else None
    _read_feats(found)
    equipment.read_armor(found, {each.meaning for each in entry.headings}, options, upward=upward)
    found.set_size(found.keys.get("size"), options)
    _normalize_values(found)
    equipment.read_weapon(found, weapon)
    abilities.read_abilities(found, further)
    if "thac0" in found.keys or "descending_ac" in found.keys:
        found.game = "old-school"
    elif "defense" in found.keys:
        found.game = "star-wars"
    if found.keys.keys().isdisjoint(("base_attack", "thac0")):
        _supply_base_attack(found, hit_dice)
    return found


def _is_one_weapon(cell: RosterCell, entry: RosterEntry) -> bool:
    """Tells whether a `Weapons` cell holds his main weapon, which it never does in hiptoss's own export."""
    is_exported = any(column.heading == "descending_ac" for column in entry.headings)
    return not is_exported and len(re.findall(r"d\d", cell.text.partition("plus")[0])) < 2


def _cells(entry: RosterEntry, found: FoundCreature) -> tuple[dict[str, str], list[RosterCell]]:
    """Returns the cells that say something, by meaning, and apart from them those of `abilities.COLUMNS`."""
    cells: dict[str, str] = {}
    further: list[RosterCell] = []
    unused: list[str] = []
    if any(entry.row.cells[len(entry.headings) :]):
        fix = "Give each column a heading, and put quotes round a cell that has the separator in it"
        found.refuse("", "the row has more cells than there are headings", fix)
    for (heading, meaning), written in zip(entry.headings, entry.row.cells, strict=False):
        cell = _threat_from_date(written) if meaning in ("threat", "critical") else written
        if not cell:
            continue
        if meaning is None:
            unused.append(quoted(heading) if heading else "one with no heading")
        elif meaning in abilities.COLUMNS and cell != UNCALCULATED:
            if heading == "notes" or not is_dash(cell):
                text = str(_value(meaning, cell)) if meaning in abilities.NUMBERS else cell
                further.append(RosterCell(heading, meaning, text))
        elif is_dash(cell) and meaning not in ("name", "side"):
            if meaning not in (*_WORDS, *equipment.COLUMNS):
                effect = "gives no modifier" if meaning in _SCORES else "counts as not given"
                found.remark("missing", meaning, f"{heading} is a dash, which {effect}")
        elif fault := _fault(meaning, cell, cells.get(meaning, cell)):
            found.refuse("weapon" if meaning in equipment.COLUMNS else meaning, *fault)
        else:
            cells[meaning] = cell
    if unused:
        found.remark("left out", "", f"the column{'s' * (len(unused) > 1)} {listed(unused)}")
    return cells, further


def _threat_from_date(cell: str) -> str:
    """Restores a threat range that a spreadsheet took for a date: 12-20 becomes 20 December."""
    if day := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", cell):
        year, month, of_month = map(int, day.groups())
        if of_month == 20 and month >= LOWEST_THREAT:
            return f"{month}-20"
        if year % 100 == 20 and LOWEST_THREAT <= of_month < 20:
            return f"{of_month}-20"
    return cell


def _fault(meaning: str, cell: str, twin: str) -> tuple[str, str] | None:
    """Returns the cause and the fix for a cell that would be misread."""
    if len(cell) > MAX_DESCRIPTION_LENGTH:
        return f"{quoted(cell)} is too long", f"The limit is {MAX_DESCRIPTION_LENGTH:,} characters"
    if cell != twin:
        return f"two columns give it, as {quoted(twin)} and {quoted(cell)}", "Keep one"
    if meaning not in _WORDS and is_date(cell):
        return (
            f"the spreadsheet has made a date of it, {cell}",
            "Format the column as text, and type it again",
        )
    if cell == UNCALCULATED or (meaning not in _WORDS and cell.startswith("=")):
        return "it is a formula with no result saved", "Open the file in a spreadsheet, and save it again"
    if meaning in _SCORES and plain(cell).startswith(("+", "-")):
        return f"{cell} is a modifier", "Give the score, like 14"
    return None


def _value(meaning: str, cell: str) -> Any:
    """Returns a cell's value. What cannot be read is left as it is, for the sheet to refuse."""
    if meaning in ("routine", "modifiers"):
        return abilities.from_json(cell)
    if meaning in ("name", "side"):
        return " ".join(cell.split()) if "\n" in cell or "\t" in cell else cell
    if meaning in (*_WORDS, "hp_each") or any(c.isnumeric() and not c.isdecimal() for c in cell):
        return cell
    if number := _NUMBER.fullmatch(folded(cell)):
        return int(number[1] + re.sub("[, ]", "", number[2]))
    if negative := _NEGATIVE.fullmatch(plain(cell)):
        return -int(negative[1] or negative[2])
    if _SCIENTIFIC.fullmatch(cell) and float(cell).is_integer():
        return int(float(cell))
    score = _SCORE.fullmatch(plain(cell)) if meaning in _SCORES else None
    return int(score[1]) if score else plain(cell)


def _read_hit_points(found: FoundCreature) -> None:
    keys = found.keys
    if "current_hp" in keys:
        keys |= {"max_hp": keys.pop("hp")} if "hp" in keys and "max_hp" not in keys else {}
        keys["hp"] = keys.pop("current_hp")
    if _EACH_ONES_POINTS.fullmatch(str(keys.get("hp"))):
        each = [*map(int, keys["hp"].split(","))]
        keys |= {"hp": sum(each) // len(each), "hp_each": each, "count": keys.get("count", len(each))}
    if wounded := re.fullmatch(r"(\d{1,9}) ?/ ?(\d{1,9})", str(keys.get("hp"))):
        keys["hp"], keys["max_hp"] = map(int, wounded.groups())
    if keys.get("hp", keys.get("max_hp")) == keys.get("max_hp", "none"):
        keys["hp"] = keys.pop("max_hp")
    if _ROLLED.fullmatch(str(keys.get("hp"))):
        _read_hit_dice(found, keys.pop("hp"))


def _read_hit_dice(found: FoundCreature, cell: str) -> HitDice | None:
    if hit_dice := read_hit_dice(normalize_text(cell)):
        set_level(found, hit_dice, cell)
        set_mean_hit_points(found, hit_dice)
    else:
        found.remark("left out", "level", f"the Hit Dice {quoted(cell)}, which cannot be read")
    return hit_dice


def _supply_base_attack(found: FoundCreature, hit_dice: HitDice | None) -> None:
    if hit_dice:
        found.keys["base_attack"] = bonus = BASIC_EXPERT.attack_bonus(hit_dice)
        found.remark("assumed", "base_attack", f"{bonus:+} to hit for his Hit Dice, as in B/X")
    else:
        found.remark("missing", "base_attack", "no base attack and no THAC0 were found, so he attacks at +0")


def _read_feats(found: FoundCreature) -> None:
    feats = comma_separated(found.keys.pop("feats", ""))
    if known := [feat for feat in feats if _is_known(feat)]:
        found.keys["feats"] = known
    if others := [feat for feat in feats if feat not in known]:
        found.remark("left out", "feats", f"feats that these rules do not use: {listed(others)}")


@lru_cache(maxsize=4096)
def _is_known(feat: str) -> bool:
    sheet = Fighter.model_construct(name="anyone", hp=1, feats=(feat,))
    return not all(idle_feats(sheet, builtin(rules)) for rules in BUILTIN)


def _normalize_values(found: FoundCreature) -> None:
    """Spells each value as a scenario does: `large` for `L`, `true` for `yes`."""
    reading = Fighter.read(found.keys)
    read = reading.values | Fighter.partial(reading).to_dict()
    spelled = {key: read[key] if key in reading.values else value for key, value in found.keys.items()}
    found.keys = {key: spelled[key] for key in Fighter.model_fields if spelled.get(key, ()) != ()}
