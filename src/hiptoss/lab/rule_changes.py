"""Changes to the rules are put in words here, and written as a house-rule file."""

import tomli_w

from hiptoss.rulebook import Rulebook, builtin
from hiptoss.rulebook.diff import RuleChange, changes_between, value_in_words
from hiptoss.rulebook.merge import difference
from hiptoss.rulebook.rulings import RULINGS
from hiptoss.rulebook.words import own_effects
from hiptoss.sheets import Scenario

_MAX_TOLD = 12
_ROW_KINDS = {
    "moves": "move",
    "counters": "counter",
    "blocks": "block",
    "feats": "feat",
    "conditions": "condition",
    "families": "family",
    "sizes": "size",
    "tactics": "tactic",
}
_KEYS = {
    "attack": "attack roll",
    "ac": "AC",
    "reflex": "Reflex roll",
    "specialized": "specialized Reflex roll",
}
_BONUSES = (*_KEYS, "damage", "roll", "saves", "grapple", "escape")
_WHEN = {"on_hit": "lands", "on_miss": "fails", "on_finish": "reaches its last count"}


def changes_in_words(old: Rulebook, new: Rulebook) -> list[str]:
    """Returns a sentence for each change, up to as many as anyone would read."""
    sentences = [_in_words(change, old, new) for change in changes_between(old, new)]
    if len(sentences) <= _MAX_TOLD + 1:
        return sentences
    return [*sentences[:_MAX_TOLD], f"There are {len(sentences) - _MAX_TOLD} more changes."]


def _in_words(change: RuleChange, old: Rulebook, new: Rulebook) -> str:
    place, was, now = change
    section, _, rest = place.partition(".")
    row_key, _, key = rest.partition(".")
    if section == "rulings":
        meaning = RULINGS[row_key].words.get(now, RULINGS[row_key].number)
        return f"The ruling {row_key} goes from {was} to {now}: {meaning}."
    rows = getattr(old, section) | getattr(new, section) if section in _ROW_KINDS else {}
    if row_key not in rows:
        return f"The key {place} goes from {value_in_words(was)} to {value_in_words(now)}."
    row, kind = rows[row_key], _ROW_KINDS[section]
    name = getattr(row, "name", None) or row_key
    if not key:
        return f"The {kind} {name} is {'added' if was is None else 'removed'}."
    if key == "name":
        return f"The {kind} {was or row_key} is now called {name}."
    if key in _WHEN:
        effects = own_effects(new, row, getattr(row, key)) or "nothing more happens"
        return f"Now, when the {kind} {name} {_WHEN[key]}, {effects}."
    owner = name if section in ("moves", "blocks", "feats") else f"The {kind} {name}"
    subject = f"{owner}'s {_KEYS.get(key, key)}"
    if isinstance(was, list):
        return f"{subject}: {change.description}."
    before, after = (
        f"{value:+}" if type(value) is int and key in _BONUSES else value_in_words(value)
        for value in (was, now)
    )
    return f"{subject} goes from {before} to {after}."


def house_rule_file(scenario: Scenario) -> str:
    """Returns the text of a file that holds all the scenario's rules: its house rules and rulings too."""
    return tomli_w.dumps({"extends": scenario.rules} | difference(builtin(scenario.rules), scenario.rulebook))
