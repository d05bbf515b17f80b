"""The saves, defenses, grabs, trips and constrictions of the published d20 blocks are on the sheet.

The count shares no code with the importer. It searches each raw file for what is printed, and then asks
whether the file's sheets have as many of each. Run it with `-s` to see the figures.
"""

import html
import json
import re
from collections import Counter

import pytest

from hiptoss import Fighter
from hiptoss.importers import read_fighters
from hiptoss.sheets.fighter import all_attacks

ENERGY = "acid|cold|electricity|fire|sonic"
IMMUNITIES = {word: word for word in (*ENERGY.split("|"), "poison", "sleep", "disease", "fear", "charm")}
IMMUNITIES |= {"paralysis": "paralyzed", "stunning": "stunned", "critical hits": "criticals"}
IMMUNITIES |= {word: word for word in ("petrification", "mind-affecting", "compulsion")}
IMMUNITIES |= {"weapon damage": "weapon damage", "magic": "magic"}  # no sheet can hold these two
TRAITS = dict.fromkeys(("undead", "construct", "plant", "ooze", "elemental"), "poison")
TRAITS |= {"vermin": "mind-affecting", "swarm": "criticals"}
KIND = r"cold iron|[a-z]+|-"


def statistics(path):
    """Returns the file's plain text in lower case, up to the end of its last table of figures."""
    text = re.sub(
        r"\[\[[^\]]*\||\]\([^)]*\)|</t[dh]>|<[^>]*>|[*_\[\]\\]", _gap, path.read_text(encoding="utf-8")
    )
    text = " ".join(re.sub("--+|[–—−]", "-", html.unescape(text)).lower().split())
    last_scores = [*re.finditer(r"\bstr:? [-\d]+ ?, dex", text)][-1].end()
    end = re.search(r"environment|$", text[last_scores:]).start()
    return re.sub(
        r"(?:tactics )?(?:before|during) combat.*?statistics str|base statistics.*?statistics str",
        "",
        text[: last_scores + end],
    )


def _gap(markup):
    return " | " if markup[0] in ("</td>", "</th>") else " " if markup[0].startswith("<") else ""


def printed(text):
    facts = Counter()
    for save, bonus in re.findall(r"\b(fort|ref|will):? ([-+]\d+)", text):
        facts["saves", save, int(bonus)] += 1
    for amount, kinds in re.findall(
        rf"(?:\bdr|damage reduction) (\d+)/ ?((?:{KIND})(?: (?:and|or) (?:{KIND}))?)", text
    ):
        facts["defenses", "dr", f"{amount}/{kinds}"] += 1
    for kind, amount in re.findall(rf"\b({ENERGY}) (\d+)\b(?!d)", text):
        facts["defenses", kind, int(amount)] += 1
    for healing, amount in re.findall(r"(regeneration|fast healing) (\d+)", text):
        facts["defenses", healing, int(amount)] += 1
    word = rf"(?:{'|'.join([*IMMUNITIES, *(f'{kind} traits' for kind in TRAITS)])})(?: effects)?"
    for listed in re.findall(rf"immun(?:e|ity)(?: to)? ({word}(?: ?(?:,|, and|and) {word})*)", text):
        facts.update(("defenses", "immune", word) for name, word in IMMUNITIES.items() if name in listed)
    for kind in re.findall(rf"({'|'.join(TRAITS)}) traits", text):
        facts["defenses", "traits", kind] += 1
    facts["grabs",] = text.count("improved grab") or bool(re.search(r"(?:plus|and) grab", text))
    on_an_attack, listed = (
        r"melee (?:(?!special att).)*plus trip",
        r"special attacks:?[^:]* trip\b[^:]*qualities",
    )
    facts["trips",] = bool(re.search(f"{on_an_attack}|{listed}", text))
    for dice in re.findall(r"\bconstrict\b[ (]*(?:[a-z]+, (?=\d))?(\d+d\d+(?:\+\d+)?)?", text):
        facts["constrictions", dice] += 1
    return +facts


def on_sheet(sheet):
    facts = {
        ("saves", "fort", sheet.fortitude),
        ("saves", "ref", sheet.reflex),
        ("saves", "will", sheet.will),
    }
    facts |= {("defenses", "dr", str(dr)) for dr in sheet.dr}
    facts |= {("defenses", *resisted) for resisted in sheet.resist}
    facts |= {("defenses", "immune", word) for word in sheet.immune}
    facts |= {("defenses", "traits", kind) for kind, word in TRAITS.items() if word in sheet.immune}
    facts.add(("defenses", "fast healing", sheet.fast_healing))
    facts.add(("defenses", "regeneration", sheet.regeneration and sheet.regeneration.amount))
    facts |= {("grabs",) for weapon in all_attacks(sheet) if weapon.grab}
    facts |= {("trips",) for weapon in all_attacks(sheet) if weapon.trip}
    return facts | (
        {("constrictions", str(sheet.constrict)), ("constrictions", "")} if sheet.constrict else set()
    )


@pytest.fixture(scope="module")
def creatures(statblocks, imported):
    return {
        statblocks / file: found for file, found in imported.items() if file.startswith(("srd35/", "pf1/"))
    }


def test_95_in_100_of_what_is_printed_is_on_the_sheet(creatures):
    wanted, missed, sheets = Counter(), Counter(), []
    for path, in_file in creatures.items():
        own = [Fighter.from_dict(found.keys) for found in in_file]
        facts = printed(statistics(path))
        lacking = facts - Counter(fact for sheet in own for fact in on_sheet(sheet))
        wanted.update(fact[0] for fact in facts.elements())
        missed.update(fact[0] for fact in lacking.elements())
        sheets += own
        if lacking:
            print(path.name, *lacking)
    for kind, count in wanted.items():
        print(f"{kind}: {count - missed[kind]} of {count}")
    print(f"with no notes: {sum(not sheet.notes for sheet in sheets)} of {len(sheets)}")
    assert wanted.keys() == {"saves", "defenses", "grabs", "trips", "constrictions"}
    assert all(missed[kind] <= 0.05 * count for kind, count in wanted.items())


def test_no_published_block_is_doubted(creatures):
    doubts = [each for in_file in creatures.values() for found in in_file for each in found.remarks]
    assert [each for each in doubts if each.basis == "doubtful"] == []


def test_a_d35e_actor_has_the_saves_and_defenses_that_it_stores(statblocks):
    for path in statblocks.glob("foundry/d35e-*"):
        actor = json.loads(path.read_text(encoding="utf-8"))
        stored = actor.get("system") or actor["data"]
        sheet = Fighter.from_dict(read_fighters(path.read_bytes())[0].keys)
        saves = [stored["attributes"]["savingThrows"][save]["total"] for save in ("fort", "ref", "will")]
        assert [sheet.fortitude, sheet.reflex, sheet.will] == saves
        assert set(stored["traits"]["di"]["value"]) <= set(sheet.immune)
        assert (sheet.regeneration.amount if sheet.regeneration else 0) == (
            stored["traits"].get("regen") or 0
        )
