"""The game master picks from a caster's spells, so none may be lost."""

import hiptoss

CASTER = """Fen Witch CR 3
N Medium humanoid
AC 12, touch 12, flat-footed 10
hp 22 (5d6+5)
Fort +2, Ref +3, Will +5
Melee staff +2 (1d6)
Wizard Spells Prepared (CL 5th)
1st—{spells}
Str 10, Dex 14, Con 12, Int 17, Wis 12, Cha 9
Base Atk +2; CMB +2; CMD 14
"""


def test_a_long_list_of_spells_is_noted_to_its_end():
    spells = ", ".join(f"hex number {number} (DC 14)" for number in range(1, 31))
    (witch,) = hiptoss.import_fighters(CASTER.format(spells=spells).encode()).fighters
    assert " ".join(witch.notes).endswith(f"1st-{spells}")
