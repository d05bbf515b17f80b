"""Loads house-rule files. Each extends a rule set or another such file, and none runs code."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hiptoss.core.errors import Mistake, ScenarioError, listed
from hiptoss.core.files import read_text
from hiptoss.core.limits import MAX_EXTENDS, MAX_FILE_BYTES
from hiptoss.core.text import printable, quoted, slug
from hiptoss.core.values import describe, input_error, one_of
from hiptoss.rulebook import BUILTIN, Rulebook, builtin
from hiptoss.rulebook.merge import difference, merged
from hiptoss.sheets.syntax import parse

_HOW_TO_BEGIN = 'Begin it with extends = "martial-arts"'

rule_set = one_of(
    "a rule set", BUILTIN, {"group-grappling": "group-grapple", "star-wars": "martial-arts-starwars"}
)


class ResolvedRules(NamedTuple):
    """Resolved rules need no file: they are a built-in rule set and the changes to it."""

    base: str
    book: Rulebook
    stated: frozenset[str] = frozenset()  # the rulings that a file sets, if only to their defaults

    @property
    def changes(self) -> dict[str, Any]:
        changes, rulings = difference(builtin(self.base), self.book), self.book.rulings.written()
        if self.stated:
            changes["rulings"] = changes.get("rulings", {}) | {
                key: rulings[key] for key in sorted(self.stated)
            }
        return changes

    def game_swap(self, former: str) -> str:
        """Says so if these are house rules for a rule set other than the `former`, which they replace."""
        if self.base == former or self.book is builtin(self.base):
            return ""
        return (
            f"the house rules {quoted(self.book.name)} extend {self.base}, which takes the place of "
            f'this fight\'s {former} rules. To keep those, begin the file with extends = "{former}"'
        )


def stated_rulings(changes: Mapping[str, Any]) -> frozenset[str]:
    """Returns the rulings that some valid house rules set."""
    return frozenset(slug(name) for key, table in changes.items() if slug(key) == "rulings" for name in table)


def load_rules(name_or_path: str, folder: Path | None) -> ResolvedRules:
    """Loads a rule set, or a house-rule file relative to `folder`. With no folder, no file is opened."""
    return _load(name_or_path, folder, ())


def rules_from_text(text: str, source: str) -> ResolvedRules:
    """Reads an upload, which can extend only a built-in rule set."""
    return _extended(text, source, None, ())


def _load(typed: str, folder: Path | None, chain: tuple[Path, ...]) -> ResolvedRules:
    if slug(typed) in BUILTIN or not (Path(typed).suffix or "/" in typed or "\\" in typed):
        name = rule_set(typed)
        return ResolvedRules(name, builtin(name))
    if folder is None:
        raise input_error(
            f"{quoted(typed)} is a file, and none can be opened from here",
            "Name a built-in rule set, and put the changes under [house_rules]",
        )
    path = folder / typed.replace("\\", "/")  # so that a file written on Windows travels
    if chain and not os.path.exists(path):  # noqa: PTH110 (Path's own may raise)
        raise input_error(f"there is no file {quoted(typed)}", "A path starts from the folder of this file")
    text = read_text(path, MAX_FILE_BYTES)
    if path.resolve() in chain:
        names = [printable(each.name) for each in (*chain[chain.index(path.resolve()) :], path)]
        raise input_error(
            f"the files extend each other in a loop: {' -> '.join(names)}", "Have one extend a rule set"
        )
    if len(chain) >= MAX_EXTENDS:
        raise input_error("too many files extend one another", f"The limit is {MAX_EXTENDS}")
    return _extended(text, str(path), path.parent, (*chain, path.resolve()))


def _extended(text: str, source: str, folder: Path | None, chain: tuple[Path, ...]) -> ResolvedRules:
    try:
        written = parse(text, if_empty=_HOW_TO_BEGIN)
        if not isinstance(written, Mapping):
            raise input_error("it is not a table of keys and values", _HOW_TO_BEGIN)
        own = {key: value for key, value in written.items() if slug(key) not in ("extends", "$schema")}
        parent = _parent([value for key, value in written.items() if slug(key) == "extends"], folder, chain)
        if not any(slug(key) == "name" for key in own):
            own["name"] = printable(Path(source).stem)[:60] or "house rules"
        book = merged(parent.book, {"about": ""} | own)
        return ResolvedRules(parent.base, book, parent.stated | stated_rulings(own))
    except ScenarioError as error:
        raise ScenarioError(error.mistakes, error.source or printable(source)) from None


def _parent(given: list[object], folder: Path | None, chain: tuple[Path, ...]) -> ResolvedRules:
    try:
        if len(given) != 1 or not isinstance(given[0], str):
            cause = f"{describe(given[0])} is not one name" if given else "it is missing"
            raise input_error(cause, f"Name another house-rule file, or {listed(BUILTIN, 'or')}")
        return _load(given[0], folder, chain)
    except ScenarioError as error:
        if error.source:
            raise
        raise ScenarioError(Mistake("extends", each.cause, each.fix) for each in error.mistakes) from None
