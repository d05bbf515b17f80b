"""Compares words the way that people type them, and quotes them safely."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress

_PLAIN = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("“”", '"'))


def plain(text: str) -> str:
    """Returns the text with ordinary dashes and quotes, and single ordinary spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).split())


def folded(text: str) -> str:
    """Returns the text without letter case and typography, for comparing."""
    return plain(text).casefold()


def unaccented(text: str) -> str:
    """Returns the folded text without its accents."""
    bare = folded(text)
    if bare.isascii():
        return bare
    return "".join(c for c in unicodedata.normalize("NFKD", bare) if not unicodedata.combining(c))


def slug(text: str) -> str:
    """`Fireman's Carry`, `firemans_carry` and `FIREMANS-CARRY` are all `firemans-carry`."""
    return "-".join(folded(text).replace("'", "").replace("_", " ").replace("-", " ").split())


def nearest(typed: str, known: Iterable[str], *, strictly: bool = False) -> str | None:
    """Returns the known word that `typed` is most likely a slip for, if any is close.

    Unless `strictly`, the start of a word, or a word of a phrase, is close to it too.
    """
    from difflib import get_close_matches  # only mistakes pay for this import

    word, by_slug = slug(typed[:100]), {slug(each): each for each in known}
    close = get_close_matches(word, by_slug, n=1, cutoff=0.8 if strictly else 0.75)
    close += [each for each in by_slug if len(each) == len(word) and sorted(each) == sorted(word)]
    if len(word) >= 3 and not strictly:
        close += [each for each in by_slug if f"-{word}" in f"-{each}" or word.startswith(f"{each}-")]
    return by_slug[close[0]] if close else None


def printable(text: str) -> str:
    """Makes control characters visible, so that the text cannot steer a terminal."""
    if text.isprintable():
        return text
    with suppress(UnicodeError):  # under an ASCII locale, Python leaves the accents of a path undecoded
        text = text.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def quoted(text: str, most: int = 60) -> str:
    """Puts a user's words in quotes, short and safe enough to repeat in a message."""
    return f'"{printable(text if len(text) <= most else text[:most] + "...")}"'
