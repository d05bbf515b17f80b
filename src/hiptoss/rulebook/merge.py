"""Merges house rules into a rule set. A table changes only the keys that it gives; `false` removes a row."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.limits import MAX_MISTAKES
from hiptoss.core.text import nearest, quoted, slug
from hiptoss.core.values import suggestion
from hiptoss.rulebook import reader, validation
from hiptoss.rulebook.kinds import known_word
from hiptoss.rulebook.model import Move, Rulebook
from hiptoss.rulebook.vocabulary import TIES

ANYONE = "anyone"

Data = dict[str, Any]


def merged(parent: Rulebook | None, changes: Mapping[str, Any]) -> Rulebook:
    """Returns the rule set with the changes made. One `ScenarioError` holds every mistake."""
    mistakes: list[Mistake] = []
    old = as_data(parent) if parent else {}
    own = reader.normalized(changes, mistakes)
    for name, row in _rows(own, "moves").items():
        # A whole move of the file's own may have a key, such as bind, that an optional built-in move has.
        is_whole = isinstance(row, dict) and {"name", "family"} <= row.keys() and "only_with" not in row
        if is_whole and parent and name in parent.moves and parent.moves[name].only_with:
            del old["moves"][name]
    feats = {
        name: row.pop("feat", None) for name, row in _rows(own, "moves").items() if isinstance(row, dict)
    }
    data, unread = _overlay(old, own, (), mistakes), set[str]()
    try:
        book = Rulebook.model_validate(data)
    except ValidationError as error:
        mistakes += reader.mistakes_of(error)
        book, unread = _without_invalid_rows(data, old, error, mistakes)
    if parent and book.host != parent.host:
        fix = "Extend a rule set of that kind instead"
        raise ScenarioError([*mistakes, Mistake("host", "it cannot be changed", fix)])
    if parent:
        data = as_data(book)
        _forget_removed(data, old, own)
        _forget_needs(data, parent)
        _grant(data, old, own, feats, mistakes)
        book = Rulebook.model_validate(data)
    mistakes += validation.faults(book)
    # A row that could not be read is not missing as well.
    if mistakes := [m for m in mistakes if m.key or not any(quoted(name) in m.cause for name in unread)]:
        raise ScenarioError(mistakes[:MAX_MISTAKES])
    return book


def _without_invalid_rows(
    data: Data, old: Data, error: ValidationError, mistakes: list[Mistake]
) -> tuple[Rulebook, set[str]]:
    """Puts each invalid row back as it was, so that the rest can be checked. Also name those left out."""
    data, unread = dict(data), set()
    for fault in error.errors():
        section, *rest = map(str, fault["loc"])
        if rest and isinstance(data.get(section), dict):
            rows = {name: row for name, row in data[section].items() if name != rest[0]}
            if rest[0] in old.get(section, {}):
                rows[rest[0]] = old[section][rest[0]]
            else:
                unread.add(rest[0])
            data[section] = {name: rows[name] for name in data[section] if name in rows}
        elif section in old:
            data[section] = old[section]
        else:
            data.pop(section, None)
    try:
        return Rulebook.model_validate(data), unread
    except ValidationError:
        raise ScenarioError(mistakes[:MAX_MISTAKES]) from None


def difference(parent: Rulebook, book: Rulebook) -> Data:
    """Returns the changes that make `book` of `parent`."""
    old, new = as_data(parent), as_data(book)
    for name, move in book.moves.items():
        if name in parent.moves and parent.moves[name].only_with and not move.only_with:
            del old["moves"][name]  # it was replaced whole
    changes = _changes(old, new)
    for name, row in changes.get("moves", {}).items():
        if row and name in old["moves"] and "family" in row and book.moves[name].only_with:
            row["only_with"] = book.moves[name].only_with  # so that it is not taken for a whole move
        elif row and name not in old["moves"]:  # the feats that grant it are among the changes
            move, default = book.moves[name], Move.model_fields
            kept = {key: value for key, value in row.items() if getattr(move, key) != default[key].default}
            changes["moves"][name] = kept | {"feat": ANYONE}
    for name in book.counters.keys() - parent.counters.keys():
        # Saved studies are found by this text, in which release 1 had none of these keys.
        for key in ("needs", "on_hit", "on_miss"):
            if not changes["counters"][name][key]:
                del changes["counters"][name][key]
    for name in book.conditions.keys() - parent.conditions.keys():
        changes["conditions"][name] = book.conditions[name].model_dump(mode="json", exclude_defaults=True)
    for section, name in _orphans(new, old):  # these outlive their source only by being mentioned
        changes.setdefault(section, {}).setdefault(name, {})
    return changes


def as_data(book: Rulebook) -> Data:
    return book.model_dump(mode="json", by_alias=True, exclude_none=True)


def _rows(data: Data, section: str) -> Data:
    rows = data.get(section)
    return rows if isinstance(rows, dict) else {}


def _overlay(old: Data, own: Data, place: tuple[str, ...], mistakes: list[Mistake]) -> Data:
    data = dict(old)
    for key, value in own.items():
        before, here = old.get(key), (*place, key)
        if value is False and not reader.is_flag(here):
            if key not in old:
                fix = suggest_row(key, old)
                mistakes.append(Mistake(reader.dotted(here), "there is no such thing to remove", fix))
            data.pop(key, None)
        elif isinstance(value, dict) and isinstance(before, dict):
            data[key] = _overlay(before, value, here, mistakes)
        elif isinstance(value, dict) and "name" not in value and _needs_name(place, key, old):
            fix = f"A new one needs a name. {suggest_row(key, old)}"
            mistakes.append(Mistake(reader.dotted(here), "there is no such row to change", fix))
        else:
            data[key] = value
    return data


def _needs_name(place: tuple[str, ...], key: str, rows: Data) -> bool:
    """A condition may go by its key, unless that looks like a slip for one that is there."""
    if place == ("conditions",):
        return known_word(key) in rows or bool(nearest(key, rows, strictly=True))
    return place in (("moves",), ("counters",), ("feats",))


def suggest_row(typed: str, rows: Data) -> str:
    """Suggest a row, also by its name, which may be nothing like its key."""
    named = (key for key, row in rows.items() if isinstance(row, dict) and slug(row.get("name", "")) == typed)
    return suggestion(next(named, known_word(typed) or typed), rows)


def _changes(old: Data, new: Data) -> Data:
    changes: Data = {key: False for key in old if key not in new}
    for key, value in new.items():
        if value != old.get(key):
            nested = isinstance(value, dict) and isinstance(old.get(key), dict)
            changes[key] = _changes(old[key], value) if nested else value
    return changes


def _orphans(data: Data, old: Data) -> list[tuple[str, str]]:
    """Finds moves and blocks that only a removed feat gave, and holds that only a removed counter began."""
    found = []
    for section, key in (("moves", "grants"), ("blocks", "blocks")):
        given = {name for feat in data["feats"].values() for name in feat[key]}
        lost = {
            name for each, feat in old["feats"].items() if each not in data["feats"] for name in feat[key]
        }
        found += [(section, name) for name in data[section] if name in lost - given]
    begun = [{counter.get("hold") for counter in each["counters"].values()} for each in (old, data)]
    holds = (name for name, move in data["moves"].items() if "same-hold" in move["needs"])
    return found + [("moves", name) for name in holds if name in begun[0] - begun[1]]


def _forget_removed(data: Data, old: Data, own: Data) -> None:
    """Whatever named a removed row does without it. What it alone gave goes with it, unless mentioned."""
    for section, name in _orphans(data, old):
        if name not in _rows(own, section):
            data[section].pop(name, None)
    for family in data["families"].values():
        if family.get("block") in old["blocks"].keys() - data["blocks"].keys():
            del family["block"]

    def prune(row: Data, key: str, section: str) -> None:
        row[key] = [name for name in row[key] if name in data[section] or name not in old[section]]

    prune(data, "opportunity", "moves")
    for condition in data["conditions"].values():
        prune(condition, "forbids", "families")
    for tactic in data["tactics"].values():
        prune(tactic, "moves", "moves")
        prune(tactic, "replies", "counters")
    for feat in data["feats"].values():
        for key in validation.FEAT_MOVE_LISTS:
            prune(feat, key, "moves")
        prune(feat, "blocks", "blocks")
        prune(feat, "clashes", "feats")
        prune(feat["needs"], "feats", "feats")


def _forget_needs(data: Data, parent: Rulebook) -> None:
    """A need that named a removed row is dropped."""
    for word, need in parent.named_needs.items():
        if need.moves:
            left = [name for key, move in data["moves"].items() for name in (key, move["family"])]
        else:
            left = [*data["conditions"], *TIES]
        for section in ("families", "moves", "counters") if need.subject not in left else ():
            for row in data[section].values():
                row["needs"] = [other for other in row["needs"] if other != word]


def _grant(data: Data, old: Data, own: Data, feats: Mapping[str, object], mistakes: list[Mistake]) -> None:
    """A move goes to the feat that it names; a new one that names none, where its family is."""
    for name, wanted in feats.items():
        move = data["moves"].get(name)
        granted = any(name in feat["grants"] for feat in data["feats"].values())
        if not move or (wanted is None and (name in old["moves"] or granted)):
            continue
        if wanted is None:
            kin = {other for other, row in old["moves"].items() if row["family"] == move["family"]}
            holders = (key for key, feat in old["feats"].items() if kin and kin <= set(feat["grants"]))
            wanted = next((key for key in holders if key in data["feats"]), ANYONE)
        elif wanted != ANYONE and not (isinstance(wanted, str) and wanted in data["feats"]):
            fix = suggestion(str(wanted), [*data["feats"], ANYONE])
            mistakes.append(Mistake(f"moves.{name}.feat", f"there is no feat {quoted(str(wanted))}", fix))
            continue
        for key, feat in data["feats"].items():
            if "grants" not in _rows(_rows(own, "feats"), key):
                feat["grants"] = [other for other in feat["grants"] if other != name]
            if key == wanted and name not in feat["grants"]:
                feat["grants"].append(name)
