"""These are a sheet's numbers as the rules use them, with what the sheet leaves out worked out."""

from hiptoss.core.dice import Dice
from hiptoss.core.rolls import Modifier, Modifiers, itemized
from hiptoss.rulebook import Counter, Move, Rulebook
from hiptoss.rulebook.vocabulary import SIZES
from hiptoss.rules.printed_totals import as_printed
from hiptoss.sheets import Fighter, Weapon, feats_of
from hiptoss.sheets.fighter import all_attacks, carried_weapons, iterative_bases


class Stats:
    """One fighter has these numbers under one rule set. Nothing here changes during a fight."""

    def __init__(self, sheet: Fighter, book: Rulebook) -> None:
        self.sheet = sheet
        self.name = sheet.name
        self.side = sheet.side or sheet.name
        self.size = book.sizes[sheet.size]
        self.size_rank = list(book.sizes).index(sheet.size)
        self.strength = book.ability_modifier(sheet.str)
        self.dexterity = book.ability_modifier(sheet.dex)
        self._take_feats(sheet, book)

        dodge = max(0, self.dexterity)
        self.ac = sheet.armor_class
        self.flat_footed_ac = _printed(sheet.flat_footed_ac, self.ac - dodge)
        self.touch_ac = _printed(sheet.touch_ac, 10 + self.dexterity + self.size.attack)
        self.flat_footed_touch_ac = self.touch_ac - dodge
        self.reflex = _printed(sheet.reflex, self.dexterity)
        fortitude = _printed(sheet.fortitude, book.ability_modifier(sheet.con))
        self.saves = {"fortitude": fortitude, "reflex": self.reflex, "will": sheet.will or 0}
        self.initiative = _printed(sheet.initiative, self.dexterity)
        self.grapple = self._grapple(sheet)
        self.sure_critical = self.replies and book.rulings.criticals == "automatic"

        self.bases = _bases(sheet, book)
        self.routine = tuple(as_printed(weapon, sheet, book) for weapon in sheet.routine)
        carried = tuple(as_printed(weapon, sheet, book) for weapon in carried_weapons(sheet))
        self.carried = {weapon.name: weapon for weapon in carried}
        # The usual weapon of each attack of a turn; none for the unarmed.
        self.weapons: tuple[Weapon, ...] = self.routine or carried[:1] * len(self.bases)
        attacks = (*self.routine, *carried)
        self.opportunity_weapon = next((weapon for weapon in attacks if not weapon.ranged), None)
        self.grabbing_weapon = next((weapon for weapon in attacks if weapon.grab), None)
        self.actions = {action.name: action for action in sheet.actions}
        self.heals_himself = bool(sheet.regeneration or sheet.fast_healing)

    def _take_feats(self, sheet: Fighter, book: Rulebook) -> None:
        self.feats = feats_of(sheet, book)
        feats = [taken.feat for taken in self.feats]
        shut = {move for feat in book.feats.values() for move in feat.grants}
        shut -= {move for feat in feats for move in feat.grants}
        if book.rulings.artist_pin == "off":
            shut |= {move for feat in feats for move in feat.replaces}
        if not sheet.unarmed:
            shut.add("punch")
        has = {
            None: True,
            "actions": sheet.actions,
            "rope": sheet.rope,
            "rescue": book.rulings.rescue == "on",
        }
        known = (name for name, move in book.moves.items() if name not in shut and has[move.only_with])
        self.moves = tuple(sorted(known, key=lambda move: book.moves[move].idle))  # menus end with `end`

        shut = {block for feat in book.feats.values() for block in feat.blocks}
        shut -= {block for feat in feats for block in feat.blocks}
        self.blocks = frozenset(book.blocks) - shut
        self.counters = frozenset(book.counters)
        self.specialized = frozenset(taken.choice for taken in self.feats if taken.feat.specializes)

        self.replies = any(feat.replies for feat in feats)
        rows: list[Move | Counter] = [book.moves[name] for name in self.moves]
        rows += book.counters.values() if self.replies else ()
        self._healing_rows = [row.name for row in rows if any(each.heal for each in row.row_effects)]
        self.armed = any(feat.armed for feat in feats)
        self.never_provokes = frozenset(move for feat in feats for move in feat.never_provokes)
        self.threatens = frozenset(move for feat in feats for move in feat.threatens)
        open_to_him = [self.size.unarmed, *(feat.unarmed for feat in feats if feat.unarmed)]
        self.unarmed: Dice = sheet.unarmed_damage or max(open_to_him, key=lambda dice: dice.mean)

    def _grapple(self, sheet: Fighter) -> Modifiers:
        if sheet.grapple_bonus is not None:  # the whole printed figure, feats included
            return itemized(("grapple", sheet.grapple_bonus))
        own = itemized(("base", sheet.attack_base), ("Str", self.strength), ("size", self.size.grapple))
        return own + self.from_feats("grapple")

    @property
    def how_he_heals(self) -> str | None:
        """Says in a sentence how he restores hit points, his own or another's, if he can."""
        if self.heals_himself:
            return f"{self.name} {'regenerates' if self.sheet.regeneration else 'has fast healing'}"
        means = [action.name for action in self.sheet.actions if action.heal]
        means += [f"his {each.name}" for each in all_attacks(self.sheet) if each.on_hit and each.on_hit.heal]
        means += self._healing_rows
        return f"{self.name} heals with {means[0]}" if means else None

    def may_provoke(self, name: str, move: Move) -> bool:
        """Says whether the move lays him open to an attack of opportunity from an enemy who can make one."""
        return move.provokes and name not in self.never_provokes

    def weapon_for(self, move: Move, attack: int, using: str | None = None) -> Weapon | None:
        """Returns the weapon with which he makes the move as that attack of his turn, if it takes one."""
        if move.deals != "weapon" or not self.weapons:
            return None
        return self.carried[using] if using else self.weapons[attack]

    def largest_grabbed(self, weapon: Weapon) -> int:
        """Returns the rank of the largest size that this weapon of his can grab."""
        return SIZES.index(weapon.grab_size) if weapon.grab_size else self.size_rank - 1

    def label(self, move: Move, weapon: Weapon | None, *, in_full: bool = False) -> str:
        """Returns what to call the move. A plain attack goes by its weapon alone, unless `in_full`."""
        if not weapon or weapon.name == Weapon.model_fields["name"].default:
            return move.name
        plain = not (in_full or move.attack or move.damage or move.effects)
        return weapon.name if plain else f"{move.name} ({weapon.name})"

    def from_feats(self, kind: str, *subjects: str) -> Modifiers:
        """Returns what his feats add to a kind of roll, if taken for one of `subjects` or for nothing."""
        return tuple(
            Modifier(taken.feat.name, bonus.amount)
            for taken in self.feats
            if taken.choice in (None, *subjects)
            for bonus in taken.feat.bonuses
            if bonus.to == kind
        )

    def standing(self, kind: str) -> Modifiers:
        """Returns what the game master has added until further notice."""
        return tuple(Modifier(m.note or "GM", m.amount) for m in self.sheet.modifiers if m.to == kind)


def _printed(figure: int | None, worked_out: int) -> int:
    return worked_out if figure is None else figure


def _bases(sheet: Fighter, book: Rulebook) -> tuple[int, ...]:
    """Returns the base of each attack of a turn."""
    first = sheet.attack_base
    if sheet.routine:
        bases = [first] * len(sheet.routine)
    elif book.host == "d20":
        bases = iterative_bases(first)
    else:
        bases = [first]
    return tuple(bases[: sheet.attacks])
