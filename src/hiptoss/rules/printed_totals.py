"""An imported fighter hits and hurts as his stat block prints it, under the other game's rules too.

The two games add different things to a weapon. In d20 the attack roll gets Strength and size, and the printed
damage is whole. In old-school both get Strength, by a table of their own, and size does not count.
"""

from hiptoss.rulebook import Rulebook, builtin
from hiptoss.sheets import Fighter, Weapon

_PLAIN_RULES = {"d20": "d20", "old-school": "group-grapple"}


def as_printed(weapon: Weapon, sheet: Fighter, book: Rulebook) -> Weapon:
    """Returns his weapon, shifted by what these rules add to it that his own game does not."""
    if sheet.printed_for is None or sheet.printed_for == book.host:
        return weapon
    own_attack, own_damage = _added(weapon, sheet, builtin(_PLAIN_RULES[sheet.printed_for]))
    attack, damage = _added(weapon, sheet, book)
    dice = weapon.damage._replace(bonus=weapon.damage.bonus + own_damage - damage)
    return weapon.model_copy(update={"bonus": weapon.bonus + own_attack - attack, "damage": dice})


def _added(weapon: Weapon, sheet: Fighter, book: Rulebook) -> tuple[int, int]:
    """Returns what his scores and his size add to the weapon's attack roll and to its damage."""
    ability = book.ability_modifier(sheet.dex if weapon.ranged else sheet.str)
    if book.host == "d20":
        return ability + book.sizes[sheet.size].attack, 0
    return ability, 0 if weapon.ranged else ability
