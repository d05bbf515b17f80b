"""Damaged stat blocks are read or refused, and never crash. HIPTOSS_EXAMPLES sets how many are tried."""

import json
import os
import re
from random import Random

import pytest

from hiptoss import Fighter
from hiptoss.core.errors import HiptossError
from hiptoss.importers import read_fighters

ROUNDS = int(os.environ.get("HIPTOSS_EXAMPLES", 250))
SAMPLES = {
    "columns": "|| Newt | Eft |\n|-|-|-|\n|| Small Animal | Tiny Animal |\n"
    "| Hit Dice: | 2d8 (9 hp) | 1/2 d8 (2 hp) |\n| Initiative: | +1 | +2 |\n"
    "| Armor Class: | 13, touch 12, flat-footed 12 | 14, touch 14, flat-footed 12 |\n"
    "| Base Attack/Grapple: | +1/-3 | +0/-- |\n| Full Attack: | 2 claws +2 melee (1d3/19-20) | --- |\n",
    "run together": "Newt Eft\nSmall Animal Tiny Animal\n"
    "Hit Dice: 2d8 (9 hp) 1d8 (4 hp)\nInitiative: +1 +2\n"
    "AC: 13 (+3 natural) 14 (+4 natural)\nAttacks: Bite +2 melee\nDamage: Bite 1d4+1\n",
    "html": "<h1>Newt CR 1</h1><p>N Small animal<br><b>Init</b> +1</p><table><tr><td colspan=2>"
    "AC 13, touch 12</td></tr></table>"
    "<pre>hp 9 (2d8)\nMelee +1 axe +7/+2 (1d6+1/x3)\nStr 9, Dex 12, Con 10\nCMB +1</pre>",
    "star wars": "Guard (2): Human Thug 2; Init +0; Defense 11; VP/WP 0/12; Atk +3 melee (1d6+1, baton); "
    "SV Fort +4, Ref +0, Will +0; SZ M; Str 12, Dex 10, Con 12.",
    "abilities": "Newt CR 3\nN Large dragon (fire)\nInit +1\nAC 12, touch 9 (+3 natural, -1 size)\n"
    "hp 19 (3d12); regeneration 2 (cold)\nFort +3, Ref +3, Will +3\nDR 5/magic; Resist acid 5; Immune fear\n"
    "Melee bite +4 (1d8+2 plus 1d4 fire and poison) or tail +4 (1d6 plus grab)\nSpecial Attacks constrict "
    "(1d6), breath weapon (20-ft. cone, 2d6 fire, DC 11, 1/day)\nPoison (Ex) Fort DC 11; effect 1 Str.",
    "note": "```statblock\nname: Newt\nsize: Small\nAC: 13, touch 12\nHP: 9\nBAB: 1\nDR: 2/-\n"
    "pf1e_stats: [9, 12, None]\nsaves: [Fort: 1]\nactions:\n  - {name: Attack, desc: Bite +1 (1d3)}\n```",
    "old school": "Mud Imp: HD 1+1; hp 4; AC 7[12]; Atk 2 claws (1d4); Move 9; Save 17; CL/XP 1/15.\n",
    "traits": "## Fen Troll\nAC 4 [15], HD 6 (hp 20, 31), Att 2 × claw (1d6 + poison) or breath (3d6) or "
    "rock (1d8), SV F6, ML 10\n\n- **Regeneration:** 3hp per round, but not from fire.\n"
    "- **Undead:** Immune to cold and hold. Hit only by silver weapons.\n"
    "- **Poison:** Save vs poison or be paralysed for 1d4 rounds.\n",
    "roster": "Name,HP,AC,BAB,Weapon,DR,Save,Notes\nAna,20,14,+3,longsword 1d8+2,5/magic,F2,shy\n"
    "Bo,9,12,0,\n",
}
SPLINTERS = [
    *"()[]|/\\*_-+,;:.<>#\t\n\f\0 d0×½²–\xadİ٣\ufffd",
    *(
        "\n\n",
        " or ",
        " and ",
        "999",
        "9" * 5000,
        "0d0",
        "1/0",
        "CR 1",
        "Init +1 ",
        "Melee ",
        "</tr>",
        "&#0;",
    ),
]


def damaged(text, random):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(random.randint(1, 6)):
        at = random.randrange(len(pieces) + 1)
        elsewhere = random.randrange(len(pieces) + 1)
        patch = random.choice([[], [random.choice(SPLINTERS)], pieces[elsewhere : elsewhere + 12]])
        pieces[at : at + random.choice([0, 1, 1, 8])] = patch
    return "".join(pieces)


def outcome(data):
    try:
        return read_fighters(data)
    except HiptossError:
        return []


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_damaged_block_is_refused_or_gives_a_sound_sheet(sample):
    random, read = Random(sample), 0
    for _ in range(ROUNDS):
        for found in outcome(damaged(SAMPLES[sample], random)):
            read += 1
            assert json.loads(json.dumps(found.keys)) == found.keys
            assert found.obstacles or Fighter.from_dict(found.keys)
    assert read > ROUNDS / 4


def test_random_bytes_are_refused():
    random = Random(1)
    assert not any(outcome(random.randbytes(random.randrange(300))) for _ in range(30))


def test_a_page_may_nest_deeper_than_python_recurses():
    assert len(read_fighters("<div>" * 3000 + SAMPLES["star wars"])) == 1
