"""A ruling is a gap in the two rule texts, with the ways in which a table may close it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

MAX_HOLD_ROUNDS = 10
MAX_REPLIES = 20
MAX_HELD_AC = 20


class Rulings(BaseModel):
    """Journals leave out a ruling that is at its default, so a default can never change."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        alias_generator=lambda name: name.replace("_", "-"),
        populate_by_name=True,
    )

    reply_timing: Literal["after-roll", "before-roll"] = "after-roll"
    reply_target: Literal["attack-total", "attacker-ac"] = "attack-total"
    replies_per_round: Literal["unlimited"] | Annotated[int, Field(ge=0, le=MAX_REPLIES)] = "unlimited"
    counter_choice: Literal["same-family", "any-grapple-counter"] = "same-family"
    firemans_bonus: Literal["damage", "attack"] = "damage"
    hold_rounds: int = Field(3, ge=1, le=MAX_HOLD_ROUNDS)
    prone_ends: Literal["next-turn", "next-action", "as-written"] = "next-turn"
    after_counter: Literal["grapple-ends", "grapple-stays"] = "grapple-ends"
    feat_types: Literal["family", "move"] = "family"
    criticals: Literal["confirm", "automatic"] = "confirm"
    size: Literal["on", "off"] = "on"
    first_escape: Literal["next-round", "next-turn"] = "next-round"
    penalties: Literal["once-per-source", "worst-only"] = "once-per-source"
    held_ac: int = Field(0, ge=-MAX_HELD_AC, le=MAX_HELD_AC)
    rescue: Literal["off", "on"] = "off"
    throw_size: Literal["any", "one-larger"] = "any"
    artist_pin: Literal["off", "on"] = "off"
    initiative: Literal["each", "by-group"] = "each"

    def written(self) -> dict[str, Any]:
        """Returns each ruling by the name that a file gives it."""
        return self.model_dump(by_alias=True)


class Ruling(NamedTuple):
    about: Literal["martial arts", "piles", "d20 games"]
    gap: str
    words: Mapping[str, str]  # each value that is a word, and what it means
    number: str = ""  # what a number means, where one may be given
    numbers: range = range(0)


RULINGS = {
    "reply-timing": Ruling(
        "martial arts",
        "The text does not say when a defender picks his block or counter.",
        {
            "after-roll": "once he is hit, knowing the attack's total",
            "before-roll": "before the attack is rolled; his own roll is made only on a hit",
        },
    ),
    "reply-target": Ruling(
        "martial arts",
        "The text gives a reply's modifiers, but not the number that it has to reach.",
        {"attack-total": "the total of the attack", "attacker-ac": "the attacker's AC"},
    ),
    "replies-per-round": Ruling(
        "martial arts",
        "The text does not say how often a fighter may reply.",
        {"unlimited": "to every attack"},
        "that many reply rolls, counted from the start of his own turn",
        range(MAX_REPLIES + 1),
    ),
    "counter-choice": Ruling(
        "martial arts",
        "The text sorts the grapple counters by family, but gives one height table for them all.",
        {
            "same-family": "a counter answers only its own family",
            "any-grapple-counter": "any grapple counter answers any throw, tackle or hold",
        },
    ),
    "firemans-bonus": Ruling(
        "martial arts",
        "The text rates the Fireman's Carry highest for damage, then adds its bonus to the attack.",
        {
            "damage": "the bonus is to damage",
            "attack": "the bonus is to the attack roll, with none to damage",
        },
    ),
    "hold-rounds": Ruling(
        "martial arts",
        "The text has holds take effect in their third round, and does not say that they ever end.",
        {},
        "a hold takes effect, and ends, at that count",
        range(1, MAX_HOLD_ROUNDS + 1),
    ),
    "prone-ends": Ruling(
        "martial arts",
        "Some moves leave a fighter down until his next turn, and others until his next action.",
        {
            "next-turn": "he stands as his next turn starts",
            "next-action": "he stands before his next move, even within a turn",
            "as-written": "each move and counter as the text has it",
        },
    ),
    "after-counter": Ruling(
        "martial arts",
        "The text does not say what Flip Landing, Knee to Face and Belly to Belly do to the grapple.",
        {"grapple-ends": "they end it", "grapple-stays": "it goes on"},
    ),
    "feat-types": Ruling(
        "martial arts",
        "The focus feats are taken for a type of attack or counter, with no word on how wide one is.",
        {"family": "a whole family, such as throws", "move": "one move, or one counter"},
    ),
    "criticals": Ruling(
        "martial arts",
        "The text gives a Martial Artist critical hits on 20, with no word of confirming them.",
        {"confirm": "they are confirmed as usual", "automatic": "his natural 20 is critical at once"},
    ),
    "size": Ruling(
        "piles",
        "The text offers its size modifiers as an option.",
        {"on": "they count", "off": "size makes no difference"},
    ),
    "first-escape": Ruling(
        "piles",
        "The text lets a victim struggle in the next round, and is silent on a turn left in this one.",
        {"next-round": "he loses that turn", "next-turn": "he may try at once"},
    ),
    "penalties": Ruling(
        "piles",
        "The text applies a penalty only once, which could mean each one, or one in all.",
        {
            "once-per-source": "size, holders and lying prone each count once",
            "worst-only": "only the largest of those counts",
        },
    ),
    "held-ac": Ruling(
        "piles",
        "The text does not say whether a held fighter is easier to hit.",
        {},
        "anyone outside the pile adds that to attacks on him",
        range(-MAX_HELD_AC, MAX_HELD_AC + 1),
    ),
    "rescue": Ruling(
        "d20 games",
        "Neither text lets a fighter pull an enemy off his ally.",
        {"off": "he cannot", "on": "he may spend an attack on an opposed check, and a win ends that grapple"},
    ),
    "throw-size": Ruling(
        "martial arts",
        "The text sets no limit to the size of whoever is thrown, tackled or held.",
        {"any": "there is none", "one-larger": "he may be one size larger at most"},
    ),
    "artist-pin": Ruling(
        "martial arts",
        "The text does not say whether a Martial Artist keeps the host game's Squeeze and Pin.",
        {"off": "he has his own moves in their place", "on": "he keeps both"},
    ),
    "initiative": Ruling(
        "d20 games",
        "Many tables roll once for a whole group of like monsters.",
        {"each": "everyone rolls for himself", "by-group": "those of one entry with a count share a roll"},
    ),
}
