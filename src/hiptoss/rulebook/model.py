"""These models are the shape of a rule set and of each kind of row in it."""

import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from hiptoss.core.input_model import DiceText
from hiptoss.rulebook.effects import RowEffect
from hiptoss.rulebook.rulings import Rulings
from hiptoss.rulebook.vocabulary import (
    MAX_ROWS,
    RESERVED_CONDITIONS,
    TIES,
    Amount,
    BonusKind,
    Height,
    Id,
    MoveEffect,
    Name,
    NamedNeed,
    Need,
    NeedWord,
    Procedure,
    Score,
    Sentence,
    Threat,
    Until,
    Uses,
)


class Row(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Size(Row):
    attack: Amount = 0  # on attack rolls and AC
    grapple: Amount = 0
    unarmed: DiceText
    step: Amount = 0  # for the size modifier of a pile


class Family(Row):
    """A family says what the moves of one kind have in common."""

    needs: tuple[NeedWord, ...] = ()
    despite: tuple[Literal["held", "pinned"], ...] = ()  # conditions that forbid every other family
    strike: bool = False  # suffers for being made in a grapple
    hurt_arm: Literal["never", "right", "either", "both"] = "never"  # when a hurt arm hampers it
    block: str | None = None
    focus: bool = False  # a feat may name it


class Move(Row):
    name: Name
    family: str
    procedure: Procedure = "attack"
    height: Height | None = None
    needs: tuple[NeedWord, ...] = ()  # beside its family's
    attack: Amount = 0
    damage: Amount = 0  # a hold's is for each count
    deals: Literal["unarmed", "weapon", "flat", "nothing"] = "unarmed"
    threatens: bool = True
    provokes: bool = False
    free: bool = False  # spends no attack
    effects: tuple[MoveEffect, ...] = ()
    finish: tuple[MoveEffect, ...] = ()  # what a hold does at its last count
    sleep: DiceText | None = None  # rounds
    prone_until: Until = "next-turn"  # under the ruling prone-ends = "as-written"
    only_with: Literal["actions", "rope", "rescue"] | None = None  # a key of his sheet, or a ruling
    bonus_in_doubt: bool = False  # the ruling firemans-bonus may move its bonus to the attack roll
    dice: DiceText | None = None  # in place of his unarmed dice
    threat: Threat | None = None
    on_hit: tuple[RowEffect, ...] = ()  # when it lands
    on_miss: tuple[RowEffect, ...] = ()  # when it misses, or is blocked or countered
    on_finish: tuple[RowEffect, ...] = ()  # at a hold's last count
    uses: Uses | None = None  # in one fight

    @property
    def row_effects(self) -> tuple[RowEffect, ...]:
        return self.on_hit + self.on_finish + self.on_miss

    @property
    def idle(self) -> bool:
        """Says whether it does nothing but give up the turn."""
        return self.procedure == "none" and self.effects == ("end-turn",) and not self.on_hit

    @property
    def takes_target(self) -> bool:
        return self.procedure not in ("none", "break-free")

    @property
    def takes_arm(self) -> bool:
        return "hurt-arm" in self.finish or "hurt-arm" in self.effects

    @property
    def takes_allies(self) -> bool:
        return "pile-on" in self.effects


class Counter(Row):
    name: Name
    family: str
    height: Height | None = None
    roll: Amount = 0
    damage: Amount | None = None  # with no `dice` either: no damage at all, and never a critical hit
    effects: tuple[MoveEffect, ...] = ()
    hold: str | None = None  # the move that keeps up its hold
    sleep: DiceText | None = None  # rounds
    prone_until: Until = "next-turn"
    needs: tuple[NeedWord, ...] = ()  # its target is the attacker
    dice: DiceText | None = None  # in place of his unarmed dice
    threat: Threat | None = None
    on_hit: tuple[RowEffect, ...] = ()  # when its roll succeeds
    on_miss: tuple[RowEffect, ...] = ()
    uses: Uses | None = None  # in one fight

    @property
    def row_effects(self) -> tuple[RowEffect, ...]:
        return self.on_hit + self.on_miss


class Block(Row):
    name: Name
    roll: Amount
    reflex: Amount
    specialized: Amount | None = None  # the Reflex modifier with a feat; None where no block feat applies


class ConditionRow(Row):
    """A condition is its modifiers, what it forbids, and its words."""

    name: Name | None = None  # as a roll and a card call it, if not by its key
    attack: Amount = 0  # on attack rolls and reply rolls
    damage: Amount = 0
    ac: Amount = 0
    ac_to_outsiders: Amount = 0  # against all but the one whom he is grappling
    ac_against_missiles: Amount | None = None  # in place of `ac`
    saves: Amount = 0
    grapple: Amount = 0
    escape: Amount = 0  # from a pile
    in_piles: bool = True  # whether its attack and AC count in old-school rolls too
    cannot_act: bool = False
    off_guard: bool = False  # he has his flat-footed AC
    helpless: bool = False  # he falls prone, and can be bound
    takes_sneak_dice: bool = False
    ends_on_damage: bool = False
    # "replies", "opportunity", a family of moves, or "moves" for all but those made `despite` it.
    forbids: tuple[Id, ...] = ()
    gained: Sentence = ""  # for the log; {name} is the fighter, and {others} whoever did it
    lost: Sentence = ""


@cache
def standard_conditions() -> dict[str, ConditionRow]:
    rows = tomllib.loads((Path(__file__).parent / "builtin" / "conditions.toml").read_text(encoding="utf-8"))
    return {name: ConditionRow.model_validate(row) for name, row in rows.items()}


class Prerequisites(Row):
    feats: tuple[str, ...] = ()
    # Each is the least that the sheet may have.
    scores: dict[Score, Amount] = {}


class FeatBonus(Row):
    to: BonusKind
    amount: Amount


class Feat(Row):
    name: Name
    per: Literal["family", "block"] | None = None  # taken for one of these, to which it is then limited
    needs: Prerequisites = Prerequisites.model_construct()
    bonuses: tuple[FeatBonus, ...] = ()
    grants: tuple[str, ...] = ()  # moves that nobody has without it
    replaces: tuple[str, ...] = ()
    replies: bool = False  # he is a martial artist: he blocks and counters
    blocks: tuple[str, ...] = ()  # blocks that nobody has without it
    specializes: bool = False
    unarmed: DiceText | None = None  # unless his size gives better
    armed: bool = False  # he makes attacks of opportunity with no weapon
    never_provokes: tuple[str, ...] = ()
    threatens: tuple[str, ...] = ()
    clashes: tuple[str, ...] = ()  # feats of a rival tree: having both is worth a warning


class Preference(Row):
    """A fixed tactic picks the first legal move and reply of each list."""

    moves: tuple[str, ...]
    replies: tuple[str, ...] = ()


class Rulebook(Row):
    name: Name
    about: Sentence = ""
    host: Literal["d20", "old-school"]
    health: Literal["hit-points", "vitality-and-wounds"] = "hit-points"
    dead_at: Amount  # hit points, counting lethal damage only
    strength: dict[int, Amount] = {}  # least score: modifier. Empty where the d20 formula holds
    opportunity: tuple[str, ...] = ()  # an attack of opportunity is the first of these that he can make
    sizes: dict[str, Size]  # smallest first
    families: dict[Id, Family] = Field(max_length=MAX_ROWS)
    moves: dict[Id, Move] = Field(max_length=MAX_ROWS)
    counters: dict[Id, Counter] = Field({}, max_length=MAX_ROWS)
    blocks: dict[Id, Block] = Field({}, max_length=MAX_ROWS)
    feats: dict[Id, Feat] = Field({}, max_length=MAX_ROWS)
    conditions: dict[Id, ConditionRow] = Field(default_factory=standard_conditions, max_length=MAX_ROWS)
    tactics: dict[str, Preference]
    rulings: Rulings = Rulings.model_construct()

    @cached_property
    def has_piles(self) -> bool:
        return any(move.procedure == "pile" for move in self.moves.values())

    @property
    def has_replies(self) -> bool:
        return any(feat.replies for feat in self.feats.values())

    @property
    def has_vitality(self) -> bool:
        return self.health == "vitality-and-wounds"

    @cached_property
    def arms_are_alike(self) -> bool:
        """Says whether a hurt left arm has the same modifiers as a hurt right one."""
        arms = (self.conditions[f"hurt-{arm}-arm"] for arm in ("left", "right"))
        left, right = (row.model_dump(exclude={"name", "gained", "lost"}) for row in arms)
        return left == right

    @cached_property
    def given_conditions(self) -> tuple[str, ...]:
        """Returns the conditions that an effect may give. The others come with a procedure of their own."""
        return tuple(name for name in self.conditions if name not in RESERVED_CONDITIONS)

    @property
    def row_effects(self) -> list[RowEffect]:
        rows: list[Move | Counter] = [*self.moves.values(), *self.counters.values()]
        return [effect for row in rows for effect in row.row_effects]

    def nameable_needs(self) -> dict[str, NamedNeed]:
        """Returns every need that names a row of these rules, by its word. A `Need` keeps its meaning."""
        kin = {name: [key for key in self.moves if self.moves[key].family == name] for name in self.families}
        last_moves = kin | {name: [name] for name in self.moves}
        subjects = {f"after-{name}": (name, tuple(moves)) for name, moves in last_moves.items() if moves}
        subjects |= {name: (name, ()) for name in (*self.conditions, *TIES)}
        found = {
            "target-" * of_target + "not-" * negated + word: NamedNeed(*subject, of_target, negated)
            for of_target in (True, False)
            for negated in (True, False)
            for word, subject in subjects.items()
        }
        return {word: need for word, need in found.items() if word not in get_args(Need)}

    @cached_property
    def named_needs(self) -> dict[str, NamedNeed]:
        """Returns those of the nameable needs that some row has."""
        sections = (self.families, self.moves, self.counters)
        words = {word for rows in sections for row in rows.values() for word in row.needs} - {*get_args(Need)}
        return {word: need for word, need in self.nameable_needs().items() if word in words} if words else {}

    @cached_property
    def remembered_moves(self) -> frozenset[str]:
        """Returns the moves of which some need asks whether they were just made."""
        return frozenset(move for need in self.named_needs.values() for move in need.moves)

    def condition_name(self, name: str) -> str:
        """Returns a condition's name as it stands in the middle of a sentence."""
        row = self.conditions.get(name)
        return row.name.lower() if row and row.name else name

    def rises_early(self, row: Move | Counter) -> bool:
        """Says whether one whom it knocks prone stands before his next move, even within a turn."""
        return self.rulings.prone_ends == "as-written" and row.prone_until == "next-action"

    @property
    def subjects(self) -> dict[str, bool]:
        """Says, for each thing that a ruling can be about, whether these rules have it."""
        return {"martial arts": self.has_replies, "piles": self.has_piles, "d20 games": self.host == "d20"}

    def is_grapple_attack(self, family: str) -> bool:
        """Says whether a family is a martial artist's and needs a grapple, as throws and holds do."""
        return "grapple" in self.families[family].needs and self.families[family].focus

    def counters_to(self, move: Move) -> dict[str, Counter]:
        """Returns the counters that answer a move."""

        any_of_them = self.rulings.counter_choice == "any-grapple-counter" and self.is_grapple_attack(
            move.family
        )
        return {
            name: counter
            for name, counter in self.counters.items()
            if counter.family == move.family or (any_of_them and self.is_grapple_attack(counter.family))
        }

    def counter_effects(self, counter: Counter) -> tuple[MoveEffect, ...]:
        stays = self.rulings.after_counter == "grapple-stays"
        return tuple(effect for effect in counter.effects if not (stays and effect == "end-grapple"))

    def bonuses_at(self, move: Move, count: int) -> tuple[int, int]:
        """Returns what a move adds to its attack roll and to its damage, at a hold's count."""
        if move.bonus_in_doubt and self.rulings.firemans_bonus == "attack":
            return move.attack + move.damage * count, 0
        return move.attack, move.damage * count

    def needs_of(self, move: Move | Counter) -> tuple[str, ...]:
        if isinstance(move, Counter):  # its family is the one that it answers
            return move.needs
        needs = self.families[move.family].needs + move.needs
        limited = self.rulings.throw_size == "one-larger" and self.is_grapple_attack(move.family)
        return (*needs, "target-size") if limited else needs

    def feat_subject(self, name: str) -> str:
        """Returns what a feat has to be taken for, to help that move."""
        return self.moves[name].family if self.rulings.feat_types == "family" else name

    def ability_modifier(self, score: int) -> int:
        if not self.strength:
            return (score - 10) // 2
        return self.strength[max(least for least in self.strength if least <= score)]

    def feat_choices(self, feat: Feat) -> dict[str, str]:
        """Returns what a feat may be taken for, with their names: families, block types or single moves."""
        if feat.per == "block":
            return {name: name for name, block in self.blocks.items() if block.specialized is not None}
        if feat.per != "family":
            return {}
        if self.rulings.feat_types == "family":
            return {name: name for name, family in self.families.items() if family.focus}
        rows = self.counters if any(bonus.to == "counter" for bonus in feat.bonuses) else self.moves
        return {name: row.name for name, row in rows.items() if self.families[row.family].focus}
