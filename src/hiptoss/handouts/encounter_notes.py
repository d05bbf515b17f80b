"""These notes explain what a whole encounter adds. Each is told only where some fighter has a use for it."""

from collections.abc import Iterator, Sequence

from hiptoss.core.errors import listed
from hiptoss.handouts import words
from hiptoss.handouts.page import LabeledText
from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.effects import Effect
from hiptoss.rules import attacks, morale
from hiptoss.sheets import Fighter
from hiptoss.sheets.fighter import all_attacks, carried_weapons


def effects_of(sheet: Fighter) -> list[Effect]:
    return [*sheet.actions, *(weapon.on_hit for weapon in all_attacks(sheet) if weapon.on_hit)]


def encounter_notes(book: Rulebook, sheets: Sequence[Fighter]) -> Iterator[LabeledText]:
    weapons = [weapon for sheet in sheets for weapon in all_attacks(sheet)]
    effects = [effect for sheet in sheets for effect in effects_of(sheet)] + book.row_effects
    is_d20, armor = book.host == "d20", words.armor(book)

    def anyone(*keys: str) -> bool:
        return any(getattr(sheet, key) for sheet in sheets for key in keys)

    if anyone("actions"):
        yield (
            "Actions",
            "One takes a whole turn, outside a grapple or a pile. "
            "A free one costs nothing and works anywhere, once a turn.",
        )
    if any(effect.save for effect in effects):
        save = "d20 + his save, and has to reach the DC" if is_d20 else "d20, and has to reach his own number"
        yield "Saves", f"The target rolls {save}. A 1 fails and a 20 succeeds."
    if any(effect.rounds for effect in effects):
        lasts = "count down as the giver's turn comes round" if is_d20 else "begin after the present one"
        yield "Rounds of an effect", f"They {lasts}. Given twice, a condition keeps the longer time."
    if endings := list(dict.fromkeys(each.ending for each in book.row_effects if each.ending)):
        yield (
            "Endings",
            f"Whoever loses by {listed(endings, 'or')} is out of the fight, whatever his hit points.",
        )
    if any(each.moves for each in book.named_needs.values()):
        yield (
            "Your last move",
            "It counts whether it landed or not, from this turn or your last. A reply is no move.",
        )
    if any(len(carried_weapons(sheet)) > 1 for sheet in sheets):
        yield "Weapons", "Pick one for each attack, at no cost."
    if any(sheet.routine and carried_weapons(sheet) for sheet in sheets):
        yield "Routine or weapon", "A carried weapon takes the place of the whole routine, for one attack."
    if any(weapon.ranged for weapon in weapons):
        prone = book.conditions["prone"]
        against = prone.ac if prone.ac_against_missiles is None else prone.ac_against_missiles
        more = (
            f" A prone target has {against:+} {armor}. Into a grapple, take {attacks.MISSILE_INTO_GRAPPLE}."
        )
        yield "Missiles", "They cannot be blocked, or used from a grapple." + more * is_d20
    if any(weapon.extra or weapon.on_hit for weapon in weapons):
        yield (
            "After a hit",
            "Further damage is never multiplied. An effect needs the weapon's own damage to get through.",
        )
    if is_d20 and any(weapon.grab for weapon in weapons):
        yield (
            "A weapon that grabs",
            "After a hit on a smaller foe, or up to the size given, a grapple check at no penalty starts a "
            "grapple. Squeeze then deals that weapon's damage.",
        )
    if is_d20 and any(weapon.trip for weapon in weapons):
        yield (
            "Trip",
            "After a hit on a foe at most one size up, roll d20 + Str + size against his d20 + Str or Dex + "
            "size. A win knocks him prone.",
        )
    if is_d20 and anyone("constrict"):
        yield "Constrict", "Deal it after each check that you win to grab, squeeze or pin."
    if is_d20 and anyone("sneak"):
        yield (
            "Sneak attack",
            "Add the dice against a foe who is flanked or off guard. They are not multiplied.",
        )
    if anyone("dr", "resist"):
        yield (
            "Defenses",
            "Damage reduction comes off each blow, unless it is of the kind after the slash. "
            "Resistance comes off fire and the like.",
        )
    if anyone("regeneration"):
        yield (
            "Regeneration",
            "Only the kinds after the slash are lethal. Of the rest, that much heals each round.",
        )
    if anyone("morale"):
        yield (
            "Morale",
            f"At a side's first loss, and when half are lost, it rolls {morale.MORALE_DICE}. "
            "Those whose morale is lower flee, or surrender if they cannot.",
        )
