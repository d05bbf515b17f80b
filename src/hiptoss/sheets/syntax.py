"""Parses TOML or JSON, or names the line that is wrong and how to mend it."""

import json
import re
import tomllib
from typing import Any

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.limits import MAX_KEYS
from hiptoss.core.text import quoted
from hiptoss.core.values import input_error

BROKEN_LINE = "-broken-line-"
_MAX_BROKEN_LINES = 10
_MAX_REREAD = 100_000  # characters: each broken line means one more reading of the file
# Strings and comments. A closing quote is optional so that no text is scanned twice.
_VERBATIM = r"""
    "{3}(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z) | '{3}.*?(?:'{3,5}|\Z)
    | "(?:\\.|[^"\\\n])*"? | '[^'\n]*'? | \#[^\n]*
"""
# What TOML forbids though it has only one meaning: word processors' quotes, spaces and dashes,
# a key of several words, and yes, no, True or dice without quotes.
_TYPOS = rf"""(?xsm) {_VERBATIM}
    | [“”„](?P<double>[^“”„"\n]*)[“”"] | ‘(?P<single>[^‘"\n]*)’
    | ^[ \t]*(?P<key>\w+(?:[ -]\w+){{1,4}})(?=[ \t]*=)
    | (?<==)[ \t]*(?P<bare>(?i:yes|no|true|false|\d*d\d+(?:\ ?[-+]\ ?\d+(?:d\d+)?)*))(?=[ \t]*(?:[,}}\#]|$))
    | (?P<space>[\xa0\u2009\u202f\ufeff]) | (?P<dash>[−–])
"""
_START_FROM_AN_EXAMPLE = 'Start from an example: "hiptoss examples" lists them'
_QUOTE_TEXT = 'Put text in double quotes, like name = "Ana", and write numbers as digits only'
_CLOSE_TEXT = 'End the text with a plain " on the same line'
# By how tomllib's message begins: the cause, and the fix.
_TOML_FAULTS = {
    ("Cannot overwrite", "Duplicate inline"): (
        "a key is given twice",
        "Keep one, or if another fighter starts here, put [[fighters]] above him",
    ),
    ("Cannot declare", "Cannot mutate", "Cannot redefine"): (
        "a heading is given twice",
        "Put all its keys under one heading. Only [[fighters]] may repeat, and needs double brackets",
    ),
    ("Expected '='", "Invalid statement", "Invalid initial"): (
        "a key and its value were expected",
        "Write key = value, and start a remark with #",
    ),
    ("Expected ']",): ("a heading is not closed", "Write it like [[fighters]] or [start]"),
    ("Unclosed array",): ("a list is not closed", "Put a comma between its entries and ] after the last"),
    ("Unclosed inline",): ("a table is not closed", "Put a comma between its keys and } on the same line"),
    ("Illegal character", "Unterminated", 'Expected "', "Found invalid"): (
        "a text is not closed",
        _CLOSE_TEXT,
    ),
    ("Unescaped", "Invalid hex", "Escaped"): ("a backslash stands in a text", "Write it twice: \\\\"),
}


class _JsonObject(dict[str, Any]):
    """This object lists a repeated key each time, so that its reader can say whose it is."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        self._pairs = [pair for pair in pairs if pair[0] != "$schema"]  # that key is for editors
        super().__init__(self._pairs)

    def items(self) -> Any:
        return self._pairs


def parse(
    text: str, broken: list[Mistake] | None = None, *, if_empty: str = _START_FROM_AN_EXAMPLE
) -> object:
    """Parses TOML, or JSON if the text starts as JSON does. `if_empty` says how to begin such a file.

    With `broken`, a line that cannot be read is noted there, and a `BROKEN_LINE` key stands in its place.
    """
    text = _unfenced(text)
    if not text.strip():
        raise input_error("the file is empty", if_empty)
    try:
        return _json(text) if re.match(r"\s*(\{|\[\s*\{|//.*\s*\{)", text) else _toml(text, broken)
    except RecursionError:
        raise _too_deep() from None
    except ValueError:  # Python's own limit on digits
        raise input_error("a number has thousands of digits", "Shorten it") from None


def _unfenced(text: str) -> str:
    """Text copied from a chat or a wiki may come in a code fence. Line numbers stay as they are."""
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*)```", text.rstrip(), re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def _json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_JsonObject)
    except json.JSONDecodeError as error:
        fix = 'Use plain " quotes, a comma between entries and none after the last, and no remarks'
        raise _on_line(text, error.lineno, "this is not valid JSON", fix) from None


def _toml(text: str, broken: list[Mistake] | None) -> object:
    if text.count(".") > MAX_KEYS and _has_endless_key(text):
        raise _too_deep()
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        pass
    lines, mistakes = re.sub(_TYPOS, _corrected, text).split("\n"), list[Mistake]()
    for _ in range(_MAX_BROKEN_LINES if len(text) < _MAX_REREAD else 1):
        try:
            written = tomllib.loads("\n".join(lines))
        except tomllib.TOMLDecodeError as error:
            at = re.search(r"at line (\d+)", str(error))
            number = int(at[1]) if at else text.rstrip().count("\n") + 1
            advice = (advice for starts, advice in _TOML_FAULTS.items() if str(error).startswith(starts))
            cause, fix = next(advice, ("a value cannot be read", _QUOTE_TEXT))
            if lines[number - 1].startswith(BROKEN_LINE):
                break
            mistakes += _on_line(text, number, cause, fix).mistakes
            # Past any other fault, it is not clear where the next key starts or whose it is.
            if "twice" in cause or "list" in cause or not _stands_alone(lines[number - 1]):
                break
            lines[number - 1] = f"{BROKEN_LINE}{number} = 0"
        else:
            if mistakes and broken is None:
                break
            if broken is not None:
                broken += mistakes
            return written
    raise ScenarioError(mistakes)


def _stands_alone(line: str) -> bool:
    """Tells whether a line has a key, and a value that does not go on below."""
    balanced = line.count("[") == line.count("]") and line.count("{") == line.count("}")
    return balanced and not re.search("\"{3}|'{3}", line) and bool(re.match(r'\s*[\w" -]+[=:]', line))


def _corrected(slip: re.Match[str]) -> str:
    match slip.lastgroup:
        case None:
            return slip[0]
        case "space":
            return " "
        case "dash":
            return "-"
        case "bare" if slip["bare"].lower() in ("true", "false"):  # as text, false would not remove a row
            return slip[0].lower()
        case words:
            return f'"{slip[words]}"'


def _has_endless_key(text: str) -> bool:
    """tomllib's time and memory grow with the square of the number of dots in one key."""
    bare = re.sub(f"(?xs){_VERBATIM}", "", text)
    return any(part.count(".") > MAX_KEYS for part in re.split("[=,\n]", bare))


def _too_deep() -> ScenarioError:
    return input_error("lists or tables are nested too deeply", "A few levels are all that is needed")


def _on_line(text: str, number: int, cause: str, fix: str) -> ScenarioError:
    line = text.split("\n")[number - 1].strip()
    return ScenarioError([Mistake(f"line {number}", f"{cause}: {quoted(line)}" if line else cause, fix)])
