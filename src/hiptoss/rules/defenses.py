"""Damage reduction, resistance and immunity lessen damage, and regeneration makes it nonlethal."""

from collections.abc import Collection

from hiptoss.core.rolls import Damage
from hiptoss.rules.context import Context

_EVERYTHING = 10**6  # what immunity takes off


def defended(context: Context, damage: Damage, kinds: Collection[str], *, physical: bool = True) -> Damage:
    """Returns damage of these kinds as it meets its victim's immunities, DR, resistances and regeneration."""
    sheet = context.all_stats[damage.victim].sheet
    if physical:
        defenses = [(dr.amount, f"DR {dr}") for dr in sheet.dr if not dr.is_bypassed_by(kinds)]
    else:
        defenses = [(amount, f"resist {kind} {amount}") for kind, amount in sheet.resist if kind in kinds]
    immunities = (*(() if physical else kinds), *(() if damage.lethal else ("nonlethal",)))
    defenses += [(_EVERYTHING, f"immune to {kind}") for kind in immunities if kind in sheet.immune]
    if defenses:
        reduction, defense = max(defenses)
        damage = damage._replace(reduction=reduction, defense=defense)
    return damage._replace(lethal=sheet.regeneration.is_bypassed_by(kinds)) if sheet.regeneration else damage
