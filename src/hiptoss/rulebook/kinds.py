"""Reads the free words for kinds of damage and for immunities, so that two spellings of one word meet."""

from collections.abc import Collection

from hiptoss.core.text import nearest, quoted, slug
from hiptoss.core.values import input_error, name_text

WEAPON_KINDS = (
    *("bludgeoning", "piercing", "slashing", "magic", "epic", "silver", "cold iron", "adamantine"),
    *("good", "evil", "lawful", "chaotic"),
)
ENERGY_KINDS = ("fire", "cold", "acid", "electricity", "sonic", "force", "poison")
DAMAGE_KINDS = WEAPON_KINDS + ENERGY_KINDS
# What else a fighter can be immune to. The conditions are those of every built-in rule set.
_OTHER_IMMUNITIES = (
    *("nonlethal", "criticals", "sleep", "fear", "disease"),
    *("blessed", "shaken", "sickened", "entangled", "flanked", "dazed", "stunned", "paralyzed"),
)
_OTHER_SPELLINGS = {
    "bludgeoning": "bludgeon blunt",
    "piercing": "pierce",
    "slashing": "slash",
    "magic": "magical",
    "silver": "silvered",
    "lawful": "law",
    "chaotic": "chaos",
    "electricity": "electric electrical lightning",
    "nonlethal": "non-lethal subdual",
    "criticals": "critical critical-hit crit",
    "sleep": "asleep sleeping magic-sleep magical-sleep sleep-spell",
    "blessed": "bless",
    "sickened": "sicken sickening",
    "entangled": "entangle entanglement",
    "flanked": "flank flanking",
    "dazed": "daze dazing",
    "stunned": "stun stunning",
    "paralyzed": "paralysed paralysis paralyze paralyse paralyzation paralysation ghoul-paralysis",
}
_SPELLINGS = {slug(word): word for word in DAMAGE_KINDS + _OTHER_IMMUNITIES} | {
    other: word for word, others in _OTHER_SPELLINGS.items() for other in others.split()
}


def known_word(typed: str) -> str | None:
    """Returns the usual spelling of a word that hiptoss knows: `Critical hits` is `criticals`."""
    word = slug(typed).removesuffix("-damage").removesuffix("-effects").removesuffix("-weapons")
    return _SPELLINGS.get(word) or _SPELLINGS.get(word.removesuffix("s"))


def damage_kind(value: object) -> str:
    """Reads a kind of damage. Any word will do, but not what looks like a slip for a known kind."""
    return _free_word(value, DAMAGE_KINDS)


def immunity(value: object) -> str:
    """Reads what a fighter can be immune to: a kind of damage or of effect, or a condition."""
    return _free_word(value, _SPELLINGS)


def _free_word(value: object, lookalikes: Collection[str]) -> str:
    typed = name_text(value).removesuffix(".")
    if known := known_word(typed):
        return known
    word = slug(typed)
    if not word[:1].isalpha() or not word.replace("-", "").isalnum():
        raise input_error(f"{quoted(typed)} is not a word", "Write one like fire, silver or poison")
    if len(parts := word.split("-")) > 1 and (all(map(known_word, parts)) or {"and", "or"} & {*parts}):
        raise input_error(
            f"{quoted(typed)} is more than one kind", "Give one, or in a list put commas between them"
        )
    if close := nearest(word, [each for each in lookalikes if each[0] == word[0]], strictly=True):
        raise input_error(
            f"{quoted(typed)} is not a word that hiptoss knows", f'Did you mean "{known_word(close)}"?'
        )
    return word
