"""Parses single values. Each reader takes what a person wrote, and returns what it means or refuses it."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from hiptoss.core.dice import Dice
from hiptoss.core.errors import DiceError, Mistake, ScenarioError, listed
from hiptoss.core.limits import MAX_DESCRIPTION_LENGTH, MAX_LINE_LENGTH, MAX_MODIFIER, MAX_NAME_LENGTH
from hiptoss.core.text import folded, nearest, plain, quoted, slug

T = TypeVar("T")
Reader = Callable[[object], T]

_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,18})(?:\.00?)?")
# Control characters, halves of characters, line separators, and the marks that reverse the text after them.
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")
_ENCLOSED = r'"[^"]*"|\((?:"[^"]*"|[^()"])*\)|\[[^\[\]]*\]'  # nothing in quotes or brackets parts a list
_FLAGS = dict.fromkeys(("true", "yes", "y", "on"), True) | dict.fromkeys(("false", "no", "n", "off"), False)


def input_error(cause: str, fix: str = "") -> ScenarioError:
    """Returns an error of one mistake, whose place the caller fills in."""
    return ScenarioError([Mistake("", cause, fix)])


def describe(value: object) -> str:
    """Describes a value briefly and safely, for a message."""
    match value:
        case str():
            return quoted(value)
        case bool():
            return str(value).lower()
        case int() if abs(value) >= 10**18:
            return "a number that long"
        case int() | float():
            return str(value)
        case Mapping():
            return "a table"
        case list() | tuple():
            return "a list"
    return "nothing" if value is None else f"a {type(value).__name__}"


def suggestion(typed: str, known: Collection[str], otherwise: str = "") -> str:
    """Returns the fix for a word that is not among those known."""
    if close := nearest(typed, known):
        return f"Did you mean {quoted(close, MAX_NAME_LENGTH)}?"
    return otherwise or (f"Use {listed(list(known), 'or')}" if 0 < len(known) <= 40 else "Check its spelling")


def is_none(value: object) -> bool:
    return isinstance(value, str) and folded(value) == "none"


def integer(least: int, most: int) -> Reader[int]:
    """Returns a reader of whole numbers in a range: `16`, `16.0`, or text like `"+6"`."""

    def read(value: object) -> int:
        number = _as_whole(value)
        if number is None:
            raise input_error(
                f"{describe(value)} is not a whole number", f"Write one from {least:,} to {most:,}"
            )
        if not least <= number <= most:
            raise input_error(f"{describe(number)} is out of range", f"The limits are {least:,} and {most:,}")
        return number

    return read


def _as_whole(value: object) -> int | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    if isinstance(value, str) and not has_footnote(value) and (found := _WHOLE.fullmatch(plain(value))):
        return int(found[1] + found[2])
    return None


def has_footnote(written: str) -> bool:
    """Tells whether the text has a raised digit. Folding would turn a pasted `16²` into 162."""
    return any(character.isdigit() and not character.isdecimal() for character in written)


signed = integer(-MAX_MODIFIER, MAX_MODIFIER)


def unsigned(least: int, most: int, fix: str) -> Reader[int]:
    """Returns a reader of numbers that are easily mixed up with a modifier, such as an ability score."""

    def read(value: object) -> int:
        if isinstance(value, str) and plain(value).startswith(("+", "-")) and _as_whole(value) is not None:
            raise input_error(f"{describe(value)} has a sign, so it looks like a modifier", fix)
        return integer(least, most)(value)

    return read


def flag(value: object) -> bool:
    meant = _FLAGS.get(folded(value)) if isinstance(value, str) else value
    if not isinstance(meant, bool):
        raise input_error(f"{describe(value)} is neither yes nor no", "Write true or false")
    return meant


def text(longest: int, *, lines: bool = False) -> Reader[str]:
    """Returns a reader of text, which is kept as typed but for the spaces around it."""

    def read(value: object) -> str:
        if type(value) is int and abs(value) < 10**18:  # side = 1
            return str(value)
        if not isinstance(value, str):
            raise input_error(f"{describe(value)} is not text", "Write it in double quotes")
        written = value.replace("\r\n", "\n").strip()
        if len(written) > longest:
            raise input_error(f"{quoted(written)} is too long", f"The limit is {longest:,} characters")
        if unseen := _UNSEEN.search(re.sub("[\n\t]", " ", written) if lines else written):
            raise input_error(f"it holds the control character {unseen[0]!a}", "Type it again without that")
        return written

    return read


name_text = text(MAX_NAME_LENGTH)
line_text = text(MAX_LINE_LENGTH)


def one_of(what: str, words: Collection[str], aliases: Mapping[str, str] | None = None) -> Reader[str]:
    """Returns a reader of one word from a list, however it is cased and spaced."""
    spellings = {slug(word): word for word in words} | dict(aliases or {})

    def read(value: object) -> str:
        written = value if isinstance(value, str) else ""
        if slug(written) not in spellings:
            raise input_error(f"{describe(value)} is not {what}", suggestion(written, words))
        return spellings[slug(written)]

    return read


def dice_for(what: str) -> Reader[Dice]:
    """Returns a reader of dice, or of a plain number from 1 up."""

    def read(value: object) -> Dice:
        number = _as_whole(value)
        if number is None and not isinstance(value, str | Dice):
            raise input_error(f"{describe(value)} is not dice", 'Write them in quotes, like "1d8+2"')
        try:
            found = Dice.parse(str(value) if number is None else describe(number))
        except DiceError as error:
            raise input_error(str(error)) from None
        if not found.groups and found.bonus < 1:
            raise input_error(f"{found} is no {what}", 'Write dice, like "1d4", or a number from 1 up')
        return found

    return read


dice = dice_for("damage")


def list_items(value: object, most: int) -> list[object]:
    """Returns the items of a list. A lone value is a list of one."""
    found = list(value) if isinstance(value, list | tuple) and not is_record(value) else [value]
    if len(found) > most:
        raise input_error(f"{len(found):,} entries are too many", f"The limit is {most}")
    return found


def is_record(value: object) -> bool:
    """Tells whether this is a named tuple, such as dice: one value, which is written as text."""
    return hasattr(value, "_fields")


def comma_separated(written: str, separators: str = ",;") -> list[str]:
    """Splits `Calm, Move Focus (kick, hold)` at its commas, but not at those inside brackets or quotes."""
    parts = re.findall(f"(?:{_ENCLOSED}|[^{separators}\n])+", written)
    return [part.strip() for part in parts if part.strip()]


def split_text(value: object, separators: str = ",;") -> object:
    """Turns a list that was typed as text into a list. Anything else is left as it is."""
    if not isinstance(value, str):
        return value
    written = straight_quotes(text(MAX_DESCRIPTION_LENGTH, lines=True)(value))
    return [] if is_none(value) else comma_separated(written, separators)


def straight_quotes(written: str) -> str:
    return re.sub("[“”]", '"', written)
