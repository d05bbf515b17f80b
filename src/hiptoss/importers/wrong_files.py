"""This module names the files and games that cannot be imported, and says what to do with each."""

import re
from bisect import bisect_right
from typing import Literal

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.text import printable
from hiptoss.importers.document import Document
from hiptoss.importers.model import FoundCreature, Obstacle
from hiptoss.importers.text_lines import TextLine

FileKind = Literal[
    "scenario", "saved fight", "stat block", "other game", "pdf", "old office", "document", "ods", "picture"
]

_PASTE = "Open it, and copy and paste the text of the stat block"
_ADVICE: dict[FileKind, tuple[str, str]] = {
    "scenario": ("this is a scenario, not a stat block", "Open it as a fight, with `hiptoss play`"),
    "saved fight": ("this is a saved fight, not a stat block", "Go on with it, with `hiptoss play`"),
    "stat block": (
        "this is a stat block or a roster, not a scenario",
        "Import it with `hiptoss import`, or name it under a fighter's `from` in a scenario",
    ),
    "pdf": ("this is a PDF, which hiptoss does not read", _PASTE),
    "old office": (
        "this is an old Excel or Word file (.xls or .doc), or one that is locked with a password",
        "Save a spreadsheet as .xlsx or CSV, with no password. From a document, copy and paste the text",
    ),
    "document": ("this is a word processor's file (.docx, .odt or .rtf)", _PASTE),
    "ods": ("this is an OpenDocument spreadsheet (.ods)", "Save it as .xlsx or as CSV"),
    "picture": ("this is a picture, and hiptoss reads only text", "Type or paste the text of the stat block"),
}
_SIGNATURES: dict[FileKind, re.Pattern[bytes]] = {
    "pdf": re.compile(rb"\s*%PDF-"),
    "old office": re.compile(rb"\xd0\xcf\x11\xe0"),
    "document": re.compile(rb"\{\\rtf|PK\x03\x04.*?(?:word/document\.xml|opendocument\.text)", re.DOTALL),
    "ods": re.compile(rb"PK\x03\x04.{0,100}opendocument\.spreadsheet", re.DOTALL),
    "picture": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL),
}
# A table with a key under it, since `[[Fighter]]` by itself may be a link in a note.
_SCENARIO = re.compile(
    r'^[ \t]*(?:\[\[ *\w+ *\]\](?:[ \t]*(?:#.*)?\n){1,20}[ \t]*"?\w+"? *=|fighters *=)|"fighters" *: *\[',
    re.MULTILINE | re.IGNORECASE,
)

# Each of these phrases is printed by one game alone.
_OTHER_GAMES = {
    "D&D 5e": r"passive Perception \d|(?:Challenge|CR):? \d[\d/]* \((?:[\d,]+ XP|XP [\d,]+; PB)"
    r"|(?:Melee|Ranged) (?:Weapon Attack|Attack Roll): \+\d|layout: Basic 5e",
    "Star Wars Saga Edition": r"Defenses:? Ref(?:lex)? \d|Reflex Defense:? \d|; (?:Damage )?Threshold \d",
    "D&D 4e": r"; Bloodied \d",
    "Pathfinder 2e": r"Str [-+]\d+, Dex [-+]\d+, Con [-+]\d+, Int",
}
_GAME_PHRASE = re.compile("|".join(f"({phrases})" for phrases in _OTHER_GAMES.values()))
_OTHER_GAME_FIX = "Use the creature's block for D&D 3.5, Pathfinder 1e, Star Wars d20 or an old-school game"
_READABLE_GAMES_ONLY = {"touch_ac", "descending_ac", "thac0", "morale", "vitality"}
_LONGEST_BLOCK = 40  # lines


class WrongFileError(ScenarioError):
    """The file was recognized, and is not what was asked for. `kind` says what it is."""

    def __init__(self, kind: FileKind, source: str = "", game: str = "") -> None:
        super().__init__([Mistake("", *(_other_game(game) if game else _ADVICE[kind]))], printable(source))
        self.kind = kind
        self.args = (kind, source, game)


def refuse_binary(data: bytes, source: str) -> None:
    """Raises a `WrongFileError` for a PDF, a picture, or an office file other than .xlsx."""
    for kind, signature in _SIGNATURES.items():
        if signature.match(data):
            raise WrongFileError(kind, source)


def is_scenario(text: str) -> bool:
    return bool(_SCENARIO.search(text))


def refuse_fight(document: Document) -> None:
    """Raises a `WrongFileError` for a scenario or a saved fight."""
    if "hiptoss-journal" in document.text[:100]:
        raise WrongFileError("saved fight", document.source)
    if is_scenario(document.text):
        raise WrongFileError("scenario", document.source)


def without_other_games(page: list[TextLine]) -> tuple[list[TextLine], dict[int, str]]:
    """Returns the page with a break for each line of another game, and the game of each such line."""
    games, lines = {}, [*page]
    for at, line in enumerate(lines):
        if phrase := _GAME_PHRASE.search(line.text):
            games[line.number] = list(_OTHER_GAMES)[(phrase.lastindex or 1) - 1]
            lines[at] = TextLine(line.number, "", heading=1)
    return lines, games


def refuse_other_games(
    creatures: list[FoundCreature], games: dict[int, str], source: str
) -> list[FoundCreature]:
    """Returns the creatures, with a refusal in place of each block that is of another game.

    It is a `WrongFileError` if the file holds nothing else.
    """
    starts = [found.line for found in creatures]
    misread: set[int] = set()
    refused: list[FoundCreature] = []
    for line, game in games.items():
        at = bisect_right(starts, line) - 1
        is_misread = at >= 0 and line - starts[at] < _LONGEST_BLOCK and _may_be_misread(creatures[at])
        is_listed = refused and refused[-1].source == game and line - refused[-1].line < _LONGEST_BLOCK
        is_new = at not in misread if is_misread else not is_listed
        if is_new:
            refused.append(FoundCreature(game, "d20", starts[at] if is_misread else line))
        misread |= {at} if is_misread else set()
    if refused and len(misread) == len(creatures):
        raise WrongFileError("other game", source, refused[0].source)
    for found in refused:
        found.obstacles.append(Obstacle("", *_other_game(found.source)))
    kept = [found for at, found in enumerate(creatures) if at not in misread]
    return sorted(kept + refused, key=lambda found: found.line)


def _may_be_misread(found: FoundCreature) -> bool:
    """Tells whether a reader may have made this creature out of another game's block."""
    return bool(found.obstacles) or _READABLE_GAMES_ONLY.isdisjoint(found.keys)


def _other_game(game: str) -> tuple[str, str]:
    return f"this is a {game} stat block, which hiptoss does not read", _OTHER_GAME_FIX
