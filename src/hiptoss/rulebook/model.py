"""The shape of a rule set, and the closed vocabulary that its rows are built from."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

from hiptoss.core.dice import Dice

DiceText = Annotated[
    Dice,
    PlainValidator(lambda value: Dice.parse(str(value)), json_schema_input_type=str),
    PlainSerializer(str),
]
Height = Literal["low", "medium", "high"]

Procedure = Literal[
    "attack",  # an attack roll; the target may reply; damage
    "grab",  # a touch attack, then an opposed check
    "check",  # an opposed check
    "pile",  # one roll by the main grappler of a group
    "break-free",  # one roll against the main holder of a pile
    "none",  # no roll: the effects just happen
]
Need = Literal[
    "weapon",
    "grapple",
    "no-grapple",
    "standing",
    "same-hold",
    "first-move",
    "holding",
    "not-holding",
    "held",
    "old-hold",
    "target-awake",
    "target-size",
    "target-unpinned",
    "target-standing",
    "target-unclaimed",
]
Effect = Literal[
    "prone",
    "hold",
    "sleep",
    "hurt-arm",
    "grapple",
    "end-grapple",
    "pin",
    "escape",
    "step",
    "calm",
    "pile-on",
    "let-go",
    "end-turn",
]
# What a bonus adds to. "attack" is the roll of a move; "counter" and "block" are reply rolls.
BonusKind = Literal["attack", "damage", "counter", "block", "reflex", "grapple", "ac"]


class Row(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Size(Row):
    attack: int = 0  # on attack rolls and AC
    grapple: int = 0
    unarmed: DiceText
    step: int = 0  # for the size modifier of a pile


class Family(Row):
    """What the moves of one kind have in common."""

    needs: tuple[Need, ...] = ()
    despite: tuple[Literal["held", "pinned"], ...] = ()  # conditions that forbid every other family
    strike: bool = False  # suffers for being made in a grapple
    hurt_arm: Literal["never", "right", "either", "both"] = "never"  # when a hurt arm hampers it
    block: str | None = None
    focus: bool = False  # a feat may name it


class Move(Row):
    name: str
    family: str
    procedure: Procedure = "attack"
    height: Height | None = None
    needs: tuple[Need, ...] = ()  # beside its family's
    attack: int = 0
    damage: int = 0  # a hold's is for each count
    deals: Literal["unarmed", "weapon", "flat", "nothing"] = "unarmed"
    threatens: bool = True
    provokes: bool = False
    free: bool = False  # spends no attack
    effects: tuple[Effect, ...] = ()
    finish: tuple[Effect, ...] = ()  # what a hold does at its last count
    sleep: DiceText | None = None  # rounds

    @property
    def idle(self) -> bool:
        """It does nothing but give up the turn."""
        return self.effects == ("end-turn",)


class Counter(Row):
    name: str
    family: str
    height: Height | None = None
    roll: int = 0
    damage: int | None = None  # None: no damage at all, and never a critical hit
    effects: tuple[Effect, ...] = ()
    hold: str | None = None  # the move that keeps up its hold


class Block(Row):
    name: str
    roll: int
    reflex: int
    specialized: int | None = None  # the Reflex modifier with a feat; None where no block feat applies


class Prerequisites(Row):
    feats: tuple[str, ...] = ()
    # Each is the least that the sheet may have.
    scores: dict[Literal["str", "dex", "con", "base_attack", "reflex", "concentration"], int] = {}


class FeatBonus(Row):
    to: BonusKind
    amount: int


class Feat(Row):
    name: str
    per: Literal["family", "block"] | None = None  # taken for one of these, to which it is then limited
    needs: Prerequisites = Prerequisites.model_construct()
    bonuses: tuple[FeatBonus, ...] = ()
    grants: tuple[str, ...] = ()  # moves that nobody has without it
    replaces: tuple[str, ...] = ()
    replies: bool = False
    blocks: tuple[str, ...] = ()  # blocks that nobody has without it
    specializes: bool = False
    unarmed: DiceText | None = None  # unless his size gives better
    armed: bool = False  # he makes attacks of opportunity with no weapon
    never_provokes: tuple[str, ...] = ()
    threatens: tuple[str, ...] = ()
    clashes: tuple[str, ...] = ()  # feats of a rival tree: having both is worth a warning


class Preference(Row):
    """Fixed tactics: the first legal move and reply of each list."""

    moves: tuple[str, ...]
    replies: tuple[str, ...] = ()


class Rulebook(Row):
    name: str
    host: Literal["d20", "old-school"]
    dead_at: int  # hit points, counting lethal damage only
    strength: dict[int, int] = {}  # least score: modifier. Empty where the d20 formula holds
    opportunity: tuple[str, ...] = ()  # an attack of opportunity is the first of these that he can make
    sizes: dict[str, Size]  # smallest first
    families: dict[str, Family]
    moves: dict[str, Move]
    counters: dict[str, Counter] = {}
    blocks: dict[str, Block] = {}
    feats: dict[str, Feat] = {}
    tactics: dict[str, Preference]

    def ability_modifier(self, score: int) -> int:
        if not self.strength:
            return (score - 10) // 2
        return self.strength[max(least for least in self.strength if least <= score)]

    def feat_choices(self, feat: Feat) -> tuple[str, ...]:
        """The families or block types that a feat may be taken for."""
        if feat.per == "family":
            return tuple(name for name, family in self.families.items() if family.focus)
        if feat.per == "block":
            return tuple(name for name, block in self.blocks.items() if block.specialized is not None)
        return ()
