"""Laying house rules over a rule set. A table changes only the keys that it gives; `false` removes a row."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from hiptoss.core.errors import Mistake, ScenarioError
from hiptoss.core.text import quoted
from hiptoss.rulebook import coherence, shape
from hiptoss.rulebook.model import Rulebook

ANYONE = "anyone"

Data = dict[str, Any]


def amended(parent: Rulebook | None, changes: Mapping[str, Any]) -> Rulebook:
    """Every mistake is named by its place, in one `ScenarioError`."""
    mistakes: list[Mistake] = []
    old = as_data(parent) if parent else {}
    own = shape.respelled(changes, mistakes)
    feats = {
        name: row.pop("feat", None) for name, row in _rows(own, "moves").items() if isinstance(row, dict)
    }
    data = _laid_over(old, own, "", mistakes)
    try:
        book = Rulebook.model_validate(data)
    except ValidationError as error:
        raise ScenarioError([*mistakes, *shape.mistakes_of(error)]) from None
    if parent and book.host != parent.host:
        mistakes.append(Mistake("host", "it cannot be changed", "Extend a rule set of that kind instead"))
    if parent:
        data = as_data(book)
        _forget_removed(data, old)
        _grant(data, old, own, feats, mistakes)
        book = Rulebook.model_validate(data)
    if mistakes := mistakes + list(coherence.faults(book)):
        raise ScenarioError(mistakes)
    return book


def difference(parent: Rulebook, book: Rulebook) -> Data:
    """The changes that make `book` of `parent`."""
    changes = _changes(as_data(parent), as_data(book))
    for name, row in changes.get("moves", {}).items():
        if row and name not in parent.moves:  # the feats that grant it are among the changes
            default = type(book.moves[name]).model_fields
            kept = {
                key: value
                for key, value in row.items()
                if getattr(book.moves[name], key) != default[key].default
            }
            changes["moves"][name] = kept | {"feat": ANYONE}
    return changes


def as_data(book: Rulebook) -> Data:
    return book.model_dump(mode="json", by_alias=True, exclude_none=True)


def _rows(data: Data, section: str) -> Data:
    rows = data.get(section)
    return rows if isinstance(rows, dict) else {}


def _laid_over(old: Data, own: Data, place: str, mistakes: list[Mistake]) -> Data:
    data = dict(old)
    for key, value in own.items():
        before = old.get(key)
        if value is False and not shape.is_flag(key):
            if key not in old:
                fix = shape.suggestion(key, old)
                mistakes.append(Mistake(f"{place}{key}", "there is no such thing to remove", fix))
            data.pop(key, None)
        elif isinstance(value, dict) and isinstance(before, dict):
            data[key] = _laid_over(before, value, f"{place}{key}.", mistakes)
        elif isinstance(value, dict) and place in ("moves.", "counters.", "feats.") and "name" not in value:
            fix = f"{shape.suggestion(key, old)} A new one needs a name"
            mistakes.append(Mistake(f"{place}{key}", "there is no such row to change", fix))
        else:
            data[key] = value
    return data


def _changes(old: Data, new: Data) -> Data:
    changes: Data = {key: False for key in old if key not in new}
    for key, value in new.items():
        if value != old.get(key):
            nested = isinstance(value, dict) and isinstance(old.get(key), dict)
            changes[key] = _changes(old[key], value) if nested else value
    return changes


def _forget_removed(data: Data, old: Data) -> None:
    """Whatever named a removed row does without it. A hold that only a counter begins goes with it."""
    kept_up = {counter.get("hold") for counter in data["counters"].values()}
    for counter in old["counters"].values():
        move = data["moves"].get(counter.get("hold"))
        if move and counter["hold"] not in kept_up and "same-hold" in move["needs"]:
            del data["moves"][counter["hold"]]

    def prune(row: Data, key: str, section: str) -> None:
        row[key] = [name for name in row[key] if name in data[section] or name not in old[section]]

    prune(data, "opportunity", "moves")
    for tactic in data["tactics"].values():
        prune(tactic, "moves", "moves")
        prune(tactic, "replies", "counters")
    for feat in data["feats"].values():
        for key in ("grants", "replaces", "never_provokes", "threatens"):
            prune(feat, key, "moves")
        prune(feat, "blocks", "blocks")
        prune(feat, "clashes", "feats")
        prune(feat["needs"], "feats", "feats")


def _grant(data: Data, old: Data, own: Data, feats: Mapping[str, object], mistakes: list[Mistake]) -> None:
    """A move goes to the feat that it names; a new one that names none, where its family is."""
    for name, wanted in feats.items():
        move, granted = (
            data["moves"].get(name),
            any(name in feat["grants"] for feat in data["feats"].values()),
        )
        if not move or (wanted is None and (name in old["moves"] or granted)):
            continue
        if wanted is None:
            kin = {other for other, row in old["moves"].items() if row["family"] == move["family"]}
            holders = (key for key, feat in old["feats"].items() if kin and kin <= set(feat["grants"]))
            wanted = next((key for key in holders if key in data["feats"]), ANYONE)
        elif wanted != ANYONE and not (isinstance(wanted, str) and wanted in data["feats"]):
            fix = shape.suggestion(str(wanted), [*data["feats"], ANYONE])
            mistakes.append(Mistake(f"moves.{name}.feat", f"there is no feat {quoted(str(wanted))}", fix))
            continue
        for key, feat in data["feats"].items():
            if "grants" not in _rows(_rows(own, "feats"), key):
                feat["grants"] = [other for other in feat["grants"] if other != name]
            if key == wanted and name not in feat["grants"]:
                feat["grants"].append(name)
